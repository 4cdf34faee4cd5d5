/* A header has a section for each path, and a run goes through one of them. */
#include "emit/emit.h"

IsaSet paths_of(const Emitter *e) {
  const MlirAttribute names = get_attribute(e->c->module, "mlgo.paths");
  if (!names.ptr)
    fail(e->c, "no paths are chosen; run the passes up to mlgo-plan first");
  IsaSet paths = 0;
  for (intptr_t i = 0; i < mlirArrayAttrGetNumElements(names); i++)
    for (Isa isa = 0; isa < ISA_COUNT; isa++)
      if (same_text(string_value(mlirArrayAttrGetElement(names, i)), isas[isa].name))
        paths |= ONLY(isa);
  return paths | ONLY(PLAIN);
}

static bool has_choice(const Emitter *e) {
  return e->paths != ONLY(PLAIN);
}

static const char *is_taken(Emitter *e, Isa isa) {
  return use(e, PLAIN, format(e->c, "takes_%s", isas[isa].name));
}

static bool borrows_from(const Emitter *e, Isa path, Isa isa) {
  for (size_t i = 0; i < e->routines.count; i++)
    if (has_paths(e->routines.items[i]->op) && isa_of_step(e->routines.items[i]->op, path) == isa)
      return true;
  return false;
}

/* A path's routines also serve the later paths that lack some of their own. */
static const char *is_needed(Emitter *e, Isa isa) {
  Text test = {0};
  append(e->c, &test, "%s", is_taken(e, isa));
  for (Isa other = isa + 1; other < ISA_COUNT; other++)
    if (e->paths & ONLY(other) && borrows_from(e, other, isa))
      append(e->c, &test, " || %s", is_taken(e, other));
  return test.items;
}

static void emit_path(Emitter *e, Isa isa) {
  Compilation *c = e->c;
  e->isa = isa;
  if (has_choice(e))
    verbatim(e, format(c, "#if %s\n", is_needed(e, isa)));
  if (isa != PLAIN)
    e->sections[isa].kernels = verbatim(e, "");
  for (size_t i = 0; i < e->routines.count; i++)
    if (has_paths(e->routines.items[i]->op) && isa_of_step(e->routines.items[i]->op, isa) == isa)
      emit_routine(e, e->routines.items[i]);
  if (has_choice(e))
    verbatim(e, format(c, "#endif\n#if %s", is_taken(e, isa)));
  e->sections[isa].schedule = emit_schedule(e);
  if (has_choice(e))
    verbatim(e, format(c, "#else\n#define %s(instance, scratch) ((void)0)\n#endif\n",
                       e->sections[isa].schedule));
}

void emit_paths(Emitter *e) {
  emit_size_tables(e);
  for (size_t i = 0; i < e->routines.count; i++)
    if (!has_paths(e->routines.items[i]->op))
      emit_routine(e, e->routines.items[i]);
  for (Isa isa = 0; isa < ISA_COUNT; isa++)
    if (e->paths & ONLY(isa))
      emit_path(e, isa);
}

void emit_choice_of_path(Emitter *e, Values arguments) {
  if (!has_choice(e)) {
    call(e, e->sections[PLAIN].schedule, NO_TYPE, arguments);
    return;
  }
  const Cursor end = cursor(e->c);
  int64_t cases[ISA_COUNT];
  int count = 0;
  for (Isa isa = PLAIN + 1; isa < ISA_COUNT; isa++)
    if (e->paths & ONLY(isa))
      cases[count++] = isas[isa].number;
  const MlirType bytes = c_type(e, "char *");
  const MlirValue kept =
      call_kernel(e, PLAIN, "member", bytes, VALUES(e->instance, literal(e, bytes, "isa")));
  const MlirValue best =
      call_kernel(e, PLAIN, "best_path", mlirIntegerTypeGet(e->c->context, 32), VALUES(kept));
  const MlirOperation choice = build_switch(e, best, count, cases);
  int region = 0;
  for (Isa isa = 0; isa < ISA_COUNT; isa++)
    if (e->paths & ONLY(isa)) {
      enter_region(e, choice, region++);
      call(e, e->sections[isa].schedule, NO_TYPE, arguments);
    }
  move_to(e->c, end);
}

const char *finish_paths(Emitter *e) {
  Text undefinitions = {0};
  append(e->c, &undefinitions, "%s", macro_undefinitions(e));
  for (Isa isa = 0; isa < ISA_COUNT; isa++) {
    if (!(e->paths & ONLY(isa)))
      continue;
    set_string(e->sections[isa].kernels, "value", used_text(e, isa));
    if (has_choice(e))
      append(e->c, &undefinitions, "#undef %s\n", e->sections[isa].schedule);
  }
  return text_of(&undefinitions);
}
