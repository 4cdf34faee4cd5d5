/* The windows of convolutions, and pools. */
#include "read/tflite/tflite.h"

#include <float.h>

Window window_of(Op *op, Value image, const int64_t *kernel, bool is_dilated) {
  enum { SAME, VALID };
  Compilation *c = op->r->c;
  Window window = plain_window(op->r, rank_of(image) - 2);
  for (int d = 0; d < window.rank; d++) {
    const char axis = "dhw"[d + 3 - window.rank];
    window.kernel[d] = kernel[d];
    window.stride[d] = option(op, format(c, "stride_%c", axis));
    if (is_dilated)
      window.dilation[d] = option(op, format(c, "dilation_%c_factor", axis));
    expect(op->r, kernel[d] > 0 && window.stride[d] > 0 && window.dilation[d] > 0,
           "its window's sizes, strides and dilations must be positive");
  }
  const int64_t padding = option(op, "padding");
  expect(op->r, padding == SAME || padding == VALID, "its padding is neither SAME nor VALID");
  if (padding == SAME)
    pad_to_same(&window, image, false);
  return window;
}

static Window pool_window(Op *op) {
  const int64_t kernel[] = {option(op, "filter_height"), option(op, "filter_width")};
  return window_of(op, ranked_value(op, 0, 4), kernel, false);
}

/* LiteRT's loop skips NaN. For a small window with no padding, one pass over its taps does the
 * same. */
static Value float_max_pool(Value x, Window window) {
  enum { MOST_TAPS = 9 };
  const int64_t taps = window.kernel[0] * window.kernel[1];
  const bool is_padded = window.before[0] || window.after[0] || window.before[1] || window.after[1];
  const Value pooled = taps > MOST_TAPS || is_padded ? max_number_pool(x, window) : NULL;
  if (pooled)
    return without_nan(LARGEST, pooled, -FLT_MAX);
  if (taps > MOST_TAPS)
    return max_pool(without_nan(LARGEST, x, -FLT_MAX), window);
  const Value least = scalar_like(x, -FLT_MAX);
  Value y = least;
  for (int64_t i = 0; i < taps; i++) {
    const Value tap =
        window_tap(x, window, (int64_t[]){i / window.kernel[1], i % window.kernel[1]}, least);
    y = where(binary(GREATER, tap, y), tap, y);
  }
  return y;
}

Value read_pool(Op *op) {
  const Window window = pool_window(op);
  const Value x = value_in(op, 0);
  if (op->row->variant == MEAN)
    return activated(op, average_pool(x, window, false));
  return activated(op, is_float(x) ? float_max_pool(x, window) : max_pool(x, window));
}

Value read_l2_pool(Op *op) {
  const Value x = value_in(op, 0);
  return activated(op, unary(SQRT, average_pool(multiply(x, x), pool_window(op), false)));
}
