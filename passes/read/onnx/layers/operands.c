/* Small checks and steps that many layers need. */
#include "read/onnx/layers/layers.h"

void expect_shape(Value x, const char *what, Shape shape) {
  Compilation *c = x->r->c;
  expect(x->r, same_shape(&x->shape, &shape), "the shape of %s is %s, and should be %s", what,
         print_shape(c, &x->shape), print_shape(c, &shape));
}

void expect_rank(Value x, const char *what, int rank) {
  expect(x->r, rank_of(x) == rank, "the rank of %s is %d, and should be %d", what, rank_of(x),
         rank);
}

Value along_axis(Value list, int axis, int rank) {
  Shape shape = {.rank = rank};
  for (int d = 0; d < rank; d++)
    shape.sizes[d] = d == axis ? size_of(list) : 1;
  return reshape(list, shape);
}

Value element_at(Value x, int64_t axis, int64_t index) {
  return remove_axes(slice(x, axis, index, 1, 1), 1U << checked_axis(x->r, axis, rank_of(x)));
}

ValueList equal_parts(Value x, int64_t axis, int64_t count) {
  expect(x->r, count > 0 && dim(x, axis) % count == 0,
         "an axis of size %" PRId64 " does not split into %" PRId64 " equal parts", dim(x, axis),
         count);
  int64_t size = dim(x, axis) / count;
  ValueList parts = {0};
  for (int64_t i = 0; i < count; i++)
    PUSH(x->r->c, parts, slice(x, axis, i * size, size, 1));
  return parts;
}

Value in_f32(Value x) {
  expect(x->r, x->element != F64, "it computes in doubles, and mlgoc has no arithmetic on them");
  return x->element == F32 ? x : cast(x, F32);
}

Element read_precision(OnnxNode *n, const char *name) {
  Element type = onnx_element(n->r, int_attribute(n, name, 1));
  expect(n->r, elements[type].is_float && type != F64, "`%s` cannot be %s", name,
         elements[type].name);
  return type;
}

ValueList lasting(ValueList values) {
  ValueList copy = {0};
  for (size_t i = 0; i < values.count; i++)
    PUSH(values.items[i]->r->c, copy, values.items[i]);
  return copy;
}

Value plus(Value x, Value term) {
  return term ? add(x, term) : x;
}

Value scaled(Value x, double factor) {
  return factor == 1 ? x : with_scalar(MULTIPLY, x, factor);
}

unsigned axes_from(Value x, int64_t first) {
  return all_axes(x) & ~((1U << first) - 1);
}

const int64_t *ints_of_length(OnnxNode *n, const char *name, int64_t count) {
  Integers list = ints_attribute(n, name);
  expect(n->r, (int64_t)list.count == count, "`%s` has %zu values, and should have %" PRId64, name,
         list.count, count);
  return list.items;
}
