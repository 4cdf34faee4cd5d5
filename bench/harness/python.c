/* The adapter for a runtime that only Python can reach. The harness is then a shared library: a
   script sets up the model, calls bind_python, and calls main. */
#include "contestant.h"

#include <string.h>

typedef struct PyObject PyObject;
PyObject *PyObject_CallNoArgs(PyObject *callable);
void Py_DecRef(PyObject *object);

static PyObject *run_callable, *fetch_callable;
static void **input_buffers;
static const void *output_buffer;

// NOLINTNEXTLINE(misc-use-internal-linkage): called through ctypes
void bind_python(PyObject *run, PyObject *fetch, void **inputs, const void *output) {
  run_callable = run;
  fetch_callable = fetch;
  input_buffers = inputs;
  output_buffer = output;
}

void contestant_open(char **arguments, void **inputs) {
  (void)arguments;
  memcpy((void *)inputs, (void *)input_buffers, (size_t)problem_input_count * sizeof *inputs);
}

static void call(PyObject *callable) {
  PyObject *result = PyObject_CallNoArgs(callable);
  if (!result)
    harness_fail("the Python call", "raised an exception");
  Py_DecRef(result);
}

void contestant_run(void) {
  call(run_callable);
}

const void *contestant_output(void) {
  call(fetch_callable);
  return output_buffer;
}
