/* A vector as four signed bytes to a lane. This serves every instruction set, but pays only where
   `mlgo_has_byte_vectors`: there a vector is whole sixteens of bytes, and little-endian. */
#pragma once

#include "../base.h"

enum { mlgo_has_byte_vectors = mlgo_lanes >= 4 };

#if mlgo_gnu
typedef int8_t mlgo_signed_bytes __attribute__((vector_size(4 * mlgo_lanes)));
mlgo_inline mlgo_vi mlgo_max_bytes(mlgo_vi a, mlgo_vi b) {
  const mlgo_signed_bytes x = (mlgo_signed_bytes)a, y = (mlgo_signed_bytes)b, greater = x > y;
  return (mlgo_vi)((x & greater) | (y & ~greater));
}
#else
mlgo_inline mlgo_vi mlgo_max_bytes(mlgo_vi a, mlgo_vi b) {
  for (int i = 0; i < 4 * mlgo_lanes; i++)
    if (((mlgo_i8 *)&b)[i] > ((mlgo_i8 *)&a)[i])
      ((mlgo_i8 *)&a)[i] = ((mlgo_i8 *)&b)[i];
  return a;
}
#endif

/* Stores the `part`th sixteen bytes. */
mlgo_inline void mlgo_write_sixteen(char *to, mlgo_vi v, int part) {
#if mlgo_gnu
  union {
    mlgo_vi whole;
    int32_t __attribute__((vector_size(16))) parts[(mlgo_lanes + 3) / 4];
  } split;
  split.whole = v;
  __builtin_memcpy(to, &split.parts[part], 16);
#else
  (void)to, (void)v, (void)part;
#endif
}
