#include "source.h"
#include "diagnostics.h"
#include "input_limits.h"
#include "unicode.h"
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static const size_t max_size = (size_t)MAX_FILE_MIB << 20;

static bool cannot_read(const Source *source) {
  return report_error(source->path, "cannot read: %s", strerror(errno));
}

static bool too_large(const Source *source) {
  return report_error(source->path, "the file is larger than the limit of %d MiB", MAX_FILE_MIB);
}

typedef struct {
  char *storage, *start;
} Buffer;

/* Page-aligned, because sections of bytecode state the alignment that they need. */
static Buffer allocate(size_t capacity) {
  enum { PAGE = 4096 };
  char *storage = malloc(capacity + PAGE);
  return (Buffer){storage, storage ? storage + -(uintptr_t)storage % PAGE : NULL};
}

static void take_buffer(Source *source, Buffer buffer) {
  free(source->storage);
  source->storage = buffer.storage;
  source->data = buffer.start;
}

static bool read_all(Source *source, int descriptor) {
  struct stat status;
  if (fstat(descriptor, &status) != 0)
    return cannot_read(source);
  if ((size_t)status.st_size > max_size)
    return too_large(source);

  Buffer buffer = {0};
  for (size_t capacity = 0;;) {
    if (source->size == capacity) {
      capacity = capacity ? capacity * 4 : (size_t)status.st_size + 4096;
      capacity = capacity > max_size ? max_size + 1 : capacity;
      buffer = allocate(capacity);
      if (!buffer.storage)
        return cannot_read(source);
      memcpy(buffer.start, source->data, source->size);
      take_buffer(source, buffer);
    }
    ssize_t count = read(descriptor, buffer.start + source->size, capacity - source->size);
    if (count < 0)
      return cannot_read(source);
    source->size += count;
    buffer.start[source->size] = '\0';
    if (source->size > max_size)
      return too_large(source);
    if (count == 0)
      return true;
  }
}

static bool read_file(Source *source, const char *path) {
  const int descriptor = open(path, O_RDONLY);
  if (descriptor < 0)
    return cannot_read(source);
  const bool ok = read_all(source, descriptor);
  close(descriptor);
  return ok;
}

static bool has_magic(const Source *source, size_t offset, const char *magic) {
  size_t length = strlen(magic);
  return source->size >= offset + length && memcmp(source->data + offset, magic, length) == 0;
}

/* PowerShell's `>` writes UTF-16. */
static bool convert_from_utf16(Source *source) {
  const Buffer converted = allocate(source->size / 2 * 3);
  if (!converted.storage)
    return cannot_read(source);
  char *end = utf16_to_utf8(source->data, source->size, converted.start);
  take_buffer(source, converted);
  if (!end)
    return report_error(source->path, "the file starts as UTF-16 but is not");
  *end = '\0';
  source->size = end - converted.start;
  return true;
}

bool has_extension(const char *path, const char *extension) {
  const char *dot = strrchr(path, '.');
  return dot && strcasecmp(dot, extension) == 0;
}

/* MLIR is MLIR under any name, so an extension counts only with a start that MLIR cannot have. */
static Format find_format(const Source *source) {
  if (has_magic(source, 0, "\x08") && has_extension(source->path, ".onnx"))
    return FORMAT_ONNX;
  if (has_magic(source, 0, "PK\x03\x04") && has_extension(source->path, ".pt2"))
    return FORMAT_PT2;
  if (source->size < 8 || source->data[3] != '\0') /* a flatbuffer starts with a small offset */
    return FORMAT_MLIR;
  return has_magic(source, 4, "TFL3")   ? FORMAT_TFLITE
         : has_magic(source, 4, "TOSA") ? FORMAT_TOSA
                                        : FORMAT_MLIR;
}

static bool refuse_binary(const Source *source) {
  report_error(source->path, "this is a binary file, and neither MLIR text nor bytecode");
  report_note(source->path, "mlgoc also reads .tflite and .tosa, ONNX in a file named *.onnx, and "
                            "what torch.export.save writes in one named *.pt2");
  return false;
}

static bool prepare_text(Source *source) {
  if (has_magic(source, 0, "\xEF\xBB\xBF")) {
    source->data += 3;
    source->size -= 3;
  } else if (has_magic(source, 0, "\xFF\xFE") || has_magic(source, 0, "\xFE\xFF")) {
    if (!convert_from_utf16(source))
      return false;
  }
  if (memchr(source->data, '\0', source->size))
    return refuse_binary(source);
  return strspn(source->data, " \t\r\n") < source->size ||
         report_error(source->path, "the file is empty");
}

static bool prepare_mlir(Source *source) {
  source->is_bytecode = has_magic(source, 0, "ML\xEFR");
  return source->is_bytecode || prepare_text(source);
}

bool source_is_mlir(const Source *source) {
  return source->format == FORMAT_MLIR || source->format == FORMAT_TOSA;
}

bool source_load(Source *source, const char *path) {
  bool is_stdin = strcmp(path, "-") == 0;
  *source = (Source){.path = is_stdin ? "<stdin>" : path, .data = "", .is_stdin = is_stdin};
  bool ok = is_stdin ? read_all(source, STDIN_FILENO) : read_file(source, path);
  source->format = find_format(source);
  return ok && (source->format != FORMAT_MLIR || prepare_mlir(source));
}

bool source_replace(Source *source, const char *path) {
  source->size = 0;
  if (!read_file(source, path))
    return false;
  return source->size ? !source_is_mlir(source) || prepare_mlir(source)
                      : report_error(source->path, "the converter wrote nothing");
}

void source_free(Source *source) {
  free(source->storage);
}
