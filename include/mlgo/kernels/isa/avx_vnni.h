/* AVX2 with byte dot products; plain.h says what each piece does. */
#pragma once

#include "eight_lanes.h"

#include "whole_quads.h"

/* Without the prefix, this would be AVX-512's instruction. */
mlgo_inline mlgo_vi mlgo_dot(mlgo_vi sum, mlgo_vi x, mlgo_vi w, int planes) {
  (void)planes;
  __asm__("%{vex%} vpdpbusd {%2, %1, %0|%0, %1, %2}" : "+x"(sum) : "x"(x), "x"(w));
  return sum;
}
