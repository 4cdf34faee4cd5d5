#include "ir/layer_kinds.h"

#include "ir/steps.h"
#include "ir/winograd.h"

#define KIND(name) (1 << KIND_##name)
#define KIND_IF(name, test) ((test) ? KIND(name) : 0)

const char *layer_kind_name(int kind) {
#define NAME(name) #name,
  return NAMES(LAYER_KINDS(NAME))[kind];
}

static int kinds_of_epilogue(MlirOperation step) {
  const char *rescale = get_string(step, "rescale");
  const Element output = element_of(step_output(step));
  return KIND_IF(residual_layers, get_int(step, "has_residual")) |
         KIND_IF(surplus_layers, get_int(step, "has_surplus")) |
         KIND_IF(float_rescales, same_text(rescale, "rescale_float")) |
         KIND_IF(wide_rescales,
                 same_text(rescale, "rescale_once") || same_text(rescale, "rescale_twice")) |
         KIND_IF(wide_outputs, output != I8 && output != F32);
}

/* Blocks and turns are powers of two, so it is enough to try the largest that a tile may take. */
static int kinds_of_tiles(const Layer *layer, const IsaInfo *isa) {
  const int64_t words = layer->out_c * layer->ways;
  const int64_t vectors = isa->multiplies_by_lane ? isa->tile_width * layer->ways
                                                  : larger(isa->tile_width, layer->ways);
  const int64_t block = layer->tiling.band * layer->out_w == 1 ? 64 : vectors * isa->lanes;
  const int64_t run =
      (layer->dilation_w == 1 ? layer->kernel_w : 1) * layer->in_c * elements[layer->type].bytes;
  const bool is_rounded = layer->type == I8 && mlgo_is_padded(layer) && !isa->multiplies_by_lane;
  return KIND_IF(ragged_blocks, words % block && words & (words - 1)) |
         KIND_IF(ragged_turns,
                 !is_rounded && run % (4 * larger(layer->ways, isa->multiplies_by_lane ? 2 : 1))) |
         (layer->has_rows ? KIND(listed_layers) : KIND(unlisted_layers)) |
         (layer->tiling.sparse ? KIND(sparse_layers) : KIND(unsparse_layers)) |
         (mlgo_is_padded(layer) ? KIND(padded_layers) : KIND(unpadded_layers));
}

int kinds_of_step(MlirOperation step, Isa isa) {
  if (!is_kernel(step) || !get_int(step, "band"))
    return 0;
  Layer layer = get_geometry(step), products = {0};
  layer.type = element_of(operand(step, 0));
  layer.has_rows = (int)get_int(step, "has_rows");
  const int kinds =
      KIND_IF(narrow_floats, element_of(operand(step, 1)) != element_of(operand(step, 0))) |
      KIND_IF(nibble_layers, layer.tiling.nibbles) | kinds_of_epilogue(step) |
      (layer.type == F32 ? KIND(float_layers) : KIND(byte_layers));
  if (starts_with(name_of(step), "mlgo.depthwise_"))
    return kinds | KIND_IF(ragged_channels, layer.in_c * layer.tiling.abreast % isas[isa].lanes);
  if (same_text(kernel_of_step(step, isa), "byte_winograd"))
    return kinds | KIND(padded_layers) | KIND_IF(unpadded_layers, !mlgo_is_padded(&layer));
  if (!winograd_side(step))
    return kinds | kinds_of_tiles(&layer, &isas[isa]);
  mlgo_describe_products(&layer, winograd_side(step), &products);
  return kinds | kinds_of_tiles(&products, &isas[isa]);
}
