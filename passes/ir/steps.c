#include "ir/steps.h"

#include <string.h>

enum { MOST_FUNCTIONS_NAMED = 8 };

bool is_step(MlirOperation op) {
  return is_op(op, "mlgo.loop") || (is_kernel(op) && !mlirOperationGetNumResults(op));
}

MlirValue step_output(MlirOperation step) {
  if (is_op(step, "mlgo.loop"))
    FOR_EACH_OP (op, region_block(step, 0))
      if (is_op(op, "mlgo.store"))
        return operand(op, 1);
  return operand(step, find_operand(step, WRITES, 0));
}

bool has_paths(MlirOperation step) {
  return schema_of(step)->has_paths || get_int(step, "has_paths");
}

bool multiplies_bytes(MlirOperation step) {
  return get_int(step, "packed") && element_of(operand(step, 0)) == I8;
}

bool fuses_products(MlirOperation step) {
  if (is_op(step, "mlgo.loop"))
    FOR_EACH_OP (op, region_block(step, 0))
      if (function_of(op) && fuses(function_of(op)))
        return true;
  return get_int(step, "fused");
}

/* A light step takes the code that is compiled anyway, unless that would have to emulate. */
static bool has_own_code(MlirOperation step, const IsaInfo *isa) {
  if (get_int(step, "light") && isa->can_ask && !(isa->adds_fma && fuses_products(step)))
    return false;
  return multiplies_bytes(step) ? !isa->not_for_bytes : !isa->only_for_bytes;
}

Isa isa_of_step(MlirOperation step, Isa path) {
  if (!has_paths(step))
    return PLAIN;
  return has_own_code(step, &isas[path]) ? path : isa_of_step(step, isas[path].fallback);
}

const char *kernel_of_step(MlirOperation step, Isa isa) {
  return isas[isa].dots_pairs && get_int(step, "square_rows") ? "byte_winograd"
                                                              : name_of(step) + strlen("mlgo.");
}

bool match_copy(MlirOperation loop, Copy *copy) {
  if (!is_op(loop, "mlgo.loop") || operand_count(loop))
    return false;
  const MlirOperation load = mlirBlockGetFirstOperation(region_block(loop, 0));
  const MlirOperation store = mlirOperationGetNextInBlock(load);
  if (!is_op(load, "mlgo.load") || !is_op(store, "mlgo.store") ||
      mlirOperationGetNextInBlock(store).ptr)
    return false;
  const Access from = get_access(load), to = get_access(store);
  *copy = (Copy){operand(load, 0), operand(store, 1), from.offset, to.offset, access_count(&from)};
  return is_contiguous(&from) && is_contiguous(&to);
}

int64_t inner_stride(MlirOperation op) {
  const Access access = get_access(op);
  return access.rank ? access.strides[access.rank - 1] : 0;
}

static void append_fields(Compilation *c, Text *text, MlirOperation op, const char *const *names) {
  for (int i = 0; names[i]; i++)
    append(c, text, "%s%" PRId64, i ? "x" : " ", get_int(op, names[i]));
}

static void append_loop(Compilation *c, Text *text, MlirOperation loop) {
  const Access nest = get_access(loop);
  append(c, text, " %" PRId64 ":", access_count(&nest));
  Map named = {0};
  FOR_EACH_OP (op, region_block(loop, 0)) {
    const Function *function = function_of(op);
    if (!function || map_get(&named, function) || named.count > MOST_FUNCTIONS_NAMED)
      continue;
    append(c, text, " %s", named.count < MOST_FUNCTIONS_NAMED ? function->name : "...");
    map_put(c, &named, function, op.ptr);
  }
  if (!named.count)
    append(c, text, " copy");
}

const char *step_label(Compilation *c, MlirOperation step) {
  Text text = {0};
  append(c, &text, "%s", name_of(step) + strlen("mlgo."));
  const char *arguments = schema_of(step)->arguments;
  if (is_op(step, "mlgo.loop")) {
    append_loop(c, &text, step);
  } else if (same_text(arguments, "layer")) {
    append_fields(c, &text, step, NAMES("kernel_h", "kernel_w", NULL));
    append_fields(c, &text, step, NAMES("batch", "in_h", "in_w", "in_c", NULL));
    append(c, &text, " ->");
    append_fields(c, &text, step, NAMES("batch", "out_h", "out_w", "out_c", NULL));
  } else if (same_text(arguments, "reduction")) {
    append(c, &text, " %s", get_string(step, "combiner"));
    append_fields(c, &text, step, NAMES("outer", "length", "inner", NULL));
  }
  return text.items;
}

static bool loads_what_is_stored(MlirOperation op, MlirOperation store) {
  return is_op(op, "mlgo.load") && get_int(op, "offset") == get_int(store, "offset") &&
         get_attribute(op, "strides").ptr == get_attribute(store, "strides").ptr;
}

static bool loop_works_in_place(MlirOperation loop, MlirValue read, MlirValue written) {
  MlirOperation store = {0};
  FOR_EACH_OP (op, region_block(loop, 0))
    if (is_op(op, "mlgo.store") && operand(op, 1).ptr == written.ptr) {
      if (store.ptr)
        return false;
      store = op;
    }
  bool is_stored = false;
  FOR_EACH_OP (op, region_block(loop, 0)) {
    is_stored |= op.ptr == store.ptr;
    if (is_op(op, "mlgo.store") || !operand_count(op) ||
        (operand(op, 0).ptr != read.ptr && operand(op, 0).ptr != written.ptr))
      continue;
    if (is_stored || !store.ptr || !loads_what_is_stored(op, store))
      return false;
  }
  return true;
}

static bool kernel_works_in_place(MlirOperation step, MlirValue read, MlirValue written) {
  for (int i = 0; i < operand_count(step); i++) {
    const OperandInfo *info = operand_info(step, i);
    const bool is_shared = operand(step, i).ptr == read.ptr || operand(step, i).ptr == written.ptr;
    const bool may_be = info->effect == WRITES || info->traits & IN_PLACE ||
                        (!i && get_int(step, "overwrites_input"));
    if (is_shared ? !may_be || get_element(step, "offsets", i) : info->effect == WRITES)
      return false;
  }
  return get_int(step, "out_stride") == get_int(step, "out_c");
}

bool works_in_place(MlirOperation step, MlirValue read, MlirValue written) {
  return (is_op(step, "mlgo.loop") ? loop_works_in_place : kernel_works_in_place)(step, read,
                                                                                  written);
}

/* The first name in a location. TensorFlow joins those of fused layers with semicolons. */
static const char *name_in(Compilation *c, MlirLocation location) {
  if (mlirLocationIsAName(location)) {
    const char *names = mlirIdentifierStr(mlirLocationNameGetName(location)).data;
    return names ? format(c, "%.*s", (int)strcspn(names, ";"), names) : NULL;
  }
  if (mlirLocationIsACallSite(location))
    return name_in(c, mlirLocationCallSiteGetCallee(location));
  const unsigned count =
      mlirLocationIsAFused(location) ? mlirLocationFusedGetNumLocations(location) : 0;
  if (!count)
    return NULL;
  MlirLocation *parts = NEW(c, MlirLocation, count);
  mlirLocationFusedGetLocations(location, parts);
  return name_in(c, parts[0]);
}

const char *source_layer(Compilation *c, MlirOperation step) {
  return name_in(c, mlirOperationGetLocation(step));
}
