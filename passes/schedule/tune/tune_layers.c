/* Needs folded IR. Gives each convolution in f32 or int8 a tuned kernel, which also does the bias,
   rescale, residual and clamp that follow. Any other keeps the general kernel, and says why. */
#include "schedule/tune/tune.h"

#include "passes.h"

#include <stdlib.h>

enum {
  FEWEST_SPLIT_PIXELS = 4,
  FEWEST_SPLIT_WORDS = 16,
  WIDE_PANEL_BYTES = 32768,
  FEWEST_SPARSE_WEIGHTS = 12288,
  BAND_BYTES = 16384,
  SMALLEST_BAND = 48,
  LARGEST_PACKED_SPLAT = 1 << 16,
  WIDEST_FRAME = 1 << 24
};

/* Why no tuned kernel takes the layer, or NULL. */
static const char *obstacle(Compilation *c, const Layer *layer, MlirValue weights, bool packed) {
  if (!count_of(weights) || !layer->in_h || !layer->in_w)
    return "it is empty";
  if (layer->upsample_h > 1 || layer->upsample_w > 1)
    return "it is a transposed convolution with a large stride";
  if (mlgo_window_span_w(layer) > WIDEST_FRAME / layer->in_c / mlgo_window_span_h(layer, 1))
    return "its windows are too large";
  if (layer->type == F32) {
    if (!packed && (layer->ways > 1 || layer->depthwise))
      return "its weights are not constant";
    return mlgo_is_padded(layer) && !layer->depthwise && !is_finite_constant(c, weights)
               ? "it is padded, and its weights are not finite constants"
               : NULL;
  }
  return int8_obstacle(layer, weights);
}

/* A band's input should stay in the first-level cache while every output channel reads it. One
   that is framed costs scratch as well, so it is no larger than keeps the tiles full. */
static int64_t choose_band(const Layer *layer, bool splits) {
  const int64_t row_bytes =
      layer->stride_h * layer->in_w * layer->in_c * elements[layer->type].bytes;
  const int64_t least = mlgo_divide_up(SMALLEST_BAND, layer->out_w);
  const int64_t wanted =
      mlgo_is_padded(layer) || splits ? least : larger(least, BAND_BYTES / row_bytes);
  if (wanted >= layer->out_h)
    return layer->out_h;
  for (int64_t band = wanted; 2 * band > wanted; band--)
    if (layer->out_h % band == 0 && (layer->out_w > 1 || band % 12 == 0))
      return band;
  return layer->out_w == 1 ? wanted / 12 * 12 : wanted;
}

/* After a ReLU about half of the inputs are zero. Passing over them pays once the weights no longer
   fit in the first-level cache. */
static bool is_sparse(Compilation *c, const Layer *layer, MlirOperation conv) {
  MlirOperation op = producer(operand(conv, 0));
  Scalar bound;
  if (is_op(op, "mlgo.min_f32"))
    op = producer(operand(op, 0));
  return is_op(op, "mlgo.max_f32") && get_splat(operand(op, 1), &bound) && bound.i == 0 &&
         !layer->depthwise && is_pointwise(layer) && layer->batch * layer->out_h == 1 &&
         layer->ways == 1 && layer->in_c >= 32 &&
         layer->in_c * layer->out_c >= FEWEST_SPARSE_WEIGHTS &&
         is_finite_constant(c, operand(conv, 1));
}

/* Where many pixels read weights that outgrow the first-level cache. */
static bool has_narrow_panels(const Layer *layer) {
  return !layer->depthwise && layer->batch * layer->out_h * layer->out_w > 1 &&
         tap_count(layer) * layer->out_c * elements[layer->type].bytes > WIDE_PANEL_BYTES;
}

static bool has_small_pairs(Compilation *c, MlirValue packed) {
  enum {
    UNKNOWN,
    SMALL,
    LARGE
  } *known = remember(c, sizeof *known, "pairs %p", constant_identity(packed));
  Constant weights;
  get_constant(packed, &weights);
  for (int64_t i = 0; *known == UNKNOWN && i < weights.count; i += 2)
    if (llabs(constant_at(&weights, i).i + constant_at(&weights, i + 1).i) > 128)
      *known = LARGE;
  if (*known == UNKNOWN)
    *known = SMALL;
  return *known == SMALL;
}

/* Splitting bytes in planes as they are framed pays once each is read a few times. */
static bool splits_planes(const Compilation *c, const Layer *layer) {
  const int64_t overlap = layer->kernel_h * layer->kernel_w / (layer->stride_h * layer->stride_w);
  return layer->type == I8 && !layer->depthwise && !layer->tiling.small_pairs &&
         !c->options.small && layer->in_c % 2 == 0 &&
         layer->out_h * layer->out_w >= FEWEST_SPLIT_PIXELS &&
         (mlgo_is_padded(layer) || overlap * layer->out_c * layer->ways >= FEWEST_SPLIT_WORDS);
}

static int64_t choose_abreast(const Layer *layer) {
  int64_t abreast = 1;
  while (layer->type == I8 && layer->stride_w == 1 && layer->in_c * abreast % 16 &&
         layer->out_w % (2 * abreast) == 0)
    abreast *= 2;
  return abreast;
}

static int64_t framed_row_bytes(const Layer *layer) {
  return mlgo_window_span_w(layer) * layer->in_c * elements[layer->type].bytes;
}

/* With slack for the last turn. */
static int64_t framed_band_bytes(const Layer *layer) {
  return mlgo_window_span_h(layer, layer->tiling.band) * framed_row_bytes(layer) + 16;
}

static int64_t workspace_bytes(const Layer *layer) {
  if (layer->depthwise)
    return layer->type == F32 ? 0 : mlgo_round_up(layer->kernel_h, 4) * framed_row_bytes(layer);
  if (layer->tiling.sparse)
    return 4 * (layer->in_c + 1);
  return layer->tiling.plane_bytes ? 2 * layer->tiling.plane_bytes
         : mlgo_is_padded(layer)   ? framed_band_bytes(layer)
                                   : 0;
}

/* Each step of an unrolled recurrent layer has the same weights. */
static MlirValue packed_weights(Compilation *c, const Layer *layer, MlirValue value,
                                const Constant *weights) {
  const int64_t layout[] = {layer->type,           layer->depthwise,     layer->ways,
                            layer->tiling.abreast, layer->tiling.narrow, layer->in_c,
                            layer->out_c,          layer->kernel_h,      layer->kernel_w,
                            layer->dilation_w == 1};
  MlirAttribute *packed = remember(c, sizeof *packed, "packed %p %p", constant_identity(value),
                                   mlirDenseI64ArrayGet(c->context, COUNT_OF(layout), layout).ptr);
  if (!packed->ptr)
    *packed = get_attribute(producer(pack_weights(c, layer, weights)), "value");
  return rebuild_constant(c, layer->type, *packed);
}

static void tune(Compilation *c, MlirOperation conv) {
  Fusion fusion = {.layer = get_layer(conv), .last = conv};
  Layer *layer = &fusion.layer;
  Constant weights;
  layer->tiling.packed = can_pack(layer, operand(conv, 1), &weights);
  const char *reason = obstacle(c, layer, operand(conv, 1), layer->tiling.packed);
  if (!reason && layer->type == I8)
    layer->ways = fastest_ways(layer, 4);
  if (!reason && layer->tiling.packed && weights.is_splat && weights.count > LARGEST_PACKED_SPLAT &&
      !packs_to_splat(layer, &weights))
    reason = "its weights are one value, which packing would spell out";
  if (reason) {
    set_string(conv, "untuned", reason);
    return;
  }
  if (layer->type == I8)
    fusion.totals = weight_totals(c, layer, operand(conv, 1));
  layer->tiling.sparse = is_sparse(c, layer, conv);
  layer->tiling.narrow = layer->tiling.packed && has_narrow_panels(layer);
  layer->tiling.abreast = layer->depthwise ? choose_abreast(layer) : 1;
  match_epilogue(c, &fusion);

  move_before(c, fusion.last);
  c->location = mlirOperationGetLocation(conv);
  const MlirValue packed = layer->tiling.packed
                               ? packed_weights(c, layer, operand(conv, 1), &weights)
                               : operand(conv, 1);
  layer->tiling.small_pairs = layer->type == I8 && has_small_pairs(c, packed);
  const bool splits = splits_planes(c, layer);
  layer->tiling.band = choose_band(layer, splits);
  layer->tiling.plane_bytes = splits ? mlgo_round_up(framed_band_bytes(layer), 64) : 0;
  const MlirValue all[] = {
      operand(conv, 0), packed, layer->epilogue.has_bias ? pack_bias(c, &fusion) : NO_VALUE,
      layer->epilogue.rescale ? pack_scales(c, &fusion) : NO_VALUE, fusion.residual};
  Values operands = {0};
  for (size_t i = 0; i < COUNT_OF(all); i++)
    if (all[i].ptr)
      PUSH(c, operands, all[i]);
  const char *kernel = !layer->depthwise    ? "mlgo.tiled_conv"
                       : layer->type == F32 ? "mlgo.depthwise_f32"
                                            : "mlgo.depthwise_i8";
  const MlirOperation op = build_layer(c, kernel, layer, operands);
  if (workspace_bytes(layer))
    set_int(op, "workspace_bytes", workspace_bytes(layer));

  /* The old chain must go at once, or its residual would seem to have a second user. */
  Operations chain = {0};
  for (MlirOperation link = conv; link.ptr != fusion.last.ptr; link = only_user(result(link)))
    PUSH(c, chain, link);
  replace(fusion.last, result(op));
  erase_all(chain);
}

bool tune_layers(Compilation *c) {
  const Operations ops = operations_under(c, c->module);
  Operations convs = {0};
  for (size_t i = 0; i < ops.count; i++)
    if (is_op(ops.items[i], "mlgo.conv"))
      PUSH(c, convs, ops.items[i]);
  /* Last first, so that of two layers that meet in a sum, the later one adds the earlier. */
  for (size_t i = convs.count; i-- > 0;)
    tune(c, convs.items[i]);
  erase_unused(c);
  return true;
}
