/* NEON with products of matrices of bytes. */
#pragma once

#include "neon_dot.h"

#ifdef __ARM_FEATURE_MATMUL_INT8
#define mlgo_smmla "smmla %0.4s, %1.16b, %2.16b"
#else
#define mlgo_smmla mlgo_encoded(0x4e80a400, "smmla %0.4s, %1.16b, %2.16b")
#endif

mlgo_inline mlgo_vi mlgo_two_rows(mlgo_two_words first, mlgo_two_words second) {
  mlgo_vi both;
  __asm__ volatile("zip1 %0.2d, %1.2d, %2.2d" : "=w"(both) : "w"(first), "w"(second));
  return both;
}

/* Each half of `x` and of `w` is eight bytes. Lane 2i + j gains half i of `x` times half j of `w`.
 */
mlgo_inline mlgo_vi mlgo_matrix_product(mlgo_vi sums, mlgo_vi x, mlgo_vi w) {
  __asm__ volatile(mlgo_smmla : "+w"(sums) : "w"(x), "w"(w));
  return sums;
}

typedef int32_t mlgo_weights __attribute__((vector_size(16), aligned(8), may_alias));
