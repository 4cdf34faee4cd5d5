/* Tensors' scales and zero points, and fused activations. */
#include "read/tflite/tflite.h"

#include <float.h>
#include <math.h>

bool is_quantized(const Tensor *tensor) {
  return elements[tensor->element].bits <= 16 && (tensor->scale > 0 || tensor->scales.count > 1);
}

const Tensor *quantized(const Op *op, const Tensor *tensor) {
  expect(op->r, tensor->scale > 0, "'%s' must be quantized, with one scale for the whole tensor",
         tensor->name);
  return tensor;
}

void expect_quantization(const Op *op, const Tensor *tensor, double scale, int64_t zero) {
  expect(op->r, fabs(tensor->scale - scale) <= scale / 1000 && tensor->zero == zero,
         "'%s' must have the scale %g and the zero point %" PRId64, tensor->name, scale, zero);
}

Value centered(const Tensor *tensor) {
  const Value x = cast(tensor->value, I32);
  return tensor->zero ? with_scalar(SUBTRACT, x, (double)tensor->zero) : x;
}

double *channel_scales(const Op *op, const Tensor *weights, int axis) {
  const int64_t channels = dim(weights->value, axis), count = (int64_t)weights->scales.count;
  expect(op->r, count == 1 || (count == channels && weights->quantized_axis == axis),
         "'%s' must have one scale, or one for each output channel", weights->name);
  double *scales = NEW(op->r->c, double, channels);
  for (int64_t i = 0; i < channels; i++)
    scales[i] = float_at(weights->scales, count == 1 ? 0 : i);
  return scales;
}

static Value parameters_of(const Op *op, const Tensor *tensor, Vector list, Element element,
                           Shape shape) {
  const int64_t count = (int64_t)list.count, axis = tensor->quantized_axis;
  expect(op->r, count == 1 || (axis >= 0 && axis < shape.rank && count == shape.sizes[axis]),
         "'%s' must have one scale, or one for each index of an axis", tensor->name);
  double *values = NEW(op->r->c, double, count);
  for (int64_t i = 0; i < count; i++)
    values[i] = element == F32 ? float_at(list, i) : (double)integer_at(list, i);
  for (int d = 0; d < shape.rank; d++)
    shape.sizes[d] = d == axis ? count : 1;
  return constant_numbers(op->r, element, shape, values);
}

Value scales_of(const Op *op, const Tensor *tensor, Shape shape) {
  return parameters_of(op, tensor, tensor->scales, F32, shape);
}

Value zeros_of(const Op *op, const Tensor *tensor, Shape shape) {
  return parameters_of(op, tensor, tensor->zeros, tensor->element, shape);
}

Value to_output(const Op *op, Value x) {
  const Tensor *y = out(op);
  return cast_saturating(y->zero ? with_scalar(ADD, x, (double)y->zero) : x, y->element);
}

Activation fused_activation(Op *op) {
  const int64_t code = option(op, "fused_activation_function");
  expect(op->r, code >= NO_ACTIVATION && code <= FUSED_SIGN_BIT,
         "its fused activation, number %" PRId64 ", is unknown", code);
  return (Activation)code;
}

static Value clamp_for(const Op *op, Activation activation, Value y, const Tensor *as) {
  if (activation == NO_ACTIVATION)
    return y;
  expect(op->r, activation != FUSED_TANH && activation != FUSED_SIGN_BIT,
         "its fused activation is %s, which LiteRT would skip; make that a separate operator",
         activation == FUSED_TANH ? "TANH" : "SIGN_BIT");
  float low = activation == FUSED_RELU_N1_TO_1 ? -1 : 0;
  float high = activation == FUSED_RELU ? INFINITY : activation == FUSED_RELU6 ? 6 : 1;
  if (as && is_quantized(as)) {
    low = roundf(low / quantized(op, as)->scale) + (float)as->zero;
    high = roundf(high / as->scale) + (float)as->zero;
  }
  return clamp(y, low, high);
}

Value clamp_to(const Op *op, Activation activation, Value y) {
  return clamp_for(op, activation, y, out(op));
}

Value activated_sums(Op *op, Value y) {
  return clamp_to(op, fused_activation(op), y);
}

/* Even with no activation, LiteRT clamps floats to the finite ones. */
Value activated(Op *op, Value y) {
  const Activation activation = fused_activation(op);
  const Element as = out(op)->element;
  const double most = as == F16 ? 65504 : as == BF16 ? 0x1.fep127 : FLT_MAX;
  if (!is_float(y) || activation > FUSED_RELU)
    return clamp_to(op, activation, y);
  if (as == F32 && activation == NO_ACTIVATION)
    op->outputs.items[0]->unlimited = y;
  return clamp(y, activation == FUSED_RELU ? 0 : -most, most);
}

Value apply_activation(const Op *op, Activation activation, Value x) {
  return activation == FUSED_TANH ? unary(TANH, x) : clamp_for(op, activation, x, NULL);
}
