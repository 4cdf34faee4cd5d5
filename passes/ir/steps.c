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
  return operand(step, operand_count(step) - 1 - (get_int(step, "mlgo.workspace") != 0));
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
  const char *arguments = get_string(step, "mlgo.arguments");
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

bool loads_what_is_stored(MlirOperation op, MlirOperation store) {
  return is_op(op, "mlgo.load") && get_int(op, "offset") == get_int(store, "offset") &&
         get_attribute(op, "strides").ptr == get_attribute(store, "strides").ptr;
}
