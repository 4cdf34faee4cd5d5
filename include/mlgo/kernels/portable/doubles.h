/* Doubles are stored as their bits, and only converted. That is done on integers, so it needs
   nothing of a target's own `double`, which may be narrower or computed wider. */
#pragma once

#include "scalar.h"

mlgo_function int64_t mlgo_canonical_f64(int64_t a) {
  return (a & INT64_MAX) > (int64_t)0x7ff << 52 ? (int64_t)0xfff << 51 : a;
}

/* A double that is not NaN is significand * 2^exponent. */
mlgo_function int32_t mlgo_exponent_f64(int64_t a) {
  return mlgo_max_i32((int32_t)(a >> 52) & 0x7ff, 1) - 1075;
}

mlgo_function int64_t mlgo_significand_f64(int64_t a) {
  return (a & INT64_MAX) - ((int64_t)(mlgo_exponent_f64(a) + 1074) << 52);
}

/* size / 2^count, to nearest and ties to even, or else to odd. `count` is positive. */
mlgo_function int64_t mlgo_drop_low_bits(uint64_t size, int32_t count, int to_odd) {
  if (count > 63)
    return to_odd && size;
  const uint64_t kept = size >> count, half = (uint64_t)1 << (count - 1);
  const uint64_t lost = size - (kept << count);
  return (int64_t)(to_odd ? kept | (lost != 0) : kept + (lost + (kept & 1) > half));
}

mlgo_function float mlgo_narrow_f64(int64_t a, int to_odd) {
  if ((a & INT64_MAX) > (int64_t)0x7ff << 52)
    return mlgo_with_bits(0x7fc00000);
  const int32_t exponent = mlgo_max_i32(mlgo_exponent_f64(a) + 29, -149);
  const int64_t size = mlgo_drop_low_bits((uint64_t)mlgo_significand_f64(a),
                                          exponent - mlgo_exponent_f64(a), to_odd) +
                       ((int64_t)(exponent + 149) << 23);
  return mlgo_from_bits((int32_t)mlgo_min_i64(size, 0x7f800000) | (a < 0 ? INT32_MIN : 0));
}

mlgo_function float mlgo_f32_from_f64(int64_t a) {
  return mlgo_narrow_f64(a, 0);
}

mlgo_function float mlgo_odd_f32_from_f64(int64_t a) {
  return mlgo_narrow_f64(a, 1);
}

/* The double nearest to size * 2^exponent, which must be zero or in the normal range. */
mlgo_function int64_t mlgo_make_f64(int is_negative, uint64_t size, int32_t exponent) {
  const int32_t excess = 11 - (int32_t)mlgo_clz_i64((int64_t)size);
  const int64_t significand =
      excess > 0 ? mlgo_drop_low_bits(size, excess, 0) : (int64_t)(size << -excess);
  return (size ? significand + ((int64_t)(exponent + excess + 1074) << 52) : 0) |
         (is_negative ? INT64_MIN : 0);
}

mlgo_function int64_t mlgo_f64_from_f32(float a) {
  const int32_t size = mlgo_bits(a) & INT32_MAX, exponent = mlgo_max_i32(size >> 23, 1);
  if (size >= 0x7f800000)
    return ((int64_t)size << 29 | (int64_t)0x7ff << 52) | (mlgo_bits(a) < 0 ? INT64_MIN : 0);
  return mlgo_make_f64(mlgo_bits(a) < 0, (uint64_t)(size - ((exponent - 1) << 23)), exponent - 150);
}

mlgo_function int64_t mlgo_f64_from_i64(int64_t a) {
  return mlgo_make_f64(a < 0, (uint64_t)mlgo_abs_i64(a), 0);
}

/* Rounds and saturates. NaN becomes 0. */
mlgo_function int64_t mlgo_i64_from_f64(int64_t a) {
  const int32_t exponent = mlgo_exponent_f64(a);
  if ((a & INT64_MAX) > (int64_t)0x7ff << 52)
    return 0;
  if (exponent > 10)
    return a < 0 ? INT64_MIN : INT64_MAX;
  const int64_t size = exponent >= 0
                           ? mlgo_significand_f64(a) << exponent
                           : mlgo_drop_low_bits((uint64_t)mlgo_significand_f64(a), -exponent, 0);
  return a < 0 ? -size : size;
}

mlgo_function int64_t mlgo_whole_part_f64(int64_t a) {
  const int32_t exponent = mlgo_exponent_f64(a);
  return exponent >= 0 ? a : exponent < -52 ? a & INT64_MIN : a & -((int64_t)1 << -exponent);
}
