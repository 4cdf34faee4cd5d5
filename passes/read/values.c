/* Values: their shapes, how they are held, and literals. */
#include "read/tosa.h"

#include <math.h>
#include <string.h>

int rank_of(Value x) {
  return x->shape.rank;
}

int64_t size_of(Value x) {
  return size_between(&x->shape, 0, x->shape.rank);
}

int64_t dim(Value x, int64_t axis) {
  return x->shape.sizes[checked_axis(x->r, axis, rank_of(x))];
}

bool is_float(Value x) {
  return elements[x->element].is_float;
}

int checked_axis(Reader *r, int64_t axis, int rank) {
  expect(r, axis >= -rank && axis < rank,
         "it needs axis %" PRId64 " of a tensor with %d dimensions", axis, rank);
  return (int)(axis < 0 ? axis + rank : axis);
}

unsigned axis_set(Reader *r, const int64_t *axes, int64_t count, int rank) {
  unsigned set = 0;
  expect(r, rank <= 2 * MAX_RANK, "a tensor here is past the limit of %d dimensions", MAX_RANK);
  for (int64_t i = 0; i < count; i++) {
    const unsigned bit = 1u << checked_axis(r, axes[i], rank);
    expect(r, !(set & bit), "it names axis %" PRId64 " twice", axes[i]);
    set |= bit;
  }
  return set;
}

unsigned all_axes(Value x) {
  return (1u << rank_of(x)) - 1;
}

void expect_same_type(Value a, Value b) {
  expect(a->r, a->element == b->element, "it mixes the types %s and %s", elements[a->element].name,
         elements[b->element].name);
}

struct Value *new_value(Reader *r, Element element, Shape shape) {
  expect(r, shape.rank >= 0 && shape.rank <= MAX_RANK,
         "a tensor here has %d dimensions; the limit is %d", shape.rank, MAX_RANK);
  shape_count(r->c, &shape);
  struct Value *x = NEW(r->c, struct Value, 1);
  *x =
      (struct Value){.r = r, .element = element, .shape = shape, .held = NEW(r->c, struct Held, 1)};
  x->held->bare = x;
  for (int d = 0; d < shape.rank; d++)
    x->held->order[d] = d;
  return x;
}

struct Value *copy_of(Value x) {
  struct Value *copy = NEW(x->r->c, struct Value, 1);
  *copy = *x;
  return copy;
}

Element held_element(Element element) {
  return elements[element].is_unsigned ? elements[element].storage : element;
}

Value bare(Value x) {
  return x->held->bare;
}

int bare_axis(Value x, int64_t axis) {
  return x->held->order[checked_axis(x->r, axis, rank_of(x))];
}

bool is_transposed(Value x) {
  for (int d = 0; d < rank_of(x); d++)
    if (x->held->order[d] != d)
      return true;
  return false;
}

Value ordered_like(Value x, Value result) {
  Shape order = {.rank = rank_of(x)};
  for (int d = 0; d < order.rank; d++)
    order.sizes[d] = x->held->order[d];
  return transpose(result, order);
}

Value held_like(Value x, Value result) {
  return relabel(ordered_like(x, result), x->element);
}

Value relabel(Value x, Element element) {
  if (x->element == element)
    return x;
  struct Value *twin = NEW(x->r->c, struct Value, 1);
  *twin = (struct Value){x->r, element, x->shape, x->is_constant, .held = x->held};
  return twin;
}

static Value literal(Reader *r, Element element, Shape shape, const void *data, bool is_splat) {
  struct Value *x = new_value(r, held_element(element), shape);
  if (elements[element].is_unsigned && size_of(x)) {
    const size_t size = (size_t)elements[element].bytes;
    const size_t bytes = size * (size_t)(is_splat ? 1 : size_of(x));
    unsigned char *flipped = memcpy(allocate(r->c, bytes), data, bytes);
    for (size_t top = size - 1; top < bytes; top += size)
      flipped[top] ^= 0x80;
    data = flipped;
  }
  x->is_constant = true;
  x->held->literal = (Constant){x->element, size_of(x), is_splat, data};
  return relabel(x, element);
}

Value constant(Reader *r, Element element, Shape shape, const void *data) {
  return literal(r, element == I4 ? I8 : element, shape, data, false);
}

static void store_number(Element element, void *data, int64_t index, double value) {
  Scalar scalar = {0};
  if (element == F64) {
    memcpy(&scalar.i, &value, sizeof value);
  } else if (elements[element].is_float) {
    scalar.f = (float)value;
    if (element != F32)
      scalar = function_named(element == F16 ? "f16_from_f32" : "bf16_from_f32")->evaluate(&scalar);
  } else if (element == I1) {
    scalar.i = value != 0;
  } else if (element == U64) {
    scalar.i = value >= 0x1p64 ? -1 : value > 0 ? (int64_t)(uint64_t)value : 0;
  } else if (!isnan(value)) {
    scalar.i = value >= (double)element_max(element)   ? element_max(element)
               : value <= (double)element_min(element) ? element_min(element)
                                                       : (int64_t)value;
  }
  store_scalar(elements[element].storage, data, index, scalar);
}

static void *room_for(Reader *r, Element element, const Shape *shape) {
  return allocate(r->c, (size_t)(shape_count(r->c, shape) * elements[element].bytes));
}

Value constant_numbers(Reader *r, Element element, Shape shape, const double *values) {
  void *data = room_for(r, element, &shape);
  for (int64_t i = 0, count = shape_count(r->c, &shape); i < count; i++)
    store_number(element, data, i, values[i]);
  return constant(r, element, shape, data);
}

Value constant_integers(Reader *r, Element element, Shape shape, const int64_t *values) {
  void *data = room_for(r, element, &shape);
  for (int64_t i = 0, count = shape_count(r->c, &shape); i < count; i++)
    if (elements[element].is_float || element == I1)
      store_number(element, data, i, (double)values[i]);
    else
      store_scalar(elements[element].storage, data, i, (Scalar){.i = values[i]});
  return constant(r, element, shape, data);
}

Value filled(Reader *r, Element element, Shape shape, double value) {
  void *data = room_for(r, element, &SCALAR_SHAPE);
  store_number(element, data, 0, value);
  return literal(r, element, shape, data, true);
}

Value integer_scalar(Reader *r, Element element, int64_t value) {
  return constant_integers(r, element, SCALAR_SHAPE, &value);
}

Value scalar_like(Value x, double value) {
  return filled(x->r, x->element, SCALAR_SHAPE, value);
}

Value iota(Reader *r, Element element, int64_t count, int axis, int rank) {
  Shape shape = {0};
  axis = checked_axis(r, axis, rank);
  for (int d = 0; d < rank; d++)
    append_size(r->c, &shape, d == axis ? count : 1);
  int64_t *values = room_for(r, I64, &shape);
  for (int64_t i = 0; i < count; i++)
    values[i] = i;
  return constant_integers(r, element, shape, values);
}
