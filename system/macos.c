#include "posix.h"
#include <errno.h>
#include <limits.h>
#include <mach-o/dyld.h>
#include <sys/resource.h>

char *system_own_path(void) {
  char path[PATH_MAX];
  uint32_t size = sizeof path;
  errno = ENAMETOOLONG;
  return _NSGetExecutablePath(path, &size) == 0 ? system_real_path(path) : NULL;
}

int64_t system_peak_kib(void) {
  struct rusage usage = {0};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024;
}

int open_nameless(const char *directory) {
  (void)directory;
  return -1;
}

bool give_name(int descriptor, const char *path) {
  (void)descriptor, (void)path;
  return false;
}
