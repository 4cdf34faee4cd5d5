/* NEON on AArch64; plain.h says what each piece does. */
#pragma once

#include "four_lanes.h"

enum { mlgo_accumulators = 16, mlgo_fused_accumulators = 20, mlgo_tile_width = 4 };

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
  __asm__("sqxtn %0.4h, %0.4s\n\tsqxtn %0.8b, %0.8h" : "+w"(v));
  mlgo_write((char *)p + i, n, v);
}

mlgo_inline void mlgo_store_i16(void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  __asm__("sqxtn %0.4h, %0.4s" : "+w"(v));
  mlgo_write((char *)p + 2 * i, 2 * n, v);
}

mlgo_inline mlgo_vi mlgo_zip(mlgo_vi a, mlgo_vi b, int size, int upper) {
  if (size == 1 && !upper)
    __asm__("zip1 %0.16b, %0.16b, %1.16b" : "+w"(a) : "w"(b));
  else if (size == 1)
    __asm__("zip2 %0.16b, %0.16b, %1.16b" : "+w"(a) : "w"(b));
  else if (!upper)
    __asm__("zip1 %0.8h, %0.8h, %1.8h" : "+w"(a) : "w"(b));
  else
    __asm__("zip2 %0.8h, %0.8h, %1.8h" : "+w"(a) : "w"(b));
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

/* Not fmax and fmin, which order zeros and treat NaN otherwise than the other paths. */
mlgo_inline mlgo_vf mlgo_larger(mlgo_vf a, mlgo_vf b) {
  mlgo_forget(a), mlgo_forget(b);
  return (mlgo_vf)mlgo_blend(mlgo_mask(a > b), (mlgo_vi)a, (mlgo_vi)b);
}

mlgo_inline mlgo_vf mlgo_smaller(mlgo_vf a, mlgo_vf b) {
  mlgo_forget(a), mlgo_forget(b);
  return (mlgo_vf)mlgo_blend(mlgo_mask(a < b), (mlgo_vi)a, (mlgo_vi)b);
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

mlgo_inline mlgo_vl mlgo_mul_even(mlgo_vi a, mlgo_vi b) {
  mlgo_vl product;
  __asm__("xtn %0.2s, %0.2d" : "+w"(a));
  __asm__("xtn %0.2s, %0.2d" : "+w"(b));
  __asm__("smull %0.2d, %1.2s, %2.2s" : "=w"(product) : "w"(a), "w"(b));
  return product;
}

/* The product of an unsigned and a signed byte fits in 16 bits. */
mlgo_inline mlgo_vi mlgo_dot(mlgo_vi sum, mlgo_vi x, mlgo_vi w, int planes) {
  (void)planes;
  __asm__("sadalp %0.4s, %1.8h" : "+w"(sum) : "w"((mlgo_vs)x * (mlgo_vs)w));
  return sum;
}

#include "split_quads.h"

enum { mlgo_planes = 2, mlgo_small_planes = 2 };
