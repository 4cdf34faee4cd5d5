/* Needs a module of functions. Leaves the name of the one to compile in `mlgo.entry`, and erases
   the functions that it never calls. */
#include "ir/graph.h"
#include "passes.h"

enum { MAX_CALL_DEPTH = 200 };

typedef struct {
  MlirOperation op;
  bool entered;
  int64_t size; /* operations once calls are inlined; 0 until known */
} Callee;

static bool is_public(MlirOperation function) {
  const char *visibility = get_string(function, "sym_visibility");
  return (!visibility || same_text(visibility, "public")) && region_block(function, 0).ptr;
}

static bool goes_by(MlirOperation function, const char *name) {
  const MlirAttribute exported = get_attribute(function, "tf_saved_model.exported_names");
  if (exported.ptr && mlirAttributeIsAArray(exported))
    for (intptr_t i = 0; i < mlirArrayAttrGetNumElements(exported); i++)
      if (same_text(string_value(mlirArrayAttrGetElement(exported, i)), name))
        return true;
  return same_text(get_string(function, "sym_name"), name);
}

static MlirOperation find_function(Operations functions, const char *name) {
  for (size_t i = 0; i < functions.count; i++)
    if (goes_by(functions.items[i], name))
      return functions.items[i];
  return (MlirOperation){0};
}

static MlirOperation choose(Compilation *c, Operations candidates) {
  if (!candidates.count)
    fail(c, "the model has no public function to compile");
  const char *wanted = c->options.entry;
  if (!wanted && candidates.count == 1)
    return candidates.items[0];
  MlirOperation entry = find_function(candidates, wanted ? wanted : "action");
  if (!entry.ptr && !wanted)
    entry = find_function(candidates, "main");
  if (entry.ptr)
    return entry;

  Text choices = {0};
  for (size_t i = 0; i < candidates.count; i++)
    append(c, &choices, "%s%s", i ? ", " : "", get_string(candidates.items[i], "sym_name"));
  if (wanted)
    fail(c, "there is no public function '%s'; pass --entry with one of: %s", wanted,
         text_of(&choices));
  fail(c, "the model has several public functions; pass --entry with one of: %s",
       text_of(&choices));
}

static int64_t visit(Compilation *c, const Map *callees, Callee *callee, int depth) {
  const char *name = get_string(callee->op, "sym_name");
  if (callee->size)
    return callee->size;
  if (callee->entered)
    fail(c, "function '%s' calls itself; recursion cannot be compiled", name);
  if (!region_block(callee->op, 0).ptr)
    fail(c, "function '%s' is called, but has no body", name);
  if (depth > MAX_CALL_DEPTH)
    fail(c, "calls nest more than %d deep, which is the limit", MAX_CALL_DEPTH);
  callee->entered = true;

  const Operations ops = operations_under(c, callee->op);
  int64_t size = (int64_t)ops.count;
  for (size_t i = 0; i < ops.count; i++) {
    c->location = mlirOperationGetLocation(ops.items[i]);
    if (is_op(ops.items[i], "func.call")) {
      const MlirAttribute symbol = get_attribute(ops.items[i], "callee");
      Callee *next = map_get(callees, intern(c, mlirFlatSymbolRefAttrGetValue(symbol).data));
      if (!next)
        fail(c, "this calls a function that the module does not have");
      size += visit(c, callees, next, depth + 1);
    }
    if (size > MAX_OPERATIONS)
      fail(c, "the model has more than %d operators, which is the limit", MAX_OPERATIONS);
  }
  return callee->size = size;
}

bool select_entry(Compilation *c) {
  Map callees = {0};
  Operations functions = {0}, candidates = {0};
  FOR_EACH_OP (op, c->block)
    if (is_op(op, "func.func")) {
      PUSH(c, functions, op);
      Callee *callee =
          map_entry(c, &callees, intern(c, get_string(op, "sym_name")), sizeof *callee);
      callee->op = op;
      if (is_public(op))
        PUSH(c, candidates, op);
    }
  const char *name = get_string(choose(c, candidates), "sym_name");
  set_string(c->module, "mlgo.entry", name);
  visit(c, &callees, map_get(&callees, intern(c, name)), 0);

  for (size_t i = 0; i < functions.count; i++) {
    const Callee *callee = map_get(&callees, intern(c, get_string(functions.items[i], "sym_name")));
    if (!callee->entered)
      mlirOperationDestroy(functions.items[i]);
  }
  return true;
}
