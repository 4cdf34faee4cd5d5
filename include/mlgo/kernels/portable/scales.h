/* Between floats and the integers of a quantized input or output. These are also in headers that
   have no other floats, and so no defence against -ffast-math: each operation is kept as written by
   `volatile`, and the rounding is done on the bits. */
#pragma once

#include "instance.h"

/* Past 2^33 it saturates, and NaN is 0. */
mlgo_function int64_t mlgo_nearest_integer(float x, int ties_to_even) {
  uint32_t bits;
  mlgo_copy(&bits, &x, 4);
  const uint32_t magnitude = bits & 0x7fffffff, digits = (bits & 0x7fffff) | 0x800000;
  const int shift = 150 - (int)(magnitude >> 23);
  int64_t whole = 0;
  if (magnitude > 0x7f800000 || shift > 24)
    return 0;
  if (shift <= 0)
    whole = (int64_t)digits << (shift < -10 ? 10 : -shift);
  else
    whole =
        (digits + ((uint32_t)1 << (shift - 1)) - (ties_to_even && !(digits >> shift & 1))) >> shift;
  return bits >> 31 ? -whole : whole;
}

mlgo_function int64_t mlgo_quantized(float value, float scale, int32_t zero_point, int ties_to_even,
                                     int64_t low, int64_t high) {
  const volatile float divisor = scale, quotient = value / divisor;
  const int64_t sum = mlgo_nearest_integer(quotient, ties_to_even) + zero_point;
  return sum < low ? low : sum > high ? high : sum;
}

mlgo_function float mlgo_dequantized(float less_zero_point, float scale) {
  const volatile float factor = less_zero_point, product = factor * scale;
  return product;
}
