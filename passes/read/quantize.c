/* Between floats and quantized integers, and between one scale and another. */
#include "read/tosa.h"

Value with_zero(Value integers, Value zero) {
  struct Value *x = copy_of(integers);
  x->zero = zero;
  return x;
}

Value dequantize(Value integers, Value scale, Value zero) {
  const Value wide = widened(integers);
  const Value centred = zero ? subtract(wide, cast(zero, wide->element)) : wide;
  struct Value *x = copy_of(cast(multiply(cast(centred, F32), widened(scale)), scale->element));
  x->integers = with_zero(integers, zero);
  x->scale = scale;
  return x;
}

/* `x` is rounded, ties to even. Limiting it first keeps the sum from overflowing. */
static Value offset_and_saturate(Value x, Value zero, Element to) {
  if (!zero)
    return cast_saturating(x, to);
  if (elements[to].bits > 16)
    return cast_saturating(add(cast_saturating(clamp(x, -0x1p40, 0x1p40), I64), cast(zero, I64)),
                           to);
  const Value whole = cast_saturating(clamp(x, -0x1p20, 0x1p20), I32);
  if (to != U8)
    return cast_saturating(add(whole, cast(zero, I32)), to);
  return as_unsigned(cast_saturating(add(whole, with_scalar(SUBTRACT, cast(zero, I32), 128)), I8));
}

Value quantize(Value x, Value scale, Value zero, Element to, Unary rounding) {
  const Value scaled = divide(widened(x), widened(scale));
  return offset_and_saturate(rounding == ROUND ? scaled : unary(rounding, scaled), zero, to);
}

Value requantize(Value sums, Value factor, Value zero, Element to) {
  return offset_and_saturate(multiply(cast(sums, F32), widened(factor)),
                             zero ? zero : integer_scalar(sums->r, I32, 0), to);
}

static Value rescale_wide(Value x, const Rescale *by, Element to) {
  Reader *r = x->r;
  expect(r, !by->twice, "64-bit sums cannot be rounded twice");
  x = multiply(
      subtract(x, integer_scalar(r, I64, by->in_zero)),
      constant_integers(r, I64, by->count > 1 ? SHAPE(by->count) : SCALAR_SHAPE, by->multipliers));
  x = binary(
      SHIFT_RIGHT_ROUND, x,
      constant_integers(r, I64, by->count > 1 ? SHAPE(by->count) : SCALAR_SHAPE, by->shifts));
  return cast_saturating(add(x, integer_scalar(r, I64, by->out_zero)), to);
}

static bool is_byte(int64_t value) {
  return value >= INT8_MIN && value <= INT8_MAX;
}

/* TOSA lets only i8 have a zero point. */
Value rescale(Value x, const Rescale *by, Element to) {
  Reader *r = x->r;
  Rescale rest = *by;
  expect(r, !is_float(x) && x->element != I1 && !elements[to].is_float && to != I1,
         "it must take and give integers");
  expect(r, by->count == 1 || (rank_of(x) && by->count == dim(x, -1)),
         "it has %" PRId64 " scales for shape %s", by->count, print_shape(r->c, &x->shape));
  if (widened(x)->element == I64)
    return rescale_wide(widened(x), by, to);
  rest.in_zero -= x->element == U8 ? 128 : 0;
  x = as_signed(x);
  if (x->element == U16 || (rest.in_zero && (x->element != I8 || !is_byte(rest.in_zero)))) {
    x = with_scalar(SUBTRACT, widened(x), (double)rest.in_zero);
    rest.in_zero = 0;
  }
  rest.out_zero -= to == U8 ? 128 : 0;
  const bool gives_bytes = (to == I8 || to == U8) && is_byte(rest.out_zero);
  const bool is_direct = gives_bytes || (!by->out_zero && (to == I16 || to == I32));
  const Element held = is_direct ? held_element(to) : I32;

  const Value operand = by->count == 1 ? bare(x) : x;
  Value y = tosa("rescale",
                 VALUE_LIST(operand, constant_integers(r, I32, SHAPE(by->count), by->multipliers),
                            constant_integers(r, I8, SHAPE(by->count), by->shifts),
                            filled(r, x->element, SHAPE(1), (double)rest.in_zero),
                            filled(r, held, SHAPE(1), is_direct ? (double)rest.out_zero : 0)),
                 held, operand->shape,
                 SETTINGS({"scale32", bool_attribute(r, true)},
                          {"per_channel", bool_attribute(r, by->count > 1)},
                          {"rounding_mode",
                           parsed_attribute(r, by->twice ? "#tosa.rounding_mode<DOUBLE_ROUND>"
                                                         : "#tosa.rounding_mode<SINGLE_ROUND>")},
                          {"input_unsigned", bool_attribute(r, false)},
                          {"output_unsigned", bool_attribute(r, false)}));
  y = by->count == 1 ? ordered_like(x, y) : y;
  return is_direct ? relabel(y, to)
                   : cast_saturating(with_scalar(ADD, y, (double)by->out_zero), to);
}

Value map_bytes(Value x, Element to, const int64_t *table) {
  expect(x->r, x->element == I8 || x->element == U8, "it needs 8-bit integers, not %s",
         elements[x->element].name);
  const Value results = constant_integers(x->r, to, SHAPE(256), table);
  if (to != I8 && to != U8)
    return look_up(results, with_scalar(ADD, widened(as_signed(x)), 128));
  return ordered_like(x, tosa("table", VALUE_LIST(bare(x), results), to, bare(x)->shape, NULL));
}
