/* Softmax and the normalisations. */
#include "read/tosa.h"

enum { FEWEST_FOR_RECIPROCAL = 64 };

static Value less_its_largest(Value x, unsigned axes) {
  return subtract(x, reduce(LARGEST, x, axes, true));
}

Value softmax(Value x, int64_t axis) {
  const unsigned axes = axis_set(x->r, &axis, 1, rank_of(x));
  const Value powers = unary(EXP, less_its_largest(widened(x), axes));
  const Value sum = reduce(SUM, powers, axes, true);
  const bool is_long = size_of(x) >= FEWEST_FOR_RECIPROCAL * size_of(sum);
  return cast(is_long ? multiply(powers, unary(RECIPROCAL, sum)) : divide(powers, sum), x->element);
}

/* The largest element's 1 is left out of the sum, where it would swamp the others. */
Value log_softmax(Value x, int64_t axis) {
  const unsigned axes = axis_set(x->r, &axis, 1, rank_of(x));
  const Value shifted = less_its_largest(widened(x), axes);
  const Value is_largest = with_scalar(EQUAL, shifted, 0);
  const Value lesser = where(is_largest, scalar_like(shifted, 0), unary(EXP, shifted));
  const Value ties = reduce(SUM, cast(is_largest, shifted->element), axes, true);
  const Value rest = add(reduce(SUM, lesser, axes, true), with_scalar(SUBTRACT, ties, 1));
  return cast(subtract(shifted, unary(LOG1P, rest)), x->element);
}

Standardized standardize(Value x, unsigned axes, double epsilon) {
  const Value mean = reduce(MEAN, x, axes, true), centred = subtract(x, mean);
  const Value variance = reduce(MEAN, multiply(centred, centred), axes, true);
  const Value inverse = unary(RSQRT, with_scalar(ADD, variance, epsilon));
  return (Standardized){multiply(centred, inverse), mean, variance, inverse};
}

Value local_response(Value x, int64_t axis, int64_t before, int64_t after, double bias,
                     double alpha, double beta) {
  const Value moved = move_axis(x, axis, -1);
  const int64_t channels = dim(moved, -1);
  expect(x->r, before >= 0 && after >= 0, "its window has a negative size");
  if (!size_of(x))
    return x;
  Window window = plain_window(x->r, 1);
  window.before[0] = smaller(before, channels - 1);
  window.after[0] = smaller(after, channels - 1);
  window.kernel[0] = window.before[0] + 1 + window.after[0];
  const Value squares = reshape(multiply(moved, moved), SHAPE(-1, channels, 1));
  const Value sums = move_axis(reshape(sum_pool(squares, window), moved->shape), -1, axis);
  return multiply(
      x, with_scalar(POWER, with_scalar(ADD, with_scalar(MULTIPLY, sums, alpha), bias), -beta));
}
