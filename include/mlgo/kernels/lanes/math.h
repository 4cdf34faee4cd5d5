/* Transcendental functions from exactly rounded steps, since no two libms agree to the bit.
   The polynomials are minimax fits over the ranges named. */
#pragma once

#include "float.h"

mlgo_inline mlgo_vf mlgo_horner(mlgo_vf sum, mlgo_vf x, float coefficient) {
  return mlgo_plus(mlgo_mul_f32(sum, x), coefficient);
}

/* Splits e^(x + tail) into 2^exponent * result. */
mlgo_inline mlgo_vf mlgo_split_exp(mlgo_vf x, int has_tail, mlgo_vf tail, mlgo_vi *exponent) {
  /* Adding 1.5 * 2^23 rounds to an integer and leaves it in the low bits. */
  const mlgo_vf shifted = mlgo_plus(mlgo_times(x, 1.44269502f), 12582912.0f);
  const mlgo_vf n = mlgo_plus(shifted, -12582912.0f);
  *exponent = mlgo_sub_i32(mlgo_bits(shifted), mlgo_splat_i32(0x4b400000));
  /* ln 2 in two parts, the first short enough for an exact product. |r| <= ln(2) / 2. */
  const mlgo_vf low = mlgo_times(n, 1.42860677e-6f);
  const mlgo_vf r = mlgo_sub_f32(mlgo_sub_f32(x, mlgo_times(n, 0.693145752f)),
                                 has_tail ? mlgo_sub_f32(low, tail) : low);
  /* By pairs of terms, which do not wait for each other. */
  const mlgo_vf square = mlgo_mul_f32(r, r);
  const mlgo_vf high = mlgo_add_f32(mlgo_plus(mlgo_times(r, 0.00836677011f), 0.0416662768f),
                                    mlgo_times(square, 0.00139467721f));
  const mlgo_vf p =
      mlgo_add_f32(mlgo_plus(mlgo_times(r, 0.16666542f), 0.5f), mlgo_mul_f32(square, high));
  return mlgo_plus(mlgo_add_f32(r, mlgo_mul_f32(square, p)), 1.0f);
}

mlgo_inline mlgo_vf mlgo_power_of_two(mlgo_vi exponent) {
  return mlgo_from_bits((mlgo_vi)(((mlgo_vu)exponent + 127) << 23));
}

/* Scaling in two steps reaches the subnormals and infinity. */
mlgo_inline mlgo_vf mlgo_exp_of_sum(mlgo_vf x, int has_tail, mlgo_vf tail) {
  mlgo_vi n;
  const mlgo_vf near_one = mlgo_split_exp(mlgo_limit(x, -105.0f, 90.0f), has_tail, tail, &n);
  return mlgo_mul_f32(mlgo_mul_f32(near_one, mlgo_power_of_two(n >> 1)),
                      mlgo_power_of_two(n - (n >> 1)));
}

mlgo_inline mlgo_vf mlgo_exp_f32(mlgo_vf x) {
  return mlgo_exp_of_sum(x, 0, x);
}

/* At the upper limit the power of two is infinity. TOSA lets the subnormals there be zero. */
mlgo_inline mlgo_vf mlgo_sigmoid_f32(mlgo_vf x) {
  mlgo_vi n;
  const mlgo_vf near_one = mlgo_split_exp(mlgo_limit(mlgo_negate_f32(x), -20.0f, 89.0f), 0, x, &n);
  return mlgo_reciprocal_f32(mlgo_plus(mlgo_mul_f32(near_one, mlgo_power_of_two(n)), 1.0f));
}

/* A quotient of polynomials up to 9.02, where it reaches 1. */
mlgo_inline mlgo_vf mlgo_tanh_f32(mlgo_vf x) {
  x = mlgo_limit(x, -9.02f, 9.02f);
  const mlgo_vf z = mlgo_mul_f32(x, x);
  mlgo_vf p = mlgo_horner(mlgo_splat_f32(1.33842946e-08f), z, 2.06358254e-05f);
  p = mlgo_horner(mlgo_horner(mlgo_horner(p, z, 0.00349745783f), z, 0.133826882f), z, 1.0f);
  mlgo_vf q = mlgo_horner(mlgo_splat_f32(7.79025072e-07f), z, 0.000328851776f);
  q = mlgo_horner(mlgo_horner(mlgo_horner(q, z, 0.0258843619f), z, 0.467160076f), z, 1.0f);
  return mlgo_limit(mlgo_div_f32(mlgo_mul_f32(x, p), q), -1.0f, 1.0f);
}

/* ln x as result + tail. With x = 2^e * (1 + f) and s = f / (2 + f), ln(1 + f) = 2 atanh s. */
mlgo_inline mlgo_vf mlgo_split_log(mlgo_vf x, mlgo_vf *tail) {
  const mlgo_vi subnormal = mlgo_is_below(x, 1.17549435e-38f);
  const mlgo_vi bits = mlgo_bits(mlgo_select_f32(subnormal, mlgo_times(x, 8388608.0f), x));
  const mlgo_vi from_root_half = (bits & INT32_MAX) - 0x3f3504f3;
  const mlgo_vf e = mlgo_f32_from_i32((from_root_half >> 23) - (subnormal & 23));
  const mlgo_vf f = mlgo_plus(mlgo_from_bits((from_root_half & 0x7fffff) + 0x3f3504f3), -1.0f);
  const mlgo_vf s = mlgo_div_f32(f, mlgo_plus(f, 2.0f));
  const mlgo_vf z = mlgo_mul_f32(s, s);
  mlgo_vf p = mlgo_horner(mlgo_splat_f32(0.235851735f), z, 0.285371602f);
  p = mlgo_mul_f32(mlgo_horner(mlgo_horner(p, z, 0.400003374f), z, 0.666666627f), z);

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
mlgo_inline mlgo_vf mlgo_pow_f32(mlgo_vf x, mlgo_vf y) {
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
      mlgo_select_f32(one, mlgo_splat_f32(1.0f), mlgo_exp_of_sum(product, 1, tail));
  return mlgo_from_bits(mlgo_bits(power) | (odd & mlgo_bits(x) & INT32_MIN) | undefined);
}

mlgo_inline mlgo_vf mlgo_erf_f32(mlgo_vf x) {
  const mlgo_vf size = mlgo_smaller(mlgo_splat_f32(4.0f), mlgo_abs_f32(x));
  /* erf(x) / x - 1 in x^2, below 1. */
  const mlgo_vf z = mlgo_mul_f32(size, size);
  mlgo_vf p = mlgo_horner(mlgo_splat_f32(7.88912294e-05f), z, -0.000802084222f);
  p = mlgo_horner(mlgo_horner(p, z, 0.00518953567f), z, -0.0268544443f);
  p = mlgo_horner(mlgo_horner(mlgo_horner(p, z, 0.112836003f), z, -0.37612626f), z, 0.128379166f);
  /* ln erfc(x) in x - 1, from 1 to 4. */
  const mlgo_vf t = mlgo_plus(size, -1.0f);
  mlgo_vf q = mlgo_horner(mlgo_splat_f32(0.000133162685f), t, -0.00160284864f);
  q = mlgo_horner(mlgo_horner(q, t, 0.00956705678f), t, -0.0413041227f);
  q = mlgo_horner(mlgo_horner(mlgo_horner(q, t, -0.843167126f), t, -2.63896275f), t, -1.84960556f);
  mlgo_vi n;
  const mlgo_vf near_one = mlgo_split_exp(q, 0, q, &n);
  const mlgo_vf complement = mlgo_mul_f32(near_one, mlgo_power_of_two(n));
  return mlgo_copy_sign(mlgo_select_f32(mlgo_is_below(size, 1.0f),
                                        mlgo_add_f32(size, mlgo_mul_f32(size, p)),
                                        mlgo_sub_f32(mlgo_splat_f32(1.0f), complement)),
                        x);
}
