/* Loads and stores of words, from an instruction set's `read`, `write` and `repeat128`. */
#pragma once

#include "bits.h"

mlgo_inline mlgo_vi mlgo_load_i32(const void *p, mlgo_index i, mlgo_index n) {
  return mlgo_read((const char *)p + 4 * i, 4 * n);
}

mlgo_inline mlgo_vf mlgo_load_f32(const void *p, mlgo_index i, mlgo_index n) {
  return (mlgo_vf)mlgo_load_i32(p, i, n);
}

mlgo_inline void mlgo_store_i32(void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  mlgo_write((char *)p + 4 * i, 4 * n, v);
}

mlgo_inline void mlgo_store_f32(void *p, mlgo_index i, mlgo_index n, mlgo_vf v) {
  mlgo_store_i32(p, i, n, (mlgo_vi)v);
}

mlgo_inline mlgo_vi mlgo_opaque(mlgo_vi v) {
  mlgo_settle(v);
  return v;
}

mlgo_inline mlgo_vi mlgo_repeat(const char *p, mlgo_index bytes, int words, int vector) {
  const mlgo_vul zero = {0};
  (void)vector;
  if (words == 2 && bytes == 4) /* a broadcast from memory, not through a general register */
    return mlgo_opaque(mlgo_splat_i32((int32_t)mlgo_read64(p, 4))) & (mlgo_vi)(zero + UINT32_MAX);
  return words == 1   ? mlgo_splat_i32((int32_t)mlgo_read64(p, bytes))
         : words == 2 ? (mlgo_vi)(zero + mlgo_read64(p, bytes))
                      : mlgo_repeat128(p, bytes);
}
