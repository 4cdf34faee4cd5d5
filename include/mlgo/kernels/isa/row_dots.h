/* The compact kernels' primitives, from an instruction set's `dot`; plain.h says what they do. */
#pragma once

#include "wide_blocks.h"

enum { mlgo_group = 4 };

mlgo_inline int32_t mlgo_total(mlgo_vi v) {
  mlgo_unroll
  for (int half = mlgo_lanes / 2; half; half /= 2)
    v = (mlgo_vi)((mlgo_vu)mlgo_evens((mlgo_vf)v, (mlgo_vf)v) +
                  (mlgo_vu)mlgo_odds((mlgo_vf)v, (mlgo_vf)v));
  return v[0];
}

mlgo_inline void mlgo_row_dots(mlgo_vi *sums, int count, const char *staged, const char *weights,
                               mlgo_index row_bytes, mlgo_index turns, mlgo_index n) {
  const mlgo_index size = 4 * mlgo_lanes;
  mlgo_vi lane = mlgo_splat_i32(0);
  mlgo_unroll
  for (int i = 0; i < mlgo_lanes; i++)
    lane[i] = i;
  mlgo_no_unroll
  for (mlgo_index row = 0; row < n; row++) {
    mlgo_vi dots[mlgo_group];
    mlgo_unroll
    for (int m = 0; m < count; m++)
      dots[m] = mlgo_splat_i32(0);
    mlgo_no_unroll
    for (mlgo_index turn = 0; turn < turns; turn++) {
      const mlgo_vi w = mlgo_read(weights + row * row_bytes + turn * size, size);
      mlgo_unroll
      for (int i = 0; i < count * mlgo_planes; i++)
        dots[i / mlgo_planes] =
            mlgo_dot(dots[i / mlgo_planes],
                     mlgo_read(staged + (turn * count * mlgo_planes + i) * size, size),
                     mlgo_weight_plane(w, i % mlgo_planes), mlgo_planes);
    }
    mlgo_unroll
    for (int m = 0; m < count; m++)
      sums[m] = (mlgo_vi)((mlgo_vu)sums[m] +
                          (mlgo_vu)(mlgo_mask(lane == (int32_t)row) & mlgo_total(dots[m])));
  }
}
