/* AVX-512 with byte dot products; plain.h says what each piece does. */
#pragma once

#define mlgo_features "avx512f,avx512bw,avx512dq,avx512vl,avx512vnni,popcnt"

#include "sixteen_lanes.h"

typedef mlgo_vi mlgo_quads;

mlgo_inline void mlgo_prepare_quads(mlgo_quads *w, mlgo_vi v) {
  *w = v;
}

mlgo_inline mlgo_vi mlgo_dot(mlgo_vi sum, mlgo_vi x, const mlgo_quads *quads) {
  const mlgo_vi w = *quads;
  __asm__("vpdpbusd {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(x), "v"(w));
  return sum;
}
