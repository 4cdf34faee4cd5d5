/* The activations that have attributes or several steps, and those that clamp. */
#include "read/onnx/model.h"

#include <float.h>
#include <math.h>

/* Finds the integer at which clamping a dequantized value's integers is clamping it at `bound`. */
static bool find_integer_bound(Value x, double bound, bool is_low, double *found) {
  const Value zero = x->integers->zero;
  const double offset = zero ? number_of(zero, "its zero point") : 0;
  const double least = (double)element_min(x->integers->element);
  const double greatest = (double)element_max(x->integers->element);
  const double *scales = numbers_of(x->scale, "its scale");
  for (int64_t i = 0; i < size_of(x->scale); i++) {
    const double integer = fmin(fmax(round(bound / scales[i]) + offset, least), greatest);
    const float value = (float)(integer - offset) * (float)scales[i];
    const bool is_beyond =
        is_low ? integer == least && value > bound : integer == greatest && value < bound;
    if (!(scales[i] > 0) || (value != bound && !is_beyond) || (i && integer != *found))
      return false;
    *found = integer;
  }
  return true;
}

/* Keeps a quantized network on its integers. NULL if that would not be exact, and for a layer's
   sums, which are best clamped once they are quantized. */
static Value clamp_quantized(Value x, double low, double high) {
  const Value zero = x->integers ? x->integers->zero : NULL;
  double least = 0, greatest = 0;
  if (!x->integers || x->integers->element == I32 || !x->scale->is_constant || x->element != F32 ||
      (zero && (!zero->is_constant || size_of(zero) != 1)) ||
      !find_integer_bound(x, low, true, &least) || !find_integer_bound(x, high, false, &greatest))
    return NULL;
  return dequantize(clamp(x->integers, least, greatest), x->scale, zero);
}

static void read_relu(OnnxNode *n) {
  const Value x = onnx_input(n, 0), quantized = clamp_quantized(x, 0, INFINITY);
  onnx_output(n, 0, quantized ? quantized : unary(RELU, x));
}

/* An absent bound is the type's last finite value. */
static Value clip_bound(OnnxNode *n, Value x, int index, double sign) {
  const Element declared = n->node.inputs.items[0]->element;
  const double finite = declared == F16 ? 65504 : declared == BF16 ? 0x1.fep127 : FLT_MAX;
  if (n->opset < 11)
    return scalar_like(x, float_attribute(n, sign < 0 ? "min" : "max", sign * finite));
  const Value bound = optional_input(n, index);
  if (bound)
    return reshape(bound, SCALAR_SHAPE);
  return is_float(x) ? scalar_like(x, sign * finite) : NULL;
}

static void read_clip(OnnxNode *n) {
  Value x = onnx_input(n, 0);
  const Value low = clip_bound(n, x, 1, -1), high = clip_bound(n, x, 2, 1);
  if (is_float(x) && low->is_constant && high->is_constant) {
    const double least = number_of(low, "its minimum"), greatest = number_of(high, "its maximum");
    if (least <= greatest) {
      const Value quantized = clamp_quantized(x, least, greatest);
      onnx_output(n, 0, quantized ? quantized : clamp(x, least, greatest));
      return;
    }
  }
  x = low ? binary(MAXIMUM, x, low) : x;
  onnx_output(n, 0, high ? binary(MINIMUM, x, high) : x);
}

static Value float_input(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  expect(n->r, is_float(x), "its input is of type %s; cast it to float first",
         elements[x->element].name);
  return x;
}

static void read_leaky_relu(OnnxNode *n) {
  onnx_output(n, 0, with_scalar(PRELU, float_input(n), float_attribute(n, "alpha", 0.01F)));
}

static void read_thresholded_relu(OnnxNode *n) {
  const Value x = float_input(n);
  const Value passes = with_scalar(GREATER, x, float_attribute(n, "alpha", 1));
  onnx_output(n, 0, where(passes, x, scalar_like(x, 0)));
}

static void read_elu(OnnxNode *n) {
  onnx_output(n, 0, elu(float_input(n), float_attribute(n, "alpha", 1)));
}

static void read_selu(OnnxNode *n) {
  const Value unscaled = elu(float_input(n), float_attribute(n, "alpha", 1.6732632F));
  onnx_output(n, 0, with_scalar(MULTIPLY, unscaled, float_attribute(n, "gamma", 1.050701F)));
}

static void read_celu(OnnxNode *n) {
  const Value x = float_input(n);
  const double alpha = float_attribute(n, "alpha", 1);
  const Value below = with_scalar(MULTIPLY, unary(EXPM1, with_scalar(DIVIDE, x, alpha)), alpha);
  onnx_output(n, 0, where(with_scalar(GREATER, x, 0), x, below));
}

static void read_hard_sigmoid(OnnxNode *n) {
  const Value scaled = with_scalar(MULTIPLY, float_input(n), float_attribute(n, "alpha", 0.2F));
  onnx_output(n, 0, clamp(with_scalar(ADD, scaled, float_attribute(n, "beta", 0.5)), 0, 1));
}

static void read_softsign(OnnxNode *n) {
  const Value x = float_input(n);
  onnx_output(n, 0, divide(x, with_scalar(ADD, unary(ABS, x), 1)));
}

static void read_mish(OnnxNode *n) {
  const Value x = float_input(n);
  onnx_output(n, 0, multiply(x, unary(TANH, unary(SOFTPLUS, x))));
}

static void read_shrink(OnnxNode *n) {
  const Value x = float_input(n);
  const double bias = float_attribute(n, "bias", 0), edge = float_attribute(n, "lambd", 0.5);
  const Value rest =
      where(with_scalar(GREATER, x, edge), with_scalar(SUBTRACT, x, bias), scalar_like(x, 0));
  onnx_output(n, 0, where(with_scalar(LESS, x, -edge), with_scalar(ADD, x, bias), rest));
}

enum { PLAIN, GATED };

static void give_gated(OnnxNode *n, Value y) {
  onnx_output(n, 0, n->row->variant == GATED ? multiply(y, onnx_input(n, 1)) : y);
}

static void read_gelu(OnnxNode *n) {
  const bool is_tanh = choice_attribute(n, "approximate", CHOICES("none", "tanh"));
  give_gated(n, unary(is_tanh ? GELU_TANH : GELU, float_input(n)));
}

static void read_swish(OnnxNode *n) {
  const Value x = float_input(n);
  const double alpha = float_attribute(n, "alpha", 1);
  give_gated(n, multiply(x, unary(SIGMOID, alpha == 1 ? x : with_scalar(MULTIPLY, x, alpha))));
}

const OnnxOperator onnx_activations[] = {
    {"Celu", 12, read_celu, 0, IN_F32},
    {"Clip", 1, read_clip, 0, IN_F32},
    {"Elu", 1, read_elu, 0, IN_F32},
    {"GeGLU", 29, read_gelu, GATED, IN_F32},
    {"Gelu", 20, read_gelu, PLAIN, IN_F32},
    {"HardSigmoid", 1, read_hard_sigmoid, 0, IN_F32},
    {"LeakyRelu", 1, read_leaky_relu, 0, IN_F32},
    {"Mish", 18, read_mish, 0, IN_F32},
    {"Relu", 1, read_relu, 0, IN_F32},
    {"Selu", 6, read_selu, 0, IN_F32},
    {"Shrink", 9, read_shrink, 0, IN_F32},
    {"Softsign", 1, read_softsign, 0, IN_F32},
    {"SwiGLU", 28, read_swish, GATED, IN_F32},
    {"Swish", 24, read_swish, PLAIN, IN_F32},
    {"ThresholdedRelu", 1, read_thresholded_relu, 0, IN_F32},
    {0},
};
