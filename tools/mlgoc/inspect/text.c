/* The report for people. */
#include "facts.h"
#include <string.h>

static void write_tensors(Compilation *c, Text *text, const char *title, Operations buffers) {
  append(c, text, "%s\n", title);
  for (size_t i = 0; i < buffers.count; i++)
    append(c, text, "  %-40s %s\n", printable(c, get_string(buffers.items[i], "name")),
           spell_signal(c, buffers.items[i]));
}

static void write_rewrites(Compilation *c, Text *text, const Facts *facts, const char *outcome) {
  Text names = {0};
  for (size_t i = 0; i < facts->rewrites.count; i++)
    if (same_text(facts->rewrites.items[i].outcome, outcome))
      append(c, &names, " %s", facts->rewrites.items[i].name + strlen("mlgo-"));
  if (names.count)
    append(c, text, "  %-9s%s\n", outcome, names.items);
}

static void write_steps(Compilation *c, Text *text, const Facts *facts) {
  Text general = {0};
  append(c, text, "\nstep  multiply-adds  what\n");
  for (size_t i = 0; i < facts->steps.count; i++) {
    const StepFacts *step = &facts->steps.items[i];
    const char *layer = step->layer ? format(c, "  (%s)", printable(c, step->layer)) : "";
    append(c, text, "%4zu  %13s  %s%s\n", i + 1,
           step->multiply_adds ? with_commas(c, step->multiply_adds) : "", step->label, layer);
    if (step->general_because)
      append(c, &general, "  step %zu%s: %s\n", i + 1, layer, step->general_because);
  }
  append(c, text, "\nlayers on the general path%s\n%s", general.count ? "" : ": none",
         text_of(&general));
}

void write_text(Compilation *c, Text *text, const Facts *facts) {
  append(c, text, "function %s\n\n", printable(c, facts->entry));
  write_tensors(c, text, "inputs", facts->inputs);
  write_tensors(c, text, "outputs", facts->outputs);
  append(c, text, "\nmultiply-adds %13s\n", with_commas(c, facts->multiply_adds));
  append(c, text, "constants     %13s bytes\n", with_commas(c, facts->constant_bytes));
  append(c, text, "scratch       %13s bytes\n", with_commas(c, facts->scratch_bytes));
  if (facts->state_bytes)
    append(c, text, "state         %13s bytes\n", with_commas(c, facts->state_bytes));
  append(c, text, "\nrewrites\n");
  write_rewrites(c, text, facts, "fired");
  write_rewrites(c, text, facts, "idle");
  write_rewrites(c, text, facts, "disabled");
  write_steps(c, text, facts);
}
