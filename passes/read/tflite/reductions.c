/* Reductions, and normalizations. */
#include "read/tflite/fixed_point.h"
#include "read/tflite/tflite.h"

#include <float.h>
#include <math.h>

/* An axis may be listed twice. */
static unsigned listed_axes(const Op *op) {
  const Shape listed = list_of(flatten(value_in(op, 1)), "its axes");
  const int rank = rank_of(value_in(op, 0));
  unsigned axes = 0;
  for (int i = 0; rank && i < listed.rank; i++)
    axes |= 1U << checked_axis(op->r, listed.sizes[i], rank);
  return axes;
}

static int64_t reduced_count(Value x, unsigned axes) {
  int64_t count = 1;
  for (int d = 0; d < rank_of(x); d++)
    count *= axes >> d & 1 ? dim(x, d) : 1;
  return count;
}

static Value quantized_sum(const Op *op, unsigned axes, bool keeps_axes, bool is_mean) {
  const Tensor *x = quantized(op, in(op, 0)), *y = quantized(op, out(op));
  const int64_t count = reduced_count(x->value, axes);
  const Value sums = reduce(SUM, cast(x->value, I32), axes, keeps_axes);
  if (!count)
    return cast(sums, x->element);
  Multiplier by = multiplier_of(op->r, (double)x->scale / y->scale);
  if (is_mean) {
    const int64_t shift = smaller(ilogb((double)count), 31 + by.exponent);
    by = (Multiplier){(by.fraction << shift) / count, by.exponent - shift};
  }
  const Value exact = subtract(sums, integer_scalar(op->r, I32, (int32_t)(x->zero * count)));
  return scale_channels(exact, &by, 1, 0, y->zero, x->element);
}

static ValueList multiply_step(void *context, ValueList arguments) {
  const Value product = multiply(cast(arguments.items[0], I64), cast(arguments.items[1], I64));
  ValueList next = {0};
  PUSH(product->r->c, next, scale_channels(product, context, 1, 0, 0, I32));
  return next;
}

/* Each factor brings its share of the scale, so that the product stays in range. */
static Value quantized_product(const Op *op, unsigned axes, bool keeps_axes) {
  const Tensor *x = quantized(op, in(op, 0)), *y = quantized(op, out(op));
  const int64_t count = reduced_count(x->value, axes);
  expect(op->r, count, "a quantized product needs at least one factor");
  Multiplier by = multiplier_of(op->r, x->scale / pow((double)y->scale, 1 / (double)count));
  Value factors = centered(x);
  for (int d = 0, next = 0; d < rank_of(factors); d++)
    if (axes >> d & 1)
      factors = move_axis(factors, d, next++);
  factors = reshape(factors, SHAPE(count, -1));
  const Value product =
      scan(op->r, count - 1, false, VALUE_LIST(flatten(slice(factors, 0, 0, 1, 1))),
           VALUE_LIST(slice(factors, 0, 1, count - 1, 1)), multiply_step, &by)
          .items[0];
  return reshape(scale_channels(cast(product, I64), &by, 1, 0, y->zero, x->element),
                 reduce(LARGEST, x->value, axes, keeps_axes)->shape);
}

Value without_nan(Combiner extreme, Value x, double start) {
  return where(with_scalar(extreme == LARGEST ? GREATER : LESS, x, start), x,
               scalar_like(x, start));
}

Value read_reduce(Op *op) {
  const Combiner combiner = (Combiner)op->row->variant;
  const unsigned axes = listed_axes(op);
  const bool keeps_axes = option(op, "keep_dims");
  Value x = value_in(op, 0);
  if (is_quantized(in(op, 0)) && combiner != LARGEST && combiner != SMALLEST)
    return combiner == PRODUCT ? quantized_product(op, axes, keeps_axes)
                               : quantized_sum(op, axes, keeps_axes, combiner == MEAN);
  if (combiner == MEAN && !is_float(x))
    return cast(reduce(MEAN, cast(x, I64), axes, keeps_axes), x->element);
  if (is_float(x) && (combiner == LARGEST || combiner == SMALLEST))
    x = without_nan(combiner, x, combiner == LARGEST ? -FLT_MAX : FLT_MAX);
  return reduce(combiner, x, axes, keeps_axes);
}

/* NaN never wins. */
Value read_arg_extremum(Op *op) {
  const Combiner extreme = (Combiner)op->row->variant;
  const Value x = value_in(op, 0);
  const int axis = checked_axis(op->r, integer_of(value_in(op, 1), "its axis"), rank_of(x));
  const Element to = element_of_code(option(op, "output_type"));
  expect(op->r, to == I32 || to == I64, "its output_type must be i32 or i64");
  if (!is_float(x))
    return cast(index_of(extreme, x, axis), to);
  return cast(
      index_of(extreme, without_nan(extreme, x, extreme == LARGEST ? -INFINITY : INFINITY), axis),
      to);
}

Value read_top_k(Op *op) {
  const Value x = value_in(op, 0);
  const Value indices = top_indices(LARGEST, x, -1, integer_of(value_in(op, 1), "its k"));
  const bool is_short = op->outputs.count == 2 && op->outputs.items[1]->element == I16;
  return give(op, VALUE_LIST(gather_elements(x, indices, -1), cast(indices, is_short ? I16 : I32)));
}

Value read_l2_normalization(Op *op) {
  const Tensor *x = in(op, 0);
  const Value values = is_float(x->value) ? x->value : centered(x);
  const unsigned last = 1U << checked_axis(op->r, -1, rank_of(values));
  const Value squares = reduce(SUM, multiply(values, values), last, true);
  expect(op->r, fused_activation(op) == NO_ACTIVATION, "it cannot have a fused activation");
  if (is_float(values))
    return divide(values, with_scalar(MAXIMUM, unary(SQRT, squares), 1e-6F));
  expect(op->r, elements[x->element].bits == 8, "it is not defined for i16");
  expect_quantization(op, out(op), 0x1p-7, x->element == U8 ? 128 : 0);
  Factor by = inverse_root_factor(squares);
  if (x->element == U8)
    return to_output(op, scale_by_factor(with_scalar(MULTIPLY, values, 128), by));
  by.exponent = with_scalar(ADD, by.exponent, 7);
  return to_output(op, scale_by_factor(values, by));
}

Value read_local_response(Op *op) {
  const Value x = value_in(op, 0);
  const int64_t radius = smaller(option(op, "radius"), dim(x, -1));
  expect(op->r, radius >= 0, "its radius is negative");
  return local_response(x, -1, radius, radius, float_option(op, "bias"), float_option(op, "alpha"),
                        float_option(op, "beta"));
}
