/* Messages on standard error, as `file:line:column: error: what`. Control characters are escaped
   and long lines are clipped, because both come from the model. */
#ifndef MLGOC_DIAGNOSTICS_H
#define MLGOC_DIAGNOSTICS_H

#include "later_syntax.h"
#include "pipeline.h"
#include <mlir-c/Diagnostics.h>
#include <mlir-c/IR.h>

/* `subject` is a file or the program. Returns false, for `return report_error(...)`. */
PRINTF_LIKE(2) bool report_error(const char *subject, const char *format, ...);

/* A message about a place in the text of a model, which it shows. */
PRINTF_LIKE(4)
void report_at(const Source *source, const char *place, const char *severity, const char *format,
               ...);

PRINTF_LIKE(2) void report_note(const char *subject, const char *format, ...);

/* Prints the context's diagnostics as being about `source`. */
void diagnostics_attach(MlirContext context, const Source *source);

/* The same, while MLIR parses a respelling of it. */
typedef struct {
  const Source *source;
  const Respelling *respelling;
} Respelled;
MlirDiagnosticHandlerID diagnostics_attach_respelled(MlirContext context, const Respelled *text);

#endif
