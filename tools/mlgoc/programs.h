/* Other programs that mlgoc runs: converters, and Python with mlgoc's own package. No shell comes
   between, and none outlives mlgoc. */
#ifndef MLGOC_PROGRAMS_H
#define MLGOC_PROGRAMS_H

#include "source.h"

/* Puts a directory ahead of PATH, for every program from here on. */
bool programs_prefer(const char *directory);

/* Feeds the source to a converter, with `-o FILE` after `command`, and replaces it with that file.
   The converter's messages are shown only if it fails. If there is no such program, `remedy` says
   how to get it. */
bool run_converter(Source *source, const char *const *command, const char *remedy);

/* The same, with the Python package as the converter. */
bool run_python_converter(Source *source);

/* Whether a subcommand is the Python package's. */
bool is_python_command(const char *word);
/* Runs one, from its name on, and returns its exit status. */
int run_python_command(char **arguments);

#endif
