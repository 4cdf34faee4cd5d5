/* The bytes of a model, before MLIR sees them. */
#ifndef MLGOC_SOURCE_H
#define MLGOC_SOURCE_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { FORMAT_MLIR, FORMAT_TFLITE, FORMAT_TOSA, FORMAT_ONNX, FORMAT_PT2 } Format;

typedef struct {
  const char *path; /* as messages show it */
  const char *data; /* a NUL follows it; text is UTF-8 with no byte-order mark */
  size_t size;
  bool is_bytecode, is_stdin;
  Format format; /* of the file, even once it is converted */
  char *storage;
} Source;

/* Reads a file, or standard input for "-", and refuses what is plainly not a model.
   Call source_free either way. */
bool source_load(Source *source, const char *path);
/* Takes what a converter wrote, in place of the file's bytes. */
bool source_replace(Source *source, const char *path);
void source_free(Source *source);

/* Whether `data` is MLIR, once the source is converted. */
bool source_is_mlir(const Source *source);
/* In any letter case. */
bool has_extension(const char *path, const char *extension);

#endif
