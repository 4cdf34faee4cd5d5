/* Every convolution, and matmul, becomes one kind of convolution whose weights are a matrix,
   [taps][output channels], and then an addition of the bias. Pools slide the same window. */
#include "import/import.h"

static int64_t parameter(Import *im, const char *name, int index, int64_t least) {
  const int64_t value = get_attribute(im->op, name).ptr ? get_element(im->op, name, index) : 1;
  if (value < least || value > MAX_WINDOW_PARAMETER)
    fail(im->c, "'%s' needs %s values from %" PRId64 " to %d", name_of(im->op), name, least,
         MAX_WINDOW_PARAMETER);
  return value;
}

/* How many places a window takes along spatial axis `axis`. */
static int64_t slide(Import *im, int axis, int64_t size, int64_t kernel) {
  const int64_t room = size + parameter(im, "pad", 2 * axis, 0) +
                       parameter(im, "pad", 2 * axis + 1, 0) -
                       ((kernel - 1) * parameter(im, "dilation", axis, 1) + 1);
  require(im, kernel > 0 && room >= 0, "a kernel that fits in its padded input");
  return room / parameter(im, "stride", axis, 1) + 1;
}

static Layer layer_over(const Shape *image) {
  Layer layer = empty_layer();
  layer.batch = image->sizes[0];
  layer.in_h = image->sizes[1];
  layer.in_w = image->sizes[2];
  layer.out_c = layer.in_c = image->sizes[3];
  return layer;
}

/* `axis` is where height comes among the operator's spatial axes. */
static Layer sliding_layer(Import *im, const Shape *image, int axis, int64_t height,
                           int64_t width) {
  Layer layer = layer_over(image);
  layer.kernel_h = height;
  layer.kernel_w = width;
  layer.stride_h = parameter(im, "stride", axis, 1);
  layer.stride_w = parameter(im, "stride", axis + 1, 1);
  layer.dilation_h = height > 1 ? parameter(im, "dilation", axis, 1) : 1;
  layer.dilation_w = width > 1 ? parameter(im, "dilation", axis + 1, 1) : 1;
  layer.pad_top = parameter(im, "pad", 2 * axis, 0);
  layer.pad_left = parameter(im, "pad", 2 * axis + 2, 0);
  layer.out_h = slide(im, axis, layer.in_h, height);
  layer.out_w = slide(im, axis + 1, layer.in_w, width);
  return layer;
}

static Shape output_shape(Import *im, const Layer *layer) {
  const Shape shape = SHAPE(layer->batch, layer->out_h, layer->out_w, layer->out_c);
  shape_count(im->c, &shape);
  return shape;
}

/* The operand's numbers, less its zero point. A constant one goes to `kept`, if that is given. */
static MlirValue centred(Import *im, int index, int zero_index, int32_t *kept) {
  Compilation *c = im->c;
  const Tensor x = input(im, index), zero = input(im, zero_index);
  const MlirValue numbers = numeric(c, x);
  int64_t value = 0;
  require(im, x.element != I1 && count_of(zero.flat) == 1, "numbers, and one zero point each");
  if (elements[x.element].is_float)
    return numbers;
  if (constant_integer(zero, &value) && (value == 0 || (kept && value == (int32_t)value))) {
    if (kept)
      *kept = (int32_t)value;
    return numbers;
  }
  const Shape scalar = {0};
  return compute(c, "sub", VALUES(numbers, broadcast(c, numeric(c, zero), &scalar, &x.shape)));
}

static MlirValue convolve(Import *im, Layer *layer, MlirValue x, MlirValue weights) {
  const bool is_float = element_of(x) == F32;
  require(im, is_float == (element_of(weights) == F32), "all floats or all integers");
  require(im,
          count_of(weights) ==
              tap_count(layer) * layer->out_c * (layer->weight_batch_stride ? layer->batch : 1),
          "weights with as many channels as its input");
  output_shape(im, layer);
  layer->out_type = is_float ? F32 : elements[result_element(im)].storage == I64 ? I64 : I32;
  layer->fused = is_float && !im->c->options.unfused;
  /* The order of a float sum decides its bits, so it is chosen here, for every path alike. */
  const bool has_fixed_floats = is_float && input(im, 1).is_constant && !layer->weight_batch_stride;
  if (has_fixed_floats)
    layer->ways = ways_of_float_sum(layer);
  const MlirValue sums = build_conv(im->c, *layer, x, weights);
  /* With a local bound, an output's error may depend only on its own window. */
  const MlirAttribute local = get_attribute(im->op, "local_bound");
  if (has_fixed_floats && !input(im, 0).is_constant && !(local.ptr && mlirBoolAttrGetValue(local)))
    set_int(producer(sums), "transformable", 1);
  return sums;
}

static void define_with_bias(Import *im, MlirValue sums, Shape shape) {
  const Tensor bias = input_of_rank(im, 2, 1);
  const MlirValue spread = broadcast(im->c, numeric(im->c, bias), &bias.shape, &shape);
  define_numeric(im, compute(im->c, "add", VALUES(sums, spread)), shape);
}

void lower_conv2d(Import *im) {
  const Shape image = input_of_rank(im, 0, 4).shape, filter = input_of_rank(im, 1, 4).shape;
  Layer layer = sliding_layer(im, &image, 0, filter.sizes[1], filter.sizes[2]);
  layer.out_c = filter.sizes[0];
  const MlirValue x = centred(im, 0, 3, &layer.in_zero);
  const MlirValue weights = permute(im->c, centred(im, 1, 4, NULL), &filter, (int[]){1, 2, 3, 0});
  define_with_bias(im, convolve(im, &layer, x, weights), output_shape(im, &layer));
}

/* With a multiplier, each channel is repeated; but a lone channel is an ordinary convolution. */
void lower_depthwise_conv2d(Import *im) {
  const Shape image = input_of_rank(im, 0, 4).shape, filter = input_of_rank(im, 1, 4).shape;
  require(im, filter.sizes[2] == image.sizes[3], "weights with as many channels as its input");
  Layer layer = sliding_layer(im, &image, 0, filter.sizes[0], filter.sizes[1]);
  layer.out_c = layer.in_c * filter.sizes[3];
  MlirValue x = centred(im, 0, 3, &layer.in_zero);
  if (layer.in_c > 1) {
    x = broadcast(im->c, x, &SHAPE(count_of(x), 1), &SHAPE(count_of(x), filter.sizes[3]));
    layer.in_c = layer.out_c;
    layer.depthwise = true;
  }
  define_with_bias(im, convolve(im, &layer, x, centred(im, 1, 4, NULL)), output_shape(im, &layer));
}

/* The slices that a window spans in depth become further channels of one image. */
void lower_conv3d(Import *im) {
  Compilation *c = im->c;
  Shape volume = input_of_rank(im, 0, 5).shape;
  const Shape filter = input_of_rank(im, 1, 5).shape;
  const int64_t *size = volume.sizes, slices = filter.sizes[1];
  const int64_t depth = slide(im, 0, size[1], slices);
  const Shape images = SHAPE(size[0] * depth, size[2], size[3], slices * size[4]);
  shape_count(c, &images);
  Layer layer = sliding_layer(im, &images, 1, filter.sizes[2], filter.sizes[3]);
  layer.out_c = filter.sizes[0];

  MlirValue x = centred(im, 0, 3, &layer.in_zero);
  x = pad_axis(c, x, &volume, 1, parameter(im, "pad", 0, 0), parameter(im, "pad", 1, 0),
               build_splat(c, element_of(x), 1, (Scalar){.i = layer.in_zero}));
  Access access = {0};
  add_dimension(&access, size[0], stride_of(&volume, 0));
  add_dimension(&access, depth, parameter(im, "stride", 0, 1) * stride_of(&volume, 1));
  add_dimension(&access, size[2] * size[3], size[4]);
  add_dimension(&access, slices, parameter(im, "dilation", 0, 1) * stride_of(&volume, 1));
  add_dimension(&access, size[4], 1);
  const MlirValue weights = permute(c, centred(im, 1, 4, NULL), &filter, (int[]){2, 3, 1, 4, 0});
  define_with_bias(im, convolve(im, &layer, build_view(c, x, &access), weights),
                   SHAPE(size[0], depth, layer.out_h, layer.out_w, layer.out_c));
}

/* A convolution with the kernel turned round, over an input whose pixels are spread apart. */
void lower_transpose_conv2d(Import *im) {
  const Shape image = input_of_rank(im, 0, 4).shape, filter = input_of_rank(im, 1, 4).shape;
  int64_t pads[4];
  for (int i = 0; i < 4; i++)
    pads[i] = parameter(im, "out_pad", i, 1 - filter.sizes[1 + i / 2]);
  Layer layer = layer_over(&image);
  layer.out_c = filter.sizes[0];
  layer.kernel_h = filter.sizes[1];
  layer.kernel_w = filter.sizes[2];
  layer.upsample_h = parameter(im, "stride", 0, 1);
  layer.upsample_w = parameter(im, "stride", 1, 1);
  layer.pad_top = layer.kernel_h - 1 + pads[0];
  layer.pad_left = layer.kernel_w - 1 + pads[2];
  layer.out_h = (layer.in_h - 1) * layer.upsample_h + pads[0] + pads[1] + layer.kernel_h;
  layer.out_w = (layer.in_w - 1) * layer.upsample_w + pads[2] + pads[3] + layer.kernel_w;

  const int64_t taps = layer.kernel_h * layer.kernel_w, channels = filter.sizes[3];
  Access turned = {.offset = (taps - 1) * channels};
  add_dimension(&turned, taps, -channels);
  add_dimension(&turned, channels, 1);
  add_dimension(&turned, layer.out_c, taps * channels);
  const MlirValue x = centred(im, 0, 3, &layer.in_zero);
  const MlirValue weights = build_view(im->c, centred(im, 1, 4, NULL), &turned);
  define_with_bias(im, convolve(im, &layer, x, weights), output_shape(im, &layer));
}

void lower_matmul(Import *im) {
  const Shape a = input_of_rank(im, 0, 3).shape, b = input_of_rank(im, 1, 3).shape;
  require(im, a.sizes[0] == b.sizes[0] && a.sizes[2] == b.sizes[1], "shapes NxHxC and NxCxW");
  Layer layer = layer_over(&SHAPE(a.sizes[0], a.sizes[1], 1, a.sizes[2]));
  layer.out_h = layer.in_h;
  layer.out_c = b.sizes[2];
  layer.weight_batch_stride = layer.batch == 1 ? 0 : stride_of(&b, 0);
  const MlirValue x = centred(im, 0, 2, &layer.in_zero);
  define_numeric(im, convolve(im, &layer, x, centred(im, 1, 3, NULL)),
                 SHAPE(a.sizes[0], a.sizes[1], b.sizes[2]));
}

void lower_pool(Import *im) {
  Compilation *c = im->c;
  const Tensor image = input_of_rank(im, 0, 4);
  Layer layer = sliding_layer(im, &image.shape, 0, parameter(im, "kernel", 0, 1),
                              parameter(im, "kernel", 1, 1));
  for (int i = 0; i < 4; i++)
    require(im, parameter(im, "pad", i, 0) < parameter(im, "kernel", i / 2, 1),
            "padding that is smaller than its kernel");
  const Shape shape = output_shape(im, &layer);
  const bool averages = im->row->combiner == mlgo_sum;
  const MlirValue x = averages ? centred(im, 0, 1, &layer.in_zero) : numeric(c, image);
  layer.out_type = layer.type = element_of(x);
  layer.combiner = combiner_of(im, element_of(x));
  require(im, layer.type != I1 && layer.type != I64 && layer.in_h && layer.in_w,
          "an image of floats, or of integers of at most 32 bits");
  if (!averages || layer.type == F32) {
    define_numeric(im, result(build_layer(c, "mlgo.pool", &layer, VALUES(x))), shape);
    return;
  }
  /* The kernel adds a constant zero point itself, and saturates as it stores. */
  const Element to = result_element(im);
  int64_t zero = 0;
  const bool direct = constant_integer(input(im, 2), &zero) && (to == I8 || to == I16);
  require(im, !elements[to].is_float && count_of(input(im, 2).flat) == 1, "an integer result");
  layer.out_zero = direct ? (int32_t)zero : 0;
  layer.out_type = direct ? to : I32;
  MlirValue means = result(build_layer(c, "mlgo.pool", &layer, VALUES(x)));
  if (!direct)
    means = compute(c, "add",
                    VALUES(means, broadcast(c, numeric(c, input(im, 2)), &(Shape){0}, &shape)));
  define_stored(im, saturate(c, means, to), shape);
}
