/* A vector of one lane. With plain.h, this is also the list of what an instruction set provides.
   A comparison gives a mask: every bit of a lane set, or none. */
#pragma once

#include "../facts.h"
#include "../fused.h"

#define mlgo_inline mlgo_always

/* For a function that is worth sharing where size comes first. */
#define mlgo_large mlgo_function

#define mlgo_path_routine mlgo_routine

enum { mlgo_lanes = 1 };

/* How far to unroll a tile's turns. */
#define mlgo_unroll_turns mlgo_no_unroll

typedef float mlgo_vf;

typedef int32_t mlgo_vi;

typedef uint32_t mlgo_vu;

/* Half as many lanes, twice as wide. */
typedef int64_t mlgo_vl;

typedef uint64_t mlgo_vul;

#define mlgo_mask(comparison) (-(mlgo_vi)(comparison))

/* Hides a value from the optimiser, so that it is rounded to float and never fused. */
#if !mlgo_gnu
#define mlgo_settle(x) ((x) = *(volatile float *)&(x))
#elif defined(__SSE2_MATH__)
#define mlgo_settle(x) __asm__("" : "+x"(x))
#elif defined(__aarch64__)
#define mlgo_settle(x) __asm__("" : "+w"(x))
#elif defined(__arm__) && defined(__ARM_FP)
#define mlgo_settle(x) __asm__("" : "+t"(x))
#elif defined(__clang__) && __SIZEOF_POINTER__ >= 4
#define mlgo_settle(x) __asm__("" : "+r"(x))
#else
#define mlgo_settle(x) __asm__("" : "+m"(x))
#endif

#include "bits.h"

/* C's operators on floats, each with Arm's name for it. Helium's float instructions flush
   subnormals, and compilers vectorise with them all the same, so there the scalar ones are spelled
   out. Despite any pragma, clang would take x + 0 for x if it saw the zero. */
#if mlgo_gnu && defined(__ARM_FEATURE_MVE) && (__ARM_FEATURE_MVE & 2)
#define mlgo_operate(a, operator, name, b)                                                         \
  __extension__({                                                                                  \
    float result;                                                                                  \
    __asm__("v" name ".f32 %0, %1, %2" : "=t"(result) : "t"(a), "t"(b));                           \
    result;                                                                                        \
  })
#define mlgo_compare(a, operator, name, b)                                                         \
  __extension__({                                                                                  \
    int32_t holds;                                                                                 \
    __asm__("vcmp.f32 %1, %2\n\tvmrs APSR_nzcv, fpscr\n\tcset %0, " name                           \
            : "=r"(holds)                                                                          \
            : "t"(a), "t"(b)                                                                       \
            : "cc");                                                                               \
    holds;                                                                                         \
  })
#else
#define mlgo_operate(a, operator, name, b) (mlgo_forget(a), mlgo_forget(b), (a) operator(b))
#define mlgo_compare(a, operator, name, b) ((a) operator(b))
#endif

/* Rounds a sum or quotient on machines that would keep more bits, such as the x87. */
mlgo_inline mlgo_vf mlgo_rounded(mlgo_vf x) {
#if defined(__FLT_EVAL_METHOD__) && (__FLT_EVAL_METHOD__ == 1 || __FLT_EVAL_METHOD__ == 2)
  mlgo_settle(x);
#endif
  return x;
}

/* a * b + c, rounded once. */
mlgo_inline mlgo_vf mlgo_fuse(mlgo_vf a, mlgo_vf b, mlgo_vf c) {
#if mlgo_gnu && defined(__arm__) && defined(__ARM_FEATURE_FMA) && defined(__ARM_FP)
  __asm__("vfma.f32 %0, %1, %2" : "+t"(c) : "t"(a), "t"(b)); /* clang may call fmaf otherwise */
  return c;
#elif mlgo_gnu && (defined(__FP_FAST_FMAF) || defined(__FMA__) || defined(__riscv_flen) ||         \
                   (defined(__ARM_FEATURE_FMA) && defined(__ARM_FP)))
  mlgo_vf sum = __builtin_fmaf(a, b, c);
  mlgo_settle(sum);
  return sum;
#else
  return mlgo_from_bits(mlgo_fuse_bits(mlgo_bits(a), mlgo_bits(b), mlgo_bits(c)));
#endif
}

mlgo_inline mlgo_vi mlgo_splat_i32(int32_t x) {
  return x;
}

mlgo_inline mlgo_vf mlgo_splat_f32(float x) {
  return x;
}

mlgo_inline int32_t mlgo_lane(mlgo_vi v, int lane) {
  (void)lane;
  return v;
}

mlgo_inline mlgo_vi mlgo_with_lane(mlgo_vi v, int lane, int32_t x) {
  (void)v, (void)lane;
  return x;
}

#include "byte_table.h"
#include "no_byte_shuffle.h"

mlgo_inline mlgo_vf mlgo_f32_from_i32(mlgo_vi x) {
  return mlgo_rounded((float)x);
}

/* `x` must be in range. */
mlgo_inline mlgo_vi mlgo_truncate(mlgo_vf x) {
  return (int32_t)x;
}

/* Loads and stores touch `n` elements, at most one for each lane. Other lanes load as zero. */
mlgo_inline mlgo_vi mlgo_load_i8(const void *p, mlgo_index i, mlgo_index n) {
  (void)n;
  return ((const mlgo_i8 *)p)[i];
}

mlgo_inline mlgo_vi mlgo_load_i16(const void *p, mlgo_index i, mlgo_index n) {
  (void)n;
  return ((const mlgo_i16 *)p)[i];
}

mlgo_inline mlgo_vi mlgo_load_i32(const void *p, mlgo_index i, mlgo_index n) {
  (void)n;
  return ((const mlgo_i32 *)p)[i];
}

mlgo_inline mlgo_vf mlgo_load_f32(const void *p, mlgo_index i, mlgo_index n) {
  (void)n;
  return ((const mlgo_f32 *)p)[i];
}

/* Narrow stores saturate. */
mlgo_inline void mlgo_store_i8(void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  (void)n;
#if mlgo_gnu && defined(__arm__) && defined(__ARM_FEATURE_SAT)
  __asm__("ssat %0, #8, %1" : "=r"(v) : "r"(v));
#else
  v = v < -128 ? -128 : v > 127 ? 127 : v;
#endif
  ((mlgo_i8 *)p)[i] = (int8_t)v;
}

mlgo_inline void mlgo_store_i16(void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  (void)n;
  ((mlgo_i16 *)p)[i] = (int16_t)(v < -32768 ? -32768 : v > 32767 ? 32767 : v);
}

mlgo_inline void mlgo_store_i32(void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  (void)n;
  ((mlgo_i32 *)p)[i] = v;
}

mlgo_inline void mlgo_store_f32(void *p, mlgo_index i, mlgo_index n, mlgo_vf v) {
  (void)n;
  ((mlgo_f32 *)p)[i] = v;
}

mlgo_inline void mlgo_copy_up_to_four(char *to, const char *from, mlgo_index bytes) {
#if mlgo_widest_move >= 4
  if (bytes >= 4) {
    __builtin_memcpy(to, from, 4);
    return;
  }
#endif
  if (bytes > 0)
    to[0] = from[0];
  if (bytes > 1)
    to[1] = from[1];
  if (bytes > 2)
    to[2] = from[2];
  if (bytes > 3)
    to[3] = from[3];
}

/* Up to a vector's worth of bytes, at any alignment. */
mlgo_inline mlgo_vi mlgo_read(const char *p, mlgo_index bytes) {
  mlgo_vi v = 0;
  mlgo_copy_up_to_four((char *)&v, p, bytes);
  return v;
}

mlgo_inline void mlgo_write(char *p, mlgo_index bytes, mlgo_vi v) {
  mlgo_copy_up_to_four(p, (const char *)&v, bytes);
}

/* The `vector`th vector of an endless repeat of 1, 2 or 4 words, which are zero after `bytes`. */
mlgo_inline mlgo_vi mlgo_repeat(const char *p, mlgo_index bytes, int words, int vector) {
  const mlgo_index at = vector % words * 4;
  return at < bytes ? mlgo_read(p + at, mlgo_least(4, bytes - at)) : 0;
}

/* Keeps a compiler from turning vector work into scalar work. */
mlgo_inline mlgo_vi mlgo_opaque(mlgo_vi v) {
#if mlgo_clang_avx512(1)
  __asm__("" : "+r"(v));
#endif
  return v;
}

/* The even lanes of `a` and then of `b`. */
mlgo_inline mlgo_vf mlgo_evens(mlgo_vf a, mlgo_vf b) {
  (void)b;
  return a;
}

mlgo_inline mlgo_vf mlgo_odds(mlgo_vf a, mlgo_vf b) {
  (void)a;
  return b;
}

/* These two give `b` when either is NaN or both are zero. No pragma reaches clang's ?: operator. */
mlgo_inline mlgo_vf mlgo_larger(mlgo_vf a, mlgo_vf b) {
  mlgo_forget(a), mlgo_forget(b);
  if (mlgo_compare(a, >, "gt", b))
    return a;
  return b;
}

mlgo_inline mlgo_vf mlgo_smaller(mlgo_vf a, mlgo_vf b) {
  mlgo_forget(a), mlgo_forget(b);
  if (mlgo_compare(b, >, "gt", a))
    return a;
  return b;
}

mlgo_inline mlgo_vi mlgo_max_i32(mlgo_vi a, mlgo_vi b) {
  return a > b ? a : b;
}

mlgo_inline mlgo_vi mlgo_min_i32(mlgo_vi a, mlgo_vi b) {
  return a < b ? a : b;
}

/* Correctly rounded, as the instructions of the other paths are. */
mlgo_inline mlgo_vf mlgo_sqrt(mlgo_vf x) {
  const int32_t bits = mlgo_bits(x);
  if (bits <= 0 || bits >= 0x7f800000)
    return mlgo_from_bits(bits < 0 && bits != INT32_MIN ? 0x7fc00000 : bits);
  int32_t exponent = bits >> 23;
  uint64_t rest = (uint32_t)bits & 0x7fffff;
  if (exponent)
    rest |= 0x800000;
  else
    for (exponent = 1; rest < 0x800000; exponent--)
      rest <<= 1;
  rest <<= exponent & 1 ? 25 : 26;
  uint64_t root = 0;
  for (uint64_t bit = (uint64_t)1 << 48; bit; bit >>= 2) {
    const uint64_t taken = rest >= root + bit ? ~(uint64_t)0 : 0;
    rest -= (root + bit) & taken;
    root = (root >> 1) + (bit & taken);
  }
  return mlgo_from_bits((exponent + 125) / 2 * 0x800000 + (int32_t)((root + 1) >> 1));
}

/* How many lanes compare true. */
mlgo_inline int mlgo_count_at_least(mlgo_vf a, mlgo_vf b) {
  mlgo_forget(a);
  return mlgo_compare(a, >=, "ge", b);
}

mlgo_inline int mlgo_count_above(mlgo_vi a, mlgo_vi b) {
  return a > b;
}

/* The whole products of the even lanes. */
mlgo_inline mlgo_vl mlgo_mul_even(mlgo_vi a, mlgo_vi b) {
  return (int64_t)a * b;
}

mlgo_inline mlgo_vi mlgo_odd_to_even(mlgo_vi v) {
  return v;
}

/* Lanes from the low or the high halves of the results for even and for odd lanes. */
mlgo_inline mlgo_vi mlgo_low_halves(mlgo_vl even, mlgo_vl odd) {
  (void)odd;
  return (int32_t)even;
}

mlgo_inline mlgo_vi mlgo_high_halves(mlgo_vl even, mlgo_vl odd) {
  (void)odd;
  return (int32_t)(even >> 32);
}

/* Takes units of `size` bytes from `a` and `b` in turn, from the lower or the upper half of each
   128 bits of them. Here a vector is only four bytes, so `size` cannot be 4. */
mlgo_inline mlgo_vi mlgo_zip(mlgo_vi a, mlgo_vi b, int size, int upper) {
  char zipped[4];
  mlgo_unroll
  for (int i = 0; i < 4; i++)
    zipped[i] = ((const char *)(i / size % 2 ? &b : &a))[2 * upper + (size == 1 ? i / 2 : i % 2)];
  return mlgo_read(zipped, 4);
}

/* Reorders words so that two rounds of zips leave them in order. */
mlgo_inline mlgo_vi mlgo_before_zips(mlgo_vi v) {
  return v;
}
