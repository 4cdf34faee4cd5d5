/* A float's bits, kept safe from what a compiler assumes of floats.

   Under -fno-honor-nans or -ffast-math, clang takes every float that is passed or returned for
   finite, whatever a pragma says, and no macro tells. So it must never see that a float is NaN or
   infinite, nor see where an operand of a comparison comes from. */
#pragma once

#ifdef __clang__
#define mlgo_conceal(bits) mlgo_settle(bits)
#else
#define mlgo_conceal(bits) ((void)0)
#endif

typedef union {
  mlgo_vf number;
  mlgo_vi bits;
} mlgo_pun;

mlgo_inline mlgo_vi mlgo_bits(mlgo_vf x) {
  mlgo_pun pun;
  pun.number = x;
  mlgo_conceal(pun.bits);
  return pun.bits;
}

mlgo_inline mlgo_vf mlgo_from_bits(mlgo_vi bits) {
  mlgo_pun pun;
  mlgo_conceal(bits);
  pun.bits = bits;
  return pun.number;
}

/* A macro, since a function's result would again be taken for finite. */
#if defined(__clang__) && __clang_major__ >= 9
#define mlgo_forget(x) ((x) = __builtin_bit_cast(mlgo_vf, mlgo_bits(x)))
#else
#define mlgo_forget(x) ((void)0)
#endif
