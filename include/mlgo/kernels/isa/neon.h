/* NEON, which every AArch64 has; plain.h says what each piece does. */
#pragma once

#include "aarch64.h"

#include "split_quads.h"

enum { mlgo_planes = 2, mlgo_small_planes = 2 };

/* The product of two bytes fits in 16 bits. */
mlgo_inline mlgo_vi mlgo_dot(mlgo_vi sum, mlgo_vi x, mlgo_vi w, int planes) {
  (void)planes;
  __asm__("sadalp %0.4s, %1.8h" : "+w"(sum) : "w"((mlgo_vs)x * (mlgo_vs)w));
  return sum;
}

#include "row_dots.h"
