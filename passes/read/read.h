/* Reads a .tflite or an ONNX model as TOSA: all that the driver needs of the readers. */
#ifndef MLGO_READ_READ_H
#define MLGO_READ_READ_H

#include "pipeline.h"

typedef struct {
  bool is_onnx;
  const char *path; /* NULL for standard input */
  const void *bytes;
  size_t size;
  /* For each further file, before it is read. */
  void (*on_dependency)(void *context, const char *path);
  /* For each line that follows an error which lists operators. */
  void (*on_note)(void *context, const char *text);
  void *context;
} ReadRequest;

/* Fills an empty module, which has the options as attributes. */
bool read_model(MlirOperation module, const ReadRequest *request);

#endif
