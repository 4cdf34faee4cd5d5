/* Pools, and the operators that put their windows back. */
#include "read/onnx/layers/layers.h"

#include <math.h>

static Shape read_kernel_shape(OnnxNode *n, Value image) {
  Shape kernel = spatial_sizes(image);
  const int64_t *sizes = ints_of_length(n, "kernel_shape", kernel.rank);
  for (int d = 0; d < kernel.rank; d++)
    kernel.sizes[d] = sizes[d];
  return kernel;
}

/* `ceil_mode` adds a last, partial window, unless that would start past the image. */
static Window read_pool_window(OnnxNode *n, Value image) {
  Window window = read_sliding_window(n, read_kernel_shape(n, image), image);
  if (!flag_attribute(n, "ceil_mode", false))
    return window;
  for (int d = 0; d < window.rank; d++) {
    int64_t end = window.before[d] + dim(image, d + 1), stride = window.stride[d];
    int64_t slack = end + window.after[d] - window_span(&window, d);
    int64_t last_start = (slack + stride - 1) / stride * stride;
    if (last_start >= end)
      last_start -= stride;
    if (last_start > slack)
      window.overhang[d] = last_start - slack;
    else if (last_start + stride <= slack)
      window.after[d] = larger(0, window.after[d] - (slack - last_start));
  }
  return window;
}

/* A channels-last image of each element's index in [batch][channels][spatial axes]. */
static Value positions_in(Value image, bool column_major) {
  int rank = rank_of(image);
  Value positions = integer_scalar(image->r, I32, 0);
  for (int i = 0; i < rank; i++) {
    int axis = i == 0 ? 0 : i == 1 ? rank - 1 : column_major ? rank - i : i - 1;
    positions = add(scaled(positions, (double)dim(image, axis)),
                    iota(image->r, I32, dim(image, axis), axis, rank));
  }
  return positions;
}

static Value positions_of_maxima(Value image, Window window, Value maxima, bool column_major) {
  Value nowhere = integer_scalar(image->r, I32, -1), found = nowhere;
  ValueList values = window_taps(image, window, NULL);
  ValueList positions = window_taps(positions_in(image, column_major), window, nowhere);
  for (size_t i = values.count; i--;) {
    Value wins = binary(EQUAL, values.items[i], maxima);
    if (is_float(image))
      wins = binary(OR, wins, unary(IS_NAN, values.items[i]));
    wins = binary(AND, wins, binary(GREATER, positions.items[i], nowhere));
    found = where(wins, positions.items[i], found);
  }
  return cast(found, I64);
}

static void read_max_pool(OnnxNode *n) {
  Value image = channels_last(onnx_input(n, 0));
  Window window = read_pool_window(n, image);
  bool column_major = flag_attribute(n, "storage_order", false);
  Value maxima = max_pool(image, window);
  onnx_output(n, 0, channels_first(maxima));
  if (wants_output(n, 1))
    onnx_output(n, 1, channels_first(positions_of_maxima(image, window, maxima, column_major)));
}

/* What `ceil_mode` adds never counts, in ONNX Runtime as in PyTorch. ONNX's own evaluator counts it
   if there is no `pads`. For dilated windows, which PyTorch lacks, nothing settles who is right. */
Value average_pool_of(OnnxNode *n, Value image) {
  Window window = read_pool_window(n, image);
  bool counts_padding = flag_attribute(n, "count_include_pad", false);
  for (int d = 0; counts_padding && !has_attribute(n, "pads") && d < window.rank; d++)
    expect(
        n->r, !window.overhang[d] || window.dilation[d] == 1,
        "runtimes disagree on whether a dilated window counts what `ceil_mode` adds; set `pads`, "
        "even to zeros, to leave that out");
  return average_pool(image, window, counts_padding);
}

static void read_average_pool(OnnxNode *n) {
  onnx_output(n, 0, channels_first(average_pool_of(n, channels_last(onnx_input(n, 0)))));
}

static void read_global_pool(OnnxNode *n) {
  Value x = onnx_input(n, 0);
  onnx_output(n, 0, reduce(n->row->variant, x, axes_from(x, 2), true));
}

enum { SLIDING, GLOBAL };

static void read_lp_pool(OnnxNode *n) {
  Value x = unary(ABS, onnx_input(n, 0));
  double p = (double)int_attribute(n, "p", 2);
  expect(n->r, p > 0, "`p` must be positive");
  Value powers = p == 1 ? x : p == 2 ? multiply(x, x) : with_scalar(POWER, x, p), sums;
  if (n->row->variant == GLOBAL) {
    sums = reduce(SUM, powers, axes_from(x, 2), true);
  } else {
    Value image = channels_last(powers);
    sums = channels_first(sum_pool(image, read_pool_window(n, image)));
  }
  onnx_output(n, 0, p == 1 ? sums : p == 2 ? unary(SQRT, sums) : with_scalar(POWER, sums, 1 / p));
}

static void read_max_unpool(OnnxNode *n) {
  Value x = onnx_input(n, 0), positions = onnx_input(n, 1), wanted = optional_input(n, 2);
  expect_shape(positions, "its indices", x->shape);
  Window window = read_window(n, read_kernel_shape(n, channels_last(x)));
  Shape shape = x->shape;
  for (int d = 0; d < window.rank; d++)
    shape.sizes[d + 2] = (dim(x, d + 2) - 1) * window.stride[d] + window_span(&window, d) -
                         window.before[d] - window.after[d];
  if (wanted)
    shape = list_of(wanted, "its output shape");
  Value zeros = flatten(filled(n->r, x->element, shape, 0));
  onnx_output(n, 0,
              reshape(scatter_elements(zeros, flatten(positions), flatten(x), 0, LAST), shape));
}

static void read_col2im(OnnxNode *n) {
  Compilation *c = n->r->c;
  Value columns = onnx_input(n, 0);
  Shape sizes = list_of(onnx_input(n, 1), "its image shape");
  Window window = read_window(n, list_of(onnx_input(n, 2), "its block shape"));
  expect(n->r, sizes.rank == window.rank, "its image and its blocks differ in rank");
  expect_rank(columns, "its input", 3);

  /* Where each element of a channel's columns goes. Padding goes to a spare place at the end. */
  Shape plane = SHAPE(1);
  append_sizes(c, &plane, &sizes, 0, sizes.rank);
  append_size(c, &plane, 1);
  int64_t pixels = shape_count(c, &plane);
  ValueList taps = window_taps(reshape(iota(n->r, I32, pixels, 0, 1), plane), window,
                               integer_scalar(n->r, I32, pixels));
  int64_t batch = dim(columns, 0), channels = dim(columns, 1) / (int64_t)taps.count;
  expect_shape(columns, "its input",
               SHAPE(batch, channels * (int64_t)taps.count, size_of(taps.items[0])));
  Value places = reshape(stack(taps, 0), SHAPE(-1, 1));

  Value updates = move_axis(reshape(columns, SHAPE(batch * channels, size_of(places))), 1, 0);
  Value zeros = filled(n->r, columns->element, SHAPE(pixels + 1, batch * channels), 0);
  Value sums = slice(scatter_nd(zeros, places, updates, SUM), 0, 0, pixels, 1);
  Shape shape = SHAPE(batch, channels);
  append_sizes(c, &shape, &sizes, 0, sizes.rank);
  onnx_output(n, 0, reshape(move_axis(sums, 1, 0), shape));
}

/* [regions][bins][size]: which pixels along one axis of the image lie in each bin. */
static Value bin_masks(Value corners, int d, int64_t bins, int64_t size) {
  Value start = along_axis(element_at(corners, 1, 2 - d), 0, 3);
  Value end = along_axis(element_at(corners, 1, 4 - d), 0, 3);
  Value step = with_scalar(DIVIDE, clamp(with_scalar(ADD, subtract(end, start), 1), 1, INFINITY),
                           (double)bins);
  Value bin = iota(corners->r, F32, bins, 1, 3);
  Value pixel = subtract(iota(corners->r, F32, size, 2, 3), start);
  return binary(AND, binary(GREATER_EQUAL, pixel, unary(FLOOR, multiply(bin, step))),
                binary(LESS, pixel, unary(CEIL, multiply(with_scalar(ADD, bin, 1), step))));
}

/* Takes a region's image number and its two masks. An empty bin gives 0. */
static ValueList pool_region(void *images, ValueList arguments) {
  Value y = gather(*(Value *)images, arguments.items[0], 0, 0), is_filled[2];
  for (int d = 0; d < 2; d++) {
    Value mask = arguments.items[1 + d];
    Value rows = insert_axis(move_axis(y, 1, 2), 2);
    y = reduce(LARGEST, where(mask, rows, scalar_like(y, -INFINITY)), 1U << 3, false);
    is_filled[d] = along_axis(reduce(ANY, mask, 1U << 1, false), d, 2);
  }
  return lasting(VALUE_LIST(where(binary(AND, is_filled[0], is_filled[1]), y, scalar_like(y, 0))));
}

static void read_max_roi_pool(OnnxNode *n) {
  Value x = onnx_input(n, 0), rois = onnx_input(n, 1);
  const int64_t *bins = ints_of_length(n, "pooled_shape", 2);
  expect_rank(x, "its input", 4);
  expect_shape(rois, "its regions", SHAPE(dim(rois, 0), 5));
  Value corners = unary(ROUND_AWAY, scaled(rois, float_attribute(n, "spatial_scale", 1)));
  ValueList regions =
      VALUE_LIST(cast(element_at(rois, 1, 0), I32), bin_masks(corners, 0, bins[0], dim(x, 2)),
                 bin_masks(corners, 1, bins[1], dim(x, 3)));
  onnx_output(
      n, 0,
      scan(n->r, dim(rois, 0), false, (ValueList){0}, regions, pool_region, (void *)&x).items[0]);
}

const OnnxOperator onnx_pools[] = {
    {"AveragePool", 1, read_average_pool, 0, IN_F32},
    {"Col2Im", 18, read_col2im, 0, IN_F32},
    {"GlobalAveragePool", 1, read_global_pool, MEAN, IN_F32},
    {"GlobalLpPool", 2, read_lp_pool, GLOBAL, IN_F32},
    {"GlobalMaxPool", 1, read_global_pool, LARGEST, IN_F32 | KEEPS_QUANTIZATION},
    {"LpPool", 2, read_lp_pool, SLIDING, IN_F32},
    {"MaxPool", 1, read_max_pool, 0, IN_F32 | KEEPS_QUANTIZATION},
    {"MaxRoiPool", 1, read_max_roi_pool, 0, IN_F32},
    {"MaxUnpool", 9, read_max_unpool, 0, 0},
    {0},
};
