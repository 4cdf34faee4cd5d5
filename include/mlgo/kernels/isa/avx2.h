/* AVX2; plain.h says what each piece does. */
#pragma once

#include "eight_lanes.h"

#include "split_quads.h"

enum { mlgo_planes = 2, mlgo_small_planes = 1 };

/* vpmaddubsw saturates, which small pairs never reach. */
mlgo_inline mlgo_vi mlgo_dot(mlgo_vi sum, mlgo_vi x, mlgo_vi w, int planes) {
  if (planes == 1) {
    mlgo_binary(x, "vpmaddubsw", x, w);
    w = mlgo_splat_i32(0x10001);
  }
  /* If it saw the addition, gcc would reorder a tile's sums and spill them. */
  mlgo_vi pairs;
  __asm__("vpmaddwd {%3, %2, %1|%1, %2, %3}\n\tvpaddd {%1, %0, %0|%0, %0, %1}"
          : "+" mlgo_register(sum), "=" mlgo_register(pairs)
          : mlgo_register(x), mlgo_register(w));
  return sum;
}

/* Nor does a pair of opposite signs saturate. This marks the second byte of every other pair. */
#define mlgo_flips_pairs 1
typedef signed char mlgo_vb __attribute__((vector_size(32)));
mlgo_inline mlgo_vi mlgo_pairs_to_flip(mlgo_vi w) {
  return (mlgo_vi)((mlgo_vb)((mlgo_vus)w ^ (mlgo_vus)w << 8) > -1) & -0xff0100;
}
mlgo_inline mlgo_vi mlgo_negate_bytes(mlgo_vi w, mlgo_vi which) {
  return (mlgo_vi)((mlgo_vb)(w ^ which) - (mlgo_vb)which);
}

#include "row_dots.h"

/* Every processor with AVX2 has F16C. */
mlgo_inline mlgo_vf mlgo_load_halves(const void *p, mlgo_index i, mlgo_index n) {
  mlgo_vf v;
  if (n == mlgo_lanes) /* from memory, it takes no shuffle */
    __asm__("vcvtph2ps {%1, %0|%0, %1}"
            : "=x"(v)
            : "m"(*(const mlgo_sixteen_bytes *)((const char *)p + 2 * i)));
  else
    mlgo_unary(v, "vcvtph2ps", mlgo_read128((const char *)p + 2 * i, 2 * n));
  return v;
}
