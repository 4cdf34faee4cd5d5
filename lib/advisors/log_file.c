#include "log_file.h"
#include "../message.h"
#include "mlgo/log.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* %p stands for the process, so that the jobs of a parallel build can share one flag. */
static FILE *create(const char *pattern) {
  Message path = {0};
  for (const char *mark; (mark = strstr(pattern, "%p")); pattern = mark + 2)
    mlgo_message_add(&path, "%.*s%ld", (int)(mark - pattern), pattern, (long)getpid());
  mlgo_message_add(&path, "%s", pattern);
  FILE *file = path.out_of_memory ? NULL : fopen(path.text, "wbe");
  free(path.text);
  return file;
}

static bool fail(const Advisor *advisor, int error, const mlgo_reporter *reporter) {
  return mlgo_fail(reporter, "cannot write the log '%s': %s", advisor->log_pattern,
                   strerror(error));
}

bool log_file_open(Advisor *advisor, const mlgo_host *host, const mlgo_reporter *reporter) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&lock);
  if (!advisor->log) {
    advisor->log = create(advisor->log_pattern);
    if (advisor->log)
      mlgo_log_header(advisor->log, host);
  }
  bool ok = advisor->log && fflush(advisor->log) == 0;
  int error = errno;
  pthread_mutex_unlock(&lock);
  return ok || fail(advisor, error, reporter);
}

/* stdio locks the file for each call. It is never closed, and lld exits without flushing. */
bool log_file_append(const Advisor *advisor, const char *bytes, size_t size,
                     const mlgo_reporter *reporter) {
  return (fwrite(bytes, 1, size, advisor->log) == size && fflush(advisor->log) == 0) ||
         fail(advisor, errno, reporter);
}
