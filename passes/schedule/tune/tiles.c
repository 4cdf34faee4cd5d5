/* Plans a layer for the tiled kernels, whose weights lie in panels. */
#include "schedule/tune/tune.h"

#include <stdlib.h>

enum {
  FEWEST_SPLIT_PIXELS = 4,
  FEWEST_SPLIT_WORDS = 16,
  FEWEST_MATRIX_PIXELS = 4,
  FEWEST_MATRIX_BYTES = 32,
  WIDE_PANEL_BYTES = 32768,
  FEWEST_SPARSE_WEIGHTS = 12288,
  MOST_NARROW_PIXELS = 6,
  FEWEST_HALVES = 1 << 13,
  FEWEST_SCALED_BYTES = 1 << 20,
  BAND_BYTES = 16384,
  SMALLEST_BAND = 48
};

/* In vector loads or multiplies. */
static double cost_of_ways(const Layer *layer, int lanes, int ways) {
  const int64_t vectors = mlgo_divide_up(layer->out_c * ways, lanes);
  const int64_t turns =
      layer->kernel_h * mlgo_divide_up(layer->kernel_w * layer->in_c, 4 * (int64_t)ways);
  const int levels = ways / 2;
  if (pixel_count(layer) > 1)
    return (double)vectors * ((double)turns + 2 * levels);
  return (double)turns * (double)larger(vectors + (vectors + 2) / 4, 8) + 14 * levels;
}

/* Integer sums are exact in any order, so each machine splits them as it likes. Two ways are what a
   matrix product reads, and cost the other paths of its own family little. */
static int ways_of_byte_sum(const Machine *machine, const Layer *layer) {
  if (!can_split_sums(layer))
    return 1;
  if (machine->has_dot[MATRIX_DOT] && !machine->has_dot[UNSIGNED_DOT] && layer->out_c > 2 &&
      pixel_count(layer) >= FEWEST_MATRIX_PIXELS &&
      layer->kernel_w * layer->in_c >= FEWEST_MATRIX_BYTES)
    return 2;
  int best = 1;
  for (int ways = 2; ways <= 4; ways *= 2)
    if (cost_of_ways(layer, machine->lanes, ways) <
        0.97 * cost_of_ways(layer, machine->lanes, best))
      best = ways;
  return best;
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
  return !layer->depthwise && pixel_count(layer) > 1 &&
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

static bool can_negate_pairs(MlirValue packed) {
  Constant weights;
  get_constant(packed, &weights);
  for (int64_t i = 1; i < weights.count; i += 2)
    if (constant_at(&weights, i).i == INT8_MIN)
      return false;
  return true;
}

/* Splitting bytes in planes as they are framed pays once each is read a few times. */
static bool splits_planes(const Layer *layer) {
  const int64_t overlap = layer->kernel_h * layer->kernel_w / (layer->stride_h * layer->stride_w);
  return layer->type == I8 && !layer->depthwise && !layer->tiling.small_pairs &&
         layer->in_c % 2 == 0 && layer->out_h * layer->out_w >= FEWEST_SPLIT_PIXELS &&
         (mlgo_is_padded(layer) || overlap * layer->out_c * layer->ways >= FEWEST_SPLIT_WORDS);
}

static int64_t choose_abreast(const Layer *layer) {
  int64_t abreast = 1;
  while (layer->type == I8 && layer->stride_w == 1 &&
         layer->in_c * abreast % layer->tiling.granule && layer->out_w % (2 * abreast) == 0)
    abreast *= 2;
  return abreast;
}

static int64_t framed_row_bytes(const Layer *layer) {
  return mlgo_window_span_w(layer) * layer->in_c * elements[layer->type].bytes;
}

/* With slack for the last vector, which is more than the last turn needs. */
static int64_t framed_band_bytes(const Layer *layer) {
  return mlgo_window_span_h(layer, layer->tiling.band) * framed_row_bytes(layer) +
         4 * layer->tiling.granule;
}

static int64_t workspace_bytes(const Layer *layer) {
  if (layer->depthwise)
    return layer->type == F32 ? 0
                              : mlgo_round_up(layer->kernel_h, 4) * framed_row_bytes(layer) +
                                    4 * layer->tiling.granule;
  if (layer->tiling.sparse)
    return 4 * (layer->in_c + 1);
  return layer->tiling.plane_bytes ? 2 * layer->tiling.plane_bytes
         : mlgo_is_padded(layer)   ? framed_band_bytes(layer)
                                   : 0;
}

/* Widening pays only where the weights serve one tile. For halves, which take one instruction, that
   is once floats would outgrow the first cache; scaled bytes take three. */
static void keep_narrow_floats(Compilation *c, Fusion *fusion) {
  Layer *layer = &fusion->layer;
  const int64_t count = tap_count(layer) * layer->out_c;
  if (layer->type != F32 || layer->depthwise || !layer->tiling.packed ||
      pixel_count(layer) > MOST_NARROW_PIXELS || count < FEWEST_HALVES)
    return;
  const StoredFloats *stored = find_stored_floats(c, layer, operand(fusion->last, 1));
  if (stored->scales && (layer->ways > 1 || pixel_count(layer) > 1 || count < FEWEST_SCALED_BYTES))
    return;
  fusion->stored = stored;
  layer->weight_type = stored->element;
}

static void choose_layout(Compilation *c, const Machine *machine, Fusion *fusion) {
  Layer *layer = &fusion->layer;
  layer->tiling.granule = larger(machine->lanes, machine->has_dot[MATRIX_DOT] ? 8 : 4);
  if (layer->type == I8)
    layer->ways = ways_of_byte_sum(machine, layer);
  layer->tiling.unsigned_bias = layer->type == I8 && machine->has_dot[UNSIGNED_DOT];
  keep_narrow_floats(c, fusion);
  layer->tiling.sparse = is_sparse(c, layer, fusion->last);
  layer->tiling.narrow = layer->tiling.packed && has_narrow_panels(layer);
  layer->tiling.abreast = layer->depthwise ? choose_abreast(layer) : 1;
}

static int64_t choose_workspace(Compilation *c, Layer *layer, MlirValue packed) {
  layer->tiling.small_pairs = layer->tiling.unsigned_bias && has_small_pairs(c, packed);
  layer->tiling.negatable = layer->depthwise && layer->tiling.unsigned_bias &&
                            !layer->tiling.small_pairs && can_negate_pairs(packed);
  const bool splits = splits_planes(layer);
  layer->tiling.band = choose_band(layer, splits);
  layer->tiling.plane_bytes = splits ? mlgo_round_up(framed_band_bytes(layer), 64) : 0;
  return workspace_bytes(layer);
}

static const char *kernel(const Layer *layer) {
  return !layer->depthwise    ? "mlgo.tiled_conv"
         : layer->type == F32 ? "mlgo.depthwise_f32"
                              : "mlgo.depthwise_i8";
}

const Kernels tiled_kernels = {choose_layout,    pack_panels, panels_are_splat,
                               choose_workspace, kernel,      NULL};
