/* Conv and ConvTranspose. */
#include "read/onnx/layers/layers.h"

Value convolution_sums(OnnxNode *n, const Operands *product) {
  Value image = channels_last(product->x.values), filter = channels_last(product->weights.values);
  Window window = read_sliding_window(n, spatial_sizes(filter), image);
  return channels_first(convolve(with_zero_of(product->x, image),
                                 with_zero_of(product->weights, filter), product->bias, window,
                                 int_attribute(n, "group", 1)));
}

/* A float Conv, channels-last, that a BatchNormalization may ask for again with other weights. */
typedef struct {
  Value image, filter, bias;
  Window window;
  int64_t groups;
} Convolution;

static const Convolution **convolution_of(Value sums) {
  return remember(sums->r->c, sizeof(Convolution *), "convolution %p", (const void *)sums);
}

static void read_conv(OnnxNode *n) {
  Value x = onnx_input(n, 0), weights = onnx_input(n, 1);
  Operands product = plan_product(x, weights, 0, optional_input(n, 2));
  Value y = finish_product(&product, convolution_sums(n, &product), 1);
  if (!product.x.scale && y->element == F32 && weights->is_constant && has_one_user(n)) {
    Convolution *conv = NEW(n->r->c, Convolution, 1);
    *conv = (Convolution){channels_last(x), channels_last(weights), product.bias,
                          .groups = int_attribute(n, "group", 1)};
    conv->window = read_sliding_window(n, spatial_sizes(conv->filter), conv->image);
    *convolution_of(y) = conv;
  }
  onnx_output(n, 0, y);
}

Value rescaled_convolution(Value x, Value factor, Value shift) {
  const Convolution *conv = *convolution_of(x);
  if (!conv || !factor->is_constant || size_of(factor) != dim(x, 1) || size_of(shift) != dim(x, 1))
    return NULL;
  Value filter = multiply(conv->filter, along_axis(factor, 0, rank_of(x)));
  Value bias = plus(flatten(shift), conv->bias ? multiply(conv->bias, flatten(factor)) : NULL);
  return channels_first(convolve(conv->image, filter, bias, conv->window, conv->groups));
}

/* From [inputs][outputs / groups][kernel] to [outputs][kernel][inputs / groups]. */
static Value transposed_filter(Value weights, int64_t groups) {
  Reader *r = weights->r;
  expect(r, groups > 0 && dim(weights, 0) % groups == 0,
         "its %" PRId64 " input channels do not make %" PRId64 " groups", dim(weights, 0), groups);
  int64_t inputs = dim(weights, 0) / groups;
  Shape grouped = SHAPE(groups, inputs), filter = SHAPE(groups * dim(weights, 1));
  append_sizes(r->c, &grouped, &weights->shape, 1, rank_of(weights));
  append_sizes(r->c, &filter, &weights->shape, 2, rank_of(weights));
  append_size(r->c, &filter, inputs);
  return reshape(move_axis(reshape(weights, grouped), 1, -1), filter);
}

static const int64_t *read_output_sizes(OnnxNode *n, int rank) {
  Integers sizes = ints_attribute(n, "output_shape");
  if (!sizes.count)
    return NULL;
  /* It may start with the batch and the channels. */
  return (int)sizes.count == rank + 2 ? sizes.items + 2 : ints_of_length(n, "output_shape", rank);
}

static Window read_transposed_window(OnnxNode *n, Shape kernel, Value image) {
  expect_rank(image, "its input", kernel.rank + 2);
  Window window = read_window(n, kernel);
  AutoPad mode = read_auto_pad(n);
  const int64_t *sizes = read_output_sizes(n, window.rank);
  const int64_t *extras = ints_attribute(n, "output_padding").count
                              ? ints_of_length(n, "output_padding", window.rank)
                              : NULL;
  for (int d = 0; d < window.rank; d++) {
    int64_t extra = extras ? extras[d] : 0, input = dim(image, d + 1);
    int64_t size = sizes ? sizes[d] : input * window.stride[d];
    expect(n->r, smaller(extra, size) >= 0 && larger(extra, size) <= MAX_TENSOR_ELEMENTS,
           "`output_padding` or `output_shape` is out of range");
    if (sizes || mode == SAME_UPPER || mode == SAME_LOWER) {
      int64_t excess = (input - 1) * window.stride[d] + window_span(&window, d) + extra - size;
      window.before[d] = (larger(excess, 0) + (mode != SAME_UPPER)) / 2;
      window.after[d] = excess - window.before[d];
    } else if (mode == NO_PADS) {
      window.before[d] = window.after[d] = 0;
    }
    window.after[d] -= extra;
  }
  return window;
}

/* With several groups, the same scales serve each. */
static Value for_each_group(Value list, int64_t groups) {
  return list && size_of(list) > 1 ? tile(list, SHAPE(groups)) : list;
}

static void read_conv_transpose(OnnxNode *n) {
  Value x = onnx_input(n, 0), weights = onnx_input(n, 1), bias = optional_input(n, 2);
  int64_t groups = int_attribute(n, "group", 1);
  Operands product = plan_product(x, weights, 1, bias);
  Value image = channels_last(product.x.values);
  Value filter = transposed_filter(product.weights.values, groups);
  product.weights.scale = for_each_group(product.weights.scale, groups);
  product.weights.zero = for_each_group(product.weights.zero, groups);
  Value sums = convolve_transposed(with_zero_of(product.x, image),
                                   with_zero_of(product.weights, filter), product.bias,
                                   read_transposed_window(n, spatial_sizes(filter), image), groups);
  onnx_output(n, 0, finish_product(&product, channels_first(sums), 1));
}

const OnnxOperator onnx_convolutions[] = {
    {"Conv", 1, read_conv, 0, IN_F32},
    {"ConvTranspose", 1, read_conv_transpose, 0, IN_F32},
    {0},
};
