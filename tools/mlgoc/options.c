#include "options.h"
#include "diagnostics.h"
#include "llvm_pipeline.h"
#include "output.h"
#include "programs.h"
#include <getopt.h>
#include <mlgo/version.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: mlgoc MODEL -o OUT.h [options]\n"
    "       mlgoc inspect MODEL [--format text|json|dot] [options]\n"
    "       mlgoc check|time|self-test MODEL ...   (each has its own --help)\n"
    "       mlgoc train ...    train an inlining or register-allocation policy on a project\n"
    "       mlgoc plugin ...   build a clang plugin from policies\n"
    "\n"
    "Compiles a model to one C header. MODEL is a .tflite, an .onnx, TOSA as MLIR text or\n"
    "bytecode, or - for standard input. A .pt2 or .tosa file goes through a converter first.\n"
    "\n"
    "  -o, --output FILE       where to write; - is standard output, and a FILE that ends\n"
    "                          in .inc gets no include guard\n"
    "  --name NAME             prefix of the header's types and functions (default: MODEL's stem)\n"
    "  --entry FUNCTION        which of several public functions to compile\n"
    "  --shape INPUT=1x49x10   pin an input's dynamic dimensions; may be repeated\n"
    "  --output-tensor NAME    keep only the results so named; may be repeated\n"
    "  --state OUTPUT=INPUT    feed a result back to an input of the next run; may be repeated\n"
    "  --input-value INPUT=7   make an input a constant; may be repeated\n"
    "  --optimize speed|size   size keeps one portable path and no enlarged tables\n"
    "                          (default: speed)\n"
    "  --arithmetic fused|unfused\n"
    "                          unfused rounds each product in a layer before adding it, which is\n"
    "                          far faster without a fused multiply-add (default: fused)\n"
    "  --depfile FILE          list the files that were read, as a rule for Make or Ninja\n"
    "  --converters DIRECTORY  look for converters and python3 here, before PATH\n"
    "\n"
    "Looking inside:\n"
    "  --emit header|emitc|tosa\n"
    "                          emitc writes the MLIR that mlir-translate turns into the header,\n"
    "                          and tosa the model as TOSA\n"
    "  --list-stages           list the stages of the pipeline\n"
    "  --stop-after STAGE      write the MLIR as it is after STAGE\n"
    "  --disable REWRITE,...   skip these rewrites, or all\n"
    "\n"
    "  --pass-pipeline TEXT    stand in for mlir-opt in LLVM's MLGO build\n"
    "  -h, --help\n"
    "  --version\n"
    "\n"
    "Exit status: 0 on success, 1 on bad input or a failed write, 2 on bad usage.\n";

enum {
  OPTION_ARITHMETIC = 256,
  OPTION_CONVERTERS,
  OPTION_DEPFILE,
  OPTION_DISABLE,
  OPTION_EMIT,
  OPTION_ENTRY,
  OPTION_FORMAT,
  OPTION_INPUT_VALUE,
  OPTION_LIST_STAGES,
  OPTION_NAME,
  OPTION_OPTIMIZE,
  OPTION_OUTPUT_TENSOR,
  OPTION_PASS_PIPELINE,
  OPTION_SHAPE,
  OPTION_STATE,
  OPTION_STOP_AFTER,
  OPTION_VERSION,
};

static const struct option long_options[] = {
    {"arithmetic", required_argument, NULL, OPTION_ARITHMETIC},
    {"converters", required_argument, NULL, OPTION_CONVERTERS},
    {"depfile", required_argument, NULL, OPTION_DEPFILE},
    {"disable", required_argument, NULL, OPTION_DISABLE},
    {"emit", required_argument, NULL, OPTION_EMIT},
    {"entry", required_argument, NULL, OPTION_ENTRY},
    {"format", required_argument, NULL, OPTION_FORMAT},
    {"help", no_argument, NULL, 'h'},
    {"input-value", required_argument, NULL, OPTION_INPUT_VALUE},
    {"list-stages", no_argument, NULL, OPTION_LIST_STAGES},
    {"name", required_argument, NULL, OPTION_NAME},
    {"optimize", required_argument, NULL, OPTION_OPTIMIZE},
    {"output", required_argument, NULL, 'o'},
    {"output-tensor", required_argument, NULL, OPTION_OUTPUT_TENSOR},
    {"pass-pipeline", required_argument, NULL, OPTION_PASS_PIPELINE},
    {"shape", required_argument, NULL, OPTION_SHAPE},
    {"state", required_argument, NULL, OPTION_STATE},
    {"stop-after", required_argument, NULL, OPTION_STOP_AFTER},
    {"version", no_argument, NULL, OPTION_VERSION},
    {NULL, 0, NULL, 0},
};

#define usage_error(...) report_error("mlgoc", __VA_ARGS__)

static void list_stages(void) {
  for (size_t i = 0; i < pipeline_stage_count; i++) {
    const Stage *stage = &pipeline_stages[i];
    printf("%-28s %-8s %s\n", stage->name, stage->is_rewrite ? "rewrite" : "", stage->summary);
  }
}

const Stage *find_stage(const char *name) {
  for (size_t i = 0; i < pipeline_stage_count; i++) {
    const char *full = pipeline_stages[i].name;
    if (strcmp(full, name) == 0 || (strncmp(full, "mlgo-", 5) == 0 && strcmp(full + 5, name) == 0))
      return &pipeline_stages[i];
  }
  usage_error("there is no stage '%s'; --list-stages shows them", name);
  return NULL;
}

static bool append_line(char **lines, const char *line) {
  char *joined;
  if (asprintf(&joined, "%s%s%s", *lines ? *lines : "", *lines ? "\n" : "", line) < 0)
    return usage_error("out of memory");
  free(*lines);
  *lines = joined;
  return true;
}

static bool disable_rewrite(Request *request, const char *name) {
  if (strcmp(name, "all") == 0) {
    request->options.disabled = "all";
    return true;
  }
  const Stage *stage = find_stage(name);
  if (stage && !stage->is_rewrite)
    return usage_error("'%s' is not a rewrite, so it cannot be disabled", name);
  return stage && append_line(&request->disabled, stage->name);
}

static bool disable_rewrites(Request *request, char *names) {
  while (names)
    if (!disable_rewrite(request, strsep(&names, ",")))
      return false;
  return true;
}

static bool is_shape(const char *text) {
  for (;;) {
    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || text[digits] != 'x')
      return digits > 0 && text[digits] == '\0';
    text += digits + 1;
  }
}

static bool add_shape(Request *request, const char *text) {
  const char *equals = strrchr(text, '=');
  if (!equals || equals == text || !is_shape(equals + 1) || strchr(text, '\n'))
    return usage_error("--shape takes an input's name and its dimensions, as in "
                       "audio=1x49x10, not '%s'",
                       text);
  return append_line(&request->shapes, text);
}

static bool add_pair(char **lines, const char *text, const char *usage) {
  const char *equals = strrchr(text, '=');
  return equals && equals != text && equals[1] && !strchr(text, '\n')
             ? append_line(lines, text)
             : usage_error("%s, not '%s'", usage, text);
}

static bool choose_emit(Request *request, const char *value) {
  if (strcmp(value, "header") == 0)
    request->emit = EMIT_HEADER;
  else if (strcmp(value, "emitc") == 0)
    request->emit = EMIT_IR;
  else if (strcmp(value, "tosa") == 0)
    request->emit = EMIT_TOSA;
  else
    return usage_error("--emit takes header, emitc or tosa, not '%s'", value);
  return true;
}

static bool choose_format(Request *request, const char *value) {
  if (strcmp(value, "text") == 0)
    request->report_format = REPORT_TEXT;
  else if (strcmp(value, "json") == 0)
    request->report_format = REPORT_JSON;
  else if (strcmp(value, "dot") == 0)
    request->report_format = REPORT_DOT;
  else
    return usage_error("--format takes text, json or dot, not '%s'", value);
  return true;
}

static bool set_option(Request *request, int option, char *value) {
  bool inspects = request->emit == EMIT_REPORT;
  if (inspects &&
      (option == OPTION_EMIT || option == OPTION_STOP_AFTER || option == OPTION_PASS_PIPELINE))
    return usage_error("inspect writes a report, and takes no --emit, --stop-after or "
                       "--pass-pipeline");
  if (!inspects && option == OPTION_FORMAT)
    return usage_error("--format is for `mlgoc inspect`");
  switch (option) {
  case 'o':
    request->output = value;
    return *value || usage_error("-o needs a file name");
  case OPTION_CONVERTERS:
    return *value ? programs_prefer(value) : usage_error("--converters needs a directory");
  case OPTION_DEPFILE:
    request->depfile = value;
    return *value || usage_error("--depfile needs a file name");
  case OPTION_OUTPUT_TENSOR:
    return *value && !strchr(value, '\n')
               ? append_line(&request->outputs, value)
               : usage_error("--output-tensor needs a name, on one line");
  case OPTION_STATE:
    return add_pair(&request->states, value, "--state takes OUTPUT=INPUT");
  case OPTION_INPUT_VALUE:
    return add_pair(&request->input_values, value, "--input-value takes INPUT=NUMBER");
  case OPTION_DISABLE:
    return disable_rewrites(request, value);
  case OPTION_EMIT:
    return choose_emit(request, value);
  case OPTION_FORMAT:
    return choose_format(request, value);
  case OPTION_OPTIMIZE:
    request->options.small = strcmp(value, "size") == 0;
    return request->options.small || strcmp(value, "speed") == 0 ||
           usage_error("--optimize takes speed or size, not '%s'", value);
  case OPTION_ARITHMETIC:
    request->options.unfused = strcmp(value, "unfused") == 0;
    return request->options.unfused || strcmp(value, "fused") == 0 ||
           usage_error("--arithmetic takes fused or unfused, not '%s'", value);
  case OPTION_ENTRY:
    request->options.entry = value;
    return *value || usage_error("--entry needs a function's name");
  case OPTION_NAME:
    request->options.name = value;
    return true;
  case OPTION_PASS_PIPELINE:
    free(request->class_name);
    request->class_name = llvm_pipeline_class_name(value);
    return request->class_name;
  case OPTION_SHAPE:
    return add_shape(request, value);
  case OPTION_STOP_AFTER:
    request->stop_after = find_stage(value);
    return request->stop_after;
  default: /* getopt_long has said what is wrong */
    return false;
  }
}

/* Checks the options against each other, and fills in what they imply. */
static bool complete(Request *request, int operand_count, char **operands) {
  Options *options = &request->options;
  if (operand_count == 0)
    return usage_error("no model given");
  if (operand_count > 1)
    return usage_error("one model at a time, not both '%s' and '%s'", operands[0], operands[1]);
  request->model = operands[0];

  if (request->class_name && options->name)
    return usage_error("--pass-pipeline names the class, so --name cannot");
  if (request->class_name)
    options->name = request->class_name;
  else if (!options->name && strcmp(request->model, "-") == 0)
    options->name = "model";
  const char *problem = options->name ? model_name_problem(options->name) : NULL;
  if (problem)
    return usage_error("'%s' cannot name a model: %s", options->name, problem);

  if (request->stop_after || request->class_name) {
    if (request->emit == EMIT_TOSA)
      return usage_error("--emit=tosa runs no stage, so it takes no --stop-after or "
                         "--pass-pipeline");
    request->emit = EMIT_IR;
  }
  if (!request->output && request->emit == EMIT_HEADER)
    return usage_error("no output given; pass -o FILE, or -o - for standard output");
  if (!request->output)
    request->output = "-";
  if (output_would_replace(request->output, request->model))
    return usage_error("the output '%s' is the model itself", request->output);
  if (request->depfile && (output_would_replace(request->depfile, request->model) ||
                           strcmp(request->depfile, request->output) == 0))
    return usage_error("the depfile '%s' is the model or the output", request->depfile);

  options->no_guard = request->class_name || has_extension(request->output, ".inc");
  options->shapes = request->shapes;
  options->outputs = request->outputs;
  options->states = request->states;
  options->input_values = request->input_values;
  if (!options->disabled)
    options->disabled = request->disabled;
  return true;
}

static int finish_printing(void) {
  return output_close(stdout, "-") ? EXIT_SUCCESS : EXIT_FAILURE;
}

static bool is_command(int argc, char **argv, const char *name) {
  return argc > 1 && strcmp(argv[1], name) == 0;
}

int request_parse(Request *request, int argc, char **argv) {
  if (argc > 1 && is_python_command(argv[1]))
    return run_python_command(argv + 1);
  if (is_command(argc, argv, "inspect")) {
    request->emit = EMIT_REPORT;
    argc--;
    argv++;
  }
  static char program[] = "mlgoc";
  argv[0] = program; /* starts getopt_long's messages */
  bool ok = true;
  int option;
  while (ok && (option = getopt_long(argc, argv, "ho:", long_options, NULL)) != -1) {
    switch (option) {
    case 'h':
      fputs(help, stdout);
      return finish_printing();
    case OPTION_VERSION:
      puts("mlgoc " MLGO_VERSION " (MLIR " MLGO_MLIR_VERSION ")");
      return finish_printing();
    case OPTION_LIST_STAGES:
      list_stages();
      return finish_printing();
    default:
      ok = set_option(request, option, optarg);
    }
  }
  if (ok && complete(request, argc - optind, argv + optind))
    return REQUEST_PROCEED;
  fputs("usage: mlgoc MODEL -o OUT.h [options]; --help lists them\n", stderr);
  return EXIT_USAGE;
}

void request_free(Request *request) {
  free(request->shapes);
  free(request->disabled);
  free(request->class_name);
  free(request->outputs);
  free(request->states);
  free(request->input_values);
}
