/* Transcendental functions from exactly rounded steps, since no two libms agree to the bit.
   The polynomials are minimax fits over the ranges named. The commonest functions have a form
   with fused multiply-adds, for the models whose layers have them. */
#pragma once

#include "float.h"

mlgo_inline mlgo_vf mlgo_horner(int fused, mlgo_vf sum, mlgo_vf x, float coefficient) {
  return mlgo_add_product(fused, mlgo_splat_f32(coefficient), sum, x);
}

mlgo_inline mlgo_vf mlgo_line(int fused, mlgo_vf x, float slope, float start) {
  return mlgo_horner(fused, mlgo_splat_f32(slope), x, start);
}

/* Adding this, 1.5 * 2^23, rounds to an integer and leaves it in the low bits, with the bias of a
   float's exponent. */
#define mlgo_rounder (12582912.0f + 127.0f)

/* Only the low nine bits count. */
mlgo_inline mlgo_vf mlgo_with_exponent(mlgo_vi biased) {
  return mlgo_from_bits((mlgo_vi)((mlgo_vu)biased << 23));
}

/* x - n ln 2, with ln 2 in two parts, the first short enough for an exact product. */
mlgo_inline mlgo_vf mlgo_less_doublings(int fused, mlgo_vf x, mlgo_vf n) {
  return mlgo_plus_scaled(fused, mlgo_plus_scaled(fused, x, n, -0.693145752f), n, -1.42860677e-6f);
}

/* unit * e^r, for |r| <= ln(2) / 2. A power of two as the unit changes no other bit. */
mlgo_inline mlgo_vf mlgo_small_exp(int fused, mlgo_vf r, float unit) {
  mlgo_vf p = mlgo_line(fused, r, unit * 0.00139467721f, unit * 0.00836677011f);
  p = mlgo_horner(fused, p, r, unit * 0.0416662768f);
  p = mlgo_horner(fused, p, r, unit * 0.16666542f);
  p = mlgo_horner(fused, mlgo_horner(fused, p, r, unit * 0.5f), r, unit);
  return mlgo_horner(fused, p, r, unit);
}

/* e^(x + tail). Scaling in two steps reaches the subnormals and infinity. */
mlgo_inline mlgo_vf mlgo_exp_of_sum(int fused, mlgo_vf x, int has_tail, mlgo_vf tail) {
  x = mlgo_limit(x, -105.0f, 90.0f);
  const mlgo_vf shifted = mlgo_line(fused, x, 1.44269502f, mlgo_rounder + 127.0f);
  const mlgo_vf r = mlgo_less_doublings(fused, x, mlgo_plus(shifted, -mlgo_rounder - 127.0f));
  const mlgo_vf near_one = mlgo_small_exp(fused, has_tail ? mlgo_add_f32(r, tail) : r, 1.0f);
  const mlgo_vi both = mlgo_bits(shifted);
  return mlgo_mul_f32(mlgo_mul_f32(near_one, mlgo_with_exponent(both >> 1)),
                      mlgo_with_exponent(both - (both >> 1)));
}

mlgo_large mlgo_vf mlgo_exp_f32(mlgo_vf x) {
  return mlgo_exp_of_sum(0, x, 0, x);
}

mlgo_large mlgo_vf mlgo_fused_exp_f32(mlgo_vf x) {
  return mlgo_exp_of_sum(1, x, 0, x);
}

/* The same for x <= 0, as in softmax. Then the first step of the scaling can be a constant. */
mlgo_large mlgo_vf mlgo_fused_decay_f32(mlgo_vf x) {
  x = mlgo_larger(mlgo_splat_f32(-105.0f), x);
  const mlgo_vf shifted = mlgo_line(1, x, 1.44269502f, mlgo_rounder + 33.0f);
  const mlgo_vf r = mlgo_less_doublings(1, x, mlgo_plus(shifted, -mlgo_rounder - 33.0f));
  return mlgo_mul_f32(mlgo_small_exp(1, r, 1.0f / 8589934592.0f),
                      mlgo_with_exponent(mlgo_bits(shifted)));
}

/* At the lower limit the power of two is infinity. TOSA lets the subnormals there be zero. With a
   fused product, one part of ln 2 loses only |x| / 30 units in the last place. */
mlgo_inline mlgo_vf mlgo_sigmoid(int fused, mlgo_vf x) {
  x = mlgo_limit(x, -89.0f, 20.0f);
  const mlgo_vf shifted = mlgo_line(fused, x, -1.44269502f, mlgo_rounder);
  const mlgo_vf n = mlgo_sub_f32(mlgo_splat_f32(mlgo_rounder), shifted);
  const mlgo_vf r = fused ? mlgo_plus_scaled(1, x, n, -0.693147182f) : mlgo_less_doublings(0, x, n);
  mlgo_vf p = mlgo_line(fused, r, -0.00828910433f, 0.0418981723f); /* to be e^-r */
  p = mlgo_horner(fused, mlgo_horner(fused, p, r, -0.166676536f), r, 0.499991477f);
  p = mlgo_horner(fused, mlgo_horner(fused, p, r, -0.999999702f), r, 1.0f);
  return mlgo_reciprocal_f32(mlgo_horner(fused, p, mlgo_with_exponent(mlgo_bits(shifted)), 1.0f));
}

mlgo_large mlgo_vf mlgo_sigmoid_f32(mlgo_vf x) {
  return mlgo_sigmoid(0, x);
}

mlgo_large mlgo_vf mlgo_fused_sigmoid_f32(mlgo_vf x) {
  return mlgo_sigmoid(1, x);
}

/* A quotient of polynomials, up to the first float at which it gives 1. The lower one starts with
   a sum, which saves a multiplication, and both end in 2^22, which leaves a small x as it is. */
mlgo_inline mlgo_vf mlgo_tanh(int fused, mlgo_vf x) {
  const float end = fused ? 7.65083122f : 7.66086721f;
  x = mlgo_limit(x, -end, end);
  const mlgo_vf z = mlgo_mul_f32(x, x);
  mlgo_vf p = mlgo_line(fused, z, 47.0014954f, 12299.1826f);
  mlgo_vf q = mlgo_horner(fused, mlgo_plus(z, 989.472412f), z, 99579.5f);
  p = mlgo_horner(fused, mlgo_horner(fused, p, z, 541447.625f), z, 4194304.0f);
  q = mlgo_horner(fused, mlgo_horner(fused, q, z, 1939545.62f), z, 4194304.0f);
  return mlgo_div_f32(mlgo_mul_f32(x, p), q);
}

mlgo_large mlgo_vf mlgo_tanh_f32(mlgo_vf x) {
  return mlgo_tanh(0, x);
}

mlgo_large mlgo_vf mlgo_fused_tanh_f32(mlgo_vf x) {
  return mlgo_tanh(1, x);
}

/* ln x as result + tail. With x = 2^e * (1 + f) and s = f / (2 + f), ln(1 + f) = 2 atanh s. */
mlgo_large mlgo_vf mlgo_split_log(mlgo_vf x, mlgo_vf *tail) {
  const mlgo_vi subnormal = mlgo_is_below(x, 1.17549435e-38f);
  const mlgo_vi bits = mlgo_bits(mlgo_select_f32(subnormal, mlgo_times(x, 8388608.0f), x));
  const mlgo_vi from_root_half = (bits & INT32_MAX) - 0x3f3504f3;
  const mlgo_vf e = mlgo_f32_from_i32((from_root_half >> 23) - (subnormal & 23));
  const mlgo_vf f = mlgo_plus(mlgo_from_bits((from_root_half & 0x7fffff) + 0x3f3504f3), -1.0f);
  const mlgo_vf s = mlgo_div_f32(f, mlgo_plus(f, 2.0f));
  const mlgo_vf z = mlgo_mul_f32(s, s);
  mlgo_vf p = mlgo_line(0, z, 0.235851735f, 0.285371602f);
  p = mlgo_mul_f32(mlgo_horner(0, mlgo_horner(0, p, z, 0.400003374f), z, 0.666666627f), z);

  const mlgo_vf whole = mlgo_times(e, 0.693145752f);
  const mlgo_vf head = mlgo_add_f32(whole, f);
  const mlgo_vf lost = mlgo_add_f32(mlgo_sub_f32(whole, head), f);
  const mlgo_vf rest = mlgo_add_f32(mlgo_add_f32(lost, mlgo_times(e, 1.42860677e-6f)),
                                    mlgo_mul_f32(s, mlgo_sub_f32(p, f)));
  const mlgo_vf sum = mlgo_add_f32(head, rest);
  *tail = mlgo_add_f32(mlgo_sub_f32(head, sum), rest);

  const mlgo_vf infinity = mlgo_with_bits(0x7f800000);
  mlgo_vf result = mlgo_select_f32(mlgo_greater_f32(infinity, x), sum, x);
  result = mlgo_select_f32(mlgo_is_exactly(x, 0.0f), mlgo_negate_f32(infinity), result);
  return mlgo_from_bits(mlgo_bits(result) | mlgo_is_below(x, 0.0f));
}

mlgo_inline mlgo_vf mlgo_log_f32(mlgo_vf x) {
  mlgo_vf tail;
  return mlgo_split_log(x, &tail);
}

/* The leading 12 bits. The product of two of these is exact. */
mlgo_inline mlgo_vf mlgo_leading_half(mlgo_vf x) {
  return mlgo_from_bits(mlgo_bits(x) & -0x1000);
}

/* As C's pow, which also defines the negative bases that TOSA leaves open. */
mlgo_large mlgo_vf mlgo_pow_f32(mlgo_vf x, mlgo_vf y) {
  mlgo_vf log_tail;
  const mlgo_vf size = mlgo_abs_f32(x);
  const mlgo_vf log = mlgo_split_log(size, &log_tail);
  const mlgo_vf log_head = mlgo_leading_half(log), y_head = mlgo_leading_half(y);
  const mlgo_vf product = mlgo_mul_f32(log, y);
  mlgo_vf tail = mlgo_sub_f32(mlgo_mul_f32(log_head, y_head), product);
  tail = mlgo_add_f32(tail, mlgo_mul_f32(log_head, mlgo_sub_f32(y, y_head)));
  tail = mlgo_add_f32(tail, mlgo_mul_f32(mlgo_add_f32(mlgo_sub_f32(log, log_head), log_tail), y));
  tail = mlgo_from_bits(mlgo_bits(tail) & mlgo_is_below(mlgo_abs_f32(product), 105.0f));

  const mlgo_vf half_y = mlgo_times(y, 0.5f);
  const mlgo_vi whole = mlgo_equal_f32(mlgo_round_f32(y), y);
  const mlgo_vi odd = whole & ~mlgo_equal_f32(mlgo_round_f32(half_y), half_y);
  const mlgo_vi one =
      mlgo_is_exactly(y, 0.0f) | mlgo_is_exactly(x, 1.0f) | (mlgo_is_exactly(x, -1.0f) & whole);
  const mlgo_vi undefined =
      ~whole & mlgo_is_below(x, 0.0f) & mlgo_greater_f32(mlgo_with_bits(0x7f800000), size);
  const mlgo_vf power =
      mlgo_select_f32(one, mlgo_splat_f32(1.0f), mlgo_exp_of_sum(0, product, 1, tail));
  return mlgo_from_bits(mlgo_bits(power) | (odd & mlgo_bits(x) & INT32_MIN) | undefined);
}

/* 1 - 2^(n + r), where n + r is log2(erfc(x)) up to 4. With 2^r - 1 taken whole, a small result
   keeps its precision. */
mlgo_inline mlgo_vf mlgo_erf(int fused, mlgo_vf x) {
  const mlgo_vf size = mlgo_smaller(mlgo_splat_f32(4.0f), mlgo_abs_f32(x));
  mlgo_vf p = mlgo_line(fused, size, -5.97533653e-05f, 0.00055735081f);
  p = mlgo_horner(fused, mlgo_horner(fused, p, size, -0.0018281606f), size, -0.000265117153f);
  p = mlgo_horner(fused, mlgo_horner(fused, p, size, 0.0278522111f), size, -0.148321569f);
  p = mlgo_horner(fused, mlgo_horner(fused, p, size, -0.918444693f), size, -1.62790704f);
  const mlgo_vf shifted = mlgo_horner(fused, p, size, mlgo_rounder);
  const mlgo_vf r =
      mlgo_add_product(fused, mlgo_sub_f32(mlgo_splat_f32(mlgo_rounder), shifted), p, size);
  mlgo_vf q = mlgo_line(fused, r, -0.000153825182f, -0.00133873965f);
  q = mlgo_horner(fused, mlgo_horner(fused, q, r, -0.00961830933f), r, -0.0555036739f);
  q = mlgo_horner(fused, mlgo_horner(fused, q, r, -0.240226492f), r, -0.693147182f);
  const mlgo_vf power = mlgo_with_exponent(mlgo_bits(shifted));
  return mlgo_copy_sign(
      mlgo_add_product(fused, mlgo_sub_f32(mlgo_splat_f32(1.0f), power), mlgo_mul_f32(power, r), q),
      x);
}

mlgo_large mlgo_vf mlgo_erf_f32(mlgo_vf x) {
  return mlgo_erf(0, x);
}

mlgo_large mlgo_vf mlgo_fused_erf_f32(mlgo_vf x) {
  return mlgo_erf(1, x);
}
