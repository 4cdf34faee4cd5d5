/* FULLY_CONNECTED and BATCH_MATMUL. */
#include "read/tflite/fixed_point.h"
#include "read/tflite/tflite.h"

#include <math.h>

/* Narrows [*low, *high] to the multipliers with which a rescale passes from k - 1 to k at the same
   sum as the doubles do, and likewise from 1 - k to -k. */
static void match_step(double scale, int64_t k, int shift, int64_t *low, int64_t *high) {
  int64_t sum = (int64_t)ceil(((double)k - 0.5) / scale);
  while (round((double)sum * scale) < (double)k)
    sum++;
  while (round((double)(sum - 1) * scale) >= (double)k)
    sum--;
  const int64_t tie = (2 * k - 1) << (shift - 1);
  *low = larger(*low, tie / sum + 1);
  if (sum > 1)
    *high = smaller(*high, (tie - 1) / (sum - 1));
}

/* Looks for a rescale that gives the same bytes for every sum. There nearly always is one. */
static bool find_rescale(const Tensor *y, double scale, int64_t *multiplier, int64_t *shift) {
  int exponent;
  frexp(scale, &exponent);
  *shift = scale > 0 ? 31 - exponent : 31;
  *multiplier = 0;
  if (scale < 0x1p-33) /* no i32 sum reaches a half */
    return *shift = 31, true;
  if (*shift < 31 || *shift > 53)
    return false;
  int64_t low = 0, high = INT32_MAX;
  const int64_t steps =
      larger(element_max(y->element) - y->zero, y->zero - element_min(y->element));
  for (int64_t k = 1; k <= steps; k++)
    match_step(scale, k, (int)*shift, &low, &high);
  *multiplier = low;
  return low <= high;
}

/* The doubles' product in integers: 53 bits of the scale, in two halves, times |sum|. */
static Value multiply_as_doubles(Value sums, const double *scales, int64_t count) {
  Reader *r = sums->r;
  enum { UPPER, LOWER, POINT, MOST, PARTS };
  int64_t *parts = NEW(r->c, int64_t, PARTS *count);
  for (int64_t i = 0; i < count; i++) {
    int exponent;
    const double scale = fmin(scales[i], 0x1p17);
    const int64_t bits = (int64_t)ldexp(frexp(scale, &exponent), 53);
    const bool vanishes = scale < 0x1p-34;
    parts[UPPER * count + i] = vanishes ? 0 : bits >> 26;
    parts[LOWER * count + i] = vanishes ? 0 : bits & ((1 << 26) - 1);
    parts[POINT * count + i] = vanishes ? 27 : 27 - exponent;
    parts[MOST * count + i] = (int64_t)fmin(ceil(0x1p17 / scale), 0x1p35);
  }
  Value part[PARTS];
  for (int p = 0; p < PARTS; p++)
    part[p] = constant_integers(r, I64, SHAPE(count), parts + p * count);
  const Value size = binary(MINIMUM, unary(ABS, cast(sums, I64)), part[MOST]);
  const Value upper = multiply(size, part[UPPER]), lower = multiply(size, part[LOWER]);
  /* A double keeps 53 bits, so add half of the last of those before rounding to an integer. */
  const Value quarters = binary(SHIFT_RIGHT, add(upper, with_scalar(SHIFT_RIGHT, lower, 26)),
                                with_scalar(SUBTRACT, part[POINT], 2));
  const Value spare = subtract(with_scalar(ADD, part[POINT], 2),
                               cast(unary(LEADING_ZEROS, cast(quarters, I32)), I64));
  const Value half = where(with_scalar(LESS, spare, 0), scalar_like(size, 0),
                           binary(SHIFT_LEFT, scalar_like(size, 1), clamp(spare, 0, 62)));
  const Value product = add(upper, with_scalar(SHIFT_RIGHT, add(lower, half), 26));
  const Value rounded = cast(binary(SHIFT_RIGHT_ROUND, product, part[POINT]), I32);
  return where(with_scalar(LESS, sums, 0), unary(NEGATE, rounded), rounded);
}

/* LiteRT multiplies a dense layer's sums by the scales as doubles, and rounds ties away from 0. */
static Value scale_as_doubles(const Op *op, Value sums, const double *scales, int64_t count) {
  const Tensor *y = out(op);
  int64_t *multipliers = NEW(op->r->c, int64_t, count), *shifts = NEW(op->r->c, int64_t, count);
  bool is_found = sums->element == I32 && elements[y->element].bits == 8;
  for (int64_t i = 0; i < count && is_found; i++)
    is_found = find_rescale(y, scales[i], &multipliers[i], &shifts[i]);
  return is_found
             ? rescale(sums, &(Rescale){count, multipliers, shifts, false, 0, y->zero}, y->element)
             : to_output(op, multiply_as_doubles(sums, scales, count));
}

static Value quantized_dense(const Op *op, Value rows, Value bias) {
  const Tensor *x = quantized(op, in(op, 0)), *weights = in(op, 1), *y = quantized(op, out(op));
  expect(op->r, is_quantized(y), "its output cannot be %s", elements[y->element].name);
  Tensor flat = *x;
  flat.value = rows;
  const Value sums =
      dense(integer_operand(op, &flat), integer_operand(op, weights), integer_bias(rows, bias));
  double *scales = channel_scales(op, weights, 0);
  const int64_t count = smaller((int64_t)weights->scales.count, dim(sums, -1));
  for (int64_t i = 0; i < count; i++)
    scales[i] = (double)x->scale * scales[i] / y->scale;
  return scale_as_doubles(op, sums, scales, count);
}

Value read_fully_connected(Op *op) {
  const Value x = value_in(op, 0), weights = ranked_value(op, 1, 2);
  const Value bias = optional_in(op, 2) ? flatten(value_in(op, 2)) : NULL;
  const bool asymmetric = option(op, "asymmetric_quantize_inputs");
  pass_over_option(op, "quantized_bias_type");
  expect(op->r, !option(op, "weights_format"),
         "its weights are shuffled for Arm; convert the model again with a current converter");
  const bool keeps_axes = option(op, "keep_num_dims");
  const Value rows = keeps_axes ? x : reshape(x, SHAPE(-1, dim(weights, 1)));
  return activated_sums(
      op, is_float(x)
              ? float_dense(op, rows, (Tensors){&op->inputs.items[1], 1, 0}, bias, asymmetric)
              : quantized_dense(op, rows, bias));
}

Value read_batch_matmul(Op *op) {
  Tensor a = *in(op, 0), b = *in(op, 1);
  const bool asymmetric = option(op, "asymmetric_quantize_inputs");
  expect(op->r, rank_of(a.value) >= 2 && rank_of(b.value) >= 2, "its inputs must be matrices");
  if (option(op, "adj_x"))
    a.value = move_axis(a.value, -1, -2);
  if (option(op, "adj_y"))
    b.value = move_axis(b.value, -1, -2);
  if (is_float(b.value))
    return matmul(a.value, b.value);
  if (is_float(a.value)) {
    const Dynamic q = quantize_by_range(a.value, 1U << (rank_of(a.value) - 1), asymmetric);
    Value sums = matmul(q.integers, b.value);
    if (q.zero)
      sums =
          subtract(sums, multiply(cast(q.zero, I32), reduce(SUM, cast(b.value, I32),
                                                            1U << (rank_of(b.value) - 2), true)));
    const Value scales = constant_numbers(
        op->r, F32, SHAPE(dim(b.value, -1)),
        channel_scales(op, in(op, 1), rank_of(b.value) - 1 - (int)option(op, "adj_y")));
    return multiply(cast(sums, F32), multiply(q.scale, scales));
  }
  const Tensor *y = out(op);
  if (y->element == I32) /* LiteRT takes no zero points off */
    return matmul(a.value, b.value);
  const Value sums =
      matmul(integer_operand(op, quantized(op, &a)), integer_operand(op, quantized(op, &b)));
  const Multiplier by = multiplier_of(op->r, (double)(a.scale * b.scale) / quantized(op, y)->scale);
  return scale_channels(sums, &by, 1, 0, y->zero, y->element);
}
