/* Functions of several values. */
#include "read/tflite/fixed_point.h"
#include "read/tflite/tflite.h"

#include <float.h>
#include <math.h>

static void expect_quantized_pair(const Op *op) {
  expect(op->r, quantized(op, in(op, 0))->element == quantized(op, in(op, 1))->element,
         "its inputs differ in type");
}

/* (x - zero) * 2^headroom * factor, as i32. */
static Value lifted(const Tensor *x, int headroom, double factor) {
  const Multiplier by = multiplier_of(x->value->r, factor);
  if (by.exponent >= 0) /* no second rounding */
    return scale_channels(x->value, &(Multiplier){by.fraction, by.exponent + headroom}, 1, x->zero,
                          0, I32);
  const Multiplier up = {1 << 30, headroom + 1};
  return scale_channels(scale_channels(x->value, &up, 1, x->zero, 0, I32), &by, 1, 0, 0, I32);
}

static Value scaled_to_output(const Op *op, Value x, double unit) {
  const Tensor *y = quantized(op, out(op));
  const Multiplier by = multiplier_of(op->r, unit / y->scale);
  return scale_channels(x, &by, 1, 0, y->zero, y->element);
}

/* Adds or subtracts at a scale that both inputs fit, and sets `unit` to that scale. */
static Value aligned(const Op *op, Binary function, int headroom, double *unit) {
  expect_quantized_pair(op);
  const Tensor *a = in(op, 0), *b = in(op, 1);
  const double common = 2 * fmaxf(a->scale, b->scale);
  *unit = ldexp(common, -headroom);
  return binary(function, lifted(a, headroom, a->scale / common),
                lifted(b, headroom, b->scale / common));
}

static bool is_power_of_two(const Tensor *x) {
  return x->scale > 0 && !x->zero &&
         fabs(log2((double)x->scale) - round(log2((double)x->scale))) < 1e-3;
}

static Value shifted_to_output(const Op *op, const Tensor *x) {
  const long count = lround(log2((double)out(op)->scale)) - lround(log2((double)x->scale));
  expect(op->r, count >= 0, "with pot_scale_int16, no input's scale may exceed the output's");
  return shift_away(centered(x), (int)count);
}

Value read_add(Op *op) {
  const Binary function = (Binary)op->row->variant;
  const Tensor *a = in(op, 0), *b = in(op, 1);
  const bool may_shift = option(op, "pot_scale_int16") && a->element == I16;
  if (!is_quantized(a))
    return activated(op, binary(function, a->value, b->value));
  if (may_shift && is_power_of_two(a) && is_power_of_two(b) && is_power_of_two(out(op)))
    return activated(
        op, to_output(op, binary(function, shifted_to_output(op, a), shifted_to_output(op, b))));
  double unit;
  const Value sum = aligned(op, function, elements[a->element].bits == 8 ? 20 : 15, &unit);
  return activated(op, scaled_to_output(op, sum, unit));
}

Value read_squared_difference(Op *op) {
  if (!is_quantized(in(op, 0))) {
    const Value difference = subtract(value_in(op, 0), value_in(op, 1));
    return multiply(difference, difference);
  }
  double unit;
  const Value difference = aligned(op, SUBTRACT, in(op, 0)->element == I16 ? 0 : 7, &unit);
  return scaled_to_output(op, multiply(difference, difference), unit * unit);
}

Value read_mul(Op *op) {
  const Tensor *a = in(op, 0), *b = in(op, 1);
  if (!is_quantized(a))
    return activated(op, multiply(a->value, b->value));
  expect_quantized_pair(op);
  const Value product = multiply(centered(a), centered(b));
  if (a->element == out(op)->element)
    return activated(op, scaled_to_output(op, product, (double)a->scale * b->scale));
  /* An LSTM's output gate: both inputs are fractions, whatever their scales say. */
  expect(op->r, a->element == I16 && is_quantized(out(op)), "its output has the wrong type");
  return activated(op, to_output(op, shift_away(with_scalar(SHIFT_RIGHT_ROUND, product, 15), 8)));
}

Value read_div(Op *op) {
  if (!is_quantized(in(op, 0)))
    return activated(op, divide(value_in(op, 0), value_in(op, 1)));
  expect_quantized_pair(op);
  const float factor = in(op, 0)->scale / (in(op, 1)->scale * quantized(op, out(op))->scale);
  const Multiplier by = multiplier_of(op->r, factor);
  const Value b = centered(in(op, 1)), a = multiply(centered(in(op, 0)), clamp(b, -1, 1));
  const Factor inverse = reciprocal_factor(unary(ABS, b), 31);
  const Value magnitude = binary(XOR, a, with_scalar(SHIFT_RIGHT, a, 31));
  const Value room = with_scalar(SUBTRACT, unary(LEADING_ZEROS, magnitude), 1);
  const Value quotient = fixed_product(binary(SHIFT_LEFT, a, room), inverse.fraction, 32);
  const Factor rest = {scalar_like(a, (double)by.fraction),
                       with_scalar(ADD, subtract(inverse.exponent, room), (double)by.exponent)};
  return activated(op, to_output(op, scale_by_factor(quotient, rest)));
}

/* LiteRT divides floats as doubles, so a quotient just short of a whole number stays short. */
Value read_floor_div(Op *op) {
  const Value a = value_in(op, 0), b = value_in(op, 1), whole = binary(FLOOR_DIVIDE, a, b);
  if (elements[a->element].bits < 32) /* the least value over -1 saturates */
    return cast_saturating(binary(FLOOR_DIVIDE, cast(a, I32), cast(b, I32)), a->element);
  if (!is_float(a))
    return whole;
  const Value is_short =
      binary(GREATER, unary(ABS, binary(MODULO, a, b)), with_scalar(MULTIPLY, unary(ABS, b), 0.5));
  const Value is_whole = binary(AND, binary(EQUAL, whole, divide(a, b)),
                                with_scalar(LESS_EQUAL, unary(ABS, whole), 0x1p24));
  return where(binary(AND, is_short, is_whole), with_scalar(SUBTRACT, whole, 1), whole);
}

Value read_binary(Op *op) {
  return binary((Binary)op->row->variant, value_in(op, 0), value_in(op, 1));
}

/* With a NaN on either side, the result is the second input. */
Value read_extremum(Op *op) {
  const Value a = value_in(op, 0), b = value_in(op, 1);
  if (!is_float(a))
    return read_binary(op);
  return where(binary(op->row->variant == MAXIMUM ? GREATER : LESS, a, b), a, b);
}

Value read_comparison(Op *op) {
  const Tensor *a = in(op, 0), *b = in(op, 1);
  const bool is_equality = op->row->variant == EQUAL || op->row->variant == NOT_EQUAL;
  if (!is_quantized(a) || (a->element == I16 && !is_equality))
    return read_binary(op);
  expect_quantized_pair(op);
  return binary((Binary)op->row->variant, lifted(a, 8, a->scale), lifted(b, 8, b->scale));
}

/* Only TFLite Micro sums quantized values. It counts the zero point once too often; we do not. */
static Value summand(const Op *op, size_t index) {
  const Tensor *x = in(op, index), *first = in(op, 0);
  if (!is_quantized(first))
    return x->value;
  expect(op->r, x->element == I8 && quantized(op, x)->scale == first->scale,
         "quantized inputs must be i8, and share one scale");
  return centered(x);
}

static Value from_summands(const Op *op, Value sum) {
  if (!is_quantized(in(op, 0)))
    return sum;
  /* As many bits after the point as leave room for any sum that does not saturate. */
  const double factor = in(op, 0)->scale / quantized(op, out(op))->scale;
  const int room = (int)fmax(0, fmin(19, 22 + floor(log2(factor))));
  const double most = ldexp(1, 31 - room) - 1;
  return scaled_to_output(op, with_scalar(SHIFT_LEFT, clamp(sum, -most, most), room),
                          ldexp((double)in(op, 0)->scale, -room));
}

Value read_add_n(Op *op) {
  Value sum = summand(op, 0);
  for (size_t i = 1; i < op->inputs.count; i++)
    sum = clamp(add(sum, summand(op, i)), -FLT_MAX, FLT_MAX);
  return from_summands(op, sum);
}

Value read_cumsum(Op *op) {
  const int64_t axis = integer_of(value_in(op, 1), "its axis");
  return from_summands(
      op, accumulate(SUM, summand(op, 0), axis, option(op, "exclusive"), option(op, "reverse")));
}

Value read_right_shift(Op *op) {
  const Value x = value_in(op, 0);
  return binary(SHIFT_RIGHT, x, clamp(value_in(op, 1), 0, elements[x->element].bits - 1));
}

/* SELECT, unlike SELECT_V2, takes a vector of conditions along the first axis. */
Value read_select(Op *op) {
  Value condition = value_in(op, 0);
  if (op->row->variant && rank_of(condition) == 1)
    while (rank_of(condition) < rank_of(value_in(op, 1)))
      condition = insert_axis(condition, -1);
  return where(condition, value_in(op, 1), value_in(op, 2));
}

/* The least integer that is at least `boundary` once it is rounded to a float. */
static int64_t integer_boundary(float boundary, Element element) {
  if (fabsf(boundary) <= 0x1p24F)
    return (int64_t)ceilf(boundary);
  int64_t low = element_min(element), high = element_max(element);
  while (low < high) {
    const int64_t middle = low + (int64_t)(((uint64_t)high - (uint64_t)low) / 2);
    if ((float)middle >= boundary)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

/* Counts the boundaries that are not above the value, so NaN is in the last bucket. */
Value read_bucketize(Op *op) {
  const Value x = insert_axis(value_in(op, 0), -1);
  const Vector list = vector_option(op, "boundaries");
  expect(op->r, elements[x->element].bits >= 32, "it is not defined for this type");
  charge(op->frame->model, list.count / 16);
  double *numbers = NEW(op->r->c, double, list.count);
  int64_t *integers = NEW(op->r->c, int64_t, list.count), count = 0;
  for (int64_t i = 0; i < (int64_t)list.count; i++) {
    const float boundary = float_at(list, i);
    expect(op->r, boundary >= float_at(list, larger(i - 1, 0)), "its boundaries are not sorted");
    if (is_float(x))
      numbers[count++] = boundary;
    else if (boundary <= (float)element_max(x->element))
      integers[count++] = integer_boundary(boundary, x->element);
  }
  const Value passed =
      is_float(x)
          ? unary(NOT,
                  binary(GREATER, constant_numbers(op->r, x->element, SHAPE(count), numbers), x))
          : binary(GREATER_EQUAL, x, constant_integers(op->r, x->element, SHAPE(count), integers));
  return reduce(SUM, cast(passed, I32), 1U << (rank_of(x) - 1), false);
}
