/* Models that mlgoc reads with a reader of its own: .tflite and ONNX. */
#ifndef MLGOC_NATIVE_H
#define MLGOC_NATIVE_H

#include "depfile.h"
#include "pipeline.h"
#include "source.h"

/* The model as TOSA, with the attributes of `settings`; or null, once the errors are reported. */
MlirOperation read_native(MlirContext context, const Source *source, MlirOperation settings,
                          Depfile *depfile);

#endif
