/* Resizing of images. Positions are worked out as LiteRT does, since a rounding picks a pixel. */
#include "read/tflite/fixed_point.h"
#include "read/tflite/tflite.h"

#include <math.h>

typedef struct {
  int64_t from, to;    /* sizes */
  int64_t over, under; /* their ratio, which leaves out a pixel if the corners are aligned */
  bool aligns_corners, has_centers;
} Axis;

static Axis axis_of(Op *op, int d) {
  const Shape sizes = list_of(value_in(op, 1), "its size");
  Axis axis = {.from = dim(ranked_value(op, 0, 4), d),
               .aligns_corners = option(op, "align_corners"),
               .has_centers = option(op, "half_pixel_centers")};
  expect(op->r, sizes.rank == 2, "it needs a height and a width");
  axis.to = sizes.sizes[d - 1];
  expect(op->r, axis.from > 0 && axis.to > 0 && axis.to <= 1 << 20,
         "its sizes must be from 1 to 2^20");
  charge(op->frame->model, (size_t)axis.to);
  const bool is_inner = axis.aligns_corners && axis.to > 1;
  axis.over = axis.from - is_inner, axis.under = axis.to - is_inner;
  return axis;
}

static float position(const Axis *axis, int64_t i) {
  return ((float)i + (axis->has_centers ? 0.5F : 0)) * ((float)axis->over / (float)axis->under);
}

Value read_resize_nearest(Op *op) {
  Value x = value_in(op, 0);
  for (int d = 2; d >= 1; d--) {
    const Axis axis = axis_of(op, d);
    int64_t *indices = NEW(op->r->c, int64_t, axis.to);
    for (int64_t i = 0; i < axis.to; i++) {
      const float at = position(&axis, i);
      indices[i] = smaller((int64_t)(axis.aligns_corners ? roundf(at) : at), axis.from - 1);
    }
    x = pick(x, d, indices, axis.to);
  }
  return x;
}

/* The positions for integers, which have 10 bits of fraction. */
static Fraction fixed_positions(const Axis *axis) {
  const int64_t step = (1024 * axis->over + axis->under / 2) / axis->under;
  return (Fraction){axis->to, 1024, step, axis->has_centers ? step / 2 - 512 : 0};
}

/* The two neighbours of each position, and their weights: floats, or integers of 10 bits. */
typedef struct {
  int64_t size, *indices[2];
  Value weights[2];
} Taps;

static Taps taps_of(Op *op, int d, Element element) {
  Compilation *c = op->r->c;
  const Axis axis = axis_of(op, d);
  const Fraction places = fixed_positions(&axis);
  Taps taps = {.size = axis.to, .indices = {NEW(c, int64_t, axis.to), NEW(c, int64_t, axis.to)}};
  double *weights = NEW(c, double, axis.to);
  const double one = element == F32 ? 1 : 1024;
  for (int64_t i = 0; i < axis.to; i++) {
    const int64_t whole = i * places.step + places.offset;
    const double at =
        element == F32 ? position(&axis, i) - (axis.has_centers ? 0.5F : 0) : (double)whole / 1024;
    taps.indices[0][i] = smaller(larger((int64_t)at, 0), axis.from - 1);
    taps.indices[1][i] = smaller((int64_t)ceil(at), axis.from - 1);
    weights[i] = (at - (double)taps.indices[0][i]) * one;
  }
  taps.weights[1] =
      constant_numbers(op->r, element, d == 1 ? SHAPE(axis.to, 1, 1) : SHAPE(axis.to, 1), weights);
  taps.weights[0] = subtract(scalar_like(taps.weights[1], one), taps.weights[1]);
  return taps;
}

static Value weighed(Value x, int d, const Taps *taps, int side) {
  const Value picked = pick(x, d, taps->indices[side], taps->size);
  return multiply(cast(picked, taps->weights[side]->element), taps->weights[side]);
}

Value read_resize_bilinear(Op *op) {
  const Value x = value_in(op, 0);
  const Axis axes[] = {axis_of(op, 1), axis_of(op, 2)};
  expect(op->r, !axes[0].aligns_corners || !axes[0].has_centers,
         "it cannot have both align_corners and half_pixel_centers");
  if (is_float(x)) {
    Line lines[4] = {{dim(x, 0), 1, 0}, [3] = {dim(x, 3), 1, 0}};
    for (int d = 0; d < 2; d++) {
      const double step = (double)axes[d].over / (double)axes[d].under;
      lines[d + 1] = (Line){axes[d].to, step, axes[d].has_centers ? step / 2 - 0.5 : 0};
    }
    return resize_linear(x, lines);
  }
  expect(op->r, elements[x->element].bits <= 16, "it is not defined for this type");
  const Value whole = x->element == I8 && size_of(x)
                          ? interpolate(x, 1, fixed_positions(&axes[0]), fixed_positions(&axes[1]))
                          : NULL;
  if (whole)
    return cast(clamp(shift_away(whole, 20), INT8_MIN, INT8_MAX), I8);
  const Element wide = x->element == U8 ? F32 : x->element == I8 ? I32 : I64;
  const Taps down = taps_of(op, 1, wide), across = taps_of(op, 2, wide);
  const Value rows[] = {weighed(x, 1, &down, 0), weighed(x, 1, &down, 1)};
  if (wide == F32) {
    Value sum = weighed(rows[0], 2, &across, 0);
    for (int corner = 1; corner < 4; corner++)
      sum = add(sum, weighed(rows[corner % 2], 2, &across, corner / 2));
    return cast(with_scalar(ADD, sum, 0.5), U8);
  }
  const Value row = add(rows[0], rows[1]);
  return cast(shift_away(add(weighed(row, 2, &across, 0), weighed(row, 2, &across, 1)), 20),
              x->element);
}
