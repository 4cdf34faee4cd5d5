/* The scales and zero points of quantized inputs and outputs, and the functions that use them. */
#include "emit/emit.h"

static const char *port_stem(Emitter *e, const Port *port) {
  return format(e->c, "%s_%s", get_string(port->buffer, "space"), port->member);
}

const char *scale_name(Emitter *e, const Port *port, const char *what) {
  return format(e->c, "%s_%s_%s%s", e->name, port_stem(e, port), what,
                port->quantization.count > 1 ? "s" : "");
}

static void append_constant(Emitter *e, Text *text, const Port *port, bool of_scales) {
  const Quantization *q = &port->quantization;
  append(e->c, text, "static const %s %s", of_scales ? "float" : "int32_t",
         scale_name(e, port, of_scales ? "scale" : "zero_point"));
  if (q->count > 1)
    append(e->c, text, "[%" PRId64 "]", q->count);
  append(e->c, text, " = %s", q->count > 1 ? "{" : "");
  for (int64_t i = 0; i < q->count; i++)
    append(e->c, text, "%s%s",
           !i      ? ""
           : i % 6 ? ", "
                   : ",\n    ",
           of_scales ? spell_scalar(e, F32, (Scalar){.f = q->scales[i]})
                     : spell_scalar(e, I32, (Scalar){.i = q->zero_points[i]}));
  append(e->c, text, "%s;\n", q->count > 1 ? "}" : "");
}

const char *scale_constants(Emitter *e) {
  Text text = {0};
  for (size_t i = 0; i < port_count(e); i++) {
    const Port *port = port_at(e, i);
    if (!port->quantization.count)
      continue;
    if (!text.count)
      append(e->c, &text, "/* A quantized element stands for (integer - zero point) * scale. */\n");
    if (port->quantization.count > 1)
      append(e->c, &text, "/* One for each index of axis %" PRId64 ". */\n",
             port->quantization.axis);
    append_constant(e, &text, port, true);
    append_constant(e, &text, port, false);
  }
  return text.count ? format(e->c, "%s\n", text.items) : "";
}

static const char *converted(Emitter *e, const Port *port, const char *value, const char *channel) {
  Compilation *c = e->c;
  const char *index = port->quantization.count > 1 ? format(c, "[%s]", channel) : "";
  const char *scale = format(c, "%s%s", scale_name(e, port, "scale"), index);
  const char *zero = format(c, "%s%s", scale_name(e, port, "zero_point"), index);
  const Element element = port->element;
  if (!is_buffer_in(port->buffer, "in"))
    return format(c, "%s((float)((int%d_t)%s - %s), %s)", use(e, PLAIN, "dequantized"),
                  elements[element].bits > 16 ? 64 : 32, value, zero, scale);
  return format(c, "(%s)%s(%s, %s, %s, %d, %s, %" PRId64 ")", elements[element].c_type,
                use(e, PLAIN, "quantized"), value, scale, zero, port->quantization.ties_to_even,
                spell_scalar(e, I64, (Scalar){.i = element_min(element)}), element_max(element));
}

static const char *in_ieee_modes(Emitter *e, const char *statements) {
  return format(e->c, "  const %s callers = %s();\n%s  %s(callers);\n", use(e, PLAIN, "modes"),
                use(e, PLAIN, "use_ieee_modes"), statements, use(e, PLAIN, "restore_modes"));
}

static void add_for_element(Emitter *e, const Port *port, bool is_input) {
  Compilation *c = e->c;
  const bool has_channels = port->quantization.count > 1;
  const char *integer = elements[port->element].c_type, *to = is_input ? integer : "float";
  const char *conversion =
      format(c, "  const %s result = %s;\n", to, converted(e, port, "value", "channel"));
  PUSH(c, e->functions,
       (PublicFunction){.result = to,
                        .suffix =
                            format(c, "%s_%s_float", port_stem(e, port), is_input ? "from" : "to"),
                        .parameters = format(c, "%s value%s", is_input ? "float" : integer,
                                             has_channels ? ", size_t channel" : ""),
                        .arguments = has_channels ? "value, channel" : "value",
                        .body = format(c, "%s  return result;\n", in_ieee_modes(e, conversion))});
}

/* Over the index `i` of each element, or of each in the rows that are used. */
static const char *loop_over(Emitter *e, const Port *port) {
  const int64_t count = count_of(result(port->buffer));
  if (port->open_axis < 0)
    return format(e->c, "  for (size_t i = 0; i != %" PRId64 "; i++)\n", count);
  const int64_t row = stride_of(&port->shape, port->open_axis), rows = e->c->options.max_rows;
  return format(e->c,
                "  const size_t used = (rows < %" PRId64 " ? rows : %" PRId64 ") * %" PRId64 ";\n"
                "  for (size_t at = 0; at != %" PRId64 "; at += %" PRId64 ")\n"
                "  for (size_t i = at; i != at + used; i++)\n",
                rows, rows, row, count, rows * row);
}

static void add_for_tensor(Emitter *e, const Port *port, bool is_input) {
  Compilation *c = e->c;
  const Quantization *q = &port->quantization;
  const char *channel = format(c, "i / %" PRId64 " %% %" PRId64,
                               larger(1, stride_of(&port->shape, (int)q->axis)), q->count);
  const char *place = map_get(&e->places, port->buffer.ptr);
  const char *integer = format(c, "instance->%s[i]", place);
  const char *loop =
      format(c, "%s    %s = %s;\n", loop_over(e, port), is_input ? integer : "values[i]",
             converted(e, port, is_input ? "values[i]" : integer, channel));
  const bool is_open = port->open_axis >= 0;
  PUSH(c, e->functions,
       (PublicFunction){
           .comment = format(c, "Converts %s %s floats: all of it, or one element.", place,
                             is_input ? "from" : "to"),
           .result = "void",
           .suffix = format(c, "%squantize_%s", is_input ? "" : "de", port->member),
           .parameters = format(c, "%s%s_t *instance, %sfloat *values%s", is_input ? "" : "const ",
                                e->name, is_input ? "const " : "", is_open ? ", size_t rows" : ""),
           .arguments = is_open ? "instance, values, rows" : "instance, values",
           .body = in_ieee_modes(e, loop)});
}

void add_conversions(Emitter *e) {
  for (size_t i = 0; i < port_count(e); i++)
    if (port_at(e, i)->quantization.count) {
      add_for_tensor(e, port_at(e, i), i < e->inputs.count);
      add_for_element(e, port_at(e, i), i < e->inputs.count);
    }
}
