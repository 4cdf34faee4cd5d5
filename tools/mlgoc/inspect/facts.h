/* What facts.c finds out, and the three ways of showing it. */
#ifndef MLGOC_INSPECT_FACTS_H
#define MLGOC_INSPECT_FACTS_H

#include "ir/steps.h"

typedef struct {
  MlirOperation op;
  const char *label;
  const char *layer;           /* the converter's name for it, or NULL */
  const char *general_because; /* NULL unless it is a convolution that has no tuned kernel */
  int64_t multiply_adds;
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

/* spelling.c */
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
