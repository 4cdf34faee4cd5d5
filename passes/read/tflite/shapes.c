/* Operators that give or change a shape, and those that make a tensor from one. */
#include "read/tflite/tflite.h"

#include <math.h>

static Value shape_value(const Op *op, Shape shape) {
  const Element element = out(op)->element;
  expect(op->r, element == I32 || element == I64, "its output must be i32 or i64");
  return constant_integers(op->r, element, SHAPE(shape.rank), shape.sizes);
}

Value read_shape(Op *op) {
  pass_over_option(op, "out_type"); /* the output has it too */
  return shape_value(op, value_in(op, 0)->shape);
}

Value read_rank(Op *op) {
  return integer_scalar(op->r, I32, rank_of(value_in(op, 0)));
}

Value read_reshape(Op *op) {
  const Value given = optional_value(op, 1);
  Shape shape = shape_from(vector_option(op, "new_shape"));
  if (given && rank_of(given) == 1 && !is_float(given))
    shape = list_of(given, "its shape");
  else if (shape.rank == 1 && !shape.sizes[0]) /* how old converters spell a scalar */
    shape = SCALAR_SHAPE;
  return reshape(value_in(op, 0), shape);
}

Value read_squeeze(Op *op) {
  const Value x = value_in(op, 0);
  const Shape listed = shape_from(vector_option(op, "squeeze_dims"));
  unsigned axes = 0;
  for (int i = 0; i < listed.rank; i++)
    axes |= 1U << checked_axis(op->r, listed.sizes[i], rank_of(x));
  for (int d = 0; !listed.rank && d < rank_of(x); d++)
    axes |= (unsigned)(dim(x, d) == 1) << d;
  return remove_axes(x, axes);
}

Value read_expand_dims(Op *op) {
  return insert_axis(value_in(op, 0), integer_of(value_in(op, 1), "its axis"));
}

Value read_fill(Op *op) {
  return broadcast_to(reshape(value_in(op, 1), SCALAR_SHAPE),
                      list_of(value_in(op, 0), "its shape"));
}

Value read_zeros_like(Op *op) {
  return filled(op->r, in(op, 0)->element, value_in(op, 0)->shape, 0);
}

Value read_broadcast_to(Op *op) {
  return broadcast_to(value_in(op, 0), list_of(value_in(op, 1), "its shape"));
}

Value read_broadcast_args(Op *op) {
  return shape_value(op, broadcast_shapes(op->r, list_of(value_in(op, 0), "its shape"),
                                          list_of(value_in(op, 1), "its shape")));
}

Value read_range(Op *op) {
  const Value start = reshape(value_in(op, 0), SCALAR_SHAPE),
              step = reshape(value_in(op, 2), SCALAR_SHAPE);
  const double span = number_of(subtract(value_in(op, 1), start), "its length");
  const double stride = number_of(step, "its length");
  const double count = ceil(is_float(start) ? (float)(span / stride) : span / stride);
  expect(op->r, count >= 0 && count <= MAX_TENSOR_ELEMENTS,
         "its step does not lead from its start to its limit, or takes too many steps");
  if (!is_float(start))
    return add(multiply(iota(op->r, start->element, (int64_t)count, 0, 1), step), start);
  /* Floats are added up, with a rounding at each step. */
  charge(op->frame->model, (size_t)count / 16);
  double *values = NEW(op->r->c, double, count);
  for (int64_t i = 0; i < (int64_t)count; i++)
    values[i] = i ? (float)(values[i - 1] + stride) : number_of(start, "its length");
  return constant_numbers(op->r, F32, SHAPE((int64_t)count), values);
}
