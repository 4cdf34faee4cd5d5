/* Steps, for those who show them to people: the header's trace, and `mlgoc inspect`. */
#ifndef MLGO_IR_STEPS_H
#define MLGO_IR_STEPS_H

#include "ir/graph.h"

/* A kernel or a loop, after mlgo-fuse. Steps are numbered from 1, in the order that they stand. */
bool is_step(MlirOperation op);
/* Such as "tiled_conv 3x3 32x32x16 -> 32x32x16", or "loop 1x10: sub exp". */
const char *step_label(Compilation *c, MlirOperation step);
/* The buffer that the step writes, or the first of them. */
MlirValue step_output(MlirOperation step);
/* In a loop: whether an operation is a load from the very place that the store goes to. */
bool loads_what_is_stored(MlirOperation op, MlirOperation store);

#endif
