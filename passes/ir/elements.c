#include "ir/elements.h"

#include <mlir-c/Dialect/Quant.h>
#include <string.h>

const ElementInfo elements[UNKNOWN_ELEMENT] = {
#define MLGO_ELEMENT(tag, ...) [tag] = {__VA_ARGS__},
#include <mlgo/elements.def>
};

static Element integer_element(unsigned bits, bool is_unsigned) {
  for (Element e = 0; e < UNKNOWN_ELEMENT; e++)
    if (!elements[e].is_float && elements[e].bits == (int)bits &&
        elements[e].is_unsigned == is_unsigned)
      return e;
  return UNKNOWN_ELEMENT;
}

Element element_of_type(MlirType type) {
  if (mlirTypeIsAShaped(type))
    type = mlirShapedTypeGetElementType(type);
  if (mlirTypeIsAInteger(type))
    return integer_element(mlirIntegerTypeGetWidth(type), mlirIntegerTypeIsUnsigned(type));
  if (mlirTypeIsAQuantizedType(type) && !mlirTypeIsACalibratedQuantizedType(type))
    return integer_element(mlirQuantizedTypeGetStorageTypeIntegralWidth(type),
                           !mlirQuantizedTypeIsSigned(type));
  return mlirTypeIsAF32(type)    ? F32
         : mlirTypeIsAF16(type)  ? F16
         : mlirTypeIsABF16(type) ? BF16
         : mlirTypeIsAF64(type)  ? F64
                                 : UNKNOWN_ELEMENT;
}

Element element_of(MlirValue value) {
  return element_of_type(mlirValueGetType(value));
}

Element element_named(const char *name) {
  Element e = 0;
  while (e < UNKNOWN_ELEMENT && !same_text(elements[e].name, name))
    e++;
  return e;
}

MlirType storage_type(Compilation *c, Element element) {
  const Element storage = elements[element].storage;
  return storage == F32 ? mlirF32TypeGet(c->context)
                        : mlirIntegerTypeGet(c->context, (unsigned)elements[storage].bits);
}

int64_t element_max(Element element) {
  return INT64_MAX >> larger(0, 64 - elements[element].bits - elements[element].is_unsigned);
}

int64_t element_min(Element element) {
  return elements[element].is_unsigned ? 0 : -element_max(element) - 1;
}

/* Data may be unaligned. The host is little-endian, as MLIR's raw constants then are. */
Scalar load_scalar(Element storage, const void *data, int64_t index) {
  const char *bytes = data;
  Scalar value = {0};
  int16_t half = 0;
  int32_t word = 0;
  switch (storage) {
  case I1:
    return (Scalar){.i = -(bytes[index] != 0)};
  case I8:
    return (Scalar){.i = (int8_t)bytes[index]};
  case I16:
    memcpy(&half, bytes + 2 * index, 2);
    return (Scalar){.i = half};
  case I64:
    memcpy(&value, bytes + 8 * index, 8);
    return value;
  default:
    memcpy(&word, bytes + 4 * index, 4);
    return (Scalar){.i = word};
  }
}

void store_scalar(Element storage, void *data, int64_t index, Scalar value) {
  char *bytes = data;
  if (elements[storage].bytes == 1)
    bytes[index] = (char)(storage == I1 ? value.i & 1 : value.i);
  else if (elements[storage].bytes == 4)
    memcpy(bytes + 4 * index, &value, 4);
  else
    memcpy(bytes + elements[storage].bytes * index, &value, (size_t)elements[storage].bytes);
}
