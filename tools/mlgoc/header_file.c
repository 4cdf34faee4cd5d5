#include "header_file.h"
#include "diagnostics.h"
#include "options.h"
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static size_t find_text(const Output *text, const char *wanted) {
  const size_t length = strlen(wanted);
  size_t at = 0;
  while (at + length <= text->size && memcmp(text->data + at, wanted, length) != 0)
    at++;
  return at + length <= text->size ? at : text->size;
}

static bool read_old_header(const char *path, Output *old) {
  FILE *file = fopen(path, "rb");
  if (!file)
    return report_error(path, "cannot read: %s", strerror(errno));
  char bytes[4096];
  for (size_t count; !feof(file) && !ferror(file);) {
    count = fread(bytes, 1, sizeof bytes, file);
    output_append(mlirStringRefCreate(bytes, count), old);
  }
  fclose(file);
  const Output start = {.data = old->data, .size = old->size < 300 ? old->size : 300};
  return !old->size || find_text(&start, ", compiled by mlgoc ") < start.size ||
         report_error(path, "the header would replace this file, which mlgoc did not write; "
                            "move it, or choose another output");
}

bool save_with_header(const Output *source, const char *source_path, const char *header_path) {
  Output header = *source, old = {0};
  header.size = find_text(source, implementation_mark);
  while (header.size > 1 && header.data[header.size - 2] == '\n')
    header.size--;
  struct stat status;
  const bool is_new = stat(header_path, &status) != 0;
  const bool is_file = !is_new && S_ISREG(status.st_mode);
  bool ok = (!is_file || read_old_header(header_path, &old)) && output_save(&header, header_path);
  if (ok && !output_save(source, source_path)) {
    ok = false;
    if (is_new)
      remove(header_path);
    else if (is_file)
      output_save(&old, header_path);
  }
  output_free(&old);
  return ok;
}
