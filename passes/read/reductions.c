/* Reductions, running results and ranks along axes. */
#include "read/tosa.h"

#include <math.h>

static double identity_of(Combiner combiner, Value x) {
  if (combiner == MEAN)
    return is_float(x) ? NAN : 0;
  if (combiner == LARGEST || combiner == SMALLEST)
    return combiner == LARGEST ? -INFINITY : INFINITY;
  return combiner == PRODUCT || combiner == ALL;
}

/* Axes that are adjacent in memory go at once, the innermost first. */
static Value reduce_held(const char *name, Value x, unsigned axes) {
  unsigned held = 0;
  for (int d = 0; d < rank_of(x); d++)
    held |= (axes >> d & 1) << bare_axis(x, d);
  Value y = bare(x);
  for (int end = rank_of(x), first; end > 0; end = first - (first == end)) {
    Shape shape = y->shape;
    for (first = end; first > 0 && held >> (first - 1) & 1;)
      shape.sizes[--first] = 1;
    const Shape rows = SHAPE(size_between(&y->shape, 0, first), size_between(&y->shape, first, end),
                             size_between(&y->shape, end, rank_of(y)));
    if (rows.sizes[1] > 1)
      y = reshape(tosa(name, VALUE_LIST(reshape(y, rows)), y->element, with_size(rows, 1, 1),
                       SETTINGS({"axis", i32_attribute(x->r, 1)})),
                  shape);
  }
  return held_like(x, y);
}

static Value reduce_keeping_axes(Combiner combiner, Value x, unsigned axes) {
  Shape shape = x->shape;
  int64_t count = 1;
  for (int d = 0; d < shape.rank; d++)
    if (axes >> d & 1) {
      count *= shape.sizes[d];
      shape.sizes[d] = 1;
    }
  if (x->element == I1 && (combiner == LARGEST || combiner == SMALLEST))
    combiner = combiner == LARGEST ? ANY : ALL;
  const bool is_logical = combiner == ALL || combiner == ANY;
  if (is_logical)
    expect(x->r, x->element == I1, "it needs bools, not %s", elements[x->element].name);
  else
    expect_numbers(x);
  if (!size_of(x))
    return filled(x->r, x->element, shape, identity_of(combiner, x));
  if (is_logical)
    return reduce_held(combiner == ALL ? "reduce_all" : "reduce_any", x, axes);
  if (combiner == LARGEST || combiner == SMALLEST)
    return reduce_held(combiner == LARGEST ? "reduce_max" : "reduce_min", x, axes);
  const Value total =
      reduce_held(combiner == PRODUCT ? "reduce_product" : "reduce_sum", widened(x), axes);
  return cast(combiner == MEAN ? with_scalar(DIVIDE, total, (double)count) : total, x->element);
}

Value reduce(Combiner combiner, Value x, unsigned axes, bool keep_axes) {
  const Value reduced = reduce_keeping_axes(combiner, x, axes);
  return keep_axes ? reduced : remove_axes(reduced, axes);
}

/* Numbers whose largest is the extreme of `x`. */
static Value ranking_keys(Combiner extreme, Value x) {
  x = x->element == I1 ? cast(x, I8) : is_float(x) ? widened(x) : x;
  expect_numbers(x);
  return extreme == LARGEST ? x : unary(is_float(x) ? NEGATE : NOT, x);
}

Value index_of(Combiner extreme, Value x, int64_t axis) {
  const Value keys = ranking_keys(extreme, x);
  const int held = bare_axis(keys, axis);
  const Value rows = around_axis(bare(keys), held);
  const Value found = tosa("argmax", VALUE_LIST(rows), I32, SHAPE(dim(rows, 0), dim(rows, 2)),
                           SETTINGS({"axis", i32_attribute(x->r, 1)}));
  return remove_axes(ordered_like(keys, reshape(found, with_size(bare(keys)->shape, held, 1))),
                     1u << checked_axis(x->r, axis, rank_of(x)));
}

Value top_indices(Combiner extreme, Value x, int64_t axis, int64_t k) {
  expect(x->r, k >= 0 && k <= dim(x, axis),
         "it takes %" PRId64 " elements of an axis that has %" PRId64, k, dim(x, axis));
  const Value keys = move_axis(ranking_keys(extreme, x), axis, -1);
  const Shape shape = with_size(keys->shape, rank_of(x) - 1, k);
  return move_axis(custom("top_k", VALUE_LIST(keys), I32, shape), -1, axis);
}

Value accumulate(Combiner combiner, Value x, int64_t axis, bool exclusive, bool backwards) {
  expect_numbers(x);
  if (!size_of(x))
    return x;
  if (backwards)
    return reverse(accumulate(combiner, reverse(x, axis), axis, exclusive, false), axis);
  Value terms = widened(x);
  if (exclusive) {
    const Value first =
        filled(x->r, terms->element, slice(x, axis, 0, 1, 1)->shape, identity_of(combiner, x));
    terms = concat(VALUE_LIST(first, slice(terms, axis, 0, dim(x, axis) - 1, 1)), axis);
  }
  const Value rows = around_axis(bare(terms), bare_axis(terms, axis));
  const Value running = custom(combiner == SUM ? "running_sum" : "running_product",
                               VALUE_LIST(rows), rows->element, rows->shape);
  return cast(ordered_like(terms, reshape(running, bare(terms)->shape)), x->element);
}
