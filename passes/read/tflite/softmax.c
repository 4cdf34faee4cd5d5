/* SOFTMAX and LOG_SOFTMAX. */
#include "read/tflite/curves.h"
#include "read/tflite/fixed_point.h"

#include <math.h>

/* Bytes' distances below their row's largest, and what LiteRT makes of each of the 256. */
typedef struct {
  Value distance;
  Multiplier by;      /* from a distance to an exponent with 5 integer bits */
  int64_t reach;      /* a larger distance counts as infinite */
  Value exponents;    /* the table */
  Value powers, sums; /* with 0 and 12 integer bits */
} Row8;

static unsigned last_axis(Value x) {
  return 1U << checked_axis(x->r, -1, rank_of(x));
}

static Value distance_below_largest(Value x) {
  x = as_signed(x);
  return subtract(cast(reduce(LARGEST, x, last_axis(x), true), I32), cast(x, I32));
}

static Row8 exponentials(const Op *op, double beta) {
  const Tensor *x = quantized(op, in(op, 0));
  expect(op->r, beta > 0, "its beta must be positive");
  Row8 row = {.distance = distance_below_largest(x->value)};
  row.by = multiplier_of(op->r, fmin(beta * x->scale * 0x1p26, INT32_MAX) / 16);
  row.by.exponent += 4;
  row.reach = (int64_t)fmin(ldexp(31, 26 - (int)row.by.exponent), 255);
  const Value all = iota(op->r, I32, 256, 0, 1);
  const Factor by = {scalar_like(all, (double)row.by.fraction),
                     scalar_like(all, (double)row.by.exponent)};
  row.exponents = scale_by_factor(unary(NEGATE, clamp(all, 0, (double)row.reach)), by);
  const Value table = where(with_scalar(GREATER, all, (double)row.reach), scalar_like(all, 0),
                            fixed_exp_of_negative(row.exponents, 5));
  row.powers = look_up(table, row.distance);
  row.sums = reduce(SUM, with_scalar(SHIFT_RIGHT_ROUND, row.powers, 12), last_axis(x->value), true);
  return row;
}

static Value softmax_of_bytes(const Op *op, double beta) {
  const Element to = out(op)->element;
  const int bits = elements[to].bits;
  expect(op->r, to == in(op, 0)->element || to == I16, "its output has the wrong type");
  if (to == I8)
    expect_quantization(op, out(op), 0x1p-8, -128);
  const Row8 row = exponentials(op, beta);
  const Factor inverse = reciprocal_factor(row.sums, 12);
  /* In two steps, since the count may pass 31. */
  const Value share = with_scalar(SHIFT_RIGHT, fixed_product(row.powers, inverse.fraction, 32), 8);
  const Value count = subtract(scalar_like(share, 23 - bits), inverse.exponent);
  const Value y = binary(SHIFT_RIGHT_ROUND, share, count);
  return cast_saturating(with_scalar(ADD, y, (double)element_min(to)), to);
}

static double one_over_one_plus(double x) {
  return 1 / (1 + x);
}

static Value softmax_of_words(const Op *op, float beta) {
  const Tensor *x = quantized(op, in(op, 0));
  expect_quantization(op, out(op), 0x1p-15, 0);
  const Curve power = {exp, 10.0 / 65535, 2.0 / 65535, INT16_MAX, .in_doubles = true};
  const Curve inverse = {one_over_one_plus, 1.0 / 65535, 2.0 / 65535, INT16_MIN,
                         .in_doubles = true};
  const double factor = x->scale * beta / (10.0 / 65535);
  const Value exponent = scale(unary(NEGATE, distance_below_largest(x->value)), factor);
  const Value powers =
      interpolate_curve(clamp(with_scalar(ADD, exponent, INT16_MAX), INT16_MIN, INT16_MAX), &power);
  const Value sums = reduce(SUM, powers, last_axis(powers), true);
  const Value room = clamp(with_scalar(SUBTRACT, unary(LEADING_ZEROS, sums), 1), 0, 30);
  const Value normal = with_scalar(SHIFT_RIGHT_ROUND, binary(SHIFT_LEFT, sums, room), 14);
  const Value excess = clamp(with_scalar(SUBTRACT, normal, 3 << 15), INT16_MIN, INT16_MAX);
  const Value y = binary(SHIFT_RIGHT_ROUND, multiply(powers, interpolate_curve(excess, &inverse)),
                         subtract(scalar_like(room, 30), room));
  return cast(clamp(y, 0, INT16_MAX), I16);
}

Value read_softmax(Op *op) {
  const Value x = value_in(op, 0);
  const float beta = float_option(op, "beta");
  if (!is_float(x))
    return x->element == I16 ? softmax_of_words(op, beta) : softmax_of_bytes(op, beta);
  if (beta == 1)
    return softmax(x, -1);
  const Value below = subtract(x, reduce(LARGEST, x, last_axis(x), true));
  return softmax(with_scalar(MULTIPLY, below, beta), -1);
}

Value read_log_softmax(Op *op) {
  const Value x = value_in(op, 0);
  if (is_float(x))
    return log_softmax(x, -1);
  expect(op->r, elements[x->element].bits == 8, "it is not defined for i16");
  expect_quantization(op, out(op), 1.0 / 16, element_max(x->element));
  const Row8 row = exponentials(op, 1);
  const Value logarithm = fixed_log(row.sums);
  /* Further down, subtracting the logarithm would overflow. */
  const Value limit = scale(with_scalar(ADD, logarithm, INT32_MIN),
                            ldexp(1, 31 - (int)row.by.exponent) / (double)row.by.fraction);
  const Value is_near =
      binary(LESS, row.distance, with_scalar(MINIMUM, unary(NEGATE, limit), (double)row.reach + 1));
  const Value y = shift_away(subtract(look_up(row.exponents, row.distance), logarithm), 22);
  return to_output(op, where(is_near, y, scalar_like(y, -255)));
}
