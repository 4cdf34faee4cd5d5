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

#define mlgo_add_pixel(sum)                                                                        \
  "ldrd %[a], %[b], [%[x]], #8\n\tsmlad " sum ", %[a], %[even], " sum "\n\tsmlad " sum             \
  ", %[b], %[odd], " sum "\n\t"

#define mlgo_turn_of_one                                                                           \
  "ldr %[odd], [%[w]], #4\n\tsxtb16 %[even], %[odd]\n\tsxtb16 %[odd], %[odd], ror "                \
  "#8\n\t" mlgo_add_pixel("%0")

#define mlgo_turn_of_four                                                                          \
  mlgo_turn_of_one mlgo_add_pixel("%1") mlgo_add_pixel("%2") mlgo_add_pixel("%3")

/* A whole loop is one piece of assembly, which leaves a compiler no way to spill in it. */
#define mlgo_turns_until(last, turns, ...)                                                         \
  __asm__ volatile("1:\t" turns "cmp %[w], %[end]\n\tbne 1b"                                       \
                   : __VA_ARGS__, [x] "+&r"(staged), [w] "+&r"(weights), [even] "=&r"(even),       \
                     [odd] "=&r"(odd), [a] "=&r"(a), [b] "=&r"(b)                                  \
                   : [end] "r"(last)                                                               \
                   : "cc", "memory")

#define mlgo_all_turns(turn, ...)                                                                  \
  do {                                                                                             \
    if (turns & 3)                                                                                 \
      mlgo_turns_until(weights + 4 * (turns & 3), turn, __VA_ARGS__);                              \
    if (turns >= 4)                                                                                \
      mlgo_turns_until(weights + 4 * (turns & -4), turn turn turn turn, __VA_ARGS__);              \
  } while (0)

mlgo_inline void mlgo_row_dots(mlgo_vi *sums, int count, const char *staged, const char *weights,
                               mlgo_index row_bytes, mlgo_index turns, mlgo_index n) {
  int32_t even, odd, a, b;
  (void)row_bytes, (void)n;
  if (count == 1)
    mlgo_all_turns(mlgo_turn_of_one, "+&r"(sums[0]));
  else
    mlgo_all_turns(mlgo_turn_of_four, "+&r"(sums[0]), "+&r"(sums[1]), "+&r"(sums[2]),
                   "+&r"(sums[3]));
}

mlgo_inline void mlgo_widen_block(char *to, const char *from, mlgo_index n) {
  const mlgo_vi quad = mlgo_read(from, n);
  mlgo_store_i32(to, 0, 1, mlgo_weight_plane(quad, 0));
  mlgo_store_i32(to, 1, 1, mlgo_weight_plane(quad, 1));
}

mlgo_inline void mlgo_add_block(mlgo_vi *sums, const char **x, const char **w) {
  int32_t a, b, c, d;
  __asm__ volatile("ldrd %[a], %[b], [%[x]], #8\n\tldrd %[c], %[d], [%[w]], #8\n\t"
                   "smlabb %0, %[a], %[c], %0\n\tsmlabb %1, %[b], %[d], %1\n\t"
                   "smlatt %2, %[a], %[c], %2\n\tsmlatt %3, %[b], %[d], %3"
                   : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3]), [x] "+r"(*x),
                     [w] "+r"(*w), [a] "=&r"(a), [b] "=&r"(b), [c] "=&r"(c), [d] "=&r"(d)
                   :
                   : "memory");
}
