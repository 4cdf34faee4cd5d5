/* Needs folded IR. A long chain of arithmetic on one byte, or on the difference of two, has few
   possible inputs, and becomes one lookup. Converters spell int8 softmax as such a chain. */
#include "ir/graph.h"
#include "passes.h"

/* Costs are in vector instructions, roughly. */
enum { LOOKUP_COST = 24, RESCALE_COST = 14, WORTHWHILE_COST = 40 };

/* A value, as a function of `root`, whose elements lie in [low, low + size). */
typedef struct {
  MlirValue root;
  int64_t low, size, cost;
  Scalar *values;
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
  Chain *chain = NEW(c, Chain, 1);
  *chain = (Chain){value, is_difference ? -255 : -128, is_difference ? 511 : 256, 0, NULL};
  chain->values = NEW(c, Scalar, chain->size);
  for (int64_t i = 0; i < chain->size; i++)
    chain->values[i].i = chain->low + i;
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

static Chain *extend_chain(Compilation *c, Map *chains, MlirOperation op,
                           const Function *function) {
  const Chain *inputs[MAX_ARITY] = {0};
  Constant constants[MAX_ARITY];
  Chain chain = {.cost = !function->evaluate                     ? LOOKUP_COST
                         : starts_with(function->name, "scale_") ? RESCALE_COST
                                                                 : 1};
  for (int i = 0; i < arity(function); i++) {
    if (get_constant(operand(op, i), &constants[i])) {
      if (!constants[i].is_splat && !is_table_operand(function, i))
        return NULL;
      continue;
    }
    inputs[i] = is_table_operand(function, i) ? NULL : chain_of(c, chains, operand(op, i));
    if (!inputs[i] || (chain.root.ptr && chain.root.ptr != inputs[i]->root.ptr))
      return NULL;
    chain = (Chain){inputs[i]->root, inputs[i]->low, inputs[i]->size,
                    smaller(chain.cost + inputs[i]->cost, INT32_MAX), NULL};
  }
  if (!chain.root.ptr || !can_evaluate(function))
    return NULL;
  chain.values = NEW(c, Scalar, chain.size);
  for (int64_t at = 0; at < chain.size; at++) {
    Scalar x[MAX_ARITY] = {0};
    for (int i = 0; i < arity(function); i++)
      x[i] = inputs[i] ? inputs[i]->values[at] : constant_at(&constants[i], 0);
    /* A byte that is a rank has fewer values than a byte could, and a table to match. */
    if (starts_with(function->name, "lookup_") && (x[0].i < 0 || x[0].i >= constants[1].count))
      return NULL;
    chain.values[at] = evaluate_call(function, x, &constants[1]);
  }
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

static MlirValue build_chain(Compilation *c, const Chain *chain, Element element) {
  char *data = allocate(c, (size_t)(chain->size * elements[element].bytes));
  for (int64_t i = 0; i < chain->size; i++)
    store_scalar(element, data, i, chain->values[i]);
  const MlirValue table = build_constant(c, element, chain->size, data);
  if (element == I8 && chain->size == 256)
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
    mlirValueReplaceAllUsesOfWith(result(op), build_chain(c, chain, element_of(result(op))));
  }
  erase_unused(c);
  return true;
}
