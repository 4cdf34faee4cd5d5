#include "posix.h"
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

char *system_own_path(void) {
  return system_real_path("/proc/self/exe");
}

int64_t system_peak_kib(void) {
  struct rusage usage = {0};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

int open_nameless(const char *directory) {
  return open(directory, O_TMPFILE | O_WRONLY, 0);
}

bool give_name(int descriptor, const char *path) {
  char link[32];
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  return linkat(AT_FDCWD, link, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}
