/* The adapter for ONNX Runtime's C API. Arguments: MODEL.onnx [KEY VALUE]...
   The wheel has the library but not its headers. The API is a table of functions that only ever
   grows, so the ones in use are declared here by position. */
#include "contestant.h"

typedef void *Handle;
typedef void *Status;
typedef void (*Function)(void);
typedef struct {
  const Function *(*get_api)(uint32_t version);
} ApiBase;
const ApiBase *OrtGetApiBase(void);

enum { API_VERSION = 17, LOG_ERRORS = 3, OPTIMIZE_ALL = 99, ARENA = 1, DEFAULT_MEMORY = 0 };

#define GetErrorMessage ((const char *(*)(Status))api[2])
#define CreateEnv ((Status (*)(int, const char *, Handle *))api[3])
#define DisableTelemetryEvents ((Status (*)(Handle))api[6])
#define CreateSession ((Status (*)(Handle, const char *, Handle, Handle *))api[7])
#define CreateSessionOptions ((Status (*)(Handle *))api[10])
#define SetSessionGraphOptimizationLevel ((Status (*)(Handle, int))api[23])
#define SetIntraOpNumThreads ((Status (*)(Handle, int))api[24])
#define CreateRunOptions ((Status (*)(Handle *))api[39])
#define CreateTensorWithDataAsOrtValue                                                             \
  ((Status (*)(Handle, void *, size_t, const int64_t *, size_t, int, Handle *))api[49])
#define CreateCpuMemoryInfo ((Status (*)(int, int, Handle *))api[69])
#define AddSessionConfigEntry ((Status (*)(Handle, const char *, const char *))api[130])
#define RunWithBinding ((Status (*)(Handle, Handle, Handle))api[133])
#define CreateIoBinding ((Status (*)(Handle, Handle *))api[134])
#define BindInput ((Status (*)(Handle, const char *, Handle))api[136])
#define BindOutput ((Status (*)(Handle, const char *, Handle))api[137])

static const Function *api;
static Handle session, run_options, binding;
static void *output;

static void check(Status status) {
  if (status)
    harness_fail("ONNX Runtime", GetErrorMessage(status));
}

static Handle make_value(const Tensor *tensor, void **memory) {
  Handle cpu, value;
  *memory = harness_allocate(tensor->size);
  check(CreateCpuMemoryInfo(ARENA, DEFAULT_MEMORY, &cpu));
  check(CreateTensorWithDataAsOrtValue(cpu, *memory, tensor->size, tensor->shape, tensor->rank,
                                       tensor->onnx_type, &value));
  return value;
}

void contestant_open(char **arguments, void **inputs) {
  Handle environment, options;
  api = OrtGetApiBase()->get_api(API_VERSION);
  check(CreateEnv(LOG_ERRORS, "bench", &environment));
  check(DisableTelemetryEvents(environment));
  check(CreateSessionOptions(&options));
  check(SetSessionGraphOptimizationLevel(options, OPTIMIZE_ALL));
  check(SetIntraOpNumThreads(options, 1));
  for (char **entry = arguments + 1; *entry; entry += 2)
    check(AddSessionConfigEntry(options, entry[0], entry[1]));
  check(CreateSession(environment, arguments[0], options, &session));
  check(CreateRunOptions(&run_options));
  check(CreateIoBinding(session, &binding));
  for (int i = 0; i < problem_input_count; i++)
    check(BindInput(binding, problem_inputs[i].graph_name,
                    make_value(&problem_inputs[i], &inputs[i])));
  check(BindOutput(binding, problem_output.graph_name, make_value(&problem_output, &output)));
}

void contestant_run(void) {
  check(RunWithBinding(session, run_options, binding));
}

const void *contestant_output(void) {
  return output;
}
