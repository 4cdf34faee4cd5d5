/* Models that are not MLIR, each through its maintained converter. See docs/converters.md. */
#ifndef MLGOC_CONVERT_H
#define MLGOC_CONVERT_H

#include "source.h"
#include <mlir-c/IR.h>

/* Leaves MLIR in the source, which it may be already. `shapes` is as in Options. */
bool convert_source(Source *source, const char *shapes);

/* Moves the names that a converter gave to where the pipeline looks for them. */
void adopt_tensor_names(MlirOperation module);

#endif
