/* AVX-512 with byte dot products; plain.h says what each piece does. */
#pragma once

#define mlgo_features "avx512f,avx512bw,avx512dq,avx512vl,avx512vnni,popcnt"

#include "sixteen_lanes.h"

typedef mlgo_vi mlgo_quads;

mlgo_inline mlgo_quads mlgo_unsigned_quads(mlgo_vi v) {
  return v;
}

mlgo_inline mlgo_quads mlgo_signed_quads(mlgo_vi v) {
  return v;
}

mlgo_inline mlgo_vi mlgo_dot(mlgo_vi sum, mlgo_quads x, mlgo_quads w) {
  __asm__("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(x), "v"(w));
  return sum;
}
