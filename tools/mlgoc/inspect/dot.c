/* The steps as a Graphviz graph. A scratch buffer that one step writes is an edge. Any other buffer
   is a node, and constants are left out. */
#include "facts.h"

typedef struct {
  const char *node; /* where the edges to its readers start */
  int writer_count;
  bool is_edge;
  size_t last_reader;
} Buffer;

typedef struct {
  Operations reads, writes;
} Uses;

/* Graphviz reads entities in any label, and gives a backslash meanings of its own. */
static const char *label(Compilation *c, const char *name) {
  return escaped(c, escaped(c, name, "\\", "\\\\%02X"), "\"&", "&#%d;");
}

static void add_uses(Compilation *c, Uses *uses, Map *written, MlirOperation op) {
  for (int i = 0; i < operand_count(op); i++) {
    const MlirOperation buffer = producer(operand(op, i));
    const Effect effect = operand_info(op, i)->effect;
    if (!is_op(buffer, "mlgo.buffer") || effect == WORKS_IN)
      continue;
    if (effect == READS) {
      PUSH(c, uses->reads, buffer);
    } else if (!map_get(written, buffer.ptr)) {
      map_put(c, written, buffer.ptr, buffer.ptr);
      PUSH(c, uses->writes, buffer);
    }
  }
}

static Uses uses_of(Compilation *c, MlirOperation step) {
  Uses uses = {0};
  Map written = {0};
  add_uses(c, &uses, &written, step);
  if (region_count(step))
    FOR_EACH_OP (op, region_block(step, 0))
      add_uses(c, &uses, &written, op);
  return uses;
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
                       const StepFacts *step, Uses uses) {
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
  Uses *uses = NEW(c, Uses, facts->steps.count);
  for (size_t i = 0; i < facts->steps.count; i++) {
    uses[i] = uses_of(c, facts->steps.items[i].op);
    for (size_t n = 0; n < uses[i].writes.count; n++) {
      Buffer *buffer = map_entry(c, &buffers, uses[i].writes.items[n].ptr, sizeof *buffer);
      buffer->writer_count++;
      buffer->node = format(c, "step%zu", i + 1);
    }
  }
  append(c, text, "digraph model {\n  node [shape=box];\n");
  write_buffers(c, text, &buffers);
  for (size_t i = 0; i < facts->steps.count; i++)
    write_step(c, text, &buffers, i + 1, &facts->steps.items[i], uses[i]);
  append(c, text, "}\n");
}
