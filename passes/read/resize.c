/* Interpolation. TOSA's resize takes two adjacent axes whose positions are fractions; anything else
   is a weighted sum of picked elements, an axis at a time. */
#include "read/tosa.h"

#include <math.h>
#include <stdlib.h>

enum { LARGEST_UNIT = 2048 };

Value resample(Value x, int64_t axis, const Sampling *sampling) {
  Reader *r = x->r;
  const int64_t size = sampling->size;
  const int along = checked_axis(r, axis, rank_of(x));
  const Shape shape = with_size(x->shape, along, size);
  Shape weight_shape = shape;
  for (int d = 0; d < shape.rank; d++)
    weight_shape.sizes[d] = d == along ? size : 1;
  Value sum = filled(r, x->element, shape, 0);
  for (int64_t tap = 0; tap < sampling->taps; tap++) {
    int64_t *indices = NEW(r->c, int64_t, size);
    double *weights = NEW(r->c, double, size);
    for (int64_t i = 0; i < size; i++) {
      indices[i] = sampling->indices[i * sampling->taps + tap];
      weights[i] = sampling->weights[i * sampling->taps + tap];
    }
    const Value term = multiply(pick(x, along, indices, size),
                                constant_numbers(r, x->element, weight_shape, weights));
    sum = tap ? add(sum, term) : term;
  }
  return sum;
}

static bool changes(const Line *line, int64_t size) {
  return line->size != size || (size > 1 && (line->step != 1 || line->offset != 0));
}

static Value sample_line(Value x, int axis, const Line *line) {
  Compilation *c = x->r->c;
  const int64_t last = dim(x, axis) - 1;
  int64_t *indices = NEW(c, int64_t, 2 * line->size);
  double *weights = NEW(c, double, 2 * line->size);
  for (int64_t i = 0; i < line->size; i++) {
    const double position = fmin(fmax((double)i * line->step + line->offset, 0), (double)last);
    indices[2 * i] = (int64_t)position;
    indices[2 * i + 1] = smaller(indices[2 * i] + 1, last);
    weights[2 * i + 1] = position - floor(position);
    weights[2 * i] = 1 - weights[2 * i + 1];
  }
  return resample(x, axis, &(Sampling){line->size, 2, indices, weights});
}

/* To within what an f32 position could tell apart, as the frameworks have them. */
static bool find_fraction(const Line *line, int64_t size, Fraction *fraction) {
  if (!(line->step >= 0 && line->step < 1 << 14 && fabs(line->offset) < 1 << 14))
    return false;
  for (int64_t unit = 1; unit <= LARGEST_UNIT; unit++) {
    const double step = line->size > 1 ? round(line->step * (double)unit) : 1;
    const double offset = round(line->offset * (double)unit);
    const double drift = fabs(step / (double)unit - line->step) * (double)(line->size - 1);
    if (step >= 1 && drift + fabs(offset / (double)unit - line->offset) < 0x1p-24 * (double)size) {
      *fraction = (Fraction){line->size, unit, (int64_t)step, (int64_t)offset};
      return true;
    }
  }
  return false;
}

static int64_t border_of(const Fraction *fraction, int64_t size) {
  return (fraction->size - 1) * fraction->step + fraction->offset - (size - 1) * fraction->unit;
}

Value interpolate(Value x, int axis, Fraction h, Fraction w) {
  Reader *r = x->r;
  const Shape borders = SHAPE(border_of(&h, dim(x, axis)), border_of(&w, dim(x, axis + 1)));
  if (h.step < 1 || w.step < 1 ||
      larger(llabs(borders.sizes[0]), llabs(borders.sizes[1])) >= MAX_TENSOR_ELEMENTS)
    return NULL;
  const Shape image = SHAPE(size_between(&x->shape, 0, axis), dim(x, axis), dim(x, axis + 1),
                            stride_of(&x->shape, axis + 1));
  const Value resized =
      tosa("resize",
           VALUE_LIST(reshape(x, image), shape_operand(r, SHAPE(h.unit, h.step, w.unit, w.step)),
                      shape_operand(r, SHAPE(h.offset, w.offset)), shape_operand(r, borders)),
           is_float(x) ? x->element : I32, with_size(with_size(image, 1, h.size), 2, w.size),
           SETTINGS({"mode", parsed_attribute(r, "#tosa.resize_mode<BILINEAR>")}));
  return reshape(resized, with_size(with_size(x->shape, axis, h.size), axis + 1, w.size));
}

/* Of a bare value, along `axis` and the next. NULL if TOSA cannot. */
static Value resize_plane(Value x, int axis, const Line *lines) {
  Fraction h, w;
  return find_fraction(&lines[axis], dim(x, axis), &h) &&
                 find_fraction(&lines[axis + 1], dim(x, axis + 1), &w)
             ? interpolate(x, axis, h, w)
             : NULL;
}

Value resize_linear(Value x, const Line *lines) {
  Line held[MAX_RANK] = {0};
  Shape shape = x->shape;
  expect_numbers(x);
  expect(x->r, is_float(x), "it is not defined on %s", elements[x->element].name);
  for (int d = 0; d < rank_of(x); d++) {
    held[bare_axis(x, d)] = lines[d];
    shape.sizes[d] = lines[d].size;
  }
  if (!shape_count(x->r->c, &shape))
    return filled(x->r, x->element, shape, 0);
  expect(x->r, size_of(x), "it resizes an empty tensor");
  Value y = bare(x);
  for (int d = 0; d < rank_of(x); d++) {
    if (!changes(&held[d], dim(y, d)))
      continue;
    const bool with_next = d + 1 < rank_of(x) && changes(&held[d + 1], dim(y, d + 1));
    const Value plane = with_next ? resize_plane(y, d, held) : NULL;
    y = plane ? plane : sample_line(y, d, &held[d]);
    d += plane != NULL;
  }
  return ordered_like(x, y);
}
