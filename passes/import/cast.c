/* Casts, from any element type to any other. */
#include "import/import.h"

static Element unsigned_of(Element element) {
  return element == I8    ? U8
         : element == I16 ? U16
         : element == I32 ? U32
         : element == I64 ? U64
                          : element;
}

static MlirValue is_not_zero(Compilation *c, MlirValue numbers) {
  const MlirValue zero =
      compute_as(c, "equal", I1, VALUES(numbers, int_like(c, numbers, element_of(numbers), 0)));
  return compute_as(c, "xor", I1, VALUES(zero, int_like(c, zero, I1, -1)));
}

/* A 16-bit float is reached through an f32 that is rounded to odd, so that it is rounded once. */
static MlirValue from_double(Compilation *c, MlirValue bits, Element to) {
  if (to == I1)
    return is_not_zero(c, compute(c, "and", VALUES(bits, int_like(c, bits, I64, INT64_MAX))));
  if (elements[to].is_float)
    return stored(
        c, build_call(c, to == F32 ? "f32_from_f64" : "odd_f32_from_f64", F32, VALUES(bits)), to);
  return saturate(c, build_call(c, "i64_from_f64", I64, VALUES(bits)), to);
}

static MlirValue from_float(Compilation *c, MlirValue value, Element to) {
  if (to == F64)
    return build_call(c, "f64_from_f32", F64, VALUES(value));
  if (elements[to].is_float)
    return stored(c, value, to);
  const bool wide = element_max(to) > INT32_MAX;
  return saturate(
      c, build_call(c, wide ? "i64_from_f32" : "i32_from_f32", wide ? I64 : I32, VALUES(value)),
      to);
}

static MlirValue from_integer(Compilation *c, MlirValue value, Element from, Element to) {
  if (from == I1)
    value = compute(c, "and", VALUES(value, int_like(c, value, I32, 1)));
  if (to == F64)
    return build_call(c, "f64_from_i64", F64, VALUES(stored(c, value, I64)));
  if (to == BF16 && elements[from].bits > 24)
    value = build_call(c, "odd_f32_from_i64", F32, VALUES(stored(c, value, I64)));
  else if (elements[to].is_float)
    value = build_call(c, element_of(value) == I64 ? "f32_from_i64" : "f32_from_i32", F32,
                       VALUES(value));
  return stored(c, value, to);
}

void lower_cast(Import *im) {
  Compilation *c = im->c;
  Tensor x = input(im, 0);
  const Element to = result_element(im);
  const bool from_floats = elements[x.element].is_float, to_floats = elements[to].is_float;
  if (get_int(im->op, "input_unsigned")) {
    require(im, elements[unsigned_of(x.element)].is_unsigned,
            "i8, i16, i32 or i64 for input_unsigned");
    x.element = unsigned_of(x.element);
  }
  require(im, !(x.element == U64 && to_floats) && !(from_floats && to == U64),
          "another integer type between ui64 and floats");
  MlirValue value = x.flat;
  if (x.element == F64 && to != F64)
    value = from_double(c, value, to);
  else if (to == I1 && x.element != I1)
    value = is_not_zero(c, numeric(c, x));
  else if (from_floats && x.element != F64)
    value = from_float(c, numeric(c, x), to);
  else if (!from_floats && (to_floats || elements[to].storage != element_of(value)))
    value = from_integer(c, numeric(c, x), x.element, to);
  define_stored(im, value, x.shape);
}

/* The bits of a NaN that was computed would depend on the machine. */
void lower_reinterpret(Import *im) {
  Compilation *c = im->c;
  const Tensor x = input(im, 0);
  const Element to = result_element(im);
  require(im, elements[x.element].bits == elements[to].bits, "types of one width");
  const bool is_given =
      is_op(producer(x.flat), "mlgo.input") || is_op(producer(x.flat), "mlgo.const");
  MlirValue bits = is_given ? x.flat : with_canonical_nans(c, &x);
  if ((x.element == F32) != (to == F32))
    bits = build_call(c, to == F32 ? "from_bits" : "bits", to, VALUES(bits));
  define_stored(im, bits, x.shape);
}
