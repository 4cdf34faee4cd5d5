/* What a header shows its user: the banner, the instance, the descriptor and the C++ class. */
#include "emit/emit.h"

#include <ctype.h>
#include <mlgo/version.h>
#include <string.h>

/* Fills in each @key@ of an embedded template. `fields` are keys and values in turn, then NULL. */
static const char *fill_in(Emitter *e, const char *path, const char *const *fields) {
  Text text = {0};
  const char *rest = embedded_file(e->c, path);
  for (const char *open; (open = strchr(rest, '@')); rest = strchr(open + 1, '@') + 1) {
    const char *key = format(e->c, "%.*s", (int)strcspn(open + 1, "@"), open + 1);
    const char *const *field = fields;
    while (*field && !same_text(*field, key))
      field += 2;
    append(e->c, &text, "%.*s%s", (int)(open - rest), rest, *field ? field[1] : e->name);
  }
  append(e->c, &text, "%s", rest);
  return text.items;
}

static bool claim(Compilation *c, Map *taken, const char *name) {
  bool *is_taken = map_entry(c, taken, intern(c, name), sizeof *is_taken);
  const bool was_free = !*is_taken;
  *is_taken = true;
  return was_free;
}

/* Names that are safe as they stand have first pick. */
static void name_members(Emitter *e, Ports ports, const char *space) {
  Compilation *c = e->c;
  Map taken = {0}, last_number = {0};
  for (size_t i = 0; i < ports.count; i++) {
    const char *name = get_string(ports.items[i].buffer, "name");
    if (name && same_text(name, safe_identifier(c, name)) && claim(c, &taken, name))
      ports.items[i].member = name;
  }
  for (size_t i = 0; i < ports.count; i++) {
    Port *port = &ports.items[i];
    const char *name = get_string(port->buffer, "name");
    const char *stem = safe_identifier(c, name ? name : "variable"), *member = stem;
    const char *joint = stem[strlen(stem) - 1] == '_' ? "" : "_";
    int *number = map_entry(c, &last_number, intern(c, stem), sizeof *number);
    while (!port->member && !claim(c, &taken, member))
      member = safe_identifier(c, format(c, "%s%s%d", stem, joint, ++*number + 1));
    port->member = port->member ? port->member : member;
    map_put(c, &e->places, port->buffer.ptr, (void *)format(c, "%s.%s", space, port->member));
  }
}

void collect_ports(Emitter *e) {
  Ports *const lists[] = {&e->inputs, &e->outputs, &e->variables};
  const char *const spaces[] = {"in", "out", "state"};
  for (size_t i = 0; i < COUNT_OF(lists); i++) {
    FOR_EACH_OP (op, region_block(e->c->module, 0))
      if (is_buffer_in(op, spaces[i]))
        PUSH(e->c, *lists[i], (Port){.buffer = op});
    name_members(e, *lists[i], spaces[i]);
  }
}

static Element port_element(const Port *port) {
  const char *type = get_string(port->buffer, "type");
  return type ? element_named(type) : element_of(result(port->buffer));
}

static int port_rank(const Port *port) {
  return (int)mlirDenseArrayGetNumElements(get_attribute(port->buffer, "shape"));
}

static void append_port_list(Emitter *e, Text *text, const char *title, Ports ports) {
  append(e->c, text, "\n   %s\n", title);
  for (size_t i = 0; i < ports.count; i++) {
    const Port *port = &ports.items[i];
    append(e->c, text, "     %-40s ", port->member);
    for (int d = 0; d < port_rank(port); d++)
      append(e->c, text, "%" PRId64 " x ", get_element(port->buffer, "shape", d));
    append(e->c, text, "%s\n", elements[port_element(port)].name);
  }
}

const char *banner(Emitter *e) {
  Text text = {0};
  append(e->c, &text, "/* The model %s, compiled by mlgoc " MLGO_VERSION ". Do not edit.\n",
         e->name);
  append_port_list(e, &text, "inputs", e->inputs);
  append_port_list(e, &text, "outputs", e->outputs);
  append(e->c, &text,
         "\n   constants: %" PRId64 " bytes\n   scratch: %" PRId64
         " bytes\n   peak of live tensors: %" PRId64 " bytes */\n",
         e->constant_bytes, get_int(e->c->module, "mlgo.scratch_bytes"),
         get_int(e->c->module, "mlgo.live_bytes"));
  return text.items;
}

static void append_members(Emitter *e, Text *text, const char *space, Ports ports) {
  append(e->c, text, "  struct {\n%s", ports.count ? "" : "    char none;\n");
  for (size_t i = 0; i < ports.count; i++)
    append(e->c, text, "    %s %s[%" PRId64 "];\n", elements[port_element(&ports.items[i])].c_type,
           ports.items[i].member, larger(1, count_of(result(ports.items[i].buffer))));
  append(e->c, text, "  } %s;\n", space);
}

int scratch_alignment(const Emitter *e) {
  return e->c->options.small || get_int(e->c->module, "mlgo.scratch_bytes") < 64 ? 8 : 64;
}

/* A member such as `Status` may be a macro of a system header. Lower-case ones are few, and
   safe_identifier knows them. */
static const char *for_each_possible_macro(Emitter *e, const char *path) {
  const Ports *const lists[] = {&e->inputs, &e->outputs, &e->variables};
  Text text = {0};
  for (size_t i = 0; i < COUNT_OF(lists); i++)
    for (size_t j = 0; j < lists[i]->count; j++) {
      const char *member = lists[i]->items[j].member;
      if (member && isupper((unsigned char)*member))
        append(e->c, &text, "%s", fill_in(e, path, NAMES("member", member, NULL)));
    }
  return text_of(&text);
}

static const char *for_floats(Emitter *e, const char *path) {
  const char *complaint = "This model needs IEEE arithmetic. Compile the file that includes it "
                          "with -fno-fast-math.";
  return e->uses_floats ? fill_in(e, path, NAMES("complaint", complaint, NULL)) : "";
}

static int64_t largest_object(Emitter *e) {
  int64_t largest = get_int(e->c->module, "mlgo.scratch_bytes");
  FOR_EACH_OP (op, region_block(e->c->module, 0))
    if (is_op(op, "mlgo.buffer"))
      largest = larger(largest, bytes_of(result(op)));
  for (size_t i = 0; i < e->constants.count; i++)
    largest = larger(largest, bytes_of(result(e->constants.items[i])));
  return largest;
}

const char *declarations(Emitter *e) {
  Compilation *c = e->c;
  Text members = {0};
  append_members(e, &members, "in", e->inputs);
  append_members(e, &members, "out", e->outputs);
  append(c, &members, "  /* The rest is private. */\n");
  if (e->variables.count)
    append_members(e, &members, "state", e->variables);
  append(c, &members, "  char scratch[%" PRId64 "];\n  char isa[1];\n",
         get_int(c->module, "mlgo.scratch_bytes") + scratch_alignment(e) - 1);

  const char *types = strstr(embedded_file(c, "model.h"), "typedef");
  const int length = (int)(strstr(types, "\n\n#endif") - types);
  return fill_in(e, "emit/declarations.in",
                 NAMES("members", members.items, "model_types", format(c, "%.*s", length, types),
                       "layer_kinds", format(c, "%" PRId64, get_int(c->module, "mlgo.layer_kinds")),
                       "small", c->options.small ? "1" : "0", "ieee_begin",
                       for_floats(e, "emit/ieee_begin.in"), "largest_object",
                       format(c, "%" PRId64, largest_object(e)), "hide_macros",
                       for_each_possible_macro(e, "emit/hide_macro.in"), NULL));
}

const char *descriptor(Emitter *e) {
  Compilation *c = e->c;
  Text sizes = {0}, tensors = {0};
  int size_count = 0;
  for (size_t i = 0; i < e->inputs.count + e->outputs.count; i++) {
    const Port *port =
        i < e->inputs.count ? &e->inputs.items[i] : &e->outputs.items[i - e->inputs.count];
    append(c, &tensors, "    {%s, \"%s\", %d, %s_mlgo_sizes + %d, %s(%s_t, %s), %" PRId64 "},\n",
           quoted(c, get_string(port->buffer, "name")), elements[port_element(port)].name,
           port_rank(port), e->name, size_count, use(e, PLAIN, "offset_of"), e->name,
           (const char *)map_get(&e->places, port->buffer.ptr), bytes_of(result(port->buffer)));
    for (int d = 0; d < port_rank(port); d++, size_count++)
      append(c, &sizes, "%" PRId64 ", ", get_element(port->buffer, "shape", d));
  }
  return fill_in(e, "emit/descriptor.in",
                 NAMES("sizes", text_of(&sizes), "tensors", text_of(&tensors), "input_count",
                       format(c, "%zu", e->inputs.count), "output_count",
                       format(c, "%zu", e->outputs.count), "same_text", use(e, PLAIN, "same_text"),
                       NULL));
}

const char *trace_hook(Emitter *e) {
  Compilation *c = e->c;
  Text steps = {0};
  for (size_t i = 0; i < e->numbered_steps.count; i++) {
    const MlirValue output = step_output(e->numbered_steps.items[i]);
    const char *member = map_get(&e->places, producer(output).ptr);
    append(c, &steps, "    {\"%s\", \"%s\", %d, %s, %" PRId64 "},\n",
           step_label(c, e->numbered_steps.items[i]), elements[element_of(output)].name, !member,
           member ? format(c, "%s(%s_t, %s)", use(e, PLAIN, "offset_of"), e->name, member)
                  : format(c, "%" PRId64, get_int(producer(output), "offset")),
           count_of(output));
  }
  return fill_in(e, "emit/trace.in", NAMES("steps", text_of(&steps), NULL));
}

/* LLVM reads the result as int64_t or as float, unchecked, so a scalar is widened to those. */
const char *cpp_class(Emitter *e) {
  Compilation *c = e->c;
  const Port *port = e->outputs.items;
  const char *type = "void", *statement = "";
  if (e->outputs.count && count_of(result(port->buffer)) == 1) {
    const Element element = port_element(port);
    const bool is_half = elements[element].is_float && element != F32;
    const char *value = format(c, "reflectionMap.instance.out.%s[0]", port->member);
    if (is_half)
      value = format(c, "%s(static_cast<int16_t>(%s))",
                     use(e, PLAIN, format(c, "f32_from_%s", elements[element].name)), value);
    type = elements[element].is_float ? "float" : "int64_t";
    statement = format(c, "\n    return %s;", value);
  }
  const char *name = safe_identifier(c, e->name);
  if (is_among(name, NAMES("main", "std", "llvm", "reflectionMap", "getBufferForName", "tm",
                           "timeval", "timespec", "uint", "ulong", "ushort", NULL)))
    name = format(c, "%s_", name);
  return fill_in(e, "emit/class.in",
                 NAMES("class", name, "result_type", type, "return", statement, "ieee_end",
                       for_floats(e, "emit/ieee_end.in"), "restore_macros",
                       for_each_possible_macro(e, "emit/restore_macro.in"), NULL));
}
