/* The adapter for OpenVINO's C API. Argument: the model, as .tflite or ONNX. */
#include "contestant.h"

typedef void *Handle;
typedef struct {
  int64_t least, most;
} Range;
typedef struct {
  Range rank, *sizes;
} Shape;

int ov_core_create(Handle *core);
int ov_core_read_model(Handle core, const char *path, const char *weights_path, Handle *model);
int ov_model_reshape_by_port_indexes(Handle model, const size_t *ports, const Shape *shapes,
                                     size_t count);
int ov_core_compile_model(Handle core, Handle model, const char *device, size_t property_words,
                          Handle *compiled, ...);
int ov_compiled_model_create_infer_request(Handle model, Handle *request);
int ov_infer_request_get_input_tensor_by_index(Handle request, size_t index, Handle *tensor);
int ov_infer_request_get_output_tensor_by_index(Handle request, size_t index, Handle *tensor);
int ov_infer_request_infer(Handle request);
int ov_tensor_data(Handle tensor, void **data);
const char *ov_get_last_err_msg(void);

static Handle request;

static void check(int status) {
  if (status)
    harness_fail("OpenVINO error", ov_get_last_err_msg());
}

/* A .tflite may leave its batch size open, and OpenVINO is faster with it fixed. */
static void fix_shapes(Handle model) {
  static Range sizes[MAX_INPUTS][MAX_RANK];
  Shape shapes[MAX_INPUTS];
  size_t ports[MAX_INPUTS], count = 0;
  for (int i = 0; i < problem_input_count; i++) {
    const Tensor *input = &problem_inputs[i];
    if (!input->rank) /* which its C API would take for an unknown rank */
      continue;
    for (size_t axis = 0; axis < input->rank; axis++)
      sizes[i][axis] = (Range){input->shape[axis], input->shape[axis]};
    shapes[count] = (Shape){{(int64_t)input->rank, (int64_t)input->rank}, sizes[i]};
    ports[count++] = (size_t)i;
  }
  check(ov_model_reshape_by_port_indexes(model, ports, shapes, count));
}

/* Left alone, it would compute floats in bf16 on processors that have it. */
void contestant_open(char **arguments, void **inputs) {
  Handle core, model, compiled, tensor;
  check(ov_core_create(&core));
  check(ov_core_read_model(core, arguments[0], NULL, &model));
  fix_shapes(model);
  check(ov_core_compile_model(core, model, "CPU", 6, &compiled, "INFERENCE_NUM_THREADS", "1",
                              "PERFORMANCE_HINT", "LATENCY", "INFERENCE_PRECISION_HINT", "f32"));
  check(ov_compiled_model_create_infer_request(compiled, &request));
  for (int i = 0; i < problem_input_count; i++) {
    check(ov_infer_request_get_input_tensor_by_index(request, (size_t)i, &tensor));
    check(ov_tensor_data(tensor, &inputs[i]));
  }
}

void contestant_run(void) {
  check(ov_infer_request_infer(request));
}

/* The output of a branch has no place until it is computed. */
const void *contestant_output(void) {
  Handle tensor;
  void *output;
  check(ov_infer_request_get_output_tensor_by_index(request, 0, &tensor));
  check(ov_tensor_data(tensor, &output));
  return output;
}
