/* Convolutions by Winograd's method in the IR. Their weights are [point][in_c][out_c]. */
#ifndef MLGO_IR_WINOGRAD_H
#define MLGO_IR_WINOGRAD_H

#include "ir/layers.h"

#include <mlgo/kernels/winograd.h>

/* In squares of `side` pixels. */
MlirValue build_winograd(Compilation *c, const Layer *layer, int side, Values operands);
/* 0 for any other operation. */
int winograd_side(MlirOperation op);

#endif
