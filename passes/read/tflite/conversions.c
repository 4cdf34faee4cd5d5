/* From one type to another. */
#include "read/tflite/fixed_point.h"
#include "read/tflite/tflite.h"

#include <math.h>

/* A float saturates, and NaN becomes the largest integer. */
Value read_cast(Op *op) {
  pass_over_option(op, "in_data_type"); /* the tensors decide */
  pass_over_option(op, "out_data_type");
  const Element to = out(op)->element;
  const Value x = value_in(op, 0), y = cast(x, to);
  if (!is_float(x) || is_float(y) || to == I1)
    return y;
  return where(unary(IS_NAN, cast(x, F32)), cast(filled(op->r, F32, SCALAR_SHAPE, INFINITY), to),
               y);
}

static Element unsigned_element(int bits) {
  return bits == 8 ? U8 : bits == 16 ? U16 : bits == 32 ? U32 : U64;
}

/* The narrower type has one more axis, which starts with the lowest bits. */
Value read_bitcast(Op *op) {
  const Element to = out(op)->element;
  const int from_bits = elements[in(op, 0)->element].bits, to_bits = elements[to].bits;
  expect(op->r, from_bits > 1 && to_bits > 1, "it is not defined for bools");
  if (from_bits == to_bits)
    return reinterpret(value_in(op, 0), to);
  const Element narrow = unsigned_element((int)smaller(from_bits, to_bits));
  const Element wide = unsigned_element((int)larger(from_bits, to_bits));
  const int parts = elements[wide].bits / elements[narrow].bits;
  const Value shifts = with_scalar(MULTIPLY, iota(op->r, wide, parts, 0, 1), elements[narrow].bits);
  const Value x = reinterpret(value_in(op, 0), unsigned_element(from_bits));
  if (from_bits > to_bits)
    return reinterpret(cast(binary(SHIFT_RIGHT, insert_axis(x, -1), shifts), narrow), to);
  expect(op->r, dim(x, -1) == parts, "its input's last size must be %d", parts);
  const Value placed = binary(SHIFT_LEFT, cast(x, wide), shifts);
  return reinterpret(reduce(SUM, placed, 1U << (rank_of(x) - 1), false), to);
}

Value read_quantize(Op *op) {
  const Tensor *x = in(op, 0), *y = out(op);
  if (is_float(x->value))
    return quantize(x->value, scales_of(op, y, x->value->shape), zeros_of(op, y, x->value->shape),
                    y->element, ROUND_AWAY);
  const double factor = (double)quantized(op, x)->scale / quantized(op, y)->scale;
  if (factor == 1 && x->element == U8 && y->element == I8 && x->zero == y->zero + 128)
    return as_signed(x->value);
  if (factor == 1 && x->element == I8 && y->element == U8 && y->zero == x->zero + 128)
    return as_unsigned(x->value);
  const Multiplier by = multiplier_of(op->r, factor);
  return scale_channels(x->value, &by, 1, x->zero, y->zero, y->element);
}

Value read_dequantize(Op *op) {
  const Tensor *x = in(op, 0);
  const Shape shape = x->value->shape;
  return is_float(x->value) ? x->value
                            : dequantize(x->value, scales_of(op, x, shape), zeros_of(op, x, shape));
}

/* The range is moved so that zero is one of its steps. */
Value read_fake_quant(Op *op) {
  const float min = float_option(op, "min"), max = float_option(op, "max");
  const int64_t bits = option(op, "num_bits");
  expect(op->r, bits >= 1 && bits <= 30 && min < max && isfinite(max - min),
         "its range or its number of bits is not valid");
  const float last = (float)((1 << bits) - 1), step = (max - min) / last;
  const float zero = roundf(fminf(fmaxf(-min / step, 0), last)), low = -zero * step;
  const Value above = with_scalar(SUBTRACT, clamp(value_in(op, 0), low, (last - zero) * step), low);
  const Value steps = unary(ROUND_AWAY, with_scalar(MULTIPLY, above, 1 / step));
  return with_scalar(ADD, with_scalar(MULTIPLY, steps, step), low);
}

/* A sparse tensor is expanded when it is decoded. */
Value read_densify(Op *op) {
  return value_in(op, 0);
}
