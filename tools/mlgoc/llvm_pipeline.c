/* MLIR cannot parse this pipeline for us: some of its passes and options are newer than MLIR 22. */
#include "llvm_pipeline.h"
#include "diagnostics.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *text;
  int length;
} Span;

typedef struct {
  Span class_name, field_attributes;
  bool lowers_tosa;
} Findings;

/* The steps in between change how the class computes, not what, so any subset will do. */
static const char *const intermediate_passes[] = {
    "arith-expand",
    "buffer-deallocation-pipeline",
    "buffer-results-to-out-params",
    "canonicalize",
    "convert-arith-to-emitc",
    "convert-linalg-to-loops",
    "convert-math-to-emitc",
    "convert-to-emitc",
    "expand-strided-metadata",
    "math-expand-ops",
    "memref-elide-reinterpret-cast",
    "one-shot-bufferize",
    "promote-buffers-to-stack",
    "scalarize-single-element-tensor-return",
    "symbol-privatize",
    "tosa-to-arith",
    "tosa-to-linalg-named",
    "tosa-to-tensor",
};

#define SPACE " \t\r\n"
#define refuse(...)                                                                                \
  report_error("mlgoc", "--pass-pipeline is not LLVM's MLGO pipeline: " __VA_ARGS__)

static bool is(Span span, const char *word) {
  return strlen(word) == (size_t)span.length && memcmp(span.text, word, span.length) == 0;
}

static bool accept(const char **cursor, char expected) {
  *cursor += strspn(*cursor, SPACE);
  bool found = **cursor == expected;
  *cursor += found;
  return found;
}

static Span take_word(const char **cursor, const char *delimiters) {
  *cursor += strspn(*cursor, SPACE);
  Span word = {*cursor, (int)strcspn(*cursor, delimiters)};
  *cursor += word.length;
  return word;
}

/* Reads `{key=value ...}`, if it is there, and keeps the value of one key. */
static bool read_options(const char **cursor, const char *wanted_key, Span *wanted_value) {
  if (!accept(cursor, '{'))
    return true;
  while (!accept(cursor, '}')) {
    Span key = take_word(cursor, "={}" SPACE);
    if (key.length == 0)
      return refuse("expected an option or '}' at '%.20s'", *cursor);
    Span value = accept(cursor, '=') ? take_word(cursor, "{}" SPACE) : (Span){"", 0};
    if (wanted_key && is(key, wanted_key))
      *wanted_value = value;
  }
  return true;
}

static bool read_pass(const char **cursor, Span name, Findings *findings) {
  if (is(name, "wrap-emitc-func-in-class"))
    return read_options(cursor, "class-name-format", &findings->class_name);
  if (is(name, "mlgo-add-reflection-map"))
    return read_options(cursor, "included-field-attrs", &findings->field_attributes);
  bool is_known = is(name, "tosa-to-linalg");
  findings->lowers_tosa |= is_known;
  for (size_t i = 0; i < sizeof intermediate_passes / sizeof *intermediate_passes; i++)
    is_known |= is(name, intermediate_passes[i]);
  if (!is_known)
    return refuse("that has no pass '%.*s'; to run passes of your choice, use mlir-opt",
                  name.length, name.text);
  return read_options(cursor, NULL, NULL);
}

/* Reads `(pass, ...)`. The module's list may hold lists for its functions. */
static bool read_list(const char **cursor, bool is_module, Findings *findings) {
  if (!accept(cursor, '('))
    return refuse("expected '(' at '%.20s'", *cursor);
  do {
    Span name = take_word(cursor, "(){}," SPACE);
    if (name.length == 0)
      return refuse("expected a pass at '%.20s'", *cursor);
    bool ok = is_module && is(name, "func.func") ? read_list(cursor, false, findings)
                                                 : read_pass(cursor, name, findings);
    if (!ok)
      return false;
  } while (accept(cursor, ','));
  return accept(cursor, ')') || refuse("expected ',' or ')' at '%.20s'", *cursor);
}

static bool read_pipeline(const char *cursor, Findings *findings) {
  if (!is(take_word(&cursor, "(" SPACE), "builtin.module"))
    return refuse("it does not start with builtin.module(");
  if (!read_list(&cursor, true, findings))
    return false;
  if (cursor[strspn(cursor, SPACE)])
    return refuse("'%.20s' follows its end", cursor);
  if (!findings->lowers_tosa)
    return refuse("it lacks tosa-to-linalg");
  if (findings->class_name.length == 0)
    return refuse("it lacks wrap-emitc-func-in-class{class-name-format=NAME}");
  if (!is(findings->field_attributes, "tf_saved_model.index_path"))
    return refuse(
        "it lacks mlgo-add-reflection-map{included-field-attrs=tf_saved_model.index_path}");
  return true;
}

char *llvm_pipeline_class_name(const char *pipeline) {
  Findings findings = {.class_name = {"", 0}, .field_attributes = {"", 0}};
  if (!read_pipeline(pipeline, &findings))
    return NULL;
  char *name = calloc(findings.class_name.length + 1, 1);
  return name ? memcpy(name, findings.class_name.text, findings.class_name.length) : NULL;
}
