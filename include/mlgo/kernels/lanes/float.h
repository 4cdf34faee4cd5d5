/* Float operators that IEEE 754 defines exactly. Each rounds once: a product is fused with a sum
   only on request, whatever the C compiler's flags, so that every machine gives the same bits. */
#pragma once

#include "integer.h"

mlgo_inline mlgo_vf mlgo_add_f32(mlgo_vf a, mlgo_vf b) {
  return mlgo_rounded(mlgo_operate(a, +, "add", b));
}

mlgo_inline mlgo_vf mlgo_sub_f32(mlgo_vf a, mlgo_vf b) {
  return mlgo_rounded(mlgo_operate(a, -, "sub", b));
}

mlgo_inline mlgo_vf mlgo_mul_f32(mlgo_vf a, mlgo_vf b) {
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
  mlgo_forget(a), mlgo_forget(b); /* or a product with zero is taken for zero */
#endif
  mlgo_vf product = mlgo_operate(a, *, "mul", b);
  mlgo_settle(product);
  return product;
}

mlgo_inline mlgo_vf mlgo_add_product(int fused, mlgo_vf sum, mlgo_vf a, mlgo_vf b) {
  return fused ? mlgo_fuse(a, b, sum) : mlgo_add_f32(sum, mlgo_mul_f32(a, b));
}

/* Compilers turn division by a power of two into a product, which they might then fuse. */
mlgo_inline mlgo_vf mlgo_div_f32(mlgo_vf a, mlgo_vf b) {
  mlgo_vf quotient = a / b;
  mlgo_settle(quotient);
  return quotient;
}

mlgo_inline mlgo_vf mlgo_plus(mlgo_vf a, float b) {
  return mlgo_add_f32(a, mlgo_splat_f32(b));
}

mlgo_inline mlgo_vf mlgo_times(mlgo_vf a, float b) {
  return mlgo_mul_f32(a, mlgo_splat_f32(b));
}

mlgo_inline mlgo_vf mlgo_plus_scaled(int fused, mlgo_vf sum, mlgo_vf x, float factor) {
  return mlgo_add_product(fused, sum, x, mlgo_splat_f32(factor));
}

mlgo_inline float mlgo_first_f32(mlgo_vf a) {
  mlgo_f32 first;
  mlgo_store_f32(&first, 0, 1, a);
  return first;
}

mlgo_inline mlgo_vf mlgo_with_bits(int32_t bits) {
  return mlgo_from_bits(mlgo_splat_i32(bits));
}

mlgo_inline mlgo_vf mlgo_reciprocal_f32(mlgo_vf a) {
  return mlgo_div_f32(mlgo_splat_f32(1.0f), a);
}

mlgo_inline mlgo_vf mlgo_sqrt_f32(mlgo_vf a) {
  return mlgo_sqrt(a);
}

mlgo_inline mlgo_vf mlgo_rsqrt_f32(mlgo_vf a) {
  return mlgo_reciprocal_f32(mlgo_sqrt(a));
}

mlgo_inline mlgo_vf mlgo_negate_f32(mlgo_vf a) {
  return mlgo_from_bits(mlgo_bits(a) ^ INT32_MIN);
}

mlgo_inline mlgo_vf mlgo_abs_f32(mlgo_vf a) {
  return mlgo_from_bits(mlgo_bits(a) & INT32_MAX);
}

mlgo_inline mlgo_vf mlgo_copy_sign(mlgo_vf magnitude, mlgo_vf sign) {
  return mlgo_from_bits((mlgo_bits(magnitude) & INT32_MAX) | (mlgo_bits(sign) & INT32_MIN));
}

mlgo_inline mlgo_vi mlgo_equal_f32(mlgo_vf a, mlgo_vf b) {
  mlgo_forget(a), mlgo_forget(b);
  return mlgo_mask(mlgo_compare(a, ==, "eq", b));
}

mlgo_inline mlgo_vi mlgo_greater_f32(mlgo_vf a, mlgo_vf b) {
  mlgo_forget(a), mlgo_forget(b);
  return mlgo_mask(mlgo_compare(a, >, "gt", b));
}

mlgo_inline mlgo_vi mlgo_at_least_f32(mlgo_vf a, mlgo_vf b) {
  mlgo_forget(a), mlgo_forget(b);
  return mlgo_mask(mlgo_compare(a, >=, "ge", b));
}

mlgo_inline mlgo_vi mlgo_is_exactly(mlgo_vf a, float b) {
  return mlgo_equal_f32(a, mlgo_splat_f32(b));
}

mlgo_inline mlgo_vi mlgo_is_below(mlgo_vf a, float b) {
  return mlgo_greater_f32(mlgo_splat_f32(b), a);
}

mlgo_inline mlgo_vi mlgo_is_nan(mlgo_vf a) {
  mlgo_forget(a);
  const mlgo_vf same = a;
  return ~mlgo_mask(mlgo_compare(a, ==, "eq", same));
}

mlgo_inline mlgo_vf mlgo_select_f32(mlgo_vi mask, mlgo_vf a, mlgo_vf b) {
  return mlgo_from_bits(mlgo_select_i32(mask, mlgo_bits(a), mlgo_bits(b)));
}

/* Machines differ in the sign and payload of the NaNs that they make. */
mlgo_inline mlgo_vf mlgo_canonical_f32(mlgo_vf a) {
  return mlgo_select_f32(mlgo_is_nan(a), mlgo_with_bits(0x7fc00000), a);
}

/* Of equal operands, TOSA's maximum takes the first and its minimum the second. */
mlgo_inline mlgo_vf mlgo_max_f32(mlgo_vf a, mlgo_vf b) {
  return mlgo_from_bits(mlgo_bits(mlgo_larger(b, a)) | mlgo_is_nan(b));
}

mlgo_inline mlgo_vf mlgo_min_f32(mlgo_vf a, mlgo_vf b) {
  return mlgo_from_bits(mlgo_bits(mlgo_smaller(a, b)) | mlgo_is_nan(a));
}

mlgo_inline mlgo_vf mlgo_max_number_f32(mlgo_vf a, mlgo_vf b) {
  return mlgo_select_f32(mlgo_is_nan(a), b, mlgo_larger(b, a));
}

mlgo_inline mlgo_vf mlgo_min_number_f32(mlgo_vf a, mlgo_vf b) {
  return mlgo_select_f32(mlgo_is_nan(b), a, mlgo_smaller(a, b));
}

/* NaN stays NaN. */
mlgo_inline mlgo_vf mlgo_limit(mlgo_vf x, float low, float high) {
  return mlgo_smaller(mlgo_splat_f32(high), mlgo_larger(mlgo_splat_f32(low), x));
}

/* To the nearest integer, ties to even: floats from 2^23 up have no fraction. */
mlgo_inline mlgo_vf mlgo_round_f32(mlgo_vf a) {
  const mlgo_vf size = mlgo_abs_f32(a);
  const mlgo_vf whole = mlgo_plus(mlgo_plus(size, 8388608.0f), -8388608.0f);
  return mlgo_select_f32(mlgo_is_below(size, 8388608.0f), mlgo_copy_sign(whole, a), a);
}

mlgo_inline mlgo_vf mlgo_floor_f32(mlgo_vf a) {
  const mlgo_vf whole = mlgo_round_f32(a);
  return mlgo_select_f32(mlgo_greater_f32(whole, a), mlgo_plus(whole, -1.0f), whole);
}

mlgo_inline mlgo_vf mlgo_ceil_f32(mlgo_vf a) {
  return mlgo_negate_f32(mlgo_floor_f32(mlgo_negate_f32(a)));
}

mlgo_inline mlgo_vf mlgo_whole_part_f32(mlgo_vf a) {
  return mlgo_copy_sign(mlgo_floor_f32(mlgo_abs_f32(a)), a);
}

/* Adding the float just below a half rounds up only from a tie on. */
mlgo_inline mlgo_vf mlgo_round_away_f32(mlgo_vf a) {
  return mlgo_copy_sign(mlgo_floor_f32(mlgo_plus(mlgo_abs_f32(a), 0.49999997f)), a);
}

/* Rounds and saturates. NaN becomes 0. */
mlgo_inline mlgo_vi mlgo_i32_from_f32(mlgo_vf a) {
  const mlgo_vf number = mlgo_from_bits(mlgo_bits(a) & ~mlgo_is_nan(a));
  const mlgo_vi whole =
      mlgo_truncate(mlgo_limit(mlgo_round_f32(number), -2147483648.0f, 2147483520.0f));
  return whole | (mlgo_at_least_f32(a, mlgo_splat_f32(2147483648.0f)) & INT32_MAX);
}

/* The same, but limited to 2^20 in size, which lets an addition do the rounding. */
mlgo_inline mlgo_vi mlgo_small_i32_from_f32(mlgo_vf a) {
  const mlgo_vf shifted = mlgo_plus(mlgo_limit(a, -1048576.0f, 1048576.0f), 12582912.0f);
  return mlgo_sub_i32(mlgo_bits(shifted), mlgo_splat_i32(0x4b400000)) & ~mlgo_is_nan(a);
}

/* The 16-bit floats are stored as their bits, and computed on as f32. */
mlgo_inline mlgo_vf mlgo_f32_from_f16(mlgo_vi half) {
  const mlgo_vi size = half & 0x7fff;
  const mlgo_vi normal = ((size << 13) + 0x38000000) | (mlgo_mask(size >= 0x7c00) & 0x7f800000);
  const mlgo_vf subnormal = mlgo_times(mlgo_f32_from_i32(size), 5.96046448e-8f);
  return mlgo_copy_sign(mlgo_select_f32(mlgo_mask(size < 0x400), subnormal, mlgo_from_bits(normal)),
                        mlgo_from_bits(half));
}

/* Drops the low `count` bits of a float's magnitude, rounding ties to even. */
mlgo_inline mlgo_vi mlgo_drop_bits(mlgo_vf a, int count) {
  const mlgo_vu size = (mlgo_vu)mlgo_bits(mlgo_abs_f32(a));
  return (mlgo_vi)((size + ((1u << (count - 1)) - 1) + ((size >> count) & 1)) >> count);
}

mlgo_inline mlgo_vi mlgo_signed_half(mlgo_vi size, mlgo_vf a, int32_t nan) {
  return mlgo_select_i32(mlgo_is_nan(a), mlgo_splat_i32(nan),
                         size | ((mlgo_bits(a) >> 31) & -32768));
}

/* Adding 0.5 rounds to a multiple of 2^-24, the spacing of subnormal halves. */
mlgo_inline mlgo_vi mlgo_f16_from_f32(mlgo_vf a) {
  const mlgo_vf size = mlgo_abs_f32(a);
  const mlgo_vi normal = mlgo_min_i32(mlgo_drop_bits(a, 13) - 0x1c000, mlgo_splat_i32(0x7c00));
  const mlgo_vi subnormal = mlgo_bits(mlgo_plus(size, 0.5f)) & 0x7ff;
  return mlgo_signed_half(mlgo_select_i32(mlgo_is_below(size, 6.10351562e-5f), subnormal, normal),
                          a, 0x7e00);
}

mlgo_inline mlgo_vf mlgo_f32_from_bf16(mlgo_vi half) {
  return mlgo_from_bits((mlgo_vi)((mlgo_vu)half << 16));
}

mlgo_inline mlgo_vi mlgo_bf16_from_f32(mlgo_vf a) {
  return mlgo_signed_half(mlgo_drop_bits(a, 16), a, 0x7fc0);
}
