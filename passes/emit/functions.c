/* The functions that users call. They are listed once, and printed as prototypes, as definitions,
   and as the two ends of a link between files. */
#include "emit/emit.h"

#include <string.h>

static void add_runs(Emitter *e) {
  Compilation *c = e->c;
  const bool is_external = c->options.external_scratch;
  const char *parameters =
      is_external ? format(c, "%s_t *instance, %s_scratch_t *scratch", e->name, e->name)
                  : format(c, "%s_t *instance", e->name);
  const char *arguments = is_external ? "instance, scratch" : "instance";
  const char *scratch = is_external              ? "scratch->bytes"
                        : c->options.reuse_input ? "(char *)instance"
                                                 : "instance->scratch";
  const char *run = format(c, "  %s_mlgo_run(instance, %s);\n", e->name, scratch);
  PUSH(c, e->functions,
       (PublicFunction){
           c->options.reuse_input ? "Computes `out` from `in`, and overwrites `in`."
                                  : "Computes `out` from `in`, and leaves `in` as it was.",
           "void", "run", parameters, arguments,
           c->options.max_rows
               ? format(c, "  %s_run_rows(%s, %s_max_rows);\n", e->name, arguments, e->name)
               : run});
  if (c->options.max_rows)
    PUSH(c, e->functions,
         (PublicFunction){
             "The same for the first rows alone. Returns 0, or -1 if they are too many.", "int",
             "run_rows", format(c, "%s, size_t rows", parameters), format(c, "%s, rows", arguments),
             format(c,
                    "  if (rows > (size_t)%s_max_rows)\n    return -1;\n"
                    "  instance->rows[0] = (int32_t)rows;\n%s  return 0;\n",
                    e->name, run)});
}

static void add_lookup(Emitter *e, const char *comment, const char *suffix, size_t first,
                       size_t end) {
  PUSH(e->c, e->functions,
       (PublicFunction){comment, "void *", suffix,
                        format(e->c, "%s_t *instance, const char *name", e->name), "instance, name",
                        format(e->c, "  return %s_mlgo_find(instance, name, %zu, %zu);\n", e->name,
                               first, end)});
}

bool returns_half(const Emitter *e) {
  const Port *port = e->outputs.items;
  return e->outputs.count && count_of(result(port->buffer)) == 1 &&
         (port->element == F16 || port->element == BF16);
}

static void add_half_result(Emitter *e) {
  Compilation *c = e->c;
  const Port *port = e->outputs.items;
  PUSH(
      c, e->functions,
      (PublicFunction){"For the C++ class.", "float", "mlgo_result",
                       format(c, "const %s_t *instance", e->name), "instance",
                       format(c, "  return %s((int16_t)instance->out.%s[0]);\n",
                              use(e, PLAIN, format(c, "f32_from_%s", elements[port->element].name)),
                              port->member)});
}

void list_public_functions(Emitter *e) {
  Compilation *c = e->c;
  PUSH(c, e->functions,
       (PublicFunction){"Zeroes the inputs, and sets the initial state.", "void", "init",
                        format(c, "%s_t *instance", e->name), "instance",
                        format(c, "  %s_mlgo_init(instance);\n", e->name)});
  add_runs(e);
  add_lookup(e, "Find a tensor by its name in the model. NULL if there is none.", "input", 0,
             e->inputs.count);
  add_lookup(e, NULL, "output", e->inputs.count, port_count(e));
  PUSH(c, e->functions,
       (PublicFunction){"Every tensor's name, type, shape and offset.",
                        format(c, "const %s_mlgo_model *", e->name), "describe", "void", "",
                        format(c, "  return &%s_mlgo_descriptor;\n", e->name)});
  add_conversions(e);
  if (returns_half(e))
    add_half_result(e);
}

static const char *signature(Emitter *e, const PublicFunction *function, const char *prefix) {
  return format(e->c, "%s%s%s_%s(%s)", function->result, strchr(function->result, '*') ? "" : " ",
                prefix, function->suffix, function->parameters);
}

static const char *with_c_linkage(Emitter *e, const char *text) {
  return format(
      e->c, "#ifdef __cplusplus\nextern \"C\" {\n#endif\n%s#ifdef __cplusplus\n}\n#endif\n", text);
}

const char *prototypes(Emitter *e) {
  Text text = {0};
  for (size_t i = 0; i < e->functions.count; i++) {
    const PublicFunction *function = &e->functions.items[i];
    if (function->comment)
      append(e->c, &text, "/* %s */\n", function->comment);
    append(e->c, &text, "%s%s;\n", e->c->options.as_source ? "" : "static inline ",
           signature(e, function, e->name));
  }
  return e->c->options.as_source ? with_c_linkage(e, text.items) : text.items;
}

const char *definitions(Emitter *e) {
  Text text = {0};
  for (size_t i = 0; i < e->functions.count; i++)
    append(e->c, &text, "%s %s {\n%s}\n\n",
           e->c->options.as_source ? "extern" : use(e, PLAIN, "api"),
           signature(e, &e->functions.items[i], e->name), e->functions.items[i].body);
  return text.items;
}

static const char *forwarders(Emitter *e, const char *from, const char *to) {
  Text text = {0};
  for (size_t i = 0; i < e->functions.count; i++) {
    const PublicFunction *function = &e->functions.items[i];
    append(e->c, &text, "%s_mlgo_linkage %s { %s%s_%s(%s); }\n", e->name,
           signature(e, function, from), same_text(function->result, "void") ? "" : "return ", to,
           function->suffix, function->arguments);
  }
  return text.items;
}

const char *link_to_symbols(Emitter *e, const char *symbols) {
  Text declared = {0};
  for (size_t i = 0; i < e->functions.count; i++)
    append(e->c, &declared, "%s;\n", signature(e, &e->functions.items[i], symbols));
  return fill_in(e, "emit/link_begin.in",
                 NAMES("prototypes", with_c_linkage(e, declared.items), "forwarders",
                       forwarders(e, e->name, symbols), NULL));
}

const char *define_symbols(Emitter *e, const char *symbols) {
  return fill_in(e, "emit/link_end.in", NAMES("forwarders", forwarders(e, symbols, e->name), NULL));
}
