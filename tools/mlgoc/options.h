/* The command line. */
#ifndef MLGOC_OPTIONS_H
#define MLGOC_OPTIONS_H

#include "inspect/inspect.h"
#include "pipeline.h"

typedef enum { EMIT_HEADER, EMIT_IR, EMIT_TOSA, EMIT_REPORT } Emit;

typedef struct {
  const char *model;   /* "-" is standard input */
  const char *output;  /* "-" is standard output */
  const char *depfile; /* or NULL */
  Emit emit;
  ReportFormat report_format;
  const Stage *stop_after; /* NULL: run every stage */
  Options options;
  /* Owned; `options` points at them. */
  char *shapes, *disabled, *class_name, *outputs, *states, *input_values;
} Request;

enum { REQUEST_PROCEED = -1, EXIT_USAGE = 2 };

/* Fills a zeroed request. Returns REQUEST_PROCEED, or the exit status if all is said and done. */
int request_parse(Request *request, int argc, char **argv);
void request_free(Request *request);

/* The "mlgo-" that starts the names of our own passes may be left out. */
const Stage *find_stage(const char *name);

#endif
