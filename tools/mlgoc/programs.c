#include "programs.h"
#include "diagnostics.h"
#include "system.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_RELAYED_LINES = 40, MAX_RELAYED_COLUMNS = 600 };

/* Whether the user has said where to find Python. Like PATH, this is the whole process's. */
static bool has_preferred_directory;

static char *join(const char *start, const char *middle, const char *end) {
  char *joined;
  if (asprintf(&joined, "%s%s%s", start, middle, end) >= 0)
    return joined;
  report_error("mlgoc", "out of memory");
  exit(EXIT_FAILURE);
}

bool programs_prefer(const char *directory) {
  const char *path = getenv("PATH");
  char *joined = join(directory, SYSTEM_PATH_SEPARATOR, path ? path : "/usr/bin:/bin");
  has_preferred_directory = system_set_variable("PATH", joined);
  free(joined);
  return has_preferred_directory || report_error("mlgoc", "out of memory");
}

/* A command line that runs the Python package. */
typedef struct {
  const char **words;
  char *script;
} PythonCommand;

/* pip puts a script beside mlgoc that runs the Python it was installed into. Any other installation
   has only a copy of the package, for the Python on PATH. */
static bool find_python(PythonCommand *command, const char *const *arguments) {
  size_t count = 0;
  while (arguments[count])
    count++;
  *command = (PythonCommand){(const char **)calloc(count + 4, sizeof(char *)), NULL};
  char *self = system_own_path();
  if (!command->words || !self || !system_set_variable("MLGOC", self)) {
    free(self);
    return report_error("mlgoc", "cannot find this program's own path: %s", strerror(errno));
  }
  *strrchr(self, '/') = '\0';
  const char **word = command->words;
  command->script = join(self, "/mlgoc-python", SYSTEM_PROGRAM_SUFFIX);
  if (has_preferred_directory || access(command->script, F_OK) != 0) {
    free(command->script);
    command->script = join(self, "/", PYTHON_LAUNCHER);
    *word++ = SYSTEM_PYTHON;
    *word++ = "-B";
  }
  free(self);
  *word++ = command->script;
  memcpy((void *)word, (const void *)arguments, count * sizeof *word);
  return access(command->script, R_OK) == 0 ||
         report_error("mlgoc", "the installation lacks %s", command->script);
}

static void python_free(PythonCommand *command) {
  free((void *)command->words);
  free(command->script);
}

static bool begin_job(Job *job) {
  return system_begin_job(job) ||
         report_error("mlgoc", "cannot make a temporary directory: %s", strerror(errno));
}

/* Converters quote whole modules, weights and all, so the end of long lines is left out. */
static bool read_line(FILE *file, char line[MAX_RELAYED_COLUMNS + sizeof "..."]) {
  size_t length = 0;
  int c;
  for (; (c = getc(file)) != EOF && c != '\n'; length++)
    if (length < MAX_RELAYED_COLUMNS)
      line[length] = (char)c;
  if (length > MAX_RELAYED_COLUMNS)
    memcpy(line + MAX_RELAYED_COLUMNS, "...", sizeof "...");
  else
    line[length] = '\0';
  return c != EOF || length > 0;
}

/* The last lines are kept: that is where Python says what went wrong. */
static void relay(const char *messages, const char *path) {
  FILE *file = fopen(messages, "r");
  if (!file)
    return;
  char line[MAX_RELAYED_COLUMNS + sizeof "..."];
  long count = 0;
  while (!feof(file) && !ferror(file) && read_line(file, line))
    count++;
  const bool ok = fseek(file, 0, SEEK_SET) == 0;
  for (long i = 0; ok && !feof(file) && !ferror(file) && read_line(file, line); i++) {
    if (i < MAX_RELAYED_LINES / 2 || i >= count - MAX_RELAYED_LINES / 2)
      report_note(path, "%s", line);
    else if (i == MAX_RELAYED_LINES / 2)
      report_note(path, "(%ld more lines)", count - MAX_RELAYED_LINES);
  }
  fclose(file);
}

/* Files, where pipes would have to be served all at once. The output has its own, since
   tosa-translate prints warnings on standard output. */
typedef struct {
  char *input, *output, *messages;
} Files;

static bool convert_in_job(Source *source, const char *const *command, const char *remedy,
                           const Job *job, const Files *files) {
  if (!system_replace_file(files->input, source->data, source->size) ||
      !system_replace_file(files->output, "", 0))
    return report_error(source->path, "cannot write a temporary file: %s", strerror(errno));
  enum { MAX_WORDS = 16 };
  const char *words[MAX_WORDS] = {command[0]};
  int count = 1;
  for (; count < MAX_WORDS - 3 && command[count]; count++)
    words[count] = command[count];
  words[count] = "-o";
  words[count + 1] = files->output;

  Ending ending;
  if (!system_run(job, words, files->input, files->messages, &ending))
    return errno == ENOENT
               ? report_error(source->path, "reading this needs %s, which is not on PATH; %s",
                              command[0], remedy)
               : report_error(source->path, "cannot run %s: %s", command[0], strerror(errno));
  if (ending.status == 0)
    return source_replace(source, files->output);
  report_error(source->path, "the converter failed%s%s", ending.signal ? ": " : "",
               ending.signal ? ending.signal : "");
  relay(files->messages, source->path);
  return false;
}

bool run_converter(Source *source, const char *const *command, const char *remedy) {
  Job job;
  if (!begin_job(&job))
    return false;
  const Files files = {join(job.directory, "/", "input"), join(job.directory, "/", "output"),
                       join(job.directory, "/", "messages")};
  const bool ok = convert_in_job(source, command, remedy, &job, &files);
  free(files.input);
  free(files.output);
  free(files.messages);
  system_end_job(&job);
  return ok;
}

bool run_python_converter(Source *source) {
  PythonCommand command;
  const bool ok = find_python(&command, (const char *const[]){"convert", source->path, NULL}) &&
                  run_converter(source, command.words, "install Python 3.11 or later");
  python_free(&command);
  return ok;
}

bool is_python_command(const char *word) {
  static const char *const commands[] = {"check", "time", "self-test", "train", "plugin"};
  for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
    if (strcmp(word, commands[i]) == 0)
      return true;
  return false;
}

int run_python_command(char **arguments) {
  PythonCommand command;
  Job job;
  Ending ending = {EXIT_FAILURE, NULL};
  /* The package's matrices are small, and NumPy's idle threads spin. */
  if (!getenv("OPENBLAS_NUM_THREADS"))
    system_set_variable("OPENBLAS_NUM_THREADS", "1");
  if (find_python(&command, (const char *const *)arguments) && begin_job(&job)) {
    if (!system_run(&job, command.words, NULL, NULL, &ending))
      report_error("mlgoc", "'%s' needs %s, which cannot be run: %s", arguments[0],
                   command.words[0], strerror(errno));
    system_end_job(&job);
  }
  python_free(&command);
  return ending.status;
}
