/* Gathers and scatters. */
#include "read/tflite/tflite.h"

#include <float.h>

Value read_gather(Op *op) {
  const Value indices = value_in(op, 1);
  const int64_t batch_rank = option(op, "batch_dims");
  expect(op->r, batch_rank >= -rank_of(indices) && batch_rank <= rank_of(indices),
         "its batch_dims is out of range");
  return gather(value_in(op, 0), indices, option(op, "axis"),
                (int)(batch_rank < 0 ? batch_rank + rank_of(indices) : batch_rank));
}

Value read_gather_nd(Op *op) {
  return gather_nd(value_in(op, 0), value_in(op, 1), 0);
}

Value read_embedding_lookup(Op *op) {
  const Tensor *table = in(op, 1);
  const Value indices = ranked_value(op, 0, 1);
  if (out(op)->element == table->element)
    return gather(table->value, indices, 0, 0);
  const Value rows = cast(gather(hybrid_weights(table), indices, 0, 0), F32);
  if (is_float(table->value))
    return rows;
  const Value scales = scales_of(op, table, table->value->shape);
  return multiply(rows, dim(scales, 0) == 1 ? scales : gather(scales, indices, 0, 0));
}

Value read_scatter_nd(Op *op) {
  const Value updates = value_in(op, 1);
  const Value zeros = filled(op->r, updates->element, list_of(value_in(op, 2), "its shape"), 0);
  return scatter_nd(zeros, value_in(op, 0), updates, updates->element == I1 ? LARGEST : SUM);
}

Value read_sparse_to_dense(Op *op) {
  const Value given = value_in(op, 0);
  const Value indices = rank_of(given) == 2 ? given : reshape(given, SHAPE(size_of(given), 1));
  const Value blank =
      broadcast_to(reshape(value_in(op, 3), SCALAR_SHAPE), list_of(value_in(op, 1), "its shape"));
  pass_over_option(op, "validate_indices"); /* LiteRT does not validate them either */
  return scatter_nd(blank, indices, broadcast_to(value_in(op, 2), SHAPE(dim(indices, 0))), LAST);
}

/* A negative id drops its element. */
static Value combine_segments(const Op *op, Combiner combiner, int64_t count) {
  const Value x = value_in(op, 0), ids = value_in(op, 1);
  expect(op->r, rank_of(ids) <= rank_of(x), "its ids have more dimensions than its data");
  Shape shape = SHAPE(count);
  append_sizes(op->r->c, &shape, &x->shape, rank_of(ids), rank_of(x));
  const double most = is_float(x) ? FLT_MAX : (double)element_max(x->element);
  const double least = is_float(x) ? -FLT_MAX : (double)element_min(x->element);
  const double start = combiner == LARGEST    ? least
                       : combiner == SMALLEST ? most
                                              : combiner == PRODUCT;
  const Value places = where(with_scalar(LESS, ids, 0), scalar_like(ids, (double)count), ids);
  shape.sizes[0]++;
  const Value all =
      scatter_nd(filled(op->r, x->element, shape, start), insert_axis(places, -1), x, combiner);
  return slice(all, 0, 0, count, 1);
}

Value read_segment_sum(Op *op) {
  const Value ids = cast(ranked_value(op, 1, 1), I32);
  const int64_t *known = integers_of(ids, "the size of its result");
  return combine_segments(op, SUM, size_of(ids) ? larger(known[size_of(ids) - 1] + 1, 0) : 0);
}

Value read_unsorted_segment(Op *op) {
  const int64_t count = integer_of(cast(value_in(op, 2), I32), "its number of segments");
  return combine_segments(op, (Combiner)op->row->variant, count);
}

Value read_one_hot(Op *op) {
  const Value is_on =
      one_hot(value_in(op, 0), integer_of(value_in(op, 1), "its depth"), option(op, "axis"));
  return where(is_on, reshape(value_in(op, 2), SCALAR_SHAPE),
               reshape(value_in(op, 3), SCALAR_SHAPE));
}

Value read_reverse_sequence(Op *op) {
  return reverse_sequences(value_in(op, 0), value_in(op, 1), option(op, "seq_dim"),
                           option(op, "batch_dim"));
}

static Value on_diagonal(Reader *r, int64_t rows, int64_t columns) {
  return binary(EQUAL, iota(r, I32, rows, 0, 2), iota(r, I32, columns, 1, 2));
}

Value read_matrix_diag(Op *op) {
  const Value x = value_in(op, 0);
  return where(on_diagonal(op->r, dim(x, -1), dim(x, -1)), insert_axis(x, -1), scalar_like(x, 0));
}

Value read_matrix_set_diag(Op *op) {
  const Value x = value_in(op, 0), diagonal = ranked_value(op, 1, rank_of(x) - 1);
  expect(op->r, dim(diagonal, -1) == smaller(dim(x, -2), dim(x, -1)),
         "its diagonal has the wrong length");
  int64_t before[MAX_RANK] = {0}, after[MAX_RANK] = {0};
  after[rank_of(diagonal) - 1] = dim(x, -2) - dim(diagonal, -1);
  return where(on_diagonal(op->r, dim(x, -2), dim(x, -1)),
               insert_axis(pad(diagonal, before, after, PAD_CONSTANT, NULL), -1), x);
}
