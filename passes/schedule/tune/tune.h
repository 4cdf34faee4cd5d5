/* What the parts of mlgo-tune-layers share. */
#ifndef MLGO_SCHEDULE_TUNE_H
#define MLGO_SCHEDULE_TUNE_H

#include "ir/layers.h"

/* The sums of a channel's positive and of its negative weights. */
typedef struct {
  int64_t positive, negative;
} Totals;

/* A convolution, and the operations after it that its kernel can do on the way to memory. Arrays
   have one entry for each output channel. */
typedef struct {
  Layer layer;
  MlirOperation last;
  Scalar *bias, *multiplier, *shift;
  const Totals *totals; /* of an int8 layer */
  int32_t out_zero;
  MlirValue residual;
} Fusion;

/* epilogue.c */
void match_epilogue(Compilation *c, Fusion *fusion);

/* pack.c */
bool packs_to_splat(const Layer *layer, const Constant *weights);
MlirValue pack_weights(Compilation *c, const Layer *layer, const Constant *weights);
const Totals *weight_totals(Compilation *c, const Layer *layer, MlirValue value);
MlirValue pack_bias(Compilation *c, const Fusion *fusion);
/* Also picks the cheapest exact way to rescale. */
MlirValue pack_scales(Compilation *c, Fusion *fusion);

#endif
