/* What facts.c finds out, and the ways of showing it. */
#ifndef MLGOC_INSPECT_FACTS_H
#define MLGOC_INSPECT_FACTS_H

#include "ir/steps.h"

/* Of buffers. Constants, and what a kernel only works in, are left out. */
typedef struct {
  Operations reads, writes;
} Uses;

typedef struct {
  MlirOperation op;
  const char *label;
  const char *layer;           /* the converter's name for it, or NULL */
  const char *general_because; /* NULL unless it is a convolution that has no tuned kernel */
  int64_t multiply_adds;
  Uses uses;
  int64_t constant_bytes; /* that no earlier step has */
} StepFacts;

typedef struct {
  const char *name;
  const char *outcome; /* "fired", "idle" or "disabled" */
} RewriteFacts;

typedef struct {
  const char *entry;
  Operations inputs, outputs; /* buffers */
  int64_t multiply_adds, constant_bytes, scratch_bytes, state_bytes;
  LIST(RewriteFacts) rewrites;
  LIST(StepFacts) steps;
} Facts;

void write_text(Compilation *c, Text *text, const Facts *facts);
void write_json(Compilation *c, Text *text, const Facts *facts);
void write_dot(Compilation *c, Text *text, const Facts *facts);
void write_html(Compilation *c, Text *text, const Facts *facts);

/* drawings.c: SVG for the page. The graph has a row for each input, step and output, in turn. */
enum { ROW_HEIGHT = 26 };
/* The class that gives it its colour. */
const char *kind_of_step(const StepFacts *step);
void draw_graph(Compilation *c, Text *text, const Facts *facts);
void draw_memory(Compilation *c, Text *text, const Facts *facts);

/* spelling.c */
const char *with_commas(Compilation *c, int64_t number);
/* With control characters, and bytes that are not UTF-8, as \XX. */
const char *printable(Compilation *c, const char *name);
/* The same, for the text of an element or of a quoted attribute. */
const char *as_html(Compilation *c, const char *name);
/* Of an input or an output. */
const char *spell_sizes(Compilation *c, MlirOperation buffer, const char *separator);
/* As in "1x49x10xi8". A buffer that is neither input nor output is flat. */
const char *spell_type(Compilation *c, MlirOperation buffer);
/* The same, with its open axis and its scale. */
const char *spell_signal(Compilation *c, MlirOperation buffer);
/* Names come from the model. Writes each of `special`, each control character, and each byte of
   text that is not UTF-8, as its code in the printf pattern `escape`. */
const char *escaped(Compilation *c, const char *name, const char *special, const char *escape);

#endif
