/* The reader of .tflite. An operator means what LiteRT's reference kernel computes: for integers,
   down to each rounding. operators.c has a row for each. */
#ifndef MLGO_READ_TFLITE_TFLITE_H
#define MLGO_READ_TFLITE_TFLITE_H

#include "read/build.h"
#include "read/tflite/tables.h"

typedef struct {
  Reader *r;
  Vector codes, subgraphs, buffers;
  Map lasting;      /* what a tensor keeps from one call of its subgraph to the next */
  Map resources;    /* variables, by name */
  Map initializers; /* the subgraphs that CALL_ONCE has run */
  int64_t work;
} Model;

typedef struct Tensor {
  Table table;
  const char *name;
  const char *problem; /* why it cannot be held, or NULL */
  Element element;
  bool is_handle; /* of a resource variable; it has no value */
  Vector scales, zeros;
  int64_t quantized_axis;
  float scale; /* 0 unless there is exactly one */
  int64_t zero;
  Value value;
  Value unlimited; /* the value before it was clamped to the finite floats, if that is all */
  Variable *variable;
  struct Resource *resource;
} Tensor;

/* One call of a subgraph. */
typedef struct Frame {
  Model *model;
  const struct Frame *caller;
  Table subgraph;
  Vector tensor_tables, inputs, outputs;
  Tensor **tensors; /* each decoded when first used */
  bool runs_once;   /* it sets the variables' first values */
} Frame;

typedef LIST(Tensor *) Tensors;

typedef struct Op {
  Node node;
  Reader *r;
  Frame *frame;
  Table table, options;
  const struct Row *row;
  const struct OptionsType *options_type;
  unsigned options_read;
  Tensors inputs, outputs; /* an absent input is NULL */
} Op;

/* What an operator's first input may be. */
enum { FLOATS = 1, INTEGERS = 2, QUANTIZED = 4, BOOLS = 8, NUMBERS = 7, ANYTHING = 31 };

typedef struct Row {
  int64_t code;
  const char *name;
  /* Gives the only result; or sets op->node.outputs, and gives NULL. */
  Value (*read)(Op *);
  int takes;
  int most_inputs; /* -1 for any number */
  const char *options;
  int variant; /* tells apart the rows that share `read` */
  const char *refusal;
} Row;

/* tflite.c */
Quantization quantization_of(Reader *r, const Tensor *tensor);

/* operators.c. NULL if there is none. */
const Row *builtin_row(int64_t code);
const Row *custom_row(const char *name);

/* tensors.c */
/* Counts toward the limit on a model's size, which a small file can reach by sharing its parts. */
void charge(Model *model, size_t work);
Tensor *tensor_at(Frame *frame, int64_t index);
/* With its value as of now. */
Tensor *used_tensor(Frame *frame, int64_t index);
/* UNKNOWN_ELEMENT if we have none for this TensorType. */
Element element_of_code(int64_t code);

/* sparse.c. `values` holds the stored elements, each `width` bytes. */
const void *densify(Model *model, Table sparsity, Shape shape, Bytes values, size_t width);

/* graph.c */
Frame *open_frame(Model *model, const Frame *caller, int64_t subgraph);
void read_operators(Frame *frame);
/* These refuse an operand that is absent, unless they are for an optional one. */
Tensor *in(const Op *op, size_t index), *optional_in(const Op *op, size_t index);
const Tensor *out(const Op *op);
Value value_in(const Op *op, size_t index), optional_value(const Op *op, size_t index);
Value ranked_value(const Op *op, size_t index, int rank);
Value give(Op *op, ValueList results);
/* A copy, which a Body can return. */
ValueList lasting_list(const Op *op, ValueList values);

/* options.c */
void find_options(Op *op);
void refuse_unread_options(Op *op);
int64_t option(Op *op, const char *name);
float float_option(Op *op, const char *name);
Vector vector_option(Op *op, const char *name);
const char *string_option(Op *op, const char *name);
/* For one that changes no result. */
void pass_over_option(Op *op, const char *name);
Bytes custom_options(Op *op);

/* quantization.c */
typedef enum {
  NO_ACTIVATION,
  FUSED_RELU,
  FUSED_RELU_N1_TO_1,
  FUSED_RELU6,
  FUSED_TANH,
  FUSED_SIGN_BIT,
  FUSED_RELU_0_TO_1, /* not in the schema */
} Activation;

bool is_quantized(const Tensor *tensor);
/* Refuses a tensor that lacks a single scale. */
const Tensor *quantized(const Op *op, const Tensor *tensor);
void expect_quantization(const Op *op, const Tensor *tensor, double scale, int64_t zero);
/* As i32, less the zero point. */
Value centered(const Tensor *tensor);
/* One scale for each index of `axis`. */
double *channel_scales(const Op *op, const Tensor *weights, int axis);
/* Constants that broadcast against the tensor. */
Value scales_of(const Op *op, const Tensor *tensor, Shape shape);
Value zeros_of(const Op *op, const Tensor *tensor, Shape shape);
/* Adds the output's zero point to i32, and saturates to its type. */
Value to_output(const Op *op, Value x);
Activation fused_activation(Op *op);
Value clamp_to(const Op *op, Activation activation, Value y);
/* The operator's fused activation, which only clamps. */
Value activated(Op *op, Value y);
/* The same after a product, whose overflow depends on the order of its sum, and stays infinite. */
Value activated_sums(Op *op, Value y);
/* Any activation, on floats. */
Value apply_activation(const Op *op, Activation activation, Value x);

/* weights.c */
typedef struct {
  Value integers, scale, zero; /* the last two keep the axes, and `zero` may be absent */
} Dynamic;
/* Quantizes floats to i8 by their own range over `axes`, as a hybrid operator does. */
Dynamic quantize_by_range(Value x, unsigned axes, bool asymmetric);
/* As i8, if they are quantized. */
Value hybrid_weights(const Tensor *weights);
/* As floats, for the few that a hybrid operator does not multiply as integers. */
Value real_weights(const Op *op, const Tensor *weights);
/* With their zero point, for a product of integers. */
Value integer_operand(const Op *op, const Tensor *tensor);
/* The dense layers of each of `weights`, side by side, for float or hybrid weights. */
Value float_dense(const Op *op, Value x, Tensors weights, Value bias, bool asymmetric);
/* As the type of the sums that `x` gives. */
Value integer_bias(Value x, Value bias);

/* reductions.c. NaN loses every comparison in LiteRT's loops, so it becomes their `start`. */
Value without_nan(Combiner extreme, Value x, double start);

/* windows.c */
Window window_of(Op *op, Value image, const int64_t *kernel, bool is_dilated);

/* The rows' functions, by file. */
typedef Value Read(Op *op);
/* activations.c */
Read read_relu, read_leaky_relu, read_prelu, read_hard_swish, read_function, read_gelu, read_elu,
    read_abs, read_square;
/* arithmetic.c */
Read read_add, read_mul, read_div, read_squared_difference, read_binary, read_floor_div,
    read_extremum, read_comparison, read_add_n, read_cumsum, read_right_shift, read_select,
    read_bucketize;
/* conversions.c */
Read read_cast, read_bitcast, read_quantize, read_dequantize, read_fake_quant, read_densify;
/* softmax.c */
Read read_softmax, read_log_softmax;
/* reductions.c */
Read read_reduce, read_arg_extremum, read_top_k, read_l2_normalization, read_local_response;
/* convolutions.c and dense.c */
Read read_conv, read_depthwise_conv, read_conv_3d, read_transpose_conv, read_conv_3d_transpose,
    read_transpose_conv_bias, read_fully_connected, read_batch_matmul;
/* windows.c and resize.c */
Read read_pool, read_l2_pool, read_resize_nearest, read_resize_bilinear;
/* shapes.c */
Read read_shape, read_rank, read_reshape, read_squeeze, read_expand_dims, read_fill,
    read_zeros_like, read_range, read_broadcast_to, read_broadcast_args;
/* layout.c */
Read read_transpose, read_concatenation, read_pack, read_unpack, read_split, read_split_v,
    read_tile, read_reverse, read_pad, read_mirror_pad, read_space_to_depth, read_depth_to_space,
    read_space_to_batch, read_batch_to_space;
/* slices.c */
Read read_slice, read_strided_slice, read_dynamic_update_slice;
/* indexing.c */
Read read_gather, read_gather_nd, read_embedding_lookup, read_scatter_nd, read_sparse_to_dense,
    read_segment_sum, read_unsorted_segment, read_one_hot, read_reverse_sequence, read_matrix_diag,
    read_matrix_set_diag;
/* control.c */
Read read_if, read_while, read_composite, read_call_once, read_var_handle, read_read_variable,
    read_assign_variable;
/* rnn.c and lstm.c */
Read read_svdf, read_rnn, read_sequence_rnn, read_bidirectional_rnn, read_lstm, read_sequence_lstm,
    read_bidirectional_lstm;

#endif
