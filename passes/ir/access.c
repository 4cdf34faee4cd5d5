#include "ir/access.h"

#include <stdlib.h>

static void push_dimension(Access *access, int64_t size, int64_t stride) {
  access->shape[access->rank] = size;
  access->strides[access->rank++] = stride;
}

void add_dimension(Access *access, int64_t size, int64_t stride) {
  const int last = access->rank - 1;
  if (size == 1)
    return;
  if (last >= 0 && access->strides[last] == size * stride) {
    access->shape[last] *= size;
    access->strides[last] = stride;
  } else {
    push_dimension(access, size, stride);
  }
}

Access row_access(int64_t rows, int64_t stride, int64_t width, int64_t offset) {
  Access access = {.offset = offset};
  add_dimension(&access, rows, stride);
  add_dimension(&access, width, 1);
  return access;
}

Access contiguous_access(int64_t count, int64_t offset) {
  return row_access(1, 0, count, offset);
}

int64_t access_count(const Access *access) {
  int64_t count = 1;
  for (int d = 0; d < access->rank; d++)
    count *= access->shape[d];
  return count;
}

int64_t access_at(const Access *access, int64_t index) {
  int64_t place = access->offset;
  for (int d = access->rank - 1; d > 0; d--) {
    place += index % access->shape[d] * access->strides[d];
    index /= access->shape[d];
  }
  return access->rank ? place + index * access->strides[0] : place;
}

bool same_access(const Access *a, const Access *b) {
  bool same = a->rank == b->rank && a->offset == b->offset;
  for (int d = 0; same && d < a->rank; d++)
    same = a->shape[d] == b->shape[d] && a->strides[d] == b->strides[d];
  return same;
}

bool is_contiguous(const Access *access) {
  return access->rank == 0 || (access->rank == 1 && access->strides[0] == 1);
}

bool is_uniform(const Access *access) {
  return access->rank == 0 || (access->rank == 1 && access->strides[0] == 0);
}

int transposed_dimension(const Access *access) {
  const int last = access->rank - 1;
  for (int d = 0; d < last && llabs(access->strides[last]) > 1; d++)
    if (access->strides[d] == 1 && smaller(access->shape[d], access->shape[last]) >= 3 &&
        access->shape[d] * access->shape[last] >= 32)
      return d;
  return -1;
}

bool stays_within(const Access *access, int64_t count) {
  int64_t low = access->offset, high = access->offset;
  for (int d = 0; d < access->rank; d++)
    *(access->strides[d] < 0 ? &low : &high) += (access->shape[d] - 1) * access->strides[d];
  return low >= 0 && high < count;
}

/* The coordinates that a composed access reaches in each dimension of the first. */
typedef struct {
  int64_t low[MAX_ACCESS_RANK], high[MAX_ACCESS_RANK];
} Reach;

static bool compose_dimension(const Access *first, int64_t size, int64_t stride, Reach *reach,
                              Access *composed) {
  int d = first->rank - 1;
  int64_t step = stride;
  while (d > 0 && step && step % first->shape[d] == 0)
    step /= first->shape[d--];
  /* A dimension that runs past the end of `d` is two: one within it, and one over those above. */
  if (d > 0 && step && llabs(step) * (size - 1) >= first->shape[d]) {
    const int64_t within = first->shape[d] / llabs(step);
    return first->shape[d] % step == 0 && size % within == 0 &&
           compose_dimension(first, size / within, stride * within, reach, composed) &&
           compose_dimension(first, within, stride, reach, composed);
  }
  *(step < 0 ? &reach->low[d] : &reach->high[d]) += step * (size - 1);
  add_dimension(composed, size, step * first->strides[d]);
  return reach->low[d] >= 0 && reach->high[d] < first->shape[d];
}

bool compose_access(const Access *first, const Access *second, Access *composed) {
  *composed = (Access){.offset = access_at(first, second->offset)};
  if (first->rank <= 0) {
    add_dimension(composed, access_count(second), 0);
    return true;
  }
  Reach reach;
  int64_t rest = second->offset;
  for (int d = first->rank - 1; d >= 0; d--) {
    reach.low[d] = reach.high[d] = rest % first->shape[d];
    rest /= first->shape[d];
  }
  for (int d = 0; d < second->rank; d++)
    if (!compose_dimension(first, second->shape[d], second->strides[d], &reach, composed))
      return false;
  return true;
}

/* Splits dimensions of `access` until it has a boundary wherever `other` has one. */
static bool cut_like(const Access *access, const Access *other, Access *cut) {
  *cut = (Access){.offset = access->offset};
  int next = 0;
  int64_t pending = 1;
  for (int d = 0; d < access->rank; d++)
    for (int64_t left = access->shape[d]; left > 1;) {
      while (pending == 1)
        pending = other->shape[next++];
      const int64_t size = pending < left ? pending : left;
      if (left % size || pending % size)
        return false;
      left /= size;
      pending /= size;
      push_dimension(cut, size, access->strides[d] * left);
    }
  return true;
}

bool refine_nest(Access *nest, const Access *access) {
  Access cut;
  if (!cut_like(nest, access, &cut))
    return false;
  *nest = cut;
  return true;
}

bool access_in_nest(const Access *nest, const Access *access, Access *fitted) {
  return cut_like(access, nest, fitted) && fitted->rank == nest->rank;
}

bool split_access(const Access *access, int64_t length, int64_t inner, Access *along,
                  Access *across) {
  int64_t below = access_count(access);
  const Access axes = {.rank = 3, .shape = {below / (length * inner), length, inner}};
  Access cut;
  if (below % (length * inner) || !cut_like(access, &axes, &cut))
    return false;
  *along = *across = (Access){.offset = access->offset};
  for (int d = 0; d < cut.rank; d++) {
    below /= cut.shape[d];
    add_dimension(below >= inner && below < length * inner ? along : across, cut.shape[d],
                  cut.strides[d]);
  }
  return true;
}

Access get_access(MlirOperation op) {
  const MlirAttribute shape = get_attribute(op, "shape"), strides = get_attribute(op, "strides");
  Access access = {.offset = get_int(op, "offset")};
  for (intptr_t d = 0; d < mlirDenseArrayGetNumElements(shape); d++)
    push_dimension(&access, mlirDenseI64ArrayGetElement(shape, d),
                   strides.ptr ? mlirDenseI64ArrayGetElement(strides, d) : 0);
  return access;
}

void set_access(MlirOperation op, const Access *access) {
  set_ints(op, "shape", access->rank, access->shape);
  set_ints(op, "strides", access->rank, access->strides);
  if (access->offset)
    set_int(op, "offset", access->offset);
}
