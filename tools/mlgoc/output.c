#include "output.h"
#include "diagnostics.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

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

/* Resolves `name` against the directory of `path`, into PATH_MAX bytes. */
static bool name_sibling(char *result, const char *path, const char *name) {
  const char *slash = strrchr(path, '/');
  int directory_length = slash && name[0] != '/' ? (int)(slash + 1 - path) : 0;
  errno = ENAMETOOLONG;
  return snprintf(result, PATH_MAX, "%.*s%s", directory_length, path, name) < PATH_MAX;
}

/* realpath would do, but a link may point to a file that the build has yet to make. */
static bool follow_links(char *result, const char *path) {
  if (!name_sibling(result, "", path))
    return false;
  char target[PATH_MAX], link[PATH_MAX];
  ssize_t length;
  for (int hops = 0; (length = readlink(result, target, PATH_MAX - 1)) >= 0; hops++) {
    target[length] = '\0';
    memcpy(link, result, PATH_MAX);
    errno = ELOOP;
    if (hops == MAXSYMLINKS || !name_sibling(result, link, target))
      return false;
  }
  return true;
}

/* Writes a file that has no name until it is whole, so that even SIGKILL leaves nothing behind.
   Then names it as mkstemp would. Not every file system can. */
static bool write_nameless(const Output *output, char *temporary, mode_t mode) {
  char directory[PATH_MAX], link[32], name[PATH_MAX];
  const int descriptor =
      name_sibling(directory, temporary, ".") ? open(directory, O_TMPFILE | O_WRONLY, 0) : -1;
  if (descriptor < 0)
    return false;
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  snprintf(name, sizeof name, "%.*s%06x", (int)strlen(temporary) - 6, temporary,
           (unsigned)getpid() & 0xffffff);
  const bool ok = fchmod(descriptor, mode) == 0 &&
                  write(descriptor, output->data, output->size) == (ssize_t)output->size &&
                  linkat(AT_FDCWD, link, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
  close(descriptor);
  if (ok)
    memcpy(temporary, name, PATH_MAX);
  return ok;
}

static bool write_named(const Output *output, char *temporary, const char *path, mode_t mode) {
  const int descriptor = mkstemp(temporary);
  if (descriptor < 0)
    return cannot_write(path, errno);
  (void)fchmod(descriptor, mode); /* some file systems have no modes */
  const bool ok = write_and_close(output, fdopen(descriptor, "w"), path);
  if (!ok)
    unlink(temporary);
  return ok;
}

static bool replace_file(const Output *output, const char *path, mode_t mode) {
  char file[PATH_MAX], temporary[PATH_MAX];
  if (!follow_links(file, path) || !name_sibling(temporary, file, ".mlgoc-XXXXXX"))
    return cannot_write(path, errno);
  if (!write_nameless(output, temporary, mode) && !write_named(output, temporary, path, mode))
    return false;
  const bool ok = rename(temporary, file) == 0 || cannot_write(path, errno);
  if (!ok)
    unlink(temporary);
  return ok;
}

/* An interrupt waits until the temporary file is renamed or gone. */
static bool replace_file_uninterrupted(const Output *output, const char *path, mode_t mode) {
  sigset_t all, previous;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &previous);
  bool ok = replace_file(output, path, mode);
  sigprocmask(SIG_SETMASK, &previous, NULL);
  return ok;
}

/* Such a path may lead to a regular file, but it means the stream that the caller has opened. */
static bool names_descriptor(const char *path) {
  static const char *const prefixes[] = {"/dev/stdout", "/dev/stderr", "/dev/fd/",
                                         "/proc/self/fd/"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (strncmp(path, prefixes[i], strlen(prefixes[i])) == 0)
      return true;
  return false;
}

static mode_t new_file_mode(void) {
  mode_t mask = umask(0);
  umask(mask);
  return DEFFILEMODE & ~mask;
}

bool output_save(const Output *output, const char *path) {
  if (output->is_out_of_memory)
    return cannot_write(path, ENOMEM);
  signal(SIGXFSZ, SIG_IGN);
  if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
    return write_and_close(output, stdout, path);

  struct stat existing;
  bool exists = stat(path, &existing) == 0;
  if (names_descriptor(path) || (exists && !S_ISREG(existing.st_mode)))
    return write_and_close(output, fopen(path, "a"), path);
  if (exists && access(path, W_OK) != 0)
    return cannot_write(path, errno);
  return replace_file_uninterrupted(output, path,
                                    exists ? existing.st_mode & ACCESSPERMS : new_file_mode());
}

bool output_would_replace(const char *path, const char *other_file) {
  struct stat output, other;
  if (strcmp(path, "-") == 0 || stat(path, &output) != 0 || !S_ISREG(output.st_mode))
    return false;
  return stat(strcmp(other_file, "-") == 0 ? "/dev/stdin" : other_file, &other) == 0 &&
         output.st_dev == other.st_dev && output.st_ino == other.st_ino;
}
