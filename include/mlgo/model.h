/* What a generated header's NAME_describe() returns, for hosts that bind tensors at run time.
   Generated headers carry a copy of these types. C++ hosts include this file first, so that all
   their models share it. */
#ifndef MLGO_MODEL_TYPES
#define MLGO_MODEL_TYPES

#include <stddef.h>
#include <stdint.h>

typedef struct mlgo_tensor {
  const char *name; /* as written in the model */
  const char *type; /* as MLIR spells it: "i1", "i8", "ui8", "i64", "f16", "f32", ... */
  int rank;
  const int64_t *shape;
  size_t offset; /* bytes from the start of the instance */
  size_t size;   /* bytes */
} mlgo_tensor;

typedef struct mlgo_model {
  const char *name;
  size_t size; /* bytes of one instance */
  int input_count;
  const mlgo_tensor *inputs;
  int output_count;
  const mlgo_tensor *outputs;
  void (*init)(void *instance);
  void (*run)(void *instance);
} mlgo_model;

#endif
