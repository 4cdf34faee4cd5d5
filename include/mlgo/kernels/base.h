/* What every kernel stands on.

   The files under kernels/ are ordinary C, and the compiler also copies from them into headers,
   one paragraph at a time. A paragraph defines each mlgo_ name that no earlier one mentions, so
   keep one definition to a paragraph and no blank line inside a preprocessor conditional.
   Kernels are C99 and C++17, and use no libc, heap or mutable global. An int may have 16 bits.
   Floats are computed on and compared only through the functions of lanes/float.h. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* clang-cl has GNU C's extensions, but does not say so. */
#if defined(__GNUC__) || defined(__clang__)
#define mlgo_gnu 1
#else
#define mlgo_gnu 0
#endif

#ifndef mlgo_small
#define mlgo_small 0
#endif

/* Under its address sanitizer, gcc would take minutes over the inlined kernels. */
#if mlgo_gnu && defined(__OPTIMIZE__) && (defined(__clang__) || !defined(__SANITIZE_ADDRESS__))
#define mlgo_optimized 1
#else
#define mlgo_optimized 0
#endif

#define mlgo_specialize (mlgo_optimized && !mlgo_small)

/* On x86, gcc's -ffast-math also changes how floats are compared, and no pragma undoes that. */
#if defined(__GNUC__) && !defined(__clang__) && (defined(__x86_64__) || defined(__i386__))
#define mlgo_attributes unused, target("ieee-fp")
#define mlgo_target(features) __attribute__((target(features ",ieee-fp")))
#else
#define mlgo_attributes unused
#define mlgo_target(features) __attribute__((target(features)))
#endif

#if mlgo_gnu
#define mlgo_sometimes static inline __attribute__((mlgo_attributes))
#else
#define mlgo_sometimes static inline
#endif

/* Shapes reach a kernel as constants, so a kernel is fast only once it is inlined and unrolled. */
#if mlgo_optimized
#define mlgo_always mlgo_sometimes __attribute__((always_inline))
#else
#define mlgo_always mlgo_sometimes
#endif

/* The same, unless size comes first. */
#if mlgo_specialize
#define mlgo_function mlgo_always
#else
#define mlgo_function mlgo_sometimes
#endif

/* A routine does one step of a model. They stay apart, which keeps stack frames small and compile
   time linear. */
#if mlgo_gnu
#define mlgo_routine static __attribute__((noinline, mlgo_attributes))
#else
#define mlgo_routine static
#endif

#if mlgo_gnu
#define mlgo_api static inline __attribute__((unused))
#else
#define mlgo_api static inline
#endif

#if mlgo_optimized && defined(__clang__)
#define mlgo_unroll _Pragma("clang loop unroll(full)")
#elif mlgo_optimized && __GNUC__ >= 8
#define mlgo_unroll _Pragma("GCC unroll 32")
#else
#define mlgo_unroll
#endif

/* For a count that is known only once an `mlgo_function` is inlined. */
#if mlgo_specialize
#define mlgo_unroll_unless_shared mlgo_unroll
#else
#define mlgo_unroll_unless_shared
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
#if mlgo_optimized && INTPTR_MAX >= INT32_MAX
#define mlgo_hide(x) __asm__ volatile("" : "+r"(x))
#else
#define mlgo_hide(x) ((void)0)
#endif

/* clang 22 miscompiles an AVX-512 select that it merges into a vpternlog with the bit logic before
   it (llvm-project issue 157929), so where it may use that, a select's operands are kept opaque. */
#if !defined(__clang__)
#define mlgo_clang_avx512(lanes) 0
#elif defined(__AVX512F__)
#define mlgo_clang_avx512(lanes) 1
#else
#define mlgo_clang_avx512(lanes) ((lanes) == 16)
#endif

/* Scratch bytes hold tensors of one type after another. */
#if mlgo_gnu
#define mlgo_may_alias __attribute__((may_alias))
#else
#define mlgo_may_alias
#endif

typedef int8_t mlgo_i8 mlgo_may_alias;

typedef int16_t mlgo_i16 mlgo_may_alias;

typedef int32_t mlgo_i32 mlgo_may_alias;

typedef int64_t mlgo_i64 mlgo_may_alias;

typedef float mlgo_f32 mlgo_may_alias;

/* At least 32 bits, since arithmetic on shapes goes beyond the size of any object. */
#if INTPTR_MAX < INT32_MAX
typedef int32_t mlgo_index;
#else
typedef intptr_t mlgo_index;
#endif

enum { mlgo_type_i1, mlgo_type_i8, mlgo_type_i16, mlgo_type_i32, mlgo_type_i64, mlgo_type_f32 };

mlgo_always mlgo_index mlgo_size_of(int type) {
  return type <= mlgo_type_i8 ? 1 : type == mlgo_type_i16 ? 2 : type == mlgo_type_i64 ? 8 : 4;
}

mlgo_always mlgo_index mlgo_least(mlgo_index a, mlgo_index b) {
  return a < b ? a : b;
}

mlgo_always mlgo_index mlgo_most(mlgo_index a, mlgo_index b) {
  return a > b ? a : b;
}

mlgo_always mlgo_index mlgo_divide_up(mlgo_index a, mlgo_index b) {
  return (a + b - 1) / b;
}

mlgo_always mlgo_index mlgo_round_up(mlgo_index a, mlgo_index b) {
  return mlgo_divide_up(a, b) * b;
}

/* For the end of a long loop: gcc copies the body of one that it knows to run twice. */
mlgo_always mlgo_index mlgo_unknown(mlgo_index count) {
  if (count > 1)
    mlgo_hide(count);
  return count;
}

/* Keeps a loop from becoming a call of memcpy or memset. */
#if mlgo_gnu
#define mlgo_keep_loop() __asm__ volatile("")
#else
#define mlgo_keep_loop() ((void)0)
#endif

/* Starts a routine. gcc may rewrite a strided loop's addresses to count from a null pointer, then
   take the stores after them for unreachable, and drop the routine's call. */
#if mlgo_gnu
#define mlgo_keep_routine() __asm__ volatile("" : : : "memory")
#else
#define mlgo_keep_routine() ((void)0)
#endif

/* The most bytes that one load and store can move, at any alignment. */
#if mlgo_gnu && (defined(__x86_64__) || defined(__aarch64__) || defined(__s390x__))
#define mlgo_widest_move 16
#elif mlgo_gnu && (defined(__i386__) || defined(__wasm__) || defined(__ARM_FEATURE_UNALIGNED))
#define mlgo_widest_move 4
#else
#define mlgo_widest_move 1
#endif

mlgo_always void mlgo_copy(void *to, const void *from, mlgo_index bytes) {
  char *target = (char *)to;
  const char *source = (const char *)from;
#if mlgo_widest_move == 1
  for (mlgo_index i = 0; i < bytes; i++) {
    target[i] = source[i];
    mlgo_keep_loop();
  }
#else
  for (mlgo_index i = 0; i < (bytes & -mlgo_widest_move); i += mlgo_widest_move) {
    __builtin_memcpy(target + i, source + i, mlgo_widest_move);
    mlgo_keep_loop();
  }
#if mlgo_widest_move == 16
  if (bytes & 8)
    __builtin_memcpy(target + (bytes & -16), source + (bytes & -16), 8);
  if (bytes & 4)
    __builtin_memcpy(target + (bytes & -8), source + (bytes & -8), 4);
#endif
  if (bytes & 2)
    __builtin_memcpy(target + (bytes & -4), source + (bytes & -4), 2);
  if (bytes & 1)
    target[bytes - 1] = source[bytes - 1];
#endif
}

/* A row list is a count and then that many row numbers. */
mlgo_always mlgo_index mlgo_listed_count(const void *rows) {
  return ((const mlgo_i32 *)rows)[0];
}

mlgo_always mlgo_index mlgo_listed_row(const void *rows, mlgo_index i) {
  return ((const mlgo_i32 *)rows)[i + 1];
}
