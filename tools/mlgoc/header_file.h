/* `-o model.c` writes two files. */
#ifndef MLGOC_HEADER_FILE_H
#define MLGOC_HEADER_FILE_H

#include "output.h"

/* Saves a source file, and the part of it that is the header. Both change, or neither. A file at
   `header_path` that mlgoc did not write is an error, since the user did not name it. */
bool save_with_header(const Output *source, const char *source_path, const char *header_path);

#endif
