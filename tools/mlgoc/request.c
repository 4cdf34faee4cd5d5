#include "request.h"
#include "diagnostics.h"
#include "ir/interface.h"
#include "llvm_pipeline.h"
#include "options.h"
#include "output.h"
#include "programs.h"
#include "system.h"
#include <getopt.h>
#include <mlgo/version.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help_start[] =
    "usage: mlgoc MODEL -o OUT.h [options]\n"
    "       mlgoc inspect MODEL [--format text|json|dot|html] [options]\n"
    "       mlgoc check|time|self-test MODEL ...   (each has its own --help)\n"
    "       mlgoc train ...    train an inlining or register-allocation policy on a project\n"
    "       mlgoc plugin ...   build a clang plugin from policies\n"
    "\n"
    "Compiles a model to one C header. MODEL is a .tflite, an .onnx, TOSA as MLIR text or\n"
    "bytecode, or - for standard input. A .pt2 or .tosa file goes through a converter first.\n"
    "\n"
    "  -o, --output FILE       where to write; - is standard output, and a FILE that ends\n"
    "                          in .inc gets no include guard; FILE.c also writes a short FILE.h\n";

static const char help_end[] =
    "  --depfile FILE          list the files that were read, as a rule for Make or Ninja\n"
    "  --converters DIRECTORY  look for converters and python3 here, before PATH\n"
    "\n"
    "Looking inside:\n"
    "  --emit header|emitc|tosa\n"
    "                          emitc writes the MLIR that mlir-translate turns into the header,\n"
    "                          and tosa the model as TOSA\n"
    "  --list-stages           list the stages of the pipeline\n"
    "  --stop-after STAGE      write the MLIR as it is after STAGE\n"
    "\n"
    "  --pass-pipeline TEXT    stand in for mlir-opt in LLVM's MLGO build\n"
    "  -h, --help\n"
    "  --version\n"
    "\n"
    "Exit status: 0 on success, 1 on bad input or a failed write, 2 on bad usage.\n";

enum {
  CONVERTERS = 256,
  DEPFILE,
  EMIT,
  FORMAT,
  LIST_STAGES,
  PASS_PIPELINE,
  STOP_AFTER,
  VERSION,
  FIRST_IN_TABLE,
};

static const struct option own_options[] = {
    {"converters", required_argument, NULL, CONVERTERS},
    {"depfile", required_argument, NULL, DEPFILE},
    {"emit", required_argument, NULL, EMIT},
    {"format", required_argument, NULL, FORMAT},
    {"help", no_argument, NULL, 'h'},
    {"list-stages", no_argument, NULL, LIST_STAGES},
    {"output", required_argument, NULL, 'o'},
    {"pass-pipeline", required_argument, NULL, PASS_PIPELINE},
    {"stop-after", required_argument, NULL, STOP_AFTER},
    {"version", no_argument, NULL, VERSION},
};

static const struct option *long_options(Compilation *c) {
  struct option *all = NEW(c, struct option, COUNT_OF(own_options) + option_count + 1);
  memcpy(all, own_options, sizeof own_options);
  struct option *next = all + COUNT_OF(own_options);
  for (size_t i = 0; i < option_count; i++)
    if (option_table[i].flag)
      *next++ = (struct option){option_table[i].flag,
                                option_table[i].value ? required_argument : no_argument, NULL,
                                FIRST_IN_TABLE + (int)i};
  return all;
}

static void print_help(Compilation *c) {
  enum { COLUMN = 26 };
  fputs(help_start, stdout);
  for (const OptionInfo *option = option_table; option < option_table + option_count; option++) {
    if (!option->flag)
      continue;
    const char *usage = format(c, "  --%s%s%s", option->flag, option->value ? " " : "",
                               option->value ? option->value : "");
    if (strlen(usage) + 2 > COLUMN) {
      puts(usage);
      usage = "";
    }
    for (const char *line = option->help; *line; usage = "") {
      const size_t length = strcspn(line, "\n");
      printf("%-*s%.*s\n", COLUMN, usage, (int)length, line);
      line += length + (line[length] != '\0');
    }
  }
  fputs(help_end, stdout);
}

static void list_stages(void) {
  for (size_t i = 0; i < pipeline_stage_count; i++) {
    const Stage *stage = &pipeline_stages[i];
    printf("%-28s %-8s %s\n", stage->name, stage->is_rewrite ? "rewrite" : "", stage->summary);
  }
}

static void set_from_table(Compilation *c, const OptionInfo *option, char *value) {
  for (char *comma; option == find_option("disable") && (comma = strchr(value, ','));) {
    *comma = '\0';
    record_setting(c, (Setting){option, value});
    value = comma + 1;
  }
  record_setting(c, (Setting){option, value});
}

static Emit parse_emit(Compilation *c, const char *value) {
  const char *words[] = {[EMIT_HEADER] = "header", [EMIT_IR] = "emitc", [EMIT_TOSA] = "tosa"};
  const ptrdiff_t index = find_name((Names){words, COUNT_OF(words), 0}, value);
  if (index < 0)
    fail(c, "--emit takes header, emitc or tosa, not '%s'", value);
  return (Emit)index;
}

static ReportFormat parse_format(Compilation *c, const char *value) {
  const char *words[] = {
      [REPORT_TEXT] = "text", [REPORT_JSON] = "json", [REPORT_DOT] = "dot", [REPORT_HTML] = "html"};
  const ptrdiff_t index = find_name((Names){words, COUNT_OF(words), 0}, value);
  if (index < 0)
    fail(c, "--format takes text, json, dot or html, not '%s'", value);
  return (ReportFormat)index;
}

static const char *needed(Compilation *c, const char *value, const char *complaint) {
  if (!*value)
    fail(c, "%s", complaint);
  return value;
}

static bool take_pipeline(Request *request, const char *pipeline) {
  char *name = llvm_pipeline_class_name(pipeline);
  request->class_name = name ? format(&request->settings, "%s", name) : NULL;
  free(name);
  return request->class_name;
}

/* False if what is wrong has been said. */
static bool set_option(Request *request, int option, char *value) {
  Compilation *c = &request->settings;
  const bool inspects = request->emit == EMIT_REPORT;
  if (inspects && (option == EMIT || option == STOP_AFTER || option == PASS_PIPELINE))
    fail(c, "inspect writes a report, and takes no --emit, --stop-after or --pass-pipeline");
  if (!inspects && option == FORMAT)
    fail(c, "--format is for `mlgoc inspect`");
  switch (option) {
  case 'o':
    request->output = needed(c, value, "-o needs a file name");
    return true;
  case CONVERTERS:
    return programs_prefer(needed(c, value, "--converters needs a directory"));
  case DEPFILE:
    request->depfile = needed(c, value, "--depfile needs a file name");
    return true;
  case EMIT:
    request->emit = parse_emit(c, value);
    return true;
  case FORMAT:
    request->report_format = parse_format(c, value);
    request->has_format = true;
    return true;
  case PASS_PIPELINE:
    return take_pipeline(request, value);
  case STOP_AFTER:
    request->last_stage = find_stage(c, value);
    return true;
  default:
    if (option >= FIRST_IN_TABLE)
      set_from_table(c, &option_table[option - FIRST_IN_TABLE], value);
    return option >= FIRST_IN_TABLE;
  }
}

static void settle_stages(Request *request) {
  Compilation *c = &request->settings;
  if (request->last_stage || request->class_name) {
    if (request->emit == EMIT_TOSA)
      fail(c, "--emit=tosa runs no stage, so it takes no --stop-after or --pass-pipeline");
    request->emit = EMIT_IR;
  }
  /* TOSA is written as it was read, but for the tensors that the user chose. */
  if (request->emit == EMIT_TOSA)
    request->last_stage = chooses_tensors(&c->options) ? find_stage(c, "choose-tensors") : NULL;
  else if (!request->last_stage)
    request->last_stage = &pipeline_stages[pipeline_stage_count - 1];
}

static void settle_files(Request *request) {
  Compilation *c = &request->settings;
  if (!request->output && request->emit == EMIT_HEADER)
    fail(c, "no output given; pass -o FILE, or -o - for standard output");
  if (!request->output)
    request->output = "-";
  if (output_would_replace(request->output, request->model))
    fail(c, "the output '%s' is the model itself", request->output);
  if (!request->has_format && has_extension(request->output, ".html"))
    request->report_format = REPORT_HTML;
  if (request->emit == EMIT_HEADER && has_extension(request->output, ".c"))
    request->header = format(c, "%.*sh", (int)strlen(request->output) - 1, request->output);
  if (request->depfile && (output_would_replace(request->depfile, request->model) ||
                           same_text(request->depfile, request->header) ||
                           same_text(request->depfile, request->output)))
    fail(c, "the depfile '%s' is the model or the output", request->depfile);
}

/* Checks the options against each other, and fills in what they imply. */
static void complete(Request *request, int operand_count, char **operands) {
  Compilation *c = &request->settings;
  if (operand_count == 0)
    fail(c, "no model given");
  if (operand_count > 1)
    fail(c, "one model at a time, not both '%s' and '%s'", operands[0], operands[1]);
  request->model = system_plain_path(operands[0]);

  read_options(c);
  if (request->class_name && c->options.name)
    fail(c, "--pass-pipeline names the class, so --name cannot");
  if (request->class_name)
    record_setting(c, (Setting){find_option("name"), request->class_name});
  else if (!c->options.name && same_text(request->model, "-"))
    record_setting(c, (Setting){find_option("name"), "model"});
  settle_stages(request);
  settle_files(request);
  if (request->class_name || has_extension(request->output, ".inc"))
    record_setting(c, (Setting){find_option("no-guard"), NULL});
  if (request->header)
    record_setting(c, (Setting){find_option("source"), NULL});
  read_options(c);
}

typedef struct {
  Request *request;
  int argc;
  char **argv;
  int status;
} Parsing;

static void parse_arguments(void *data) {
  Parsing *p = data;
  Compilation *c = &p->request->settings;
  const struct option *options = long_options(c);
  for (int option; (option = getopt_long(p->argc, p->argv, "ho:", options, NULL)) != -1;) {
    if (option == 'h')
      print_help(c);
    else if (option == VERSION)
      puts("mlgoc " MLGO_VERSION " (MLIR " MLGO_MLIR_VERSION ")");
    else if (option == LIST_STAGES)
      list_stages();
    else if (set_option(p->request, option, optarg))
      continue;
    else
      return;
    p->status = output_close(stdout, "-") ? EXIT_SUCCESS : EXIT_FAILURE;
    return;
  }
  complete(p->request, p->argc - optind, p->argv + optind);
  p->status = REQUEST_PROCEED;
}

int request_parse(Request *request, int argc, char **argv) {
  Compilation *c = &request->settings;
  c->context = pipeline_create_context();
  c->module = mlirModuleGetOperation(mlirModuleCreateEmpty(mlirLocationUnknownGet(c->context)));
  if (argc > 1 && is_python_command(argv[1]))
    return run_python_command(argv + 1);
  if (argc > 1 && same_text(argv[1], "inspect")) {
    request->emit = EMIT_REPORT;
    argc--;
    argv++;
  }
  static char program[] = "mlgoc";
  argv[0] = program; /* starts getopt_long's messages */
  Parsing parsing = {request, argc, argv, EXIT_USAGE};
  const char *problem = attempt(c, parse_arguments, &parsing);
  if (problem)
    report_error("mlgoc", "%s", problem);
  if (parsing.status == EXIT_USAGE)
    fputs("usage: mlgoc MODEL -o OUT.h [options]; --help lists them\n", stderr);
  return parsing.status;
}

void request_free(Request *request) {
  mlirOperationDestroy(request->settings.module);
  mlirContextDestroy(request->settings.context);
  compilation_free(&request->settings);
}
