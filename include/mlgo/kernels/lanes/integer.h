/* Integer operators on 32-bit lanes. Narrower integers are sign-extended, and a bool is a mask.
   Where TOSA leaves a result unpredictable, these wrap, the same way on every path. */
#pragma once

mlgo_inline mlgo_vi mlgo_add_i32(mlgo_vi a, mlgo_vi b) {
  return (mlgo_vi)((mlgo_vu)a + (mlgo_vu)b);
}

mlgo_inline mlgo_vi mlgo_sub_i32(mlgo_vi a, mlgo_vi b) {
  return (mlgo_vi)((mlgo_vu)a - (mlgo_vu)b);
}

mlgo_inline mlgo_vi mlgo_mul_i32(mlgo_vi a, mlgo_vi b) {
  return (mlgo_vi)((mlgo_vu)a * (mlgo_vu)b);
}

mlgo_inline mlgo_vi mlgo_and_i32(mlgo_vi a, mlgo_vi b) {
  return a & b;
}

mlgo_inline mlgo_vi mlgo_or_i32(mlgo_vi a, mlgo_vi b) {
  return a | b;
}

mlgo_inline mlgo_vi mlgo_xor_i32(mlgo_vi a, mlgo_vi b) {
  return a ^ b;
}

mlgo_inline mlgo_vi mlgo_equal_i32(mlgo_vi a, mlgo_vi b) {
  return mlgo_mask(a == b);
}

mlgo_inline mlgo_vi mlgo_greater_i32(mlgo_vi a, mlgo_vi b) {
  return mlgo_mask(a > b);
}

mlgo_inline mlgo_vi mlgo_at_least_i32(mlgo_vi a, mlgo_vi b) {
  return mlgo_mask(a >= b);
}

mlgo_inline mlgo_vi mlgo_select_i32(mlgo_vi mask, mlgo_vi a, mlgo_vi b) {
  if (mlgo_clang_avx512(mlgo_lanes)) {
    a = mlgo_opaque(a);
    b = mlgo_opaque(b);
  }
  return (mask & a) | (~mask & b);
}

mlgo_inline mlgo_vi mlgo_shift_left_i32(mlgo_vi a, mlgo_vi b) {
  return (mlgo_vi)((mlgo_vu)a << (mlgo_vu)(b & 31));
}

mlgo_inline mlgo_vi mlgo_shift_right_i32(mlgo_vi a, mlgo_vi b) {
  return a >> (b & 31);
}

mlgo_inline mlgo_vi mlgo_shift_right_logical_i32(mlgo_vi a, mlgo_vi b) {
  return (mlgo_vi)((mlgo_vu)a >> (mlgo_vu)(b & 31));
}

mlgo_inline mlgo_vi mlgo_shift_right_round_i32(mlgo_vi a, mlgo_vi b) {
  const mlgo_vi last_out = mlgo_shift_right_i32(mlgo_add_i32(a, a), b) & 1;
  return mlgo_shift_right_i32(a, b) + last_out;
}

mlgo_inline mlgo_vi mlgo_abs_i32(mlgo_vi a) {
  return mlgo_sub_i32(a ^ (a >> 31), a >> 31);
}

/* With no two adjacent bits set, converting to float cannot round up to the next power of two. */
mlgo_inline mlgo_vi mlgo_clz_i32(mlgo_vi a) {
  const mlgo_vi exponent = mlgo_bits(mlgo_f32_from_i32(a & ~(a >> 1))) >> 23;
  return mlgo_min_i32(158 - exponent, mlgo_splat_i32(32)) & ~(a >> 31);
}

/* Changes only how a value is stored. */
mlgo_inline mlgo_vi mlgo_keep_i32(mlgo_vi a) {
  return a;
}

mlgo_inline mlgo_vi mlgo_wrap_i8(mlgo_vi a) {
  return (mlgo_vi)((mlgo_vu)a << 24) >> 24;
}

mlgo_inline mlgo_vi mlgo_wrap_i16(mlgo_vi a) {
  return (mlgo_vi)((mlgo_vu)a << 16) >> 16;
}

/* (value * multiplier + nudge + half) >> shift, for the even lanes. */
mlgo_inline mlgo_vl mlgo_scale_even(mlgo_vi value, mlgo_vi multiplier, mlgo_vi shift,
                                    mlgo_vl nudge) {
  const mlgo_vul count = (mlgo_vul)shift & 63;
  const mlgo_vul half = (((count & 0) + 1) << count) >> 1;
  const mlgo_vul sum = (mlgo_vul)mlgo_mul_even(value, multiplier) + (mlgo_vul)nudge + half;
  return (mlgo_vl)sum >> (mlgo_vl)count;
}

/* TOSA's apply_scale_32, with a single rounding. */
mlgo_large mlgo_vi mlgo_scale_i32(mlgo_vi value, mlgo_vi multiplier, mlgo_vi shift) {
  const mlgo_vl none = {0};
  return mlgo_low_halves(mlgo_scale_even(value, multiplier, shift, none),
                         mlgo_scale_even(mlgo_odd_to_even(value), mlgo_odd_to_even(multiplier),
                                         mlgo_odd_to_even(shift), none));
}

mlgo_large mlgo_vi mlgo_scale_twice_i32(mlgo_vi value, mlgo_vi multiplier, mlgo_vi shift) {
  const mlgo_vi sign = ((value >> 31) | 1) & mlgo_mask((shift & 63) > 31);
  const mlgo_vi half = mlgo_splat_i32(0x40000000);
  return mlgo_low_halves(mlgo_scale_even(value, multiplier, shift, mlgo_mul_even(sign, half)),
                         mlgo_scale_even(mlgo_odd_to_even(value), mlgo_odd_to_even(multiplier),
                                         mlgo_odd_to_even(shift),
                                         mlgo_mul_even(mlgo_odd_to_even(sign), half)));
}
