/* Other programs that mlgoc runs: converters, and Python with mlgoc's own package. No shell comes
   between, and none outlives mlgoc. */
#ifndef MLGOC_PROGRAMS_H
#define MLGOC_PROGRAMS_H

#include "source.h"
#include <limits.h>

/* Puts a directory ahead of PATH, for every program from here on. */
bool programs_prefer(const char *directory);

/* Finds the script that runs the Python package, from where this program is. */
bool find_python_launcher(char path[PATH_MAX]);

/* Feeds the source to a converter, with `-o FILE` after `command`, and replaces it with that file.
   The converter's messages are shown only if it fails. If there is no such program, `remedy` says
   how to get it. */
bool run_converter(Source *source, const char *const *command, const char *remedy);

/* Runs the Python package's command line and exits as it does, so returns only on failure. */
void exec_python_command(int argc, char **argv);

#endif
