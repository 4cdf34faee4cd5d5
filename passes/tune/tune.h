/* What the parts of mlgo-tune-layers share. */
#ifndef MLGO_TUNE_TUNE_H
#define MLGO_TUNE_TUNE_H

#include "support/layers.h"

/* A convolution, and the operations after it that its kernel can do on the way to memory. Arrays
   have one entry for each output channel. */
typedef struct {
  Layer layer;
  MlirOperation last;
  Scalar *bias, *multiplier, *shift;
  int32_t out_zero;
  MlirValue residual;
} Fusion;

/* epilogue.c */
void match_epilogue(Compilation *c, Fusion *fusion);

/* pack.c */
MlirValue pack_weights(Compilation *c, const Layer *layer, const Constant *weights);
/* `weights` is needed only for integers. */
MlirValue pack_bias(Compilation *c, const Fusion *fusion, const Constant *weights);
/* Also picks the cheapest exact way to rescale. */
MlirValue pack_scales(Compilation *c, Fusion *fusion, const Constant *weights);
MlirValue pack_float_scales(Compilation *c, const Fusion *fusion);

#endif
