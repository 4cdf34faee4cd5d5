/* Helium, the vectors of Cortex-M55 and M85, for int8 layers; plain.h says what each piece does.
   Its floats flush subnormals. A float rescale cannot show that, and nothing else here uses them.
 */
#pragma once

#include "../base.h"
#include "../facts.h"

#define mlgo_path_attribute

#include "four_lanes.h"

#define mlgo_settle(x) __asm__("" : "+w"(x))

#include "words.h"

#include "whole_quads.h"

enum { mlgo_group = 3, mlgo_block_vectors = 2 };

#define mlgo_binary(result, instruction, a, b)                                                     \
  __asm__(instruction " %q0, %q1, %q2" : "=w"(result) : "w"(a), "w"(b))

/* Part of a vector goes lane by lane: clang cannot be told that assembly changes the predicate. */
mlgo_inline mlgo_vi mlgo_load_i8(const void *p, mlgo_index i, mlgo_index n) {
  mlgo_vi v = mlgo_splat_i32(0);
  if (n >= 4)
    __asm__ volatile("vldrb.s32 %q0, [%1]" : "=w"(v) : "l"((const char *)p + i) : "memory");
  mlgo_unroll
  for (int lane = 0; lane < 3; lane++)
    if (n < 4 && lane < n)
      v[lane] = ((const mlgo_i8 *)p)[i + lane];
  return v;
}

mlgo_inline void mlgo_store_i8(void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  __asm__("vqmovnb.s32 %q0, %q0\n\tvqmovnb.s16 %q0, %q0" : "+w"(v));
  if (n >= 4)
    __asm__ volatile("vstrb.32 %q0, [%1]" : : "w"(v), "l"((char *)p + i) : "memory");
  mlgo_unroll
  for (int lane = 0; lane < 3; lane++)
    if (n < 4 && lane < n)
      ((mlgo_i8 *)p)[i + lane] = (int8_t)v[lane];
}

mlgo_inline void mlgo_store_i16(void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  __asm__("vqmovnb.s32 %q0, %q0" : "+w"(v));
  mlgo_unroll
  for (int lane = 0; lane < 4; lane++)
    if (lane < n)
      ((mlgo_i16 *)p)[i + lane] = (int16_t)v[lane];
}

mlgo_inline mlgo_vi mlgo_max_i32(mlgo_vi a, mlgo_vi b) {
  mlgo_binary(a, "vmax.s32", a, b);
  return a;
}

mlgo_inline mlgo_vi mlgo_min_i32(mlgo_vi a, mlgo_vi b) {
  mlgo_binary(a, "vmin.s32", a, b);
  return a;
}

#include "compared.h"

mlgo_inline mlgo_vl mlgo_mul_even(mlgo_vi a, mlgo_vi b) {
  mlgo_vl product;
  __asm__("vmullb.s32 %q0, %q1, %q2" : "=&w"(product) : "w"(a), "w"(b));
  return product;
}

mlgo_inline mlgo_vi mlgo_doubled_high(mlgo_vi a, mlgo_vi b, int rounds) {
  if (rounds)
    mlgo_binary(a, "vqrdmulh.s32", a, b);
  else
    mlgo_binary(a, "vqdmulh.s32", a, b);
  return a;
}

#include "doubled_products.h"

/* `add` is empty for the first turn, which starts the sums, and "a" for the others. */
#define mlgo_load_rows "vldrw.32 %q[u], [%[w]], #16\n\tvldrw.32 %q[v], [%[other]], #16\n\t"

#define mlgo_add_pixel(add, first, second)                                                         \
  "vldrw.32 %q[t], [%[x]], #16\n\tvmladav" add ".s8 " first ", %q[t], %q[u]\n\tvmladav" add        \
  ".s8 " second ", %q[t], %q[v]\n\t"

#define mlgo_turn_of_one(add) mlgo_load_rows mlgo_add_pixel(add, "%0", "%1")

#define mlgo_turn_of_three(add)                                                                    \
  mlgo_turn_of_one(add) mlgo_add_pixel(add, "%2", "%3") mlgo_add_pixel(add, "%4", "%5")

#define mlgo_all_turns(turn) turn("") "wls lr, %[more], 2f\n1:\t" turn("a") "le lr, 1b\n2:"

/* Two rows by three pixels: sums go to even registers, of which there are seven. */
mlgo_inline void mlgo_two_rows(int32_t *dots, int count, const char *x, const char *w,
                               const char *other, mlgo_index turns) {
  mlgo_vi t, u, v;
  if (count == 1)
    __asm__ volatile(mlgo_all_turns(mlgo_turn_of_one)
                     : "=&Te"(dots[0]), "=&Te"(dots[1]), [x] "+&r"(x), [w] "+&r"(w),
                       [other] "+&r"(other), [t] "=&w"(t), [u] "=&w"(u), [v] "=&w"(v)
                     : [more] "r"(turns - 1)
                     : "lr", "memory");
  else
    __asm__ volatile(mlgo_all_turns(mlgo_turn_of_three)
                     : "=&Te"(dots[0]), "=&Te"(dots[1]), "=&Te"(dots[2]), "=&Te"(dots[3]),
                       "=&Te"(dots[4]), "=&Te"(dots[5]), [x] "+&r"(x), [w] "+&r"(w),
                       [other] "+&r"(other), [t] "=&w"(t), [u] "=&w"(u), [v] "=&w"(v)
                     : [more] "r"(turns - 1)
                     : "lr", "memory");
}

mlgo_inline void mlgo_row_dots(mlgo_vi *sums, int count, const char *staged, const char *weights,
                               mlgo_index row_bytes, mlgo_index turns, mlgo_index n) {
  int32_t dots[2 * mlgo_group];
  mlgo_vi all[mlgo_group];
  mlgo_two_rows(dots, count, staged, weights, weights + mlgo_least(2, n - 1) * row_bytes, turns);
  mlgo_unroll
  for (int m = 0; m < count; m++)
    __asm__ volatile("vmov %q0[2], %q0[0], %1, %2"
                     : "=w"(all[m])
                     : "r"(dots[2 * m]), "r"(dots[2 * m + 1]));
  mlgo_two_rows(dots, count, staged, weights + mlgo_least(1, n - 1) * row_bytes,
                weights + (n - 1) * row_bytes, turns);
  mlgo_unroll
  for (int m = 0; m < count; m++) {
    __asm__ volatile("vmov %q0[3], %q0[1], %1, %2"
                     : "+w"(all[m])
                     : "r"(dots[2 * m]), "r"(dots[2 * m + 1]));
    sums[m] = (mlgo_vi)((mlgo_vu)sums[m] + (mlgo_vu)all[m]);
  }
}

/* The first four channels are the bottom halves of the lanes, and the others the top. */
mlgo_inline void mlgo_widen_block(char *to, const char *from, mlgo_index n) {
  mlgo_vi both, tops;
  if (n >= 8)
    __asm__ volatile("vldrb.s32 %q0, [%2]\n\tvldrb.s32 %q1, [%2, #4]"
                     : "=w"(both), "=w"(tops)
                     : "l"(from)
                     : "memory");
  else
    both = mlgo_load_i8(from, 0, n), tops = mlgo_load_i8(from, 4, n - 4);
  __asm__("vmovnt.i32 %q0, %q1" : "+w"(both) : "w"(tops));
  mlgo_store_i32(to, 0, 4, both);
}

mlgo_inline void mlgo_add_block(mlgo_vi *sums, const char **x, const char **w) {
  mlgo_vi a, b, product;
  __asm__ volatile("vldrw.32 %q[a], [%[x]], #16\n\tvldrw.32 %q[b], [%[w]], #16\n\t"
                   "vmullb.s16 %q2, %q[a], %q[b]\n\tvadd.i32 %q0, %q0, %q2\n\t"
                   "vmullt.s16 %q2, %q[a], %q[b]\n\tvadd.i32 %q1, %q1, %q2"
                   : "+w"(sums[0]), "+w"(sums[1]),
                     "=&w"(product), [a] "=&w"(a), [b] "=&w"(b), [x] "+r"(*x), [w] "+r"(*w)
                   :
                   : "memory");
}
