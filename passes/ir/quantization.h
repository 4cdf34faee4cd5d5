/* What the integers of a quantized input or output stand for: (integer - zero point) * scale.
   In TOSA it is the attribute `mlgo.quantization` of an argument or a result, or else comes from a
   quantized type. After the import it is the attribute `quantization` of the buffer. */
#ifndef MLGO_IR_QUANTIZATION_H
#define MLGO_IR_QUANTIZATION_H

#include "ir/elements.h"
#include "ir/shape.h"

typedef struct {
  int64_t count; /* 0 for no quantization, 1 for the whole tensor, or the size of `axis` */
  int64_t axis;
  float *scales;
  int64_t *zero_points;
  bool ties_to_even; /* as ONNX rounds; LiteRT rounds ties away from zero */
} Quantization;

/* With room for `count` scales and zero points. */
Quantization new_quantization(Compilation *c, int64_t count, int64_t axis, bool ties_to_even);
bool quantization_fits(const Quantization *q, Element element, const Shape *shape);

/* A null attribute stands for no quantization. */
MlirAttribute quantization_attribute(Compilation *c, const Quantization *q);
Quantization quantization_from(Compilation *c, MlirAttribute all);
Quantization quantization_of_type(Compilation *c, MlirType tensor);
/* For people, as in "scale 0.5, zero point -3". Empty if there is none. */
const char *spell_quantization(Compilation *c, const Quantization *q);

#endif
