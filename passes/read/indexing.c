/* Gathers and scatters. Each becomes TOSA's: rows of [batch][length][width], by [batch][count]. */
#include "read/tosa.h"

enum { MOST_RUNS = 3 };

static int64_t checked_index(Reader *r, int64_t index, int64_t size) {
  expect(r, index >= -size && index < size, "it has index %" PRId64 " for an axis of size %" PRId64,
         index, size);
  return index < 0 ? index + size : index;
}

/* As i32 or i64, and counted from the start. */
static Value resolved(Value indices, int64_t size) {
  Reader *r = indices->r;
  expect(r, !is_float(indices) && indices->element != I1, "its indices must be integers, not %s",
         elements[indices->element].name);
  if (!indices->is_constant) {
    const Value wide = widened(indices);
    return elements[indices->element].is_unsigned
               ? wide
               : where(with_scalar(LESS, wide, 0), with_scalar(ADD, wide, (double)size), wide);
  }
  const int64_t *given = integers_of(indices, "its indices"), count = size_of(indices);
  int32_t *data = NEW(r->c, int32_t, count);
  for (int64_t i = 0; i < count; i++)
    data[i] = (int32_t)checked_index(r, given[i], size);
  return constant(r, I32, indices->shape, data);
}

static Value gather_rows(Value rows, Value indices) {
  const Shape shape = with_size(rows->shape, 1, dim(indices, 1));
  expect(rows->r, dim(rows, 1) || !shape_count(rows->r->c, &shape), "it indexes an empty axis");
  return tosa("gather",
              VALUE_LIST(rows, broadcast_to(indices, SHAPE(dim(rows, 0), dim(indices, 1)))),
              rows->element, shape, NULL);
}

/* How many indices from the first on are evenly spaced. */
static int64_t run_length(const int64_t *indices, int64_t count) {
  int64_t length = smaller(count, 2);
  while (length < count && indices[length] - indices[length - 1] == indices[1] - indices[0])
    length++;
  return length;
}

static Value repeat_each(Value x, int axis, int64_t times) {
  const Value rows =
      reshape(x, SHAPE(size_between(&x->shape, 0, axis + 1), 1, stride_of(&x->shape, axis)));
  return reshape(tile(rows, SHAPE(1, times, 1)), with_size(x->shape, axis, dim(x, axis) * times));
}

/* Views cost less than a gather: a few runs, or a stretch with each element repeated. */
static Value pick_by_views(Value x, int axis, const int64_t *indices, int64_t count) {
  int64_t times = 1, regular = 0;
  while (times < count && indices[times] == indices[0])
    times++;
  while (regular < count && indices[regular] == indices[0] + regular / times)
    regular++;
  if (regular == count && times > 1 && count % times == 0)
    return repeat_each(slice(x, axis, indices[0], count / times, 1), axis, times);

  int64_t starts[MOST_RUNS + 1] = {0};
  int runs = 0;
  for (; runs < MOST_RUNS && starts[runs] < count; runs++)
    starts[runs + 1] = starts[runs] + run_length(indices + starts[runs], count - starts[runs]);
  if (starts[runs] < count)
    return NULL;
  ValueList parts = {0};
  for (int i = 0; i < runs; i++) {
    const int64_t *run = indices + starts[i], length = starts[i + 1] - starts[i];
    const int64_t step = length > 1 ? run[1] - run[0] : 1;
    PUSH(x->r->c, parts,
         step ? slice(x, axis, run[0], length, step)
              : repeat_each(slice(x, axis, run[0], 1, 1), axis, length));
  }
  return concat(parts, axis);
}

Value pick(Value x, int64_t axis, const int64_t *indices, int64_t count) {
  Reader *r = x->r;
  const int held = bare_axis(x, axis);
  const Value places = resolved(constant(r, I64, SHAPE(1, count), indices), dim(x, axis));
  const Shape shape = with_size(bare(x)->shape, held, count);
  if (!shape_count(r->c, &shape))
    return held_like(x, filled(r, bare(x)->element, shape, 0));
  const Value viewed = pick_by_views(bare(x), held, integers_of(places, "its indices"), count);
  return held_like(x, viewed ? viewed
                             : reshape(gather_rows(around_axis(bare(x), held), places), shape));
}

static void expect_same_batch(Value x, Value indices, int batch_rank) {
  for (int d = 0; d < batch_rank; d++)
    expect(x->r, dim(x, d) == dim(indices, d), "shapes %s and %s differ in their batch axes",
           print_shape(x->r->c, &x->shape), print_shape(x->r->c, &indices->shape));
}

Value gather(Value x, Value indices, int64_t axis, int batch_rank) {
  Compilation *c = x->r->c;
  const int along = checked_axis(x->r, axis, rank_of(x));
  expect(x->r, batch_rank >= 0 && batch_rank <= along, "its batch axes must come before its axis");
  expect_same_batch(x, indices, batch_rank);
  Shape shape = {0};
  append_sizes(c, &shape, &x->shape, 0, along);
  append_sizes(c, &shape, &indices->shape, batch_rank, rank_of(indices));
  append_sizes(c, &shape, &x->shape, along + 1, rank_of(x));
  if (indices->is_constant && !batch_rank) {
    const Value picked = pick(x, along, integers_of(indices, "its indices"), size_of(indices));
    return rank_of(indices) ? reshape(picked, shape) : remove_axes(picked, 1u << along);
  }
  const int64_t batch = size_between(&x->shape, 0, batch_rank);
  const int64_t outer = size_between(&x->shape, batch_rank, along);
  const int64_t count = size_between(&indices->shape, batch_rank, rank_of(indices));
  const Value places =
      tile(reshape(resolved(indices, dim(x, along)), SHAPE(batch, 1, count)), SHAPE(1, outer, 1));
  return reshape(gather_rows(around_axis(x, along), reshape(places, SHAPE(batch * outer, count))),
                 shape);
}

Value look_up(Value table, Value index) {
  const Value places = cast(
      clamp(widened(relabel(bare(index), index->element)), 0, (double)size_of(table) - 1), I32);
  const Value found = gather_rows(reshape(table, SHAPE(1, size_of(table), 1)),
                                  reshape(places, SHAPE(1, size_of(index))));
  return ordered_like(index, reshape(found, places->shape));
}

/* One row of single elements for each line along `axis`. */
static Value lines_of_elements(Value x, int axis) {
  const Value moved = move_axis(x, axis, -1);
  return reshape(moved, SHAPE(size_between(&moved->shape, 0, rank_of(x) - 1), dim(x, axis), 1));
}

static Value from_lines(Value lines, Value like, int axis) {
  return move_axis(reshape(lines, move_axis(like, axis, -1)->shape), -1, axis);
}

static Value covered_part(Value x, Value indices, int axis) {
  expect(x->r, rank_of(x) == rank_of(indices), "its indices must have the rank of its input");
  for (int d = 0; d < rank_of(x); d++)
    if (d != axis)
      x = slice(x, d, 0, dim(indices, d), 1);
  return x;
}

static Value line_indices(Value indices, int axis, int64_t size) {
  return remove_axes(lines_of_elements(resolved(indices, size), axis), 1u << 2);
}

Value gather_elements(Value x, Value indices, int64_t axis) {
  const int along = checked_axis(x->r, axis, rank_of(x));
  const Value lines = lines_of_elements(covered_part(x, indices, along), along);
  return from_lines(gather_rows(lines, line_indices(indices, along, dim(x, along))), indices,
                    along);
}

/* The last axis of `indices` holds coordinates for the axes of `x` from `first` on. Gives the row
   that each names, or -1 where `skips` and one is out of range. */
static Value row_numbers(Value x, Value indices, int first, bool skips) {
  Reader *r = x->r;
  const int64_t depth = dim(indices, -1);
  expect(r, first < rank_of(indices) && depth <= rank_of(x) - first,
         "indices of shape %s do not fit shape %s", print_shape(r->c, &indices->shape),
         print_shape(r->c, &x->shape));
  Value row = filled(r, I32, with_size(indices->shape, rank_of(indices) - 1, 1), 0);
  Value is_valid = filled(r, I1, SCALAR_SHAPE, 1);
  for (int d = 0; d < depth; d++) {
    const int64_t size = dim(x, first + d);
    const Value given = resolved(slice(indices, -1, d, 1, 1), size);
    const Value inside = clamp(given, 0, (double)size - 1);
    is_valid = binary(AND, is_valid, binary(EQUAL, given, inside));
    row = add(with_scalar(MULTIPLY, row, (double)size), cast(inside, I32));
  }
  row = skips ? where(is_valid, row, scalar_like(row, -1)) : row;
  return reshape(row, SHAPE(size_between(&row->shape, 0, first),
                            size_between(&row->shape, first, rank_of(row))));
}

static Value rows_between(Value x, int from, int to) {
  return reshape(x, SHAPE(size_between(&x->shape, 0, from), size_between(&x->shape, from, to),
                          size_between(&x->shape, to, rank_of(x))));
}

static Shape nd_shape(Value x, Value indices, int batch_rank) {
  Shape shape = {0};
  append_sizes(x->r->c, &shape, &indices->shape, 0, rank_of(indices) - 1);
  append_sizes(x->r->c, &shape, &x->shape, batch_rank + (int)dim(indices, -1), rank_of(x));
  return shape;
}

Value gather_nd(Value x, Value indices, int batch_rank) {
  expect(x->r, batch_rank >= 0, "its count of batch axes is negative");
  expect_same_batch(x, indices, batch_rank);
  const Value rows = row_numbers(x, indices, batch_rank, false);
  return reshape(gather_rows(rows_between(x, batch_rank, batch_rank + (int)dim(indices, -1)), rows),
                 nd_shape(x, indices, batch_rank));
}

static Value scatter_rows(Value rows, Value indices, Value updates, Combiner combiner) {
  expect_same_type(rows, updates);
  const char *name = combiner == SUM        ? "scatter_sum"
                     : combiner == PRODUCT  ? "scatter_product"
                     : combiner == LARGEST  ? "scatter_max"
                     : combiner == SMALLEST ? "scatter_min"
                                            : "scatter";
  if (!size_of(updates))
    return rows;
  const Element element = rows->element;
  if (combiner != LAST) {
    if (element != I1)
      expect_numbers(rows);
    if (element != U64 || combiner <= PRODUCT) {
      rows = widened(rows);
      updates = widened(updates);
    }
  }
  return cast(custom(name, VALUE_LIST(rows, indices, updates), rows->element, rows->shape),
              element);
}

static void expect_updates(Value updates, Shape shape) {
  Compilation *c = updates->r->c;
  expect(updates->r, same_shape(&updates->shape, &shape), "its updates have shape %s, not %s",
         print_shape(c, &updates->shape), print_shape(c, &shape));
}

Value scatter_elements(Value x, Value indices, Value updates, int64_t axis, Combiner combiner) {
  const int along = checked_axis(x->r, axis, rank_of(x));
  expect_updates(updates, indices->shape);
  Value part = covered_part(x, indices, along);
  part = from_lines(scatter_rows(lines_of_elements(part, along),
                                 line_indices(indices, along, dim(x, along)),
                                 lines_of_elements(updates, along), combiner),
                    part, along);
  /* What the indices do not cover comes back, an axis at a time. */
  for (int d = rank_of(x) - 1; d >= 0; d--) {
    Value rest = slice(x, d, dim(part, d), dim(x, d) - dim(part, d), 1);
    for (int before = 0; before < d; before++)
      rest = slice(rest, before, 0, dim(part, before), 1);
    part = concat(VALUE_LIST(part, rest), d);
  }
  return part;
}

Value scatter_nd(Value x, Value indices, Value updates, Combiner combiner) {
  const Value places = row_numbers(x, indices, 0, true);
  expect_updates(updates, nd_shape(x, indices, 0));
  const Value rows = rows_between(x, 0, (int)dim(indices, -1));
  return reshape(scatter_rows(rows, places,
                              reshape(updates, SHAPE(1, size_of(places), dim(rows, 2))), combiner),
                 x->shape);
}

Value one_hot(Value indices, int64_t depth, int64_t axis) {
  const Value raised = insert_axis(widened(indices), axis);
  return binary(EQUAL, raised,
                iota(indices->r, raised->element, depth, (int)axis, rank_of(raised)));
}

Value reverse_sequences(Value x, Value lengths, int64_t time_axis, int64_t batch_axis) {
  Reader *r = x->r;
  const int time = checked_axis(r, time_axis, rank_of(x)),
            batch = checked_axis(r, batch_axis, rank_of(x));
  expect(r, time != batch && size_of(lengths) == dim(x, batch),
         "it needs one length for each sequence");
  const int64_t steps = dim(x, time);
  const Value ends =
      reshape(cast(clamp(widened(lengths), 0, (double)steps), I32), SHAPE(dim(x, batch), 1));
  const Value step = iota(r, I32, steps, 1, 2);
  const Value sources =
      where(binary(LESS, step, ends), subtract(with_scalar(SUBTRACT, ends, 1), step), step);
  const int64_t second = time + (time < batch);
  const Value sorted = move_axis(move_axis(x, batch, 0), second, 1);
  return move_axis(move_axis(gather(sorted, sources, 1, 1), 1, second), 0, batch);
}
