/* What every kernel stands on.

   The files under kernels/ are ordinary C, and the compiler also copies from them into headers,
   one paragraph at a time. A paragraph defines each mlgo_ name that no earlier one mentions, so
   keep one definition to a paragraph and no blank line inside a preprocessor conditional.
   Kernels are C99 and C++17, and use no libc, heap or mutable global. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifndef mlgo_small
#define mlgo_small 0
#endif

/* Shapes reach a kernel as constants, so a kernel is fast only once it is inlined and unrolled. */
#if defined(__GNUC__) && defined(__OPTIMIZE__) && !mlgo_small
#define mlgo_specialize 1
#else
#define mlgo_specialize 0
#endif

#if mlgo_specialize
#define mlgo_function static inline __attribute__((always_inline, unused))
#elif defined(__GNUC__)
#define mlgo_function static inline __attribute__((unused))
#else
#define mlgo_function static inline
#endif

/* Steps stay apart, which keeps stack frames small and compile time linear. */
#ifdef __GNUC__
#define mlgo_step static __attribute__((noinline, unused))
#else
#define mlgo_step static
#endif

#ifdef __GNUC__
#define mlgo_api static inline __attribute__((unused))
#else
#define mlgo_api static inline
#endif

#if mlgo_specialize && defined(__clang__)
#define mlgo_unroll _Pragma("clang loop unroll(full)")
#elif mlgo_specialize && __GNUC__ >= 8
#define mlgo_unroll _Pragma("GCC unroll 32")
#else
#define mlgo_unroll
#endif

#ifdef __clang__
#define mlgo_no_unroll _Pragma("clang loop unroll(disable)")
#elif defined(__GNUC__) && __GNUC__ >= 8
#define mlgo_no_unroll _Pragma("GCC unroll 1")
#else
#define mlgo_no_unroll
#endif

#if mlgo_specialize && (defined(__clang__) || __GNUC__ >= 8)
#define mlgo_unroll_twice _Pragma("GCC unroll 2")
#else
#define mlgo_unroll_twice
#endif

/* Makes a compiler forget, at this point, what an address or a counter is. */
#if mlgo_specialize
#define mlgo_hide(x) __asm__ volatile("" : "+r"(x))
#else
#define mlgo_hide(x) ((void)0)
#endif

/* clang 22 miscompiles an AVX-512 select that it merges with the bit logic before it, so where it
   may use those instructions, a select's operands are kept opaque. */
#if !defined(__clang__)
#define mlgo_clang_avx512(lanes) 0
#elif defined(__AVX512F__)
#define mlgo_clang_avx512(lanes) 1
#else
#define mlgo_clang_avx512(lanes) ((lanes) == 16)
#endif

/* Scratch bytes hold tensors of one type after another. */
#ifdef __GNUC__
#define mlgo_may_alias __attribute__((may_alias))
#else
#define mlgo_may_alias
#endif

typedef int8_t mlgo_i8 mlgo_may_alias;

typedef int16_t mlgo_i16 mlgo_may_alias;

typedef int32_t mlgo_i32 mlgo_may_alias;

typedef int64_t mlgo_i64 mlgo_may_alias;

typedef float mlgo_f32 mlgo_may_alias;

typedef intptr_t mlgo_index;

enum { mlgo_type_i1, mlgo_type_i8, mlgo_type_i16, mlgo_type_i32, mlgo_type_i64, mlgo_type_f32 };

mlgo_function mlgo_index mlgo_size_of(int type) {
  return type <= mlgo_type_i8 ? 1 : type == mlgo_type_i16 ? 2 : type == mlgo_type_i64 ? 8 : 4;
}

mlgo_function mlgo_index mlgo_least(mlgo_index a, mlgo_index b) {
  return a < b ? a : b;
}

mlgo_function mlgo_index mlgo_most(mlgo_index a, mlgo_index b) {
  return a > b ? a : b;
}

mlgo_function mlgo_index mlgo_divide_up(mlgo_index a, mlgo_index b) {
  return (a + b - 1) / b;
}

mlgo_function mlgo_index mlgo_round_up(mlgo_index a, mlgo_index b) {
  return mlgo_divide_up(a, b) * b;
}

mlgo_function void mlgo_copy(void *to, const void *from, mlgo_index bytes) {
#ifdef __GNUC__
  __builtin_memcpy(to, from, (size_t)bytes);
#else
  for (mlgo_index i = 0; i < bytes; i++)
    ((char *)to)[i] = ((const char *)from)[i];
#endif
}

/* A row list is a count and then that many row numbers. */
mlgo_function mlgo_index mlgo_listed_count(const void *rows) {
  return ((const mlgo_i32 *)rows)[0];
}

mlgo_function mlgo_index mlgo_listed_row(const void *rows, mlgo_index i) {
  return ((const mlgo_i32 *)rows)[i + 1];
}
