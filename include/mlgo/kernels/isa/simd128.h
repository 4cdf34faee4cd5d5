/* WebAssembly's vectors; plain.h says what each piece does. Only clang compiles this. */
#pragma once

#include "../facts.h"
#include "../fused.h"

#define mlgo_path_attribute mlgo_target("simd128")

#include "four_lanes.h"

#define mlgo_settle(x) __asm__("" : "+r"(x))

#include "words.h"

typedef signed char mlgo_vb __attribute__((vector_size(16)));

typedef double mlgo_vd __attribute__((vector_size(16)));

mlgo_inline mlgo_vi mlgo_load_i8(const void *p, mlgo_index i, mlgo_index n) {
  const mlgo_vb v = (mlgo_vb)mlgo_read((const char *)p + i, n);
  const mlgo_vs halves =
      __builtin_convertvector(mlgo_shuffle(v, v, 0, 1, 2, 3, 4, 5, 6, 7), mlgo_vs);
  return __builtin_convertvector(mlgo_shuffle(halves, halves, 0, 1, 2, 3), mlgo_vi);
}

mlgo_inline mlgo_vi mlgo_load_i16(const void *p, mlgo_index i, mlgo_index n) {
  const mlgo_vs v = (mlgo_vs)mlgo_read((const char *)p + 2 * i, 2 * n);
  return __builtin_convertvector(mlgo_shuffle(v, v, 0, 1, 2, 3), mlgo_vi);
}

mlgo_inline void mlgo_store_i8(void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  const mlgo_vs halves = __builtin_wasm_narrow_s_i16x8_i32x4(v, v);
  mlgo_write((char *)p + i, n, (mlgo_vi)__builtin_wasm_narrow_s_i8x16_i16x8(halves, halves));
}

mlgo_inline void mlgo_store_i16(void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  mlgo_write((char *)p + 2 * i, 2 * n, (mlgo_vi)__builtin_wasm_narrow_s_i16x8_i32x4(v, v));
}

mlgo_inline mlgo_vi mlgo_zip(mlgo_vi a, mlgo_vi b, int size, int upper) {
  if (size == 4)
    return upper ? mlgo_shuffle(a, b, 2, 6, 3, 7) : mlgo_shuffle(a, b, 0, 4, 1, 5);
  const mlgo_vb x = (mlgo_vb)a, y = (mlgo_vb)b;
  if (size == 1 && !upper)
    return (mlgo_vi)mlgo_shuffle(x, y, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
  if (size == 1)
    return (mlgo_vi)mlgo_shuffle(x, y, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15,
                                 31);
  if (!upper)
    return (mlgo_vi)mlgo_shuffle((mlgo_vs)a, (mlgo_vs)b, 0, 8, 1, 9, 2, 10, 3, 11);
  return (mlgo_vi)mlgo_shuffle((mlgo_vs)a, (mlgo_vs)b, 4, 12, 5, 13, 6, 14, 7, 15);
}

#define mlgo_low_doubles(v)                                                                        \
  __builtin_convertvector(mlgo_shuffle((mlgo_vf)(v), (mlgo_vf)(v), 0, 1), mlgo_vd)

mlgo_inline mlgo_vi mlgo_sum_in_doubles(mlgo_vi a, mlgo_vi b, mlgo_vi c) {
  return (mlgo_vi)(mlgo_low_doubles(a) * mlgo_low_doubles(b) + mlgo_low_doubles(c));
}

mlgo_inline mlgo_vi mlgo_two_floats(mlgo_vi doubles) {
  const mlgo_vd zeros = {0};
  return mlgo_opaque((mlgo_vi) __builtin_convertvector(
      mlgo_shuffle((mlgo_vd)doubles, zeros, 0, 1, 2, 3), mlgo_vf));
}

mlgo_inline mlgo_vi mlgo_from_doubles(mlgo_vi low, mlgo_vi high) {
  return mlgo_shuffle(mlgo_two_floats(low), mlgo_two_floats(high), 0, 1, 4, 5);
}

#define mlgo_signs(mask) __builtin_wasm_bitmask_i32x4(mask)

#include "emulated_fuse.h"

mlgo_inline mlgo_vi mlgo_max_i32(mlgo_vi a, mlgo_vi b) {
  return __builtin_elementwise_max(a, b);
}

mlgo_inline mlgo_vi mlgo_min_i32(mlgo_vi a, mlgo_vi b) {
  return __builtin_elementwise_min(a, b);
}

mlgo_inline mlgo_vf mlgo_larger(mlgo_vf a, mlgo_vf b) {
  return __builtin_wasm_pmax_f32x4(b, a);
}

mlgo_inline mlgo_vf mlgo_smaller(mlgo_vf a, mlgo_vf b) {
  return __builtin_wasm_pmin_f32x4(b, a);
}

mlgo_inline mlgo_vf mlgo_sqrt(mlgo_vf x) {
  return __builtin_wasm_sqrt_f32x4(x);
}

mlgo_inline int mlgo_count_true(mlgo_vi mask) {
  return __builtin_popcount((unsigned)mlgo_signs(mask));
}

#include "counts.h"

enum { mlgo_shuffles_bytes = 1 };

mlgo_inline mlgo_vi mlgo_shuffle_bytes(const char *sixteen, mlgo_vi indices) {
  return (mlgo_vi)__builtin_wasm_swizzle_i8x16((mlgo_vb)mlgo_read(sixteen, 16),
                                               (mlgo_vb)(indices & -0x70707071));
}

#define mlgo_widened(v, a, b) __builtin_convertvector(mlgo_shuffle(v, v, a, b), mlgo_vl)

mlgo_inline mlgo_vl mlgo_mul_even(mlgo_vi a, mlgo_vi b) {
  return mlgo_widened(a, 0, 2) * mlgo_widened(b, 0, 2);
}

mlgo_inline mlgo_vi mlgo_high_product(mlgo_vi sum, mlgo_vi multiplier, mlgo_vi addend, int doubles,
                                      int rounds) {
  const mlgo_vi x = doubles ? sum + sum : sum;
  const int64_t half = rounds ? (int64_t)1 << (30 + doubles) : 0;
  const mlgo_vi low = (mlgo_vi)(mlgo_widened(x, 0, 1) * mlgo_widened(multiplier, 0, 1) + half);
  const mlgo_vi high = (mlgo_vi)(mlgo_widened(x, 2, 3) * mlgo_widened(multiplier, 2, 3) + half);
  return (mlgo_vi)((mlgo_vu)mlgo_shuffle(low, high, 1, 3, 5, 7) + (mlgo_vu)addend);
}

mlgo_inline mlgo_vi mlgo_dot(mlgo_vi sum, mlgo_vi x, mlgo_vi w, int planes) {
  (void)planes;
  return (mlgo_vi)((mlgo_vu)sum +
                   (mlgo_vu)__builtin_wasm_dot_s_i32x4_i16x8((mlgo_vs)x, (mlgo_vs)w));
}

#include "split_quads.h"

enum { mlgo_planes = 2, mlgo_small_planes = 2 };

#include "row_dots.h"
