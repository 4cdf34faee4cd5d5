#include "ir/shape.h"

#include <string.h>

int64_t shape_count(Compilation *c, const Shape *shape) {
  /* Zeros are left out of the limit, so that no product of sizes can overflow. */
  int64_t count = 1, nonzero = 1;
  for (int d = 0; d < shape->rank; d++) {
    const int64_t size = shape->sizes[d];
    if (size < 0)
      fail(c, "a dimension here comes out as %" PRId64, size);
    if (size > MAX_TENSOR_ELEMENTS / nonzero)
      fail(c, "a tensor of shape %s is past the limit of %" PRId64 " elements",
           print_shape(c, shape), MAX_TENSOR_ELEMENTS);
    nonzero *= size ? size : 1;
    count *= size;
  }
  return count;
}

int64_t size_between(const Shape *shape, int from, int to) {
  int64_t size = 1;
  for (int d = from; d < to && d < shape->rank; d++)
    size *= shape->sizes[d];
  return size;
}

int64_t stride_of(const Shape *shape, int axis) {
  return size_between(shape, axis + 1, shape->rank);
}

bool same_shape(const Shape *a, const Shape *b) {
  return a->rank == b->rank && !memcmp(a->sizes, b->sizes, sizeof *a->sizes * (size_t)a->rank);
}

const char *print_shape(Compilation *c, const Shape *shape) {
  Text text = {0};
  for (int d = 0; d < shape->rank; d++)
    append(c, &text, "%s%s", d ? "x" : "",
           shape->sizes[d] < 0 ? "?" : format(c, "%" PRId64, shape->sizes[d]));
  return shape->rank ? text_of(&text) : "()";
}

Shape declared_shape(Compilation *c, MlirType type) {
  if (!mlirTypeIsARankedTensor(type))
    return (Shape){.rank = -1};
  const int64_t rank = mlirShapedTypeGetRank(type);
  if (rank > MAX_RANK)
    fail(c, "a tensor has rank %" PRId64 "; the limit is %d", rank, MAX_RANK);
  Shape shape = {.rank = (int)rank};
  for (int d = 0; d < shape.rank; d++)
    shape.sizes[d] = mlirShapedTypeGetDimSize(type, d);
  return shape;
}

void append_size(Compilation *c, Shape *shape, int64_t size) {
  if (shape->rank == COUNT_OF(shape->sizes))
    fail(c, "a tensor here is past the limit of %d dimensions", MAX_RANK);
  shape->sizes[shape->rank++] = size;
}

void append_sizes(Compilation *c, Shape *shape, const Shape *other, int from, int to) {
  for (int d = from; d < to; d++)
    append_size(c, shape, other->sizes[d]);
}
