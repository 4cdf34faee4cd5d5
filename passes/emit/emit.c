/* Needs planned steps. Leaves EmitC that mlir-to-cpp prints as the header: the declarations, the
   plain C kernels, the constants, a section for each instruction set, and the public functions. */
#include "emit/emit.h"

#include "passes.h"

typedef struct {
  Isa isa, newest; /* the section serves every instruction set from the one to the other */
  MlirOperation kernels;
  const char *schedule;
} Section;

typedef LIST(Section) Sections;

static bool has_path(const Emitter *e, Isa isa) {
  const MlirAttribute paths = get_attribute(e->c->module, "mlgo.paths");
  if (!paths.ptr)
    fail(e->c, "no paths are chosen; run the passes up to mlgo-plan first");
  for (intptr_t i = 0; i < mlirArrayAttrGetNumElements(paths); i++)
    if (same_text(string_value(mlirArrayAttrGetElement(paths, i)), isas[isa].name))
      return true;
  return false;
}

static Sections list_sections(Emitter *e) {
  Sections sections = {0};
  for (Isa isa = 0; isa < ISA_COUNT; isa++)
    if (has_path(e, isa) || isa == PLAIN)
      PUSH(e->c, sections, (Section){.isa = isa, .newest = isa});
    else
      sections.items[sections.count - 1].newest = isa;
  return sections;
}

static void emit_routines(Emitter *e, bool with_paths) {
  for (size_t i = 0; i < e->routines.count; i++)
    if (has_paths(e->routines.items[i]->op) == with_paths)
      emit_routine(e, e->routines.items[i]);
}

static void emit_section(Emitter *e, Section *section, bool is_optional) {
  Compilation *c = e->c;
  e->isa = section->isa;
  if (is_optional)
    verbatim(e,
             format(c, "#if %s <= %s && %s >= %s\n", use(e, PLAIN, "oldest_isa"),
                    isas[section->newest].macro, use(e, PLAIN, "newest_isa"), isas[e->isa].macro));
  if (e->isa != PLAIN)
    section->kernels = verbatim(e, "");
  emit_routines(e, true);
  section->schedule = emit_schedule(e);
  if (is_optional)
    verbatim(e, format(c, "#else\n#define %s(instance, scratch) ((void)0)\n#endif\n",
                       section->schedule));
}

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

static void emit_run(Emitter *e, Sections sections) {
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
  const Cursor end = cursor(e->c);
  MlirOperation choice = {0};
  if (sections.count > 1) {
    /* The last section is the default, as it may serve more than its own instruction set. */
    int64_t cases[ISA_COUNT];
    for (size_t i = 0; i < sections.count; i++)
      cases[i] = sections.items[i].isa + 1;
    const MlirValue kept =
        call_kernel(e, PLAIN, "member", bytes, VALUES(e->instance, literal(e, bytes, "isa")));
    const MlirValue best =
        call_kernel(e, PLAIN, "best_isa", mlirIntegerTypeGet(e->c->context, 32), VALUES(kept));
    choice = build_switch(e, best, (int)sections.count - 1, cases);
  }
  for (size_t i = 0; i < sections.count; i++) {
    if (choice.ptr)
      enter_region(e, choice, (int)((i + 1) % sections.count));
    call(e, sections.items[i].schedule, NO_TYPE, VALUES(e->instance, scratch));
  }
  move_to(e->c, end);
  if (e->uses_floats)
    call_kernel(e, PLAIN, "restore_modes", NO_TYPE, VALUES(callers_modes));
  end_function(e, NO_VALUES);
}

/* It goes round all that stands in the module. */
static void emit_guard(Emitter *e, MlirOperation top) {
  Compilation *c = e->c;
  const char *guard = c->options.no_guard ? NULL : guard_name(e);
  set_string(top, "value",
             guard ? format(c, "%s#ifndef %s\n#define %s\n", banner(e), guard, guard) : banner(e));
  if (guard)
    verbatim(e, "#endif\n");
}

static void finish_text(Emitter *e, Sections sections) {
  Compilation *c = e->c;
  Text undefinitions = {0};
  append(c, &undefinitions, "%s#undef %s_mlgo_trace\n#undef %s_mlgo_layer_kinds\n",
         macro_undefinitions(e), e->name, e->name);
  for (size_t i = 0; i < sections.count; i++) {
    const Section *section = &sections.items[i];
    set_string(section->kernels, "value", used_text(e, section->isa));
    if (sections.count > 1)
      append(c, &undefinitions, "#undef %s\n", section->schedule);
  }
  verbatim(e, text_of(&undefinitions));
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
  load_library(&e);
  collect_ports(&e);
  collect_steps(&e);
  const Sections sections = list_sections(&e);

  const MlirOperation top = verbatim(&e, "");
  list_public_functions(&e);
  verbatim(&e, declarations(&e));
  if (c->options.as_source)
    emit_guard(&e, top);
  verbatim(&e, implementation_begin(&e));
  sections.items[0].kernels = verbatim(&e, "");
  emit_constants(&e);
  verbatim(&e, trace_hook(&e));
  emit_routines(&e, false);
  for (size_t i = 0; i < sections.count; i++)
    emit_section(&e, &sections.items[i], sections.count > 1);

  verbatim(&e, descriptor(&e));
  emit_init(&e, originals);
  emit_run(&e, sections);
  verbatim(&e, definitions(&e));
  finish_text(&e, sections);
  verbatim(&e, implementation_end(&e));
  if (!c->options.as_source)
    emit_guard(&e, top);
  erase_all(originals);
  return true;
}
