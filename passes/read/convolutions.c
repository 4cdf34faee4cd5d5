/* Convolutions, plain, grouped and transposed. */
#include "read/products.h"

/* TOSA's convolutions always add a bias. The compiler drops one of zeros, and fuses the real one.
 */
static Value tosa_convolution(const char *name, ValueList operands, Value zero, Shape shape,
                              const Setting *geometry) {
  Reader *r = zero->r;
  const Value x = operands.items[0], filter = operands.items[1];
  const Element sums = x->element == I16 ? I48 : sum_element(x);
  const Value bias = filled(r, sums, SHAPE(shape.sizes[shape.rank - 1]), -0.0);
  const MlirAttribute accumulator = mlirTypeAttrGet(element_type(r, is_float(x) ? F32 : sums));
  return cast(tosa(name, VALUE_LIST(x, filter, bias, zero, filled(r, filter->element, SHAPE(1), 0)),
                   sums, shape,
                   SETTINGS({"acc_type", accumulator}, geometry[0], geometry[1], geometry[2])),
              sum_element(x));
}

static Value slide_filter(const Product *product, Value x, Value zero, Value filter) {
  Reader *r = x->r;
  Window window = product->window;
  const Shape shape = window_result(&window, x, dim(filter, 0));
  x = fit_window(with_zero(x, zero), &window);
  const char *name = product->is_depthwise ? "depthwise_conv2d"
                     : window.rank == 2    ? "conv2d"
                                           : "conv3d";
  if (product->is_depthwise)
    filter =
        reshape(move_axis(filter, 0, -1), SHAPE(dim(filter, 1), dim(filter, 2), dim(x, -1), -1));
  return tosa_convolution(name, VALUE_LIST(x, filter), zero, shape,
                          SETTINGS({"pad", padding_attribute(r, &window)},
                                   {"stride", sizes_attribute(r, window.rank, window.stride)},
                                   {"dilation", sizes_attribute(r, window.rank, window.dilation)}));
}

static Value filter_totals(const Product *product, Value filter) {
  (void)product;
  return reduce(SUM, filter, all_axes(filter) & ~1u, false);
}

static Product product_over(const Window *window, Value filter, bool is_depthwise) {
  Product product = {slide_filter,  filter_totals, filter->shape,
                     filter->shape, *window,       is_depthwise};
  product.ones.sizes[0] = is_depthwise ? dim(filter, 0) : 1;
  for (int d = 1; d < rank_of(filter); d++)
    product.zero_shape.sizes[d] = 1;
  return product;
}

/* Keeps the zero point, which has one element or one for each index of `axis`. */
static Value group_of(Value x, int64_t axis, int64_t group, int64_t groups) {
  const int64_t size = dim(x, axis) / groups;
  const Value zero =
      x->zero && size_of(x->zero) > 1 ? slice(x->zero, 0, group * size, size, 1) : x->zero;
  return with_zero(slice(x, axis, group * size, size, 1), zero);
}

static Value as_image(Value x) {
  return with_zero(insert_axis(x, 1), x->zero);
}

static Value convolve_prepared(Value x, Value filter, Window window, int64_t groups) {
  const Shape shape = window_result(&window, x, dim(filter, 0));
  if (!size_of(x) || !shape_count(x->r->c, &shape))
    return filled(x->r, sum_element(x), shape, 0);
  if (window.rank == 1)
    return remove_axes(convolve_prepared(as_image(x), as_image(filter), as_plane(window), groups),
                       1u << 1);
  const bool is_depthwise = groups > 1 && groups == dim(x, -1) && window.rank == 2;
  if (groups > 1 && !is_depthwise) {
    ValueList parts = {0};
    for (int64_t group = 0; group < groups; group++)
      PUSH(x->r->c, parts,
           convolve_prepared(group_of(x, -1, group, groups), group_of(filter, 0, group, groups),
                             window, 1));
    return concat(parts, -1);
  }
  if (!has_plain_zero(x))
    x = with_zero(pad_image(x, &window, x->zero), x->zero);
  const Product product = product_over(&window, filter, is_depthwise);
  return centred_product(&product, x, filter);
}

static void prepare(Value *image, Value *filter, Window *window, int64_t groups) {
  Reader *r = (*image)->r;
  prepare_operands(image, filter);
  const Value x = *image, w = *filter;
  expect(r, is_float(x) || x->element == I8 || (x->element == I16 && w->element == I8),
         "it is not defined on %s", elements[x->element].name);
  expect(
      r,
      rank_of(w) == rank_of(x) && rank_of(x) == window->rank + 2 && groups >= 1 &&
          groups <= MAX_TENSOR_ELEMENTS && dim(x, -1) == dim(w, -1) * groups &&
          dim(w, 0) % groups == 0,
      "its input and its filter do not fit: channels-last, they have shapes %s and %s, in %" PRId64
      " groups",
      print_shape(r->c, &x->shape), print_shape(r->c, &w->shape), groups);
  expect(
      r,
      (!x->zero || size_of(x->zero) == 1) &&
          (!w->zero || size_of(w->zero) == 1 || size_of(w->zero) == dim(w, 0)),
      "it needs one zero point for its input, and one for its filter or for each output channel");
  *image = with_zero(x, x->zero ? flatten(x->zero) : NULL);
  *filter = with_zero(w, w->zero ? flatten(w->zero) : NULL);
  for (int d = 0; d < window->rank; d++)
    window->kernel[d] = dim(w, d + 1);
  check_window(window, x);
}

Value convolve(Value image, Value filter, Value bias, Window window, int64_t groups) {
  prepare(&image, &filter, &window, groups);
  return with_bias(convolve_prepared(image, filter, window, groups), bias);
}

/* Puts `gap` zeros after each element of the axis but the last. */
static Value spread(Value x, int axis, int64_t gap) {
  if (!gap || !dim(x, axis))
    return x;
  const Value rows =
      reshape(x, SHAPE(size_between(&x->shape, 0, axis + 1), 1, stride_of(&x->shape, axis)));
  const Value spaced =
      pad(rows, (int64_t[]){0, 0, 0}, (int64_t[]){0, gap, 0}, PAD_CONSTANT, x->zero);
  const int64_t size = dim(x, axis) * (gap + 1);
  return with_zero(slice(reshape(spaced, with_size(x->shape, axis, size)), axis, 0, size - gap, 1),
                   x->zero);
}

/* By definition: a convolution with the filter turned round, over pixels that are spread apart. */
static Value transpose_by_spreading(Value x, Value filter, Window window, int64_t groups) {
  for (int d = 0; d < window.rank; d++) {
    const int64_t reach = (window.kernel[d] - 1) * window.dilation[d];
    x = spread(x, d + 1, window.stride[d] - 1);
    filter = with_zero(reverse(filter, d + 1), filter->zero);
    window.before[d] = reach - window.before[d];
    window.after[d] = reach - window.after[d] - (dim(x, d + 1) ? 0 : window.stride[d] - 1);
    window.stride[d] = 1;
  }
  return convolve_prepared(x, filter, window, groups);
}

static Value spread_filter(const Product *product, Value x, Value zero, Value filter) {
  Reader *r = x->r;
  Window window = product->window;
  Shape shape = with_size(x->shape, 3, dim(filter, 0));
  for (int d = 0; d < 2; d++) {
    window.before[d] = -window.before[d];
    window.after[d] = -window.after[d];
    shape.sizes[d + 1] = (dim(x, d + 1) - 1) * window.stride[d] + window.kernel[d] +
                         window.before[d] + window.after[d];
  }
  return tosa_convolution("transpose_conv2d", VALUE_LIST(x, filter), zero, shape,
                          SETTINGS({"out_pad", padding_attribute(r, &window)},
                                   {"stride", sizes_attribute(r, 2, window.stride)}));
}

static Value transpose_prepared(Value x, Value filter, Window window, int64_t groups) {
  if (window.rank == 1)
    return remove_axes(transpose_prepared(as_image(x), as_image(filter), as_plane(window), groups),
                       1u << 1);
  bool suits_tosa =
      window.rank == 2 && groups == 1 && has_plain_zero(x) && size_of(x) && size_of(filter);
  for (int d = 0; d < window.rank; d++)
    suits_tosa &= window.dilation[d] == 1 && window.before[d] < window.kernel[d] &&
                  window.after[d] < window.kernel[d];
  if (!suits_tosa)
    return transpose_by_spreading(x, filter, window, groups);
  Product product = product_over(&window, filter, false);
  product.apply = spread_filter;
  return centred_product(&product, x, filter);
}

Value convolve_transposed(Value image, Value filter, Value bias, Window window, int64_t groups) {
  prepare(&image, &filter, &window, groups);
  return with_bias(transpose_prepared(image, filter, window, groups), bias);
}
