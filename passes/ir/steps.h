/* Steps: what the passes after mlgo-fuse ask of them, and how they are shown to people. */
#ifndef MLGO_IR_STEPS_H
#define MLGO_IR_STEPS_H

#include "ir/graph.h"
#include "targets.h"

/* A routine with more pointers than this finds them itself, and so cannot be shared or swept. */
enum { MOST_POINTER_PARAMETERS = 8 };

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
/* Whether it is an int8 layer with a tuned kernel. */
bool multiplies_bytes(MlirOperation step);
/* Whether it has a fused multiply-add. */
bool fuses_products(MlirOperation step);
/* Whose code it runs on a path. */
Isa isa_of_step(MlirOperation step, Isa path);
/* The name of the kernel that it calls there. */
const char *kernel_of_step(MlirOperation step, Isa isa);
/* Whether it gives the same if `written` lies exactly over `read`. */
bool works_in_place(MlirOperation step, MlirValue read, MlirValue written);
/* A loop that only copies contiguous elements. */
typedef struct {
  MlirValue from, to;
  int64_t from_offset, to_offset, count;
} Copy;
bool match_copy(MlirOperation loop, Copy *copy);
/* Of a load or a store, along its loop's innermost dimension. */
int64_t inner_stride(MlirOperation op);

#endif
