/* If, Loop and Scan. */
#include "read/onnx/model.h"

enum { MAX_UNROLLED_STEPS = 2048 };

static ValueList part_of(ValueList list, size_t from, size_t to) {
  return (ValueList){from ? list.items + from : list.items, to - from, 0};
}

static ValueList joined(Reader *r, ValueList a, ValueList b) {
  const size_t count = a.count + b.count;
  const ValueList both = {NEW(r->c, Value, count), count, count};
  for (size_t i = 0; i < a.count; i++)
    both.items[i] = a.items[i];
  for (size_t i = 0; i < b.count; i++)
    both.items[a.count + i] = b.items[i];
  return both;
}

ValueList plain_tensors(OnnxNode *n, ValueList values) {
  need_readable(values);
  for (size_t i = 0; i < values.count; i++)
    expect(n->r, !collection_of(model_of(n), values.items[i]) && !narrow_type(n, values.items[i]),
           "it passes on a sequence, an optional or a narrow type in a way that depends on the "
           "model's inputs; pin such an input with --input-value");
  return values;
}

static ValueList read_side(OnnxNode *n, bool is_taken) {
  const Attribute *then = graph_attribute(n, "then_branch");
  const Attribute *otherwise = graph_attribute(n, "else_branch");
  return read_subgraph(n, is_taken ? then : otherwise, (ValueList){0});
}

static ValueList read_then(void *n, ValueList none) {
  (void)none;
  return plain_tensors(n, read_side(n, true));
}

static ValueList read_else(void *n, ValueList none) {
  (void)none;
  return plain_tensors(n, read_side(n, false));
}

static Value as_condition(Value x) {
  expect(x->r, x->element == I1 && size_of(x) == 1, "its condition must be one bool");
  return reshape(x, SCALAR_SHAPE);
}

static bool is_always(Value condition, bool truth) {
  return condition->is_constant && (integer_of(condition, "its condition") != 0) == truth;
}

static void read_if(OnnxNode *n) {
  const Value condition = as_condition(onnx_input(n, 0));
  onnx_outputs(n, condition->is_constant ? read_side(n, is_always(condition, true))
                                         : branch(condition, read_then, read_else, n));
}

/* A Loop's state is the number of the step, whether to go on, and then the model's own values. */
enum { COUNTER, CONDITION, CARRIED };

typedef struct {
  OnnxNode *n;
  const Attribute *body;
  Value limit; /* may be absent */
  ValueList initial;
  size_t sequence_count;
} Loop;

/* The next state, and then an element for each sequence. */
static ValueList take_step(const Loop *loop, ValueList state) {
  OnnxNode *n = loop->n;
  const ValueList results = read_subgraph(n, loop->body, state);
  need_readable(results);
  plain_tensors(n, part_of(results, 0, 1));
  plain_tensors(n, part_of(results, state.count - 1, results.count));
  const Value next = with_scalar(ADD, state.items[COUNTER], 1);
  return joined(n->r, VALUE_LIST(next, as_condition(results.items[0])),
                part_of(results, 1, results.count));
}

static int64_t known_limit(const Loop *loop) {
  return loop->limit ? larger(integer_of(loop->limit, "its trip count"), 0) : INT64_MAX;
}

static ValueList counted_step(void *context, ValueList arguments) {
  const Loop *loop = context;
  OnnxNode *n = loop->n;
  const ValueList state = joined(n->r, arguments, (ValueList){0});
  state.items[CONDITION] = loop->initial.items[CONDITION];
  note_counter(model_of(n), state.items[COUNTER], known_limit(loop));
  const ValueList next = plain_tensors(n, take_step(loop, state));
  expect(n->r, is_always(next.items[CONDITION], true), "it may end early");
  return next;
}

static void read_counted(void *context) {
  const Loop *loop = context;
  OnnxNode *n = loop->n;
  const ValueList results = scan(n->r, known_limit(loop), false, plain_tensors(n, loop->initial),
                                 (ValueList){0}, counted_step, context);
  onnx_outputs(n, part_of(results, CARRIED, results.count));
}

static ValueList goes_on(void *context, ValueList state) {
  const Loop *loop = context;
  Value condition = state.items[CONDITION];
  if (loop->limit)
    condition = binary(AND, condition, binary(LESS, state.items[COUNTER], loop->limit));
  return joined(loop->n->r, VALUE_LIST(condition), (ValueList){0});
}

static ValueList while_step(void *context, ValueList state) {
  const Loop *loop = context;
  return plain_tensors(loop->n, part_of(take_step(loop, state), 0, state.count));
}

/* For the sequences, whose length would depend on the data. */
static Value unknown_length(const Loop *loop) {
  const Node *node = &loop->n->node;
  return unreadable(node->r, node->kind, node->name,
                    "the length of its scan outputs depends on the data, and mlgoc fixes every "
                    "shape; give it a constant trip count, or pin one with --input-value");
}

static void read_while(void *context) {
  const Loop *loop = context;
  OnnxNode *n = loop->n;
  const ValueList state =
      repeat_while(n->r, plain_tensors(n, loop->initial), goes_on, while_step, context);
  ValueList results = joined(n->r, part_of(state, CARRIED, state.count), (ValueList){0});
  for (size_t i = 0; i < loop->sequence_count; i++)
    PUSH(n->r->c, results, unknown_length(loop));
  onnx_outputs(n, results);
}

/* For a body that changes shapes, builds a sequence, or needs its step as a constant. */
static void read_unrolled(void *context) {
  const Loop *loop = context;
  OnnxNode *n = loop->n;
  ValueList state = loop->initial, *sequences = NEW(n->r->c, ValueList, loop->sequence_count);
  const int64_t limit = known_limit(loop);
  for (int64_t step = 0; step < limit && !is_always(state.items[CONDITION], false); step++) {
    expect(n->r, state.items[CONDITION]->is_constant,
           "its body needs to be unrolled, but when it ends depends on the model's inputs");
    expect(n->r, step < MAX_UNROLLED_STEPS,
           "its body needs to be unrolled, and it takes more than the limit of %d steps",
           MAX_UNROLLED_STEPS);
    const ValueList next = take_step(loop, state);
    for (size_t i = 0; i < loop->sequence_count; i++)
      PUSH(n->r->c, sequences[i], next.items[state.count + i]);
    state = part_of(next, 0, state.count);
    state.items[COUNTER] = integer_scalar(n->r, I64, step + 1);
  }
  ValueList results = joined(n->r, part_of(state, CARRIED, state.count), (ValueList){0});
  for (size_t i = 0; i < loop->sequence_count; i++)
    PUSH(n->r->c, results, stack(sequences[i], 0));
  onnx_outputs(n, results);
}

static bool are_known_integers(ValueList values) {
  for (size_t i = 0; i < values.count; i++)
    if (!values.items[i]->is_constant || is_float(values.items[i]) ||
        size_of(values.items[i]) > MAX_RANK)
      return false;
  return true;
}

/* A loop that works out a shape must leave a constant. */
static void read_constant_loop(void *context) {
  const Loop *loop = context;
  expect(loop->n->r, are_known_integers(take_step(loop, loop->initial)), "it needs the inputs");
  read_unrolled(context);
}

static bool try_loop(Loop *loop, void (*read)(void *)) {
  Model *model = model_of(loop->n);
  model->unrollable_loops++;
  const bool is_read = try_reading(model->r, read, loop);
  model->unrollable_loops--;
  return is_read;
}

static void read_loop(OnnxNode *n) {
  Reader *r = n->r;
  const Value limit = optional_input(n, 0), given = optional_input(n, 1);
  const Value condition = given ? as_condition(given) : integer_scalar(r, I1, 1);
  Loop loop = {.n = n,
               .body = graph_attribute(n, "body"),
               .limit = limit ? cast(reshape(limit, SCALAR_SHAPE), I64) : NULL,
               .initial = joined(r, VALUE_LIST(integer_scalar(r, I64, 0), condition),
                                 any_inputs_from(n, CARRIED))};
  const size_t result_count = loop.body->proto->g->n_output;
  expect(r, result_count + 1 >= loop.initial.count, "its body has too few results");
  expect(r, limit || given, "it has neither a trip count nor a condition, so it never ends");
  loop.sequence_count = result_count + 1 - loop.initial.count;
  if (!condition->is_constant || (limit && !limit->is_constant)) {
    read_while(&loop);
    return;
  }
  if (is_always(condition, false))
    loop.limit = loop.initial.items[COUNTER];
  if (are_known_integers(loop.initial) && try_reading(r, read_constant_loop, &loop))
    return;
  if (known_limit(&loop) <= INT32_MAX && try_loop(&loop, read_counted))
    return;
  /* Only unrolling can find how long sequences are, and without any it is the last resort. */
  if (loop.sequence_count ? try_reading(r, read_unrolled, &loop) : try_loop(&loop, read_while))
    return;
  (loop.sequence_count ? read_while : read_unrolled)(&loop);
}

typedef struct {
  OnnxNode *n;
  const Attribute *body;
  size_t state_count;
  Integers input_axes, input_directions, output_axes, output_directions;
} Scan;

static int64_t setting(Reader *r, Integers settings, size_t index, size_t count) {
  expect(r, !settings.count || settings.count == count,
         "it lists %zu axes or directions for %zu sequences", settings.count, count);
  return settings.count ? settings.items[index] : 0;
}

static Value in_direction(Value x, int64_t direction) {
  expect(x->r, direction == 0 || direction == 1, "its directions must be 0 or 1");
  return direction ? reverse(x, 0) : x;
}

static ValueList scan_step(void *context, ValueList arguments) {
  const Scan *s = context;
  const ValueList results = plain_tensors(s->n, read_subgraph(s->n, s->body, arguments));
  expect(s->n->r, results.count >= s->state_count, "its body has too few results");
  return results;
}

static ValueList scan_inputs(void *context, ValueList inputs) {
  const Scan *s = context;
  Reader *r = s->n->r;
  const size_t count = inputs.count - s->state_count;
  const ValueList sequences = {NEW(r->c, Value, count), count, count};
  for (size_t i = 0; i < count; i++) {
    const Value x =
        move_axis(inputs.items[s->state_count + i], setting(r, s->input_axes, i, count), 0);
    sequences.items[i] = in_direction(x, setting(r, s->input_directions, i, count));
  }
  const ValueList results = scan(r, dim(sequences.items[0], 0), false,
                                 part_of(inputs, 0, s->state_count), sequences, scan_step, context);
  const ValueList outputs = part_of(results, s->state_count, results.count);
  for (size_t i = 0; i < outputs.count; i++)
    outputs.items[i] = move_axis(
        in_direction(outputs.items[i], setting(r, s->output_directions, i, outputs.count)), 0,
        setting(r, s->output_axes, i, outputs.count));
  return results;
}

/* In opset 8, every tensor has a batch axis first. */
static void read_scan(OnnxNode *n) {
  const bool is_batched = n->opset < 9;
  const ValueList inputs = onnx_inputs_from(n, is_batched);
  const int64_t count = required_int(n, "num_scan_inputs");
  expect(n->r, count > 0 && (size_t)count <= inputs.count, "its num_scan_inputs is out of range");
  Scan s = {n,
            graph_attribute(n, "body"),
            inputs.count - (size_t)count,
            ints_attribute(n, "scan_input_axes"),
            ints_attribute(n, is_batched ? "directions" : "scan_input_directions"),
            ints_attribute(n, "scan_output_axes"),
            ints_attribute(n, "scan_output_directions")};
  onnx_outputs(n, is_batched ? scan(n->r, dim(inputs.items[0], 0), false, (ValueList){0}, inputs,
                                    scan_inputs, &s)
                             : scan_inputs(&s, inputs));
}

const OnnxOperator onnx_control[] = {
    {"If", 1, read_if, 0, 0},
    {"Loop", 1, read_loop, 0, 0},
    {"Scan", 8, read_scan, 0, 0},
    {0},
};
