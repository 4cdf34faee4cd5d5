/* The attributes that convolutions and pools have in common. */
#include "read/onnx/layers/layers.h"

#include <string.h>

enum { MAX_UNROLLED_TAPS = 4096 };

Value channels_last(Value image) {
  expect(image->r, rank_of(image) >= 3, "a tensor of rank %d has no spatial axes", rank_of(image));
  return move_axis(image, 1, -1);
}

Value channels_first(Value image) {
  return move_axis(image, -1, 1);
}

Shape spatial_sizes(Value image) {
  Shape sizes = {0};
  append_sizes(image->r->c, &sizes, &image->shape, 1, rank_of(image) - 1);
  return sizes;
}

AutoPad read_auto_pad(OnnxNode *n) {
  /* Some exporters write an empty text for the default. */
  if (!*string_attribute(n, "auto_pad", ""))
    return EXPLICIT_PADS;
  return choice_attribute(n, "auto_pad", CHOICES("NOTSET", "SAME_UPPER", "SAME_LOWER", "VALID"));
}

static void read_sizes(OnnxNode *n, const char *name, int count, int64_t least, int64_t *sizes) {
  if (!ints_attribute(n, name).count)
    return;
  const int64_t *values = ints_of_length(n, name, count);
  for (int i = 0; i < count; i++) {
    expect(n->r, values[i] >= least && values[i] <= MAX_TENSOR_ELEMENTS,
           "`%s` has the value %" PRId64 ", which is out of range", name, values[i]);
    sizes[i] = values[i];
  }
}

Window read_window(OnnxNode *n, Shape kernel) {
  Window window = plain_window(n->r, kernel.rank);
  int64_t pads[2 * MAX_WINDOW_RANK] = {0};
  memcpy(window.kernel, kernel.sizes, sizeof *window.kernel * (size_t)window.rank);
  read_sizes(n, "kernel_shape", window.rank, 1, window.kernel);
  read_sizes(n, "strides", window.rank, 1, window.stride);
  read_sizes(n, "dilations", window.rank, 1, window.dilation);
  read_sizes(n, "pads", 2 * window.rank, 0, pads);
  for (int d = 0; d < window.rank; d++) {
    expect(n->r, window.kernel[d] == kernel.sizes[d], "`kernel_shape` is not the weights' shape");
    expect(n->r, window.kernel[d] > 0 && window.kernel[d] <= MAX_TENSOR_ELEMENTS,
           "its kernel cannot have the size %" PRId64, window.kernel[d]);
    window.before[d] = pads[d];
    window.after[d] = pads[window.rank + d];
  }
  return window;
}

Window read_sliding_window(OnnxNode *n, Shape kernel, Value image) {
  expect_rank(image, "its input", kernel.rank + 2);
  Window window = read_window(n, kernel);
  AutoPad mode = read_auto_pad(n);
  for (int d = 0; mode != EXPLICIT_PADS && d < window.rank; d++)
    window.before[d] = window.after[d] = 0;
  if (mode == SAME_UPPER || mode == SAME_LOWER)
    pad_to_same(&window, image, mode == SAME_LOWER);
  return window;
}

int64_t window_span(const Window *window, int d) {
  return (window->kernel[d] - 1) * window->dilation[d] + 1;
}

ValueList window_taps(Value image, Window window, Value filler) {
  int64_t count = 1;
  for (int d = 0; d < MAX_WINDOW_RANK; d++) {
    count *= window.kernel[d];
    expect(image->r, count <= MAX_UNROLLED_TAPS, "its kernel has more than %d elements",
           MAX_UNROLLED_TAPS);
  }
  ValueList taps = {0};
  for (int64_t i = 0; i < count; i++) {
    int64_t tap[MAX_WINDOW_RANK], rest = i;
    for (int d = MAX_WINDOW_RANK - 1; d >= 0; rest /= window.kernel[d--])
      tap[d] = rest % window.kernel[d];
    PUSH(image->r->c, taps, window_tap(image, window, tap, filler));
  }
  return taps;
}
