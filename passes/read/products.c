/* Matrix products, and the zero points of any product. The integer kernels take a constant zero
   point for the input and none for the weights, so any other is multiplied out:
   sum (x - a)(w - b) = sum (x - a) w - b sum (x - a), and sum (x - a) w = sum x w - a sum w. */
#include "read/products.h"

static Value signed_operand(Value x) {
  expect_numbers(x);
  if (is_float(x))
    return with_zero(x, NULL);
  if (x->element != U8)
    return with_zero(x, x->zero ? cast(x->zero, x->element) : NULL);
  return with_zero(as_signed(x), as_signed(x->zero ? cast(x->zero, U8) : scalar_like(x, 0)));
}

static bool is_zero(Value zero) {
  if (!zero || !zero->is_constant)
    return !zero;
  const int64_t *values = integers_of(zero, "its zero point");
  for (int64_t i = 0, count = size_of(zero); i < count; i++)
    if (values[i])
      return false;
  return true;
}

void prepare_operands(Value *x, Value *weights) {
  *x = signed_operand(*x);
  *weights = signed_operand(*weights);
  if (is_zero((*x)->zero))
    *x = with_zero(*x, NULL);
  if (is_zero((*weights)->zero))
    *weights = with_zero(*weights, NULL);
  if ((*x)->element != I16 || (*weights)->element != I8)
    expect_same_type(*x, *weights);
}

Element sum_element(Value x) {
  return x->element == I8 ? I32 : x->element == I16 ? I64 : x->element;
}

bool has_plain_zero(Value x) {
  return !x->zero || (x->element == I8 && x->zero->is_constant && size_of(x->zero) == 1);
}

static Value less_input_zero(const Product *product, Value x, Value weights) {
  const Value none = filled(x->r, x->element, SHAPE(1), 0);
  if (has_plain_zero(x))
    return product->apply(product, x, x->zero ? reshape(x->zero, SHAPE(1)) : none, weights);
  const Value sums = product->apply(product, x, none, weights);
  const Value totals = product->totals(product, cast(weights, sums->element));
  return subtract(sums, multiply(cast(x->zero, sums->element), totals));
}

/* Constant weights less their zero point, if those still fit their type. */
static Value centred_weights(const Product *product, Value weights) {
  if (!weights->is_constant || !weights->zero->is_constant)
    return NULL;
  const Value zero = size_of(weights->zero) == 1 ? reshape(weights->zero, SCALAR_SHAPE)
                     : product->zero_shape.rank  ? reshape(weights->zero, product->zero_shape)
                                                 : weights->zero;
  const Value centred = subtract(widened(weights), widened(zero));
  const int64_t low =
      integer_of(reduce(SMALLEST, centred, all_axes(centred), false), "its weights");
  const int64_t high =
      integer_of(reduce(LARGEST, centred, all_axes(centred), false), "its weights");
  return low >= element_min(weights->element) && high <= element_max(weights->element)
             ? cast(centred, weights->element)
             : NULL;
}

Value centred_product(const Product *product, Value x, Value weights) {
  const Value centred = weights->zero ? centred_weights(product, weights) : weights;
  if (centred)
    return less_input_zero(product, x, centred);
  const Value sums = less_input_zero(product, x, weights);
  const Value inputs =
      less_input_zero(product, x, filled(x->r, weights->element, product->ones, 1));
  return subtract(sums, multiply(inputs, cast(weights->zero, sums->element)));
}

Value with_bias(Value sums, Value bias) {
  if (!bias)
    return sums;
  expect(sums->r, size_of(bias) == dim(sums, -1) || size_of(bias) == 1,
         "it has a bias of shape %s for %" PRId64 " channels",
         print_shape(sums->r->c, &bias->shape), dim(sums, -1));
  return add(sums, flatten(is_float(sums) || is_float(bias) ? bias : cast(bias, sums->element)));
}

static Shape batch_shape(Value x) {
  Shape shape = x->shape;
  shape.rank -= 2;
  return shape;
}

static Shape with_matrix(Reader *r, Shape batch, int64_t rows, int64_t columns) {
  append_size(r->c, &batch, rows);
  append_size(r->c, &batch, columns);
  return batch;
}

static Value multiply_matrices(const Product *product, Value a, Value zero, Value b) {
  (void)product;
  Reader *r = a->r;
  const Shape batch = broadcast_shapes(r, batch_shape(a), batch_shape(b));
  const int64_t rows = dim(a, -2), depth = dim(a, -1), columns = dim(b, -1);
  const Shape shape = with_matrix(r, batch, rows, columns);
  const int64_t count = shape_count(r->c, &batch);
  if (!shape_count(r->c, &shape) || !depth)
    return filled(r, sum_element(a), shape, 0);
  if (!is_float(a) && a->element != I8 && a->element != I16)
    return reduce(SUM, multiply(insert_axis(a, -1), insert_axis(b, -3)), 1u << (shape.rank - 1),
                  false);
  /* Where all share one matrix, the batch is only more rows. */
  const int64_t matrices = size_of(b) == depth * columns ? 1 : count;
  a = reshape(broadcast_to(a, with_matrix(r, batch, rows, depth)), SHAPE(matrices, -1, depth));
  b = matrices == 1 ? b : broadcast_to(b, with_matrix(r, batch, depth, columns));
  b = reshape(cast(b, a->element), SHAPE(matrices, depth, columns));
  const Value sums =
      tosa("matmul", VALUE_LIST(a, b, zero, filled(r, b->element, SHAPE(1), 0)),
           a->element == I16 ? I48 : sum_element(a), SHAPE(matrices, dim(a, 1), columns), NULL);
  return reshape(cast(sums, sum_element(a)), shape);
}

static Value column_totals(const Product *product, Value b) {
  (void)product;
  return reduce(SUM, b, 1u << (rank_of(b) - 2), true);
}

/* The zero point goes with its matrix. */
static Value swap_last_axes(Value x) {
  return with_zero(move_axis(x, -1, -2), x->zero ? move_axis(with_rank(x->zero, 2), -1, -2) : NULL);
}

static Value matmul_of_matrices(Value a, Value b) {
  Reader *r = a->r;
  expect(r, dim(a, -1) == dim(b, -2), "it cannot multiply shape %s by shape %s",
         print_shape(r->c, &a->shape), print_shape(r->c, &b->shape));
  /* The kernels want what is constant on the right. */
  if (a->is_constant && !b->is_constant && rank_of(a) == 2 && a->element == b->element)
    return move_axis(matmul_of_matrices(swap_last_axes(b), swap_last_axes(a)), -1, -2);
  const Product product = {multiply_matrices, column_totals, .ones = SHAPE(dim(b, -2), 1)};
  return centred_product(&product, a, size_of(b) ? b : with_zero(b, NULL));
}

Value matmul(Value a, Value b) {
  expect(a->r, rank_of(a) && rank_of(b), "it cannot multiply a matrix by a scalar");
  prepare_operands(&a, &b);
  const Value row_zero = a->zero && rank_of(a->zero) == 1 ? insert_axis(a->zero, 1) : a->zero;
  const Value product =
      matmul_of_matrices(with_zero(rank_of(a) == 1 ? insert_axis(a, 0) : a, row_zero),
                         with_zero(rank_of(b) == 1 ? insert_axis(b, 1) : b, b->zero));
  const unsigned last = 1u << (rank_of(product) - 1);
  return remove_axes(product, (rank_of(a) == 1 ? last >> 1 : 0) | (rank_of(b) == 1 ? last : 0));
}

Value dense(Value x, Value weights, Value bias) {
  expect(x->r, rank_of(weights) == 2, "its weights must be a matrix, not of shape %s",
         print_shape(x->r->c, &weights->shape));
  const Value zero = weights->zero ? flatten(weights->zero) : NULL;
  return with_bias(matmul(x, with_zero(move_axis(weights, 0, 1), zero)), bias);
}
