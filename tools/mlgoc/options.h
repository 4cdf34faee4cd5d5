/* The command line. */
#ifndef MLGOC_OPTIONS_H
#define MLGOC_OPTIONS_H

#include "inspect/inspect.h"
#include "pipeline.h"

typedef enum { EMIT_HEADER, EMIT_IR, EMIT_TOSA, EMIT_REPORT } Emit;

typedef struct {
  const char *model;  /* "-" is standard input */
  const char *output; /* "-" is standard output */
  Emit emit;
  ReportFormat report_format;
  const Stage *stop_after; /* NULL: run every stage */
  Options options;
  char *shapes, *disabled, *class_name; /* owned; `options` points at them */
} Request;

enum { REQUEST_PROCEED = -1, EXIT_USAGE = 2 };

/* Fills a zeroed request. Returns REQUEST_PROCEED, or the exit status if all is said and done. */
int request_parse(Request *request, int argc, char **argv);
void request_free(Request *request);

#endif
