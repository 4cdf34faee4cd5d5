/* The geometry of sliding windows, which convolutions and pools share. */
#include "read/tosa.h"

#include "ir/layers.h"

Window plain_window(Reader *r, int64_t rank) {
  expect(r, rank >= 1 && rank <= MAX_WINDOW_RANK,
         "its window has %" PRId64 " dimensions; mlgoc takes 1 to %d", rank, MAX_WINDOW_RANK);
  return (Window){
      .rank = (int)rank, .kernel = {1, 1, 1}, .stride = {1, 1, 1}, .dilation = {1, 1, 1}};
}

void check_window(const Window *window, Value image) {
  Reader *r = image->r;
  expect(r, rank_of(image) == window->rank + 2,
         "its window has %d dimensions, but its input has shape %s", window->rank,
         print_shape(r->c, &image->shape));
  for (int d = 0; d < window->rank; d++) {
    const int64_t sizes[] = {window->kernel[d], window->stride[d], window->dilation[d]};
    const int64_t pads[] = {window->before[d], window->after[d], window->overhang[d]};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
      expect(r, sizes[i] >= 1 && sizes[i] <= MAX_WINDOW_PARAMETER,
             "its kernel, strides and dilations must be from 1 to %d", MAX_WINDOW_PARAMETER);
      expect(r, pads[i] >= -MAX_WINDOW_PARAMETER && pads[i] <= MAX_WINDOW_PARAMETER,
             "its padding is past the limit of %d", MAX_WINDOW_PARAMETER);
    }
  }
}

static int64_t span(const Window *window, int d) {
  return (window->kernel[d] - 1) * window->dilation[d] + 1;
}

void pad_to_same(Window *window, Value image, bool odd_one_first) {
  check_window(window, image);
  for (int d = 0; d < window->rank; d++) {
    const int64_t size = dim(image, d + 1), stride = window->stride[d];
    const int64_t total =
        larger(0, (mlgo_divide_up(size, stride) - 1) * stride + span(window, d) - size);
    window->before[d] = (total + odd_one_first) / 2;
    window->after[d] = total - window->before[d];
  }
}

int64_t window_count(const Window *window, Value image, int d) {
  check_window(window, image);
  const int64_t room = window->before[d] + dim(image, d + 1) + window->after[d] +
                       window->overhang[d] - span(window, d);
  return room < 0 ? 0 : room / window->stride[d] + 1;
}

Shape window_result(const Window *window, Value image, int64_t channels) {
  Shape shape = with_size(image->shape, window->rank + 1, channels);
  for (int d = 0; d < window->rank; d++)
    shape.sizes[d + 1] = window_count(window, image, d);
  shape_count(image->r->c, &shape);
  return shape;
}

Value fit_window(Value image, Window *window) {
  int64_t before[MAX_RANK] = {0}, after[MAX_RANK] = {0};
  for (int d = 0; d < window->rank; d++) {
    const int64_t reach =
        (window_count(window, image, d) - 1) * window->stride[d] + span(window, d);
    const int64_t wanted = reach - window->before[d] - dim(image, d + 1);
    /* A window may also lie wholly in the padding, and then the image cannot be cropped. */
    const bool misses = smaller(window->before[d], 0) + dim(image, d + 1) + smaller(wanted, 0) <= 0;
    before[d + 1] = misses ? window->before[d] : smaller(window->before[d], 0);
    after[d + 1] = misses ? wanted : smaller(wanted, 0);
    window->before[d] -= before[d + 1];
    window->after[d] = wanted - after[d + 1];
    window->overhang[d] = 0;
  }
  return pad(image, before, after, PAD_CONSTANT, image->zero);
}

Value pad_image(Value image, Window *window, Value filler) {
  int64_t before[MAX_RANK] = {0}, after[MAX_RANK] = {0};
  for (int d = 0; d < window->rank; d++) {
    before[d + 1] = window->before[d];
    after[d + 1] = window->after[d];
    window->before[d] = window->after[d] = 0;
  }
  return pad(image, before, after, PAD_CONSTANT, filler);
}

Window as_plane(Window line) {
  return (Window){.rank = 2,
                  .kernel = {1, line.kernel[0]},
                  .stride = {1, line.stride[0]},
                  .dilation = {1, line.dilation[0]},
                  .before = {0, line.before[0]},
                  .after = {0, line.after[0]},
                  .overhang = {0, line.overhang[0]}};
}

MlirAttribute padding_attribute(Reader *r, const Window *window) {
  Shape pads = {0};
  for (int d = 0; d < window->rank; d++) {
    append_size(r->c, &pads, window->before[d]);
    append_size(r->c, &pads, window->after[d]);
  }
  return sizes_attribute(r, pads.rank, pads.sizes);
}

Value window_tap(Value image, Window window, const int64_t *tap, Value filler) {
  const Shape shape = window_result(&window, image, dim(image, -1));
  for (int d = 0; d < window.rank; d++)
    window.after[d] += window.overhang[d];
  image = pad_image(image, &window, filler);
  for (int d = 0; d < window.rank; d++)
    image = slice(image, d + 1, tap[d] * window.dilation[d], shape.sizes[d + 1], window.stride[d]);
  return image;
}
