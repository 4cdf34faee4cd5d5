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

mlgo_inline mlgo_vf mlgo_load_halves(const void *p, mlgo_index i, mlgo_index n) {
  mlgo_vf v;
  __asm__("fcvtl %0.4s, %1.4h" : "=w"(v) : "w"(mlgo_read_two((const char *)p + 2 * i, 2 * n)));
  return v;
}
