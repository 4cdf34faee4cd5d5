/* Choosing an instruction set. */
#pragma once

#include "base.h"

#define MLGO_ISA_PLAIN 1
#define MLGO_ISA_NEON 2
#define MLGO_ISA_SSE2 3
#define MLGO_ISA_AVX2 4
#define MLGO_ISA_AVX512 5
#define MLGO_ISA_AVX512_VNNI 6
/* The oldest and the newest instruction set to compile a path for. On Windows, gcc misaligns a wide
   vector that it passes to a function (its bug 54412), so it gets them only if all are inlined. */
#if defined(_WIN32) && !defined(__clang__) && !mlgo_specialize
#define mlgo_has_wide_vectors 0
#else
#define mlgo_has_wide_vectors 1
#endif
#if defined(MLGO_ISA)
#if MLGO_ISA < MLGO_ISA_PLAIN || MLGO_ISA > MLGO_ISA_AVX512_VNNI
#error "MLGO_ISA must be one of the MLGO_ISA_ names above"
#endif
#define mlgo_oldest_isa MLGO_ISA
#elif !mlgo_gnu || (defined(__clang__) ? __clang_major__ < 9 : __GNUC__ < 9)
#define mlgo_oldest_isa MLGO_ISA_PLAIN
#elif defined(__aarch64__) && defined(__ARM_NEON) && !defined(__AARCH64EB__)
#define mlgo_oldest_isa MLGO_ISA_NEON
#elif !defined(__x86_64__) || !defined(__SSE2__)
#define mlgo_oldest_isa MLGO_ISA_PLAIN
#elif !mlgo_has_wide_vectors || !defined(__AVX2__) || !defined(__FMA__)
#define mlgo_oldest_isa MLGO_ISA_SSE2
#elif !defined(__AVX512BW__) || !defined(__AVX512DQ__) || !defined(__AVX512VL__)
#define mlgo_oldest_isa MLGO_ISA_AVX2
#elif !defined(__AVX512VNNI__)
#define mlgo_oldest_isa MLGO_ISA_AVX512
#else
#define mlgo_oldest_isa MLGO_ISA_AVX512_VNNI
#endif
#if defined(MLGO_ISA) || !mlgo_has_wide_vectors || mlgo_oldest_isa < MLGO_ISA_SSE2
#define mlgo_newest_isa mlgo_oldest_isa
#else
#define mlgo_newest_isa MLGO_ISA_AVX512_VNNI
#endif

/* Not __builtin_cpu_supports, which needs the compiler's run-time library. */
#if mlgo_oldest_isa < mlgo_newest_isa
mlgo_routine char mlgo_ask_processor(void) {
  uint32_t a = 1, b, c = 0, d, saved_registers;
  __asm__ volatile("cpuid" : "+a"(a), "=b"(b), "+c"(c), "=d"(d));
  if ((c & 0x18001000) != 0x18001000) /* AVX, XGETBV and FMA */
    return MLGO_ISA_SSE2;
  __asm__ volatile("xgetbv" : "=a"(saved_registers), "=d"(d) : "c"(0));
  a = 7, c = 0;
  __asm__ volatile("cpuid" : "+a"(a), "=b"(b), "+c"(c), "=d"(d));
  if ((saved_registers & 0xe6) == 0xe6 && (b & 0xc0030000) == 0xc0030000) /* F, DQ, BW and VL */
    return c & 0x800 ? MLGO_ISA_AVX512_VNNI : MLGO_ISA_AVX512;
  return (saved_registers & 6) == 6 && (b & 0x20) ? MLGO_ISA_AVX2 : MLGO_ISA_SSE2;
}
#endif

/* Asking takes microseconds under a hypervisor, so the instance keeps the answer. */
mlgo_function int32_t mlgo_best_isa(char *kept) {
#if mlgo_oldest_isa < mlgo_newest_isa
  if (*kept < MLGO_ISA_SSE2 || *kept > MLGO_ISA_AVX512_VNNI)
    *kept = mlgo_ask_processor();
  if (*kept > mlgo_oldest_isa)
    return *kept;
#endif
  (void)kept;
  return mlgo_oldest_isa;
}
