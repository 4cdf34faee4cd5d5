/* Slice. Its bounds are constant, or a constant apart. */
#include "read/onnx/model.h"

static int64_t clamped_bound(int64_t bound, int64_t size, int64_t least, int64_t greatest) {
  return smaller(larger(bound < 0 ? bound + size : bound, least), greatest);
}

static Value fixed_slice(Value x, int64_t axis, int64_t start, int64_t end, int64_t step) {
  const int64_t size = dim(x, axis), last = step > 0 ? size : size - 1;
  start = clamped_bound(start, size, 0, last);
  end = clamped_bound(end, size, step > 0 ? 0 : -1, last);
  const int64_t count = steps_within(end - start, step);
  return slice(x, axis, count ? start : 0, count, count > 1 ? step : 1);
}

/* A window that leaves the axis would be cut short. In a loop that can be unrolled, that is never
   left to chance. */
static void check_window(OnnxNode *n, Term start, int64_t length, int64_t size) {
  if (!model_of(n)->unrollable_loops)
    return;
  const int64_t first = start.offset, last = first + start.factor * (start.steps - 1);
  expect(n->r, start.steps && smaller(first, last) >= 0 && larger(first, last) + length <= size,
         "its size may change from step to step");
}

static Value moving_slice(OnnxNode *n, Value x, int64_t axis, Value starts, Value ends, int i,
                          int64_t step) {
  const Term start = term_of(model_of(n), starts, i), end = term_of(model_of(n), ends, i);
  if (!start.symbol && !end.symbol)
    return fixed_slice(x, axis, start.offset, end.offset, step);
  const int64_t length = distance(n->r, start, end, "its size");
  expect(n->r, step > 0 && length > 0 && length <= dim(x, axis),
         "with a start that depends on the model's inputs, it must run forwards and fit its axis");
  check_window(n, start, length, dim(x, axis));
  const Value offsets =
      with_scalar(MULTIPLY, iota(n->r, starts->element, steps_within(length, step), 0, 1),
                  (double)smaller(step, length));
  return gather(x, add(offsets, slice(starts, 0, i, 1, 1)), axis, 0);
}

static Value bounds(OnnxNode *n, const char *name, int index) {
  if (n->opset >= 10) {
    const Value given = onnx_input(n, index);
    expect(n->r, !is_float(given), "its %s must be integers", name);
    return rank_of(given) == 1 ? given : flatten(given);
  }
  const Integers listed = ints_attribute(n, name);
  return constant_integers(n->r, I64, SHAPE((int64_t)listed.count), listed.items);
}

void read_onnx_slice(OnnxNode *n) {
  Value x = onnx_input(n, 0);
  const Value starts = bounds(n, "starts", 1), ends = bounds(n, "ends", 2);
  const Integers listed = moved_attribute(n, "axes", 10, 3);
  const Integers steps = integers_input(n, 4, "its input 'steps'");
  const Shape axes = listed_axes(x, listed);
  const int64_t count = size_of(starts);
  expect(n->r,
         size_of(ends) == count && (listed.items ? axes.rank == count : axes.rank >= count) &&
             (!steps.items || (int64_t)steps.count == count),
         "it needs as many ends, axes and steps as it has starts");
  for (int i = 0; i < count; i++) {
    const int64_t step = steps.items ? steps.items[i] : 1;
    expect(n->r, step, "its step is 0");
    x = moving_slice(n, x, axes.sizes[i], starts, ends, i, step);
  }
  onnx_output(n, 0, x);
}
