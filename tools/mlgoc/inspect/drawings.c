/* The page's two pictures. The classes of their shapes are in html.c. */
#include "facts.h"
#include <math.h>

enum { LANE_WIDTH = 14, MOST_LANES = 16, MOST_WRITERS = 32 };
enum { PLOT_LEFT = 84, PLOT_TOP = 10, PLOT_WIDTH = 1080, PLOT_HEIGHT = 280 };

const char *kind_of_step(const StepFacts *step) {
  return step->general_because          ? "general"
         : step->multiply_adds          ? "layer"
         : is_op(step->op, "mlgo.loop") ? "loop"
                                        : "other";
}

/* A row of the graph. It keeps its lane down to the last row that reads it. */
typedef struct Node {
  const char *kind;
  LIST(struct Node *) sources;
  int64_t row, last_reader, lane;
} Node;

/* The nodes that wrote what a buffer holds. Several may each write a part. */
typedef struct {
  LIST(Node *) nodes;
  bool is_read;
} Writers;

static void connect(Compilation *c, Map *writers, Node *node, Uses uses) {
  for (size_t i = 0; i < uses.reads.count; i++) {
    Writers *of = map_entry(c, writers, uses.reads.items[i].ptr, sizeof *of);
    of->is_read = true;
    for (size_t n = 0; n < of->nodes.count; n++)
      if (of->nodes.items[n]->last_reader != node->row) {
        of->nodes.items[n]->last_reader = node->row;
        PUSH(c, node->sources, of->nodes.items[n]);
      }
  }
  for (size_t i = 0; i < uses.writes.count; i++) {
    Writers *of = map_entry(c, writers, uses.writes.items[i].ptr, sizeof *of);
    of->nodes.count = of->is_read ? 0 : (size_t)smaller((int64_t)of->nodes.count, MOST_WRITERS - 1);
    of->is_read = false;
    PUSH(c, of->nodes, node);
  }
}

static Node *list_nodes(Compilation *c, const Facts *facts, size_t count) {
  Node *nodes = NEW(c, Node, count);
  Map writers = {0};
  for (size_t row = 0; row < count; row++) {
    const size_t step = row - facts->inputs.count;
    Uses uses = {0};
    nodes[row] = (Node){.kind = "port", .row = (int64_t)row};
    if (row < facts->inputs.count) {
      PUSH(c, uses.writes, facts->inputs.items[row]);
    } else if (step < facts->steps.count) {
      uses = facts->steps.items[step].uses;
      nodes[row].kind = kind_of_step(&facts->steps.items[step]);
    } else {
      PUSH(c, uses.reads, facts->outputs.items[step - facts->steps.count]);
    }
    connect(c, &writers, &nodes[row], uses);
  }
  return nodes;
}

/* Each node takes the first free lane, or else shares the one that is free soonest. */
static int64_t assign_lanes(Node *nodes, size_t count) {
  int64_t taken_until[MOST_LANES] = {0}, used = 1;
  for (Node *node = nodes; node < nodes + count; node++) {
    for (int64_t lane = 0; lane < MOST_LANES && taken_until[node->lane] > node->row; lane++)
      node->lane = taken_until[lane] < taken_until[node->lane] ? lane : node->lane;
    taken_until[node->lane] = larger(taken_until[node->lane], node->last_reader);
    used = larger(used, node->lane + 1);
  }
  return used;
}

static int64_t x_of(const Node *node) {
  return node->lane * LANE_WIDTH + LANE_WIDTH / 2;
}

static int64_t y_of(const Node *node) {
  return node->row * ROW_HEIGHT + ROW_HEIGHT / 2;
}

void draw_graph(Compilation *c, Text *text, const Facts *facts) {
  const size_t count = facts->inputs.count + facts->steps.count + facts->outputs.count;
  Node *nodes = list_nodes(c, facts, count);
  append(c, text, "<svg role=\"img\" aria-label=\"graph\" width=\"%" PRId64 "\" height=\"%zu\">\n",
         assign_lanes(nodes, count) * LANE_WIDTH, count * ROW_HEIGHT);
  for (const Node *to = nodes; to < nodes + count; to++)
    for (size_t i = 0; i < to->sources.count; i++) {
      const Node *from = to->sources.items[i];
      append(c, text, "<path d=\"M%" PRId64 " %" PRId64 "V%" PRId64 "q0 %d %" PRId64 " %d\"/>\n",
             x_of(from), y_of(from), y_of(to) - ROW_HEIGHT + 6, ROW_HEIGHT - 6,
             x_of(to) - x_of(from), ROW_HEIGHT - 6);
    }
  for (const Node *node = nodes; node < nodes + count; node++)
    append(c, text, "<circle class=\"%s\" cx=\"%" PRId64 "\" cy=\"%" PRId64 "\" r=\"4.5\"/>\n",
           node->kind, x_of(node), y_of(node));
  append(c, text, "</svg>\n");
}

/* 1, 2 or 5 times a power of ten, and no more than `most` of them in `range`. */
static int64_t tick_for(int64_t range, int64_t most) {
  int64_t tick = 1;
  for (int turn = 0; range / tick > most; turn++)
    tick = turn % 3 == 1 ? tick / 2 * 5 : tick * 2;
  return tick;
}

typedef struct {
  double step, byte; /* their sizes in the picture */
} Scale;

static void draw_axes(Compilation *c, Text *text, const Facts *facts, Scale scale) {
  const int64_t steps = (int64_t)facts->steps.count, bottom = PLOT_TOP + PLOT_HEIGHT;
  for (int64_t at = 0; at <= facts->scratch_bytes; at += tick_for(facts->scratch_bytes, 6)) {
    const double y = (double)bottom - (double)at * scale.byte;
    append(c, text,
           "<line x1=\"%d\" x2=\"%d\" y1=\"%.1f\" y2=\"%.1f\"/>"
           "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>\n",
           PLOT_LEFT, PLOT_LEFT + PLOT_WIDTH, y, y, PLOT_LEFT - 8, y + 4,
           at ? with_commas(c, at) : "0 bytes");
  }
  append(c, text, "<text x=\"%d\" y=\"%" PRId64 "\" text-anchor=\"end\">step</text>\n",
         PLOT_LEFT - 8, bottom + 20);
  const int64_t tick = tick_for(steps, 25);
  for (int64_t step = tick; step <= steps; step += tick)
    append(c, text,
           "<text x=\"%.1f\" y=\"%" PRId64 "\" text-anchor=\"middle\">%" PRId64 "</text>\n",
           PLOT_LEFT + ((double)step - 0.5) * scale.step, bottom + 20, step);
}

static void draw_buffer(Compilation *c, Text *text, const Facts *facts, Scale scale,
                        MlirOperation buffer, int64_t offset) {
  const int64_t first = smaller(get_element(buffer, "lives", 0), (int64_t)facts->steps.count);
  const int64_t last = larger(first, get_element(buffer, "lives", 1));
  const int64_t bytes = bytes_of(result(buffer));
  const char *name = get_string(buffer, "name");
  const StepFacts *step = first ? &facts->steps.items[first - 1] : NULL;
  append(c, text,
         "<a href=\"#step%" PRId64 "\"><rect class=\"%s\" x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" "
         "height=\"%.2f\"><title>%s\n%s, %s bytes at %s\nsteps %" PRId64 " to %" PRId64
         "</title></rect></a>\n",
         first, name || !step ? "port" : kind_of_step(step),
         PLOT_LEFT + (double)larger(first - 1, 0) * scale.step,
         PLOT_TOP + PLOT_HEIGHT - (double)(offset + bytes) * scale.byte,
         (double)(last - first + 1) * scale.step, fmax((double)bytes * scale.byte, 0.1),
         as_html(c, name || !step ? name : step->label), spell_type(c, buffer),
         with_commas(c, bytes), with_commas(c, offset), first, last);
}

void draw_memory(Compilation *c, Text *text, const Facts *facts) {
  const Scale scale = {PLOT_WIDTH / (double)larger(1, (int64_t)facts->steps.count),
                       PLOT_HEIGHT / (double)facts->scratch_bytes};
  append(c, text, "<svg role=\"img\" aria-label=\"memory plan\" viewBox=\"0 0 %d %d\">\n",
         PLOT_LEFT + PLOT_WIDTH + 16, PLOT_TOP + PLOT_HEIGHT + 30);
  draw_axes(c, text, facts, scale);
  int64_t next_input = get_int(c->module, "mlgo.inputs_offset");
  FOR_EACH_OP (op, c->block) {
    if (!is_op(op, "mlgo.buffer") || !get_attribute(op, "lives").ptr)
      continue;
    const bool is_input = is_buffer_in(op, "in");
    draw_buffer(c, text, facts, scale, op, is_input ? next_input : get_int(op, "offset"));
    next_input += is_input ? bytes_of(result(op)) : 0;
  }
  append(c, text, "</svg>\n");
}
