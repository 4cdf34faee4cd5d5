/* Tells the kernels what the table of targets and the passes have settled: the values of
   kernels/facts.h, and the tests by which a header chooses its path. */
#include "emit/emit.h"
#include "ir/layer_kinds.h"

#include <ctype.h>
#include <string.h>

enum { MOST_NESTED_CONDITIONS = 16 };

typedef struct {
  const char *name;
  int value;
} Fact;

typedef LIST(Fact) Facts;

static Facts facts_of(Emitter *e, Isa isa) {
  const IsaInfo *info = &isas[isa];
  const Fact of_isa[] = {
      {"accumulators", info->accumulators},
      {"fused_accumulators", (int)larger(info->fused_accumulators, info->accumulators)},
      {"tile_width", info->tile_width},
      {"multiplies_by_lane", info->multiplies_by_lane},
      {"loads_halves", info->loads_halves},
      {"only_for_bytes", info->only_for_bytes},
      {"unsigned_dot", info->dot == UNSIGNED_DOT},
      {"matrix_dot", info->dot == MATRIX_DOT},
      {"dots_pairs", info->dots_pairs}};
  Facts facts = {0};
  for (size_t i = 0; i < COUNT_OF(of_isa); i++)
    PUSH(e->c, facts, of_isa[i]);
  const int64_t kinds = get_element(e->c->module, "mlgo.layer_kinds", isa);
  for (int kind = 0; kind < LAYER_KIND_COUNT; kind++)
    PUSH(e->c, facts, (Fact){layer_kind_name(kind), kinds >> kind & 1});
  return facts;
}

const char *facts_text(Emitter *e, Isa isa) {
  const Facts facts = facts_of(e, isa);
  Text text = {0};
  for (size_t i = 0; i < facts.count; i++)
    append(e->c, &text, "enum { mlgo_%s = %d };\n\n", facts.items[i].name, facts.items[i].value);
  return text_of(&text);
}

/* How a conditional goes. */
typedef enum { LEFT_OPEN, HOLDS, FAILS } Condition;

static Condition judge(Facts facts, const char *line) {
  const bool negated = starts_with(line, "#if !mlgo_");
  if (!negated && !starts_with(line, "#if mlgo_"))
    return LEFT_OPEN;
  const char *name = strchr(line, '_') + 1;
  for (size_t i = 0; i < facts.count; i++)
    if (starts_with(name, facts.items[i].name) && name[strlen(facts.items[i].name)] == '\n')
      return !facts.items[i].value == negated ? HOLDS : FAILS;
  return LEFT_OPEN;
}

const char *with_facts_applied(Emitter *e, Isa isa, const char *text) {
  const Facts facts = facts_of(e, isa);
  Condition open[MOST_NESTED_CONDITIONS] = {LEFT_OPEN};
  int depth = 0;
  Text kept = {0};
  for (const char *line = text, *end; (end = strchr(line, '\n')); line = end + 1) {
    if (starts_with(line, "#if"))
      open[++depth] = judge(facts, line);
    bool is_kept = !open[depth] || !(starts_with(line, "#if") || starts_with(line, "#e"));
    for (int level = 1; level <= depth; level++)
      is_kept &= open[level] != FAILS;
    if (is_kept)
      append_bytes(e->c, &kept, line, (size_t)(end + 1 - line));
    if (starts_with(line, "#else") && open[depth])
      open[depth] = open[depth] == HOLDS ? FAILS : HOLDS;
    depth -= starts_with(line, "#endif");
  }
  return text_of(&kept);
}

static const char *macro_of(Compilation *c, Isa isa) {
  Text macro = {0};
  append(c, &macro, "MLGO_ISA_%s", isas[isa].name);
  for (char *at = macro.items; *at; at++)
    *at = (char)toupper((unsigned char)*at);
  return macro.items;
}

/* `mlgo_promised_isa` is the best instruction set that the processor is sure to have. */
static void append_promise(Compilation *c, Text *text, IsaSet paths) {
  for (Isa isa = 0; isa < ISA_COUNT; isa++) {
    append(c, text, "#define %s %d\n", macro_of(c, isa), isas[isa].number);
    if (paths & ONLY(isa))
      paths |= with_fallbacks(isa);
  }
  append(c, text,
         "#if defined(MLGO_ISA)\n#if MLGO_ISA < 1 || MLGO_ISA > %d\n"
         "#error \"MLGO_ISA must be one of the MLGO_ISA_ names above\"\n#endif\n"
         "#define mlgo_promised_isa MLGO_ISA\n",
         ISA_COUNT);
  for (Isa isa = ISA_COUNT - 1; isa > PLAIN; isa--) {
    if (!(paths & ONLY(isa)))
      continue;
    append(c, text, "#elif mlgo_has_vectors");
    for (Isa part = PLAIN + 1; part <= isa; part++)
      if (with_fallbacks(isa) & ONLY(part))
        append(c, text, " && \\\n    %s", isas[part].is_promised);
    append(c, text, "\n#define mlgo_promised_isa %s\n", macro_of(c, isa));
  }
  append(c, text, "#else\n#define mlgo_promised_isa MLGO_ISA_PLAIN\n#endif\n\n");
}

static bool is_asked_for(const Emitter *e, Isa isa) {
  return e->paths & ONLY(isa) && isas[isa].can_ask && !e->c->options.small;
}

/* A path is compiled if it is the best that is promised, or a better one that a run can ask for. */
static void append_takes(Emitter *e, Text *text, Isa isa) {
  Compilation *c = e->c;
  unsigned served = 0, surpassed = 0;
  for (Isa other = 0; other < ISA_COUNT; other++) {
    served |= (unsigned)(best_within(e->paths, other) == isa) << isas[other].number;
    if (other < isa && (with_fallbacks(other) & with_fallbacks(isa)) != ONLY(PLAIN))
      surpassed |= 1u << isas[other].number;
  }
  append(c, text, "#define mlgo_takes_%s (%#x >> mlgo_promised_isa & 1", isas[isa].name, served);
  if (is_asked_for(e, isa))
    append(c, text, " || \\\n    (%#x >> mlgo_promised_isa & 1 && mlgo_may_ask && %s)", surpassed,
           isas[isa].can_ask);
  append(c, text, ")\n\n");
}

/* Asking takes microseconds under a hypervisor, so the instance keeps the answer. */
static void append_choice(Emitter *e, Text *text) {
  Compilation *c = e->c;
  Text count = {0}, answers = {0}, least = {0};
  for (Isa isa = 0; isa < ISA_COUNT; isa++)
    if (e->paths & ONLY(isa)) {
      append(c, &count, "%smlgo_takes_%s", isa ? " + \\\n    " : "", isas[isa].name);
      append(c, &least, "mlgo_takes_%s ? %s :\n      ", isas[isa].name, macro_of(c, isa));
    }
  for (Isa isa = ISA_COUNT - 1; isa > PLAIN; isa--)
    if (is_asked_for(e, isa))
      append(c, &answers, "#if mlgo_takes_%s\n  if (%s)\n    return %s;\n#endif\n", isas[isa].name,
             isas[isa].is_there, macro_of(c, isa));
  append(c, text, "enum {\n  mlgo_least_path = %s0\n};\n\n", least.items);
  if (answers.count)
    append(
        c, text,
        "#if %s > 1\n"
        "mlgo_routine char mlgo_ask_processor(void) {\n"
        "  const mlgo_processor cpu = mlgo_probe();\n%s  return mlgo_least_path;\n}\n"
        "#define mlgo_best_path(kept) \\\n"
        "  (int32_t)(*(kept) > 0 && *(kept) <= %d ? *(kept) : (*(kept) = mlgo_ask_processor()))\n"
        "#else\n",
        count.items, answers.items, ISA_COUNT);
  append(c, text, "#define mlgo_best_path(kept) ((void)(kept), (int32_t)mlgo_least_path)\n%s",
         answers.count ? "#endif\n" : "");
}

const char *choice_text(Emitter *e) {
  Text text = {0};
  append_promise(e->c, &text, e->paths);
  for (Isa isa = 0; isa < ISA_COUNT; isa++)
    if (e->paths & ONLY(isa))
      append_takes(e, &text, isa);
  append_choice(e, &text);
  return text.items;
}
