#include "programs.h"
#include "diagnostics.h"
#include "janitor.h"
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { INPUT, MESSAGES, OUTPUT, STREAM_COUNT };
enum { MAX_WORDS = 16, MAX_RELAYED_LINES = 40, MAX_RELAYED_COLUMNS = 600 };

bool programs_prefer(const char *directory) {
  const char *path = getenv("PATH");
  char *joined;
  if (asprintf(&joined, "%s:%s", directory, path ? path : "/usr/bin:/bin") < 0)
    return report_error("mlgoc", "out of memory");
  setenv("PATH", joined, true);
  free(joined);
  return true;
}

bool find_python_launcher(char path[PATH_MAX]) {
  char self[PATH_MAX];
  if (!realpath("/proc/self/exe", self))
    return report_error("mlgoc", "cannot find this program's own path: %s", strerror(errno));
  setenv("MLGOC", self, true);
  *strrchr(self, '/') = '\0';
  return (snprintf(path, PATH_MAX, "%s/%s", self, PYTHON_LAUNCHER) < PATH_MAX &&
          access(path, R_OK) == 0) ||
         report_error("mlgoc", "the installation lacks %s/%s", self, PYTHON_LAUNCHER);
}

/* Converters quote whole modules, weights and all, so the end of long lines is left out. The last
   lines are kept: that is where Python says what went wrong. */
static void relay(FILE *messages, const char *path) {
  char *line = NULL;
  size_t capacity = 0;
  long count = 0;
  bool ok = fseek(messages, 0, SEEK_SET) == 0;
  while (ok && getline(&line, &capacity, messages) >= 0)
    count++;
  ok = ok && fseek(messages, 0, SEEK_SET) == 0;
  for (long i = 0; ok && getline(&line, &capacity, messages) >= 0; i++) {
    int length = (int)strcspn(line, "\n");
    bool is_long = length > MAX_RELAYED_COLUMNS;
    if (i < MAX_RELAYED_LINES / 2 || i >= count - MAX_RELAYED_LINES / 2)
      report_note(path, "%.*s%s", is_long ? MAX_RELAYED_COLUMNS : length, line,
                  is_long ? "..." : "");
    else if (i == MAX_RELAYED_LINES / 2)
      report_note(path, "(%ld more lines)", count - MAX_RELAYED_LINES);
  }
  free(line);
}

/* Returns an errno. */
static int spawn_and_wait(const char *const *words, const posix_spawn_file_actions_t *actions,
                          int *status) {
  Janitor janitor;
  signal(SIGCHLD, SIG_DFL); /* if the caller ignores it, the status would be lost */
  if (!janitor_start(&janitor)) {
    report_error("mlgoc", "cannot make a temporary directory: %s", strerror(errno));
    exit(EXIT_FAILURE);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, janitor.group);
  pid_t child;
  int error = posix_spawnp(&child, words[0], actions, &attributes, (char *const *)words, environ);
  if (!error && waitpid(child, status, 0) != child)
    error = errno;
  posix_spawnattr_destroy(&attributes);
  janitor_finish(&janitor);
  return error;
}

/* Returns an errno. */
static int run_on_streams(const char *const *command, FILE *const *streams, int *status) {
  /* tosa-translate prints warnings on standard output, and its wrapper closes other descriptors.
     This path reaches a file that has no name, and so cannot be left behind. */
  char output[64];
  snprintf(output, sizeof output, "/proc/%d/fd/%d", (int)getpid(), fileno(streams[OUTPUT]));
  const char *words[MAX_WORDS] = {command[0]};
  int count = 1;
  for (; count < MAX_WORDS - 3 && command[count]; count++)
    words[count] = command[count];
  words[count] = "-o";
  words[count + 1] = output;

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(streams[INPUT]), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(streams[MESSAGES]), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(streams[MESSAGES]), STDERR_FILENO);
  const int error = spawn_and_wait(words, &actions, status);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

static bool convert_through(Source *source, const char *const *command, const char *remedy,
                            FILE *const *streams) {
  if (!streams[INPUT] || !streams[OUTPUT] || !streams[MESSAGES] ||
      fwrite(source->data, 1, source->size, streams[INPUT]) < source->size ||
      fseek(streams[INPUT], 0, SEEK_SET) != 0)
    return report_error(source->path, "cannot write a temporary file: %s", strerror(errno));
  int status = 0, error = run_on_streams(command, streams, &status);
  if (error == ENOENT)
    return report_error(source->path, "reading this needs %s, which is not on PATH; %s", command[0],
                        remedy);
  if (error)
    return report_error(source->path, "cannot run %s: %s", command[0], strerror(error));
  if (WIFEXITED(status) && WEXITSTATUS(status) == 0) {
    lseek(fileno(streams[OUTPUT]), 0, SEEK_SET);
    return source_replace(source, fileno(streams[OUTPUT]));
  }
  report_error(source->path, "the converter failed%s%s", WIFSIGNALED(status) ? ": " : "",
               WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "");
  relay(streams[MESSAGES], source->path);
  return false;
}

/* Files, where pipes would have to be served all at once. */
bool run_converter(Source *source, const char *const *command, const char *remedy) {
  FILE *const streams[STREAM_COUNT] = {tmpfile(), tmpfile(), tmpfile()};
  bool ok = convert_through(source, command, remedy, streams);
  for (int i = 0; i < STREAM_COUNT; i++)
    if (streams[i])
      fclose(streams[i]);
  return ok;
}

void exec_python_command(int argc, char **argv) {
  char launcher[PATH_MAX];
  const char *command[argc + 3];
  command[0] = "python3";
  command[1] = "-B";
  command[2] = launcher;
  for (int i = 1; i <= argc; i++)
    command[i + 2] = argv[i];
  if (!find_python_launcher(launcher))
    return;
  int status = 0;
  errno = spawn_and_wait(command, NULL, &status);
  if (!errno)
    exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
  report_error("mlgoc", "'%s' needs python3, which cannot be run: %s", argv[1], strerror(errno));
}
