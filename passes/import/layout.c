/* Operators that only move elements become views and concats. */
#include "import/import.h"

void lower_identity(Import *im) {
  const Tensor x = input(im, 0);
  define_stored(im, x.flat, x.shape);
}

void lower_reshape(Import *im) {
  const Tensor x = input(im, 0);
  Shape shape = input(im, 1).shape;
  require(im, shape.rank <= MAX_RANK, "a rank within the limit of 8");
  for (int d = 0; d < shape.rank; d++)
    if (shape.sizes[d] == -1) {
      shape.sizes[d] = 1;
      const int64_t others = shape_count(im->c, &shape);
      shape.sizes[d] = others ? count_of(x.flat) / others : 0;
    }
  if (shape_count(im->c, &shape) != count_of(x.flat))
    fail(im->c, "'tosa.reshape' cannot make shape %s from %s", print_shape(im->c, &shape),
         print_shape(im->c, &x.shape));
  define_stored(im, x.flat, shape);
}

void lower_transpose(Import *im) {
  const Tensor x =
      input_of_rank(im, 0, (int)mlirDenseArrayGetNumElements(get_attribute(im->op, "perms")));
  Shape shape = x.shape;
  int order[MAX_RANK];
  unsigned seen = 0;
  for (int d = 0; d < shape.rank; d++) {
    order[d] = (int)get_element(im->op, "perms", d);
    require(im, order[d] >= 0 && order[d] < shape.rank && !(seen >> order[d] & 1), "a permutation");
    seen |= 1u << order[d];
    shape.sizes[d] = x.shape.sizes[order[d]];
  }
  define_stored(im, permute(im->c, x.flat, &x.shape, order), shape);
}

/* Takes sizes[d] elements of each axis, steps[d] apart, from starts[d] on. */
static MlirValue take(Import *im, const Tensor *x, const Shape *starts, const Shape *sizes,
                      const Shape *steps) {
  Access access = {0};
  shape_count(im->c, sizes);
  for (int d = 0; d < x->shape.rank; d++) {
    const int64_t first = starts->sizes[d], step = steps ? steps->sizes[d] : 1;
    const int64_t last = first + (sizes->sizes[d] - 1) * step, size = x->shape.sizes[d];
    require(im, !sizes->sizes[d] || (first >= 0 && first < size && last >= 0 && last < size),
            "to stay inside its input");
    access.offset += first * stride_of(&x->shape, d);
    add_dimension(&access, sizes->sizes[d], step * stride_of(&x->shape, d));
  }
  return build_view(im->c, x->flat, &access);
}

void lower_reverse(Import *im) {
  const Tensor x = input(im, 0);
  const int axis = get_axis(im, &x.shape);
  Shape starts = {0}, steps = {0};
  for (int d = 0; d < x.shape.rank; d++) {
    starts.sizes[d] = d == axis ? x.shape.sizes[d] - 1 : 0;
    steps.sizes[d] = d == axis ? -1 : 1;
  }
  define_stored(im, take(im, &x, &starts, &x.shape, &steps), x.shape);
}

void lower_slice(Import *im) {
  const Tensor x = input(im, 0);
  const Shape starts = input_of_rank(im, 1, x.shape.rank).shape;
  Shape sizes = input_of_rank(im, 2, x.shape.rank).shape;
  for (int d = 0; d < sizes.rank; d++)
    if (sizes.sizes[d] == -1)
      sizes.sizes[d] = x.shape.sizes[d] - starts.sizes[d];
  define_stored(im, take(im, &x, &starts, &sizes, NULL), sizes);
}

static Shape static_list(Import *im, const char *name, int rank) {
  Shape list = {.rank = rank};
  for (int d = 0; d < rank; d++) {
    list.sizes[d] = get_element(im->op, name, d);
    require(im, list.sizes[d] >= -MAX_TENSOR_ELEMENTS && list.sizes[d] <= MAX_TENSOR_ELEMENTS,
            "constant offsets, sizes and strides");
  }
  return list;
}

void lower_extract_slice(Import *im) {
  const Tensor x = input(im, 0);
  const Shape starts = static_list(im, "static_offsets", x.shape.rank);
  const Shape sizes = static_list(im, "static_sizes", x.shape.rank);
  const Shape steps = static_list(im, "static_strides", x.shape.rank);
  define_stored(im, take(im, &x, &starts, &sizes, &steps),
                declared_shape(im->c, mlirValueGetType(result(im->op))));
}

void lower_tile(Import *im) {
  const Tensor x = input(im, 0);
  const Shape multiples = input_of_rank(im, 1, x.shape.rank).shape;
  Shape shape = x.shape;
  Access access = {0};
  for (int d = 0; d < shape.rank; d++) {
    require(im, multiples.sizes[d] >= 0, "multiples that are not negative");
    shape.sizes[d] *= multiples.sizes[d];
  }
  shape_count(im->c, &shape);
  for (int d = 0; d < shape.rank; d++) {
    add_dimension(&access, multiples.sizes[d], 0);
    add_dimension(&access, x.shape.sizes[d], stride_of(&x.shape, d));
  }
  define_stored(im, build_view(im->c, x.flat, &access), shape);
}

void lower_concat(Import *im) {
  require(im, operand_count(im->op) > 0, "an operand");
  const Tensor first = input(im, 0);
  const int axis = get_axis(im, &first.shape);
  Shape shape = first.shape;
  Values parts = {0};
  shape.sizes[axis] = 0;
  for (int i = 0; i < operand_count(im->op); i++) {
    Tensor part = input(im, i);
    shape.sizes[axis] += part.shape.sizes[axis];
    part.shape.sizes[axis] = shape.sizes[axis];
    require(im, same_shape(&part.shape, &shape) && element_of(part.flat) == element_of(first.flat),
            "operands that differ only along its axis");
    PUSH(im->c, parts, part.flat);
  }
  shape_count(im->c, &shape);
  define_stored(im, build_concat(im->c, size_between(&shape, 0, axis), parts), shape);
}

/* `filler` has one element. Updates `shape`. */
MlirValue pad_axis(Compilation *c, MlirValue flat, Shape *shape, int axis, int64_t before,
                   int64_t after, MlirValue filler) {
  shape->sizes[axis] += before + after;
  shape_count(c, shape);
  const int64_t outer = size_between(shape, 0, axis), slice = outer * stride_of(shape, axis);
  const Shape scalar = {0};
  return build_concat(c, outer,
                      VALUES(broadcast(c, filler, &scalar, &SHAPE(before * slice)), flat,
                             broadcast(c, filler, &scalar, &SHAPE(after * slice))));
}

void lower_pad(Import *im) {
  const Tensor x = input(im, 0), filler = input(im, 2);
  const Shape amounts = input_of_rank(im, 1, 2 * x.shape.rank).shape;
  require(im, count_of(filler.flat) == 1 && element_of(filler.flat) == element_of(x.flat),
          "one padding value of its input's type");
  Shape shape = x.shape;
  MlirValue flat = x.flat;
  for (int axis = shape.rank - 1; axis >= 0; axis--) {
    const int64_t *pair = amounts.sizes + 2 * (ptrdiff_t)axis;
    require(im, pair[0] >= 0 && pair[1] >= 0, "padding that is not negative");
    flat = pad_axis(im->c, flat, &shape, axis, pair[0], pair[1], filler.flat);
  }
  define_stored(im, flat, shape);
}
