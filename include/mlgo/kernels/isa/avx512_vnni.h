/* AVX-512 with byte dot products; plain.h says what each piece does. */
#pragma once

#define mlgo_features "avx512f,avx512bw,avx512dq,avx512vl,avx512vnni,popcnt"

#include "sixteen_lanes.h"

#include "whole_quads.h"

mlgo_inline mlgo_vi mlgo_dot(mlgo_vi sum, mlgo_vi x, mlgo_vi w, int planes) {
  (void)planes;
  __asm__("vpdpbusd {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(x), "v"(w));
  return sum;
}
