/* A row's inputs and outputs, what its traits do to them, and the check that it ignores nothing. */
#include "read/onnx/model.h"

static bool is_half(Value x) {
  return x->element == F16 || x->element == BF16;
}

/* A positive scale keeps the order of the integers, so a row may also select among them. */
static bool has_one_scale(Value x) {
  return x->integers && x->scale->is_constant && size_of(x->scale) == 1 &&
         (!x->integers->zero || size_of(x->integers->zero) == 1) &&
         number_of(x->scale, "its scale") > 0;
}

Value any_input(OnnxNode *n, int index) {
  if ((size_t)index >= n->node.inputs.count)
    return NULL;
  n->source->is_input_asked_for[index] = true;
  return n->node.inputs.items[index];
}

Value optional_input(OnnxNode *n, int index) {
  const Value x = any_input(n, index);
  if (!x)
    return NULL;
  const unsigned traits = n->row->traits;
  const char *name = n->source->proto->input[index];
  expect(n->r, !collection_of(model_of(n), x), "its input '%s' is not a tensor", name);
  const bool is_moved = index == 0 && traits & KEEPS_QUANTIZATION;
  const DataType *narrow = narrow_type(n, x);
  expect(n->r, !narrow || is_moved || traits & TAKES_NARROW,
         "its input '%s' is of type %s, which must be cast or dequantized first", name,
         narrow->name);
  if (is_moved && has_one_scale(x)) {
    n->source->quantized = x;
    return x->integers;
  }
  if (traits & IN_F32 && is_half(x)) {
    if (n->source->half == F32)
      n->source->half = x->element;
    return cast(x, F32);
  }
  return x;
}

static Value present(OnnxNode *n, Value x, int index) {
  expect(n->r, x, "its input number %d is missing", index + 1);
  return x;
}

Value onnx_input(OnnxNode *n, int index) {
  return present(n, optional_input(n, index), index);
}

static ValueList inputs_from(OnnxNode *n, int first, Value (*input)(OnnxNode *, int)) {
  ValueList inputs = {0};
  for (int i = first; (size_t)i < n->node.inputs.count; i++)
    PUSH(n->r->c, inputs, present(n, input(n, i), i));
  return inputs;
}

ValueList onnx_inputs_from(OnnxNode *n, int first) {
  return inputs_from(n, first, optional_input);
}

ValueList any_inputs_from(OnnxNode *n, int first) {
  return inputs_from(n, first, any_input);
}

bool wants_output(const OnnxNode *n, int index) {
  return (size_t)index < n->node.output_count && *n->source->proto->output[index];
}

static Value as_scalar(Value x) {
  return x ? reshape(x, SCALAR_SHAPE) : NULL;
}

void onnx_output(OnnxNode *n, int index, Value value) {
  if (!wants_output(n, index))
    return;
  const Value quantized = n->source->quantized;
  if (quantized && value->element == quantized->integers->element)
    value = dequantize(value, as_scalar(quantized->scale), as_scalar(quantized->integers->zero));
  else if (n->source->half != F32 && value->element == F32)
    value = cast(value, n->source->half);
  else if (n->row->traits & KEEPS_QUANTIZATION)
    value = as_narrow(n, value, narrow_type(n, n->node.inputs.items[0]));
  n->node.outputs[index] = value;
}

void read_row(Node *node) {
  OnnxNode *n = (OnnxNode *)node;
  struct OnnxSource *source = n->source;
  source->is_input_asked_for = NEW(n->r->c, bool, node->inputs.count);
  source->half = F32;
  n->row->read(n);
  for (size_t i = 0; i < source->attributes.count; i++)
    expect(n->r, source->attributes.items[i].is_asked_for,
           "mlgoc does not implement its attribute '%s' in opset %d",
           source->attributes.items[i].name, n->opset);
  for (size_t i = 0; i < node->inputs.count; i++)
    expect(n->r, source->is_input_asked_for[i] || !node->inputs.items[i],
           "mlgoc does not implement its input number %zu, '%s', in opset %d", i + 1,
           source->proto->input[i], n->opset);
  for (size_t i = 0; i < node->output_count; i++)
    expect(n->r, node->outputs[i] || !wants_output(n, (int)i),
           "mlgoc does not implement its output number %zu, '%s'", i + 1, source->proto->output[i]);
}
