/* The elementwise functions that are made of several operators. Each keeps its relative accuracy
   near zero and does not overflow on the way to a finite result. */
#include "read/tosa.h"

#include <math.h>

static const double PI = 3.14159265358979323846, LN2 = 0.693147180559945309417;

static Value plus(Value x, double b) {
  return with_scalar(ADD, x, b);
}

static Value times(Value x, double b) {
  return with_scalar(MULTIPLY, x, b);
}

static Value from(double a, Value x) {
  return subtract(scalar_like(x, a), x);
}

static Value is_negative(Value x) {
  return with_scalar(LESS, x, 0);
}

/* Unlike a comparison, this tells -0 from 0. */
static Value has_sign(Value x) {
  return binary(OR, is_negative(x), is_negative(unary(RECIPROCAL, x)));
}

static Value negate_where(Value condition, Value x) {
  return where(condition, unary(NEGATE, x), x);
}

/* The coefficients go from the highest power down. */
static Value polynomial(Value x, const double *coefficients, size_t count) {
  Value sum = scalar_like(x, coefficients[0]);
  for (size_t i = 1; i < count; i++)
    sum = plus(multiply(sum, x), coefficients[i]);
  return sum;
}

/* Near zero, the series. */
static Value exp_less_one(Value x) {
  static const double series[] = {1. / 40320, 1. / 5040, 1. / 720, 1. / 120,
                                  1. / 24,    1. / 6,    0.5,      1};
  return where(with_scalar(LESS, unary(ABS, x), 0.5),
               multiply(x, polynomial(x, series, COUNT_OF(series))), plus(unary(EXP, x), -1));
}

/* ln(u) / (u - 1) changes slowly, so it does not matter that u = 1 + x is rounded. */
static Value log_one_plus(Value x) {
  const Value u = plus(x, 1), rounded = plus(u, -1), log = unary(LOG, u);
  return where(binary(EQUAL, rounded, x), log,
               where(with_scalar(EQUAL, rounded, 0), x, multiply(log, divide(x, rounded))));
}

/* The angle of (x, y), for x and y that are not negative. Beyond pi / 8 from the nearer axis, it is
   measured from the diagonal, which leaves a short series. */
static Value first_quadrant_angle(Value y, Value x) {
  static const double series[] = {1. / 17, -1. / 15, 1. / 13, -1. / 11, 1. / 9,
                                  -1. / 7, 0.2,      -1. / 3, 1};
  Value ratio = divide(binary(MINIMUM, x, y), binary(MAXIMUM, x, y));
  ratio = where(binary(EQUAL, x, y), cast(with_scalar(GREATER, x, 0), x->element), ratio);
  const Value is_wide = with_scalar(GREATER, ratio, 0.41421356);
  const Value t = where(is_wide, divide(plus(ratio, -1), plus(ratio, 1)), ratio);
  Value angle = multiply(t, polynomial(multiply(t, t), series, COUNT_OF(series)));
  angle = where(is_wide, plus(angle, PI / 4), angle);
  return where(binary(GREATER, y, x), from(PI / 2, angle), angle);
}

static Value angle_of(Value y, Value x) {
  const Value angle = first_quadrant_angle(unary(ABS, y), unary(ABS, x));
  return negate_where(has_sign(y), where(has_sign(x), from(PI, angle), angle));
}

/* sqrt(1 - x^2) */
static Value other_leg(Value x) {
  return unary(SQRT, multiply(from(1, x), plus(x, 1)));
}

/* e^x / 2, which is finite a little beyond where e^x is. */
static Value half_exp(Value x) {
  const Value root = unary(EXP, times(x, 0.5));
  return multiply(times(root, 0.5), root);
}

static Value hyperbolic_sine(Value x) {
  const Value size = unary(ABS, x), t = exp_less_one(size);
  const Value near = times(add(t, divide(t, plus(t, 1))), 0.5);
  return negate_where(has_sign(x), where(with_scalar(LESS, size, 20), near, half_exp(size)));
}

/* For large x, both inverse functions are ln 2x. */
static Value log_of_double_beyond(Value x, Value near) {
  return where(with_scalar(GREATER, x, 4096), plus(unary(LOG, x), LN2), near);
}

static Value inverse_hyperbolic_sine(Value x) {
  const Value size = unary(ABS, x), square = multiply(size, size);
  const Value near = log_one_plus(add(size, divide(square, plus(unary(SQRT, plus(square, 1)), 1))));
  return negate_where(has_sign(x), log_of_double_beyond(size, near));
}

static Value inverse_hyperbolic_cosine(Value x) {
  const Value t = plus(x, -1);
  return log_of_double_beyond(
      x, log_one_plus(add(t, multiply(unary(SQRT, t), unary(SQRT, plus(x, 1))))));
}

static Value inverse_hyperbolic_tangent(Value x) {
  const Value size = unary(ABS, x);
  return negate_where(has_sign(x), times(log_one_plus(divide(times(size, 2), from(1, size))), 0.5));
}

static Value sign_of(Value x) {
  return where(with_scalar(GREATER, x, 0), scalar_like(x, 1),
               where(is_negative(x), scalar_like(x, -1), x));
}

static Value of_floats(Unary function, Value x) {
  switch (function) {
  case EXPM1:
    return exp_less_one(x);
  case LOG1P:
    return log_one_plus(x);
  case TAN:
    return divide(unary(SIN, x), unary(COS, x));
  case ASIN:
    return angle_of(x, other_leg(x));
  case ACOS:
    return angle_of(other_leg(x), x);
  case ATAN:
    return angle_of(x, scalar_like(x, 1));
  case SINH:
    return hyperbolic_sine(x);
  case COSH:
    return add(half_exp(x), half_exp(unary(NEGATE, x)));
  case ASINH:
    return inverse_hyperbolic_sine(x);
  case ACOSH:
    return inverse_hyperbolic_cosine(x);
  case ATANH:
    return inverse_hyperbolic_tangent(x);
  case SOFTPLUS:
    return add(unary(RELU, x), log_one_plus(unary(EXP, unary(NEGATE, unary(ABS, x)))));
  case GELU:
    return multiply(times(x, 0.5), plus(unary(ERF, times(x, sqrt(0.5))), 1));
  case GELU_TANH: {
    /* (1 + tanh(y)) / 2 is sigmoid(2y), which does not cancel where y is negative. */
    const Value inner = multiply(times(x, sqrt(8 / PI)), plus(times(multiply(x, x), 0.044715), 1));
    return multiply(x, unary(SIGMOID, inner));
  }
  default:
    return multiply(x, clamp(plus(times(x, 1. / 6), 0.5), 0, 1));
  }
}

Value composed_unary(Unary function, Value x) {
  if (function == SIGN)
    return sign_of(x);
  if (function == IS_NAN)
    return binary(NOT_EQUAL, x, x);
  if (function == RELU)
    return clamp(x, 0, INFINITY);
  expect(x->r, is_float(x), "it is not defined on %s", elements[x->element].name);
  return cast(of_floats(function, widened(x)), x->element);
}

Value elu(Value x, double alpha) {
  return where(with_scalar(GREATER, x, 0), x, times(unary(EXPM1, x), alpha));
}

/* Halving the dividend makes it a signed number, and leaves the quotient at most one short. */
static Value divide_u64(Value a, Value b) {
  const Value half = widened(with_scalar(SHIFT_RIGHT, a, 1)), divisor = widened(b);
  const Value near =
      cast(where(is_negative(divisor), scalar_like(half, 0), times(divide(half, divisor), 2)), U64);
  const Value is_short = binary(GREATER_EQUAL, subtract(a, multiply(near, b)), b);
  return add(near, cast(binary(AND, is_short, with_scalar(GREATER, b, 0)), U64));
}

/* By squaring. A negative exponent leaves something only of the bases 1 and -1. */
static Value integer_power(Value base, Value exponent) {
  int bits = elements[exponent->element].bits;
  if (exponent->is_constant) {
    const int64_t *all = integers_of(exponent, "its exponent");
    uint64_t used = 1;
    for (int64_t i = 0, count = size_of(exponent); i < count; i++)
      used |= (uint64_t)all[i];
    bits = (int)smaller(bits, 64 - __builtin_clzll(used));
  }
  Value power = scalar_like(base, 1), square = base;
  for (int bit = 0; bit < bits; bit++) {
    const Value is_set = with_scalar(AND, with_scalar(SHIFT_RIGHT, exponent, bit), 1);
    power = where(with_scalar(EQUAL, is_set, 0), power, multiply(power, square));
    square = multiply(square, square);
  }
  const Value vanishes =
      binary(AND, is_negative(exponent), with_scalar(NOT_EQUAL, unary(ABS, base), 1));
  return where(vanishes, scalar_like(base, 0), power);
}

/* Where truncating a quotient rounded it up. */
static Value was_rounded_up(Value remainder, Value divisor) {
  return binary(AND, with_scalar(NOT_EQUAL, remainder, 0),
                binary(XOR, is_negative(remainder), is_negative(divisor)));
}

Value composed_binary(Binary function, Value a, Value b) {
  switch (function) {
  case DIVIDE:
    return divide_u64(a, b);
  case REMAINDER:
    return subtract(a, multiply(divide(a, b), b));
  case POWER:
    return integer_power(a, b);
  case NOT_EQUAL:
    return unary(NOT, binary(EQUAL, a, b));
  case LESS:
    return binary(GREATER, b, a);
  case LESS_EQUAL:
    return binary(GREATER_EQUAL, b, a);
  case FLOOR_DIVIDE:
    return is_float(a) ? unary(FLOOR, divide(a, b))
                       : subtract(divide(a, b),
                                  cast(was_rounded_up(binary(REMAINDER, a, b), b), a->element));
  case MODULO: {
    const Value remainder = binary(REMAINDER, a, b);
    return where(was_rounded_up(remainder, b), add(remainder, b), remainder);
  }
  case ATAN2:
    expect(a->r, is_float(a), "it is not defined on %s", elements[a->element].name);
    return cast(angle_of(widened(a), widened(b)), a->element);
  default:
    return where(with_scalar(GREATER_EQUAL, a, 0), a, multiply(a, b));
  }
}
