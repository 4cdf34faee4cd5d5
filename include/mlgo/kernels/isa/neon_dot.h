/* NEON with byte dot products; plain.h says what each piece does. */
#pragma once

#include "aarch64.h"

#include "whole_quads.h"

/* An assembler takes a newer instruction only if the whole file is for a newer processor, and a
   target attribute would clash with the flags. So those are encoded here. Register 12 is printed as
   "d12", which is read as a hexadecimal number to get at its digits. */
#define mlgo_number(i) "((0x%d" #i "&15)+((0x%d" #i ">255)&(((0x%d" #i ">>4)&15)*10)))"

#define mlgo_encoded(bits, text)                                                                   \
  ".inst " #bits "+" mlgo_number(0) "+(" mlgo_number(1) "<<5)+(" mlgo_number(2) "<<16) // " text

#ifdef __ARM_FEATURE_DOTPROD
#define mlgo_sdot(bits, last) "sdot %0.4s, %1.16b, %2." last
#else
#define mlgo_sdot(bits, last) mlgo_encoded(bits, "sdot %0.4s, %1.16b, %2." last)
#endif

mlgo_inline mlgo_vi mlgo_dot(mlgo_vi sum, mlgo_vi x, mlgo_vi w, int planes) {
  (void)planes;
  __asm__(mlgo_sdot(0x4e809400, "16b") : "+w"(sum) : "w"(x), "w"(w));
  return sum;
}

/* The same, with one quad of `x` for every lane. It is volatile, or gcc reorders a tile and
   spills it. */
mlgo_inline mlgo_vi mlgo_dot_lane(mlgo_vi sum, mlgo_two_words x, int lane, mlgo_vi w) {
  if (lane)
    __asm__ volatile(mlgo_sdot(0x4fa0e000, "4b[1]") : "+w"(sum) : "w"(w), "w"(x));
  else
    __asm__ volatile(mlgo_sdot(0x4f80e000, "4b[0]") : "+w"(sum) : "w"(w), "w"(x));
  return sum;
}

#include "row_dots.h"
