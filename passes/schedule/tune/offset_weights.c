/* Weights with a zero point, as uint8 models have them, span 256 values but not those of an int8.
   They are moved into that range. What each sum then lacks is the offset times the sum of its
   window, which another layer computes: with one channel, unless the layer is depthwise. */
#include "schedule/tune/tune.h"

MlirValue offset_weights(Compilation *c, const Layer *layer, MlirValue value, int64_t offset) {
  MlirAttribute *moved = remember(c, sizeof *moved, "offset %p", constant_identity(value));
  Constant weights;
  if (!moved->ptr && get_constant(value, &weights)) {
    int8_t *data = NEW(c, int8_t, weights.count);
    for (int64_t i = 0; i < weights.count; i++)
      data[i] = (int8_t)(constant_at(&weights, i).i - offset);
    *moved = get_attribute(producer(build_constant(c, layer->type, weights.count, data)), "value");
  }
  return rebuild_constant(c, layer->type, *moved);
}

MlirOperation build_surplus(Compilation *c, MlirOperation conv, int64_t offset) {
  Layer layer = get_layer(conv);
  layer.out_c = layer.depthwise ? layer.out_c : 1;
  const MlirValue weights =
      build_splat(c, I8, tap_count(&layer) * layer.out_c, (Scalar){.i = -offset});
  return producer(build_conv(c, layer, operand(conv, 0), weights));
}
