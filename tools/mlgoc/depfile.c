#include "depfile.h"
#include "diagnostics.h"
#include <string.h>

static void put(Depfile *depfile, const char *text, size_t length) {
  output_append(mlirStringRefCreate(text, length), &depfile->text);
}

/* As C compilers write it, which is what Make, Ninja and CMake all read. */
static void put_path(Depfile *depfile, const char *path) {
  size_t backslashes = 0;
  for (const char *at = path; *at; at++) {
    depfile->has_line_break |= *at == '\n' || *at == '\r';
    if (strchr(" \t#", *at))
      for (size_t i = 0; i <= backslashes; i++)
        put(depfile, "\\", 1);
    else if (*at == '$')
      put(depfile, at, 1);
    put(depfile, at, 1);
    backslashes = *at == '\\' ? backslashes + 1 : 0;
  }
}

void depfile_start(Depfile *depfile, const char *output) {
  *depfile = (Depfile){.output = output};
  put_path(depfile, output);
  put(depfile, ":", 1);
}

void depfile_add(Depfile *depfile, const char *path) {
  depfile->reads_output |= output_would_replace(depfile->output, path);
  put(depfile, " ", 1);
  put_path(depfile, path);
}

bool depfile_finish(Depfile *depfile, const char *path) {
  if (depfile->reads_output)
    return report_error(depfile->output, "the model keeps its weights in this file");
  if (path && depfile->has_line_break)
    return report_error(path, "a depfile cannot name a file with a line break in its path");
  put(depfile, "\n", 1);
  return !path || output_save(&depfile->text, path);
}
