/* mlgoc: reads a model, runs the pipeline on it, and writes the result. */
#include "diagnostics.h"
#include "guard.h"
#include "options.h"
#include "output.h"
#include "reader.h"
#include <stdlib.h>

static bool run_pipeline(MlirOperation module, const Request *request) {
  pipeline_configure(module, &request->options);
  for (size_t i = 0; i < pipeline_stage_count; i++) {
    guard_enter_stage(pipeline_stages[i].name);
    if (!pipeline_run_stage(module, &pipeline_stages[i]))
      return false;
    if (&pipeline_stages[i] == request->stop_after)
      break;
  }
  return true;
}

static bool emit(MlirOperation module, const Request *request) {
  guard_enter_stage("emit");
  Output output = {0};
  bool ok = true;
  if (request->emits_ir)
    mlirOperationPrint(module, output_append, &output);
  else
    ok = pipeline_translate(module, output_append, &output);
  ok = ok && output_save(&output, request->output);
  output_free(&output);
  return ok;
}

static bool compile(const Source *source, const Request *request) {
  MlirContext context = pipeline_create_context();
  diagnostics_attach(context, source);
  MlirOperation module = read_module(context, source);
  bool ok = !mlirOperationIsNull(module);
  if (ok) {
    ok = run_pipeline(module, request) && emit(module, request);
    mlirOperationDestroy(module);
  }
  mlirContextDestroy(context);
  return ok;
}

int main(int argc, char **argv) {
  Request request = {0};
  int status = request_parse(&request, argc, argv);
  if (status == REQUEST_PROCEED) {
    Source source;
    bool ok = source_load(&source, request.model) && compile(&source, &request);
    status = ok ? EXIT_SUCCESS : EXIT_FAILURE;
    source_free(&source);
  }
  request_free(&request);
  return status;
}
