/* The result is built in memory and written once, so a failed run changes no file. */
#ifndef MLGOC_OUTPUT_H
#define MLGOC_OUTPUT_H

#include <mlir-c/Support.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
  char *data;
  size_t size, capacity;
  bool is_out_of_memory;
} Output;

/* An MlirStringCallback that adds to an Output, which starts zeroed. */
void output_append(MlirStringRef text, void *user_data);
void output_free(Output *output);

/* Writes to `path`, or to standard output for "-". A regular file is replaced whole or not at
   all; links to it and its permissions stay. */
bool output_save(const Output *output, const char *path);

/* Closes a stream, and reports any write to it that failed. */
bool output_close(FILE *stream, const char *path);

bool output_would_replace(const char *path, const char *other_file);

#endif
