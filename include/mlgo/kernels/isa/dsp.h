/* The DSP instructions of Cortex-M4, M7 and M33, for int8 layers; plain.h says what each piece
   does. A register holds two 16-bit numbers, so a quad is two planes. */
#pragma once

#include "one_lane.h"

enum { mlgo_planes = 2, mlgo_group = 4, mlgo_block_vectors = 4 };

mlgo_inline mlgo_vi mlgo_weight_plane(mlgo_vi w, int plane) {
  mlgo_vi pair;
  if (plane)
    __asm__("sxtb16 %0, %1, ror #8" : "=r"(pair) : "r"(w));
  else
    __asm__("sxtb16 %0, %1" : "=r"(pair) : "r"(w));
  return pair;
}

mlgo_inline mlgo_vi mlgo_high_product(mlgo_vi sum, mlgo_vi multiplier, mlgo_vi addend, int doubles,
                                      int rounds) {
  if (rounds && !doubles)
    return addend + (int32_t)(((int64_t)sum * multiplier + 0x40000000) >> 32);
  sum *= 1 + doubles;
  if (rounds)
    __asm__("smmlar %0, %1, %2, %3" : "=r"(sum) : "r"(sum), "r"(multiplier), "r"(addend));
  else
    __asm__("smmla %0, %1, %2, %3" : "=r"(sum) : "r"(sum), "r"(multiplier), "r"(addend));
  return sum;
}

#define mlgo_load_planes                                                                           \
  "ldr %[odd], [%[w]], #4\n\tsxtb16 %[even], %[odd]\n\tsxtb16 %[odd], %[odd], ror #8"

#define mlgo_add_pixel(sum)                                                                        \
  "\n\tldrd %[a], %[b], [%[x]], #8\n\tsmlad " sum ", %[a], %[even], " sum "\n\tsmlad " sum         \
  ", %[b], %[odd], " sum

/* One piece of assembly, which leaves a compiler no way to spill. */
mlgo_inline void mlgo_row_turn(mlgo_vi *sums, int count, const char **x, const char **w) {
  int32_t even, odd, a, b;
  if (count == 1)
    __asm__ volatile(mlgo_load_planes mlgo_add_pixel("%0")
                     : "+r"(sums[0]), [x] "+r"(*x), [w] "+r"(*w), [even] "=&r"(even),
                       [odd] "=&r"(odd), [a] "=&r"(a), [b] "=&r"(b)
                     :
                     : "memory");
  else
    __asm__ volatile(mlgo_load_planes mlgo_add_pixel("%0") mlgo_add_pixel("%1") mlgo_add_pixel("%2")
                         mlgo_add_pixel("%3")
                     : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]),
                       "+r"(sums[3]), [x] "+r"(*x), [w] "+r"(*w), [even] "=&r"(even),
                       [odd] "=&r"(odd), [a] "=&r"(a), [b] "=&r"(b)
                     :
                     : "memory");
}

mlgo_inline void mlgo_row_dots(mlgo_vi *sums, int count, const char *staged, const char *weights,
                               mlgo_index row_bytes, mlgo_index turns, mlgo_index n) {
  (void)row_bytes, (void)n;
  enum { unrolled = mlgo_small ? 2 : 8 };
  const char *end = weights + 4 * (turns / unrolled * unrolled);
  mlgo_no_unroll
  while (weights != end) {
    mlgo_unroll
    for (int i = 0; i < unrolled; i++)
      mlgo_row_turn(sums, count, &staged, &weights);
  }
  mlgo_unroll
  for (int i = 1; i < unrolled; i++)
    if (i <= turns % unrolled)
      mlgo_row_turn(sums, count, &staged, &weights);
}

mlgo_inline void mlgo_widen_block(char *to, const char *from, mlgo_index n) {
  const mlgo_vi quad = mlgo_read(from, n);
  mlgo_store_i32(to, 0, 1, mlgo_weight_plane(quad, 0));
  mlgo_store_i32(to, 1, 1, mlgo_weight_plane(quad, 1));
}

mlgo_inline void mlgo_add_block(mlgo_vi *sums, const char *x, const char *w) {
  __asm__("smlabb %0, %Q4, %Q5, %0\n\tsmlabb %1, %R4, %R5, %1\n\t"
          "smlatt %2, %Q4, %Q5, %2\n\tsmlatt %3, %R4, %R5, %3"
          : "+&r"(sums[0]), "+&r"(sums[1]), "+&r"(sums[2]), "+&r"(sums[3])
          : "r"(*(const mlgo_i64 *)x), "r"(*(const mlgo_i64 *)w));
}
