/* What a header shows its user: the banner, the instance and the C++ class. */
#include "emit/emit.h"

#include "ir/interface.h"

#include <ctype.h>
#include <mlgo/version.h>
#include <string.h>

const char *fill_in(Emitter *e, const char *path, const char *const *fields) {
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

static Port port_of(Compilation *c, MlirOperation buffer) {
  const char *type = get_string(buffer, "type");
  const MlirAttribute sizes = get_attribute(buffer, "shape");
  Port port = {.buffer = buffer,
               .element = type ? element_named(type) : element_of(result(buffer)),
               .quantization = quantization_from(c, get_attribute(buffer, "quantization")),
               .open_axis = open_axis(buffer)};
  for (int d = 0; sizes.ptr && d < mlirDenseArrayGetNumElements(sizes); d++)
    append_size(c, &port.shape, get_element(buffer, "shape", d));
  return port;
}

void collect_ports(Emitter *e) {
  Ports *const lists[] = {&e->inputs, &e->outputs, &e->variables};
  const char *const spaces[] = {"in", "out", "state"};
  for (size_t i = 0; i < COUNT_OF(lists); i++) {
    FOR_EACH_OP (op, region_block(e->c->module, 0))
      if (is_buffer_in(op, spaces[i]))
        PUSH(e->c, *lists[i], port_of(e->c, op));
    name_members(e, *lists[i], spaces[i]);
  }
  FOR_EACH_OP (op, region_block(e->c->module, 0))
    if (is_buffer_in(op, "rows"))
      map_put(e->c, &e->places, op.ptr, (void *)"rows");
}

size_t port_count(const Emitter *e) {
  return e->inputs.count + e->outputs.count;
}

const Port *port_at(const Emitter *e, size_t index) {
  return index < e->inputs.count ? &e->inputs.items[index]
                                 : &e->outputs.items[index - e->inputs.count];
}

static void append_port_list(Emitter *e, Text *text, const char *title, Ports ports) {
  append(e->c, text, "\n   %s\n", title);
  for (size_t i = 0; i < ports.count; i++) {
    const Port *port = &ports.items[i];
    append(e->c, text, "     %-40s ", port->member);
    for (int d = 0; d < port->shape.rank; d++)
      append(e->c, text, "%s%" PRId64 " x ", d == port->open_axis ? "up to " : "",
             port->shape.sizes[d]);
    const char *scales = spell_quantization(e->c, &port->quantization);
    append(e->c, text, "%s%s%s\n", elements[port->element].name, *scales ? ", " : "", scales);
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
    append(e->c, text, "    %s %s[%" PRId64 "];\n", elements[ports.items[i].element].c_type,
           ports.items[i].member, larger(1, count_of(result(ports.items[i].buffer))));
  append(e->c, text, "  } %s;\n", space);
}

int scratch_alignment(const Emitter *e) {
  if (e->c->options.reuse_input)
    return 1; /* it starts where the instance does */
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

static int64_t scratch_size(Emitter *e) {
  return get_int(e->c->module, "mlgo.scratch_bytes") + scratch_alignment(e) - 1;
}

/* With --reuse-input, the instance starts with the scratch, and `in` lies inside that. */
static void append_reused_inputs(Emitter *e, Text *text) {
  const int64_t before = get_int(e->c->module, "mlgo.inputs_offset");
  int64_t after = scratch_size(e) - before;
  for (size_t i = 0; i < e->inputs.count; i++)
    after -= bytes_of(result(e->inputs.items[i].buffer));
  if (before)
    append(e->c, text, "  int64_t scratch_before[%" PRId64 "]; /* private */\n", before / 8);
  append_members(e, text, "in", e->inputs);
  append(e->c, text, "  int64_t scratch_after[%" PRId64 "]; /* private */\n",
         larger(1, (after + 7) / 8));
}

static const char *instance_members(Emitter *e) {
  const Options *options = &e->c->options;
  Text text = {0};
  if (options->reuse_input)
    append_reused_inputs(e, &text);
  else
    append_members(e, &text, "in", e->inputs);
  append_members(e, &text, "out", e->outputs);
  append(e->c, &text, "  /* The rest is private. */\n");
  if (e->variables.count)
    append_members(e, &text, "state", e->variables);
  if (options->max_rows)
    append(e->c, &text, "  int32_t rows[1];\n");
  if (!options->reuse_input && !options->external_scratch)
    append(e->c, &text, "  char scratch[%" PRId64 "];\n", scratch_size(e));
  append(e->c, &text, "  char isa[1];\n");
  return text.items;
}

/* One half of <mlgo/model.h>, which defines two types. */
static const char *shared_types(Emitter *e, const char *guard, const char *first,
                                const char *second) {
  const char *half = strstr(embedded_file(e->c, "model.h"), format(e->c, "#define %s", guard));
  const char *types = strstr(half, "typedef");
  const int length = (int)(strstr(types, "\n\n#endif") - types);
  return fill_in(e, "emit/types.in",
                 NAMES("guard", guard, "types", format(e->c, "%.*s", length, types), "first", first,
                       "second", second, NULL));
}

/* LLVM reads the result as int64_t or as float, unchecked, so a scalar is widened to those. */
static const char *cpp_class(Emitter *e) {
  Compilation *c = e->c;
  const Port *port = e->outputs.items;
  const char *type = "void", *statement = "";
  if (e->outputs.count && count_of(result(port->buffer)) == 1) {
    type = elements[port->element].is_float ? "float" : "int64_t";
    statement = returns_half(e)
                    ? format(c, "\n    return %s_mlgo_result(&reflectionMap.instance);", e->name)
                    : format(c, "\n    return reflectionMap.instance.out.%s[0];", port->member);
  }
  const char *name = safe_identifier(c, e->name);
  if (is_among(name, NAMES("main", "std", "llvm", "reflectionMap", "getBufferForName", "tm",
                           "timeval", "timespec", "uint", "ulong", "ushort", NULL)))
    name = format(c, "%s_", name);
  const bool has_scratch = c->options.external_scratch;
  return fill_in(e, "emit/class.in",
                 NAMES("class", name, "result_type", type, "return", statement, "scratch",
                       has_scratch ? format(c, "\n    %s_scratch_t scratch;", e->name) : "",
                       "scratch_argument", has_scratch ? ", &reflectionMap.scratch" : "", NULL));
}

const char *declarations(Emitter *e) {
  Compilation *c = e->c;
  const char *types =
      format(c, "%s%s", shared_types(e, "MLGO_MODEL_TYPES", "mlgo_tensor", "mlgo_model"),
             shared_types(e, "MLGO_MODEL_DETAILS", "mlgo_tensor_details", "mlgo_details"));
  const char *scratch_type =
      c->options.external_scratch
          ? fill_in(e, "emit/scratch.in",
                    NAMES("bytes", format(c, "%" PRId64, scratch_size(e)), NULL))
          : "";
  const char *rows = c->options.max_rows ? format(c, "enum { %s_max_rows = %" PRId64 " };\n\n",
                                                  e->name, c->options.max_rows)
                                         : "";
  const char *text = fill_in(
      e, "emit/declarations.in",
      NAMES("members", instance_members(e), "model_types", types, "scratch_type", scratch_type,
            "constants", format(c, "%s%s", rows, scale_constants(e)), "prototypes", prototypes(e),
            "largest_object", format(c, "%" PRId64, largest_object(e)), "hide_macros",
            for_each_possible_macro(e, "emit/hide_macro.in"), NULL));
  return format(c, "%s\n%s%s", text, cpp_class(e),
                for_each_possible_macro(e, "emit/restore_macro.in"));
}

const char *implementation_begin(Emitter *e) {
  Compilation *c = e->c;
  return format(c, "%s%s", for_each_possible_macro(e, "emit/hide_macro.in"),
                fill_in(e, "emit/implementation_begin.in",
                        NAMES("small", c->options.small ? "1" : "0", "ieee_begin",
                              for_floats(e, "emit/ieee_begin.in"), NULL)));
}

const char *implementation_end(Emitter *e) {
  return format(e->c, "%s%s",
                fill_in(e, "emit/implementation_end.in",
                        NAMES("ieee_end", for_floats(e, "emit/ieee_end.in"), NULL)),
                for_each_possible_macro(e, "emit/restore_macro.in"));
}
