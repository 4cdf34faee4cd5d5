/* What the lowerings of TOSA's operators share. */
#ifndef MLGO_IMPORT_IMPORT_H
#define MLGO_IMPORT_IMPORT_H

#include "ir/layers.h"

/* A model's tensor: a flat value, and how to read it. A !tosa.shape has only the shape. */
typedef struct {
  MlirValue flat;
  Element element;
  Shape shape;
  bool is_constant; /* depends on no input */
} Tensor;

typedef struct {
  Compilation *c;
  Map tensors;   /* by TOSA value */
  Map symbols;   /* functions, by name */
  Map variables; /* by name */
  /* The operator being lowered. */
  MlirOperation op;
  const struct Operator *row;
} Import;

/* What an operator makes of its operands' bits, which decides whether it takes ui64 and f64. */
typedef enum { NUMBERS, ANY_SIGN, ANY_BITS } Bits;

typedef struct Operator {
  const char *name;
  void (*lower)(Import *);
  /* For elementwise operators: the function's name, less its type. NULL where there is none. */
  const char *on_floats, *on_integers;
  int combiner; /* for reductions and pools */
  Bits bits;
  int operands; /* how many, for a custom operator, which MLIR does not verify */
} Operator;

/* NULL if the operation has no lowering. */
const Operator *operator_of(MlirOperation op);

/* import.c */
typedef LIST(Tensor) Tensors;
void import_operator(Import *im, MlirOperation op);
/* Lowers a block at the cursor, and returns the operands of its terminator. */
Tensors import_block(Import *im, MlirBlock block, Tensors arguments);
Tensor input(Import *im, int index);
Tensor input_of_rank(Import *im, int index, int rank);
Tensors inputs_from(Import *im, int first);
Element result_element(Import *im);
/* Gives a result its value, and checks that against its declared type. */
void define(Import *im, int index, Tensor tensor);
/* Gives the first result a value that is in its stored form, or in the form of `numeric`. */
void define_stored(Import *im, MlirValue flat, Shape shape);
void define_numeric(Import *im, MlirValue numbers, Shape shape);
/* Fails, naming the operator, unless `condition` holds. */
static inline void require(Import *im, bool condition, const char *expectation) {
  if (!condition)
    fail(im->c, "'%s' needs %s", im->row ? im->row->name : name_of(im->op), expectation);
}
bool has_mode(Import *im, const char *attribute, const char *mode);
int get_axis(Import *im, const Shape *shape);

/* tensors.c */
MlirValue broadcast(Compilation *c, MlirValue flat, const Shape *from, const Shape *to);
MlirValue permute(Compilation *c, MlirValue flat, const Shape *shape, const int *order);
/* The values that the tensor stands for, as f32 or as signed integers. */
MlirValue numeric(Compilation *c, Tensor tensor);
/* The way back. Floats round and integers wrap. */
MlirValue stored(Compilation *c, MlirValue numbers, Element element);
/* Calls `stem`_f32, _i32 or _i64, as the widest operand asks. The second names the result. */
MlirValue compute(Compilation *c, const char *stem, Values operands);
MlirValue compute_as(Compilation *c, const char *stem, Element element, Values operands);
MlirValue with_constant(Compilation *c, const char *stem, MlirValue x, int64_t constant);
/* Limits integers to the range of `element`, and stores them as that. */
MlirValue saturate(Compilation *c, MlirValue integers, Element element);
bool constant_integer(Tensor tensor, int64_t *value);

/* constants.c */
MlirValue import_elements(Compilation *c, MlirAttribute attribute, Element element, int64_t count);

/* interface.c */
MlirValue with_canonical_nans(Compilation *c, const Tensor *tensor);
Tensors import_inputs(Compilation *c, MlirOperation function);
void import_outputs(Compilation *c, MlirOperation function, Tensors results);

/* kernels.c */
int combiner_of(Import *im, Element element);

/* layout.c */
MlirValue pad_axis(Compilation *c, MlirValue flat, Shape *shape, int axis, int64_t before,
                   int64_t after, MlirValue filler);

/* control.c */
void write_buffer(Compilation *c, MlirValue buffer, MlirValue value);

/* The lowerings, by file. */
void lower_const(Import *), lower_const_shape(Import *);
void lower_elementwise(Import *), lower_comparison(Import *), lower_extremum(Import *),
    lower_clamp(Import *), lower_not(Import *), lower_negate(Import *), lower_mul(Import *),
    lower_pow(Import *), lower_shift_right(Import *), lower_logical_shift_right(Import *),
    lower_select(Import *), lower_whole_part(Import *), lower_rescale(Import *),
    lower_table(Import *);
void lower_cast(Import *), lower_reinterpret(Import *);
void lower_identity(Import *), lower_reshape(Import *), lower_transpose(Import *),
    lower_reverse(Import *), lower_slice(Import *), lower_extract_slice(Import *),
    lower_tile(Import *), lower_concat(Import *), lower_pad(Import *);
void lower_reduce(Import *), lower_argmax(Import *), lower_running(Import *), lower_top_k(Import *),
    lower_gather(Import *), lower_scatter(Import *), lower_combining_scatter(Import *),
    lower_resize(Import *), lower_fft(Import *);
void lower_trees(Import *);
void lower_conv2d(Import *), lower_conv3d(Import *), lower_depthwise_conv2d(Import *),
    lower_transpose_conv2d(Import *), lower_matmul(Import *), lower_pool(Import *);
void lower_call(Import *), lower_cond_if(Import *), lower_while_loop(Import *),
    lower_variable(Import *), lower_variable_read(Import *), lower_variable_write(Import *);

#endif
