#ifndef MLGO_FOLD_TRANSPOSES_H
#define MLGO_FOLD_TRANSPOSES_H

#include "support/graph.h"

/* The result of an elementwise operation or a concat, as a transposition of the same operation on
   operands that are not transposed. Null if its operands do not allow that. */
MlirValue sink_transposition(Compilation *c, MlirOperation op);

#endif
