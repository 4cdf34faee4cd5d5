/* Matches what follows a convolution, one operation at a time, while each has no other user. */
#include "schedule/tune/tune.h"

#include <math.h>

static MlirOperation next_op(const Fusion *fusion) {
  const MlirOperation user = only_user(result(fusion->last));
  return user.ptr && same_block(user, fusion->last) ? user : (MlirOperation){0};
}

static bool next_is(const Fusion *fusion, const char *function, MlirValue *other) {
  return match_binary(next_op(fusion), function, result(fusion->last), other);
}

static bool take_next(Fusion *fusion) {
  fusion->last = next_op(fusion);
  fusion->layer.out_type = element_of(result(fusion->last));
  return true;
}

/* The values of a constant that depends on the output channel alone, or NULL. */
static Scalar *per_channel(Compilation *c, const Layer *layer, MlirValue value) {
  Access access, channels, pixels;
  Constant constant;
  if (!get_constant(view_source(value, &access), &constant) ||
      !split_access(&access, layer->out_c, 1, &channels, &pixels) ||
      !(constant.is_splat || is_uniform(&pixels)))
    return NULL;
  Scalar *values = NEW(c, Scalar, layer->out_c);
  for (int64_t i = 0; i < layer->out_c; i++)
    values[i] = constant_at(&constant, access_at(&channels, i));
  return values;
}

static void match_bias(Compilation *c, Fusion *fusion, const char *add) {
  MlirValue other;
  if (!next_is(fusion, add, &other))
    return;
  fusion->bias = per_channel(c, &fusion->layer, other);
  fusion->layer.epilogue.has_bias = fusion->bias && take_next(fusion);
}

/* A sum is never -0, so with any other bound it does not matter which of two equals is kept. */
static bool match_float_bound(Fusion *fusion, const char *function, float *bound) {
  MlirValue other;
  Scalar value;
  if (!next_is(fusion, function, &other) || !get_splat(other, &value) || isnan(value.f) ||
      (value.f == 0 && signbit(value.f)))
    return false;
  *bound = value.f;
  return take_next(fusion);
}

static void match_float_epilogue(Compilation *c, Fusion *fusion) {
  Layer *layer = &fusion->layer;
  MlirValue other;
  match_bias(c, fusion, "add_f32");
  /* Adding +0, or any other bias, keeps a fused sum from being -0. */
  layer->epilogue.has_bias |= layer->fused;
  for (int64_t i = 0; fusion->bias && i < layer->out_c; i++)
    fusion->bias[i].f += 0.0f;
  if (next_is(fusion, "add_f32", &other) && !is_op(producer(other), "mlgo.view") &&
      !is_op(producer(other), "mlgo.const")) {
    fusion->residual = other;
    layer->epilogue.has_residual = take_next(fusion);
  }
  layer->epilogue.has_low = match_float_bound(fusion, "max_f32", &layer->epilogue.low);
  layer->epilogue.has_high = match_float_bound(fusion, "min_f32", &layer->epilogue.high);
  if (layer->epilogue.has_high && !layer->epilogue.has_low) {
    layer->epilogue.has_low = match_float_bound(fusion, "max_f32", &layer->epilogue.low);
    if (layer->epilogue.has_low && layer->epilogue.low > layer->epilogue.high)
      layer->epilogue.high = layer->epilogue.low;
  }
  layer->epilogue.canonical = is_op(next_op(fusion), "mlgo.canonical_f32") && take_next(fusion);
}

static bool match_with_constant(Fusion *fusion, const char *function, int32_t *constant) {
  Scalar value;
  if (!is_op(next_op(fusion), function) || !get_splat(operand(next_op(fusion), 1), &value))
    return false;
  *constant = (int32_t)value.i;
  return take_next(fusion);
}

static void match_rescale(Compilation *c, Fusion *fusion) {
  const MlirOperation op = next_op(fusion);
  const bool twice = is_op(op, "mlgo.scale_twice_i32");
  if (!twice && !is_op(op, "mlgo.scale_i32"))
    return;
  fusion->multiplier = per_channel(c, &fusion->layer, operand(op, 1));
  fusion->shift = per_channel(c, &fusion->layer, operand(op, 2));
  if (!fusion->multiplier || !fusion->shift)
    return;
  fusion->layer.epilogue.rescale = twice ? mlgo_rescale_twice : mlgo_rescale_once;
  take_next(fusion);

  match_with_constant(fusion, "mlgo.add_i32", &fusion->out_zero);
}

/* ONNX's way, as the readers' `requantize` spells it. */
static bool match_float_rescale(Compilation *c, Fusion *fusion) {
  MlirValue other;
  if (!is_op(next_op(fusion), "mlgo.f32_from_i32") || !take_next(fusion) ||
      !next_is(fusion, "mul_f32", &other))
    return false;
  fusion->multiplier = per_channel(c, &fusion->layer, other);
  for (int64_t i = 0; i < fusion->layer.out_c; i++)
    if (!fusion->multiplier || !isfinite(fusion->multiplier[i].f))
      return false;
  if (!take_next(fusion) || !is_op(next_op(fusion), "mlgo.small_i32_from_f32"))
    return false;
  take_next(fusion);
  fusion->layer.epilogue.rescale = mlgo_rescale_float;
  match_with_constant(fusion, "mlgo.add_i32", &fusion->out_zero);
  return true;
}

static bool match_integer_bound(Fusion *fusion, int32_t *low, int32_t *high) {
  MlirValue other;
  Scalar value;
  const bool is_low = next_is(fusion, "max_i32", &other);
  if ((!is_low && !next_is(fusion, "min_i32", &other)) || !get_splat(other, &value))
    return false;
  int64_t (*const limit)(int64_t, int64_t) = is_low ? larger : smaller;
  *low = (int32_t)limit(*low, value.i);
  *high = (int32_t)limit(*high, value.i);
  return take_next(fusion);
}

static void match_integer_bounds(Fusion *fusion, int32_t *low, int32_t *high) {
  *low = INT32_MIN;
  *high = INT32_MAX;
  while (match_integer_bound(fusion, low, high))
    continue;
}

/* A quantized addition, as mlgo-linearize leaves it. */
static bool match_integer_residual(Fusion *fusion) {
  Layer *layer = &fusion->layer;
  MlirValue term;
  Scalar factor;
  if (layer->out_type != I8 ||
      !match_with_constant(fusion, "mlgo.mul_i32", &layer->epilogue.own_factor) ||
      !next_is(fusion, "add_i32", &term) || !is_op(producer(term), "mlgo.mul_i32") ||
      !get_splat(operand(producer(term), 1), &factor))
    return false;
  fusion->residual = operand(producer(term), 0);
  layer->epilogue.residual_factor = (int32_t)factor.i;
  take_next(fusion);
  if (element_of(fusion->residual) != I8 || is_op(producer(fusion->residual), "mlgo.view") ||
      !match_with_constant(fusion, "mlgo.add_i32", &layer->epilogue.sum_addend) ||
      !match_with_constant(fusion, "mlgo.shift_right_i32", &layer->epilogue.sum_shift))
    return false;
  match_integer_bounds(fusion, &layer->epilogue.sum_low, &layer->epilogue.sum_high);
  layer->epilogue.has_residual = true;
  return true;
}

static void match_integer_epilogue(Compilation *c, Fusion *fusion) {
  Layer *layer = &fusion->layer;
  match_bias(c, fusion, "add_i32");
  Fusion longer = *fusion;
  if (match_float_rescale(c, &longer))
    *fusion = longer;
  else
    match_rescale(c, fusion);
  match_integer_bounds(fusion, &layer->epilogue.low_int, &layer->epilogue.high_int);
  mlgo_epilogue *how = &layer->epilogue;
  how->has_bias = true;
  longer = *fusion;
  if (match_integer_residual(&longer))
    *fusion = longer;
  /* These are for the last clamp. A narrow store saturates by itself. */
  how->has_low = (how->has_residual ? how->sum_low : how->low_int) > element_min(layer->out_type);
  how->has_high =
      (how->has_residual ? how->sum_high : how->high_int) < element_max(layer->out_type);
}

void match_epilogue(Compilation *c, Fusion *fusion) {
  if (fusion->layer.type == F32)
    match_float_epilogue(c, fusion);
  else
    match_integer_epilogue(c, fusion);
}

/* The old chain must go at once, or its residual would seem to have a second user. */
void replace_fused(Compilation *c, MlirOperation first, const Fusion *fusion, MlirValue value) {
  Operations chain = {0};
  for (MlirOperation link = first; link.ptr != fusion->last.ptr; link = only_user(result(link)))
    PUSH(c, chain, link);
  replace(fusion->last, value);
  erase_all(chain);
}
