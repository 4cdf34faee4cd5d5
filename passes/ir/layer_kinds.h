/* Kinds of layer. A path's kernels are told which they have, and lose their text for the others. */
#ifndef MLGO_IR_LAYER_KINDS_H
#define MLGO_IR_LAYER_KINDS_H

#include "ir/graph.h"
#include "targets.h"

// clang-format off
#define LAYER_KINDS(X)                                                                             \
  X(float_layers) X(byte_layers) X(listed_layers) X(unlisted_layers) X(sparse_layers)              \
  X(unsparse_layers) X(padded_layers) X(unpadded_layers) X(residual_layers) X(surplus_layers)      \
  X(float_rescales) X(wide_rescales) X(wide_outputs) X(ragged_blocks) X(ragged_turns)              \
  X(ragged_channels) X(narrow_floats) X(nibble_layers)
// clang-format on

#define LAYER_KIND(name) KIND_##name,
enum { LAYER_KINDS(LAYER_KIND) LAYER_KIND_COUNT };
#undef LAYER_KIND

/* As kernels/facts.h has it. */
const char *layer_kind_name(int kind);
/* A bit for each kind that the step is in the code of `isa`; none if it is no tuned layer. */
int kinds_of_step(MlirOperation step, Isa isa);

#endif
