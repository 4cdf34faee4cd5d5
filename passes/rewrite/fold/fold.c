/* Needs imported IR. Computes what depends only on constants, with the run-time arithmetic; merges
   views of views; cancels transpositions; and drops operations that change nothing. No constant is
   made much larger. */
#include "rewrite/fold/fold.h"

#include "passes.h"

/* Goes on from `settled`, or from the start. What a fold builds is visited next, as it may fold in
   turn. */
static void fold_block(Compilation *c, MlirBlock block, MlirOperation settled, bool grow) {
  for (;;) {
    const MlirOperation op =
        settled.ptr ? mlirOperationGetNextInBlock(settled) : mlirBlockGetFirstOperation(block);
    if (!op.ptr)
      return;
    move_before(c, op);
    MlirValue folded = evaluate_operation(c, op, grow);
    if (!folded.ptr)
      folded = simplify_operation(c, op);
    if (folded.ptr) {
      replace(op, folded);
      continue;
    }
    for (int i = 0; i < region_count(op); i++)
      fold_block(c, region_block(op, i), (MlirOperation){0}, grow);
    settled = op;
  }
}

void fold_all_after(Compilation *c, MlirOperation start) {
  fold_block(c, mlirOperationGetBlock(start), start, true);
}

bool fold_constants(Compilation *c) {
  fold_block(c, region_block(c->module, 0), (MlirOperation){0}, false);
  erase_unused(c);
  return true;
}
