/* Widens weights that are stored in fewer bits than they are used in. */
#pragma once

#include "float.h"
#include "kinds.h"

/* Float weights may be stored as halves, or as bytes with a scale for each channel, which is in the
   table after the biases. `at` is the place of that of `channel`. */
mlgo_inline mlgo_vf mlgo_load_weights(const mlgo_layer *p, const char *weights, mlgo_index at,
                                      mlgo_index channel, mlgo_index n) {
#if mlgo_narrow_floats
  if (p->weight_type == mlgo_type_i16)
#if mlgo_loads_halves
    return mlgo_load_halves(weights, at, n);
#else
    return mlgo_f32_from_f16(mlgo_load_i16(weights, at, n));
#endif
  if (p->weight_type == mlgo_type_i8)
    return mlgo_mul_f32(mlgo_f32_from_i32(mlgo_load_i8(weights, at, n)),
                        mlgo_load_f32(p->bias, mlgo_table_size(p) + channel, mlgo_lanes));
#endif
  (void)p, (void)channel;
  return mlgo_load_f32(weights, at, n);
}

/* A stretch of int4 weights has its first half in the low nibbles of `bytes`, and its second in the
   high ones, each plus 8. Whole vectors are read and written. */
mlgo_inline void mlgo_widen_nibbles(char *to, const char *from, mlgo_index bytes) {
  mlgo_unroll
  for (int half = 0; half < 2; half++) {
    mlgo_no_unroll
    for (mlgo_index i = 0; i < bytes; i += 4 * mlgo_lanes) {
      const mlgo_vi nibbles = mlgo_read(from + i, 4 * mlgo_lanes) >> 4 * half & 0x0f0f0f0f;
      mlgo_write(to + half * bytes + i, 4 * mlgo_lanes,
                 mlgo_add_i32(nibbles, mlgo_splat_i32(0x78787878)) ^ -0x7f7f7f80);
    }
  }
}
