/* Needs lookups by rank. An elementwise operation on the lookups of one rank, and on splats, is
   itself a lookup of that rank: its table is computed here, with the run-time arithmetic. */
#include "passes.h"
#include "rewrite/ranking.h"

typedef struct {
  MlirValue rank;
  int64_t size;
  Constant operands[MAX_ARITY]; /* tables and splats */
} Chain;

static bool match_chain(MlirOperation op, const Function *function, Chain *chain) {
  chain->rank = NO_VALUE;
  for (int i = 0; i < arity(function); i++) {
    const MlirOperation lookup = producer(operand(op, i));
    if (!is_ranked_lookup(lookup)) {
      if (!get_constant(operand(op, i), &chain->operands[i]) || !chain->operands[i].is_splat)
        return false;
      continue;
    }
    if ((chain->rank.ptr && chain->rank.ptr != operand(lookup, 0).ptr) ||
        !get_constant(operand(lookup, 1), &chain->operands[i]))
      return false;
    chain->rank = operand(lookup, 0);
    chain->size = chain->operands[i].count;
  }
  return chain->rank.ptr != NULL;
}

bool tabulate_chains(Compilation *c) {
  /* Each table is as large as the boundaries were, which is not what firmware wants. */
  if (c->options.small)
    return true;
  const Operations ops = operations_under(c, c->module);
  for (size_t i = 0; i < ops.count; i++) {
    const MlirOperation op = ops.items[i];
    const Function *function = function_of(op);
    Chain chain;
    if (!function || !function->evaluate || !match_chain(op, function, &chain))
      continue;
    move_before(c, op);
    const Constant table =
        evaluate_calls(c, function, chain.operands, element_of(result(op)), chain.size);
    replace(op, build_ranked_lookup(c, chain.rank,
                                    build_constant(c, table.element, table.count, table.data)));
  }
  erase_unused(c);
  return true;
}
