/* What the families of layers share. */
#ifndef MLGO_READ_ONNX_LAYERS_LAYERS_H
#define MLGO_READ_ONNX_LAYERS_LAYERS_H

#include "read/onnx/onnx.h"

extern const OnnxOperator onnx_convolutions[], onnx_pools[], onnx_products[], onnx_normalizations[],
    onnx_resizes[], onnx_recurrent[], onnx_quantization[], onnx_qlinear[], onnx_einsum[],
    onnx_attention[], onnx_sampling[], onnx_signals[], onnx_trees[], onnx_linear_models[],
    onnx_features[];

/* operands.c */
void expect_shape(Value x, const char *what, Shape shape);
void expect_rank(Value x, const char *what, int rank);
/* A list, as a tensor of rank `rank` whose other sizes are 1. */
Value along_axis(Value list, int axis, int rank);
/* Index `index` of `axis`, which goes. */
Value element_at(Value x, int64_t axis, int64_t index);
/* `count` parts of one size. */
ValueList equal_parts(Value x, int64_t axis, int64_t count);
/* Refuses doubles. */
Value in_f32(Value x);
/* An attribute that asks for a float type to compute in. f32 serves for all but doubles. */
Element read_precision(OnnxNode *n, const char *name);
/* A copy of a VALUE_LIST, which a function can return or extend. */
ValueList lasting(ValueList values);
/* These leave `x` as it is for an absent `term`, or a `factor` of 1. */
Value plus(Value x, Value term);
Value scaled(Value x, double factor);
/* The axes from `first` on. */
unsigned axes_from(Value x, int64_t first);
/* The list's items, of which there must be `count`. */
const int64_t *ints_of_length(OnnxNode *n, const char *name, int64_t count);

/* windows.c. ONNX's images are [batch][channels][spatial axes]. */
Value channels_last(Value image), channels_first(Value image);
/* The sizes of the spatial axes of a channels-last image or filter. */
Shape spatial_sizes(Value image);
typedef enum { EXPLICIT_PADS, SAME_UPPER, SAME_LOWER, NO_PADS } AutoPad;
AutoPad read_auto_pad(OnnxNode *n);
/* From `strides`, `dilations` and `pads`. A `kernel_shape` must agree with `kernel`. */
Window read_window(OnnxNode *n, Shape kernel);
/* The same, and `auto_pad`, for a window that slides over a channels-last image. */
Window read_sliding_window(OnnxNode *n, Shape kernel, Value image);
/* From the first tap to the last. */
int64_t window_span(const Window *window, int d);
/* window_tap for each tap, in row-major order. */
ValueList window_taps(Value image, Window window, Value filler);

/* factors.c. An operand of a product stands for (values - zero) * scale. The zero and the scale are
   lists of one element, or of one for each output channel; floats have neither. */
typedef struct {
  Value values, zero, scale;
} Factor;
typedef struct {
  Factor x, weights;
  Value bias;       /* of the type of the sums */
  Value float_bias; /* added once they are scaled */
} Operands;

Factor quantized_factor(Value values, Value scale, Value zero);
/* `arranged`, which is the factor's values in another order, as a builder takes it. */
Value with_zero_of(Factor factor, Value arranged);
/* On integers, if both operands are dequantized bytes whose scales allow it. */
Operands plan_product(Value x, Value weights, int64_t channel_axis, Value bias);
/* What the sums stand for. `axis` has their channels. */
Value finish_product(const Operands *product, Value sums, int64_t axis);

/* convolutions.c and products.c give the sums of Conv, MatMul and Gemm. */
Value convolution_sums(OnnxNode *n, const Operands *product);
Value matmul_sums(const Operands *product);
Value gemm_sums(OnnxNode *n, const Operands *product);
/* x * factor + shift by channel, done by the weights of the Conv that gave `x`; or NULL. */
Value rescaled_convolution(Value x, Value factor, Value shift);

/* pools.c, for a channels-last image. */
Value average_pool_of(OnnxNode *n, Value image);

/* normalizations.c. `p` is 1 or 2, and the axis stays. */
Value lp_norm(Value x, int64_t p, int64_t axis);
/* Before opset 13, all axes from `axis` on count as one. */
Value over_classes(OnnxNode *n, int64_t opset, Value (*function)(Value, int64_t), Value x);

/* quantization.c */
/* As `quantize`, but straight from the integers of a dequantized value where it can. */
Value quantize_linear(Value x, Value scale, Value zero, Element to);
Factor quantize_dynamically(Value x);

#endif
