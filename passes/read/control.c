/* Branches, loops and variables. Empty tensors stay outside them, as TOSA has none. */
#include "read/tosa.h"

#include "ir/interface.h"

static Values held_values(Reader *r, ValueList values) {
  Values held = {0};
  need_readable(values);
  for (size_t i = 0; i < values.count; i++) {
    expect(r, values.items[i], "one of the values that it carries is absent");
    if (size_of(values.items[i]))
      PUSH(r->c, held, ir_of(values.items[i]));
  }
  return held;
}

static void yield(Reader *r, ValueList values) {
  build(r->c, "tosa.yield", held_values(r, values), NO_TYPE);
}

static Types held_types(Reader *r, ValueList values) {
  Types types = {0};
  for (size_t i = 0; i < values.count; i++)
    if (size_of(values.items[i]))
      PUSH(r->c, types, held_type(values.items[i]));
  return types;
}

static ValueList results_like(Reader *r, MlirOperation op, ValueList models) {
  ValueList results = {0};
  intptr_t next = 0;
  for (size_t i = 0; i < models.count; i++) {
    const Value x = models.items[i];
    PUSH(r->c, results,
         size_of(x) ? from_ir(r, mlirOperationGetResult(op, next++), x->element, x->shape) : x);
  }
  return results;
}

static void expect_alike(Reader *r, ValueList a, ValueList b, const char *what) {
  expect(r, a.count == b.count, "%s: %zu tensors against %zu", what, a.count, b.count);
  for (size_t i = 0; i < a.count; i++)
    expect(r,
           a.items[i]->element == b.items[i]->element &&
               same_shape(&a.items[i]->shape, &b.items[i]->shape),
           "%s: %s of %s against %s of %s", what, print_shape(r->c, &a.items[i]->shape),
           elements[a.items[i]->element].name, print_shape(r->c, &b.items[i]->shape),
           elements[b.items[i]->element].name);
}

static Value as_condition(Value x) {
  expect(x->r, x->element == I1 && size_of(x) == 1, "its condition must be one bool");
  return reshape(x, SCALAR_SHAPE);
}

ValueList branch(Value condition, Body then, Body otherwise, void *context) {
  Reader *r = condition->r;
  condition = as_condition(condition);
  if (condition->is_constant)
    return (integer_of(condition, "its condition") ? then : otherwise)(context, (ValueList){0});
  const MlirValue test = ir_of(condition);
  const MlirOperation draft = start_draft(r, 2);
  ValueList sides[2], both = {0};
  for (int side = 0; side < 2; side++) {
    move_to_end(r->c, region_block(draft, side));
    sides[side] = (side ? otherwise : then)(context, (ValueList){0});
    for (size_t i = 0; i < sides[side].count; i++)
      PUSH(r->c, both, sides[side].items[i]);
  }
  need_readable(both);
  for (int side = 0; side < 2; side++) {
    move_to_end(r->c, region_block(draft, side));
    yield(r, sides[side]);
  }
  expect_alike(r, sides[0], sides[1],
               "which branch runs depends on the model's inputs (--input-value can pin one), and "
               "their results differ in shape or type");
  return results_like(
      r, finish_draft(r, draft, "tosa.cond_if", VALUES(test), held_types(r, sides[0])), sides[0]);
}

/* The regions of a loop's draft. */
enum { CONDITION, BODY };

typedef struct {
  Reader *r;
  MlirOperation draft;
  Values initial;
  ValueList arguments[2]; /* by region */
} Loop;

static void carry(Loop *loop, Value x, MlirValue initial) {
  Compilation *c = loop->r->c;
  if (size_of(x))
    PUSH(c, loop->initial, initial);
  for (int region = CONDITION; region <= BODY; region++) {
    const MlirBlock block = region_block(loop->draft, region);
    PUSH(c, loop->arguments[region],
         size_of(x) ? from_ir(loop->r, mlirBlockAddArgument(block, held_type(x), c->location),
                              x->element, x->shape)
                    : x);
  }
}

static Loop start_loop(Reader *r, ValueList carried) {
  const Values initial = held_values(r, carried);
  Loop loop = {.r = r, .draft = start_draft(r, 2)};
  for (size_t i = 0, next = 0; i < carried.count; i++) {
    const bool is_held = next < initial.count && size_of(carried.items[i]);
    carry(&loop, carried.items[i], is_held ? initial.items[next++] : NO_VALUE);
  }
  return loop;
}

static ValueList enter(Loop *loop, int region) {
  move_to_end(loop->r->c, region_block(loop->draft, region));
  return loop->arguments[region];
}

static void end_condition(Loop *loop, ValueList condition) {
  need_readable(condition);
  expect(loop->r, condition.count == 1, "its condition must be one bool");
  yield(loop->r, VALUE_LIST(as_condition(condition.items[0])));
}

static ValueList finish_loop(Loop *loop, ValueList next) {
  Reader *r = loop->r;
  yield(r, next);
  expect_alike(r, loop->arguments[BODY], next,
               "mlgoc needs each step of a loop to keep the shapes and types that it carries");
  return results_like(
      r, finish_draft(r, loop->draft, "tosa.while_loop", loop->initial, held_types(r, next)), next);
}

ValueList repeat_while(Reader *r, ValueList carried, Body condition, Body body, void *context) {
  Loop loop = start_loop(r, carried);
  end_condition(&loop, condition(context, enter(&loop, CONDITION)));
  return finish_loop(&loop, body(context, enter(&loop, BODY)));
}

/* A sequence as TOSA's gather and scatter want it. */
static Shape rows_shape(int64_t steps, Value element) {
  return SHAPE(1, steps, size_of(element));
}

static Shape sequence_shape(int64_t steps, Value element) {
  Shape shape = SHAPE(steps);
  append_sizes(element->r->c, &shape, &element->shape, 0, rank_of(element));
  return shape;
}

static Value element_of_sequence(Value sequence, Value rows, Value index) {
  Shape shape = {0};
  append_sizes(sequence->r->c, &shape, &sequence->shape, 1, rank_of(sequence));
  if (!size_of(rows))
    return filled(sequence->r, sequence->element, shape, 0);
  if (dim(rows, 1) == 1)
    return reshape(rows, shape);
  return reshape(
      tosa("gather", VALUE_LIST(rows, index), rows->element, SHAPE(1, 1, dim(rows, 2)), NULL),
      shape);
}

typedef struct {
  Reader *r;
  ValueList sequences, rows;
  Body step;
  void *context;
} Scan;

static ValueList take_step(const Scan *s, ValueList carried, Value index) {
  ValueList arguments = {0};
  for (size_t i = 0; i < carried.count; i++)
    PUSH(s->r->c, arguments, carried.items[i]);
  for (size_t i = 0; i < s->rows.count; i++)
    PUSH(s->r->c, arguments, element_of_sequence(s->sequences.items[i], s->rows.items[i], index));
  const ValueList results = s->step(s->context, arguments);
  need_readable(results);
  expect(s->r, results.count >= carried.count, "its body gives fewer values than it carries");
  return results;
}

static ValueList scan_in_loop(const Scan *s, int64_t steps, bool backwards, ValueList carried) {
  Reader *r = s->r;
  Compilation *c = r->c;
  Loop loop = start_loop(r, carried);
  const Value first = filled(r, I32, SHAPE(1, 1), backwards ? (double)steps - 1 : 0);
  carry(&loop, first, ir_of(first));
  const Value tested = enter(&loop, CONDITION).items[carried.count];
  end_condition(&loop, VALUE_LIST(backwards ? with_scalar(GREATER_EQUAL, tested, 0)
                                            : with_scalar(LESS, tested, (double)steps)));

  ValueList arguments = enter(&loop, BODY), next = {0};
  const Value index = arguments.items[--arguments.count];
  const ValueList stepped = take_step(s, arguments, index);
  for (size_t i = 0; i < carried.count; i++)
    PUSH(c, next, stepped.items[i]);
  PUSH(c, next, with_scalar(ADD, index, backwards ? -1 : 1));
  for (size_t i = carried.count; i < stepped.count; i++) {
    const Value x = stepped.items[i], blank = filled(r, x->element, rows_shape(steps, x), 0);
    carry(&loop, blank, ir_of(blank));
    PUSH(c, next,
         tosa("scatter",
              VALUE_LIST(loop.arguments[BODY].items[i + 1], index, reshape(x, rows_shape(1, x))),
              x->element, blank->shape, NULL));
  }

  ValueList results = finish_loop(&loop, next);
  for (size_t i = carried.count; i + 1 < results.count; i++)
    results.items[i] = reshape(results.items[i + 1], sequence_shape(steps, stepped.items[i]));
  results.count--;
  return results;
}

ValueList scan(Reader *r, int64_t steps, bool backwards, ValueList carried, ValueList sequences,
               Body step, void *context) {
  Scan s = {.r = r, .sequences = sequences, .step = step, .context = context};
  expect(r, steps >= 0 && steps <= INT32_MAX, "it takes %" PRId64 " steps; the limit is %d", steps,
         INT32_MAX);
  need_readable(sequences);
  for (size_t i = 0; i < sequences.count; i++) {
    const Value x = sequences.items[i];
    expect(r, dim(x, 0) == steps, "it takes %" PRId64 " steps over a sequence of %" PRId64, steps,
           dim(x, 0));
    PUSH(r->c, s.rows, reshape(x, SHAPE(1, steps, stride_of(&x->shape, 0))));
  }
  if (steps != 1)
    return scan_in_loop(&s, steps, backwards, carried);
  ValueList stepped = take_step(&s, carried, NULL), results = {0};
  for (size_t i = 0; i < stepped.count; i++)
    PUSH(r->c, results, i < carried.count ? stepped.items[i] : insert_axis(stepped.items[i], 0));
  return results;
}

struct Variable {
  const char *symbol;
  Value initial;
};

Variable *declare_variable(const char *name, Value initial) {
  Reader *r = initial->r;
  Compilation *c = r->c;
  Variable *variable = NEW(c, Variable, 1);
  *variable = (Variable){format(c, "%s#%d", name ? name : "", r->state->variable_count++), initial};
  if (size_of(initial)) {
    const Constant contents = held_contents(initial, "a variable's first value");
    build_variable(c, variable->symbol, held_type(initial),
                   dense_attribute(r, &contents, &initial->shape));
  }
  return variable;
}

Value read_variable(const Variable *variable) {
  const Value x = variable->initial;
  if (!size_of(x))
    return x;
  const MlirOperation read = build(x->r->c, "tosa.variable_read", NO_VALUES, held_type(x));
  set_string(read, "name", variable->symbol);
  return from_ir(x->r, result(read), x->element, x->shape);
}

void write_variable(const Variable *variable, Value value) {
  need_readable(VALUE_LIST(value));
  expect_alike(value->r, VALUE_LIST(variable->initial), VALUE_LIST(value),
               "mlgoc needs a variable to keep its shape and type");
  if (size_of(value))
    set_string(build(value->r->c, "tosa.variable_write", VALUES(ir_of(value)), NO_TYPE), "name",
               variable->symbol);
}
