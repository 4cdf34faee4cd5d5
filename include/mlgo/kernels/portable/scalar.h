/* Elementwise operators that have no vector form: 64-bit integers, division and the sine. */
#pragma once

#include "../isa/plain.h"

#include "../lanes/math.h"
#include "../lanes/reduce.h"

mlgo_function int64_t mlgo_load_i64(const void *p, mlgo_index i, mlgo_index n) {
  (void)n;
  return ((const mlgo_i64 *)p)[i];
}

mlgo_function void mlgo_store_i64(void *p, mlgo_index i, mlgo_index n, int64_t v) {
  (void)n;
  ((mlgo_i64 *)p)[i] = v;
}

mlgo_function int64_t mlgo_lookup_i64(int32_t index, const void *table) {
  return mlgo_load_i64(table, index, 1);
}

mlgo_function int64_t mlgo_add_i64(int64_t a, int64_t b) {
  return (int64_t)((uint64_t)a + (uint64_t)b);
}

mlgo_function int64_t mlgo_sub_i64(int64_t a, int64_t b) {
  return (int64_t)((uint64_t)a - (uint64_t)b);
}

mlgo_function int64_t mlgo_mul_i64(int64_t a, int64_t b) {
  return (int64_t)((uint64_t)a * (uint64_t)b);
}

/* Dividing by zero gives zero, not a trap. */
mlgo_function int64_t mlgo_div_i64(int64_t a, int64_t b) {
  return b == 0 ? 0 : b == -1 ? mlgo_sub_i64(0, a) : a / b;
}

mlgo_function int32_t mlgo_div_i32(int32_t a, int32_t b) {
  return b == 0 ? 0 : b == -1 ? mlgo_sub_i32(0, a) : a / b;
}

mlgo_function int64_t mlgo_and_i64(int64_t a, int64_t b) {
  return a & b;
}

mlgo_function int64_t mlgo_or_i64(int64_t a, int64_t b) {
  return a | b;
}

mlgo_function int64_t mlgo_xor_i64(int64_t a, int64_t b) {
  return a ^ b;
}

mlgo_function int64_t mlgo_max_i64(int64_t a, int64_t b) {
  return a > b ? a : b;
}

mlgo_function int64_t mlgo_min_i64(int64_t a, int64_t b) {
  return a < b ? a : b;
}

mlgo_function int32_t mlgo_equal_i64(int64_t a, int64_t b) {
  return mlgo_mask(a == b);
}

mlgo_function int32_t mlgo_greater_i64(int64_t a, int64_t b) {
  return mlgo_mask(a > b);
}

mlgo_function int32_t mlgo_at_least_i64(int64_t a, int64_t b) {
  return mlgo_mask(a >= b);
}

mlgo_function int64_t mlgo_select_i64(int32_t mask, int64_t a, int64_t b) {
  if (mlgo_clang_avx512(1))
    mask = mlgo_opaque(mask);
  return (mask & a) | (~mask & b);
}

mlgo_function int64_t mlgo_shift_left_i64(int64_t a, int64_t b) {
  return (int64_t)((uint64_t)a << (b & 63));
}

mlgo_function int64_t mlgo_shift_right_i64(int64_t a, int64_t b) {
  return a >> (b & 63);
}

mlgo_function int64_t mlgo_shift_right_logical_i64(int64_t a, int64_t b) {
  return (int64_t)((uint64_t)a >> (b & 63));
}

mlgo_function int64_t mlgo_shift_right_round_i64(int64_t a, int64_t b) {
  return mlgo_shift_right_i64(a, b) + (mlgo_shift_right_i64(mlgo_add_i64(a, a), b) & 1);
}

mlgo_function int64_t mlgo_abs_i64(int64_t a) {
  return a < 0 ? mlgo_sub_i64(0, a) : a;
}

mlgo_function int64_t mlgo_clz_i64(int64_t a) {
  return a >> 32 ? mlgo_clz_i32((int32_t)(a >> 32)) : 32 + mlgo_clz_i32((int32_t)a);
}

/* TOSA's apply_scale_16, for 48-bit values. */
mlgo_function int64_t mlgo_scale_i64(int64_t value, int64_t multiplier, int64_t shift) {
  return mlgo_shift_right_round_i64(mlgo_mul_i64(value, multiplier), shift);
}

mlgo_function int64_t mlgo_i64_from_i32(int32_t a) {
  return a;
}

mlgo_function int32_t mlgo_wrap_i32(int64_t a) {
  return (int32_t)a;
}

mlgo_function int32_t mlgo_saturate_i32(int64_t a) {
  return (int32_t)mlgo_min_i64(mlgo_max_i64(a, INT32_MIN), INT32_MAX);
}

/* x - low, limited to [0, last]. */
mlgo_function int32_t mlgo_offset_i64(int64_t x, int64_t low, int32_t last) {
  x = mlgo_max_i64(x, low);
#if defined(__x86_64__)
  mlgo_hide(x); /* or gcc does this in vector registers, which is slower */
#endif
  const uint64_t offset = (uint64_t)x - (uint64_t)low;
  return (int32_t)(offset < (uint64_t)last ? offset : (uint64_t)last);
}

mlgo_function float mlgo_f32_from_i64(int64_t a) {
  return mlgo_rounded((float)a);
}

/* Rounds to odd, so that rounding once more, to a narrower float, is as good as rounding once. */
mlgo_function float mlgo_odd_f32_from_i64(int64_t a) {
  const int64_t unit = (int64_t)1 << mlgo_max_i64(0, 40 - mlgo_clz_i64(a < 0 ? ~a : a));
  return mlgo_f32_from_i64((a & -unit) | (a & (unit - 1) ? unit : 0));
}

/* Rounds and saturates. NaN becomes 0. */
mlgo_function int64_t mlgo_i64_from_f32(float a) {
  if (mlgo_is_below(mlgo_abs_f32(a), 9223372036854775808.0f))
    return (int64_t)mlgo_round_f32(a);
  return mlgo_is_nan(a) ? 0 : mlgo_bits(a) < 0 ? INT64_MIN : INT64_MAX;
}

/* C's fmod, which is exact: long division of the significands, 32 bits at a time. */
mlgo_function float mlgo_remainder_f32(float a, float b) {
  const int32_t x = mlgo_bits(a) & INT32_MAX, y = mlgo_bits(b) & INT32_MAX;
  if (x >= 0x7f800000 || y > 0x7f800000 || y == 0)
    return mlgo_with_bits(0x7fc00000);
  if (x < y)
    return a;
  const int32_t high = mlgo_max_i32(x >> 23, 1), low = mlgo_max_i32(y >> 23, 1);
  const uint64_t divisor = (uint64_t)(y - ((low - 1) << 23));
  uint64_t rest = (uint64_t)(x - ((high - 1) << 23)) % divisor;
  for (int32_t left = high - low; left > 0; left -= 32)
    rest = (rest << mlgo_min_i32(left, 32)) % divisor;
  /* The unit of the rest is 2^(low - 150), here in two factors that are both normal. */
  const float scaled =
      mlgo_mul_f32(mlgo_f32_from_i32((int32_t)rest), mlgo_with_exponent(low / 2 + 52));
  return mlgo_copy_sign(mlgo_mul_f32(scaled, mlgo_with_exponent(low - low / 2 + 52)), a);
}

/* How many of the sorted keys are below `x`. */
mlgo_function int32_t mlgo_search_i64(int64_t x, const void *keys, int32_t count) {
  int32_t rank = 0;
  for (; count > 1; count -= count / 2)
    rank += x > mlgo_load_i64(keys, rank + count / 2 - 1, 1) ? count / 2 : 0;
  return rank + (x > mlgo_load_i64(keys, rank, 1));
}

/* The sine of `quadrant` right angles plus `r`, where |r| <= pi / 4. */
mlgo_function float mlgo_sine_near(uint32_t quadrant, float r) {
  const float z = mlgo_mul_f32(r, r);
  float p;
  if (quadrant & 1) {
    p = mlgo_horner(0, mlgo_horner(0, 2.43904506e-05f, z, -0.00138867635f), z, 0.0416666232f);
    p = mlgo_horner(0, mlgo_horner(0, p, z, -0.5f), z, 1.0f);
  } else {
    p = mlgo_horner(0, mlgo_horner(0, 2.71831163e-06f, z, -0.000198393347f), z, 0.00833332911f);
    p = mlgo_add_f32(r, mlgo_mul_f32(r, mlgo_mul_f32(mlgo_horner(0, p, z, -0.166666672f), z)));
  }
  return mlgo_from_bits(mlgo_bits(p) ^ (quadrant & 2 ? INT32_MIN : 0));
}

/* The sine of a fraction of a full turn, in units of 2^-64. */
mlgo_function float mlgo_sine_of_turn(uint64_t turn) {
  const uint64_t quadrant = (turn + ((uint64_t)1 << 61)) >> 62;
  const float rest = mlgo_f32_from_i64((int64_t)(turn - (quadrant << 62)));
  return mlgo_sine_near((uint32_t)quadrant, mlgo_mul_f32(rest, 3.40612158e-19f));
}

/* The sine of |x| plus `quadrant` right angles. Multiplying by just those bits of 1 / (2 pi) that
   fall near the binary point finds the fraction of a turn for any x. */
mlgo_function float mlgo_sine_of_size(float x, uint32_t quadrant) {
  static const uint32_t inverse_turn[8] = {0,          0x28be60db, 0x9391054a, 0x7f09d5f4,
                                           0x7d4d3770, 0x36d8a566, 0x4f10e410, 0};
  const int32_t bits = mlgo_bits(x) & INT32_MAX;
  if (bits >= 0x7f800000)
    return mlgo_with_bits(0x7fc00000);
  if (bits <= 0x3f490fdb)
    return mlgo_sine_near(quadrant, mlgo_from_bits(bits));
  const int skipped = (bits >> 23) - 118;
  const uint64_t mantissa = ((uint32_t)bits & 0x7fffff) | 0x800000;
  uint64_t turn = (uint64_t)quadrant << 62;
  for (int i = 0; i < 3; i++) {
    const uint32_t *word = inverse_turn + skipped / 32 + i;
    const uint64_t part =
        mantissa * (uint32_t)(((uint64_t)word[0] << 32 | word[1]) >> (32 - skipped % 32));
    turn += i == 0 ? part << 32 : i == 1 ? part : part >> 32;
  }
  return mlgo_sine_of_turn(turn);
}

mlgo_function float mlgo_sin_f32(float x) {
  return mlgo_from_bits(mlgo_bits(mlgo_sine_of_size(x, 0)) ^ (mlgo_bits(x) & INT32_MIN));
}

mlgo_function float mlgo_cos_f32(float x) {
  return mlgo_sine_of_size(x, 1);
}

/* An integer of any width. */
mlgo_function int64_t mlgo_load_int(int type, const void *p, mlgo_index i) {
  return type == mlgo_type_i64 ? mlgo_load_i64(p, i, 1) : mlgo_load(type, p, i, 1);
}

/* Of an i32, an i64 or the bits of an f32. */
mlgo_function void mlgo_store_wide(int type, void *p, mlgo_index i, int64_t v) {
  if (type == mlgo_type_i64)
    mlgo_store_i64(p, i, 1, v);
  else
    mlgo_store_i32(p, i, 1, (int32_t)v);
}

mlgo_function int64_t mlgo_combine_wide(int type, int combiner, int64_t a, int64_t b) {
  if (type != mlgo_type_i64)
    return mlgo_combine(type, combiner, (int32_t)a, (int32_t)b);
  return combiner == mlgo_sum       ? mlgo_add_i64(a, b)
         : combiner == mlgo_product ? mlgo_mul_i64(a, b)
         : combiner == mlgo_maximum ? mlgo_max_i64(a, b)
                                    : mlgo_min_i64(a, b);
}
