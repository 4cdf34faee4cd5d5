/* The upper parts of products of 32-bit integers. */
#pragma once

#include "integer.h"

mlgo_inline mlgo_vl mlgo_mul_odd(mlgo_vi a, mlgo_vi b) {
  return mlgo_mul_even(mlgo_odd_to_even(a), mlgo_odd_to_even(b));
}

/* a * b >> 32 */
mlgo_inline mlgo_vi mlgo_high_product_i32(mlgo_vi a, mlgo_vi b) {
  return mlgo_high_halves(mlgo_mul_even(a, b), mlgo_mul_odd(a, b));
}

/* (a * b + 2^31) >> 32 */
mlgo_inline mlgo_vi mlgo_rounded_product_i32(mlgo_vi a, mlgo_vi b) {
  return mlgo_high_halves((mlgo_vl)((mlgo_vul)mlgo_mul_even(a, b) + 0x80000000u),
                          (mlgo_vl)((mlgo_vul)mlgo_mul_odd(a, b) + 0x80000000u));
}
