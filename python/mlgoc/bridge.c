/* What library.py calls: the loops that would be slow in Python. "model.inc" is a generated header,
   BRIDGE_DESCRIBE is its NAME_describe, and BRIDGE_WITH_STATE its NAME_t if that has state. */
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

typedef struct {
  const mlgo_model *model;
  const void *details;
  size_t state_offset, state_size;
} Facts;

// NOLINTBEGIN(misc-use-internal-linkage): Python finds these by name.
void bridge_facts(Facts *facts) {
  *facts = (Facts){.model = BRIDGE_DESCRIBE()};
#ifdef MLGO_MODEL_DETAILS
  facts->details = mlgo_details_of(facts->model);
#endif
#ifdef BRIDGE_WITH_STATE
  facts->state_offset = offsetof(BRIDGE_WITH_STATE, state);
  facts->state_size = sizeof((BRIDGE_WITH_STATE *)0)->state;
#endif
}

/* `columns` are the inputs and then the outputs. Returns the seconds that all passes took. */
double bridge_loop(char *instance, const Column *columns, size_t first, size_t end, size_t passes) {
  const mlgo_model *model = BRIDGE_DESCRIBE();
  /* Called through a volatile pointer, so that no pass can be optimised away. */
  void (*const volatile run)(void *) = model->run;
  const double start = now();
  for (size_t pass = 0; pass < passes; pass++)
    for (size_t row = first; row < end; row++) {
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
