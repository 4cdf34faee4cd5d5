/* NEON but for byte dot products. */
#pragma once

#include "../base.h"
#include "../facts.h"

#define mlgo_path_attribute

#include "four_lanes.h"

#define mlgo_settle(x) __asm__("" : "+w"(x))

#include "words.h"

mlgo_inline mlgo_vi mlgo_load_i8(const void *p, mlgo_index i, mlgo_index n) {
  mlgo_vi v = mlgo_read((const char *)p + i, n);
  __asm__("sxtl %0.8h, %0.8b\n\tsxtl %0.4s, %0.4h" : "+w"(v));
  return v;
}

mlgo_inline mlgo_vi mlgo_load_i16(const void *p, mlgo_index i, mlgo_index n) {
  mlgo_vi v = mlgo_read((const char *)p + 2 * i, 2 * n);
  __asm__("sxtl %0.4s, %0.4h" : "+w"(v));
  return v;
}

mlgo_inline void mlgo_store_i8(void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  __asm__("sqxtn %0.4h, %1.4s\n\tsqxtn %0.8b, %0.8h" : "=w"(v) : "w"(v));
  mlgo_write((char *)p + i, n, v);
}

mlgo_inline void mlgo_store_i16(void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  __asm__("sqxtn %0.4h, %0.4s" : "+w"(v));
  mlgo_write((char *)p + 2 * i, 2 * n, v);
}

mlgo_inline mlgo_vi mlgo_zip(mlgo_vi a, mlgo_vi b, int size, int upper) {
  if (size == 4)
    return upper ? mlgo_shuffle(a, b, 2, 6, 3, 7) : mlgo_shuffle(a, b, 0, 4, 1, 5);
  if (size == 1 && !upper)
    __asm__("zip1 %0.16b, %1.16b, %2.16b" : "=w"(a) : "w"(a), "w"(b));
  else if (size == 1)
    __asm__("zip2 %0.16b, %1.16b, %2.16b" : "=w"(a) : "w"(a), "w"(b));
  else if (!upper)
    __asm__("zip1 %0.8h, %1.8h, %2.8h" : "=w"(a) : "w"(a), "w"(b));
  else
    __asm__("zip2 %0.8h, %1.8h, %2.8h" : "=w"(a) : "w"(a), "w"(b));
  return a;
}

mlgo_inline mlgo_vf mlgo_fuse(mlgo_vf a, mlgo_vf b, mlgo_vf c) {
#ifdef __clang__
  __asm__("fmla %0.4s, %1.4s, %2.4s" : "+w"(c) : "w"(a), "w"(b));
  return c;
#else
  return __builtin_aarch64_fmav4sf(a, b, c);
#endif
}

/* The low half of a register. */
typedef float mlgo_two_words __attribute__((vector_size(8)));

mlgo_inline mlgo_two_words mlgo_read_two(const char *p, mlgo_index bytes) {
  mlgo_two_words two;
  const uint64_t some = mlgo_read64(p, bytes);
  __builtin_memcpy(&two, bytes >= 8 ? p : (const char *)&some, 8);
  return two;
}

/* c + a * b[lane], rounded once. */
mlgo_inline mlgo_vf mlgo_fuse_lane(mlgo_vf a, mlgo_two_words b, int lane, mlgo_vf c) {
  if (lane)
    __asm__("fmla %0.4s, %1.4s, %2.s[1]" : "+w"(c) : "w"(a), "w"(b));
  else
    __asm__("fmla %0.4s, %1.4s, %2.s[0]" : "+w"(c) : "w"(a), "w"(b));
  return c;
}

#include "compared.h"

mlgo_inline mlgo_vi mlgo_max_i32(mlgo_vi a, mlgo_vi b) {
  __asm__("smax %0.4s, %1.4s, %2.4s" : "=w"(a) : "w"(a), "w"(b));
  return a;
}

mlgo_inline mlgo_vi mlgo_min_i32(mlgo_vi a, mlgo_vi b) {
  __asm__("smin %0.4s, %1.4s, %2.4s" : "=w"(a) : "w"(a), "w"(b));
  return a;
}

mlgo_inline mlgo_vf mlgo_sqrt(mlgo_vf x) {
  __asm__("fsqrt %0.4s, %0.4s" : "+w"(x));
  return x;
}

mlgo_inline int mlgo_count_true(mlgo_vi mask) {
  __asm__("addv %s0, %0.4s" : "+w"(mask));
  return -mask[0];
}

#include "counts.h"

enum { mlgo_shuffles_bytes = 1 };

mlgo_inline mlgo_vi mlgo_shuffle_bytes(const char *sixteen, mlgo_vi indices) {
  indices &= -0x70707071;
  __asm__("tbl %0.16b, {%1.16b}, %0.16b" : "+w"(indices) : "w"(mlgo_read(sixteen, 16)));
  return indices;
}

mlgo_inline mlgo_vl mlgo_mul_even(mlgo_vi a, mlgo_vi b) {
  mlgo_vl product;
  __asm__("xtn %0.2s, %0.2d" : "+w"(a));
  __asm__("xtn %0.2s, %0.2d" : "+w"(b));
  __asm__("smull %0.2d, %1.2s, %2.2s" : "=w"(product) : "w"(a), "w"(b));
  return product;
}

mlgo_inline mlgo_vi mlgo_doubled_high(mlgo_vi a, mlgo_vi b, int rounds) {
  if (rounds)
    __asm__("sqrdmulh %0.4s, %1.4s, %2.4s" : "=w"(a) : "w"(a), "w"(b));
  else
    __asm__("sqdmulh %0.4s, %1.4s, %2.4s" : "=w"(a) : "w"(a), "w"(b));
  return a;
}

#include "doubled_products.h"
