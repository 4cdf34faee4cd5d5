/* Needs folded IR. A quantized addition rescales each input, adds, and rescales again: some
   forty vector instructions. But a function of two bytes can be checked on every input. So this
   looks for integers with clamp((a * A + b * B + C) >> S) equal to it on all 65,536, and uses them
   if found. */
#include "ir/graph.h"
#include "passes.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_NODES = 40, FEWEST_ELEMENTS = 512, MOST_SEARCHES = 256, SEARCH_RADIUS = 2 };

typedef struct {
  const Function *function; /* NULL for an input or a constant */
  int operands[MAX_ARITY];
  Scalar value;
  double slopes[2]; /* against each input, leaving rounding and clamping aside */
} Node;

typedef struct {
  MlirValue inputs[2];
  int input_nodes[2], input_count;
  Node nodes[MOST_NODES]; /* operands first */
  int count, visits;
  bool has_rescale;
} Expression;

typedef struct {
  int64_t factors[2], addend, shift, low, high;
} Line;

static bool is_bound(MlirOperation op) {
  return is_op(op, "mlgo.max_i32") || is_op(op, "mlgo.min_i32");
}

/* Only a guide for the search, so a wrong slope costs time and nothing else. */
static bool find_slopes(Expression *e, Node *node) {
  const char *name = node->function->name;
  const Node *a = &e->nodes[node->operands[0]], *b = &e->nodes[node->operands[1]];
  double gain = 1;
  if (same_text(name, "shift_left_i32")) {
    gain = ldexp(1, (int)(b->value.i & 31));
  } else if (same_text(name, "scale_i32") || same_text(name, "scale_twice_i32")) {
    gain = ldexp((double)b->value.i, -(int)(e->nodes[node->operands[2]].value.i & 63));
    e->has_rescale = true;
  } else if (same_text(name, "mul_f32") || same_text(name, "div_f32")) {
    gain = *name == 'm' ? b->value.f : 1 / (double)b->value.f;
    e->has_rescale = true;
  } else if (!is_among(name,
                       NAMES("keep_i32", "add_i32", "sub_i32", "max_i32", "min_i32", "add_f32",
                             "sub_f32", "f32_from_i32", "small_i32_from_f32", NULL))) {
    return false;
  }
  const int sign = starts_with(name, "add_") - starts_with(name, "sub_");
  for (int i = 0; i < 2; i++)
    node->slopes[i] = gain * a->slopes[i] + sign * b->slopes[i];
  return true;
}

/* The node's number, or -1. An i8 is an input, unless it is the result on its way through clamps.
 */
static int add_node(Expression *e, MlirValue value, bool is_result) {
  const MlirOperation op = producer(value);
  Node node = {0};
  if (++e->visits > MOST_NODES)
    return -1;
  if (get_splat(value, &node.value)) {
    /* A constant needs nothing more. */
  } else if (element_of(value) == I8 && !(is_result && is_bound(op))) {
    if (e->input_count == 2)
      return -1;
    node.slopes[e->input_count] = 1;
    e->input_nodes[e->input_count] = e->count;
    e->inputs[e->input_count++] = value;
  } else {
    node.function = function_of(op);
    if (!node.function || !node.function->evaluate || (!only_user(value).ptr && e->visits > 1))
      return -1;
    for (int i = 0; i < arity(node.function); i++) {
      node.operands[i] = add_node(e, operand(op, i), is_result && is_bound(op));
      if (node.operands[i] < 0)
        return -1;
    }
    if (!find_slopes(e, &node))
      return -1;
  }
  e->nodes[e->count] = node;
  return e->count++;
}

/* Input pair number i is a = i % 256 - 128, b = i / 256 - 128. */
static int pair_count(const Expression *e) {
  return e->input_count == 2 ? 65536 : 256;
}

static int64_t input_of_pair(int pair, int input) {
  return (pair >> 8 * input & 255) - 128;
}

static void evaluate_all(Expression *e, const Node *root, int8_t *results, Line *line) {
  *line = (Line){.low = INT8_MAX, .high = INT8_MIN};
  for (int pair = 0; pair < pair_count(e); pair++) {
    for (int i = 0; i < 2 && i < e->input_count; i++)
      e->nodes[e->input_nodes[i]].value.i = input_of_pair(pair, i);
    for (Node *node = e->nodes; node <= root; node++)
      if (node->function)
        node->value = node->function->evaluate((Scalar[]){e->nodes[node->operands[0]].value,
                                                          e->nodes[node->operands[1]].value,
                                                          e->nodes[node->operands[2]].value});
    results[pair] = (int8_t)root->value.i;
    line->low = smaller(line->low, results[pair]);
    line->high = larger(line->high, results[pair]);
  }
}

/* Each pair narrows the interval that the addend may lie in. */
static bool find_addend(const Expression *e, const int8_t *results, Line *line) {
  const int64_t reach = 128 * (llabs(line->factors[0]) + llabs(line->factors[1]));
  const int64_t unit = (int64_t)1 << line->shift;
  int64_t least = INT32_MIN + reach, most = INT32_MAX - reach;
  for (int pair = 0; pair < pair_count(e) && least <= most; pair++) {
    const int64_t rest = results[pair] * unit - input_of_pair(pair, 0) * line->factors[0] -
                         input_of_pair(pair, 1) * line->factors[1];
    if (results[pair] > line->low)
      least = larger(least, rest);
    if (results[pair] < line->high)
      most = smaller(most, rest + unit - 1);
  }
  line->addend = least;
  return least <= most;
}

static bool find_line(Expression *e, const Node *root, int8_t *results, Line *line) {
  evaluate_all(e, root, results, line);
  const double *slopes = root->slopes;
  const double reach = 256 * (fabs(slopes[0]) + fabs(slopes[1])) + 128;
  if (!(reach < 1 << 20))
    return false;
  /* The finest shift may not fit, depending on the zero points; the one after always does. */
  const int finest = 31 - ilogb(reach), second_radius = e->input_count == 2 ? SEARCH_RADIUS : 0;
  for (line->shift = finest; line->shift >= finest - 1; line->shift--)
    for (int a = -SEARCH_RADIUS; a <= SEARCH_RADIUS; a++)
      for (int b = -second_radius; b <= second_radius; b++) {
        line->factors[0] = llround(ldexp(slopes[0], (int)line->shift)) + a;
        line->factors[1] = llround(ldexp(slopes[1], (int)line->shift)) + b;
        if (find_addend(e, results, line))
          return true;
      }
  return false;
}

static MlirValue build_line(Compilation *c, const Expression *e, const Line *line) {
  MlirValue sum = NO_VALUE;
  for (int i = 0; i < e->input_count; i++) {
    const MlirValue term = call_with_constant(c, "mul_i32", I32, e->inputs[i], line->factors[i]);
    sum = i ? build_call(c, "add_i32", I32, VALUES(sum, term)) : term;
  }
  sum = call_with_constant(c, "add_i32", I32, sum, line->addend);
  sum = call_with_constant(c, "shift_right_i32", I32, sum, line->shift);
  return call_with_constant(c, "min_i32", I8, call_with_constant(c, "max_i32", I32, sum, line->low),
                            line->high);
}

bool linearize_rescales(Compilation *c) {
  const Operations ops = operations_under(c, c->module);
  int8_t *results = NEW(c, int8_t, 65536);
  int searches = 0;
  for (size_t i = 0; i < ops.count && searches < MOST_SEARCHES; i++) {
    const MlirOperation op = ops.items[i];
    if (!is_bound(op) || element_of(result(op)) != I8 || is_bound(only_user(result(op))) ||
        count_of(result(op)) < FEWEST_ELEMENTS)
      continue;
    Expression e = {0};
    Line line;
    const int root = add_node(&e, result(op), true);
    if (root < 0 || !e.has_rescale || !e.input_count)
      continue;
    searches++;
    move_before(c, op);
    if (find_line(&e, &e.nodes[root], results, &line))
      replace(op, build_line(c, &e, &line));
  }
  erase_unused(c);
  return true;
}
