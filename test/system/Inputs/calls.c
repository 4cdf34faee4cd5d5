/* Exercises system.h in an empty directory. With arguments, it is the program that it runs. */
#include "system.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define CHECK(condition) check(condition, #condition)

static void check(bool holds, const char *text) {
  if (holds)
    return;
  printf("does not hold: %s\n", text);
  exit(EXIT_FAILURE);
}

static bool has_text(const char *path, const char *text) {
  char found[256] = {0};
  FILE *file = fopen(path, "rb");
  const size_t size = file ? fread(found, 1, sizeof found - 1, file) : 0;
  return file && fclose(file) == 0 && size == strlen(text) && strcmp(found, text) == 0;
}

static void check_files(void) {
  CHECK(system_replace_file("a", "old and long", 12) && system_replace_file("a", "new\n", 4));
  CHECK(has_text("a", "new\n"));
  CHECK(!system_replace_file("nowhere/a", "", 0) && errno == ENOENT);
  CHECK(system_replace_file("b", "", 0));
  CHECK(system_is_same_file("a", "./a") && !system_is_same_file("a", "b"));
  CHECK(!system_is_same_file(".", ".") && !system_is_same_file("c", "c"));
  CHECK(!system_is_stream("a") && !system_is_stream("c"));
  CHECK(system_is_stream(*SYSTEM_PROGRAM_SUFFIX ? "NUL" : "/dev/null"));
  char *real = system_real_path("./a");
  CHECK(real && strcmp(strrchr(real, '/'), "/a") == 0 && system_is_same_file(real, "a"));
  free(real);
  CHECK(!system_real_path("c") && errno == ENOENT);
}

static void on_crash(bool is_abort) {
  _exit(is_abort ? 11 : 12);
}

static void on_tick(void) {
  _exit(13);
}

static int recurse(const volatile char *outer) {
  volatile char frame[1024] = {*outer};
  return *frame ? recurse(frame) + *frame : 0;
}

static int be_program(char **words) {
  system_on_crash(on_crash);
  if (strcmp(*words, "abort") == 0)
    abort();
  if (strcmp(*words, "overflow") == 0)
    return recurse("x");
  if (strcmp(*words, "spin") == 0)
    for (system_on_tick(on_tick);;)
      system_peak_kib();
  for (; *words; words++)
    printf("<%s>", *words);
  printf("%c %s", getchar(), getenv("GREETING"));
  return 7;
}

static int status_of(const Job *job, const char *const *words) {
  Ending ending;
  remove("messages");
  return system_run(job, words, "a", "messages", &ending) ? ending.status : -1;
}

#define RUN(...) status_of(&job, (const char *const[]){__VA_ARGS__, NULL})

static void check_programs(void) {
  Job job;
  char *self = system_own_path(), left[1024];
  CHECK(self && system_set_variable("GREETING", "hello") && system_begin_job(&job));
  CHECK(RUN(self, "a b", "", "\"", "c\\", "\\\"d", "%GREETING% $GREETING") == 7);
  CHECK(has_text("messages", "<a b><><\"><c\\><\\\"d><%GREETING% $GREETING>n hello"));
  CHECK(RUN("no-such-program") == -1 && errno == ENOENT);
  CHECK(RUN(self, "abort") == 11 && RUN(self, "overflow") == 12 && RUN(self, "spin") == 13);
  snprintf(left, sizeof left, "%s/left", job.directory);
  CHECK(system_replace_file(left, "", 0));
  system_end_job(&job);
  *strrchr(left, '/') = '\0';
  CHECK(stat(left, &(struct stat){0}) != 0);
  free(self);
}

static void check_memory(void) {
  enum { KIB = 1 << 15 };
  static volatile char memory[KIB * 1024];
  const int64_t before = system_peak_kib();
  for (size_t i = 0; i < sizeof memory; i += 1024)
    memory[i] = 1;
  CHECK(system_peak_kib() > KIB && system_peak_kib() < before + 2 * KIB);
}

int main(int argc, char **argv) {
  if (argc > 1)
    return be_program(argv + 1);
  check_files();
  check_programs();
  check_memory();
  puts("all hold");
  return 0;
}
