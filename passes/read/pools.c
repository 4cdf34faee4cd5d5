/* Pools. TOSA's own take most; any other combines shifted copies of the image, an axis at a time.
 */
#include "read/tosa.h"

#include <math.h>

static bool is_global(const Window *window, Value image) {
  for (int d = 0; d < window->rank; d++)
    if (window->kernel[d] != dim(image, d + 1) || window->dilation[d] > 1 || window->before[d] ||
        window->after[d] || window->overhang[d])
      return false;
  return true;
}

static unsigned spatial_axes(const Window *window) {
  return (2u << window->rank) - 2;
}

static Value combine_taps(Binary combine, Value image, const Window *window, Value filler) {
  for (int d = 0; d < window->rank; d++) {
    Window line = plain_window(image->r, window->rank);
    line.kernel[d] = window->kernel[d];
    line.stride[d] = window->stride[d];
    line.dilation[d] = window->dilation[d];
    line.before[d] = window->before[d];
    line.after[d] = window->after[d] + window->overhang[d];
    const Value padded = pad_image(image, &line, filler);
    for (int64_t tap[MAX_WINDOW_RANK] = {0}; tap[d] < line.kernel[d]; tap[d]++) {
      const Value under = window_tap(padded, line, tap, filler);
      image = tap[d] ? binary(combine, image, under) : under;
    }
  }
  return image;
}

static bool suits_tosa(const Window *window, Value image) {
  const Shape shape = window_result(window, image, dim(image, -1));
  bool suits = window->rank <= 2 && elements[image->element].bits <= (is_float(image) ? 32 : 16) &&
               size_of(image) && shape_count(image->r->c, &shape);
  for (int d = 0; d < window->rank; d++) {
    const int64_t last = (shape.sizes[d + 1] - 1) * window->stride[d] - window->before[d];
    suits &= window->dilation[d] == 1 && window->before[d] >= 0 && window->after[d] >= 0 &&
             window->before[d] < window->kernel[d] && last < dim(image, d + 1);
  }
  return suits;
}

/* `zero` is for an average, and `skips_nan` for a maximum. */
static Value tosa_pool(Value image, Window window, Value zero, bool skips_nan) {
  Reader *r = image->r;
  if (window.rank == 1)
    return remove_axes(tosa_pool(insert_axis(image, 1), as_plane(window), zero, skips_nan),
                       1u << 1);
  const Shape shape = window_result(&window, image, dim(image, -1));
  image = fit_window(with_zero(image, NULL), &window);
  const Setting averages = {"acc_type",
                            mlirTypeAttrGet(element_type(r, is_float(image) ? F32 : I32))};
  const Setting maxima = {skips_nan ? "nan_mode" : NULL,
                          parsed_attribute(r, "#tosa.nan_mode<IGNORE>")};
  return tosa(zero ? "avg_pool2d" : "max_pool2d",
              zero ? VALUE_LIST(image, zero, zero) : VALUE_LIST(image), image->element, shape,
              SETTINGS({"kernel", sizes_attribute(r, 2, window.kernel)},
                       {"stride", sizes_attribute(r, 2, window.stride)},
                       {"pad", padding_attribute(r, &window)}, zero ? averages : maxima));
}

Value max_pool(Value image, Window window) {
  expect_numbers(image);
  check_window(&window, image);
  if (is_global(&window, image))
    return reduce(LARGEST, image, spatial_axes(&window), true);
  return suits_tosa(&window, image)
             ? tosa_pool(image, window, NULL, false)
             : combine_taps(MAXIMUM, image, &window, scalar_like(image, -INFINITY));
}

Value max_number_pool(Value image, Window window) {
  check_window(&window, image);
  return suits_tosa(&window, image) ? tosa_pool(image, window, NULL, true) : NULL;
}

Value sum_pool(Value image, Window window) {
  check_window(&window, image);
  return is_global(&window, image) ? reduce(SUM, image, spatial_axes(&window), true)
                                   : combine_taps(ADD, image, &window, NULL);
}

Value average_pool(Value image, Window window, bool counts_padding) {
  Reader *r = image->r;
  expect_numbers(image);
  check_window(&window, image);
  if (counts_padding)
    image = pad_image(image, &window, NULL);
  if (is_float(image) && is_global(&window, image))
    return reduce(MEAN, image, spatial_axes(&window), true);
  /* The held form of an unsigned zero is the zero point. */
  if (suits_tosa(&window, image) && image->element != U16)
    return tosa_pool(image, window, filled(r, image->element, SHAPE(1), 0), false);

  const Value sums = sum_pool(widened(image), window);
  const Shape plane = with_size(with_size(image->shape, 0, 1), window.rank + 1, 1);
  const Value counts = sum_pool(filled(r, sums->element, plane, 1), window);
  if (is_float(image))
    return cast(divide(sums, counts), image->element);
  const Value half = multiply(unary(SIGN, sums), with_scalar(SHIFT_RIGHT, counts, 1));
  return cast(divide(add(sums, half), counts), image->element);
}
