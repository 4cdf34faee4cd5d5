/* The fixed-point arithmetic of LiteRT's kernels, on tensors of i32. */
#ifndef MLGO_READ_TFLITE_FIXED_POINT_H
#define MLGO_READ_TFLITE_FIXED_POINT_H

#include "read/build.h"

/* fraction / 2^31 * 2^exponent */
typedef struct {
  int64_t fraction, exponent;
} Multiplier;

Multiplier multiplier_of(Reader *r, double real);
/* (x - in_zero) * by + out_zero, saturated. It rounds twice, or for i64 once, with only 15 bits of
   each fraction. There is one multiplier, or one for each index of the last axis. */
Value scale_channels(Value x, const Multiplier *by, int64_t count, int64_t in_zero,
                     int64_t out_zero, Element to);
/* To i32. `real` may be negative. */
Value scale(Value x, double real);

/* A multiplier that is only known when the model runs. */
typedef struct {
  Value fraction, exponent;
} Factor;
Value scale_by_factor(Value x, Factor by);
/* 1 / x, for a positive x with that many bits before its point. */
Factor reciprocal_factor(Value x, int integer_bits);
Factor inverse_root_factor(Value x);

/* x / 2^count, with ties away from zero. */
Value shift_away(Value x, int count);
/* These give fractions with no integer bits: in words of 16 or 32 `bits`, of 32, and of 16. */
Value fixed_product(Value a, Value b, int bits);
Value fixed_exp_of_negative(Value x, int integer_bits);
Value fixed_logistic(Value x, int integer_bits);
Value fixed_tanh(Value x, int integer_bits);
/* The last two in parts, so that they can share the long one: the curve 2 / (1 + e^-|x|). tanh
   takes x to have one more integer bit. The curve is given the most that any argument had. */
Value curve_argument(Value x, int integer_bits);
Value fixed_curve(Value argument, int integer_bits);
Value logistic_from_curve(Value x, Value curve);
Value tanh_from_curve(Value x, Value curve);
/* From 12 integer bits to 5, for x >= 1. */
Value fixed_log(Value x);

#endif
