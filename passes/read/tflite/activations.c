/* Functions of one value. */
#include "read/tflite/curves.h"
#include "read/tflite/fixed_point.h"

#include <float.h>
#include <math.h>

/* `function` takes and gives i32 without zero points. For bytes it becomes a table. */
static Value on_steps(Op *op, Value (*function)(Op *, Value)) {
  Tensor x = *quantized(op, in(op, 0));
  expect(op->r, x.element == quantized(op, out(op))->element, "its output has the wrong type");
  if (elements[x.element].bits != 8)
    return to_output(op, function(op, centered(&x)));
  x.value = with_scalar(ADD, iota(op->r, I32, 256, 0, 1), (double)element_min(x.element));
  const Value table = to_output(op, function(op, centered(&x)));
  return map_bytes(value_in(op, 0), x.element, integers_of(table, "its table"));
}

static Value to_output_scale(Op *op, Value x) {
  return scale(x, (double)in(op, 0)->scale / out(op)->scale);
}

Value read_relu(Op *op) {
  const Tensor *x = in(op, 0), *y = out(op);
  const Activation activation = (Activation)op->row->variant;
  if (x->unlimited) /* one clamp in place of two, so that a layer can do it as it stores */
    return activation == FUSED_RELU ? clamp(x->unlimited, 0, FLT_MAX)
                                    : clamp_to(op, activation, x->unlimited);
  const bool is_kept = is_float(x->value) || (x->scale == y->scale && x->zero == y->zero);
  return clamp_to(op, activation, is_kept ? x->value : on_steps(op, to_output_scale));
}

static Value leaky_steps(Op *op, Value x) {
  const double slope = (double)in(op, 0)->scale * float_option(op, "alpha") / out(op)->scale;
  return where(with_scalar(LESS, x, 0), scale(x, slope), to_output_scale(op, x));
}

Value read_leaky_relu(Op *op) {
  const Value x = value_in(op, 0);
  return is_float(x) ? with_scalar(PRELU, x, float_option(op, "alpha")) : on_steps(op, leaky_steps);
}

Value read_prelu(Op *op) {
  if (is_float(value_in(op, 0)))
    return binary(PRELU, value_in(op, 0), value_in(op, 1));
  const Tensor *alpha = quantized(op, in(op, 1));
  const float slope =
      quantized(op, in(op, 0))->scale * alpha->scale / quantized(op, out(op))->scale;
  const Value x = centered(in(op, 0));
  return to_output(op, where(with_scalar(LESS, x, 0), scale(multiply(x, centered(alpha)), slope),
                             to_output_scale(op, x)));
}

static Value word_product(Value x, Multiplier by) {
  return fixed_product(x, scalar_like(x, (double)smaller((by.fraction + 0x8000) >> 16, 0x7fff)),
                       16);
}

static Value doubled(Value x, int64_t count) {
  return clamp(with_scalar(SHIFT_LEFT, x, (double)smaller(count, 15)), INT16_MIN, INT16_MAX);
}

static Value hard_swish_steps(Op *op, Value steps) {
  const float fine_scale = in(op, 0)->scale / 128;
  const Multiplier to_output = multiplier_of(op->r, fine_scale / out(op)->scale);
  const Multiplier to_thirds = multiplier_of(op->r, fine_scale / (3.0F / 32768));
  expect(op->r, elements[out(op)->element].bits == 8 && to_output.exponent <= 0,
         "it needs bytes, and an output scale of more than 1/128 of the input's");
  const Value x = with_scalar(SHIFT_LEFT, steps, 7);
  const Value thirds = to_thirds.exponent > 0
                           ? doubled(word_product(doubled(x, to_thirds.exponent - 1), to_thirds), 1)
                           : shift_away(word_product(x, to_thirds), (int)-to_thirds.exponent);
  const Value gate = with_scalar(SHIFT_RIGHT, with_scalar(ADD, thirds, 32768), 1);
  const Value y = with_scalar(DIVIDE, multiply(gate, word_product(x, to_output)), 32768);
  return shift_away(y, (int)-to_output.exponent);
}

Value read_hard_swish(Op *op) {
  return is_float(value_in(op, 0)) ? unary(HARD_SWISH, value_in(op, 0))
                                   : on_steps(op, hard_swish_steps);
}

static Value rsqrt_steps(Op *op, Value x) {
  Factor root = inverse_root_factor(x);
  root.exponent = with_scalar(ADD, root.exponent, 20);
  const double factor = 0x1p-20 / (sqrtf(in(op, 0)->scale) * out(op)->scale);
  return where(with_scalar(GREATER, x, 0), scale(scale_by_factor(scalar_like(x, 1), root), factor),
               scalar_like(x, 255));
}

static double logistic(double x) {
  return 1 / (1 + (float)exp(-x));
}

static double inverse_root(double x) {
  return 1 / sqrtf((float)x);
}

Value read_function(Op *op) {
  const Unary function = (Unary)op->row->variant;
  const Tensor *x = in(op, 0), *y = out(op);
  if (!is_quantized(x) || function == NEGATE) /* LiteRT negates the stored integers */
    return unary(function, x->value);
  const bool is_word = x->element == I16;
  if (function == SIGMOID || function == TANH)
    return is_word ? sigmoid_of_words(op, function == TANH)
                   : apply_curve(op, (Curve){.function = function == TANH ? tanh : logistic});
  if (function == RSQRT && !is_word)
    return on_steps(op, rsqrt_steps);
  if (function == EXP)
    return apply_curve(op, (Curve){.function = exp});
  if (function == SQRT) {
    const Value real = with_scalar(MULTIPLY, cast(centered(quantized(op, x)), F32), x->scale);
    const Value steps = with_scalar(DIVIDE, unary(SQRT, real), quantized(op, y)->scale);
    return to_output(op, cast(with_scalar(MINIMUM, steps, 0x1p17), I32));
  }
  const int64_t end = function == LOG ? element_min(x->element) : element_max(x->element);
  return apply_curve(op, (Curve){.function = function == LOG ? log : inverse_root,
                                 .is_partial = true,
                                 .otherwise = (float)(end - y->zero) * y->scale});
}

static double gelu(double x) {
  return 0.5F * (float)x * (float)erfc((double)((float)x * -sqrtf(0.5F)));
}

static double gelu_by_tanh(double wide) {
  const float x = (float)wide;
  return 0.5F * x * (1 + (float)tanh((double)(0.797884561F * (x + 0.044715F * x * x * x))));
}

Value read_gelu(Op *op) {
  const bool by_tanh = option(op, "approximate");
  return is_float(value_in(op, 0))
             ? unary(by_tanh ? GELU_TANH : GELU, value_in(op, 0))
             : apply_curve(op, (Curve){.function = by_tanh ? gelu_by_tanh : gelu});
}

static double exponential_unit(double x) {
  return x < 0 ? expm1(x) : x;
}

Value read_elu(Op *op) {
  return is_float(value_in(op, 0)) ? elu(value_in(op, 0), 1)
                                   : apply_curve(op, (Curve){.function = exponential_unit});
}

static Value abs_steps(Op *op, Value x) {
  return to_output_scale(op, unary(ABS, x));
}

Value read_abs(Op *op) {
  return is_quantized(in(op, 0)) ? on_steps(op, abs_steps) : unary(ABS, value_in(op, 0));
}

Value read_square(Op *op) {
  return multiply(value_in(op, 0), value_in(op, 0));
}
