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
#if defined(_MSC_VER) && !defined(__GNUC__)
#define mlgo_constant __declspec(align(mlgo_alignment)) static const
#elif defined(MLGO_WEIGHTS_SECTION)
#define mlgo_constant                                                                              \
  __attribute__((aligned(mlgo_alignment), section(MLGO_WEIGHTS_SECTION))) static const
#else
#define mlgo_constant __attribute__((aligned(mlgo_alignment))) static const
#endif

/* Excuses a string that is longer than C99 requires a compiler to take. */
#ifdef __GNUC__
#define mlgo_long_string __extension__
#else
#define mlgo_long_string
#endif

#ifdef __cplusplus
#define mlgo_zeroed                                                                                \
  {                                                                                                \
  }
#else
#define mlgo_zeroed {0}
#endif

#ifdef __GNUC__
#define mlgo_offset_of(type, member) __builtin_offsetof(type, member)
#else
#define mlgo_offset_of(type, member) ((size_t)(uintptr_t)&((type *)0)->member)
#endif

mlgo_function void mlgo_clear(void *memory, size_t bytes) {
  for (size_t i = 0; i < bytes; i++)
    ((char *)memory)[i] = 0;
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
