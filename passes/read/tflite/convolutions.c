/* Convolutions, plain and transposed, in floats, with quantized weights, and in integers. */
#include "read/tflite/fixed_point.h"
#include "read/tflite/tflite.h"

typedef struct {
  Value (*apply)(Value image, Value filter, Value bias, Window window, int64_t groups);
  const Tensor *image, *filter;
  int channel_axis; /* of the filter */
  Value bias;
  Window window;
  int64_t groups;
  bool asymmetric;  /* how a hybrid one quantizes its input */
  bool narrow_sums; /* of i16, as if in 32 bits */
} Convolution;

static Value sums_of(const Convolution *c, Value image, Value filter, Value bias) {
  const Value zero = filter->zero;
  if (c->channel_axis)
    filter = transpose(filter, SHAPE(3, 1, 2, 0));
  return c->apply(image, zero ? with_zero(filter, zero) : filter, bias, c->window, c->groups);
}

static Value hybrid(const Op *op, const Convolution *c) {
  const Value x = c->image->value, filter = hybrid_weights(c->filter);
  const Value scales = constant_numbers(op->r, F32, SHAPE(dim(filter, c->channel_axis)),
                                        channel_scales(op, c->filter, c->channel_axis));
  const Dynamic q = quantize_by_range(x, all_axes(x) & ~1U, c->asymmetric);
  ValueList parts = {0};
  if (!q.zero)
    PUSH(op->r->c, parts, sums_of(c, q.integers, filter, NULL));
  for (int64_t b = 0; q.zero && b < dim(x, 0); b++) {
    charge(op->frame->model, 256);
    const Value image = with_zero(slice(q.integers, 0, b, 1, 1), slice(q.zero, 0, b, 1, 1));
    PUSH(op->r->c, parts, sums_of(c, image, filter, NULL));
  }
  const Value y = multiply(cast(concat(parts, 0), F32), multiply(q.scale, scales));
  return c->bias ? add(y, c->bias) : y;
}

static Value in_integers(const Op *op, const Convolution *c) {
  const Tensor *x = quantized(op, c->image), *y = quantized(op, out(op));
  Value sums = sums_of(c, integer_operand(op, x), integer_operand(op, c->filter),
                       integer_bias(x->value, c->bias));
  if (c->narrow_sums)
    sums = cast(sums, I32);
  const double *scales = channel_scales(op, c->filter, c->channel_axis);
  const int64_t count = smaller((int64_t)c->filter->scales.count, dim(sums, -1));
  Multiplier *by = NEW(op->r->c, Multiplier, count);
  for (int64_t i = 0; i < count; i++) {
    const double product = x->scale * scales[i];
    by[i] = multiplier_of(op->r, (x->element == U8 ? (float)product : product) / y->scale);
  }
  return scale_channels(sums, by, count, 0, y->zero, x->element);
}

static Value convolution(const Op *op, const Convolution *c) {
  if (!is_float(c->image->value))
    return in_integers(op, c);
  return is_float(c->filter->value) ? sums_of(c, c->image->value, c->filter->value, c->bias)
                                    : hybrid(op, c);
}

static bool has_narrow_sums(Op *op) {
  return element_of_code(option(op, "quantized_bias_type")) == I32;
}

static bool scales_vary(const Tensor *filter) {
  for (int64_t i = 1; i < (int64_t)filter->scales.count; i++)
    if (float_at(filter->scales, i) != float_at(filter->scales, 0))
      return true;
  return false;
}

Value read_conv(Op *op) {
  const Value x = ranked_value(op, 0, 4), filter = ranked_value(op, 1, 4);
  const int64_t groups = dim(x, 3) / larger(dim(filter, 3), 1);
  const Convolution c = {.apply = convolve,
                         .image = in(op, 0),
                         .filter = in(op, 1),
                         .bias = optional_value(op, 2),
                         .window = window_of(op, x, filter->shape.sizes + 1, true),
                         .groups = groups,
                         .asymmetric = groups > 1 || scales_vary(in(op, 1)),
                         .narrow_sums = has_narrow_sums(op)};
  return activated_sums(op, convolution(op, &c));
}

Value read_depthwise_conv(Op *op) {
  const Value x = ranked_value(op, 0, 4), filter = ranked_value(op, 1, 4);
  pass_over_option(op, "depth_multiplier"); /* the shapes decide */
  const Convolution c = {.apply = convolve,
                         .image = in(op, 0),
                         .filter = in(op, 1),
                         .channel_axis = 3,
                         .bias = optional_value(op, 2),
                         .window = window_of(op, x, filter->shape.sizes + 1, true),
                         .groups = dim(x, 3),
                         .asymmetric = true};
  expect(op->r, dim(filter, 0) == 1, "the first size of its filter must be 1");
  return activated_sums(op, convolution(op, &c));
}

Value read_conv_3d(Op *op) {
  const Value x = ranked_value(op, 0, 5), filter = ranked_value(op, 1, 5);
  const Window window = window_of(op, x, filter->shape.sizes, true);
  return activated_sums(op, convolve(x, move_axis(filter, 4, 0), optional_value(op, 2), window, 1));
}

/* Crops the end of the full result, so that it has the spatial sizes of `shape`. */
static Window fitted(Window window, Value x, Shape shape) {
  for (int d = 0; d < window.rank; d++) {
    const int64_t span = (window.kernel[d] - 1) * window.dilation[d] + 1;
    const int64_t full = (dim(x, d + 1) - 1) * window.stride[d] + span;
    window.after[d] = full - window.before[d] - shape.sizes[d + 1];
  }
  return window;
}

/* The padding is that of the convolution whose input has the shape of this one's result. */
static Window transposed_window(Op *op, Value x, const int64_t *kernel, int64_t channels) {
  const Shape shape = list_of(value_in(op, 0), "its output's shape");
  expect(op->r,
         shape.rank == rank_of(x) && shape.sizes[0] == dim(x, 0) &&
             shape.sizes[shape.rank - 1] == channels,
         "its output's shape does not fit its input and its filter");
  return fitted(window_of(op, filled(op->r, F32, shape, 0), kernel, shape.rank == 5), x, shape);
}

Value read_transpose_conv(Op *op) {
  const Value x = ranked_value(op, 2, 4), filter = ranked_value(op, 1, 4);
  const Convolution c = {.apply = convolve_transposed,
                         .image = in(op, 2),
                         .filter = in(op, 1),
                         .bias = optional_value(op, 3),
                         .window =
                             transposed_window(op, x, filter->shape.sizes + 1, dim(filter, 0)),
                         .groups = 1,
                         .asymmetric = true,
                         .narrow_sums = has_narrow_sums(op)};
  return activated_sums(op, convolution(op, &c));
}

Value read_conv_3d_transpose(Op *op) {
  const Value x = ranked_value(op, 2, 5), filter = ranked_value(op, 1, 5);
  const Window window = transposed_window(op, x, filter->shape.sizes, dim(filter, 3));
  return activated_sums(
      op, convolve_transposed(x, move_axis(filter, 3, 0), optional_value(op, 3), window, 1));
}

/* MediaPipe's. Its options are three words: the padding, and the strides across and down. */
Value read_transpose_conv_bias(Op *op) {
  enum { SAME = 1, VALID };
  const Value x = ranked_value(op, 0, 4), filter = ranked_value(op, 1, 4);
  const Bytes bytes = custom_options(op);
  const Vector words = {op->table.file, bytes.data, bytes.size / 4, I32};
  expect(op->r, words.count == 3 && (integer_at(words, 0) == SAME || integer_at(words, 0) == VALID),
         "its options are not a padding and two strides");
  Window window = plain_window(op->r, 2);
  for (int d = 0; d < 2; d++) {
    window.stride[d] = integer_at(words, 2 - d);
    expect(op->r, window.stride[d] > 0, "its strides must be positive");
    const int64_t excess = dim(filter, d + 1) - (dim(x, d + 1) - 1) % window.stride[d] - 1;
    const int64_t cropped = integer_at(words, 0) == SAME ? larger(excess, 0) : 0;
    window.before[d] = cropped / 2, window.after[d] = cropped - cropped / 2;
  }
  return convolve_transposed(x, filter, value_in(op, 2), window, 1);
}
