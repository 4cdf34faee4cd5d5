/* MLIR stops at the first token that it does not expect. This looks for the cause behind it. */
#ifndef MLGOC_ADVICE_H
#define MLGOC_ADVICE_H

#include "source.h"
#include <mlir-c/IR.h>

/* Adds notes to MLIR's error: the file is cut short, is in another version of TOSA, or has
   operators that mlgoc does not know. */
void advise_on_rejected(MlirContext context, const Source *source);

#endif
