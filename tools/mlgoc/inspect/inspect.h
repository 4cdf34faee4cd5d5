/* `mlgoc inspect`: what a model takes, what it costs, and what the compiler made of it. */
#ifndef MLGOC_INSPECT_INSPECT_H
#define MLGOC_INSPECT_INSPECT_H

#include <mlir-c/IR.h>
#include <stdbool.h>

typedef enum { REPORT_TEXT, REPORT_JSON, REPORT_DOT, REPORT_HTML } ReportFormat;

/* Runs the pipeline on a configured module, up to where it would emit C, and writes a report. */
bool inspect_model(MlirOperation module, ReportFormat format, MlirStringCallback write,
                   void *user_data);

#endif
