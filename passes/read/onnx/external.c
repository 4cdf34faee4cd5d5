/* Tensors whose bytes are in a file beside the model. A model can name no file outside its folder,
   since whatever it names ends up in the header. */
#include "read/onnx/model.h"
#include "system.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MAX_FILE_BYTES (INT64_C(1) << 32)

static const char *entry(const Onnx__TensorProto *tensor, const char *key) {
  for (size_t i = 0; i < tensor->n_external_data; i++)
    if (!strcmp(or_empty(tensor->external_data[i]->key), key))
      return tensor->external_data[i]->value;
  return NULL;
}

static size_t number_entry(Reader *r, const Onnx__TensorProto *tensor, const char *key,
                           size_t otherwise) {
  const char *text = entry(tensor, key);
  if (!text)
    return otherwise;
  expect(r, *text && !text[strspn(text, "0123456789")],
         "the %s of its external data is '%s', which is not a number of bytes", key, text);
  return strtoull(text, NULL, 10);
}

/* With its final slash, or empty. */
static const char *folder_of(Reader *r, const char *path) {
  const char *slash = strrchr(path, '/');
  return format(r->c, "%.*s", slash ? (int)(slash + 1 - path) : 0, path);
}

static const char *resolved(Reader *r, const char *path) {
  char *real = system_real_path(path);
  expect(r, real, "cannot open its external data, '%s': %s", path, strerror(errno));
  const char *copy = format(r->c, "%s", real);
  free(real);
  return copy;
}

static bool is_inside(const char *path, const char *folder) {
  const size_t length = strlen(folder) - (folder[strlen(folder) - 1] == '/');
  return !strncmp(path, folder, length) && path[length] == '/';
}

static ProtobufCBinaryData *read_whole(Reader *r, const char *path) {
  struct stat status;
  expect(r, !stat(path, &status) && S_ISREG(status.st_mode),
         "its external data, '%s', is not a file", path);
  expect(r, status.st_size <= MAX_FILE_BYTES, "its external data, '%s', is past the limit of 4 GiB",
         path);
  ProtobufCBinaryData *contents = NEW(r->c, ProtobufCBinaryData, 1);
  contents->len = (size_t)status.st_size;
  contents->data = allocate(r->c, contents->len);
  FILE *file = fopen(path, "rb");
  expect(r, file, "cannot open its external data, '%s': %s", path, strerror(errno));
  const size_t count = fread(contents->data, 1, contents->len, file);
  fclose(file);
  expect(r, count == contents->len, "cannot read its external data, '%s'", path);
  return contents;
}

static const ProtobufCBinaryData *file_at(Model *model, const char *location) {
  Reader *r = model->r;
  expect(r, r->path, "its data is in the file '%s', so the model cannot come from standard input",
         location);
  expect(r, *location != '/' && !strstr(format(r->c, "/%s/", location), "/../"),
         "its external data, '%s', must be a path inside the model's folder", location);
  const char *folder = folder_of(r, r->path);
  const char *path = format(r->c, "%s%s", folder, location), *real = resolved(r, path);
  /* Caches and sandboxes link the model and its data alike to some other folder. */
  expect(r,
         is_inside(real, resolved(r, *folder ? folder : ".")) ||
             is_inside(real, folder_of(r, resolved(r, r->path))),
         "its external data, '%s', is a link out of the model's folder; copy it there", location);
  ProtobufCBinaryData *contents = map_get(&model->files, intern(r->c, real));
  if (!contents) {
    contents = read_whole(r, path);
    map_put(r->c, &model->files, intern(r->c, real), contents);
    note_dependency(r, path);
  }
  return contents;
}

ProtobufCBinaryData external_data(Model *model, const Onnx__TensorProto *tensor, size_t size) {
  Reader *r = model->r;
  const char *location = or_empty(entry(tensor, "location"));
  expect(r, *location, "its data is external, but it names no file");
  const ProtobufCBinaryData *file = file_at(model, location);
  const size_t offset = number_entry(r, tensor, "offset", 0);
  const size_t length = number_entry(r, tensor, "length", size);
  expect(r, offset <= file->len && length <= file->len - offset,
         "its %zu bytes at offset %zu are past the end of '%s', which has %zu", length, offset,
         location, file->len);
  return (ProtobufCBinaryData){length, file->data + offset};
}
