#include "output.h"
#include "diagnostics.h"
#include "system.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

void output_append(MlirStringRef text, void *user_data) {
  Output *output = user_data;
  if (output->is_out_of_memory || text.length == 0)
    return;
  if (text.length > output->capacity - output->size) {
    size_t capacity = output->size + output->size / 2 + text.length;
    char *data = realloc(output->data, capacity);
    if (!data) {
      output->is_out_of_memory = true;
      return;
    }
    output->data = data;
    output->capacity = capacity;
  }
  memcpy(output->data + output->size, text.data, text.length);
  output->size += text.length;
}

void output_free(Output *output) {
  free(output->data);
}

static bool cannot_write(const char *path, int error) {
  return report_error(strcmp(path, "-") == 0 ? "standard output" : path, "cannot write: %s",
                      strerror(error));
}

bool output_close(FILE *stream, const char *path) {
  int error = ferror(stream) ? errno : 0;
  if (fclose(stream) != 0)
    error = errno;
  return !error || cannot_write(path, error);
}

static bool write_and_close(const Output *output, FILE *stream, const char *path) {
  if (!stream)
    return cannot_write(path, errno);
  fwrite(output->data, 1, output->size, stream);
  return output_close(stream, path);
}

bool output_save(const Output *output, const char *path) {
  if (output->is_out_of_memory)
    return cannot_write(path, ENOMEM);
  if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
    return write_and_close(output, stdout, path);
  if (system_is_stream(path))
    return write_and_close(output, fopen(path, "a"), path);
  return system_replace_file(path, output->data, output->size) || cannot_write(path, errno);
}

bool output_would_replace(const char *path, const char *other_file) {
  return strcmp(path, "-") != 0 &&
         system_is_same_file(path, strcmp(other_file, "-") == 0 ? NULL : other_file);
}
