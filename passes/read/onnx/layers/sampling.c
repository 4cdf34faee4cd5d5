/* Operators that sample an image at positions that may depend on the inputs. */
#include "read/onnx/layers/layers.h"

#include <math.h>

typedef enum { LINEAR, NEAREST, CUBIC } Interpolation;
typedef enum { ZEROS, BORDER, REFLECTION, REFLECTION_AT_CENTRES } Padding;

/* A pixel, or a row of them, that adds to each sample. All three broadcast together. */
typedef struct {
  Value index, weight, counts;
} Tap;
typedef LIST(Tap) Taps;

static Value is_between(Value x, double low, double high) {
  return binary(AND, with_scalar(GREATER_EQUAL, x, low), with_scalar(LESS_EQUAL, x, high));
}

static Tap tap_at(Value index, Value weight, int64_t size, Padding padding) {
  double last = (double)size - 1;
  Value counts =
      padding == ZEROS ? is_between(index, 0, last) : filled(index->r, I1, SCALAR_SHAPE, 1);
  if (padding >= REFLECTION && size > 1) {
    double gap = padding == REFLECTION, period = 2 * (last + gap);
    index = with_scalar(MODULO, index, period);
    index = binary(MINIMUM, index, subtract(scalar_like(index, period - gap), index));
  }
  return (Tap){cast(clamp(index, 0, last), I32), weight, counts};
}

static Value polynomial(Value x, const double coefficients[4]) {
  Value y = scalar_like(x, coefficients[0]);
  for (int i = 1; i < 4; i++)
    y = with_scalar(ADD, multiply(y, x), coefficients[i]);
  return y;
}

static Taps taps_around(Value position, int64_t size, Interpolation mode, Padding padding) {
  Compilation *c = position->r->c;
  Value low = unary(mode == NEAREST ? ROUND : FLOOR, position), one = scalar_like(position, 1);
  Value fraction = subtract(position, low);
  Taps taps = {0};
  if (mode == NEAREST)
    PUSH(c, taps, tap_at(low, one, size, padding));
  if (mode == LINEAR) {
    PUSH(c, taps, tap_at(low, subtract(one, fraction), size, padding));
    PUSH(c, taps, tap_at(add(low, one), fraction, size, padding));
  }
  /* Keys's cubic with a = -0.75, by powers of the fraction. */
  static const double cubics[4][4] = {
      {-0.75, 1.5, -0.75, 0}, {1.25, -2.25, 0, 1}, {-1.25, 1.5, 0.75, 0}, {0.75, -0.75, 0, 0}};
  for (int i = 0; mode == CUBIC && i < 4; i++)
    PUSH(c, taps,
         tap_at(with_scalar(ADD, low, i - 1), polynomial(fraction, cubics[i]), size, padding));
  return taps;
}

/* Samples a channels-last image at `positions`, which has a value for each spatial axis. `batch`
   says which image each sample is of. The weighted pixels are added, or the largest is taken. */
static Value sample(Value image, Value batch, const Value *positions, Interpolation mode,
                    Padding padding, Binary combine) {
  Reader *r = image->r;
  int rank = rank_of(image) - 2;
  expect(r, rank <= MAX_WINDOW_RANK, "it has more than %d spatial axes", MAX_WINDOW_RANK);
  Taps corners = {0};
  PUSH(r->c, corners, (Tap){batch, scalar_like(positions[0], 1), filled(r, I1, SCALAR_SHAPE, 1)});
  for (int d = 0; d < rank; d++) {
    int64_t size = dim(image, d + 1);
    Taps own = taps_around(positions[d], size, mode, padding), earlier = corners;
    corners = (Taps){0};
    for (const Tap *a = earlier.items; a < earlier.items + earlier.count; a++)
      for (const Tap *b = own.items; b < own.items + own.count; b++)
        PUSH(r->c, corners,
             (Tap){add(scaled(a->index, (double)size), b->index), multiply(a->weight, b->weight),
                   binary(AND, a->counts, b->counts)});
  }
  Value pixels = reshape(image, SHAPE(size_between(&image->shape, 0, rank + 1), dim(image, -1)));
  Value result = NULL;
  for (const Tap *tap = corners.items; tap < corners.items + corners.count; tap++) {
    Value term = gather(pixels, tap->index, 0, 0);
    if (mode != NEAREST)
      term = multiply(term, insert_axis(tap->weight, -1));
    if (padding == ZEROS)
      term = where(insert_axis(tap->counts, -1), term, scalar_like(term, 0));
    result = result ? binary(combine, result, term) : term;
  }
  return result;
}

static void read_grid_sample(OnnxNode *n) {
  Value image = channels_last(onnx_input(n, 0)), grid = in_f32(onnx_input(n, 1));
  Interpolation mode = choice_attribute(n, "mode",
                                        n->opset < 20 ? CHOICES("bilinear", "nearest", "bicubic")
                                                      : CHOICES("linear", "nearest", "cubic"));
  Padding padding = choice_attribute(n, "padding_mode", CHOICES("zeros", "border", "reflection"));
  bool aligns = flag_attribute(n, "align_corners", false);
  if (aligns && padding == REFLECTION)
    padding = REFLECTION_AT_CENTRES;
  int rank = rank_of(image) - 2;
  expect(n->r, rank_of(grid) == rank + 2 && dim(grid, 0) == dim(image, 0) && dim(grid, -1) == rank,
         "its grid does not fit its input");
  Value positions[MAX_RANK];
  for (int d = 0; d < rank; d++) {
    Value x = with_scalar(ADD, element_at(grid, -1, rank - 1 - d), 1);
    double size = (double)dim(image, d + 1);
    positions[d] = aligns ? scaled(scaled(x, 0.5), size - 1)
                          : scaled(with_scalar(SUBTRACT, scaled(x, size), 1), 0.5);
  }
  Value y = sample(mode == NEAREST ? image : in_f32(image),
                   iota(n->r, I32, dim(image, 0), 0, rank + 1), positions, mode, padding, ADD);
  onnx_output(n, 0, channels_first(cast(y, image->element)));
}

static void read_affine_grid(OnnxNode *n) {
  Value theta = onnx_input(n, 0);
  Shape size = list_of(onnx_input(n, 1), "its size");
  bool aligns = flag_attribute(n, "align_corners", false);
  int rank = size.rank - 2;
  expect(n->r, rank == 2 || rank == 3, "its size must have 4 or 5 values");
  expect_shape(theta, "theta", SHAPE(size.sizes[0], rank, rank + 1));
  Shape by_image = SHAPE(size.sizes[0], 1, 1, 1, 1);
  by_image.rank = size.rank;
  by_image.sizes[rank + 1] = rank;
  Value grid = reshape(element_at(theta, 2, rank), by_image);
  for (int d = 0; d < rank; d++) {
    double count = (double)size.sizes[d + 2];
    double step = !aligns ? 2 / count : count > 1 ? 2 / (count - 1) : 0;
    Value line =
        with_scalar(ADD, scaled(iota(n->r, F32, size.sizes[d + 2], d + 1, size.rank), step),
                    aligns ? -1 : step / 2 - 1);
    grid = add(grid, multiply(line, reshape(element_at(theta, 2, rank - 1 - d), by_image)));
  }
  onnx_output(n, 0, grid);
}

/* [places][taps]: where each tap of the window lies along axis `d`, before its offset. */
static Value tap_positions(const Window *window, Value image, int d) {
  Reader *r = image->r;
  int rank = window->rank;
  Shape shape = {.rank = 2 * rank};
  for (int i = 0; i < rank; i++) {
    shape.sizes[i] = window_count(window, image, i);
    shape.sizes[rank + i] = window->kernel[i];
  }
  Value places = scaled(iota(r, F32, shape.sizes[d], d, shape.rank), (double)window->stride[d]);
  Value taps =
      scaled(iota(r, F32, window->kernel[d], rank + d, shape.rank), (double)window->dilation[d]);
  return reshape(
      broadcast_to(with_scalar(SUBTRACT, add(places, taps), (double)window->before[d]), shape),
      SHAPE(size_between(&shape, 0, rank), size_between(&shape, rank, shape.rank)));
}

/* The samples under each window are laid side by side, for a convolution of size 1. */
static void read_deform_conv(OnnxNode *n) {
  Compilation *c = n->r->c;
  Value x = onnx_input(n, 0), weights = onnx_input(n, 1), offsets = onnx_input(n, 2);
  Value bias = optional_input(n, 3), mask = optional_input(n, 4);
  Shape kernel = spatial_sizes(channels_last(weights));
  Window window = read_window(n, kernel);
  expect_rank(x, "its input", rank_of(weights));
  int64_t batch = dim(x, 0), groups = int_attribute(n, "offset_group", 1);
  expect(n->r, groups > 0 && dim(x, 1) % groups == 0,
         "`offset_group` does not divide its channels");
  Shape grouped = SHAPE(batch * groups, dim(x, 1) / groups);
  append_sizes(c, &grouped, &x->shape, 2, rank_of(x));
  Value image = channels_last(reshape(x, grouped));

  int64_t taps = shape_count(c, &kernel);
  Shape shape = SHAPE(batch, groups * taps * window.rank);
  for (int d = 0; d < window.rank; d++)
    append_size(c, &shape, window_count(&window, image, d));
  expect_shape(offsets, "its offsets", shape);
  int64_t places = size_between(&shape, 2, shape.rank);
  offsets = move_axis(reshape(offsets, SHAPE(batch * groups, taps, window.rank, places)), 3, 1);
  Value positions[MAX_WINDOW_RANK];
  for (int d = 0; d < window.rank; d++)
    positions[d] = add(element_at(offsets, 3, d), tap_positions(&window, image, d));
  Value samples =
      sample(image, iota(n->r, I32, batch * groups, 0, 3), positions, LINEAR, ZEROS, ADD);
  if (mask)
    samples =
        multiply(samples, move_axis(reshape(mask, SHAPE(batch * groups, taps, places, 1)), 2, 1));

  samples = reshape(samples, SHAPE(batch, groups, places, taps, dim(image, -1)));
  Value columns =
      reshape(transpose(samples, SHAPE(0, 2, 1, 4, 3)), SHAPE(batch, places, dim(x, 1) * taps));
  Value y = convolve(columns, reshape(weights, SHAPE(dim(weights, 0), 1, dim(weights, 1) * taps)),
                     bias, plain_window(n->r, 1), int_attribute(n, "group", 1));
  shape.sizes[1] = dim(weights, 0);
  onnx_output(n, 0, reshape(channels_first(y), shape));
}

/* One axis of RoiAlign's bins. Values broadcast to [regions][rows][columns]. */
typedef struct {
  Value starts, spacing;
  Value samples;       /* to a bin */
  Value first, visits; /* of those, the ones that may lie on the image; `visits` is one i32 */
} Bins;
typedef struct {
  Value image, batch;
  Bins bins[2];
  Binary combine;
} Regions;

static Bins lay_out_bins(OnnxNode *n, Value corners, int d, int64_t size, bool half_pixel) {
  int64_t count = int_attribute(n, d ? "output_width" : "output_height", 1);
  int64_t ratio = int_attribute(n, "sampling_ratio", 0);
  expect(n->r, ratio >= 0 && ratio <= 1024, "`sampling_ratio` must be from 0 to 1024");
  Value start = along_axis(element_at(corners, 1, 1 - d), 0, 3);
  Value length = subtract(along_axis(element_at(corners, 1, 3 - d), 0, 3), start);
  Value bin = with_scalar(DIVIDE, half_pixel ? length : clamp(length, 1, INFINITY), (double)count);
  Bins bins = {.starts = add(start, multiply(iota(n->r, F32, count, d + 1, 3), bin)),
               .samples =
                   ratio ? scalar_like(bin, (double)ratio) : clamp(unary(CEIL, bin), 0, INFINITY),
               .first = scalar_like(bin, 0),
               .visits = integer_scalar(n->r, I32, ratio)};
  bins.spacing = divide(bin, bins.samples);
  if (ratio)
    return bins;
  /* Samples are then over half a pixel apart, so the image bounds the work, whatever the regions.
   */
  Value before_image = divide(subtract(scalar_like(bin, -1), bins.starts), bins.spacing);
  Value last = with_scalar(SUBTRACT, bins.samples, 1);
  bins.first = clamp(binary(MINIMUM, with_scalar(SUBTRACT, unary(FLOOR, before_image), 1), last), 0,
                     INFINITY);
  bins.visits = reduce(LARGEST, cast(clamp(bins.samples, 0, 2 * (double)size + 8), I32),
                       all_axes(bin), false);
  return bins;
}

static ValueList has_samples_left(void *context, ValueList carried) {
  const Bins *bins = ((const Regions *)context)->bins;
  return lasting(
      VALUE_LIST(binary(LESS, carried.items[0], multiply(bins[0].visits, bins[1].visits))));
}

/* Takes one more sample for every bin. */
static ValueList add_sample(void *context, ValueList carried) {
  const Regions *regions = context;
  Value visit = carried.items[0], total = carried.items[1], positions[2];
  Value exists = filled(visit->r, I1, SCALAR_SHAPE, 1), on_image = exists;
  for (int d = 0; d < 2; d++) {
    const Bins *bins = &regions->bins[d];
    double size = (double)dim(regions->image, d + 1);
    Value index =
        add(bins->first, cast(binary(d ? REMAINDER : DIVIDE, visit, regions->bins[1].visits), F32));
    Value at = add(bins->starts, multiply(with_scalar(ADD, index, 0.5), bins->spacing));
    exists = binary(AND, exists, binary(LESS, index, bins->samples));
    on_image = binary(AND, on_image, is_between(at, -1, size));
    positions[d] = clamp(at, 0, size - 1);
  }
  Value value =
      where(insert_axis(on_image, 3),
            sample(regions->image, regions->batch, positions, LINEAR, BORDER, regions->combine),
            scalar_like(total, 0));
  Value combined =
      where(with_scalar(EQUAL, visit, 0), value, binary(regions->combine, total, value));
  return lasting(
      VALUE_LIST(with_scalar(ADD, visit, 1), where(insert_axis(exists, -1), combined, total)));
}

static void read_roi_align(OnnxNode *n) {
  Value rois = onnx_input(n, 1), batch = onnx_input(n, 2);
  expect_rank(onnx_input(n, 0), "its input", 4);
  expect_shape(rois, "its regions", SHAPE(size_of(batch), 4));
  bool averages = !choice_attribute(n, "mode", CHOICES("avg", "max"));
  bool half_pixel = n->opset >= 16 && !choice_attribute(n, "coordinate_transformation_mode",
                                                        CHOICES("half_pixel", "output_half_pixel"));
  Value corners = with_scalar(SUBTRACT, scaled(rois, float_attribute(n, "spatial_scale", 1)),
                              half_pixel ? 0.5 : 0);
  Regions regions = {channels_last(onnx_input(n, 0)), along_axis(cast(batch, I32), 0, 3),
                     .combine = averages ? ADD : MAXIMUM};
  Bins *bins = regions.bins;
  for (int d = 0; d < 2; d++)
    bins[d] = lay_out_bins(n, corners, d, dim(regions.image, d + 1), half_pixel);
  Shape shape =
      SHAPE(size_of(batch), dim(bins[0].starts, 1), dim(bins[1].starts, 2), dim(regions.image, 3));
  Value y =
      repeat_while(n->r, VALUE_LIST(integer_scalar(n->r, I32, 0), filled(n->r, F32, shape, 0)),
                   has_samples_left, add_sample, &regions)
          .items[1];
  if (averages)
    y = divide(y, insert_axis(clamp(multiply(bins[0].samples, bins[1].samples), 1, INFINITY), -1));
  onnx_output(n, 0, channels_first(y));
}

const OnnxOperator onnx_sampling[] = {
    {"AffineGrid", 20, read_affine_grid, 0, IN_F32},
    {"DeformConv", 19, read_deform_conv, 0, IN_F32},
    {"GridSample", 16, read_grid_sample, 0, IN_F32},
    {"RoiAlign", 10, read_roi_align, 0, IN_F32},
    {0},
};
