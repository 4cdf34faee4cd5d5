/* Resize and Upsample, one axis at a time.

   Sizes and nearest neighbours are worked out in f32, as ONNX Runtime does: with a scale such as
   0.7, the precision decides which side of a whole number they fall on. */
#include "read/onnx/layers/layers.h"

#include <math.h>

typedef enum { NEAREST, LINEAR, CUBIC } Mode;
typedef enum {
  HALF_PIXEL,
  HALF_PIXEL_SYMMETRIC,
  PYTORCH_HALF_PIXEL,
  TF_HALF_PIXEL,
  ALIGN_CORNERS,
  ASYMMETRIC,
  CROP,
} Coordinates;
typedef enum { TIES_DOWN, TIES_UP, DOWN, UP, DOWN_IF_GROWING } Rounding;

typedef struct {
  int64_t from, to; /* sizes */
  double scale;
  double start, end; /* of the crop, as fractions */
} Axis;

typedef struct {
  Mode mode;
  Coordinates coordinates;
  Rounding rounding;
  bool antialias, excludes_outside;
  double cubic_a, outside;
  Axis *axes;
} Resize;

static bool is_unchanged(const Axis *a) {
  return a->from == a->to && a->scale == 1 && a->start == 0 && a->end == 1;
}

static Line line_of(const Resize *resize, const Axis *a) {
  double from = (double)a->from, to = (double)a->to, step = 1 / a->scale;
  if (is_unchanged(a))
    return (Line){a->to, 1, 0};
  switch (resize->coordinates) {
  case HALF_PIXEL:
    break;
  case HALF_PIXEL_SYMMETRIC:
    return (Line){a->to, step, (from - to * step + step - 1) / 2};
  case PYTORCH_HALF_PIXEL:
    if (a->to == 1)
      return (Line){1, 0, 0};
    break;
  case TF_HALF_PIXEL:
    return (Line){a->to, step, step / 2};
  case ASYMMETRIC:
    return (Line){a->to, step, 0};
  case ALIGN_CORNERS:
    return (Line){a->to, a->to > 1 ? (from - 1) / (to - 1) : 0, 0};
  case CROP:
    if (a->to == 1)
      return (Line){1, 0, (a->start + a->end) * (from - 1) / 2};
    return (Line){a->to, (a->end - a->start) * (from - 1) / (to - 1), a->start * (from - 1)};
  }
  return (Line){a->to, step, (step - 1) / 2};
}

/* Where result `index` lies in the input. */
static float position(const Resize *resize, const Axis *a, int64_t index) {
  float i = (float)index, scale = (float)a->scale, last = (float)(a->from - 1);
  Coordinates coordinates = resize->coordinates;
  if (coordinates == HALF_PIXEL || (coordinates == PYTORCH_HALF_PIXEL && a->to > 1))
    return (i + 0.5F) / scale - 0.5F;
  if (coordinates == TF_HALF_PIXEL)
    return (i + 0.5F) / scale;
  if (coordinates == ASYMMETRIC)
    return i / scale;
  if (coordinates == CROP && a->to > 1) {
    float start = (float)a->start * last;
    return start + i * ((float)a->end - (float)a->start) * last / (float)(a->to - 1);
  }
  Line line = line_of(resize, a);
  return (float)((double)index * line.step + line.offset);
}

static int64_t clamped_index(double index, const Axis *a) {
  return (int64_t)fmax(0, fmin(index, (double)(a->from - 1)));
}

static Value pick_nearest(const Resize *resize, Value x, int axis) {
  const Axis *a = &resize->axes[axis];
  Rounding rounding = resize->rounding;
  if (rounding == DOWN_IF_GROWING)
    rounding = a->scale < 1 ? UP : DOWN;
  int64_t *indices = NEW(x->r->c, int64_t, a->to);
  for (int64_t i = 0; i < a->to; i++) {
    double at = position(resize, a, i);
    indices[i] = clamped_index(rounding == TIES_DOWN ? ceil(at - 0.5)
                               : rounding == TIES_UP ? floor(at + 0.5)
                               : rounding == DOWN    ? floor(at)
                                                     : ceil(at),
                               a);
  }
  return pick(x, axis, indices, a->to);
}

static double filter_weight(const Resize *resize, double distance) {
  double d = fabs(distance), a = resize->cubic_a;
  if (resize->mode == LINEAR)
    return fmax(0, 1 - d);
  if (d <= 1)
    return ((a + 2) * d - (a + 3)) * d * d + 1;
  return d < 2 ? (((d - 5) * d + 8) * d - 4) * a : 0;
}

/* Antialiasing widens the filter by as much as the axis shrinks. */
static Value filter_axis(const Resize *resize, Value x, int axis) {
  Compilation *c = x->r->c;
  const Axis *a = &resize->axes[axis];
  Line line = line_of(resize, a);
  double narrowing = resize->antialias ? fmin(a->scale, 1) : 1;
  int64_t reach = (int64_t)ceil((resize->mode == LINEAR ? 1 : 2) / narrowing), taps = 2 * reach;
  int64_t count = shape_count(c, &SHAPE(a->to, taps));
  int64_t *indices = NEW(c, int64_t, count);
  double *weights = NEW(c, double, count);
  for (int64_t i = 0; i < a->to; i++) {
    double at = (double)i * line.step + line.offset, sum = 0, *row = weights + i * taps;
    for (int64_t t = 0; t < taps; t++) {
      double source = floor(at) + (double)(t + 1 - reach);
      int64_t index = indices[i * taps + t] = clamped_index(source, a);
      if (resize->excludes_outside && source != (double)index)
        continue;
      sum += row[t] = filter_weight(resize, (source - at) * narrowing);
    }
    for (int64_t t = 0; sum != 0 && t < taps; t++)
      row[t] /= sum;
  }
  return resample(x, axis, &(Sampling){a->to, taps, indices, weights});
}

static Value fill_outside(const Resize *resize, Value y, int axis) {
  const Axis *a = &resize->axes[axis];
  int64_t *outside = NEW(y->r->c, int64_t, a->to);
  bool any = false;
  for (int64_t i = 0; i < a->to; i++) {
    float at = position(resize, a, i);
    any |= outside[i] = at < 0 || at > (float)(a->from - 1);
  }
  if (!any)
    return y;
  Value mask = along_axis(constant_integers(y->r, I1, SHAPE(a->to), outside), axis, rank_of(y));
  return where(mask, scalar_like(y, resize->outside), y);
}

static Value resized(const Resize *resize, Value x) {
  Shape shape = x->shape;
  Line lines[MAX_RANK];
  for (int d = 0; d < shape.rank; d++)
    shape.sizes[d] = resize->axes[d].to;
  if (!shape_count(x->r->c, &shape))
    return filled(x->r, x->element, shape, 0);
  expect(x->r, size_of(x), "it cannot enlarge an empty tensor");

  Value y = resize->mode == NEAREST || is_float(x) ? x : cast(x, F32);
  if (resize->mode == LINEAR && !resize->antialias) {
    for (int d = 0; d < shape.rank; d++)
      lines[d] = line_of(resize, &resize->axes[d]);
    y = resize_linear(y, lines);
  } else {
    for (int d = shape.rank - 1; d >= 0; d--)
      if (!is_unchanged(&resize->axes[d]))
        y = (resize->mode == NEAREST ? pick_nearest : filter_axis)(resize, y, d);
  }
  for (int d = 0; resize->coordinates == CROP && d < shape.rank; d++)
    y = fill_outside(resize, y, d);
  return y->element == x->element ? y : cast_saturating(y, x->element);
}

/* Nearest neighbours of a dequantized tensor are taken from its integers. */
static void write_result(OnnxNode *n, const Resize *resize) {
  Value x = onnx_input(n, 0), q = x->integers;
  bool keeps_integers = q && resize->mode == NEAREST && resize->coordinates != CROP &&
                        size_of(x->scale) == 1 && (!q->zero || size_of(q->zero) == 1);
  onnx_output(n, 0,
              keeps_integers ? dequantize(resized(resize, q), x->scale, q->zero)
                             : resized(resize, x));
}

typedef LIST(Axis *) AxisList;

/* Starts every axis unchanged, and gives those that the scales or sizes are for. */
static AxisList read_axes(OnnxNode *n, Resize *resize) {
  Value x = onnx_input(n, 0);
  Integers listed = ints_attribute(n, "axes");
  AxisList axes = {0};
  resize->axes = NEW(n->r->c, Axis, rank_of(x));
  axis_set(n->r, listed.items, (int64_t)listed.count, rank_of(x));
  for (int d = 0; d < rank_of(x); d++) {
    resize->axes[d] = (Axis){dim(x, d), dim(x, d), .scale = 1, .end = 1};
    if (!listed.count)
      PUSH(n->r->c, axes, &resize->axes[d]);
  }
  for (size_t i = 0; i < listed.count; i++)
    PUSH(n->r->c, axes, &resize->axes[checked_axis(n->r, listed.items[i], rank_of(x))]);
  return axes;
}

static const double *numbers_for(Value list, const char *what, size_t count) {
  expect(list->r, size_of(list) == (int64_t)count, "%s has %" PRId64 " values, and should have %zu",
         what, size_of(list), count);
  return numbers_of(list, what);
}

static int64_t checked_size(Reader *r, double size) {
  expect(r, size >= 0 && size <= (double)MAX_TENSOR_ELEMENTS, "it cannot resize to a size of %g",
         size);
  return (int64_t)size;
}

static void apply_scales(AxisList axes, Value list) {
  const double *scales = numbers_for(list, "its list of scales", axes.count);
  for (size_t i = 0; i < axes.count; i++) {
    Axis *a = axes.items[i];
    expect(list->r, scales[i] > 0, "its scales must be positive");
    a->scale = scales[i];
    a->to = checked_size(list->r, (float)a->from * (float)a->scale);
  }
}

static void apply_sizes(AxisList axes, Value list, int policy) {
  enum { STRETCH, NOT_LARGER, NOT_SMALLER };
  const double *sizes = numbers_for(list, "its list of sizes", axes.count);
  double common = NAN;
  for (size_t i = 0; i < axes.count; i++) {
    Axis *a = axes.items[i];
    a->to = checked_size(list->r, sizes[i]);
    a->scale = a->from ? sizes[i] / (double)a->from : 1;
    common = (policy == NOT_LARGER ? fmin : fmax)(common, a->scale);
  }
  for (size_t i = 0; policy != STRETCH && i < axes.count; i++) {
    Axis *a = axes.items[i];
    a->scale = common;
    a->to = checked_size(list->r, roundf((float)a->from * (float)common));
  }
}

static Mode read_mode(OnnxNode *n) {
  int mode = choice_attribute(n, "mode", CHOICES("nearest", "linear", "cubic", "bilinear"));
  return mode > CUBIC ? LINEAR : (Mode)mode;
}

static void read_upsample(OnnxNode *n) {
  Resize resize = {read_mode(n), ASYMMETRIC, DOWN_IF_GROWING, .cubic_a = -0.75};
  Numbers listed = floats_attribute(n, "scales");
  apply_scales(read_axes(n, &resize),
               n->opset < 9
                   ? constant_numbers(n->r, F32, SHAPE((int64_t)listed.count), listed.items)
                   : onnx_input(n, 1));
  write_result(n, &resize);
}

/* An empty tensor counts as absent. */
static Value nonempty_input(OnnxNode *n, int index) {
  Value x = optional_input(n, index);
  return x && size_of(x) ? x : NULL;
}

static void read_resize(OnnxNode *n) {
  if (n->opset < 11) {
    read_upsample(n);
    return;
  }
  Resize resize = {
      .mode = read_mode(n),
      .coordinates = choice_attribute(n, "coordinate_transformation_mode",
                                      CHOICES("half_pixel", "half_pixel_symmetric",
                                              "pytorch_half_pixel", "tf_half_pixel_for_nn",
                                              "align_corners", "asymmetric", "tf_crop_and_resize")),
      .rounding = choice_attribute(
          n, "nearest_mode", CHOICES("round_prefer_floor", "round_prefer_ceil", "floor", "ceil")),
      .antialias = flag_attribute(n, "antialias", false),
      .excludes_outside = flag_attribute(n, "exclude_outside", false),
      .cubic_a = float_attribute(n, "cubic_coeff_a", -0.75),
      .outside = float_attribute(n, "extrapolation_value", 0)};
  int policy = choice_attribute(n, "keep_aspect_ratio_policy",
                                CHOICES("stretch", "not_larger", "not_smaller"));
  AxisList axes = read_axes(n, &resize);
  Value roi = nonempty_input(n, 1), scales = nonempty_input(n, 2), sizes = nonempty_input(n, 3);
  expect(n->r, !scales != !sizes, "it needs either scales or sizes");
  if (roi && resize.coordinates == CROP) {
    const double *corners = numbers_for(roi, "its region", 2 * axes.count);
    for (size_t i = 0; i < axes.count; i++) {
      axes.items[i]->start = corners[i];
      axes.items[i]->end = corners[axes.count + i];
      expect(n->r, isfinite(corners[i] - corners[axes.count + i]), "its region is not finite");
    }
  }
  if (scales)
    apply_scales(axes, scales);
  else
    apply_sizes(axes, sizes, policy);
  write_result(n, &resize);
}

const OnnxOperator onnx_resizes[] = {
    {"Resize", 10, read_resize, 0, IN_F32},
    {"Upsample", 7, read_upsample, 0, IN_F32},
    {0},
};
