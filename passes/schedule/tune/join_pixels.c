/* Where output channels are too few to fill a vector, computes adjacent pixels as one, with a wider
   window whose extra weights are zero. That is exact only for integers: a float may be infinite. */
#include "schedule/tune/tune.h"

static void widen(Compilation *c, Layer *layer, MlirValue *weights, int lanes) {
  Constant old;
  const bool by_rows = is_pointwise(layer) && layer->out_w == 1;
  const int64_t pixels = by_rows ? layer->out_h : layer->out_w;
  int64_t joined = 1;
  while (2 * joined * layer->out_c <= lanes && pixels % (2 * joined) == 0 && joined < 4)
    joined *= 2;
  const int64_t width = layer->kernel_w + (joined - 1) * layer->stride_w;
  if (joined == 1 || layer->type != I8 || !can_split_sums(layer) || !layer->in_h || !layer->in_w ||
      layer->weight_batch_stride || width > joined * layer->kernel_w || tap_count(layer) > 256 ||
      !get_constant(*weights, &old) || old.element != I8)
    return;

  const int64_t run = layer->kernel_w * layer->in_c, channels = joined * layer->out_c;
  const int64_t count = layer->kernel_h * width * layer->in_c * channels;
  int8_t *data = NEW(c, int8_t, count);
  for (int64_t i = 0; i < old.count; i++)
    for (int64_t pixel = 0, tap = i / layer->out_c; pixel < joined; pixel++) {
      const int64_t row = (tap / run * width + pixel * layer->stride_w) * layer->in_c + tap % run;
      data[row * channels + pixel * layer->out_c + i % layer->out_c] =
          (int8_t)constant_at(&old, i).i;
    }
  *weights = build_constant(c, I8, count, data);
  layer->out_c = channels;
  if (by_rows) {
    layer->in_c *= joined;
    layer->in_h = layer->out_h /= joined;
  } else {
    layer->kernel_w = width;
    layer->stride_w *= joined;
    layer->out_w /= joined;
  }
}

MlirOperation join_pixels(Compilation *c, MlirOperation conv, int lanes) {
  Layer layer = get_layer(conv);
  MlirValue weights = operand(conv, 1);
  move_before(c, conv);
  widen(c, &layer, &weights, lanes);
  if (weights.ptr == operand(conv, 1).ptr)
    return conv;
  const MlirValue joined = build_conv(c, layer, operand(conv, 0), weights);
  replace(conv, joined);
  return producer(joined);
}
