/* What a generated header's NAME_describe() returns, for hosts that bind tensors at run time.
   Generated headers carry a copy of these types. C++ hosts include this file first, so that all
   their models share it.

   Headers of every version meet in one program, and whichever comes first defines each half of
   this file. So no struct here can ever change. */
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

#ifndef MLGO_MODEL_DETAILS
#define MLGO_MODEL_DETAILS

/* A quantized element stands for (integer - zero point) * scale. */
typedef struct mlgo_tensor_details {
  size_t scale_count; /* 0 if it is not quantized, 1 for the whole tensor, or the size of `axis` */
  const float *scales;
  const int32_t *zero_points;
  int axis;
  int ties_to_even; /* how a float is rounded; if 0, ties go away from zero */
  int open_axis;    /* the one that counts rows, or -1 */
} mlgo_tensor_details;

typedef struct mlgo_details {
  int64_t max_rows; /* 0 if no dimension is open, and `run_rows` is then null */
  int (*run_rows)(void *instance, size_t rows);
  int overwrites_inputs;
  const mlgo_tensor_details *inputs, *outputs;
} mlgo_details;

/* Null for a header of version 0.1. The entry that ends a header's tensors leads to them. */
#if defined(__GNUC__) || defined(__clang__)
__attribute__((unused))
#endif
static inline const mlgo_details *mlgo_details_of(const mlgo_model *model) {
  const mlgo_tensor *end = model->outputs + model->output_count;
  return (const mlgo_details *)(end->size ? (const void *)end->shape : (const void *)0);
}

#endif
