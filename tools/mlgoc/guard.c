#include "guard.h"
#include "input_limits.h"
#include "system.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The handlers take no context. */
static struct {
  const char *volatile path, *volatile stage;
  volatile int64_t ticks_left, max_kib;
} guard;

static void say(const char *text) {
  if (write(STDERR_FILENO, text, strlen(text)) < 0)
    _exit(EXIT_FAILURE);
}

static void blame_source(const char *what) {
  say(guard.path);
  say(": error: the file is damaged, or nests or expands too much: ");
  say(what);
  _exit(EXIT_FAILURE);
}

static void on_crash(bool is_abort) {
  if (!guard.stage)
    blame_source(is_abort ? "MLIR gave up, or ran out of memory, reading it\n"
                          : "MLIR crashed reading it\n");
  say(guard.path);
  say(": internal error in stage ");
  say(guard.stage);
  say(": unless memory ran out, this is a bug in mlgoc; please report it with the model\n");
  _exit(EXIT_FAILURE);
}

static void on_tick(void) {
  if (system_peak_kib() > guard.max_kib)
    blame_source("reading it takes more memory than the limit for its size\n");
  if (--guard.ticks_left < 0)
    blame_source("reading it takes more time than the limit for its size\n");
}

void guard_enter_parser(const Source *source) {
  const int64_t mib = (int64_t)(source->size >> 20);
  guard.path = source->path;
  guard.stage = NULL;
  guard.ticks_left = (PARSE_SECONDS + PARSE_SECONDS_PER_MIB * mib) * SYSTEM_TICKS_PER_SECOND;
  guard.max_kib = system_peak_kib() + (PARSE_MIB + PARSE_MIB_PER_MIB * mib) * 1024;
  system_on_crash(on_crash);
  system_on_tick(on_tick);
}

void guard_enter_reader(const Source *source) {
  guard_enter_parser(source);
  guard.stage = "read";
}

void guard_enter_stage(const char *stage) {
  system_on_tick(NULL);
  guard.stage = stage;
}
