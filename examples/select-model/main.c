/* usage: select-model --mlgo-model=NAME
   Asks the chosen policy whether to inline each of a few call sites. */
#include "policies/InlinerModels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *flag;
  const mlgo_model *(*describe)(void);
} Policy;

static const Policy policies[] = {
#define MLGO_MODEL(CLASS, FLAG) {FLAG, CLASS##_describe},
#include "policies/InlinerModels.def"
};

typedef struct {
  const char *callee;
  int64_t blocks, users, constant_arguments;
} CallSite;

static const CallSite call_sites[] = {
    {"get_length", 1, 40, 0},
    {"parse_header", 25, 1, 0},
    {"format_number", 12, 9, 2},
    {"report_error", 30, 70, 0},
};

#define COUNT(array) (sizeof(array) / sizeof *(array))

static int is_one_int64(const mlgo_tensor *tensor) {
  return strcmp(tensor->type, "i64") == 0 && tensor->size == sizeof(int64_t);
}

/* A model may ignore any feature. */
static void set_feature(const mlgo_model *model, char *instance, const char *name, int64_t value) {
  for (int i = 0; i < model->input_count; i++)
    if (strcmp(model->inputs[i].name, name) == 0 && is_one_int64(&model->inputs[i]))
      memcpy(instance + model->inputs[i].offset, &value, sizeof value);
}

static int advise(const mlgo_model *model) {
  char *instance = is_one_int64(&model->outputs[0]) ? malloc(model->size) : NULL;
  if (!instance) {
    fprintf(stderr, "select-model: cannot run %s as an inlining policy\n", model->name);
    return 1;
  }
  model->init(instance);
  for (const CallSite *site = call_sites; site < call_sites + COUNT(call_sites); site++) {
    set_feature(model, instance, "callee_basic_block_count", site->blocks);
    set_feature(model, instance, "callee_users", site->users);
    set_feature(model, instance, "nr_ctant_params", site->constant_arguments);
    model->run(instance);
    int64_t decision;
    memcpy(&decision, instance + model->outputs[0].offset, sizeof decision);
    printf("%-14s %s\n", site->callee, decision ? "inline" : "keep");
  }
  free(instance);
  return 0;
}

int main(int argc, char **argv) {
  static const char option[] = "--mlgo-model=";
  if (argc == 2 && strncmp(argv[1], option, strlen(option)) == 0)
    for (size_t i = 0; i < COUNT(policies); i++)
      if (strcmp(argv[1] + strlen(option), policies[i].flag) == 0)
        return advise(policies[i].describe());

  fputs("usage: select-model --mlgo-model=NAME, with one of:\n", stderr);
  for (size_t i = 0; i < COUNT(policies); i++)
    fprintf(stderr, "  %s\n", policies[i].flag);
  return 2;
}
