/* Runs a model on arrays that have the shapes of its inputs and outputs, for open_model.py. */
#include "model.inc"

// NOLINTBEGIN(misc-use-internal-linkage): Python finds these by name.
static void copy(void *to, const void *from, size_t size) {
  for (size_t i = 0; i < size; i++)
    ((char *)to)[i] = ((const char *)from)[i];
}

int run_rows(char *instance, void *const *arrays, size_t rows, int is_new) {
  const mlgo_model *model = BRIDGE_DESCRIBE();
  if (is_new)
    model->init(instance);
  for (int i = 0; i < model->input_count + model->output_count; i++)
    copy(instance + model->inputs[i].offset, arrays[i], model->inputs[i].size);
  const int status = mlgo_details_of(model)->run_rows(instance, rows);
  for (int i = 0; i < model->output_count; i++)
    copy(arrays[model->input_count + i], instance + model->outputs[i].offset,
         model->outputs[i].size);
  return status;
}

size_t instance_size(void) {
  return BRIDGE_DESCRIBE()->size;
}
// NOLINTEND(misc-use-internal-linkage)
