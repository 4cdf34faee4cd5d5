/* Conversions between element types. */
#include "read/tosa.h"

#include <math.h>

Value as_signed(Value x) {
  return x->element == U8 ? relabel(x, I8) : x;
}

Value as_unsigned(Value x) {
  return x->element == I8 ? relabel(x, U8) : x;
}

static Element wide_element(Element element) {
  const ElementInfo *info = &elements[element];
  if (info->is_float)
    return element == F64 ? F64 : F32;
  return info->bits + info->is_unsigned > 32 ? I64 : I32;
}

Value widened(Value x) {
  return cast(x, wide_element(x->element));
}

/* TOSA's cast, which rounds and saturates floats and wraps integers. */
static Value convert(Value x, Element to) {
  return held_element(x->element) == to
             ? relabel(x, to)
             : ordered_like(x, tosa("cast", VALUE_LIST(bare(x)), to, bare(x)->shape, NULL));
}

/* What an unsigned type's held values are less than its own, in type `in`. */
static Value offset_of(Reader *r, Element element, Element in) {
  return integer_scalar(r, in, (int64_t)(UINT64_C(1) << (elements[element].bits - 1)));
}

static Value from_unsigned(Value x, Element to) {
  const Element wide = wide_element(x->element);
  const Value bits = add(convert(x, wide), offset_of(x->r, x->element, wide));
  if (x->element != U64 || !elements[to].is_float)
    return cast(bits, to);
  /* Halving keeps the lowest bit, which may decide the rounding. */
  const Value half = binary(OR, widened(with_scalar(SHIFT_RIGHT, x, 1)), with_scalar(AND, bits, 1));
  return where(with_scalar(LESS, bits, 0), with_scalar(MULTIPLY, cast(half, to), 2),
               cast(bits, to));
}

Value cast(Value x, Element to) {
  if (x->element == to)
    return x;
  if (elements[x->element].is_unsigned)
    return from_unsigned(x, to);
  if (is_float(x) && !elements[to].is_float && to != I1) {
    if (x->element == F64)
      return cast_saturating(custom("whole_part", VALUE_LIST(x), F64, x->shape), to);
    return cast_saturating(unary(TRUNCATE, widened(x)), to);
  }
  if (!elements[to].is_unsigned)
    return convert(x, to);
  const Element held = held_element(to);
  return relabel(binary(XOR, convert(x, held), offset_of(x->r, to, held)), to);
}

static Value u64_from_float(Value x) {
  const Value low = cast(clamp(convert(x, I64), 0, INFINITY), U64);
  const Value high = relabel(convert(with_scalar(SUBTRACT, widened(x), 0x1p63), I64), U64);
  return where(with_scalar(GREATER_EQUAL, widened(x), 0x1p63), high, low);
}

Value cast_saturating(Value x, Element to) {
  expect(x->r, !elements[to].is_float && to != I1, "it cannot round to %s", elements[to].name);
  if (x->element == to)
    return x;
  if (is_float(x) && !elements[to].is_unsigned)
    return convert(x, to);
  if (is_float(x))
    return to == U64 ? u64_from_float(x) : cast_saturating(convert(x, wide_element(to)), to);
  if (x->element == U64)
    return cast(binary(MINIMUM, x, integer_scalar(x->r, U64, element_max(to))), to);
  x = clamp(widened(x), (double)element_min(to), to == U64 ? INFINITY : (double)element_max(to));
  return cast(x, to);
}

Value reinterpret(Value x, Element to) {
  expect(x->r, x->element == to || (elements[x->element].bits == elements[to].bits && to != I1),
         "it cannot read the bits of %s as %s", elements[x->element].name, elements[to].name);
  if (is_float(x) == elements[to].is_float && (x->element == to || !is_float(x)))
    return cast(x, to);
  const Value held = cast(x, held_element(x->element));
  return cast(custom("reinterpret", VALUE_LIST(held), held_element(to), x->shape), to);
}
