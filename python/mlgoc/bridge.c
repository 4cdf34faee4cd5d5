/* What model.py calls: the loops that would be slow in Python. "model.inc" is a generated header,
   and BRIDGE_DESCRIBE is its NAME_describe. */
#include <stddef.h>
#include <string.h>
#include <time.h>

typedef void Observer(int step, const char *label, const char *type, const void *values,
                      size_t count);

/* An input's or an output's rows. With a stride of zero, all rows are the same. */
typedef struct {
  char *data;
  size_t stride;
} Column;

/* The hook of a traced build calls `observer`, or else adds each step's time to `seconds`. */
static _Thread_local struct {
  Observer *observer;
  double *seconds, last;
  int step_count;
} tracing;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static inline void on_step(int step, const char *label, const char *type, const void *values,
                           size_t count) {
  if (tracing.observer) {
    tracing.observer(step, label, type, values, count);
  } else if (step < tracing.step_count) {
    const double time = now();
    tracing.seconds[step] += time - tracing.last;
    tracing.last = time;
  }
}

#ifdef BRIDGE_TRACED
#define MLGO_TRACE(model, ...) on_step(__VA_ARGS__)
#endif
#include "model.inc"

// NOLINTBEGIN(misc-use-internal-linkage): Python finds these by name.
const mlgo_model *bridge_model(void) {
  return BRIDGE_DESCRIBE();
}

/* `columns` are the inputs and then the outputs. Returns the seconds that all passes took. */
double bridge_loop(char *instance, const Column *columns, size_t rows, size_t passes) {
  const mlgo_model *model = bridge_model();
  /* Called through a volatile pointer, so that no pass can be optimised away. */
  void (*const volatile run)(void *) = model->run;
  const double start = now();
  for (size_t pass = 0; pass < passes; pass++)
    for (size_t row = 0; row < rows; row++) {
      const Column *column = columns;
      for (int i = 0; i < model->input_count; i++, column++)
        memcpy(instance + model->inputs[i].offset, column->data + row * column->stride,
               model->inputs[i].size);
      run(instance);
      for (int i = 0; i < model->output_count; i++, column++)
        memcpy(column->data + row * column->stride, instance + model->outputs[i].offset,
               model->outputs[i].size);
    }
  return now() - start;
}

void bridge_trace(Observer *observer, double *seconds, int step_count) {
  tracing.observer = observer;
  tracing.seconds = seconds;
  tracing.step_count = step_count;
  tracing.last = now();
}
// NOLINTEND(misc-use-internal-linkage)
