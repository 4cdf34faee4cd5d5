/* What the parts of mlgo-fold share, and the folder for those who need a constant's contents. */
#ifndef MLGO_REWRITE_FOLD_H
#define MLGO_REWRITE_FOLD_H

#include "ir/graph.h"

/* Computes every constant after `start` in its block, however large it gets. */
void fold_all_after(Compilation *c, MlirOperation start);
/* The value as a constant if it can be computed, however large that is; else the value itself. */
MlirValue evaluate_value(Compilation *c, MlirValue value);

/* evaluate.c. The operation's result as a constant, or null. Unless it may `grow`, a result that is
   much larger than what it is made of is left to the run. */
MlirValue evaluate_operation(Compilation *c, MlirOperation op, bool grow);

/* kernels.c. The operands are whole, with no splats. False for a kernel that is not run here. */
bool run_kernel(MlirOperation op, const void *const *operands, void *output);

/* simplify.c. An equal value that costs less, or null. */
MlirValue simplify_operation(Compilation *c, MlirOperation op);

/* transposes.c. For a call or a concat: the same value as a transposition of one, or null. */
MlirValue sink_transposition(Compilation *c, MlirOperation op);

#endif
