/* Kernels that find where the largest elements of an axis are. */
#pragma once

#include "general.h"

/* An integer that orders as the element does. Zeros tie; NaN is first or last. */
mlgo_function int32_t mlgo_order_key(const mlgo_reduction *p, mlgo_index i) {
  const int32_t x = mlgo_load(p->type, p->input, i, 1);
  if (p->type != mlgo_type_f32)
    return x;
  const int32_t sign = x >> 31;
  return mlgo_select_i32(mlgo_is_nan(mlgo_from_bits(x)),
                         p->combiner == mlgo_maximum ? INT32_MAX : INT32_MIN,
                         ((x & INT32_MAX) ^ sign) - sign);
}

/* The first largest element. A key and its place share one word, so no branch can be missed. */
mlgo_function void mlgo_argmax(const mlgo_reduction *p) {
  for (mlgo_index out = 0; out < p->outer * p->inner; out++) {
    const mlgo_index start = mlgo_axis_start(p, out);
    int64_t best = INT64_MIN + INT32_MAX;
    for (mlgo_index i = 0; i < p->length; i++)
      best = mlgo_max_i64(best, mlgo_order_key(p, start + i * p->inner) * ((int64_t)1 << 32) +
                                    (INT32_MAX - i));
    mlgo_store_i32(p->output, out, 1, INT32_MAX - (int32_t)best);
  }
}

mlgo_function void mlgo_argmax_i64(const mlgo_reduction *p) {
  for (mlgo_index out = 0; out < p->outer * p->inner; out++) {
    const mlgo_i64 *axis = (const mlgo_i64 *)p->input + mlgo_axis_start(p, out);
    mlgo_index best = 0;
    for (mlgo_index i = 1; i < p->length; i++)
      if (axis[i * p->inner] > axis[best * p->inner])
        best = i;
    mlgo_store_i32(p->output, out, 1, (int32_t)best);
  }
}

/* Whether element `a` of a row comes after element `b`, when the largest come first. */
mlgo_function int mlgo_ranks_below(const mlgo_reduction *p, mlgo_index row, int32_t a, int32_t b) {
  const int is_wide = p->type == mlgo_type_i64;
  const int64_t x = is_wide ? mlgo_load_i64(p->input, row + a, 1) : mlgo_order_key(p, row + a);
  const int64_t y = is_wide ? mlgo_load_i64(p->input, row + b, 1) : mlgo_order_key(p, row + b);
  return x < y || (x == y && a > b);
}

/* Puts `index` in the hole at `at` or below it, in a heap whose root ranks last. */
mlgo_function void mlgo_sift(const mlgo_reduction *p, mlgo_index row, mlgo_i32 *heap,
                             mlgo_index size, mlgo_index at, int32_t index) {
  for (mlgo_index child = 2 * at + 1; child < size; at = child, child = 2 * at + 1) {
    child += child + 1 < size && mlgo_ranks_below(p, row, heap[child + 1], heap[child]);
    if (mlgo_ranks_below(p, row, index, heap[child]))
      break;
    heap[at] = heap[child];
  }
  heap[at] = index;
}

/* The indices of the `count` largest elements of each row, in order. */
mlgo_function void mlgo_top_k(const mlgo_reduction *p) {
  for (mlgo_index outer = 0; outer < p->outer; outer++) {
    const mlgo_index row = outer * p->length;
    mlgo_i32 *heap = (mlgo_i32 *)p->output + outer * p->count;
    for (mlgo_index i = p->count; i-- > 0;)
      mlgo_sift(p, row, heap, p->count, i, (int32_t)i);
    for (mlgo_index i = p->count; i < p->length; i++)
      if (mlgo_ranks_below(p, row, heap[0], (int32_t)i))
        mlgo_sift(p, row, heap, p->count, 0, (int32_t)i);
    for (mlgo_index size = p->count - 1; size > 0; size--) {
      const int32_t last = heap[0];
      mlgo_sift(p, row, heap, size, 0, heap[size]);
      heap[size] = last;
    }
  }
}
