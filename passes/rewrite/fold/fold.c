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

MlirValue evaluate_value(Compilation *c, MlirValue value) {
  const Cursor place = cursor(c);
  Values waiting = {0};
  Map known = {0};
  for (PUSH(c, waiting, value); waiting.count;) {
    const MlirValue next = waiting.items[waiting.count - 1];
    const MlirOperation op = producer(next);
    const size_t count = waiting.count;
    for (int i = 0; !map_get(&known, next.ptr) && i < operand_count(op); i++)
      if (!map_get(&known, operand(op, i).ptr))
        PUSH(c, waiting, operand(op, i));
    if (waiting.count > count)
      continue;
    waiting.count--;
    if (map_get(&known, next.ptr))
      continue;
    move_to(c, (Cursor){mlirOperationGetBlock(op), op});
    MlirValue constant = evaluate_operation(c, op, true);
    if (constant.ptr)
      mlirValueReplaceAllUsesOfWith(next, constant);
    else
      constant = next;
    map_put(c, &known, next.ptr, (void *)constant.ptr);
    map_put(c, &known, constant.ptr, (void *)constant.ptr);
  }
  move_to(c, place);
  return (MlirValue){map_get(&known, value.ptr)};
}

bool fold_constants(Compilation *c) {
  fold_block(c, region_block(c->module, 0), (MlirOperation){0}, false);
  erase_unused(c);
  return true;
}
