/* usage: PROGRAM ROWS OUTPUTS [ADAPTER_ARGUMENT...]
   Runs the contestant on every row, writes the results to OUTPUTS, and prints an empty line. Then,
   for each byte on stdin, takes one turn and prints its best nanoseconds per row so far.

   The rows are cut into passes short enough to often escape interruption. The figure is the sum of
   each pass's minimum, so that cheap and costly rows count alike. It is `inf` until every pass has
   been timed MIN_LAPS times. */
#define _GNU_SOURCE
#include "contestant.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>

enum { PASS_NS = 200000, TURN_NS = 10000000, MIN_LAPS = 3, CACHE_LINE = 64 };

typedef struct {
  void *inputs[MAX_INPUTS];
  const char *rows;
  size_t row_size, row_count, rows_per_pass, pass_count, next_pass, laps;
  double *best_ns; /* of each pass */
} Track;

void harness_fail(const char *what, const char *why) {
  (void)fprintf(stderr, "%s: %s\n", what, why);
  exit(1);
}

void *harness_allocate(size_t size) {
  size_t padded = (size / CACHE_LINE + 2) * CACHE_LINE;
  void *memory = aligned_alloc(CACHE_LINE, padded);
  if (!memory)
    harness_fail("aligned_alloc", "out of memory");
  return memset(memory, 0, padded);
}

/* Not the thread's processor time: in a virtual machine that can stand still, and a minimum would
   pick out just those readings. */
static double now_ns(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static void stay_on_one_core(void) {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  CPU_SET((size_t)sched_getcpu(), &cores);
  if (sched_setaffinity(0, sizeof cores, &cores))
    harness_fail("sched_setaffinity", "refused");
}

static void map_rows(Track *track, const char *path) {
  FILE *file = fopen(path, "rb");
  struct stat status;
  if (!file || fstat(fileno(file), &status))
    harness_fail(path, "cannot read");
  size_t size = (size_t)status.st_size;
  for (int i = 0; i < problem_input_count; i++)
    track->row_size += problem_inputs[i].size;
  track->rows = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, fileno(file), 0);
  track->row_count = track->row_size ? size / track->row_size : 0;
  if (track->rows == MAP_FAILED || !track->row_count || fclose(file))
    harness_fail(path, "holds no rows");
}

static double time_rows(const Track *track, size_t first, size_t count) {
  size_t end = first + count < track->row_count ? first + count : track->row_count;
  double start = now_ns();
  for (size_t row = first; row < end; row++) {
    problem_copy_row(track->inputs, track->rows + row * track->row_size);
    contestant_run();
  }
  return now_ns() - start;
}

static void write_outputs(const Track *track, const char *path) {
  FILE *file = fopen(path, "wb");
  if (!file)
    harness_fail(path, "cannot create");
  for (size_t row = 0; row < track->row_count; row++) {
    time_rows(track, row, 1);
    if (fwrite(contestant_output(), problem_output.size, 1, file) != 1)
      harness_fail(path, "cannot write");
  }
  if (fclose(file))
    harness_fail(path, "cannot write");
}

static void plan_passes(Track *track) {
  size_t rows = 1;
  while (rows < track->row_count &&
         fmin(time_rows(track, 0, rows), time_rows(track, 0, rows)) * 2 < PASS_NS)
    rows *= 2;
  track->rows_per_pass = rows;
  track->pass_count = 1 + (track->row_count - 1) / rows;
  track->best_ns = harness_allocate(track->pass_count * sizeof(double));
  for (size_t pass = 0; pass < track->pass_count; pass++)
    track->best_ns[pass] = INFINITY;
}

static double take_turn(Track *track) {
  time_rows(track, 0, 1); /* the other contestants have emptied the caches */
  double end = now_ns() + TURN_NS;
  do {
    size_t pass = track->next_pass++;
    double ns = time_rows(track, pass * track->rows_per_pass, track->rows_per_pass);
    track->best_ns[pass] = fmin(track->best_ns[pass], ns);
    if (track->next_pass == track->pass_count) {
      track->next_pass = 0;
      track->laps++;
    }
  } while (now_ns() < end);

  if (track->laps < MIN_LAPS)
    return INFINITY;
  double total = 0;
  for (size_t pass = 0; pass < track->pass_count; pass++)
    total += track->best_ns[pass];
  return total / (double)track->row_count;
}

int main(int argc, char **argv) {
  if (argc < 3 || problem_input_count > MAX_INPUTS)
    harness_fail(argv[0], "needs ROWS OUTPUTS, and a model of at most 64 inputs");
  static Track track;
  stay_on_one_core();
  map_rows(&track, argv[1]);
  contestant_open(argv + 3, track.inputs);
  write_outputs(&track, argv[2]);
  plan_passes(&track);
  puts("");
  while (!fflush(stdout) && getchar() != EOF)
    printf("%f\n", take_turn(&track));
  return 0;
}
