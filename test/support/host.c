/* Runs generated models for harness.py. "models.inc" includes their headers and defines
   DESCRIBE_FUNCTIONS, the list of their NAME_describe. Valid as C and as C++.

   With an argument, prints each model's tensors. Without, reads runs from standard input: two bytes
   of model index, one byte that asks for a new instance, and the inputs. Writes the outputs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
#include "../../include/mlgo/model.h"
#endif

#include "models.inc"

static const mlgo_model *(*const describers[])(void) = {DESCRIBE_FUNCTIONS};

static void require(int condition, const char *complaint) {
  if (!condition) {
    fprintf(stderr, "host: %s\n", complaint);
    exit(1);
  }
}

/* Names are in hexadecimal, because they can hold anything. */
static void print_tensors(const char *role, const mlgo_tensor *tensors, int count) {
  for (int i = 0; i < count; i++) {
    printf("%s,", role);
    for (const char *c = tensors[i].name; *c; c++)
      printf("%02x", (unsigned char)*c);
    printf(",%s", tensors[i].type);
    for (int axis = 0; axis < tensors[i].rank; axis++)
      printf(",%lld", (long long)tensors[i].shape[axis]);
    printf(" ");
  }
}

static void print_models(void) {
  for (size_t i = 0; i < sizeof describers / sizeof *describers; i++) {
    const mlgo_model *model = describers[i]();
    print_tensors("in", model->inputs, model->input_count);
    print_tensors("out", model->outputs, model->output_count);
    printf("\n");
  }
}

/* Full of rubbish before init, so that a read of scratch that was never written shows. */
static char *new_instance(const mlgo_model *model) {
  char *instance = (char *)malloc(model->size);
  require(instance != NULL, "out of memory");
  memset(instance, 0xA5, model->size);
  model->init(instance);
  return instance;
}

static void run_once(const mlgo_model *model, char *instance) {
  char *before = (char *)malloc(model->size);
  require(before != NULL, "out of memory");
  for (int i = 0; i < model->input_count; i++) {
    const mlgo_tensor *in = &model->inputs[i];
    require(fread(before + in->offset, 1, in->size, stdin) == in->size, "an input is cut short");
    memcpy(instance + in->offset, before + in->offset, in->size);
  }
  model->run(instance);
  for (int i = 0; !mlgo_details_of(model)->overwrites_inputs && i < model->input_count; i++) {
    const mlgo_tensor *in = &model->inputs[i];
    require(!memcmp(instance + in->offset, before + in->offset, in->size), "run changed an input");
  }
  for (int i = 0; i < model->output_count; i++) {
    const mlgo_tensor *out = &model->outputs[i];
    require(fwrite(instance + out->offset, 1, out->size, stdout) == out->size, "cannot write");
  }
  free(before);
}

int main(int argc, char **argv) {
  (void)argv;
  if (argc > 1) {
    print_models();
    return 0;
  }
  char *instance = NULL;
  unsigned char request[3];
  while (fread(request, 1, sizeof request, stdin) == sizeof request) {
    size_t index = ((size_t)request[0] << 8) | request[1];
    require(index < sizeof describers / sizeof *describers, "no such model");
    const mlgo_model *model = describers[index]();
    if (request[2] || !instance) {
      free(instance);
      instance = new_instance(model);
    }
    run_once(model, instance);
  }
  free(instance);
  return 0;
}
