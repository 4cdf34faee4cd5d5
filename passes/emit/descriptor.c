/* The tables that describe a model at run time: for hosts, and for MLGO_TRACE. */
#include "emit/emit.h"

static const char *tensor_details(Emitter *e, const Port *port) {
  const Quantization *q = &port->quantization;
  if (!q->count)
    return format(e->c, "    {0, 0, 0, 0, 0, %d},\n", port->open_axis);
  const char *address = q->count > 1 ? "" : "&";
  return format(e->c, "    {%" PRId64 ", %s%s, %s%s, %" PRId64 ", %d, %d},\n", q->count, address,
                scale_name(e, port, "scale"), address, scale_name(e, port, "zero_point"), q->axis,
                q->ties_to_even, port->open_axis);
}

/* To a host that knows only the descriptor, external scratch is the end of the instance. */
static const char *instance_arguments(Emitter *e) {
  const char *name = e->name;
  return e->c->options.external_scratch
             ? format(e->c, "(%s_t *)instance, (%s_scratch_t *)((char *)instance + sizeof(%s_t))",
                      name, name, name)
             : format(e->c, "(%s_t *)instance", name);
}

const char *descriptor(Emitter *e) {
  Compilation *c = e->c;
  Text sizes = {0}, tensors = {0}, details = {0};
  int size_count = 0;
  for (size_t i = 0; i < port_count(e); i++) {
    const Port *port = port_at(e, i);
    append(c, &tensors, "    {%s, \"%s\", %d, %s_mlgo_sizes + %d, %s(%s_t, %s), %" PRId64 "},\n",
           quoted(c, get_string(port->buffer, "name")), elements[port->element].name,
           port->shape.rank, e->name, size_count, use(e, PLAIN, "offset_of"), e->name,
           (const char *)map_get(&e->places, port->buffer.ptr), bytes_of(result(port->buffer)));
    for (int d = 0; d < port->shape.rank; d++, size_count++)
      append(c, &sizes, "%" PRId64 ", ", port->shape.sizes[d]);
    append(c, &details, "%s", tensor_details(e, port));
  }
  const int64_t rows = c->options.max_rows;
  const char *arguments = instance_arguments(e);
  const char *run_rows =
      rows ? fill_in(e, "emit/run_rows.in", NAMES("arguments", arguments, NULL)) : "";
  const char *more_bytes =
      c->options.external_scratch ? format(c, " + sizeof(%s_scratch_t)", e->name) : "";
  return fill_in(
      e, "emit/descriptor.in",
      NAMES("sizes", text_of(&sizes), "tensors", text_of(&tensors), "details", text_of(&details),
            "input_count", format(c, "%zu", e->inputs.count), "output_count",
            format(c, "%zu", e->outputs.count), "arguments", arguments, "more_bytes", more_bytes,
            "max_rows", format(c, "%" PRId64, rows), "run_rows_any", run_rows, "run_rows",
            rows ? format(c, "%s_mlgo_run_rows_any", e->name) : "0", "overwrites_inputs",
            c->options.reuse_input ? "1" : "0", "same_text", use(e, PLAIN, "same_text"), NULL));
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
