/* The bytes of a model, before MLIR sees them. */
#ifndef MLGOC_SOURCE_H
#define MLGOC_SOURCE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  const char *path; /* as messages show it */
  const char *data; /* bytecode, or UTF-8 text with no byte-order mark; a NUL follows it */
  size_t size;
  bool is_bytecode;
  char *storage;
} Source;

/* Reads a file, or standard input for "-", and refuses what is plainly not MLIR.
   Call source_free either way. */
bool source_load(Source *source, const char *path);
void source_free(Source *source);

#endif
