/* The builders that only move elements. Most work on a value's bare form. */
#include "read/tosa.h"

enum { SMALL_LITERAL = 64 };

Shape with_size(Shape shape, int axis, int64_t size) {
  shape.sizes[axis] = size;
  return shape;
}

Value transpose(Value x, Shape order) {
  Reader *r = x->r;
  need_readable(VALUE_LIST(x));
  expect(r, order.rank == rank_of(x), "it reorders %d axes of a tensor that has %d", order.rank,
         rank_of(x));
  axis_set(r, order.sizes, order.rank, order.rank);
  struct Value *moved = new_value(r, x->element, x->shape);
  moved->is_constant = x->is_constant;
  moved->held->bare = bare(x);
  for (int d = 0; d < order.rank; d++) {
    moved->shape.sizes[d] = dim(x, order.sizes[d]);
    moved->held->order[d] = bare_axis(x, order.sizes[d]);
  }
  if (size_of(x) <= 1 && is_transposed(moved))
    return relabel(reshape(bare(x), moved->shape), x->element);
  return moved;
}

Value move_axis(Value x, int64_t from, int64_t to) {
  from = checked_axis(x->r, from, rank_of(x));
  to = checked_axis(x->r, to, rank_of(x));
  Shape order = {.rank = rank_of(x)};
  for (int d = 0, next = 0; d < order.rank; d++) {
    next += next == from;
    order.sizes[d] = d == to ? from : next++;
  }
  return transpose(x, order);
}

static Shape resolve_shape(Value x, Shape shape) {
  Compilation *c = x->r->c;
  const Shape given = shape;
  for (int d = 0; d < shape.rank; d++)
    if (shape.sizes[d] == -1) {
      shape.sizes[d] = 1;
      const int64_t others = shape_count(c, &shape);
      shape.sizes[d] = others ? size_of(x) / others : 0;
    }
  expect(x->r, shape_count(c, &shape) == size_of(x), "it cannot make shape %s from shape %s",
         print_shape(c, &given), print_shape(c, &x->shape));
  return shape;
}

Value reshape(Value x, Shape shape) {
  need_readable(VALUE_LIST(x));
  shape = resolve_shape(x, shape);
  if (same_shape(&shape, &x->shape))
    return x;
  const Constant *literal = &bare(x)->held->literal;
  if (!literal->data || (!literal->is_splat && (is_transposed(x) || size_of(x) > SMALL_LITERAL)))
    return tosa("reshape", VALUE_LIST(x, shape_operand(x->r, shape)), x->element, shape, NULL);
  struct Value *same = new_value(x->r, bare(x)->element, shape);
  same->is_constant = true;
  same->held->literal = *literal;
  return relabel(same, x->element);
}

Value flatten(Value x) {
  return reshape(x, SHAPE(size_of(x)));
}

Value with_rank(Value x, int rank) {
  Shape shape = {0};
  while (shape.rank + rank_of(x) < rank)
    append_size(x->r->c, &shape, 1);
  append_sizes(x->r->c, &shape, &x->shape, 0, rank_of(x));
  return reshape(x, shape);
}

Value around_axis(Value x, int axis) {
  return reshape(x,
                 SHAPE(size_between(&x->shape, 0, axis), dim(x, axis), stride_of(&x->shape, axis)));
}

/* Reshapes the bare form alone. `sources` gives for each new axis the old one, or -1. */
static Value change_unit_axes(Value x, Shape sources) {
  Shape shape = {0}, order = {.rank = sources.rank};
  for (int held = -1; held < rank_of(x); held++)
    for (int d = 0; d < sources.rank; d++) {
      /* A new axis goes after the one that it follows. */
      int before = d;
      while (before >= 0 && sources.sizes[before] < 0)
        before--;
      if ((before < 0 ? -1 : bare_axis(x, sources.sizes[before])) == held) {
        order.sizes[d] = shape.rank;
        append_size(x->r->c, &shape, before == d ? dim(bare(x), held) : 1);
      }
    }
  return relabel(transpose(reshape(bare(x), shape), order), x->element);
}

Value insert_axis(Value x, int64_t axis) {
  Shape sources = {.rank = rank_of(x) + 1};
  axis = checked_axis(x->r, axis, sources.rank);
  for (int d = 0; d < sources.rank; d++)
    sources.sizes[d] = d == axis ? -1 : d - (d > axis);
  return change_unit_axes(x, sources);
}

Value remove_axes(Value x, unsigned axes) {
  Shape sources = {0};
  for (int d = 0; d < rank_of(x); d++)
    if (axes >> d & 1)
      expect(x->r, dim(x, d) == 1, "it removes axis %d of shape %s, whose size is not 1", d,
             print_shape(x->r->c, &x->shape));
    else
      sources.sizes[sources.rank++] = d;
  return change_unit_axes(x, sources);
}

static Value take_run(Value x, int axis, int64_t start, int64_t count) {
  if (count == dim(x, axis))
    return x;
  const Shape starts = with_size((Shape){.rank = rank_of(x)}, axis, start);
  const Shape sizes = with_size(x->shape, axis, count);
  return tosa("slice", VALUE_LIST(x, shape_operand(x->r, starts), shape_operand(x->r, sizes)),
              x->element, sizes, NULL);
}

/* TOSA has no steps, so this cuts the axis into rows and takes one column. */
static Value take_spaced(Value x, int axis, int64_t start, int64_t count, int64_t step) {
  const int64_t first_row = smaller(start, dim(x, axis) - count * step);
  if (first_row < 0)
    return concat(VALUE_LIST(slice(x, axis, start, count - 1, step),
                             take_run(x, axis, start + (count - 1) * step, 1)),
                  axis);
  const Value rows =
      reshape(take_run(x, axis, first_row, count * step),
              SHAPE(size_between(&x->shape, 0, axis) * count, step, stride_of(&x->shape, axis)));
  return reshape(take_run(rows, 1, start - first_row, 1), with_size(x->shape, axis, count));
}

Value slice(Value x, int64_t axis, int64_t start, int64_t count, int64_t step) {
  const int64_t size = dim(x, axis);
  const int held = bare_axis(x, axis);
  step = count > 1 ? step : 1;
  const bool starts_inside = count > 0 && count <= size && start >= 0 && start < size && step &&
                             step > -size - 1 && step <= size;
  const int64_t last = starts_inside ? start + (count - 1) * step : -1;
  expect(x->r, count == 0 || (last >= 0 && last < size),
         "it takes %" PRId64 " elements from index %" PRId64 " of an axis that has %" PRId64, count,
         start, size);
  if (step < 0)
    return reverse(slice(x, axis, last, count, -step), axis);
  if (!count || !size_of(x))
    return held_like(x, filled(x->r, bare(x)->element, with_size(bare(x)->shape, held, count), 0));
  return held_like(x, step == 1 ? take_run(bare(x), held, start, count)
                                : take_spaced(bare(x), held, start, count, step));
}

Value reverse(Value x, int64_t axis) {
  return held_like(x, tosa("reverse", VALUE_LIST(bare(x)), bare(x)->element, bare(x)->shape,
                           SETTINGS({"axis", i32_attribute(x->r, bare_axis(x, axis))})));
}

Value concat(ValueList parts, int64_t axis) {
  const Value first = parts.items[0];
  Reader *r = first->r;
  axis = checked_axis(r, axis, rank_of(first));
  Shape shape = with_size(first->shape, (int)axis, 0);
  ValueList kept = {0};
  for (size_t i = 0; i < parts.count; i++) {
    const Value part = parts.items[i];
    const Shape rest = with_size(part->shape, (int)axis, shape.sizes[axis]);
    expect_same_type(first, part);
    expect(r, same_shape(&rest, &shape), "it cannot join shapes %s and %s along axis %" PRId64,
           print_shape(r->c, &first->shape), print_shape(r->c, &part->shape), axis);
    shape.sizes[axis] += dim(part, axis);
    if (size_of(part))
      PUSH(r->c, kept, part);
  }
  if (kept.count <= 1)
    return kept.count ? kept.items[0] : filled(r, first->element, shape, 0);
  const Value lead = share_order(kept);
  const int held = bare_axis(lead, axis);
  return ordered_like(lead, tosa("concat", kept, first->element,
                                 with_size(kept.items[0]->shape, held, shape.sizes[axis]),
                                 SETTINGS({"axis", i32_attribute(r, held)})));
}

Value stack(ValueList parts, int64_t axis) {
  ValueList raised = {0};
  for (size_t i = 0; i < parts.count; i++)
    PUSH(parts.items[i]->r->c, raised, insert_axis(parts.items[i], axis));
  return raised.count ? concat(raised, axis) : NULL;
}

ValueList split(Value x, int64_t axis, const int64_t *sizes, int64_t count) {
  ValueList parts = {0};
  int64_t start = 0;
  for (int64_t i = 0; i < count; start += sizes[i++])
    PUSH(x->r->c, parts, slice(x, axis, start, sizes[i], 1));
  expect(x->r, start == dim(x, axis),
         "its parts add up to %" PRId64 " of an axis that has %" PRId64, start, dim(x, axis));
  return parts;
}

Value tile(Value x, Shape multiples) {
  Reader *r = x->r;
  expect(r, multiples.rank == rank_of(x), "it repeats %d axes of a tensor that has %d",
         multiples.rank, rank_of(x));
  shape_count(r->c, &multiples);
  Shape held = multiples, shape = bare(x)->shape;
  for (int d = 0; d < rank_of(x); d++) {
    held.sizes[bare_axis(x, d)] = multiples.sizes[d];
    shape.sizes[bare_axis(x, d)] *= multiples.sizes[d];
  }
  if (same_shape(&shape, &bare(x)->shape))
    return x;
  return held_like(
      x, tosa("tile", VALUE_LIST(bare(x), shape_operand(r, held)), bare(x)->element, shape, NULL));
}

Shape broadcast_shapes(Reader *r, Shape a, Shape b) {
  Shape shape = a.rank >= b.rank ? a : b;
  const Shape *shorter = a.rank >= b.rank ? &b : &a;
  for (int d = 0; d < shorter->rank; d++) {
    int64_t *size = &shape.sizes[shape.rank - shorter->rank + d];
    expect(r, *size == 1 || shorter->sizes[d] == 1 || *size == shorter->sizes[d],
           "shapes %s and %s do not broadcast", print_shape(r->c, &a), print_shape(r->c, &b));
    *size = *size == 1 ? shorter->sizes[d] : *size;
  }
  return shape;
}

Value broadcast_to(Value x, Shape shape) {
  Compilation *c = x->r->c;
  const Shape common = broadcast_shapes(x->r, x->shape, shape);
  expect(x->r, same_shape(&common, &shape), "shape %s does not broadcast to %s",
         print_shape(c, &x->shape), print_shape(c, &shape));
  x = with_rank(x, shape.rank);
  for (int d = 0; d < shape.rank; d++)
    shape.sizes[d] = dim(x, d) == 1 ? shape.sizes[d] : 1;
  return tile(x, shape);
}
