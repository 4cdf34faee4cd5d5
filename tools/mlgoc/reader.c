#include "reader.h"
#include "advice.h"
#include "diagnostics.h"
#include "guard.h"
#include "later_syntax.h"
#include "scanner.h"

/* MLIR's parser recurses once for each bracket. */
static bool check_brackets(const Source *source) {
  Scanner scanner = {.cursor = source->data};
  Token token;
  do
    token = scanner_next(&scanner);
  while (token.kind != TOKEN_END && token.kind != TOKEN_TOO_DEEP);
  if (token.kind == TOKEN_TOO_DEEP)
    report_at(source, token.text, "error", "nesting is deeper than the limit of %d levels",
              MAX_NESTING);
  return token.kind == TOKEN_END;
}

/* Bytecode has no brackets, but the passes recurse once for each region. */
static bool regions_fit(MlirOperation op, int levels) {
  for (intptr_t i = 0; i < mlirOperationGetNumRegions(op); i++) {
    if (levels == 0)
      return false;
    for (MlirBlock block = mlirRegionGetFirstBlock(mlirOperationGetRegion(op, i));
         !mlirBlockIsNull(block); block = mlirBlockGetNextInRegion(block))
      for (MlirOperation inner = mlirBlockGetFirstOperation(block); !mlirOperationIsNull(inner);
           inner = mlirOperationGetNextInBlock(inner))
        if (!regions_fit(inner, levels - 1))
          return false;
  }
  return true;
}

static MlirModule parse(MlirContext context, const Source *source) {
  MlirModule module = {NULL};
  Respelling respelling = {0};
  if (!source->is_bytecode && !respell_later_syntax(source, &respelling)) {
    report_error(source->path, "out of memory");
  } else if (respelling.text.size) {
    const Respelled respelled = {source, &respelling};
    const MlirDiagnosticHandlerID handler = diagnostics_attach_respelled(context, &respelled);
    module = mlirModuleCreateParse(
        context, mlirStringRefCreate(respelling.text.data, respelling.text.size - 1));
    mlirContextDetachDiagnosticHandler(context, handler);
  } else {
    module = mlirModuleCreateParse(context, mlirStringRefCreate(source->data, source->size));
  }
  respelling_free(&respelling);
  return module;
}

MlirOperation read_module(MlirContext context, const Source *source) {
  const MlirOperation none = {NULL};
  if (!source->is_bytecode && !check_brackets(source))
    return none;

  /* Foreign operators get past the parser, so that the pipeline can list all of them at once. */
  mlirContextSetAllowUnregisteredDialects(context, true);
  guard_enter_parser(source);
  MlirModule parsed = parse(context, source);
  if (mlirModuleIsNull(parsed)) {
    advise_on_rejected(context, source);
    return none;
  }

  MlirOperation module = mlirModuleGetOperation(parsed);
  if (!regions_fit(module, MAX_NESTING)) {
    report_error(source->path, "nesting is deeper than the limit of %d levels", MAX_NESTING);
    mlirOperationDestroy(module);
    return none;
  }
  /* The default name of the model comes from this location. */
  MlirStringRef path = mlirStringRefCreateFromCString(source->path);
  mlirOperationSetLocation(module, mlirLocationFileLineColGet(context, path, 0, 0));
  return module;
}
