/* Calls of subgraphs, and resource variables. A handle is known when the model is read, so it is
   passed beside the values, and never through the IR. */
#include "read/tflite/tflite.h"

#include <string.h>

enum { MOST_UNROLLED_STEPS = 1000 };

typedef struct Resource {
  const char *name;
  Value first;        /* what CALL_ONCE has assigned so far */
  Variable *variable; /* from its first use after that */
} Resource;

typedef struct {
  Op *op;
  size_t first; /* the operator's first input that is passed on */
  int64_t subgraphs[2];
  ValueList results;
} Call;

static ValueList passed_values(const Call *call) {
  ValueList values = {0};
  for (size_t i = call->first; i < call->op->inputs.count; i++)
    if (!in(call->op, i)->is_handle)
      PUSH(call->op->r->c, values, value_in(call->op, i));
  return values;
}

static Frame *enter(const Call *call, int64_t subgraph, ValueList values) {
  const Op *op = call->op;
  Frame *frame = open_frame(op->frame->model, op->frame, subgraph);
  expect(op->r, frame->inputs.count + call->first == op->inputs.count,
         "it passes the wrong number of inputs to subgraph %" PRId64, subgraph);
  for (size_t i = 0, next = 0; i < frame->inputs.count; i++) {
    const Tensor *given = in(op, call->first + i);
    Tensor *taken = tensor_at(frame, integer_at(frame->inputs, (int64_t)i));
    expect(op->r, !taken->problem && taken->element == given->element,
           "it passes the wrong type as '%s'", taken->name);
    taken->resource = given->resource;
    if (!given->is_handle && next < values.count)
      taken->value = values.items[next++];
  }
  return frame;
}

/* If the subgraph's outputs are the operator's, its handles must be the same in every call. */
static ValueList run(const Call *call, int64_t subgraph, ValueList values, bool gives_outputs) {
  const Op *op = call->op;
  Frame *frame = enter(call, subgraph, values);
  read_operators(frame);
  expect(op->r, frame->outputs.count == (gives_outputs ? op->outputs.count : 1),
         "subgraph %" PRId64 " has the wrong number of outputs", subgraph);
  ValueList results = {0};
  for (size_t i = 0; i < frame->outputs.count; i++) {
    const Tensor *tensor = used_tensor(frame, integer_at(frame->outputs, (int64_t)i));
    Tensor *output = gives_outputs ? op->outputs.items[i] : NULL;
    expect(op->r, tensor->is_handle == (output && output->is_handle),
           "subgraph %" PRId64 " gives the wrong type", subgraph);
    if (!output || !tensor->is_handle) {
      PUSH(op->r->c, results, tensor->value);
      continue;
    }
    expect(op->r, !output->resource || output->resource == tensor->resource,
           "which variable it gives depends on the data");
    output->resource = tensor->resource;
  }
  return results;
}

static Value give_values(Op *op, ValueList values) {
  for (size_t i = 0, next = 0; i < op->outputs.count; i++)
    op->node.outputs[i] = op->outputs.items[i]->is_handle ? NULL : values.items[next++];
  return NULL;
}

static ValueList run_side(const Call *call, int side) {
  return run(call, call->subgraphs[side], passed_values(call), true);
}

static ValueList then_side(void *call, ValueList arguments) {
  (void)arguments;
  return run_side(call, 0);
}

static ValueList else_side(void *call, ValueList arguments) {
  (void)arguments;
  return run_side(call, 1);
}

Value read_if(Op *op) {
  Call call = {op, 1, {option(op, "then_subgraph_index"), option(op, "else_subgraph_index")}, {0}};
  expect(op->r, value_in(op, 0), "its condition must be one bool");
  return give_values(op, branch(value_in(op, 0), then_side, else_side, &call));
}

/* LiteRT may have a kernel for the composite's name, which must equal this subgraph. */
Value read_composite(Op *op) {
  const Call call = {op, 0, {option(op, "decomposition_subgraph_index")}, {0}};
  pass_over_option(op, "name");
  pass_over_option(op, "version");
  pass_over_option(op, "composite_attributes");
  pass_over_option(op, "composite_attributes_format");
  return give_values(op, run_side(&call, 0));
}

static ValueList loop_condition(void *context, ValueList carried) {
  const Call *call = context;
  return run(call, call->subgraphs[0], carried, false);
}

static ValueList loop_body(void *context, ValueList carried) {
  const Call *call = context;
  return run(call, call->subgraphs[1], carried, true);
}

static void as_loop(void *context) {
  Call *call = context;
  call->results = repeat_while(call->op->r, passed_values(call), loop_condition, loop_body, call);
}

/* For a loop whose shapes change with its counter, as when it appends to a tensor. */
static void as_copies(void *context) {
  Call *call = context;
  call->results = passed_values(call);
  for (int step = 0;; step++) {
    const ValueList goes_on = loop_condition(call, call->results);
    need_readable(goes_on);
    if (!integer_of(goes_on.items[0], "its condition"))
      return;
    expect(call->op->r, step < MOST_UNROLLED_STEPS, "it takes too many steps to unroll");
    call->results = loop_body(call, call->results);
    need_readable(call->results);
  }
}

Value read_while(Op *op) {
  Call call = {op, 0, {option(op, "cond_subgraph_index"), option(op, "body_subgraph_index")}, {0}};
  expect(op->r, op->inputs.count == op->outputs.count, "it must have as many outputs as inputs");
  for (size_t i = 0; i < op->inputs.count; i++) {
    expect(op->r, in(op, i)->is_handle == op->outputs.items[i]->is_handle,
           "its outputs must have the types of its inputs");
    op->outputs.items[i]->resource = in(op, i)->resource;
  }
  /* If neither way works, the first is repeated for its error. */
  if (!try_reading(op->r, as_loop, &call) && !try_reading(op->r, as_copies, &call))
    as_loop(&call);
  return give_values(op, call.results);
}

Value read_call_once(Op *op) {
  Model *model = op->frame->model;
  Frame *frame = open_frame(model, op->frame, option(op, "init_subgraph_index"));
  expect(op->r, !frame->inputs.count, "its subgraph cannot have inputs");
  bool *has_run = map_entry(op->r->c, &model->initializers,
                            frame->subgraph.file->bytes.data + frame->subgraph.at, sizeof *has_run);
  expect(op->r, !op->frame->caller, "it is only implemented in a signature's own graph");
  frame->runs_once = true;
  if (!*has_run)
    read_operators(frame);
  *has_run = true;
  return give(op, (ValueList){0});
}

Value read_var_handle(Op *op) {
  Compilation *c = op->r->c;
  const char *container = string_option(op, "container"), *name = string_option(op, "shared_name");
  const char *key = format(c, "%zu:%s%s", strlen(container), container, name);
  charge(op->frame->model, strlen(key) / 16);
  expect(op->r, op->outputs.count == 1, "it must have one output");
  Resource *resource = map_entry(c, &op->frame->model->resources, intern(c, key), sizeof *resource);
  resource->name = name;
  op->outputs.items[0]->resource = resource;
  return NULL;
}

static Resource *resource_of(const Op *op) {
  Resource *resource = in(op, 0)->resource;
  expect(op->r, resource, "its first input must come from a VAR_HANDLE");
  expect(op->r, !op->frame->runs_once || !resource->variable,
         "the variable '%s' is used before CALL_ONCE sets it", resource->name);
  if (!op->frame->runs_once && resource->first && !resource->variable)
    resource->variable = declare_variable(resource->name, resource->first);
  return resource;
}

Value read_read_variable(Op *op) {
  const Resource *resource = resource_of(op);
  expect(op->r, resource->first, "the variable '%s' is read before anything sets it",
         resource->name);
  return resource->variable ? read_variable(resource->variable) : resource->first;
}

Value read_assign_variable(Op *op) {
  Resource *resource = resource_of(op);
  const Value x = value_in(op, 1);
  expect(op->r, x, "a variable cannot hold a resource");
  if (op->frame->runs_once) {
    expect(op->r, x->is_constant && !op->frame->caller->runs_once,
           "the first value of '%s' must be a constant, and be set unconditionally",
           resource->name);
    resource->first = x;
    return give(op, (ValueList){0});
  }
  if (!resource->first)
    resource->first = filled(op->r, x->element, x->shape, 0);
  write_variable(resource_of(op)->variable, x);
  return give(op, (ValueList){0});
}
