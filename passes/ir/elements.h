/* Element types, and single values of them. */
#ifndef MLGO_IR_ELEMENTS_H
#define MLGO_IR_ELEMENTS_H

#include "ir/helpers.h"

/* Tensors are stored as one of the first six. The others are only ways to read those. */
typedef enum {
  I1,
  I8,
  I16,
  I32,
  I64,
  F32,
  I4,
  I48,
  U8,
  U16,
  U32,
  U64,
  F16,
  BF16,
  F64,
  UNKNOWN_ELEMENT
} Element;

typedef struct {
  const char *name; /* in MLIR */
  const char *c_type;
  Element storage;
  int bits, bytes;
  bool is_float, is_unsigned;
} ElementInfo;

extern const ElementInfo elements[UNKNOWN_ELEMENT];

/* Of a scalar type, or of a tensor's elements. A quantized type counts as its storage. */
Element element_of_type(MlirType type);
Element element_of(MlirValue value);
Element element_named(const char *name);
MlirType storage_type(Compilation *c, Element element);
int64_t element_min(Element element);
/* For ui64, the most that the result can hold. */
int64_t element_max(Element element);

/* A value as a kernel sees it: `f` for f32, else `i`, sign-extended. True is -1. */
typedef union {
  int64_t i;
  float f;
} Scalar;

Scalar load_scalar(Element storage, const void *data, int64_t index);
void store_scalar(Element storage, void *data, int64_t index, Scalar value);

#endif
