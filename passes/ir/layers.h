/* Convolutions and pools in the IR. The compiler holds one in the kernels' own struct. */
#ifndef MLGO_IR_LAYERS_H
#define MLGO_IR_LAYERS_H

#include "ir/graph.h"

#include <mlgo/kernels/layer.h>

typedef mlgo_layer Layer;

/* The integer fields, each with the group that it is in. An operation always has the sizes. */
// clang-format off
#define LAYER_SIZES(X)                                                                             \
  X(, batch) X(, in_h) X(, in_w) X(, in_c) X(, out_h) X(, out_w) X(, out_c) X(, out_stride)        \
  X(, kernel_h) X(, kernel_w) X(, stride_h) X(, stride_w) X(, dilation_h) X(, dilation_w)          \
  X(, upsample_h) X(, upsample_w) X(, ways)
#define LAYER_OPTIONS(X)                                                                           \
  X(, pad_top) X(, pad_left) X(, weight_batch_stride) X(, depthwise) X(, fused) X(, in_zero)       \
  X(, out_zero) X(tiling., packed) X(tiling., narrow) X(tiling., small_pairs) X(tiling., sparse)   \
  X(tiling., ragged) X(tiling., unsigned_bias) X(tiling., granule) X(tiling., piece)            \
  X(tiling., square_rows) X(tiling., negatable) X(tiling., nibbles) \
  X(tiling., plane_bytes) X(tiling., band) X(tiling., abreast) X(epilogue., has_bias)              \
  X(epilogue., has_residual) X(epilogue., has_low) X(epilogue., has_high)                          \
  X(epilogue., canonical) X(epilogue., double_round) X(epilogue., round_negatives)                 \
  X(epilogue., doubles_sums) X(epilogue., limits_products) X(epilogue., low_int)                   \
  X(epilogue., joins_scales) X(epilogue., shares_scales) \
  X(epilogue., has_surplus) \
  X(epilogue., high_int) X(epilogue., own_factor) X(epilogue., residual_factor)                    \
  X(epilogue., sum_addend) X(epilogue., sum_shift) X(epilogue., sum_low) X(epilogue., sum_high)
// clang-format on

enum { MAX_WINDOW_PARAMETER = 1 << 20 };

/* A 1x1 window that takes one step at a time, over nothing. */
Layer empty_layer(void);
/* The sizes and flags of any layer. */
Layer get_geometry(MlirOperation op);
/* All of a general convolution. */
Layer get_layer(MlirOperation op);

MlirOperation build_layer(Compilation *c, const char *kernel, const Layer *layer, Values operands);
/* Builds the general convolution. One without a window becomes a single column of pixels. */
MlirValue build_conv(Compilation *c, Layer layer, MlirValue input, MlirValue weights);

/* Whether each output pixel comes from the input pixel at the same place, and from no other. */
bool is_pointwise(const Layer *layer);
/* How many rows the matrix of weights has. */
int64_t tap_count(const Layer *layer);

/* Of any operation. Products with padding count, as is usual; those with the gaps of a transposed
   convolution do not. */
int64_t multiply_adds(MlirOperation op);

int64_t pixel_count(const Layer *layer);
/* Whether a sum can be split into interleaved partial sums. */
bool can_split_sums(const Layer *layer);
/* Into how many a float sum with constant weights is split. That decides its bits, so it follows
   from the shape alone. */
int ways_of_float_sum(const Layer *layer);

bool can_pack(const Layer *layer, MlirValue weights, Constant *constant);
enum { NO_OFFSET = 1000 };
/* What to take from integer weights so that they fit in int8: from -127 to 128, or NO_OFFSET. */
int64_t offset_of_weights(const Constant *weights);
/* Why the int8 kernels cannot take an integer layer, or NULL. */
const char *int8_obstacle(const Layer *layer, MlirValue weights);

/* Only then does multiplying by a padding of zeros equal leaving it out. */
bool is_finite_constant(Compilation *c, MlirValue weights);

const char *combiner_name(int combiner);

#endif
