/* mlgoc: reads a model, runs the pipeline on it, and writes the result. */
#include "convert.h"
#include "diagnostics.h"
#include "guard.h"
#include "options.h"
#include "output.h"
#include "reader.h"
#include <stdlib.h>

static bool run_pipeline(MlirOperation module, const Request *request) {
  for (size_t i = 0; i < pipeline_stage_count; i++) {
    guard_enter_stage(pipeline_stages[i].name);
    if (!pipeline_run_stage(module, &pipeline_stages[i]))
      return false;
    if (&pipeline_stages[i] == request->stop_after)
      break;
  }
  return true;
}

static bool produce(MlirOperation module, const Request *request, Output *output) {
  if (request->emit != EMIT_TOSA)
    pipeline_configure(module, &request->options);
  if (request->emit == EMIT_REPORT)
    return inspect_model(module, request->report_format, output_append, output);
  if (request->emit != EMIT_TOSA && !run_pipeline(module, request))
    return false;
  guard_enter_stage("emit");
  if (request->emit == EMIT_HEADER)
    return pipeline_translate(module, output_append, output);
  mlirOperationPrint(module, output_append, output);
  return true;
}

static bool compile(const Source *source, const Request *request) {
  MlirContext context = pipeline_create_context();
  diagnostics_attach(context, source);
  MlirOperation module = read_module(context, source);
  bool ok = !mlirOperationIsNull(module);
  if (ok) {
    if (source->format != FORMAT_MLIR)
      adopt_tensor_names(module);
    Output output = {0};
    ok = produce(module, request, &output) && output_save(&output, request->output);
    output_free(&output);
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
    bool ok = source_load(&source, request.model) && convert_source(&source, request.shapes) &&
              compile(&source, &request);
    status = ok ? EXIT_SUCCESS : EXIT_FAILURE;
    source_free(&source);
  }
  request_free(&request);
  return status;
}
