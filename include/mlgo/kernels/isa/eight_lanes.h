/* AVX2 but for byte dot products. */
#pragma once

#include "../base.h"
#include "../facts.h"

#define mlgo_path_attribute mlgo_target("avx2,fma,popcnt")

enum { mlgo_lanes = 8 };

#define mlgo_unroll_turns mlgo_unroll_twice

/* A shuffle pattern: lanes `a` and `b` of each pair. */
#define mlgo_each_pair(a, b) (a), (b), (a) + 2, (b) + 2, (a) + 4, (b) + 4, (a) + 6, (b) + 6

#define mlgo_register "x"

#define mlgo_repeat_register "vinsertf128 {$1, %x0, %0, %0|%0, %0, %x0, 1}"

#define mlgo_repeat_memory "vbroadcastf128 {%1, %0|%0, %1}"

#define mlgo_builtin_fuse(a, b, c) __builtin_ia32_vfmaddps256(a, b, c)

#include "gnu.h"

#include "avx.h"

mlgo_inline mlgo_v128 mlgo_half(mlgo_vi v, int upper) {
  const mlgo_vul words = (mlgo_vul)v;
  mlgo_v128 half = {words[0], words[1]};
  if (upper)
    __asm__("vextracti128 {$1, %1, %0|%0, %1, 1}" : "=x"(half) : "x"(v));
  return half;
}

mlgo_inline mlgo_vi mlgo_read(const char *p, mlgo_index bytes) {
  mlgo_vi v;
  if (bytes >= 32)
    __builtin_memcpy(&v, p, 32);
  else if (bytes <= 16)
    __asm__("vmovdqa {%1, %x0|%x0, %1}" : "=x"(v) : "x"(mlgo_read128(p, bytes)));
  else
    __asm__("vmovdqa {%1, %x0|%x0, %1}\n\tvinserti128 {$1, %2, %0, %0|%0, %0, %2, 1}"
            : "=&x"(v)
            : "x"(mlgo_read128(p, 16)), "x"(mlgo_read128(p + 16, bytes - 16)));
  return v;
}

mlgo_inline void mlgo_write(char *p, mlgo_index bytes, mlgo_vi v) {
  if (bytes >= 32) {
    __builtin_memcpy(p, &v, 32);
    return;
  }
  mlgo_write128(p, bytes, mlgo_half(v, 0));
  if (bytes > 16)
    mlgo_write128(p + 16, bytes - 16, mlgo_half(v, 1));
}

#include "words.h"

mlgo_inline mlgo_vi mlgo_load_i16(const void *p, mlgo_index i, mlgo_index n) {
  mlgo_vi v;
  mlgo_unary(v, "vpmovsxwd", mlgo_read128((const char *)p + 2 * i, 2 * n));
  return v;
}

mlgo_inline mlgo_v128 mlgo_narrow(mlgo_vi v) {
  mlgo_v128 narrow;
  __asm__("vpackssdw {%2, %x1, %0|%0, %x1, %2}" : "=x"(narrow) : "x"(v), "x"(mlgo_half(v, 1)));
  return narrow;
}

mlgo_inline void mlgo_store_i8(void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  mlgo_v128 narrow = mlgo_narrow(v);
  mlgo_binary(narrow, "vpacksswb", narrow, narrow);
  mlgo_write128((char *)p + i, n, narrow);
}

mlgo_inline void mlgo_store_i16(void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  mlgo_write128((char *)p + 2 * i, 2 * n, mlgo_narrow(v));
}

mlgo_inline mlgo_vi mlgo_before_zips(mlgo_vi v) {
  return mlgo_shuffle(v, v, 0, 2, 4, 6, 1, 3, 5, 7);
}

/* Two shuffles with immediate patterns, as one in a register would crowd out a tile's sums. */
mlgo_inline mlgo_vf mlgo_evens(mlgo_vf a, mlgo_vf b) {
  __asm__("vshufps {$0x88, %2, %1, %0|%0, %1, %2, 0x88}\n\tvpermpd {$0xd8, %0, %0|%0, %0, 0xd8}"
          : "=x"(a)
          : "x"(a), "x"(b));
  return a;
}

mlgo_inline mlgo_vf mlgo_odds(mlgo_vf a, mlgo_vf b) {
  __asm__("vshufps {$0xdd, %2, %1, %0|%0, %1, %2, 0xdd}\n\tvpermpd {$0xd8, %0, %0|%0, %0, 0xd8}"
          : "=x"(a)
          : "x"(a), "x"(b));
  return a;
}

/* The even or the odd lanes within each half, which is quicker. After one or two rounds of that,
   `mlgo_sort_halves` gives what as many rounds of `mlgo_evens` would have. */
#define mlgo_has_halves 1
mlgo_inline mlgo_vf mlgo_deal_halves(mlgo_vf a, mlgo_vf b, int odd) {
  if (odd)
    __asm__("vshufps {$0xdd, %2, %1, %0|%0, %1, %2, 0xdd}" : "=x"(a) : "x"(a), "x"(b));
  else
    __asm__("vshufps {$0x88, %2, %1, %0|%0, %1, %2, 0x88}" : "=x"(a) : "x"(a), "x"(b));
  return a;
}

mlgo_inline mlgo_vf mlgo_sort_halves(mlgo_vf a, int rounds) {
  __asm__("vpermpd {$0xd8, %1, %0|%0, %1, 0xd8}" : "=x"(a) : "x"(a));
  if (rounds == 2)
    __asm__("vshufps {$0xd8, %1, %1, %0|%0, %1, %1, 0xd8}" : "=x"(a) : "x"(a));
  return a;
}

mlgo_inline int mlgo_count_true(mlgo_vi mask) {
  return __builtin_popcount((unsigned)__builtin_ia32_movmskps256((mlgo_vf)mask));
}

#include "blended_table.h"
#include "counts.h"
