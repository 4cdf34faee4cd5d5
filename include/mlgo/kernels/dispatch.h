/* Choosing an instruction set. */
#pragma once

#include "base.h"

#define MLGO_ISA_PLAIN 1
#define MLGO_ISA_NEON 2
#define MLGO_ISA_SSE2 3
#define MLGO_ISA_AVX2 4
#define MLGO_ISA_AVX512 5
#define MLGO_ISA_AVX512_VNNI 6
/* The oldest and the newest instruction set to compile a path for. Windows stays with SSE2: gcc
   does not align its stack for more there, and clang has no __builtin_cpu_supports. */
#if defined(MLGO_ISA)
#if MLGO_ISA < MLGO_ISA_PLAIN || MLGO_ISA > MLGO_ISA_AVX512_VNNI
#error "MLGO_ISA must be one of the MLGO_ISA_ names above"
#endif
#define mlgo_oldest_isa MLGO_ISA
#elif !defined(__GNUC__) || (defined(__clang__) ? __clang_major__ < 9 : __GNUC__ < 9)
#define mlgo_oldest_isa MLGO_ISA_PLAIN
#elif defined(__aarch64__) && defined(__ARM_NEON) && !defined(__AARCH64EB__)
#define mlgo_oldest_isa MLGO_ISA_NEON
#elif !defined(__x86_64__) || !defined(__SSE2__)
#define mlgo_oldest_isa MLGO_ISA_PLAIN
#elif defined(_WIN32) || !defined(__AVX2__)
#define mlgo_oldest_isa MLGO_ISA_SSE2
#elif !defined(__AVX512BW__) || !defined(__AVX512DQ__) || !defined(__AVX512VL__)
#define mlgo_oldest_isa MLGO_ISA_AVX2
#elif !defined(__AVX512VNNI__)
#define mlgo_oldest_isa MLGO_ISA_AVX512
#else
#define mlgo_oldest_isa MLGO_ISA_AVX512_VNNI
#endif
#if defined(MLGO_ISA) || defined(_WIN32) || mlgo_oldest_isa < MLGO_ISA_SSE2
#define mlgo_newest_isa mlgo_oldest_isa
#else
#define mlgo_newest_isa MLGO_ISA_AVX512_VNNI
#endif

mlgo_function int32_t mlgo_best_isa(void) {
#if mlgo_oldest_isa < mlgo_newest_isa
  if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512vl"))
    return __builtin_cpu_supports("avx512vnni") ? MLGO_ISA_AVX512_VNNI : MLGO_ISA_AVX512;
  if (__builtin_cpu_supports("avx2"))
    return mlgo_oldest_isa > MLGO_ISA_AVX2 ? mlgo_oldest_isa : MLGO_ISA_AVX2;
#endif
  return mlgo_oldest_isa;
}
