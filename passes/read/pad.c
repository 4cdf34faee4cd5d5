/* Padding, in each mode. */
#include "read/tosa.h"

static Value pad_with_constant(Value x, const Shape *before, const Shape *after, Value filler) {
  Reader *r = x->r;
  Shape amounts = {.rank = 2 * rank_of(x)}, shape = bare(x)->shape;
  filler = filler ? filler : scalar_like(x, 0);
  expect_same_type(x, filler);
  expect(r, size_of(filler) == 1, "its padding value must be one number");
  for (int d = 0; d < rank_of(x); d++) {
    const ptrdiff_t held = bare_axis(x, d);
    amounts.sizes[2 * held] = before->sizes[d];
    amounts.sizes[2 * held + 1] = after->sizes[d];
    shape.sizes[held] += before->sizes[d] + after->sizes[d];
  }
  if (same_shape(&shape, &bare(x)->shape))
    return x;
  filler = reshape(bare(filler), SHAPE(1));
  if (!size_of(x))
    return held_like(x, broadcast_to(filler, shape));
  return held_like(x, tosa("pad", VALUE_LIST(bare(x), shape_operand(r, amounts), filler),
                           filler->element, shape, NULL));
}

/* The element that stands at `position`, which may be any distance outside the axis. */
static int64_t source_of(PadMode mode, int64_t position, int64_t size) {
  if (mode == PAD_EDGE || size == 1)
    return larger(0, smaller(position, size - 1));
  const int64_t period = mode == PAD_WRAP ? size : mode == PAD_REFLECT ? 2 * size - 2 : 2 * size;
  const int64_t phase = (position % period + period) % period;
  return phase < size ? phase : period - phase - (mode == PAD_SYMMETRIC);
}

static Value pad_with_elements(Value x, int axis, int64_t before, int64_t after, PadMode mode) {
  Compilation *c = x->r->c;
  const int64_t size = dim(x, axis), count = before + size + after;
  if (count == size)
    return x;
  expect(x->r, size, "it pads an empty axis with that axis's own elements");
  const Shape shape = with_size(x->shape, axis, count);
  shape_count(c, &shape);
  int64_t *indices = NEW(c, int64_t, count);
  for (int64_t i = 0; i < count; i++)
    indices[i] = source_of(mode, i - before, size);
  return pick(x, axis, indices, count);
}

Value pad(Value x, const int64_t *before, const int64_t *after, PadMode mode, Value filler) {
  Shape added[2] = {0};
  for (int d = 0; d < rank_of(x); d++) {
    const int64_t size = dim(x, d);
    expect(x->r, before[d] <= MAX_TENSOR_ELEMENTS && after[d] <= MAX_TENSOR_ELEMENTS,
           "its padding is past the limit of %" PRId64 " elements to a tensor",
           MAX_TENSOR_ELEMENTS);
    expect(x->r,
           before[d] >= -MAX_TENSOR_ELEMENTS && after[d] >= -MAX_TENSOR_ELEMENTS &&
               before[d] + size + after[d] >= 0,
           "it crops more than axis %d of shape %s has", d, print_shape(x->r->c, &x->shape));
    /* A crop on one side may reach into the padding of the other. */
    const int64_t total = before[d] + size + after[d], start = smaller(larger(-before[d], 0), size);
    const int64_t kept = larger(size + smaller(after[d], 0) - start, 0);
    x = slice(x, d, start, kept, 1);
    added[0].sizes[d] = smaller(larger(before[d], 0), total);
    added[1].sizes[d] = total - kept - added[0].sizes[d];
    if (mode != PAD_CONSTANT)
      x = pad_with_elements(x, d, added[0].sizes[d], added[1].sizes[d], mode);
  }
  return mode == PAD_CONSTANT ? pad_with_constant(x, &added[0], &added[1], filler) : x;
}
