/* The operands of products. A hybrid operator has float inputs and quantized weights: it quantizes
   its input as it runs, multiplies integers, and scales the sums back to floats. */
#include "read/tflite/tflite.h"

/* Ties go away from zero. Setting the last bit moves a tie outwards, and nothing else past one. */
static Value nearest(Value x, Element to) {
  return cast_saturating(reinterpret(with_scalar(OR, reinterpret(x, I32), 1), F32), to);
}

/* A range from -high to high puts the zero point on a tie, which LiteRT's doubles break. It goes up
   if rounding high / 255 to 53 bits adds enough to pull 127.5 down by its own last bit. */
static Value tie_goes_up(Value high) {
  const Value digits =
      with_scalar(OR, with_scalar(AND, reinterpret(high, I32), 0x7fffff), 0x800000);
  const Value is_long = cast(with_scalar(GREATER_EQUAL, digits, 255 << 16), I32);
  const Value shifted = binary(SHIFT_RIGHT, with_scalar(SHIFT_LEFT, digits, 5), is_long);
  const Value added = subtract(scalar_like(digits, 255), with_scalar(REMAINDER, shifted, 255));
  const Value effect = binary(SHIFT_LEFT, with_scalar(MULTIPLY, added, 255 << 9), is_long);
  return binary(AND, with_scalar(LESS, added, 128), binary(GREATER, effect, digits));
}

Dynamic quantize_by_range(Value x, unsigned axes, bool asymmetric) {
  const Value one = scalar_like(x, 1);
  if (!asymmetric) {
    const Value range = reduce(LARGEST, unary(ABS, x), axes, true);
    const Value safe = where(with_scalar(EQUAL, range, 0), one, range);
    const Value scaled = multiply(x, divide(scalar_like(x, 127), safe));
    return (Dynamic){nearest(scaled, I8), with_scalar(DIVIDE, safe, 127), NULL};
  }
  const Value high = with_scalar(MAXIMUM, reduce(LARGEST, x, axes, true), 0);
  const Value range = subtract(high, with_scalar(MINIMUM, reduce(SMALLEST, x, axes, true), 0));
  const Value safe = where(with_scalar(EQUAL, range, 0), one, range);
  const Value scale = with_scalar(DIVIDE, safe, 255);
  const Value above = with_scalar(MULTIPLY, divide(high, safe), 255);
  const Value is_raised = binary(AND, with_scalar(EQUAL, above, 127.5), tie_goes_up(high));
  const Value zero = add(nearest(subtract(scalar_like(x, 127), above), I32), cast(is_raised, I32));
  const Value steps = nearest(multiply(x, divide(one, scale)), I32);
  return (Dynamic){cast_saturating(add(steps, zero), I8), scale, cast(zero, I8)};
}

/* Old converters stored signed weights in tensors of ui8. */
Value hybrid_weights(const Tensor *weights) {
  return weights->element == U8 ? cast(weights->value, I8) : weights->value;
}

Value integer_operand(const Op *op, const Tensor *tensor) {
  expect(op->r, is_quantized(tensor), "'%s' must be quantized, as the other operand is",
         tensor->name);
  for (int64_t i = 0; tensor->scales.count > 1 && i < (int64_t)tensor->zeros.count; i++)
    expect(op->r, !integer_at(tensor->zeros, i),
           "'%s' has a scale for each channel, so its zero points must be 0", tensor->name);
  return tensor->zero
             ? with_zero(tensor->value, integer_scalar(op->r, tensor->element, tensor->zero))
             : tensor->value;
}

Value integer_bias(Value x, Value bias) {
  if (!bias)
    return NULL;
  expect(x->r, bias->element == I32 || (bias->element == I64 && x->element == I16),
         "its bias cannot be %s", elements[bias->element].name);
  return cast(flatten(bias), x->element == I16 ? I64 : I32);
}

Value float_dense(const Op *op, Value x, Tensors weights, Value bias, bool asymmetric) {
  Reader *r = op->r;
  ValueList parts = {0}, scales = {0};
  for (size_t i = 0; i < weights.count; i++) {
    const Value part = hybrid_weights(weights.items[i]);
    expect(r, rank_of(part) == 2, "'%s' must be a matrix", weights.items[i]->name);
    PUSH(r->c, parts, part);
    if (!is_float(part))
      PUSH(r->c, scales,
           constant_numbers(r, F32, SHAPE(dim(part, 0)), channel_scales(op, weights.items[i], 0)));
  }
  const Value matrix = concat(parts, 0);
  if (is_float(matrix))
    return dense(x, matrix, bias);
  expect(r, is_float(x) && matrix->element == I8, "its input or its weights have the wrong type");
  const Dynamic q = quantize_by_range(x, 1U << checked_axis(r, -1, rank_of(x)), asymmetric);
  Value sums = dense(q.integers, matrix, NULL);
  if (q.zero)
    sums = subtract(sums, multiply(cast(q.zero, I32), reduce(SUM, cast(matrix, I32), 2, false)));
  const Value y = multiply(cast(sums, F32), multiply(q.scale, concat(scales, 0)));
  return bias ? add(y, bias) : y;
}

Value real_weights(const Op *op, const Tensor *weights) {
  const Value x = hybrid_weights(weights);
  return is_float(x) ? x : with_scalar(MULTIPLY, cast(x, F32), quantized(op, weights)->scale);
}
