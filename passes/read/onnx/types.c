/* ONNX's element types. */
#include "read/onnx/model.h"

#include <math.h>

enum { STRING_TYPE = 8 };

/* By TensorProto.DataType. mlgoc cannot hold those without bits. */
static const DataType types[] = {
    [1] = {.name = "float", F32, 32},
    [2] = {.name = "uint8", U8, 8},
    [3] = {.name = "int8", I8, 8},
    [4] = {.name = "uint16", U16, 16},
    [5] = {.name = "int16", I16, 16},
    [6] = {.name = "int32", I32, 32},
    [7] = {.name = "int64", I64, 64},
    [STRING_TYPE] = {.name = "string"},
    [9] = {.name = "bool", I1, 8},
    [10] = {.name = "float16", F16, 16},
    [11] = {.name = "double", F64, 64},
    [12] = {.name = "uint32", U32, 32},
    [13] = {.name = "uint64", U64, 64},
    [14] = {.name = "complex64"},
    [15] = {.name = "complex128"},
    [16] = {.name = "bfloat16", BF16, 16},
    [17] = {.name = "float8e4m3fn", F32, 8, true, 3, 7, ALL_ONES_IS_NAN},
    [18] = {.name = "float8e4m3fnuz", F32, 8, true, 3, 8, MINUS_ZERO_IS_NAN},
    [19] = {.name = "float8e5m2", F32, 8, true, 2, 15, IEEE_NANS},
    [20] = {.name = "float8e5m2fnuz", F32, 8, true, 2, 16, MINUS_ZERO_IS_NAN},
    [21] = {.name = "uint4", U8, 4, true},
    [22] = {.name = "int4", I8, 4, true},
    [23] = {.name = "float4e2m1", F32, 4, true, 1, 1, NO_NANS},
    [24] = {.name = "float8e8m0", F32, 8, true, 0, 127, ALL_ONES_IS_NAN},
    [25] = {.name = "uint2", U8, 2, true},
    [26] = {.name = "int2", I8, 2, true},
    [27] = {.name = "float6e2m3"},
    [28] = {.name = "float6e3m2"},
};

const char *type_problem(Reader *r, int64_t number) {
  if (number <= 0 || number >= (int64_t)COUNT_OF(types))
    return format(r->c, "its element type, number %" PRId64 ", is none that ONNX defines", number);
  const DataType *type = &types[number];
  if (number == STRING_TYPE)
    return "mlgoc has no strings; handle text outside the model, and pass it numbers";
  if (!type->bits)
    return format(r->c, "mlgoc has no %s tensors", type->name);
  if (type->is_narrow)
    return format(r->c, "%s is only supported for stored weights; use a wider type", type->name);
  return NULL;
}

const DataType *data_type(Reader *r, int64_t number) {
  if (number < 0 || number >= (int64_t)COUNT_OF(types) || !types[number].bits)
    refuse(r, "%s", type_problem(r, number));
  return &types[number];
}

Element onnx_element(Reader *r, int64_t number) {
  const char *problem = type_problem(r, number);
  expect(r, !problem, "%s", problem);
  return data_type(r, number)->element;
}

static double narrow_float(const DataType *type, unsigned bits) {
  if (!type->fraction_bits) /* only an exponent, without a sign or a zero */
    return bits == UINT8_MAX ? NAN : ldexp(1, (int)bits - type->bias);
  const unsigned sign = 1U << (type->bits - 1), magnitude = bits & (sign - 1);
  const unsigned one = 1U << type->fraction_bits;
  const unsigned exponent = magnitude / one, fraction = magnitude % one;
  double value = ldexp(exponent ? one + fraction : 2 * fraction,
                       (int)exponent - type->bias - type->fraction_bits);
  if (type->nans == IEEE_NANS && magnitude >= sign - one)
    value = fraction ? NAN : INFINITY;
  if ((type->nans == ALL_ONES_IS_NAN && magnitude == sign - 1) ||
      (type->nans == MINUS_ZERO_IS_NAN && bits == sign))
    return NAN;
  return bits & sign ? -value : value;
}

double narrow_value(const DataType *type, unsigned bits) {
  if (type->element == F32)
    return narrow_float(type, bits);
  const bool is_negative = type->element == I8 && bits >> (type->bits - 1);
  return (int)bits - (is_negative ? 1 << type->bits : 0);
}

Value mark_narrow(Model *model, Value x, const DataType *type) {
  if (!type || !type->is_narrow)
    return x;
  x = copy_of(x);
  map_put(model->r->c, &model->narrow_types, x, (void *)type);
  return x;
}

const DataType *narrow_type(const OnnxNode *n, Value x) {
  return map_get(&model_of(n)->narrow_types, x);
}

Value as_narrow(OnnxNode *n, Value x, const DataType *type) {
  return mark_narrow(model_of(n), x, type);
}
