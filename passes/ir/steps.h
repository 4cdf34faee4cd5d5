/* Steps: what the passes after mlgo-fuse ask of them, and how they are shown to people. */
#ifndef MLGO_IR_STEPS_H
#define MLGO_IR_STEPS_H

#include "ir/graph.h"

/* A kernel or a loop, after mlgo-fuse. Steps are numbered from 1, in the order that they stand. */
bool is_step(MlirOperation op);
/* Such as "tiled_conv 3x3 32x32x16 -> 32x32x16", or "loop 1x10: sub exp". */
const char *step_label(Compilation *c, MlirOperation step);
/* The buffer that the step writes, or the first of them. */
MlirValue step_output(MlirOperation step);
/* The model's own name for the layer that it comes from, or NULL. */
const char *source_layer(Compilation *c, MlirOperation step);
/* Whether it is compiled for each instruction set, after mlgo-vectorize. */
bool has_paths(MlirOperation step);
/* Whether it gives the same if `written` lies exactly over `read`. */
bool works_in_place(MlirOperation step, MlirValue read, MlirValue written);
/* Of a load or a store, along its loop's innermost dimension. */
int64_t inner_stride(MlirOperation op);

#endif
