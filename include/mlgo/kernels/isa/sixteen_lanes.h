/* AVX-512 but for byte dot products. The includer lists its features in `mlgo_features`. */
#pragma once

#include "../base.h"
#include "../facts.h"

#define mlgo_path_attribute mlgo_target(mlgo_features)

enum { mlgo_lanes = 16 };

#define mlgo_unroll_turns mlgo_no_unroll

/* A shuffle pattern: lanes `a` and `b` of each pair. */
#define mlgo_each_pair(a, b)                                                                       \
  (a), (b), (a) + 2, (b) + 2, (a) + 4, (b) + 4, (a) + 6, (b) + 6, (a) + 8, (b) + 8, (a) + 10,      \
      (b) + 10, (a) + 12, (b) + 12, (a) + 14, (b) + 14

/* An operand with a size modifier must be "x" instead: clang misprints registers 16 to 31. */
#define mlgo_register "v"

#define mlgo_repeat_register "vshuff32x4 {$0, %0, %0, %0|%0, %0, %0, 0}"

#define mlgo_repeat_memory "vbroadcastf32x4 {%1, %0|%0, %1}"

#define mlgo_builtin_fuse(a, b, c) __builtin_ia32_vfmaddps512_mask(a, b, c, -1, 4)

#include "gnu.h"

#include "avx.h"

typedef uint64_t mlgo_v256 __attribute__((vector_size(32)));

typedef char mlgo_vb __attribute__((vector_size(64)));

/* Unoptimised, clang would call memcpy for a whole vector. */
typedef int32_t mlgo_unaligned __attribute__((vector_size(64), aligned(1), may_alias));

/* Sizes that one plain move covers avoid masks, which defeat store forwarding. */
mlgo_inline mlgo_vi mlgo_read(const char *p, mlgo_index bytes) {
  const mlgo_vb zero = {0};
  mlgo_vi v;
  mlgo_v256 half;
  if (bytes >= 64) {
    v = *(const mlgo_unaligned *)p;
  } else if (bytes == 32) {
    __builtin_memcpy(&half, p, 32);
    __asm__("vmovdqa32 {%1, %t0|%t0, %1}" : "=x"(v) : "v"(half));
  } else if (bytes == 4 || bytes == 8 || bytes == 16) {
    __asm__("vmovdqa32 {%1, %x0|%x0, %1}" : "=x"(v) : "v"(mlgo_read128(p, bytes)));
  } else {
#ifdef __clang__
    v = (mlgo_vi)__builtin_ia32_loaddquqi512_mask((const mlgo_vb *)p, zero, (1ull << bytes) - 1);
#else
    v = (mlgo_vi)__builtin_ia32_loaddquqi512_mask(p, zero, (1ull << bytes) - 1);
#endif
  }
  return v;
}

mlgo_inline void mlgo_write(char *p, mlgo_index bytes, mlgo_vi v) {
  const mlgo_vul words = (mlgo_vul)v;
  const mlgo_v256 half = {words[0], words[1], words[2], words[3]};
  const mlgo_v128 quarter = {words[0], words[1]};
  if (bytes >= 64)
    *(mlgo_unaligned *)p = v;
  else if (bytes == 32)
    __builtin_memcpy(p, &half, 32);
  else if (bytes == 4 || bytes == 8 || bytes == 16)
    mlgo_write128(p, bytes, quarter);
  else
#ifdef __clang__
    __builtin_ia32_storedquqi512_mask((mlgo_vb *)p, (mlgo_vb)v, (1ull << bytes) - 1);
#else
    __builtin_ia32_storedquqi512_mask(p, (mlgo_vb)v, (1ull << bytes) - 1);
#endif
}

#include "words.h"

mlgo_inline mlgo_vi mlgo_load_i16(const void *p, mlgo_index i, mlgo_index n) {
  mlgo_vi v = mlgo_read((const char *)p + 2 * i, 2 * n);
  __asm__("vpmovsxwd {%t0, %0|%0, %t0}" : "+x"(v));
  return v;
}

mlgo_inline mlgo_vf mlgo_load_halves(const void *p, mlgo_index i, mlgo_index n) {
  mlgo_vf v = (mlgo_vf)mlgo_read((const char *)p + 2 * i, 2 * n);
  __asm__("vcvtph2ps {%t0, %0|%0, %t0}" : "+x"(v));
  return v;
}

mlgo_inline void mlgo_store_i8(void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  mlgo_v128 narrow;
  mlgo_unary(narrow, "vpmovsdb", v);
  mlgo_write128((char *)p + i, n, narrow);
}

mlgo_inline void mlgo_store_i16(void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  __asm__("vpmovsdw {%0, %t0|%t0, %0}" : "+x"(v));
  mlgo_write((char *)p + 2 * i, 2 * n, v);
}

mlgo_inline mlgo_vi mlgo_before_zips(mlgo_vi v) {
  return mlgo_shuffle(v, v, 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
}

mlgo_inline int mlgo_count_at_least(mlgo_vf a, mlgo_vf b) {
  mlgo_forget(a);
  const unsigned lanes = __builtin_ia32_cmpps512_mask(a, b, 29 /* >= */, 0xffff, 4 /* as set */);
  return __builtin_popcountll(lanes);
}

mlgo_inline int mlgo_count_above(mlgo_vi a, mlgo_vi b) {
  const unsigned lanes = __builtin_ia32_cmpd512_mask(a, b, 6 /* > */, 0xffff);
  return __builtin_popcountll(lanes);
}

/* The table is four registers: find each byte's word, and then the byte in it. */
mlgo_inline mlgo_vi mlgo_table_i8(mlgo_vi x, const void *table) {
  mlgo_vi negative = x >> 2, positive = negative;
  __asm__("vpermi2d {%2, %1, %0|%0, %1, %2}"
          : "+v"(negative)
          : "v"(mlgo_load_i32(table, 0, 16)), "v"(mlgo_load_i32(table, 16, 16)));
  __asm__("vpermi2d {%2, %1, %0|%0, %1, %2}"
          : "+v"(positive)
          : "v"(mlgo_load_i32(table, 32, 16)), "v"(mlgo_load_i32(table, 48, 16)));
  const mlgo_vu word = (mlgo_vu)(((x >> 31) & negative) | (~(x >> 31) & positive));
  return (mlgo_vi)(word << (mlgo_vu)((~x & 3) << 3)) >> 24;
}

/* Looks up the low byte of each 16 bits, and leaves the result there, with anything above it. */
mlgo_inline mlgo_vus mlgo_table_low_bytes(mlgo_vus x, const void *table) {
  mlgo_vus negative = x >> 1, positive = negative;
  __asm__("vpermi2w {%2, %1, %0|%0, %1, %2}"
          : "+v"(negative)
          : "v"(mlgo_load_i32(table, 0, 16)), "v"(mlgo_load_i32(table, 16, 16)));
  __asm__("vpermi2w {%2, %1, %0|%0, %1, %2}"
          : "+v"(positive)
          : "v"(mlgo_load_i32(table, 32, 16)), "v"(mlgo_load_i32(table, 48, 16)));
  const mlgo_vus is_negative = (mlgo_vus)((mlgo_vs)(x << 8) >> 15);
  return ((is_negative & negative) | (~is_negative & positive)) >> ((x & 1) << 3);
}

mlgo_inline void mlgo_table_bytes(char *to, const char *from, mlgo_index n, const void *table) {
  const mlgo_vus x = (mlgo_vus)mlgo_read(from, n);
  mlgo_write(
      to, n,
      (mlgo_vi)((mlgo_table_low_bytes(x, table) & 255) | mlgo_table_low_bytes(x >> 8, table) << 8));
}

mlgo_inline mlgo_vf mlgo_evens(mlgo_vf a, mlgo_vf b) {
  return mlgo_shuffle(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
}

mlgo_inline mlgo_vf mlgo_odds(mlgo_vf a, mlgo_vf b) {
  return mlgo_shuffle(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
}
