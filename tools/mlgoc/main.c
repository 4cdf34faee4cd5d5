/* mlgoc: reads a model, runs the pipeline on it, and writes the result. */
#include "convert.h"
#include "diagnostics.h"
#include "fingerprint.h"
#include "guard.h"
#include "header_file.h"
#include "ir/helpers.h"
#include "native.h"
#include "options.h"
#include "output.h"
#include "reader.h"
#include "request.h"
#include <stdlib.h>

static bool run_pipeline(MlirOperation module, const Stage *last) {
  for (const Stage *stage = pipeline_stages; last && stage <= last; stage++) {
    guard_enter_stage(stage->name);
    if (!pipeline_run_stage(module, stage))
      return false;
  }
  return true;
}

static bool produce(MlirOperation module, const Source *source, const Request *request,
                    Output *output) {
  if (request->emit == EMIT_REPORT)
    return inspect_model(module, request->report_format, output_append, output);
  if (!run_pipeline(module, request->last_stage))
    return false;
  guard_enter_stage("emit");
  if (request->emit == EMIT_HEADER)
    return pipeline_translate(module, output_append, output);
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  if (request->emit == EMIT_TOSA)
    unconfigure_module(module);
  /* What a reader made has the names of its layers for locations. */
  if (request->emit == EMIT_TOSA && !source_is_mlir(source)) {
    mlirOperationSetLocation(module, mlirLocationUnknownGet(mlirOperationGetContext(module)));
    mlirOpPrintingFlagsEnableDebugInfo(flags, true, false);
  }
  mlirOperationPrintWithFlags(module, flags, output_append, output);
  mlirOpPrintingFlagsDestroy(flags);
  return true;
}

static MlirOperation read_mlir(MlirContext context, const Source *source, MlirOperation settings) {
  MlirOperation module = read_module(context, source);
  if (mlirOperationIsNull(module))
    return module;
  if (source->format == FORMAT_TOSA)
    adopt_tensor_names(module);
  copy_attributes(settings, module);
  return module;
}

/* A reader works out what depends on shapes, so a model that divides by the number of its rows
   would seem to divide by a constant. With one more row, it must come to the same loop. */
static bool ignores_row_count(MlirOperation module, const Source *source, Request *request) {
  Compilation *c = &request->settings;
  const Stage *last = find_stage(c, "open-rows");
  if (!c->options.max_rows || source_is_mlir(source) || get_int(module, "mlgo.has_fixed_rows") ||
      !request->last_stage || request->last_stage < last)
    return true;
  const MlirOperation first = mlirOperationClone(module);
  MlirOperation second = {NULL};
  Depfile ignored;
  depfile_start(&ignored, request->output);
  bool ok = run_pipeline(first, last);
  if (ok) {
    set_int(c->module, "mlgo.rows_read", c->options.max_rows + 1);
    second = read_native(c->context, source, c->module, &ignored);
    ok =
        (second.ptr && run_pipeline(second, last) &&
         fingerprint(c, first) == fingerprint(c, second)) ||
        report_error(source->path, "--max-rows cannot open this model, since what it does to a row "
                                   "depends on how many there are; pin that with --shape instead");
  }
  if (second.ptr)
    mlirOperationDestroy(second);
  mlirOperationDestroy(first);
  output_free(&ignored.text);
  return ok;
}

static bool compile(const Source *source, Request *request) {
  MlirContext context = request->settings.context;
  diagnostics_attach(context, source);
  Depfile depfile;
  depfile_start(&depfile, request->output);
  if (!source->is_stdin)
    depfile_add(&depfile, source->path);
  MlirOperation module = source_is_mlir(source)
                             ? read_mlir(context, source, request->settings.module)
                             : read_native(context, source, request->settings.module, &depfile);
  bool ok = !mlirOperationIsNull(module);
  if (ok) {
    Output output = {0};
    ok = ignores_row_count(module, source, request) && produce(module, source, request, &output) &&
         depfile_finish(&depfile, request->depfile) &&
         (request->header ? save_with_header(&output, request->output, request->header)
                          : output_save(&output, request->output));
    output_free(&output);
    mlirOperationDestroy(module);
  }
  output_free(&depfile.text);
  return ok;
}

int main(int argc, char **argv) {
  Request request = {0};
  int status = request_parse(&request, argc, argv);
  if (status == REQUEST_PROCEED) {
    Source source;
    bool ok = source_load(&source, request.model) && convert_source(&source) &&
              compile(&source, &request);
    status = ok ? EXIT_SUCCESS : EXIT_FAILURE;
    source_free(&source);
  }
  request_free(&request);
  return status;
}
