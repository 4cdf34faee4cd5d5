/* From a model's bytes to a verified module. */
#ifndef MLGOC_READER_H
#define MLGOC_READER_H

#include "source.h"
#include <mlir-c/IR.h>

/* The caller destroys the module. It is null after an error, which has then been reported. */
MlirOperation read_module(MlirContext context, const Source *source);

#endif
