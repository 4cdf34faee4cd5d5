/* The steps as a Graphviz graph. A scratch buffer that one step writes is an edge. Any other buffer
   is a node, and constants are left out. */
#include "facts.h"

typedef struct {
  const char *node; /* where the edges to its readers start */
  int writer_count;
  bool is_edge;
  size_t last_reader;
} Buffer;

/* Graphviz reads entities in any label, and gives a backslash meanings of its own. */
static const char *label(Compilation *c, const char *name) {
  return escaped(c, escaped(c, name, "\\", "\\\\%02X"), "\"&", "&#%d;");
}

static void write_buffers(Compilation *c, Text *text, Map *buffers) {
  int count = 0;
  FOR_EACH_OP (op, c->block) {
    if (!is_op(op, "mlgo.buffer"))
      continue;
    Buffer *buffer = map_entry(c, buffers, op.ptr, sizeof *buffer);
    buffer->is_edge = is_buffer_in(op, "scratch") && buffer->writer_count <= 1;
    if (buffer->is_edge)
      continue;
    const char *name = get_string(op, "name");
    buffer->node = format(c, "buffer%d", ++count);
    append(c, text, "  %s [shape=ellipse, label=\"%s\\n%s\"];\n", buffer->node,
           label(c, name ? name : get_string(op, "space")), spell_type(c, op));
  }
}

static void write_step(Compilation *c, Text *text, const Map *buffers, size_t number,
                       const StepFacts *step) {
  const Uses uses = step->uses;
  append(c, text, "  step%zu [label=\"%zu: %s", number, number, step->label);
  if (step->general_because)
    append(c, text, "\\ngeneral: %s\", color=\"red", step->general_because);
  append(c, text, "\", tooltip=\"%s\"];\n", step->layer ? label(c, step->layer) : step->label);
  for (size_t i = 0; i < uses.reads.count; i++) {
    Buffer *buffer = map_get(buffers, uses.reads.items[i].ptr);
    if (buffer->node && buffer->last_reader != number)
      append(c, text, "  %s -> step%zu [label=\"%s\"];\n", buffer->node, number,
             buffer->is_edge ? spell_type(c, uses.reads.items[i]) : "");
    buffer->last_reader = number;
  }
  for (size_t i = 0; i < uses.writes.count; i++) {
    const Buffer *buffer = map_get(buffers, uses.writes.items[i].ptr);
    if (!buffer->is_edge)
      append(c, text, "  step%zu -> %s;\n", number, buffer->node);
  }
}

void write_dot(Compilation *c, Text *text, const Facts *facts) {
  Map buffers = {0};
  for (size_t i = 0; i < facts->steps.count; i++) {
    const Uses uses = facts->steps.items[i].uses;
    for (size_t n = 0; n < uses.writes.count; n++) {
      Buffer *buffer = map_entry(c, &buffers, uses.writes.items[n].ptr, sizeof *buffer);
      buffer->writer_count++;
      buffer->node = format(c, "step%zu", i + 1);
    }
  }
  append(c, text, "digraph model {\n  node [shape=box];\n");
  write_buffers(c, text, &buffers);
  for (size_t i = 0; i < facts->steps.count; i++)
    write_step(c, text, &buffers, i + 1, &facts->steps.items[i]);
  append(c, text, "}\n");
}
