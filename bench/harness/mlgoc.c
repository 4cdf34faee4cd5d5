/* The adapter for a header that mlgoc wrote. */
#include "../../include/mlgo/model.h"
#include "contestant.h"

#include <string.h>

const mlgo_model *describe_model(void); /* compiled with the header */

static const mlgo_model *model;
static char *instance;

static void *find_input(const Tensor *input) {
  for (int i = 0; i < model->input_count; i++)
    if (!strcmp(model->inputs[i].name, input->name) ||
        !strcmp(model->inputs[i].name, input->graph_name))
      return instance + model->inputs[i].offset;
  harness_fail(input->name, "no such input");
}

void contestant_open(char **arguments, void **inputs) {
  (void)arguments;
  model = describe_model();
  instance = harness_allocate(model->size);
  model->init(instance);
  for (int i = 0; i < problem_input_count; i++)
    inputs[i] = find_input(&problem_inputs[i]);
}

void contestant_run(void) {
  model->run(instance);
}

const void *contestant_output(void) {
  return instance + model->outputs[0].offset;
}
