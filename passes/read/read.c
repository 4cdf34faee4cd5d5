/* One reading, from start to end. */
#include "read/tosa.h"

#include <mlir-c/Diagnostics.h>

static bool read_format(Compilation *c, const void *data) {
  const ReadRequest *request = data;
  Reader r = {c, request->path, NEW(c, struct ReaderState, 1)};
  r.state->request = request;
  for (const char *const *dialect = NAMES("arith", "func", "mlgo", "tosa", NULL); *dialect;)
    mlirContextGetOrLoadDialect(c->context, ref(*dialect++));

  mlirContextSetAllowUnregisteredDialects(c->context, true); /* for drafts */
  /* No path, so that the TOSA is the same in any directory. */
  c->location = mlirLocationUnknownGet(c->context);
  r.state->function = build_with_regions(c, "reader.draft", NO_VALUES, NO_TYPE, 1);
  move_to_end(c, region_block(r.state->function, 0));
  (request->is_onnx ? read_onnx : read_tflite)(&r, request->bytes, request->size);
  return finish_function(&r);
}

bool read_model(MlirOperation module, const ReadRequest *request) {
  if (!compilation_run_with(module, read_format, request))
    return false;
  if (mlirOperationVerify(module))
    return true;
  mlirEmitError(mlirOperationGetLocation(module),
                "internal error: the TOSA that mlgoc made of this model is not valid; "
                "please report it with the model");
  return false;
}

void note_dependency(Reader *r, const char *path) {
  r->state->request->on_dependency(r->state->request->context, path);
}
