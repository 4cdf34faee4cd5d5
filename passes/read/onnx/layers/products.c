/* Products of matrices. */
#include "read/onnx/layers/layers.h"

Value matmul_sums(const Operands *product) {
  return matmul(with_zero_of(product->x, product->x.values),
                with_zero_of(product->weights, product->weights.values));
}

static void read_matmul(OnnxNode *n) {
  Operands product = plan_product(onnx_input(n, 0), onnx_input(n, 1), -1, NULL);
  onnx_output(n, 0, finish_product(&product, matmul_sums(&product), -1));
}

Value gemm_sums(OnnxNode *n, const Operands *product) {
  Value a = product->x.values, b = product->weights.values;
  expect_rank(b, "B", 2);
  if (int_attribute(n, "transA", 0) && rank_of(a) > 1)
    a = move_axis(a, -1, -2);
  if (!int_attribute(n, "transB", 0))
    b = move_axis(b, 1, 0);
  return dense(with_zero_of(product->x, a), with_zero_of(product->weights, b), product->bias);
}

/* ONNX does not say how a scaled integer is rounded. */
static Value times_attribute(Value x, double factor) {
  if (is_float(x) || (factor > -0x1p31 && factor < 0x1p31 && factor == (int32_t)factor))
    return scaled(x, factor);
  refuse(x->r, "integers cannot be scaled by %g", factor);
}

static void read_gemm(OnnxNode *n) {
  Value a = onnx_input(n, 0), b = onnx_input(n, 1), c = optional_input(n, 2);
  double alpha = float_attribute(n, "alpha", 1), beta = float_attribute(n, "beta", 1);
  int channel_axis = int_attribute(n, "transB", 0) ? 0 : 1;
  if (beta == 0)
    c = NULL;
  bool is_bias =
      c && alpha == 1 && beta == 1 && rank_of(c) == 1 && size_of(c) == dim(b, channel_axis);
  Operands product = plan_product(a, b, channel_axis, is_bias ? c : NULL);
  Value y = times_attribute(finish_product(&product, gemm_sums(n, &product), -1), alpha);
  if (c && !is_bias)
    y = add(y, broadcast_to(times_attribute(c, beta), y->shape));
  onnx_output(n, 0, y);
}

static void read_grouped_matmul(OnnxNode *n) {
  Value x = onnx_input(n, 0), weights = onnx_input(n, 1), groups = onnx_input(n, 2);
  Value bias = optional_input(n, 3);
  expect_rank(x, "its input", 2);
  expect_rank(weights, "its weights", 3);
  expect_rank(groups, "its group indices", 2);
  if (int_attribute(n, "transB", 0))
    weights = move_axis(weights, 2, 1);
  Value rows = reshape(x, SHAPE(dim(x, 0), 1, 1, dim(x, 1)));
  Value y = element_at(matmul(rows, gather(weights, groups, 0, 0)), 2, 0);
  onnx_output(n, 0, bias ? add(y, gather(bias, groups, 0, 0)) : y);
}

const OnnxOperator onnx_products[] = {
    {"Gemm", 7, read_gemm, 0, IN_F32},
    {"GroupedMatMul", 29, read_grouped_matmul, 0, IN_F32},
    {"MatMul", 1, read_matmul, 0, IN_F32},
    {0},
};
