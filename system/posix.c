#include "posix.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; // NOLINT(readability-redundant-declaration): only glibc declares it.

char *system_plain_path(char *path) {
  return path;
}

char *system_real_path(const char *path) {
  return realpath(path, NULL);
}

bool system_is_same_file(const char *path, const char *other) {
  struct stat a, b;
  return stat(path, &a) == 0 && S_ISREG(a.st_mode) &&
         (other ? stat(other, &b) : fstat(STDIN_FILENO, &b)) == 0 && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

bool system_is_stream(const char *path) {
  /* These may lead to a regular file, but they mean the stream that the caller has opened. */
  static const char *const prefixes[] = {"/dev/stdout", "/dev/stderr", "/dev/fd/",
                                         "/proc/self/fd/"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
    if (strncmp(path, prefixes[i], strlen(prefixes[i])) == 0)
      return true;
  struct stat status;
  return stat(path, &status) == 0 && !S_ISREG(status.st_mode);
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

typedef struct {
  const char *data;
  size_t size;
  mode_t mode;
} Contents;

static bool fill(int descriptor, Contents contents) {
  (void)fchmod(descriptor, contents.mode); /* some file systems have no modes */
  for (size_t done = 0; done < contents.size;) {
    const ssize_t count =
        write(descriptor, contents.data + done, MIN(contents.size - done, INT_MAX));
    if (count < 0)
      return false;
    done += count;
  }
  return true;
}

/* Names the file only when it is whole, and then as mkstemp would. */
static bool write_nameless(char *temporary, Contents contents) {
  char directory[PATH_MAX], name[PATH_MAX];
  const int descriptor = name_sibling(directory, temporary, ".") ? open_nameless(directory) : -1;
  if (descriptor < 0)
    return false;
  snprintf(name, sizeof name, "%.*s%06x", (int)strlen(temporary) - 6, temporary,
           (unsigned)getpid() & 0xffffff);
  const bool ok = fill(descriptor, contents) && give_name(descriptor, name);
  close(descriptor);
  if (ok)
    memcpy(temporary, name, PATH_MAX);
  return ok;
}

static bool discard(const char *temporary) {
  const int error = errno;
  unlink(temporary);
  errno = error;
  return false;
}

static bool write_named(char *temporary, Contents contents) {
  const int descriptor = mkstemp(temporary);
  if (descriptor < 0)
    return false;
  const bool filled = fill(descriptor, contents);
  return (close(descriptor) == 0 && filled) || discard(temporary);
}

static mode_t new_file_mode(void) {
  mode_t mask = umask(0);
  umask(mask);
  return DEFFILEMODE & ~mask;
}

bool system_replace_file(const char *path, const char *data, size_t size) {
  struct stat old;
  const bool exists = stat(path, &old) == 0;
  const Contents contents = {data, size, exists ? old.st_mode & ACCESSPERMS : new_file_mode()};
  char file[PATH_MAX], temporary[PATH_MAX];
  if ((exists && access(path, W_OK) != 0) || !follow_links(file, path) ||
      !name_sibling(temporary, file, ".mlgoc-XXXXXX"))
    return false;

  /* An interrupt waits until the temporary file is renamed or gone. */
  sigset_t all, previous;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &previous);
  const bool ok = (write_nameless(temporary, contents) || write_named(temporary, contents)) &&
                  (rename(temporary, file) == 0 || discard(temporary));
  sigprocmask(SIG_SETMASK, &previous, NULL);
  return ok;
}

/* A file past its size limit is then a failed write like any other. */
__attribute__((constructor)) static void survive_file_limit(void) {
  signal(SIGXFSZ, SIG_IGN);
}

bool system_set_variable(const char *name, const char *value) {
  return setenv(name, value, true) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

/* Leads a job's process group. The lifeline closes when mlgoc ends, even by SIGKILL. A dying
   program may still make files. */
static _Noreturn void be_janitor(int lifeline, const char *directory) {
  enum { MOST_OPEN_DIRECTORIES = 16, MOST_TRIES = 50, MICROSECONDS_BETWEEN_TRIES = 20000 };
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

bool system_begin_job(Job *job) {
  const char *parent = getenv("TMPDIR");
  char directory[PATH_MAX];
  int ends[2];
  snprintf(directory, sizeof directory, "%s/mlgoc-XXXXXX", parent && *parent ? parent : P_tmpdir);
  signal(SIGCHLD, SIG_DFL); /* if the caller ignores it, the status would be lost */
  if (pipe(ends) != 0 || fcntl(ends[1], F_SETFD, FD_CLOEXEC) != 0 || !mkdtemp(directory))
    return false;
  const pid_t janitor = fork();
  if (janitor == 0) {
    close(ends[1]);
    be_janitor(ends[0], directory);
  }
  close(ends[0]);
  if (janitor < 0) {
    rmdir(directory);
    return false;
  }
  setpgid(janitor, janitor);
  *job = (Job){strdup(directory), janitor, ends[1]};
  return job->directory && system_set_variable("TMPDIR", directory);
}

bool system_run(const Job *job, const char *const *words, const char *input, const char *messages,
                Ending *ending) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (input) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, messages, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, (pid_t)job->group);
  pid_t child;
  int status;
  errno = posix_spawnp(&child, words[0], &actions, &attributes, (char *const *)words, environ);
  const bool ok = !errno && waitpid(child, &status, 0) == child;
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (ok)
    *ending = WIFEXITED(status) ? (Ending){WEXITSTATUS(status), NULL}
                                : (Ending){128 + WTERMSIG(status), strsignal(WTERMSIG(status))};
  return ok;
}

void system_end_job(Job *job) {
  close((int)job->lifeline);
  waitpid((pid_t)job->group, NULL, 0);
  free(job->directory);
}

static void (*volatile on_crash)(bool is_abort), (*volatile on_tick)(void);

static void on_signal(int number) {
  if (number != SIGPROF)
    on_crash(number == SIGABRT);
  else if (on_tick)
    on_tick();
}

static void handle(int number) {
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_RESTART};
  sigaction(number, &action, NULL);
}

void system_on_crash(void (*handler)(bool is_abort)) {
  on_crash = handler;
  /* The commonest crash is a stack overflow, which leaves no room for a handler. */
  static char spare_stack[1 << 17];
  sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
  static const int crashes[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
  for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
    handle(crashes[i]);
}

void system_on_tick(void (*handler)(void)) {
  on_tick = handler;
  handle(SIGPROF);
  const struct timeval period = {.tv_usec = handler ? 1000000 / SYSTEM_TICKS_PER_SECOND : 0};
  setitimer(ITIMER_PROF, &(struct itimerval){.it_interval = period, .it_value = period}, NULL);
}
