/* Needs folded IR. A long chain of arithmetic on one byte, or on the difference of two, has few
   possible inputs, and becomes one lookup. Converters spell int8 softmax as such a chain. */
#include "ir/graph.h"
#include "passes.h"

/* Costs are in vector instructions, roughly. */
enum { LOOKUP_COST = 24, RESCALE_COST = 14, WORTHWHILE_COST = 40 };

/* A value, as a function of `root`, whose elements lie in [low, low + values.count). */
typedef struct {
  MlirValue root;
  int64_t low, cost;
  Constant values;
} Chain;

static bool is_byte(MlirValue value) {
  Access access;
  value = view_source(value, &access);
  if (is_op(producer(value), "mlgo.keep_i32"))
    value = operand(producer(value), 0);
  if (is_op(producer(value), "mlgo.reduce") &&
      same_text(get_string(producer(value), "combiner"), "maximum"))
    return is_byte(operand(producer(value), 0));
  return element_of(value) == I8;
}

static Chain *start_chain(Compilation *c, MlirValue value) {
  const MlirOperation op = producer(value);
  const bool is_difference =
      is_op(op, "mlgo.sub_i32") && is_byte(operand(op, 0)) && is_byte(operand(op, 1));
  if (element_of(value) != I8 && !is_difference)
    return NULL;
  const int32_t low = is_difference ? -255 : -128, count = is_difference ? 511 : 256;
  int32_t *values = NEW(c, int32_t, count);
  for (int32_t i = 0; i < count; i++)
    values[i] = low + i;
  Chain *chain = NEW(c, Chain, 1);
  *chain = (Chain){value, low, 0, {I32, count, false, values}};
  return chain;
}

static const Chain *chain_of(Compilation *c, Map *chains, MlirValue value) {
  Chain *chain = map_get(chains, value.ptr);
  if (!chain) {
    chain = start_chain(c, value);
    map_put(c, chains, value.ptr, chain);
  }
  return chain;
}

/* A byte that is a rank has fewer values than a byte could, and a table to match. */
static bool fits_table(const Constant *indices, const Constant *table) {
  for (int64_t at = 0; at < indices->count; at++)
    if (constant_at(indices, at).i < 0 || constant_at(indices, at).i >= table->count)
      return false;
  return true;
}

static Chain *extend_chain(Compilation *c, Map *chains, MlirOperation op,
                           const Function *function) {
  Constant operands[MAX_ARITY] = {0};
  Chain chain = {.cost = !function->evaluate                     ? LOOKUP_COST
                         : starts_with(function->name, "scale_") ? RESCALE_COST
                                                                 : 1};
  for (int i = 0; i < arity(function); i++) {
    if (get_constant(operand(op, i), &operands[i])) {
      if (!operands[i].is_splat && !is_table_operand(function, i))
        return NULL;
      continue;
    }
    const Chain *input = is_table_operand(function, i) ? NULL : chain_of(c, chains, operand(op, i));
    if (!input || (chain.root.ptr && chain.root.ptr != input->root.ptr))
      return NULL;
    operands[i] = input->values;
    chain = (Chain){input->root, input->low, smaller(chain.cost + input->cost, INT32_MAX),
                    input->values};
  }
  if (!chain.root.ptr || !can_evaluate(function) ||
      (starts_with(function->name, "lookup_") && !fits_table(&operands[0], &operands[1])))
    return NULL;
  chain.values = evaluate_calls(c, function, operands, element_of(result(op)), chain.values.count);
  Chain *kept = NEW(c, Chain, 1);
  *kept = chain;
  return kept;
}

static bool ends_chain(const Map *chains, MlirValue value, const Chain *chain) {
  FOR_EACH_USE (use, value) {
    const MlirOperation user = mlirOpOperandGetOwner(use);
    const Chain *next = function_of(user) ? map_get(chains, result(user).ptr) : NULL;
    if (!next || next->root.ptr != chain->root.ptr)
      return true;
  }
  return false;
}

static MlirValue build_chain(Compilation *c, const Chain *chain) {
  const Constant *values = &chain->values;
  const MlirValue table = build_constant(c, values->element, values->count, values->data);
  if (values->element == I8 && values->count == 256)
    return build_call(c, "table_i8", I8, VALUES(chain->root, table));
  return build_lookup(c, call_with_constant(c, "sub_i32", I32, chain->root, chain->low), table);
}

bool tabulate_bytes(Compilation *c) {
  const Operations ops = operations_under(c, c->module);
  Map chains = {0};
  for (size_t i = 0; i < ops.count; i++) {
    const Function *function = function_of(ops.items[i]);
    Chain *chain = function ? extend_chain(c, &chains, ops.items[i], function) : NULL;
    if (chain)
      map_put(c, &chains, result(ops.items[i]).ptr, chain);
  }
  /* Last first, so that a root is replaced only after the lookups that use it are built. */
  for (size_t i = ops.count; i-- > 0;) {
    const MlirOperation op = ops.items[i];
    const Chain *chain = function_of(op) ? map_get(&chains, result(op).ptr) : NULL;
    if (!chain || chain->cost < WORTHWHILE_COST || !ends_chain(&chains, result(op), chain))
      continue;
    move_before(c, op);
    mlirValueReplaceAllUsesOfWith(result(op), build_chain(c, chain));
  }
  erase_unused(c);
  return true;
}
