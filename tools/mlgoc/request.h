/* The command line. The options that the passes read are in passes/options.c. */
#ifndef MLGOC_REQUEST_H
#define MLGOC_REQUEST_H

#include "inspect/inspect.h"
#include "ir/compilation.h"

typedef enum { EMIT_HEADER, EMIT_IR, EMIT_TOSA, EMIT_REPORT } Emit;

typedef struct {
  const char *model;   /* "-" is standard input */
  const char *output;  /* "-" is standard output */
  const char *header;  /* beside an output that is a source file, or NULL */
  const char *depfile; /* or NULL */
  Emit emit;
  ReportFormat report_format;
  bool has_format;
  const Stage *last_stage; /* NULL: none runs */
  const char *class_name;  /* from --pass-pipeline, or NULL */
  /* Its context is the run's. Its module is empty, and has the options as attributes. */
  Compilation settings;
} Request;

enum { REQUEST_PROCEED = -1, EXIT_USAGE = 2 };

/* Fills a zeroed request. Returns REQUEST_PROCEED, or the exit status if all is said and done. */
int request_parse(Request *request, int argc, char **argv);
void request_free(Request *request);

#endif
