/* Walks a subgraph's operators, and hands each to its row. */
#include "read/tflite/tflite.h"

enum { CUSTOM_CODE = 32, MOST_NESTING = 32, WORK_PER_OPERATOR = 8 };

Tensor *optional_in(const Op *op, size_t index) {
  return index < op->inputs.count ? op->inputs.items[index] : NULL;
}

Tensor *in(const Op *op, size_t index) {
  Tensor *tensor = optional_in(op, index);
  expect(op->r, tensor, "its input %zu is missing", index);
  return tensor;
}

const Tensor *out(const Op *op) {
  expect(op->r, op->outputs.count, "it has no output");
  return op->outputs.items[0];
}

Value value_in(const Op *op, size_t index) {
  return in(op, index)->value;
}

Value optional_value(const Op *op, size_t index) {
  return optional_in(op, index) ? value_in(op, index) : NULL;
}

Value ranked_value(const Op *op, size_t index, int rank) {
  const Value x = value_in(op, index);
  expect(op->r, rank_of(x) == rank, "its input '%s' has %d dimensions, and must have %d",
         in(op, index)->name, rank_of(x), rank);
  return x;
}

Value give(Op *op, ValueList results) {
  expect(op->r, results.count == op->outputs.count, "it has %zu outputs, and must have %zu",
         op->outputs.count, results.count);
  for (size_t i = 0; i < results.count; i++)
    op->node.outputs[i] = results.items[i];
  return NULL;
}

static bool is_half(Element element) {
  return element == F16 || element == BF16;
}

static int class_of(const Tensor *tensor) {
  if (elements[tensor->element].is_float)
    return FLOATS;
  return tensor->element == I1 ? BOOLS : is_quantized(tensor) ? QUANTIZED : INTEGERS;
}

static void check_operands(const Op *op) {
  const Row *row = op->row;
  expect(op->r, row->most_inputs < 0 || op->inputs.count <= (size_t)row->most_inputs,
         "it has %zu inputs, and takes at most %d", op->inputs.count, row->most_inputs);
  const bool takes_handles = row->read == read_if || row->read == read_while ||
                             row->read == read_read_variable || row->read == read_assign_variable;
  for (size_t i = 0; i < op->inputs.count; i++) {
    const Tensor *tensor = op->inputs.items[i];
    expect(op->r, !tensor || !tensor->is_handle || takes_handles, "its input '%s' is a resource",
           tensor->name);
  }
  for (size_t i = 0; i < op->outputs.count; i++) {
    const Tensor *tensor = op->outputs.items[i];
    expect(op->r, !tensor->problem, "its output cannot be held: %s", tensor->problem);
    expect(op->r, !tensor->is_handle || takes_handles || row->read == read_var_handle,
           "its output is a resource");
  }
  if (row->takes != ANYTHING)
    expect(op->r, row->takes & class_of(in(op, 0)), "it is not defined for %s%s",
           is_quantized(in(op, 0)) ? "quantized " : "", elements[in(op, 0)->element].name);
}

/* Arithmetic on 16-bit floats is done in f32, and rounded once. */
static void widen_halves(Op *op) {
  for (size_t i = 0; i < op->inputs.count; i++)
    if (op->inputs.items[i] && is_half(op->inputs.items[i]->element)) {
      Tensor *wide = NEW(op->r->c, Tensor, 1);
      *wide = *op->inputs.items[i];
      wide->element = F32, wide->value = cast(wide->value, F32);
      op->inputs.items[i] = wide;
    }
}

static void read_operator(Node *node) {
  Op *op = (Op *)node;
  const bool computes = op->row->takes != ANYTHING;
  check_operands(op);
  find_options(op);
  if (computes)
    widen_halves(op);
  const Value only = op->row->read(op);
  if (only)
    give(op, VALUE_LIST(only));
  refuse_unread_options(op);
  for (size_t i = 0; i < node->output_count; i++) {
    const Tensor *declared = op->outputs.items[i];
    Value *result = &node->outputs[i];
    expect(op->r, !*result == declared->is_handle, "its output %zu has the wrong type", i);
    if (!*result || !is_readable(*result))
      continue;
    if (computes && is_half(declared->element) && (*result)->element == F32)
      *result = cast(*result, declared->element);
    expect(op->r, (*result)->element == declared->element,
           "it gives %s, but the model says that its output is %s",
           elements[(*result)->element].name, elements[declared->element].name);
  }
}

/* Sets the operator's row and kind, and returns why it is refused, if it is. */
static const char *identify(Op *op) {
  Compilation *c = op->r->c;
  const Table code =
      table_at(op->frame->model->codes, integer_field(op->table, OPERATOR_OPCODE_INDEX, U32));
  const int64_t number = larger(integer_field(code, OPERATOR_CODE_DEPRECATED_BUILTIN_CODE, I8),
                                integer_field(code, OPERATOR_CODE_BUILTIN_CODE, I32));
  const char *custom = string_field(code, OPERATOR_CODE_CUSTOM_CODE);
  op->row = number == CUSTOM_CODE ? custom_row(custom) : builtin_row(number);
  if (op->row) {
    op->node.kind = op->row->name;
    return op->row->refusal;
  }
  if (number != CUSTOM_CODE) {
    op->node.kind = format(c, "operator %" PRId64, number);
    return "this builtin operator is newer than mlgoc";
  }
  op->node.kind = custom ? custom : "CUSTOM";
  return starts_with(op->node.kind, "Flex")
             ? "this operator needs TensorFlow itself; convert the model without SELECT_TF_OPS, or "
               "stop before it with --output-tensor"
             : "this custom operator is not implemented; stop before it with --output-tensor, and "
               "do its work in your own code";
}

static void find_operands(Op *op) {
  Compilation *c = op->r->c;
  const Vector inputs = vector_field(op->table, OPERATOR_INPUTS, I32);
  const Vector outputs = vector_field(op->table, OPERATOR_OUTPUTS, I32);
  charge(op->frame->model, WORK_PER_OPERATOR + inputs.count + outputs.count);
  for (int64_t i = 0; i < (int64_t)inputs.count; i++) {
    const int64_t index = integer_at(inputs, i);
    Tensor *tensor = index == -1 ? NULL : used_tensor(op->frame, index);
    PUSH(c, op->inputs, tensor);
    PUSH(c, op->node.inputs, tensor ? tensor->value : NULL);
  }
  for (int64_t i = 0; i < (int64_t)outputs.count; i++) {
    Tensor *tensor = tensor_at(op->frame, integer_at(outputs, i));
    expect(op->r, !tensor->value && !integer_field(tensor->table, TENSOR_IS_VARIABLE, I1),
           "the file is damaged: '%s' is computed, and has a value already", tensor->name);
    PUSH(c, op->outputs, tensor);
  }
  op->node.output_count = outputs.count;
  op->node.name = outputs.count && *out(op)->name ? out(op)->name : NULL;
}

void read_operators(Frame *frame) {
  Reader *r = frame->model->r;
  const Vector operators = tables_field(frame->subgraph, SUB_GRAPH_OPERATORS);
  for (int64_t i = 0; i < (int64_t)operators.count; i++) {
    Op op = {.node.r = r, .r = r, .frame = frame, .table = table_at(operators, i)};
    const char *refusal = identify(&op);
    find_operands(&op);
    read_node(&op.node, refusal, read_operator);
    for (size_t o = 0; o < op.outputs.count; o++) {
      Tensor *tensor = op.outputs.items[o];
      tensor->value = op.node.outputs[o];
      if (!frame->caller && tensor->value && *tensor->name)
        offer_tensor(r, tensor->name, tensor->value, quantization_of(r, tensor));
    }
  }
}

Frame *open_frame(Model *model, const Frame *caller, int64_t subgraph) {
  Compilation *c = model->r->c;
  const Table table = table_at(model->subgraphs, subgraph);
  int depth = 0;
  for (const Frame *outer = caller; outer; outer = outer->caller, depth++)
    expect(model->r, outer->subgraph.at != table.at,
           "subgraph %" PRId64 " calls itself; recursion cannot be compiled", subgraph);
  expect(model->r, depth <= MOST_NESTING, "subgraphs nest more than %d deep, which is the limit",
         MOST_NESTING);
  Frame *frame = NEW(c, Frame, 1);
  *frame = (Frame){.model = model,
                   .caller = caller,
                   .subgraph = table,
                   .tensor_tables = tables_field(table, SUB_GRAPH_TENSORS),
                   .inputs = vector_field(table, SUB_GRAPH_INPUTS, I32),
                   .outputs = vector_field(table, SUB_GRAPH_OUTPUTS, I32),
                   .runs_once = caller && caller->runs_once};
  charge(model, frame->tensor_tables.count + frame->inputs.count + frame->outputs.count);
  frame->tensors = NEW(c, Tensor *, frame->tensor_tables.count);
  return frame;
}

ValueList lasting_list(const Op *op, ValueList values) {
  ValueList copy = {0};
  for (size_t i = 0; i < values.count; i++)
    PUSH(op->r->c, copy, values.items[i]);
  return copy;
}
