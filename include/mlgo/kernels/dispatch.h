/* What the tests of passes/targets.c ask of the C compiler and of the processor. */
#pragma once

#include "base.h"

#if defined(__clang__)
#define mlgo_compiler_since(gcc, clang) (__clang_major__ >= (clang))
#elif defined(__GNUC__)
#define mlgo_compiler_since(gcc, clang) (__GNUC__ >= (gcc))
#else
#define mlgo_compiler_since(gcc, clang) 0
#endif

#define mlgo_has_vectors mlgo_compiler_since(9, 9)

/* These stand for an assembler that has the instructions. */
#define mlgo_knows_helium mlgo_compiler_since(10, 11)

#define mlgo_knows_avx_vnni mlgo_compiler_since(11, 13)

/* On Windows, gcc misaligns a wide vector that it passes to a function (its bug 54412), so it gets
   them only if all are inlined. */
#if defined(_WIN32) && !defined(__clang__) && !mlgo_specialize
#define mlgo_has_wide_vectors 0
#else
#define mlgo_has_wide_vectors 1
#endif

#ifdef MLGO_ISA
#define mlgo_may_ask 0
#else
#define mlgo_may_ask 1
#endif

#if defined(__linux__) && __STDC_HOSTED__
#define mlgo_has_hwcaps 1
#else
#define mlgo_has_hwcaps 0
#endif

/* Not __builtin_cpu_supports, which needs the compiler's run-time library. On AArch64 only the
   system can tell, and a weak reference lets a program link without it. */
#if mlgo_has_vectors && defined(__x86_64__)
typedef struct {
  uint32_t ebx, ecx, next_eax; /* of CPUID's leaves 7.0 and 7.1 */
  int saves_ymm, has_avx512;
} mlgo_processor;
mlgo_function mlgo_processor mlgo_probe(void) {
  mlgo_processor cpu;
  uint32_t a = 1, b, c = 0, d, saved_registers = 0;
  __asm__ volatile("cpuid" : "+a"(a), "=b"(b), "+c"(c), "=d"(d));
  if ((c & 0x18001000) == 0x18001000) /* AVX, XGETBV and FMA */
    __asm__ volatile("xgetbv" : "=a"(saved_registers), "=d"(d) : "c"(0));
  a = 7, c = 0;
  __asm__ volatile("cpuid" : "+a"(a), "=b"(b), "+c"(c), "=d"(d));
  cpu.ebx = b, cpu.ecx = c;
  cpu.saves_ymm = (saved_registers & 6) == 6;
  cpu.has_avx512 = (saved_registers & 0xe6) == 0xe6 && (b & 0xc0030000) == 0xc0030000;
  if (a) { /* the last subleaf that there is */
    a = 7, c = 1;
    __asm__ volatile("cpuid" : "+a"(a), "=b"(b), "+c"(c), "=d"(d));
  }
  cpu.next_eax = a;
  return cpu;
}
#elif mlgo_has_vectors && defined(__aarch64__) && mlgo_has_hwcaps
typedef struct {
  unsigned long hwcap, hwcap2;
} mlgo_processor;
static unsigned long mlgo_getauxval(unsigned long) __attribute__((weakref("getauxval")));
mlgo_function mlgo_processor mlgo_probe(void) {
  mlgo_processor cpu;
  cpu.hwcap = mlgo_getauxval ? mlgo_getauxval(16) : 0;
  cpu.hwcap2 = mlgo_getauxval ? mlgo_getauxval(26) : 0;
  return cpu;
}
#endif
