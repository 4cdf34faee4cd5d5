#include "janitor.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_OPEN_DIRECTORIES = 16, MOST_TRIES = 50, MICROSECONDS_BETWEEN_TRIES = 20000 };

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

/* The lifeline closes when mlgoc ends, even by SIGKILL. A dying program may still make files. */
static _Noreturn void wait_and_clean(int lifeline, const char *directory) {
  char nothing;
  setpgid(0, 0);
  signal(SIGTERM, SIG_IGN);
  while (read(lifeline, &nothing, 1) < 0 && errno == EINTR)
    continue;
  kill(-getpid(), SIGTERM);
  for (int i = 0; i < MOST_TRIES && access(directory, F_OK) == 0; i++)
    if (nftw(directory, remove_entry, MOST_OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS) != 0)
      usleep(MICROSECONDS_BETWEEN_TRIES);
  kill(-getpid(), SIGKILL);
  _exit(EXIT_SUCCESS);
}

bool janitor_start(Janitor *janitor) {
  const char *parent = getenv("TMPDIR");
  char directory[PATH_MAX];
  int ends[2];
  snprintf(directory, sizeof directory, "%s/mlgoc-XXXXXX", parent && *parent ? parent : P_tmpdir);
  if (pipe2(ends, O_CLOEXEC) != 0 || !mkdtemp(directory))
    return false;
  *janitor = (Janitor){fork(), ends[1]};
  if (janitor->group == 0) {
    close(ends[1]);
    wait_and_clean(ends[0], directory);
  }
  close(ends[0]);
  if (janitor->group < 0) {
    rmdir(directory);
    return false;
  }
  setpgid(janitor->group, janitor->group);
  return setenv("TMPDIR", directory, true) == 0;
}

void janitor_finish(Janitor *janitor) {
  close(janitor->lifeline);
  waitpid(janitor->group, NULL, 0);
  const char *directory = getenv("TMPDIR");
  char *parent = directory ? strndup(directory, strrchr(directory, '/') - directory) : NULL;
  if (parent)
    setenv("TMPDIR", parent, true);
  free(parent);
}
