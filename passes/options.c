#include "options.h"

#include "ir/interface.h"
#include "targets.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ROWS = 1 << 24 };

const char implementation_mark[] = "/* The rest of this file is the implementation. */\n";

static MlirAttribute string_attribute(Compilation *c, const char *text) {
  return mlirStringAttrGet(c->context, ref(text));
}

static MlirAttribute parse_name(Compilation *c, const char *name) {
  const char *problem = model_name_problem(name);
  if (problem)
    fail(c, "'%s' cannot name a model: %s", name, problem);
  return string_attribute(c, name);
}

static MlirAttribute parse_target(Compilation *c, const char *name) {
  if (find_target(name))
    return string_attribute(c, name);
  Names names = {0};
  for (size_t i = 0; i < target_count; i++)
    PUSH(c, names, targets[i].name);
  fail(c, "there is no target '%s'; --target takes one of: %s", name, join_names(c, names));
}

/* What follows the last sign, since only an input's name may hold further ones. */
static const char *value_of_pair(const char *pair) {
  const char *equals = strrchr(pair, '=');
  return equals && equals != pair ? equals + 1 : strchr(pair, '\0');
}

static MlirAttribute parse_shape(Compilation *c, const char *pair) {
  LIST(int64_t) sizes = {0};
  for (const char *at = value_of_pair(pair);; at++) {
    const size_t digits = strspn(at, *at == 'N' ? "N" : "0123456789");
    if (!digits || starts_with(at, "NN") || (at[digits] && at[digits] != 'x'))
      fail(c, "--shape takes an input's name and its dimensions, as in audio=1x49x10, not '%s'",
           pair);
    PUSH(c, sizes, *at == 'N' ? OPEN_SIZE : strtoll(at, NULL, 10));
    at += digits;
    if (!*at)
      return mlirDenseI64ArrayGet(c->context, (intptr_t)sizes.count, sizes.items);
  }
}

static MlirAttribute parse_max_rows(Compilation *c, const char *text) {
  const long long rows = strspn(text, "0123456789") == strlen(text) ? strtoll(text, NULL, 10) : 0;
  if (rows < 2 || rows > MOST_ROWS)
    fail(c, "--max-rows takes a number from 2 to %d, not '%s'", MOST_ROWS, text);
  return mlirIntegerAttrGet(mlirIntegerTypeGet(c->context, 64), rows);
}

/* What the number means depends on the input's type, so it stays text. */
static MlirAttribute parse_input_value(Compilation *c, const char *pair) {
  if (!*value_of_pair(pair))
    fail(c, "--input-value takes INPUT=NUMBER, not '%s'", pair);
  return string_attribute(c, value_of_pair(pair));
}

/* Both names may hold signs, so only the model can tell where it splits. */
static MlirAttribute parse_state(Compilation *c, const char *pair) {
  if (!*value_of_pair(pair))
    fail(c, "--state takes OUTPUT=INPUT, not '%s'", pair);
  return string_attribute(c, pair);
}

const Stage *find_stage(Compilation *c, const char *name) {
  for (const Stage *stage = pipeline_stages; stage < pipeline_stages + pipeline_stage_count;
       stage++)
    if (same_text(stage->name, name) || same_text(stage->name, format(c, "mlgo-%s", name)))
      return stage;
  fail(c, "there is no stage '%s'; --list-stages shows them", name);
}

static MlirAttribute parse_rewrite(Compilation *c, const char *name) {
  if (same_text(name, "all"))
    return string_attribute(c, name);
  const Stage *stage = find_stage(c, name);
  if (!stage->is_rewrite)
    fail(c, "'%s' is not a rewrite, so it cannot be disabled", name);
  return string_attribute(c, stage->name);
}

bool is_disabled(const Compilation *c, const Stage *stage) {
  return stage->is_rewrite && (find_name(c->options.disabled, "all") >= 0 ||
                               find_name(c->options.disabled, stage->name) >= 0);
}

#define FIELD(name) "mlgo." #name, offsetof(Options, name)

const OptionInfo option_table[] = {
    {"name", "name", FIELD(name), OPTION_TEXT, "NAME",
     "prefix of the header's types and functions (default: MODEL's stem)", parse_name},
    {"target", "target", FIELD(target), OPTION_TEXT, "TARGET",
     "write code for one family of processors (default: for any)", parse_target},
    {"entry", "entry", FIELD(entry), OPTION_TEXT, "FUNCTION",
     "which of several public functions to compile", NULL},
    {"shape", "shapes", FIELD(shapes), OPTION_KEYED, "INPUT=1x49x10",
     "pin an input's dynamic dimensions; may be repeated", parse_shape},
    {"max-rows", "max-rows", FIELD(max_rows), OPTION_NUMBER, "NUMBER",
     "leave each dynamic leading dimension, and each N in a --shape, open\nup to NUMBER, to be "
     "given at run time",
     parse_max_rows},
    {"output-tensor", "output-tensors", FIELD(outputs), OPTION_LIST, "NAME",
     "keep only the results so named; may be repeated", NULL},
    {"state", "state", FIELD(states), OPTION_LIST, "OUTPUT=INPUT",
     "feed a result back to an input of the next run; may be repeated", parse_state},
    {"input-value", "input-values", FIELD(input_values), OPTION_KEYED, "INPUT=7",
     "make an input a constant; may be repeated", parse_input_value},
    {"optimize", "small", FIELD(small), OPTION_CHOICE, "speed|size",
     "size gives up some speed for less code and data (default: speed)", NULL},
    {"arithmetic", "unfused", FIELD(unfused), OPTION_CHOICE, "fused|unfused",
     "unfused rounds each product in a layer before adding it, which is\n"
     "far faster without a fused multiply-add (default: fused)",
     NULL},
    {"convolution", "direct-convolution", FIELD(direct_convolution), OPTION_CHOICE, "fast|direct",
     "direct sums a float convolution product by product, without\n"
     "Winograd's method (default: fast)",
     NULL},
    {"scratch", "external-scratch", FIELD(external_scratch), OPTION_CHOICE, "internal|external",
     "external leaves it out of the instance, and each run is given it\n"
     "(default: internal)",
     NULL},
    {"reuse-input", "reuse-input", FIELD(reuse_input), OPTION_FLAG, NULL,
     "let a run overwrite the inputs, for a smaller instance", NULL},
    {"disable", "disable", FIELD(disabled), OPTION_LIST, "REWRITE,...",
     "skip these rewrites, or all", parse_rewrite},
    {NULL, "source", FIELD(as_source), OPTION_FLAG, NULL, "write a source file, not a header",
     NULL},
    {NULL, "no-guard", FIELD(no_guard), OPTION_FLAG, NULL, "write no include guard", NULL},
};

const size_t option_count = COUNT_OF(option_table);

const OptionInfo *find_option(const char *name) {
  for (size_t i = 0; i < option_count; i++)
    if (same_text(option_table[i].in_pipeline, name))
      return &option_table[i];
  return NULL;
}

static bool parse_choice(Compilation *c, Setting setting) {
  const char *words = setting.option->value, *yes = strchr(words, '|') + 1;
  const char *no = format(c, "%.*s", (int)(yes - 1 - words), words);
  if (!same_text(setting.value, no) && !same_text(setting.value, yes))
    fail(c, "--%s takes %s or %s, not '%s'", setting.option->flag, no, yes, setting.value);
  return same_text(setting.value, yes);
}

static MlirAttribute parse_value(Compilation *c, Setting setting) {
  if (setting.option->parse)
    return setting.option->parse(c, setting.value);
  if (!*setting.value)
    fail(c, "--%s needs a name", setting.option->flag);
  return string_attribute(c, setting.value);
}

/* The IR may have been written by hand, so an attribute can be of any kind. */
static MlirAttribute recorded(Compilation *c, const OptionInfo *option) {
  static bool (*const is_of_kind[])(MlirAttribute) = {
      [OPTION_FLAG] = mlirAttributeIsAInteger,   [OPTION_CHOICE] = mlirAttributeIsAInteger,
      [OPTION_NUMBER] = mlirAttributeIsAInteger, [OPTION_TEXT] = mlirAttributeIsAString,
      [OPTION_LIST] = mlirAttributeIsAArray,     [OPTION_KEYED] = mlirAttributeIsADictionary};
  const MlirAttribute attribute = get_attribute(c->module, option->attribute);
  if (attribute.ptr && !is_of_kind[option->kind](attribute))
    fail(c, "the module's attribute '%s' is of the wrong kind", option->attribute);
  return attribute;
}

static Names recorded_list(Compilation *c, const OptionInfo *option) {
  const MlirAttribute array = recorded(c, option);
  Names names = {0};
  for (intptr_t i = 0; array.ptr && i < mlirArrayAttrGetNumElements(array); i++) {
    const char *name = string_value(mlirArrayAttrGetElement(array, i));
    if (!name)
      fail(c, "the module's attribute '%s' holds something other than strings", option->attribute);
    PUSH(c, names, name);
  }
  return names;
}

void record_setting(Compilation *c, Setting setting) {
  const OptionInfo *option = setting.option;
  if (option->kind == OPTION_FLAG || option->kind == OPTION_CHOICE) {
    set_int(c->module, option->attribute, option->kind == OPTION_FLAG || parse_choice(c, setting));
    return;
  }
  MlirAttribute value = parse_value(c, setting);
  if (option->kind == OPTION_LIST) {
    Names names = recorded_list(c, option);
    PUSH(c, names, string_value(value));
    set_strings(c, c->module, option->attribute, names.count, names.items);
    return;
  }
  if (option->kind == OPTION_KEYED) {
    const int length = (int)(value_of_pair(setting.value) - 1 - setting.value);
    value = with_entry(c, recorded(c, option), format(c, "%.*s", length, setting.value), value);
  }
  set_attribute(c->module, option->attribute, value);
}

typedef struct {
  const Setting *items;
  size_t count;
} Settings;

static bool record_settings(Compilation *c, const void *data) {
  const Settings *settings = data;
  for (size_t i = 0; i < settings->count; i++)
    record_setting(c, settings->items[i]);
  return true;
}

bool configure_module(MlirOperation module, const Setting *settings, size_t count) {
  return compilation_run_with(module, record_settings, &(Settings){settings, count});
}

void unconfigure_module(MlirOperation module) {
  for (size_t i = 0; i < option_count; i++)
    mlirOperationRemoveAttributeByName(module, ref(option_table[i].attribute));
}

void read_options(Compilation *c) {
  for (const OptionInfo *option = option_table; option < option_table + option_count; option++) {
    void *field = (char *)&c->options + option->field;
    const MlirAttribute attribute = recorded(c, option);
    if (option->kind == OPTION_TEXT)
      *(const char **)field = string_value(attribute);
    else if (option->kind == OPTION_LIST)
      *(Names *)field = recorded_list(c, option);
    else if (option->kind == OPTION_KEYED)
      *(MlirAttribute *)field = attribute;
    else if (option->kind == OPTION_NUMBER)
      *(int64_t *)field = get_int(c->module, option->attribute);
    else
      *(bool *)field = get_int(c->module, option->attribute);
  }
  if (c->options.target)
    parse_target(c, c->options.target);
  if (c->options.max_rows)
    parse_max_rows(c, format(c, "%" PRId64, c->options.max_rows));
  if (c->options.reuse_input && c->options.external_scratch)
    fail(c, "--reuse-input puts the inputs in the scratch, so that cannot be external; to share "
            "memory, put whole instances in a union");
}
