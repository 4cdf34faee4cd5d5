#include "guard.h"
#include "input_limits.h"
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

enum { TICKS_PER_SECOND = 20 };

/* Signal handlers take no context. */
static struct {
  const char *volatile path, *volatile stage;
  volatile long ticks_left, max_kib;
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

static void on_crash(int signal_number) {
  if (!guard.stage)
    blame_source(signal_number == SIGABRT ? "MLIR gave up, or ran out of memory, reading it\n"
                                          : "MLIR crashed reading it\n");
  say(guard.path);
  say(": internal error in stage ");
  say(guard.stage);
  say(": unless memory ran out, this is a bug in mlgoc; please report it with the model\n");
  _exit(EXIT_FAILURE);
}

static long peak_kib(void) {
  struct rusage usage = {0};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

static void on_tick(int signal_number) {
  (void)signal_number;
  if (peak_kib() > guard.max_kib)
    blame_source("reading it takes more memory than the limit for its size\n");
  if (--guard.ticks_left < 0)
    blame_source("reading it takes more time than the limit for its size\n");
}

static void handle(int signal_number, void (*handler)(int)) {
  struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK | SA_RESTART};
  sigaction(signal_number, &action, NULL);
}

/* Counts processor time, so a busy machine does not use up the budget. */
static void tick_every(long microseconds) {
  struct timeval period = {.tv_usec = microseconds};
  setitimer(ITIMER_PROF, &(struct itimerval){.it_interval = period, .it_value = period}, NULL);
}

void guard_enter_parser(const Source *source) {
  long mib = (long)(source->size >> 20);
  guard.path = source->path;
  guard.stage = NULL;
  guard.ticks_left = (PARSE_SECONDS + PARSE_SECONDS_PER_MIB * mib) * TICKS_PER_SECOND;
  guard.max_kib = peak_kib() + (PARSE_MIB + PARSE_MIB_PER_MIB * mib) * 1024;

  /* The commonest crash is a stack overflow, which leaves no room for a handler. */
  static char spare_stack[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
  static const int crashes[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP};
  for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
    handle(crashes[i], on_crash);
  handle(SIGPROF, on_tick);
  tick_every(1000000 / TICKS_PER_SECOND);
}

void guard_enter_reader(const Source *source) {
  guard_enter_parser(source);
  guard.stage = "read";
}

void guard_enter_stage(const char *stage) {
  tick_every(0);
  guard.stage = stage;
}
