/* Byte dot products for AVX2 and AVX-512 without VNNI. */
#pragma once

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
