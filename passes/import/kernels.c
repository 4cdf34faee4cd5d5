/* Operators that are one kernel each: reductions, indexing, resizing and Fourier transforms. */
#include "import/import.h"

static void set_fields(MlirOperation op, const char *const *names, const int64_t *values) {
  while (*names)
    set_int(op, *names++, *values++);
}

/* `count` is for the kernels that leave several elements of the axis. */
static MlirValue build_reduction(Import *im, const char *kernel, MlirValue numbers, Element to,
                                 const Shape *shape, int axis, int64_t count) {
  Compilation *c = im->c;
  const Element from = element_of(numbers);
  const int64_t outer = size_between(shape, 0, axis), inner = stride_of(shape, axis);
  const MlirOperation op =
      build(c, from == I64 && !count ? format(c, "%s_i64", kernel) : kernel, VALUES(numbers),
            flat_type(c, to, outer * larger(count, 1) * inner));
  if (count)
    set_int(op, "count", count);
  set_type(c, op, "type", from);
  set_string(op, "combiner", combiner_name(combiner_of(im, from)));
  set_int(op, "outer", outer);
  set_int(op, "length", size_between(shape, axis, axis + 1));
  set_int(op, "inner", inner);
  return result(op);
}

int combiner_of(Import *im, Element element) {
  const int combiner = im->row->combiner;
  if (element != F32 || combiner < mlgo_maximum || !has_mode(im, "nan_mode", "IGNORE"))
    return combiner;
  return combiner == mlgo_maximum ? mlgo_maximum_number : mlgo_minimum_number;
}

void lower_reduce(Import *im) {
  const Tensor x = input(im, 0);
  const int axis = get_axis(im, &x.shape);
  const bool logical = is_op(im->op, "tosa.reduce_all") || is_op(im->op, "tosa.reduce_any");
  require(im, logical == (x.element == I1), logical ? "i1" : "numbers, not i1");
  const MlirValue numbers = numeric(im->c, x);
  const Element from = element_of(numbers);
  const Element to = im->row->combiner <= mlgo_product && from < I32 ? I32 : from;
  Shape shape = x.shape;
  shape.sizes[axis] = 1;
  define_numeric(im, build_reduction(im, "mlgo.reduce", numbers, to, &x.shape, axis, 0), shape);
}

void lower_argmax(Import *im) {
  const Tensor x = input(im, 0);
  const int axis = get_axis(im, &x.shape);
  require(im, x.element != I1, "numbers, not i1");
  Shape shape = {0};
  for (int d = 0; d < x.shape.rank; d++)
    if (d != axis)
      shape.sizes[shape.rank++] = x.shape.sizes[d];
  define_numeric(im, build_reduction(im, "mlgo.argmax", numeric(im->c, x), I32, &x.shape, axis, 0),
                 shape);
}

static Tensor wide_input(Import *im, int index) {
  const Tensor x = input_of_rank(im, index, 3);
  require(im, x.element == F32 || x.element == I32 || x.element == I64, "f32, i32 or i64");
  return x;
}

void lower_running(Import *im) {
  const Tensor x = wide_input(im, 0);
  define_stored(
      im, build_reduction(im, "mlgo.running", x.flat, x.element, &x.shape, 1, x.shape.sizes[1]),
      x.shape);
}

/* The result's type says how many. */
void lower_top_k(Import *im) {
  const Tensor x = input(im, 0);
  const Shape declared = declared_shape(im->c, mlirValueGetType(result(im->op)));
  const int axis = x.shape.rank - 1;
  require(im, axis >= 0 && declared.rank == x.shape.rank && x.element != I1,
          "numbers, and a result of their rank");
  Shape shape = x.shape;
  shape.sizes[axis] = declared.sizes[axis];
  require(im, shape.sizes[axis] > 0 && shape.sizes[axis] <= x.shape.sizes[axis],
          "a result whose last size is from 1 to that of its input");
  define_numeric(
      im,
      build_reduction(im, "mlgo.top_k", numeric(im->c, x), I32, &x.shape, axis, shape.sizes[axis]),
      shape);
}

static void lower_indexing(Import *im, const char *kernel, Values extra, Shape shape) {
  Compilation *c = im->c;
  const Tensor values = input(im, 0), indices = input(im, 1);
  require(im, !elements[indices.element].is_float, "integer indices");
  require(im, values.shape.sizes[0] == indices.shape.sizes[0], "operands of one batch size");
  require(im, values.shape.sizes[1] || !count_of(indices.flat), "something to index");
  Values operands = {0};
  PUSH(c, operands, values.flat);
  PUSH(c, operands, numeric(c, indices));
  if (extra.count)
    PUSH(c, operands, extra.items[0]);
  const MlirOperation op =
      build(c, kernel, operands, flat_type(c, values.element, shape_count(c, &shape)));
  set_type(c, op, "type", element_of(values.flat));
  set_type(c, op, "index_type", element_of(operands.items[1]));
  set_int(op, "batch", shape.sizes[0]);
  set_int(op, "length", values.shape.sizes[1]);
  set_int(op, "count", indices.shape.sizes[1]);
  set_int(op, "width", shape.sizes[2]);
  if (!extra.count)
    set_int(op, "out_stride", shape.sizes[2]);
  if (im->row->lower == lower_combining_scatter) {
    set_int(op, "combines", 1);
    set_string(op, "combiner", combiner_name(im->row->combiner));
  }
  define_stored(im, result(op), shape);
}

void lower_gather(Import *im) {
  Shape shape = input_of_rank(im, 0, 3).shape;
  shape.sizes[1] = input_of_rank(im, 1, 2).shape.sizes[1];
  lower_indexing(im, "mlgo.gather", NO_VALUES, shape);
}

void lower_scatter(Import *im) {
  const Tensor values = input_of_rank(im, 0, 3), updates = input(im, 2);
  Shape expected = values.shape;
  expected.sizes[1] = input_of_rank(im, 1, 2).shape.sizes[1];
  require(im,
          same_shape(&updates.shape, &expected) &&
              element_of(updates.flat) == element_of(values.flat),
          "one row of values for each index");
  lower_indexing(im, "mlgo.scatter", VALUES(updates.flat), values.shape);
}

void lower_combining_scatter(Import *im) {
  require(im, wide_input(im, 0).element == input(im, 2).element, "updates of its input's type");
  lower_scatter(im);
}

static MlirValue build_resize(Import *im, MlirValue image, const Shape *to, bool bilinear) {
  Compilation *c = im->c;
  const Shape from = input(im, 0).shape, scale = input(im, 1).shape, offset = input(im, 2).shape;
  const Element element = element_of(image);
  const MlirType type =
      flat_type(c, bilinear && element != F32 ? I32 : element, shape_count(c, to));
  const MlirOperation op = build(c, "mlgo.resize", VALUES(image), type);
  set_fields(op, NAMES("batch", "in_h", "in_w", "channels", NULL), from.sizes);
  set_fields(op, NAMES("out_h", "out_w", NULL), to->sizes + 1);
  set_fields(op, NAMES("unit_h", "advance_h", "unit_w", "advance_w", NULL), scale.sizes);
  set_fields(op, NAMES("offset_h", "offset_w", NULL), offset.sizes);
  set_int(op, "bilinear", bilinear);
  set_type(c, op, "type", element);
  set_float(op, "inverse_area", (float)(1 / (double)(scale.sizes[0] * scale.sizes[2])));
  return result(op);
}

void lower_resize(Import *im) {
  Compilation *c = im->c;
  const Tensor x = input_of_rank(im, 0, 4);
  const Shape scale = input_of_rank(im, 1, 4).shape, offset = input_of_rank(im, 2, 2).shape;
  const Shape border = input_of_rank(im, 3, 2).shape;
  const bool bilinear = has_mode(im, "mode", "BILINEAR");
  Shape shape = x.shape;
  for (ptrdiff_t d = 0; d < 2; d++) {
    const int64_t unit = scale.sizes[2 * d], step = scale.sizes[2 * d + 1];
    require(im, unit > 0 && unit <= 1 << 14 && step > 0 && x.shape.sizes[d + 1] > 0,
            "an image, and positive scales with numerators of at most 16384");
    shape.sizes[d + 1] =
        ((x.shape.sizes[d + 1] - 1) * unit - offset.sizes[d] + border.sizes[d]) / step + 1;
  }
  const MlirValue numbers = numeric(c, x);
  require(im, !bilinear || element_of(numbers) != I64, "integers of at most 32 bits");
  if (!bilinear || elements[result_element(im)].storage != I64) {
    define_numeric(im, build_resize(im, numbers, &shape, bilinear), shape);
    return;
  }
  /* Interpolation is linear, so 48 bits come from 32 for the high byte and 32 for the low. */
  const MlirValue high =
      build_resize(im, with_constant(c, "shift_right", numbers, 8), &shape, true);
  const MlirValue low = build_resize(im, with_constant(c, "and", numbers, 255), &shape, true);
  define_numeric(
      im, compute(c, "add", VALUES(with_constant(c, "shift_left", stored(c, high, I64), 8), low)),
      shape);
}

/* The real transform is the complex one, with zeros going in and half of the columns coming out. */
void lower_fft(Import *im) {
  Compilation *c = im->c;
  const bool is_real = operand_count(im->op) == 1;
  const Tensor x = input_of_rank(im, 0, 3), y = is_real ? x : input(im, 1);
  const int64_t height = x.shape.sizes[1], width = x.shape.sizes[2];
  require(im, elements[x.element].is_float && y.element == x.element, "floats");
  require(im, same_shape(&x.shape, &y.shape), "operands of one shape");
  require(im, height && width && !(height & (height - 1)) && !(width & (width - 1)),
          "a height and a width that are powers of two");
  const MlirValue both =
      build_concat(c, 1, VALUES(numeric(c, x), is_real ? float_like(c, x.flat, 0) : numeric(c, y)));
  const MlirOperation op = build(c, "mlgo.fft", VALUES(both), mlirValueGetType(both));
  set_fields(op, NAMES("batch", "height", "width", NULL), x.shape.sizes);
  set_int(op, "inverse", is_real ? 0 : get_int(im->op, "inverse"));

  Tensor part = {.shape = SHAPE(x.shape.sizes[0], height, is_real ? width / 2 + 1 : width)};
  for (int i = 0; i < 2; i++) {
    const Access access =
        row_access(x.shape.sizes[0] * height, width, part.shape.sizes[2], i * count_of(x.flat));
    part.flat = stored(c, build_view(c, result(op), &access), x.element);
    define(im, i, part);
  }
}
