/* Products of dequantized tensors. Their scales are taken out of the sums, so that the integers
   themselves are multiplied. */
#include "read/onnx/layers/layers.h"

#include <math.h>

enum { NO_AXIS = -1, LARGEST_BYTE_PRODUCT = 255 * 255 };

Factor quantized_factor(Value values, Value scale, Value zero) {
  return (Factor){values, zero ? flatten(zero) : NULL, scale ? flatten(cast(scale, F32)) : NULL};
}

Value with_zero_of(Factor factor, Value arranged) {
  return factor.zero ? with_zero(arranged, factor.zero) : arranged;
}

/* `parameter` broadcasts against `x`. */
static bool varies_only_along(Value parameter, Value x, int axis) {
  if (!parameter || size_of(parameter) == 1)
    return true;
  int own_axis = axis - rank_of(x) + rank_of(parameter);
  return axis != NO_AXIS && own_axis >= 0 && dim(parameter, own_axis) == size_of(parameter);
}

static bool is_dequantized_bytes(Value x, int axis) {
  return x->integers && elements[x->integers->element].bits == 8 &&
         varies_only_along(x->scale, x, axis) && varies_only_along(x->integers->zero, x, axis);
}

static Factor factor_of(Value x) {
  return quantized_factor(x->integers, x->scale, x->integers->zero);
}

static Value scale_of_sums(const Operands *product) {
  return multiply(product->x.scale, product->weights.scale);
}

static bool is_zero(Value x) {
  if (!x)
    return true;
  return x->is_constant && !integer_of(reduce(ANY, cast(x, I1), all_axes(x), false), "its zero");
}

/* Whether the bias is integers of that scale, none of them larger than `room`. */
static bool can_start_sums(Value bias, Value scale, int64_t room) {
  if (!bias->integers || bias->integers->element != I32 || !is_zero(bias->integers->zero) ||
      rank_of(bias) != 1 || !bias->is_constant || !scale->is_constant)
    return false;
  if (size_of(scale) != 1 && size_of(scale) != size_of(bias))
    return false;
  const int64_t *values = integers_of(bias->integers, "its bias");
  const double *ratios =
      numbers_of(broadcast_to(divide(flatten(bias->scale), scale), bias->shape), "its scale");
  /* A quantizer may have multiplied the scales in another precision. */
  for (int64_t i = 0; i < size_of(bias); i++)
    if (!(fabs(ratios[i] - 1) < 1e-6) || values[i] > room || values[i] < -room)
      return false;
  return true;
}

Operands plan_product(Value x, Value weights, int64_t channel_axis, Value bias) {
  Operands as_given = {.x = {x}, .weights = {weights}, .bias = bias};
  if (rank_of(weights) < 2 || !size_of(weights))
    return as_given;
  int axis = checked_axis(x->r, channel_axis, rank_of(weights));
  int64_t room = INT32_MAX - size_of(weights) / dim(weights, axis) * LARGEST_BYTE_PRODUCT;
  if (!is_dequantized_bytes(x, NO_AXIS) || !is_dequantized_bytes(weights, axis) || room < 0)
    return as_given;

  Operands product = {.x = factor_of(x), .weights = factor_of(weights)};
  if (bias && can_start_sums(bias, scale_of_sums(&product), room))
    product.bias = bias->integers;
  else
    product.float_bias = bias;
  return product;
}

static Value for_each_channel(Value list, Value sums, int64_t axis) {
  if (size_of(list) == 1)
    return reshape(list, SCALAR_SHAPE);
  expect_shape(list, "its scales or its bias", SHAPE(dim(sums, axis)));
  return along_axis(list, checked_axis(sums->r, axis, rank_of(sums)), rank_of(sums));
}

Value finish_product(const Operands *product, Value sums, int64_t axis) {
  if (!product->x.scale)
    return sums;
  Value y = dequantize(sums, for_each_channel(scale_of_sums(product), sums, axis), NULL);
  return product->float_bias ? add(y, for_each_channel(product->float_bias, sums, axis)) : y;
}
