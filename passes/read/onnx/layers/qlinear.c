/* Operators on quantized integers, ONNX's own and those that ONNX Runtime's quantizer writes. Most
   take each tensor with its scale and zero point, and mean a float operator between a
   DequantizeLinear and a QuantizeLinear. */
#include "read/onnx/layers/layers.h"

static Value single(Value parameter) {
  if (!parameter)
    return NULL;
  expect(parameter->r, size_of(parameter) == 1,
         "a scale or zero point has %" PRId64 " values, and should have one", size_of(parameter));
  return reshape(is_float(parameter) ? cast(parameter, F32) : parameter, SCALAR_SHAPE);
}

static Value dequantized_input(OnnxNode *n, int first) {
  return dequantize(onnx_input(n, first), single(onnx_input(n, first + 1)),
                    single(optional_input(n, first + 2)));
}

/* Without a zero point, the result has the type of input `like`. */
static void write_quantized(OnnxNode *n, Value y, int scale, int like) {
  Value zero = single(optional_input(n, scale + 1));
  Element to = (zero ? zero : onnx_input(n, like))->element;
  onnx_output(n, 0, quantize_linear(y, single(onnx_input(n, scale)), zero, to));
}

/* The first six inputs of a product. */
static Operands read_factors(OnnxNode *n, Value bias) {
  return (Operands){
      quantized_factor(onnx_input(n, 0), single(onnx_input(n, 1)), single(optional_input(n, 2))),
      quantized_factor(onnx_input(n, 3), onnx_input(n, 4), optional_input(n, 5)), .bias = bias};
}

static void read_qlinear_conv(OnnxNode *n) {
  Operands product = read_factors(n, optional_input(n, 8));
  write_quantized(n, finish_product(&product, convolution_sums(n, &product), 1), 6, 0);
}

static void read_conv_integer(OnnxNode *n) {
  Operands product = {.x = quantized_factor(onnx_input(n, 0), NULL, single(optional_input(n, 2))),
                      .weights = quantized_factor(onnx_input(n, 1), NULL, optional_input(n, 3))};
  onnx_output(n, 0, convolution_sums(n, &product));
}

/* A list of scales or zero points for a first operand is by row. */
static Value by_row(Value parameter) {
  if (!parameter || size_of(parameter) == 1)
    return single(parameter);
  return rank_of(parameter) == 1 ? insert_axis(parameter, 1) : parameter;
}

static Value by_column(Value parameter) {
  return parameter && size_of(parameter) == 1 ? single(parameter) : parameter;
}

static Value less_zero(Value x, Value zero) {
  return zero ? subtract(cast(x, I32), cast(zero, I32)) : cast(x, I32);
}

static Value integer_matmul(Value a, Value a_zero, Value b, Value b_zero) {
  /* The kernels do not take zero points that differ between the matrices of a batch. */
  if ((a_zero && rank_of(a_zero) > 2) || (b_zero && rank_of(b_zero) > 2))
    return matmul(less_zero(a, by_row(a_zero)), less_zero(b, by_column(b_zero)));
  return matmul_sums(&(Operands){.x = quantized_factor(a, NULL, a_zero),
                                 .weights = quantized_factor(b, NULL, b_zero)});
}

static void read_matmul_integer(OnnxNode *n) {
  onnx_output(n, 0,
              integer_matmul(onnx_input(n, 0), optional_input(n, 2), onnx_input(n, 1),
                             optional_input(n, 3)));
}

static Value scale_sums(Value sums, Value a_scale, Value b_scale) {
  return dequantize(sums, multiply(by_row(cast(a_scale, F32)), by_column(cast(b_scale, F32))),
                    NULL);
}

static void read_qlinear_matmul(OnnxNode *n) {
  Value sums =
      integer_matmul(onnx_input(n, 0), onnx_input(n, 2), onnx_input(n, 3), onnx_input(n, 5));
  write_quantized(n, scale_sums(sums, onnx_input(n, 1), onnx_input(n, 4)), 6, 0);
}

static void read_matmul_integer_to_float(OnnxNode *n) {
  Value sums = integer_matmul(onnx_input(n, 0), optional_input(n, 4), onnx_input(n, 1),
                              optional_input(n, 5));
  onnx_output(n, 0,
              plus(scale_sums(sums, onnx_input(n, 2), onnx_input(n, 3)), optional_input(n, 6)));
}

static void read_dynamic_matmul(OnnxNode *n) {
  Factor a = quantize_dynamically(onnx_input(n, 0));
  Value sums = integer_matmul(a.values, a.zero, onnx_input(n, 1), optional_input(n, 3));
  onnx_output(n, 0, plus(scale_sums(sums, a.scale, onnx_input(n, 2)), optional_input(n, 4)));
}

static void read_qgemm(OnnxNode *n) {
  Value c = optional_input(n, 6);
  int64_t columns = dim(onnx_input(n, 3), int_attribute(n, "transB", 0) ? 0 : 1);
  bool is_bias = c && rank_of(c) == 1 && size_of(c) == columns;
  Operands product = read_factors(n, is_bias ? c : NULL);
  product.x.scale = scaled(product.x.scale, float_attribute(n, "alpha", 1));
  Value y = finish_product(&product, plus(gemm_sums(n, &product), is_bias ? NULL : c), -1);
  if (optional_input(n, 7))
    write_quantized(n, y, 7, 0);
  else
    onnx_output(n, 0, y);
}

static void read_binary(OnnxNode *n) {
  Value a = dequantized_input(n, 0), b = dequantized_input(n, 3);
  write_quantized(n, binary(n->row->variant, a, b), 6, 0);
}

static void read_sigmoid(OnnxNode *n) {
  write_quantized(n, unary(SIGMOID, dequantized_input(n, 0)), 3, 0);
}

static void read_leaky_relu(OnnxNode *n) {
  double alpha = float_attribute(n, "alpha", 0.01F);
  write_quantized(n, with_scalar(PRELU, dequantized_input(n, 0), alpha), 3, 0);
}

static void read_softmax(OnnxNode *n) {
  Value x = dequantized_input(n, 0);
  int64_t opset = required_int(n, "opset");
  write_quantized(n, has_attribute(n, "axis") ? over_classes(n, opset, softmax, x) : softmax(x, -1),
                  3, 0);
}

static void read_where(OnnxNode *n) {
  Value a = dequantized_input(n, 1), b = dequantized_input(n, 4);
  write_quantized(n, where(onnx_input(n, 0), a, b), 7, 1);
}

static void read_concat(OnnxNode *n) {
  Value scale = single(onnx_input(n, 0)), zero = single(onnx_input(n, 1));
  ValueList parts = {0};
  for (int i = 2; i == 2 || i < (int)n->node.inputs.count; i += 3)
    PUSH(n->r->c, parts, quantize_linear(dequantized_input(n, i), scale, zero, zero->element));
  onnx_output(n, 0, concat(parts, required_int(n, "axis")));
}

static void read_average_pool(OnnxNode *n) {
  Value x = dequantized_input(n, 0);
  write_quantized(n,
                  flag_attribute(n, "channels_last", false)
                      ? average_pool_of(n, x)
                      : channels_first(average_pool_of(n, channels_last(x))),
                  3, 0);
}

static void read_global_average_pool(OnnxNode *n) {
  Value x = dequantized_input(n, 0);
  unsigned axes = axes_from(x, 2) >> flag_attribute(n, "channels_last", false);
  write_quantized(n, reduce(MEAN, x, axes, true), 3, 0);
}

const OnnxOperator onnx_qlinear[] = {
    {"ConvInteger", 10, read_conv_integer, 0, 0},
    {"MatMulInteger", 10, read_matmul_integer, 0, 0},
    {"QLinearConv", 10, read_qlinear_conv, 0, 0},
    {"QLinearMatMul", 10, read_qlinear_matmul, 0, 0},
    {"com.microsoft.DynamicQuantizeMatMul", 1, read_dynamic_matmul, 0, 0},
    {"com.microsoft.MatMulIntegerToFloat", 1, read_matmul_integer_to_float, 0, IN_F32},
    {"com.microsoft.QGemm", 1, read_qgemm, 0, 0},
    {"com.microsoft.QLinearAdd", 1, read_binary, ADD, 0},
    {"com.microsoft.QLinearAveragePool", 1, read_average_pool, 0, 0},
    {"com.microsoft.QLinearConcat", 1, read_concat, 0, 0},
    {"com.microsoft.QLinearGlobalAveragePool", 1, read_global_average_pool, 0, 0},
    {"com.microsoft.QLinearLeakyRelu", 1, read_leaky_relu, 0, 0},
    {"com.microsoft.QLinearMul", 1, read_binary, MULTIPLY, 0},
    {"com.microsoft.QLinearSigmoid", 1, read_sigmoid, 0, 0},
    {"com.microsoft.QLinearSoftmax", 1, read_softmax, 0, 0},
    {"com.microsoft.QLinearWhere", 1, read_where, 0, 0},
    {0},
};
