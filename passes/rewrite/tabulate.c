/* Needs lookups by rank. An elementwise operation on the lookups of one rank, and on splats, is
   itself a lookup of that rank: its table is computed here, with the run-time arithmetic. The
   tables of one rank are then interleaved, so that it reads one cache line. */
#include "passes.h"
#include "rewrite/ranking.h"

enum { MOST_INTERLEAVED = 4 };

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

/* Of the same rank as `first`, and of tables like its own. */
static Operations find_siblings(Compilation *c, MlirOperation first, Constant *tables) {
  Operations found = {0};
  FOR_EACH_USE (use, operand(first, 0)) {
    const MlirOperation op = mlirOpOperandGetOwner(use);
    if (found.count < MOST_INTERLEAVED && is_ranked_lookup(op) && same_block(op, first) &&
        mlirTypeEqual(mlirValueGetType(operand(op, 1)), mlirValueGetType(operand(first, 1))) &&
        get_constant(operand(op, 1), &tables[found.count]))
      PUSH(c, found, op);
  }
  return found;
}

static void interleave_tables(Compilation *c, MlirOperation first) {
  Constant *tables = NEW(c, Constant, MOST_INTERLEAVED);
  const Operations lookups = find_siblings(c, first, tables);
  const int64_t ways = (int64_t)lookups.count;
  if (ways < 2)
    return;
  const Element element = tables[0].element;
  const int64_t count = ways * tables[0].count;
  char *data = allocate(c, (size_t)(count * elements[element].bytes));
  for (int64_t i = 0; i < count; i++)
    store_scalar(element, data, i, constant_at(&tables[i % ways], i / ways));
  move_before(c, first);
  const MlirValue table = build_constant(c, element, count, data);
  const MlirValue index = call_with_constant(c, "mul_i32", I32, operand(first, 0), ways);
  for (int64_t i = 0; i < ways; i++) {
    const Access own = contiguous_access(count - ways + 1, i);
    mlirOperationSetOperand(lookups.items[i], 0, index);
    mlirOperationSetOperand(lookups.items[i], 1, build_view(c, table, &own));
    mlirOperationRemoveAttributeByName(lookups.items[i], ref("ranked"));
  }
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
  const Operations left = operations_under(c, c->module);
  for (size_t i = 0; i < left.count; i++)
    if (is_ranked_lookup(left.items[i]))
      interleave_tables(c, left.items[i]);
  erase_unused(c);
  return true;
}
