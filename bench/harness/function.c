/* The adapter for a model compiled to one function that takes a pointer for each tensor. */
#include "contestant.h"

void call_model(void *const *inputs, void *output); /* written for the number of inputs */

static void **input_buffers;
static void *output_buffer;

void contestant_open(char **arguments, void **inputs) {
  (void)arguments;
  input_buffers = inputs;
  for (int i = 0; i < problem_input_count; i++)
    inputs[i] = harness_allocate(problem_inputs[i].size);
  output_buffer = harness_allocate(problem_output.size);
}

void contestant_run(void) {
  call_model(input_buffers, output_buffer);
}

const void *contestant_output(void) {
  return output_buffer;
}
