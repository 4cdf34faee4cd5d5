/* Blocks of channels for a compact depthwise kernel, multiplied in 32-bit lanes. */
#pragma once

enum { mlgo_block_vectors = mlgo_lanes == 1 ? 4 : 8 / mlgo_lanes };

/* Widens a block of `n` bytes to 16 bits each, in whatever order suits `mlgo_add_block`. */
mlgo_inline void mlgo_widen_block(char *to, const char *from, mlgo_index n) {
  mlgo_unroll
  for (int i = 0; i < mlgo_block_vectors * mlgo_lanes; i += mlgo_lanes)
    mlgo_store_i16(to, i, mlgo_lanes,
                   i < n ? mlgo_load_i8(from, i, mlgo_least(mlgo_lanes, n - i))
                         : mlgo_splat_i32(0));
}

/* Adds the products of two widened blocks to `sums`, whose channels are in order, and moves past
   them. */
mlgo_inline void mlgo_add_block(mlgo_vi *sums, const char **x, const char **w) {
  mlgo_unroll
  for (int v = 0; v < mlgo_block_vectors; v++)
    sums[v] =
        (mlgo_vi)((mlgo_vu)sums[v] + (mlgo_vu)(mlgo_load_i16(*x, v * mlgo_lanes, mlgo_lanes) *
                                               mlgo_load_i16(*w, v * mlgo_lanes, mlgo_lanes)));
  *x += 2 * mlgo_block_vectors * mlgo_lanes;
  *w += 2 * mlgo_block_vectors * mlgo_lanes;
}
