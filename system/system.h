/* All that mlgoc needs from an operating system, beyond the C library. posix.c has it for Linux and
   macOS, with a file for what the two do not share, and windows.c for Windows. Every path that
   comes back has forward slashes and is the caller's to free, and every failure sets errno. */
#ifndef MLGO_SYSTEM_H
#define MLGO_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define SYSTEM_PATH_SEPARATOR ";"
#define SYSTEM_PROGRAM_SUFFIX ".exe"
#define SYSTEM_PYTHON "python"
#else
#define SYSTEM_PATH_SEPARATOR ":"
#define SYSTEM_PROGRAM_SUFFIX ""
#define SYSTEM_PYTHON "python3"
#endif

/* Gives a path from the user forward slashes, in place. */
char *system_plain_path(char *path);

/* Both are absolute, and go through no link. */
char *system_own_path(void);
char *system_real_path(const char *path);

/* Whether both lead to one regular file. A null `other` is standard input. */
bool system_is_same_file(const char *path, const char *other);

/* Whether a path leads to a pipe, a device or an open descriptor, which cannot be replaced. */
bool system_is_stream(const char *path);

/* Replaces a file whole or not at all. Links to it and its permissions stay. */
bool system_replace_file(const char *path, const char *data, size_t size);

bool system_set_variable(const char *name, const char *value);

/* Other programs, and a temporary directory for them. Neither outlives mlgoc, however it ends,
   except that on Windows a killed mlgoc leaves the directory. */
typedef struct {
  char *directory;
  intptr_t group, lifeline;
} Job;

typedef struct {
  int status;         /* as a shell gives it */
  const char *signal; /* the name of what ended the program, if anything did */
} Ending;

bool system_begin_job(Job *job);
/* Finds words[0] on PATH, and runs it with no shell between. `input` and `messages` are the files
   for its standard streams, or both null to share ours. */
bool system_run(const Job *job, const char *const *words, const char *input, const char *messages,
                Ending *ending);
void system_end_job(Job *job);

/* The handlers below may run at any moment, and on a small stack. */
void system_on_crash(void (*handler)(bool is_abort));

enum { SYSTEM_TICKS_PER_SECOND = 20 };
/* Ticks are of processor time, which a busy machine does not use up. Null stops them. */
void system_on_tick(void (*handler)(void));

int64_t system_peak_kib(void);

#endif
