/* Binds one model to many hosts, and prints what happens. */
#include "mlgo/log.h"

#include <string.h>

typedef struct {
  int64_t count;
  float weights[2];
  int32_t step_type;
  float score;
  int64_t calls;
} Instance;

static void init(void *instance) {
  memset(instance, 0, sizeof(Instance));
}

static void run(void *instance) {
  Instance *self = instance;
  self->score = (float)self->count + self->weights[0] * self->weights[1];
  self->calls++;
}

static const int64_t pair[] = {1, 2};
static const mlgo_tensor inputs[] = {
    {"count", "i64", 0, NULL, offsetof(Instance, count), 8},
    {"weights", "f32", 2, pair, offsetof(Instance, weights), 8},
    {"step_type", "i32", 0, NULL, offsetof(Instance, step_type), 4},
    {"count", "i64", 0, NULL, offsetof(Instance, calls), 8},
};
static const mlgo_tensor outputs[] = {
    {"score", "f32", 0, NULL, offsetof(Instance, score), 4},
    {"calls", "i64", 0, NULL, offsetof(Instance, calls), 8},
    {0},
};

static void print(void *context, mlgo_severity severity, const char *message) {
  fprintf(context, "%s: %s\n", severity == MLGO_ERROR ? "error" : "warning", message);
}

static mlgo_model model_with(int input_count, int output_count) {
  return (mlgo_model){"m", sizeof(Instance), input_count, inputs, output_count, outputs, init, run};
}

static void attempt(const char *title, mlgo_model model, mlgo_feature first, mlgo_feature second,
                    mlgo_feature decision) {
  printf("-- %s\n", title);
  mlgo_host host = {(mlgo_feature[]){first, second}, 2, decision};
  mlgo_binding *binding = mlgo_bind(&model, &host, &(mlgo_reporter){print, stdout});
  puts(binding ? "bound" : "refused");
  mlgo_unbind(binding);
}

static const mlgo_feature count = {"count", "i64", 1, {1}}, weights = {"weights", "f32", 1, {2}},
                          extra = {"ex\"tra", "i8", 1, {3}}, score = {"score", "f32", 1, {1}};

static void decide(void) {
  puts("-- decide");
  mlgo_model model = model_with(3, 2);
  mlgo_host host = {(mlgo_feature[]){extra, weights, count}, 3, score};
  mlgo_binding *one = mlgo_bind(&model, &host, NULL), *two = mlgo_bind(&model, &host, NULL);
  memcpy(mlgo_feature_data(one, 0), "abc", 3);
  memcpy(mlgo_feature_data(one, 1), (float[]){1.5F, 3}, 8);
  *(int64_t *)mlgo_feature_data(one, 2) = 10;
  printf("reads %d %d\n", mlgo_reads_feature(one, 0), mlgo_reads_feature(one, 1));
  printf("scores %g %g\n", *(const float *)mlgo_decide(one), *(const float *)mlgo_decide(two));
  mlgo_unbind(one);
  mlgo_unbind(two);
}

static void log_heuristic(void) {
  puts("-- log");
  mlgo_host host = {&extra, 1, {"choice", "ui8", 0, {0}}};
  mlgo_binding *binding = mlgo_bind(NULL, &host, NULL);
  memcpy(mlgo_feature_data(binding, 0), "abc", 3);
  mlgo_log_header(stdout, &host);
  mlgo_log_context(stdout, "a\\\n");
  mlgo_log_observation(stdout, binding, 7, mlgo_decide(binding) ? "M" : "H");
  mlgo_unbind(binding);
}

static void select_policy(void) {
  puts("-- selector");
  static const mlgo_tensor merged_inputs[] = {
      {"model_selector", "ui64", 2, pair, 0, 16},
      {"count", "i64", 0, NULL, offsetof(Instance, calls), 8}};
  mlgo_model model = model_with(2, 1);
  model.inputs = merged_inputs;
  const mlgo_host host = {&count, 1, score};
  const mlgo_reporter reporter = {print, stdout};
  const uint8_t digest[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  mlgo_binding *binding = mlgo_bind_merged(&model, &host, digest, &reporter);
  const uint64_t *words =
      (uint64_t *)((char *)mlgo_feature_data(binding, 0) - offsetof(Instance, calls));
  printf("%016llx %016llx\n", (unsigned long long)words[0], (unsigned long long)words[1]);
  mlgo_unbind(binding);
  attempt("no policy selected", model, count, extra, score);
  attempt("the host's own selector", model, count, (mlgo_feature){"model_selector", "ui64", 1, {2}},
          score);
}

int main(void) {
  mlgo_model model = model_with(3, 1);
  mlgo_feature other = {"other", "f32", 0, {0}};
  decide();
  log_heuristic();
  select_policy();
  attempt("lone result", model, count, weights, other);
  attempt("missing input", model, count, extra, score);
  attempt("mismatches", model, (mlgo_feature){"count", "f64", 1, {1}},
          (mlgo_feature){"weights", "f32", 2, {1, 33}}, (mlgo_feature){"score", "i32", 1, {1}});
  attempt("result size", model, count, weights, (mlgo_feature){"score", "f32", 1, {2}});
  attempt("second result", model_with(3, 2), count, weights,
          (mlgo_feature){"calls", "i64", 0, {0}});
  attempt("no such result", model_with(3, 2), count, weights, other);
  attempt("nothing shared", model, extra, other, score);
  attempt("no inputs", model_with(0, 1), count, weights, score);
  attempt("twin inputs", model_with(4, 1), count, weights, score);
  attempt("twin features", model, count, count, score);
  attempt("bad type", model, count, (mlgo_feature){"x", "int", 0, {0}}, score);
  attempt("bad extent", model, count, (mlgo_feature){"x", "i8", 1, {-1}}, score);
  attempt("bad rank", model, count, (mlgo_feature){"x", "i8", 7, {1, 1, 1, 1, 1, 1}}, score);
  attempt("overflow", model, count, (mlgo_feature){"x", "i64", 2, {INT64_MAX, 4}}, score);
}
