/* Models that go through another program first: .pt2 and .tosa. See docs/formats.md. */
#ifndef MLGOC_CONVERT_H
#define MLGOC_CONVERT_H

#include "source.h"
#include <mlir-c/IR.h>

/* Leaves ONNX in place of a .pt2, MLIR in place of a .tosa, and any other source as it is. */
bool convert_source(Source *source);

/* Moves the names of a .tosa's tensors to where the pipeline looks for them. */
void adopt_tensor_names(MlirOperation module);

#endif
