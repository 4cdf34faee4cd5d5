#include "read/tflite/fixed_point.h"

#include <math.h>

Multiplier multiplier_of(Reader *r, double real) {
  expect(r, real >= 0 && real < 0x1p28, "its scales call for a factor of %g, which is out of range",
         real);
  int exponent;
  int64_t fraction = llround(ldexp(frexp(real, &exponent), 31));
  if (fraction >> 31)
    fraction /= 2, exponent++;
  return exponent < -31 ? (Multiplier){0, 0} : (Multiplier){fraction, exponent};
}

Value scale_channels(Value x, const Multiplier *by, int64_t count, int64_t in_zero,
                     int64_t out_zero, Element to) {
  const bool is_wide = x->element == I64;
  int64_t *fractions = NEW(x->r->c, int64_t, count), *shifts = NEW(x->r->c, int64_t, count);
  for (int64_t i = 0; i < count; i++) {
    fractions[i] = is_wide ? smaller((by[i].fraction + 0x8000) >> 16, 0x7fff) : by[i].fraction;
    shifts[i] = (is_wide ? 15 : 31) - by[i].exponent;
    expect(x->r, shifts[i] >= 2, "its output's scale is too small for its inputs' scales");
  }
  return rescale(x, &(Rescale){count, fractions, shifts, !is_wide, in_zero, out_zero}, to);
}

Value scale(Value x, double real) {
  const Multiplier by = multiplier_of(x->r, fabs(real));
  return scale_channels(real < 0 ? unary(NEGATE, x) : x, &by, 1, 0, 0, I32);
}

Value shift_away(Value x, int count) {
  if (count > 31)
    return multiply(x, scalar_like(x, 0));
  const Value sign = with_scalar(SHIFT_RIGHT, x, elements[x->element].bits - 1);
  return count ? with_scalar(SHIFT_RIGHT_ROUND, add(x, sign), count) : x;
}

Value scale_by_factor(Value x, Factor by) {
  const Value left = clamp(by.exponent, 0, 31), right = unary(NEGATE, by.exponent);
  const Value high = fixed_product(binary(SHIFT_LEFT, x, left), by.fraction, 32);
  const Value nudged = add(high, with_scalar(SHIFT_RIGHT, high, 31));
  const Value shifted = where(with_scalar(GREATER, right, 31), scalar_like(x, 0),
                              binary(SHIFT_RIGHT_ROUND, nudged, clamp(right, 0, 31)));
  return where(with_scalar(GREATER, right, 0), shifted, high);
}

Value fixed_product(Value a, Value b, int bits) {
  return bits == 32 ? multiply_shifted(a, b, 31)
                    : with_scalar(SHIFT_RIGHT, with_scalar(ADD, multiply(a, b), 0x1p14), 15);
}

static double largest(int bits) {
  return ldexp(1, bits - 1) - 1;
}

/* A constant is rounded to 32 bits first, even for a narrower word. */
static Value fixed(Value like, double real, int integer_bits, int bits) {
  const double word = round(ldexp(round(ldexp(real, 31 - integer_bits)), bits - 32));
  return scalar_like(like, fmin(word, largest(bits)));
}

static Value times(Value x, double real, int integer_bits, int bits) {
  return fixed_product(x, fixed(x, real, integer_bits, bits), bits);
}

static Value shift_saturating(Value x, int count, int bits) {
  if (bits < 32)
    return clamp(with_scalar(SHIFT_LEFT, x, count), -largest(bits) - 1, largest(bits));
  const double most = largest(bits - count);
  return where(with_scalar(GREATER, x, most), scalar_like(x, largest(bits)),
               with_scalar(SHIFT_LEFT, with_scalar(MAXIMUM, x, -most - 1), count));
}

/* For x in [-1/4, 0): four terms of the series around -1/8. */
static Value exp_near_zero(Value x, int bits) {
  const Value d = add(x, fixed(x, 0.125, 0, bits)), d2 = fixed_product(d, d, bits);
  const Value high = add(shift_away(fixed_product(d2, d2, bits), 2), fixed_product(d2, d, bits));
  const Value series = add(d, shift_away(add(times(high, 1.0 / 3, 0, bits), d2), 1));
  const Value sum = add(times(series, exp(-0.125), 0, bits), fixed(x, exp(-0.125), 0, bits));
  return bits < 32 ? with_scalar(MINIMUM, sum, largest(bits)) : sum;
}

/* `x` has `lacking` fewer bits after its point than the result. */
static Value exp_of_negative(Value x, int integer_bits, int lacking, int bits) {
  const double quarter = ldexp(1, bits - 3 - lacking);
  const Value part = with_scalar(SUBTRACT, with_scalar(AND, x, quarter - 1), quarter);
  const Value quarters = subtract(part, x);
  Value y = exp_near_zero(with_scalar(SHIFT_LEFT, part, lacking), bits);
  for (int power = -2; power < integer_bits && power <= 4; power++) {
    const Value bit = with_scalar(AND, quarters, ldexp(quarter, power + 2));
    y = where(with_scalar(EQUAL, bit, 0), y, times(y, exp(-ldexp(1, power)), 0, bits));
  }
  if (integer_bits > 5)
    y = where(with_scalar(LESS, x, -128 * quarter), scalar_like(y, 0), y);
  return where(with_scalar(EQUAL, x, 0), fixed(y, 1, 0, bits), y);
}

Value fixed_exp_of_negative(Value x, int integer_bits) {
  return exp_of_negative(x, integer_bits, integer_bits, 32);
}

/* 2 / (1 + x) with two integer bits, by three steps of Newton's method. */
static Value two_over_one_plus(Value x, int bits) {
  const Value half = add(with_scalar(SHIFT_RIGHT, x, 1), fixed(x, 0.5, 0, bits));
  Value y = add(times(half, -32.0 / 17, 2, bits), fixed(x, 48.0 / 17, 2, bits));
  for (int step = 0; step < 3; step++) {
    const Value error = subtract(fixed(x, 1, 2, bits), fixed_product(half, y, bits));
    y = add(y, with_scalar(SHIFT_LEFT, fixed_product(y, error, bits), 2));
  }
  return y;
}

static Value one_over_one_plus(Value x, int bits) {
  return shift_saturating(two_over_one_plus(x, bits), 1, bits);
}

Value curve_argument(Value x, int integer_bits) {
  return with_scalar(SHIFT_LEFT, unary(NEGATE, unary(ABS, x)), integer_bits);
}

Value fixed_curve(Value argument, int integer_bits) {
  return two_over_one_plus(exp_of_negative(argument, integer_bits, 0, 16), 16);
}

Value logistic_from_curve(Value x, Value curve) {
  const Value y = shift_saturating(curve, 1, 16);
  return where(with_scalar(EQUAL, x, 0), fixed(x, 0.5, 0, 16),
               where(with_scalar(GREATER, x, 0), y, subtract(fixed(x, 1, 0, 16), y)));
}

Value tanh_from_curve(Value x, Value curve) {
  return multiply(shift_saturating(subtract(curve, fixed(x, 1, 2, 16)), 2, 16), clamp(x, -1, 1));
}

Value fixed_logistic(Value x, int integer_bits) {
  return logistic_from_curve(x, fixed_curve(curve_argument(x, integer_bits), integer_bits));
}

Value fixed_tanh(Value x, int integer_bits) {
  return tanh_from_curve(x, fixed_curve(curve_argument(x, integer_bits + 1), integer_bits + 1));
}

static Value headroom(Value x) {
  return with_scalar(SUBTRACT, unary(LEADING_ZEROS, x), 1);
}

Factor reciprocal_factor(Value x, int integer_bits) {
  const Value zeros = clamp(unary(LEADING_ZEROS, x), 0, 31);
  const Value fraction = with_scalar(AND, binary(SHIFT_LEFT, x, zeros), INT32_MAX);
  return (Factor){one_over_one_plus(fraction, 32), with_scalar(SUBTRACT, zeros, integer_bits)};
}

Factor inverse_root_factor(Value x) {
  /* Shifts by an even count into [2^27, 2^29), and takes five steps of Newton's method. */
  const Value pairs =
      with_scalar(SUBTRACT, with_scalar(SHIFT_RIGHT, headroom(clamp(x, 2, INT32_MAX)), 1), 1);
  const Value normal = where(with_scalar(LESS, pairs, 0), with_scalar(SHIFT_RIGHT, x, 2),
                             binary(SHIFT_LEFT, x, clamp(add(pairs, pairs), 0, 31)));
  const Value half = shift_away(with_scalar(SHIFT_RIGHT, normal, 1), 1);
  Value y = fixed(x, 1, 3, 32);
  for (int step = 0; step < 5; step++) {
    const Value cube = shift_saturating(fixed_product(fixed_product(y, y, 32), y, 32), 6, 32);
    y = shift_saturating(subtract(times(y, 1.5, 3, 32), fixed_product(half, cube, 32)), 3, 32);
  }
  const Value exponent = with_scalar(SUBTRACT, pairs, 11), is_one = with_scalar(LESS, x, 2);
  y = binary(SHIFT_LEFT, times(y, sqrt(0.5), 0, 32), clamp(exponent, 0, 31));
  return (Factor){where(is_one, scalar_like(x, INT32_MAX), y),
                  where(is_one, scalar_like(x, 0), with_scalar(MINIMUM, exponent, 0))};
}

Value fixed_log(Value x) {
  /* x = m * 2^power, with m within a factor of 2^(1/4) of 2^(-1/4); then a rational function. */
  const double root = sqrt(sqrt(2));
  const Value room = clamp(headroom(x), 0, 31);
  const Value lower_room = clamp(headroom(times(x, sqrt(0.5), 0, 32)), 0, 31);
  const Value m1 = shift_saturating(times(binary(SHIFT_LEFT, x, room), sqrt(0.5), 0, 32), 1, 32);
  const Value m2 = where(binary(GREATER, lower_room, room), scalar_like(x, INT32_MAX),
                         binary(SHIFT_LEFT, x, lower_room));
  const Value m = binary(MINIMUM, m1, m2), middle = fixed(x, 1 / root, 0, 32);
  const Value power =
      binary(MAXIMUM, subtract(fixed(x, 11.25, 6, 32), with_scalar(SHIFT_LEFT, room, 25)),
             subtract(fixed(x, 11.75, 6, 32), with_scalar(SHIFT_LEFT, lower_room, 25)));
  const Value gap = subtract(m, middle), q = add(gap, gap), q2 = fixed_product(q, q, 32);
  const Value mean = add(middle, with_scalar(SHIFT_RIGHT_ROUND, gap, 1));
  const Value above =
      add(fixed_product(q, m, 32), times(fixed_product(q, q2, 32), 11.0 / 240 * root, 0, 32));
  const Value inner = add(add(q, fixed(x, 2 / root - root, 0, 32)), times(q2, root / 20, 0, 32));
  const Value below = add(fixed_product(mean, inner, 32), times(q, root / 4, 0, 32));
  const Value ratio = fixed_product(shift_away(above, 6), one_over_one_plus(below, 32), 32);
  return shift_saturating(add(times(power, log(2), 0, 32), ratio), 1, 32);
}
