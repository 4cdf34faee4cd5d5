/* SSE2, which every x86-64 has; plain.h says what each piece does. */
#pragma once

#include "../facts.h"
#include "../fused.h"

#define mlgo_path_attribute

#include "four_lanes.h"

#define mlgo_settle(x) __asm__("" : "+x"(x))

#include "words.h"

/* a = instruction(a, b) */
#define mlgo_update(instruction, a, b) __asm__(instruction " {%1, %0|%0, %1}" : "+x"(a) : "x"(b))

mlgo_inline mlgo_vi mlgo_load_i8(const void *p, mlgo_index i, mlgo_index n) {
  mlgo_vi v = mlgo_read((const char *)p + i, n);
  __asm__("punpcklbw %0, %0\n\tpunpcklwd %0, %0" : "+x"(v));
  return v >> 24;
}

mlgo_inline mlgo_vi mlgo_load_i16(const void *p, mlgo_index i, mlgo_index n) {
  mlgo_vi v = mlgo_read((const char *)p + 2 * i, 2 * n);
  __asm__("punpcklwd %0, %0" : "+x"(v));
  return v >> 16;
}

mlgo_inline void mlgo_store_i8(void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  __asm__("packssdw %0, %0\n\tpacksswb %0, %0" : "+x"(v));
  mlgo_write((char *)p + i, n, v);
}

mlgo_inline void mlgo_store_i16(void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  __asm__("packssdw %0, %0" : "+x"(v));
  mlgo_write((char *)p + 2 * i, 2 * n, v);
}

mlgo_inline mlgo_vi mlgo_zip(mlgo_vi a, mlgo_vi b, int size, int upper) {
  if (size == 4)
    return upper ? mlgo_shuffle(a, b, 2, 6, 3, 7) : mlgo_shuffle(a, b, 0, 4, 1, 5);
  if (size == 1 && !upper)
    mlgo_update("punpcklbw", a, b);
  else if (size == 1)
    mlgo_update("punpckhbw", a, b);
  else if (!upper)
    mlgo_update("punpcklwd", a, b);
  else
    mlgo_update("punpckhwd", a, b);
  return a;
}

/* a * b + c in doubles, for the two low lanes. */
mlgo_inline mlgo_vi mlgo_sum_in_doubles(mlgo_vi a, mlgo_vi b, mlgo_vi c) {
  __asm__("cvtps2pd %0, %0\n\tcvtps2pd %1, %1\n\tcvtps2pd %2, %2" : "+x"(a), "+x"(b), "+x"(c));
  mlgo_update("mulpd", a, b);
  mlgo_update("addpd", a, c);
  return a;
}

mlgo_inline mlgo_vi mlgo_from_doubles(mlgo_vi low, mlgo_vi high) {
  __asm__("cvtpd2ps %0, %0\n\tcvtpd2ps %1, %1" : "+x"(low), "+x"(high));
  return mlgo_shuffle(low, high, 0, 1, 4, 5);
}

#define mlgo_signs(mask) __builtin_ia32_movmskps((mlgo_vf)(mask))

#include "emulated_fuse.h"

mlgo_inline mlgo_vi mlgo_max_i32(mlgo_vi a, mlgo_vi b) {
  return mlgo_blend(mlgo_mask(a > b), a, b);
}

mlgo_inline mlgo_vi mlgo_min_i32(mlgo_vi a, mlgo_vi b) {
  return mlgo_blend(mlgo_mask(a < b), a, b);
}

mlgo_inline mlgo_vf mlgo_larger(mlgo_vf a, mlgo_vf b) {
  mlgo_update("maxps", a, b);
  return a;
}

mlgo_inline mlgo_vf mlgo_smaller(mlgo_vf a, mlgo_vf b) {
  mlgo_update("minps", a, b);
  return a;
}

mlgo_inline mlgo_vf mlgo_sqrt(mlgo_vf x) {
  __asm__("sqrtps %0, %0" : "+x"(x));
  return x;
}

/* SSE2 has no population count, so the sixteen answers are the digits of a constant. */
mlgo_inline int mlgo_count_true(mlgo_vi mask) {
  return (int)(0x4332322132212110u >> 4 * mlgo_signs(mask) & 7);
}

#include "counts.h"
#include "no_byte_shuffle.h"

/* The instruction is unsigned: each negative factor adds the other one, times 2^32. */
mlgo_inline mlgo_vl mlgo_mul_even(mlgo_vi a, mlgo_vi b) {
  const mlgo_vu excess = (mlgo_vu)((a >> 31) & b) + (mlgo_vu)((b >> 31) & a);
  mlgo_update("pmuludq", a, b);
  return (mlgo_vl)((mlgo_vul)a - ((mlgo_vul)excess << 32));
}

#include "even_products.h"

mlgo_inline mlgo_vi mlgo_dot(mlgo_vi sum, mlgo_vi x, mlgo_vi w, int planes) {
  (void)planes;
  mlgo_update("pmaddwd", x, w);
  return (mlgo_vi)((mlgo_vu)sum + (mlgo_vu)x);
}

#include "split_quads.h"

enum { mlgo_planes = 2, mlgo_small_planes = 2 };

#include "row_dots.h"
