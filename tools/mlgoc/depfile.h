/* The rule, in Make's syntax, that tells a build which files an output was made from. */
#ifndef MLGOC_DEPFILE_H
#define MLGOC_DEPFILE_H

#include "output.h"

typedef struct {
  Output text;
  const char *output;
  bool reads_output, has_line_break;
} Depfile;

void depfile_start(Depfile *depfile, const char *output);
void depfile_add(Depfile *depfile, const char *path);
/* Refuses an output that is among the files, and writes the rule to `path` if there is one. */
bool depfile_finish(Depfile *depfile, const char *path);

#endif
