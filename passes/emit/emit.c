/* Needs planned steps. Leaves EmitC that mlir-to-cpp prints as the header: the declarations, the
   plain C kernels, the constants, a section for each instruction set, and the public functions. */
#include "emit/emit.h"

#include "options.h"
#include "passes.h"

/* Its second parameter, if it has one, is the scratch. */
static Values begin_instance_function(Emitter *e, const char *suffix, size_t count) {
  const MlirType types[] = {c_type(e, format(e->c, "%s_t *", e->name)), c_type(e, "char *")};
  const Values parameters = begin_function(
      e, use(e, PLAIN, "api"), format(e->c, "%s_mlgo_%s", e->name, suffix), NO_TYPE, count, types);
  e->instance = parameters.items[0];
  return parameters;
}

static void emit_init(Emitter *e, Operations originals) {
  begin_instance_function(e, "init", 1);
  const MlirValue size = literal(e, index_type(e), format(e->c, "sizeof(%s_t)", e->name));
  call_kernel(e, PLAIN, "clear", NO_TYPE, VALUES(e->instance, size));
  for (size_t i = 0; i < originals.count; i++) {
    const MlirOperation op = originals.items[i];
    if (!is_op(op, "mlgo.initialize") || !count_of(operand(op, 0)))
      continue;
    const MlirValue to = address_of(e, (Pointer){.memory = operand(op, 1)});
    const MlirValue from = address_of(e, (Pointer){.memory = operand(op, 0)});
    const MlirValue bytes = index_literal(e, bytes_of(operand(op, 1)));
    call_kernel(e, PLAIN, "fill", NO_TYPE,
                VALUES(to, bytes, from, index_literal(e, bytes_of(operand(op, 0)))));
  }
  end_function(e, NO_VALUES);
}

static void emit_run(Emitter *e) {
  const MlirValue unaligned = begin_instance_function(e, "run", 2).items[1];
  const MlirType bytes = c_type(e, "char *");
  const MlirValue scratch = call_kernel(e, PLAIN, "align", bytes,
                                        VALUES(unaligned, index_literal(e, scratch_alignment(e))));
  MlirValue callers_modes = NO_VALUE;
  if (e->uses_floats) {
    call(e, format(e->c, "%s_mlgo_check_flags", e->name), NO_TYPE, NO_VALUES);
    callers_modes =
        call_kernel(e, PLAIN, "use_ieee_modes", c_type(e, use(e, PLAIN, "modes")), NO_VALUES);
  }
  emit_choice_of_path(e, VALUES(e->instance, scratch));
  if (e->uses_floats)
    call_kernel(e, PLAIN, "restore_modes", NO_TYPE, VALUES(callers_modes));
  end_function(e, NO_VALUES);
}

/* It goes round all that stands in the module. `link` is null, or where the implementation starts;
   the guard then also names the symbols, since it differs between any two models. */
static void emit_guard(Emitter *e, MlirOperation top, MlirOperation link) {
  Compilation *c = e->c;
  const char *guard = c->options.no_guard ? NULL : guard_name(e);
  set_string(top, "value",
             guard ? format(c, "%s#ifndef %s\n#define %s\n", banner(e), guard, guard) : banner(e));
  if (guard && link.ptr) {
    set_string(link, "value", link_to_symbols(e, guard));
    verbatim(e, define_symbols(e, guard));
  }
  if (guard)
    verbatim(e, "#endif\n");
}

static bool uses_floats(Compilation *c) {
  const Operations ops = operations_under(c, c->module);
  for (size_t i = 0; i < ops.count; i++)
    if (mlirOperationGetNumResults(ops.items[i]) && starts_with(name_of(ops.items[i]), "mlgo.") &&
        element_of(result(ops.items[i])) == F32)
      return true;
  return false;
}

bool emit_c(Compilation *c) {
  Emitter e = {.c = c, .name = model_name(c), .uses_floats = uses_floats(c)};
  const Operations originals = operations_in(c, c->block);
  e.paths = paths_of(&e);
  load_library(&e);
  collect_ports(&e);
  collect_steps(&e);

  const MlirOperation top = verbatim(&e, "");
  list_public_functions(&e);
  verbatim(&e, declarations(&e));
  if (c->options.as_source)
    emit_guard(&e, top, (MlirOperation){0});
  verbatim(&e, implementation_mark);
  const MlirOperation link = verbatim(&e, "");
  verbatim(&e, implementation_begin(&e));
  e.sections[PLAIN].kernels = verbatim(&e, "");
  emit_constants(&e);
  verbatim(&e, trace_hook(&e));
  emit_paths(&e);

  verbatim(&e, descriptor(&e));
  emit_init(&e, originals);
  emit_run(&e);
  verbatim(&e, definitions(&e));
  verbatim(&e, format(c, "%s#undef %s_mlgo_trace\n", finish_paths(&e), e.name));
  verbatim(&e, implementation_end(&e));
  if (!c->options.as_source)
    emit_guard(&e, top, link);
  erase_all(originals);
  return true;
}
