/* Smooth functions of quantized values, which LiteRT computes with tables. */
#ifndef MLGO_READ_TFLITE_CURVES_H
#define MLGO_READ_TFLITE_CURVES_H

#include "read/tflite/tflite.h"

typedef struct {
  double (*function)(double);
  double in_scale, out_scale;
  int64_t in_zero, out_zero;
  bool in_doubles; /* else the table is worked out in floats */
  bool is_partial; /* the function is `otherwise` unless its argument is positive */
  double otherwise;
} Curve;

/* `x` holds i16 values, in any type, and the result is i32. */
Value interpolate_curve(Value x, const Curve *curve);
/* From the operator's input to its output, for bytes and for i16. */
Value apply_curve(const Op *op, Curve curve);
/* For i16, LOGISTIC and TANH share a table of their own. */
Value sigmoid_of_words(const Op *op, bool is_tanh);
/* That table, on i32: from units of 1 / (3 * 4096) to units of 2^-15. */
Value tabled_sigmoid(Value x, bool is_tanh);

#endif
