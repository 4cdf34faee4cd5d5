/* Slices. Where one starts may depend on the data, as long as its size does not. */
#include "read/tflite/tflite.h"

static Value element_at(Value list, int index) {
  return slice(list, 0, index, 1, 1);
}

static Value slice_from(Value x, int axis, Value start, int64_t count, int64_t step) {
  if (start->is_constant)
    return slice(x, axis, integer_of(start, "its start"), count, step);
  const Value steps = with_scalar(MULTIPLY, iota(x->r, start->element, count, 0, 1), (double)step);
  return gather(x, add(steps, start), axis, 0);
}

Value read_slice(Op *op) {
  Value x = value_in(op, 0);
  const Shape sizes = list_of(value_in(op, 2), "its size");
  expect(op->r, sizes.rank == rank_of(x) && size_of(ranked_value(op, 1, 1)) == sizes.rank,
         "it needs a start and a size for each axis");
  for (int d = 0; d < sizes.rank; d++) {
    const Value start = element_at(value_in(op, 1), d);
    int64_t count = sizes.sizes[d];
    if (count == -1)
      count = dim(x, d) - larger(integer_of(start, "its size"), 0);
    if (count != dim(x, d) || start->is_constant)
      x = slice_from(x, d, start, count, 1);
  }
  return x;
}

typedef struct {
  Value begin, end;
  Shape strides;
  int64_t begin_mask, end_mask, shrink_mask;
  bool end_is_length;
} Bounds;

/* As Python takes a bound of a slice. */
static int64_t bounded(int64_t index, int64_t size, int64_t step) {
  index += index < 0 ? size : 0;
  return step > 0 ? smaller(larger(index, 0), size) : smaller(larger(index, -1), size - 1);
}

static int64_t steps_in(int64_t length, int64_t step) {
  return larger(step > 0 ? (length + step - 1) / step : (length + step + 1) / step, 0);
}

static Value slice_axis(Value x, int axis, const Bounds *b, int i) {
  const int64_t size = dim(x, axis), step = b->strides.sizes[i];
  const bool shrinks = b->shrink_mask >> i & 1, has_end = !(b->end_mask >> i & 1);
  const Value begin = element_at(b->begin, i), end = element_at(b->end, i);
  expect(x->r, step, "one of its strides is 0");
  int64_t start = step > 0 ? 0 : size - 1;
  if (!(b->begin_mask >> i & 1)) {
    if (!begin->is_constant && shrinks)
      return gather(x, begin, axis, 0);
    if (!begin->is_constant && b->end_is_length && has_end)
      return slice_from(x, axis, begin, steps_in(integer_of(end, "its size"), step), step);
    start = bounded(integer_of(begin, "its size"), size, step);
  }
  if (shrinks)
    return slice(x, axis, start, 1, 1);
  int64_t stop = step > 0 ? size : -1;
  if (has_end)
    stop = bounded(integer_of(end, "its size") + (b->end_is_length ? start : 0), size, step);
  return slice(x, axis, start, steps_in(stop - start, step), step);
}

Value read_strided_slice(Op *op) {
  const Bounds b = {cast(ranked_value(op, 1, 1), I32),
                    cast(ranked_value(op, 2, 1), I32),
                    list_of(cast(value_in(op, 3), I32), "its list of strides"),
                    option(op, "begin_mask"),
                    option(op, "end_mask"),
                    option(op, "shrink_axis_mask"),
                    option(op, "offset")};
  const int count = b.strides.rank;
  const int64_t ellipsis = option(op, "ellipsis_mask") & ((1 << count) - 1);
  const int64_t added = option(op, "new_axis_mask");
  expect(op->r, size_of(b.begin) == count && size_of(b.end) == count,
         "its starts, ends and strides differ in number");
  expect(op->r, !(ellipsis & (ellipsis - 1)), "it has more than one ellipsis");
  Value x = value_in(op, 0);
  for (int i = 0, axis = 0; i < count; i++) {
    if (ellipsis >> i & 1) {
      int end = rank_of(x);
      for (int later = i + 1; later < count; later++)
        end -= !(added >> later & 1);
      axis = (int)larger(axis, end);
    } else if (added >> i & 1) {
      x = insert_axis(x, axis++);
    } else {
      x = slice_axis(x, axis, &b, i);
      if (b.shrink_mask >> i & 1)
        x = remove_axes(x, 1U << axis);
      else
        axis++;
    }
  }
  return x;
}

/* The update is moved back as far as it takes to fit. */
Value read_dynamic_update_slice(Op *op) {
  const Value x = value_in(op, 0), update = ranked_value(op, 1, rank_of(x));
  const Value starts = ranked_value(op, 2, 1);
  expect(op->r, size_of(starts) == rank_of(x), "it needs a start for each axis");
  Shape grid = update->shape; /* without the last axes, which the update covers whole */
  while (grid.rank && grid.sizes[grid.rank - 1] == dim(x, grid.rank - 1))
    grid.rank--;
  if (!grid.rank)
    return update;
  ValueList coordinates = {0};
  for (int d = 0; d < grid.rank; d++) {
    const int64_t room = dim(x, d) - grid.sizes[d];
    expect(op->r, room >= 0, "its update is larger than the tensor");
    const Value start = cast(clamp(element_at(starts, d), 0, (double)room), I32);
    PUSH(op->r->c, coordinates,
         broadcast_to(add(iota(op->r, I32, grid.sizes[d], d, grid.rank), start), grid));
  }
  return scatter_nd(x, stack(coordinates, -1), update, LAST);
}
