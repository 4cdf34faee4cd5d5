/* Finds float weights that a model stored in fewer bits, and that were widened when constants were
   folded. A kernel can widen them itself, to the same bits. */
#include "schedule/tune/tune.h"

#include <math.h>
#include <mlgo/kernels/isa/plain.h>

#include <mlgo/kernels/lanes/float.h>

/* With fewer, the code or the scales would take what is saved. */
enum { FEWEST_WEIGHTS = 128, FEWEST_TAPS_TO_SCALE = 8 };

static bool are_halves(const Constant *weights) {
  for (int64_t i = 0; i < weights->count; i++) {
    const float x = constant_at(weights, i).f;
    if (!isfinite(x) || mlgo_f32_from_f16(mlgo_f16_from_f32(x)) != x)
      return false;
  }
  return true;
}

static int32_t steps_of(float x, float scale) {
  return mlgo_i32_from_f32(x / scale);
}

static bool are_multiples(const Layer *layer, const Constant *weights, int64_t channel,
                          float scale) {
  for (int64_t i = channel; i < weights->count; i += layer->out_c) {
    const float x = constant_at(weights, i).f;
    const int32_t steps = steps_of(x, scale);
    if (steps != (int8_t)steps || mlgo_bits(mlgo_mul_f32((float)steps, scale)) != mlgo_bits(x))
      return false;
  }
  return true;
}

/* The largest weight is some number of steps, so the scale is that share of it, but for rounding.
   0 if there is none. */
static float find_scale(const Layer *layer, const Constant *weights, int64_t channel) {
  float largest = 0;
  for (int64_t i = channel; i < weights->count; i += layer->out_c)
    largest = fmaxf(largest, fabsf(constant_at(weights, i).f));
  for (int steps = 128; steps > 0; steps--)
    for (int nudge = -1; nudge <= 1; nudge++) {
      const float scale = largest ? mlgo_from_bits(mlgo_bits(largest / (float)steps) + nudge) : 1;
      if (isnormal(scale) && are_multiples(layer, weights, channel, scale))
        return scale;
    }
  return 0;
}

static const float *find_scales(Compilation *c, const Layer *layer, const Constant *weights) {
  float *scales = NEW(c, float, layer->out_c);
  for (int64_t channel = 0; channel < layer->out_c; channel++) {
    scales[channel] = find_scale(layer, weights, channel);
    if (!scales[channel])
      return NULL;
  }
  return scales;
}

const StoredFloats *find_stored_floats(Compilation *c, const Layer *layer, MlirValue value) {
  StoredFloats *found = remember(c, sizeof *found, "stored %p %" PRId64, constant_identity(value),
                                 (int64_t)layer->out_c);
  Constant weights;
  if (found->element || !get_constant(value, &weights))
    return found;
  found->element = F32;
  if (weights.is_splat || weights.count < FEWEST_WEIGHTS)
    return found;
  if (tap_count(layer) >= FEWEST_TAPS_TO_SCALE)
    found->scales = find_scales(c, layer, &weights);
  found->element = found->scales ? I8 : are_halves(&weights) ? I16 : F32;
  return found;
}

Scalar as_stored(const StoredFloats *stored, Scalar weight, int64_t channel) {
  if (!stored || stored->element == F32)
    return weight;
  return (Scalar){.i = stored->scales ? steps_of(weight.f, stored->scales[channel])
                                      : mlgo_f16_from_f32(weight.f)};
}
