/* Plain C. These are the primitives of int8 layers; one_lane.h has the others. */
#pragma once

#include "one_lane.h"

#include "even_products.h"
#include "wide_blocks.h"

/* A dot product of quads of bytes may take several turns, one for each plane of its operands. There
   may be fewer of those for a layer with `small_pairs`. */

#include "whole_quads.h"

/* Adds to each lane one plane's share of the four products of `x` and `w`. Both are signed, but for
   the `x` of an instruction set with `mlgo_unsigned_dot`. */
mlgo_inline mlgo_vi mlgo_dot(mlgo_vi sum, mlgo_vi x, mlgo_vi w, int planes) {
  (void)planes;
  const int32_t dot = (int32_t)(int8_t)x * (int8_t)w +
                      (int32_t)(int8_t)(x >> 8) * (int8_t)(w >> 8) +
                      (int32_t)(int8_t)(x >> 16) * (int8_t)(w >> 16) + (x >> 24) * (w >> 24);
  return (int32_t)((uint32_t)sum + (uint32_t)dot);
}

/* How many pixels a compact kernel takes together. */
enum { mlgo_group = 4 };

/* Adds to each of `count` pixels' `sums` its dot products with `n` rows of `weights`, one to a
   lane. `staged` has, for each of `turns` vectors of a row, the signed planes of each pixel. */
mlgo_inline void mlgo_row_dots(mlgo_vi *sums, int count, const char *staged, const char *weights,
                               mlgo_index row_bytes, mlgo_index turns, mlgo_index n) {
  (void)row_bytes, (void)n;
  const mlgo_i8 *x = (const mlgo_i8 *)staged, *w = (const mlgo_i8 *)weights;
  mlgo_no_unroll
  for (const mlgo_i8 *end = w + 4 * turns; w != end; w += 4, x += 4 * count) {
    mlgo_unroll
    for (int i = 0; i < 4 * count; i++)
      sums[i % count] = (int32_t)((uint32_t)sums[i % count] +
                                  (uint32_t)(x[i % count * 4 + i / count] * w[i / count]));
  }
}
