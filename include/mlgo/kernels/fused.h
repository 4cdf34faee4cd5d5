/* A fused multiply-add for processors that have none: a * b + c, rounded once, on the bits of
   floats. */
#pragma once

#include "base.h"

/* A finite float is significand * 2^(exponent - 150). */
mlgo_function int32_t mlgo_exponent_of(int32_t bits) {
  return (bits & 0x7f800000) ? bits >> 23 & 255 : 1;
}

mlgo_function uint64_t mlgo_significand_of(int32_t bits) {
  return (uint64_t)((bits & INT32_MAX) - ((mlgo_exponent_of(bits) - 1) << 23));
}

/* Moves the top bit of a number below 2^63 to bit 62, and returns how far that was. */
mlgo_function int32_t mlgo_normalize(uint64_t *x) {
  int32_t distance = 0;
  for (int step = 32; step; step /= 2)
    if (!(*x >> (63 - step))) {
      *x <<= step;
      distance += step;
    }
  return distance;
}

/* The lowest bit tells whether anything was lost, which is all that rounding needs of it. */
mlgo_function uint64_t mlgo_shift_sticky(uint64_t x, int32_t count) {
  return count > 63 ? x != 0 : x >> count | (x >> count << count != x);
}

/* For finite operands, of which `a` and `b` are not zero. */
mlgo_function int32_t mlgo_fuse_finite(int32_t a, int32_t b, int32_t c) {
  uint64_t x = mlgo_significand_of(a) * mlgo_significand_of(b), y = mlgo_significand_of(c);
  const int32_t of_x = mlgo_exponent_of(a) + mlgo_exponent_of(b) - 150 - mlgo_normalize(&x);
  const int32_t of_y = y ? mlgo_exponent_of(c) - mlgo_normalize(&y) : of_x;
  int32_t exponent = (of_x > of_y ? of_x : of_y) + 1;
  x = mlgo_shift_sticky(x, exponent - of_x);
  y = mlgo_shift_sticky(y, exponent - of_y);
  const int32_t sign = (x > y ? a ^ b : c) & INT32_MIN;
  uint64_t sum = (a ^ b ^ c) >= 0 ? x + y : x > y ? x - y : y - x;
  if (!sum)
    return 0;
  exponent += 39 - mlgo_normalize(&sum);
  if (exponent > 254)
    return sign | 0x7f800000;
  sum = mlgo_shift_sticky(sum, exponent < 1 ? 38 - exponent : 37);
  const int32_t rounded = (int32_t)((sum + 1 + (sum >> 2 & 1)) >> 2);
  return sign | ((exponent < 1 ? 0 : (exponent - 1) << 23) + rounded);
}

mlgo_routine int32_t mlgo_fuse_in_integers(int32_t a, int32_t b, int32_t c) {
  const int32_t x = a & INT32_MAX, y = b & INT32_MAX, z = c & INT32_MAX, infinity = 0x7f800000;
  const int32_t sign = (a ^ b) & INT32_MIN, nan = 0x7fc00000;
  if (x > infinity || y > infinity || z > infinity)
    return nan;
  if (x == infinity || y == infinity)
    return !x || !y || c == (~sign & INT32_MIN) + infinity ? nan : sign | infinity;
  if (!x || !y)
    return z ? c : sign & c;
  return z == infinity ? c : mlgo_fuse_finite(a, b, c);
}

/* A product of floats is exact as a double, so the sum is rounded twice. That gives the same as
   rounding once, unless the first lands halfway between two floats or among the subnormal ones. */
#if defined(__x86_64__) || defined(__i386__) || defined(__wasm__) || defined(_M_X64) ||            \
    (defined(__ARM_FP) && (__ARM_FP & 8))
mlgo_function int32_t mlgo_fuse_bits(int32_t a, int32_t b, int32_t c) {
  union {
    int32_t bits;
    float number;
  } x, y, z;
  union {
    uint64_t bits;
    double number;
  } sum;
  x.bits = a, y.bits = b, z.bits = c;
  sum.number = (double)x.number * (double)y.number + (double)z.number;
  const uint64_t size = sum.bits << 1;
  if ((sum.bits & 0x1fffffff) == 0x10000000 || (size && (size >> 53) - 897 > 253))
    return mlgo_fuse_in_integers(a, b, c);
  z.number = (float)sum.number;
  return z.bits;
}
#else
#define mlgo_fuse_bits mlgo_fuse_in_integers
#endif
