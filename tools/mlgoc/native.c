#include "native.h"
#include "diagnostics.h"
#include "guard.h"
#include "ir/helpers.h"
#include "read/read.h"
#include <sys/stat.h>

typedef struct {
  Source all; /* with the size of every file so far */
  Depfile *depfile;
} Reading;

static void on_dependency(void *context, const char *path) {
  Reading *reading = context;
  struct stat status;
  depfile_add(reading->depfile, path);
  reading->all.size += stat(path, &status) == 0 ? (size_t)status.st_size : 0;
  guard_enter_reader(&reading->all);
}

static void on_note(void *context, const char *text) {
  report_note(((const Reading *)context)->all.path, "%s", text);
}

MlirOperation read_native(MlirContext context, const Source *source, MlirOperation settings,
                          Depfile *depfile) {
  /* The default name of the model comes from this location. */
  MlirStringRef path = mlirStringRefCreateFromCString(source->path);
  MlirOperation module = mlirModuleGetOperation(
      mlirModuleCreateEmpty(mlirLocationFileLineColGet(context, path, 0, 0)));
  Reading reading = {*source, depfile};
  const ReadRequest request = {.is_onnx = source->format != FORMAT_TFLITE,
                               .path = source->is_stdin ? NULL : source->path,
                               .bytes = source->data,
                               .size = source->size,
                               .on_dependency = on_dependency,
                               .on_note = on_note,
                               .context = &reading};
  copy_attributes(settings, module);
  guard_enter_reader(source);
  if (read_model(module, &request))
    return module;
  mlirOperationDestroy(module);
  return (MlirOperation){NULL};
}
