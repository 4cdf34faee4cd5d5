/* What a header's own functions need. */
#pragma once

#include "../base.h"

/* Define MLGO_WEIGHTS_SECTION as a string, or MLGO_WEIGHTS_ALIGNMENT as a multiple of 8, to say
   where constants go. */
#if defined(MLGO_WEIGHTS_ALIGNMENT)
#define mlgo_alignment MLGO_WEIGHTS_ALIGNMENT
#elif mlgo_small
#define mlgo_alignment 8
#else
#define mlgo_alignment 64
#endif
#if defined(_MSC_VER) && !mlgo_gnu
#define mlgo_constant __declspec(align(mlgo_alignment)) static const
#elif defined(MLGO_WEIGHTS_SECTION)
#define mlgo_constant                                                                              \
  __attribute__((aligned(mlgo_alignment), section(MLGO_WEIGHTS_SECTION))) static const
#else
#define mlgo_constant __attribute__((aligned(mlgo_alignment))) static const
#endif

/* Excuses a string that is longer than C99 requires a compiler to take. */
#if mlgo_gnu
#define mlgo_long_string __extension__
#else
#define mlgo_long_string
#endif

#if mlgo_gnu
#define mlgo_offset_of(type, member) __builtin_offsetof(type, member)
#else
#define mlgo_offset_of(type, member) ((size_t)(uintptr_t)&((type *)0)->member)
#endif

/* Repeats a pattern of `size` bytes. The last repeat may be cut short. */
mlgo_function void mlgo_fill(void *memory, mlgo_index bytes, const void *pattern, mlgo_index size) {
  for (mlgo_index i = 0; i < bytes / size * size; i += size) {
    mlgo_copy((char *)memory + i, pattern, size);
    mlgo_keep_loop();
  }
  mlgo_copy((char *)memory + bytes / size * size, pattern, bytes % size);
}

mlgo_function void mlgo_clear(void *memory, size_t bytes) {
  static const uint64_t zeros[2] = {0, 0};
  mlgo_fill(memory, (mlgo_index)bytes, zeros, 16);
}

/* A specialised kernel's arguments must dissolve into constants early, which memset prevents. */
#if mlgo_optimized && defined(__cplusplus)
#define mlgo_clear_arguments(pointer) (*(pointer) = {})
#elif mlgo_optimized
#define mlgo_clear_arguments(pointer) (*(pointer) = (__typeof__(*(pointer))){0})
#else
#define mlgo_clear_arguments(pointer) mlgo_clear(pointer, sizeof *(pointer))
#endif

/* Where they do not dissolve, that would be a call of memset. */
#if mlgo_small
#define mlgo_clear_portable_arguments(pointer) mlgo_clear(pointer, sizeof *(pointer))
#else
#define mlgo_clear_portable_arguments mlgo_clear_arguments
#endif

/* A program linked with -ffast-math flushes subnormals to zero. `mlgo_odd_modes` are the bits of
   the control register for that, and for rounding other than to nearest. */
#if mlgo_gnu && defined(__SSE2__)
typedef uint32_t mlgo_modes;
#define mlgo_odd_modes 0xe040
#define mlgo_get_modes(modes) __asm__ volatile("stmxcsr %0" : "=m"(modes))
#define mlgo_set_modes(modes) __asm__ volatile("ldmxcsr %0" : : "m"(modes) : "memory")
#elif mlgo_gnu && defined(__aarch64__) && defined(__ARM_FP)
typedef uintptr_t mlgo_modes;
#define mlgo_odd_modes 0x1c00000
#define mlgo_get_modes(modes) __asm__ volatile("mrs %0, fpcr" : "=r"(modes))
#define mlgo_set_modes(modes) __asm__ volatile("msr fpcr, %0" : : "r"(modes) : "memory")
#elif mlgo_gnu && defined(__arm__) && defined(__ARM_FP)
typedef uintptr_t mlgo_modes;
#define mlgo_odd_modes 0x1c00000
#define mlgo_get_modes(modes) __asm__ volatile("vmrs %0, fpscr" : "=r"(modes))
#define mlgo_set_modes(modes) __asm__ volatile("vmsr fpscr, %0" : : "r"(modes) : "memory")
#else
typedef int mlgo_modes;
#define mlgo_odd_modes 0
#define mlgo_get_modes(modes) ((void)0)
#define mlgo_set_modes(modes) ((void)(modes))
#endif

/* Returns the caller's modes, for `restore_modes`. */
mlgo_function mlgo_modes mlgo_use_ieee_modes(void) {
  mlgo_modes callers = 0;
  mlgo_get_modes(callers);
  if (callers & mlgo_odd_modes) {
    const mlgo_modes ieee = callers & ~(mlgo_modes)mlgo_odd_modes;
    mlgo_set_modes(ieee);
  }
  return callers;
}

mlgo_function void mlgo_restore_modes(mlgo_modes callers) {
  if (callers & mlgo_odd_modes)
    mlgo_set_modes(callers);
}

/* An instance may come from malloc, so scratch finds its own cache line. */
mlgo_function char *mlgo_align(void *memory, size_t alignment) {
  return (char *)memory + (0 - (uintptr_t)memory) % alignment;
}

mlgo_function int mlgo_same_text(const char *a, const char *b) {
  for (; *a && *a == *b; a++)
    b++;
  return *a == *b;
}

#define mlgo_member(instance, member) ((char *)(instance)->member)

mlgo_function int32_t mlgo_is_set(const void *flag) {
  return *(const char *)flag != 0;
}
