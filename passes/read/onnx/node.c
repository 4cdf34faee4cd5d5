/* A row's inputs and outputs, what its traits do to them, and the check that it ignores nothing. */
#include "read/onnx/model.h"

static bool is_half(Value x) {
  return x->element == F16 || x->element == BF16;
}

/* As in ONNX Runtime, a result that goes straight into more arithmetic is not rounded on its way.
 */
static Value in_f32(const Model *model, Value half) {
  const Value unrounded = map_get(&model->unrounded, half);
  return unrounded ? unrounded : cast(half, F32);
}

static Value rounded(Model *model, Value x, Element half) {
  const Value result = copy_of(cast(x, half));
  map_put(model->r->c, &model->unrounded, result, (void *)x);
  return result;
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
  return traits & IN_F32 && is_half(x) ? in_f32(model_of(n), x) : x;
}

static Value present(OnnxNode *n, Value x, int index) {
  expect(n->r, x, "its input number %d is missing", index + 1);
  return x;
}

Value onnx_input(OnnxNode *n, int index) {
  return present(n, optional_input(n, index), index);
}

Value required_any(OnnxNode *n, int index) {
  return present(n, any_input(n, index), index);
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

Integers integers_input(OnnxNode *n, int index, const char *what) {
  const Value x = optional_input(n, index);
  if (!x)
    return (Integers){0};
  expect(n->r, !is_float(x), "%s must be integers", what);
  const size_t count = (size_t)size_of(x);
  return (Integers){count ? (int64_t *)integers_of(x, what) : NEW(n->r->c, int64_t, 1), count, 0};
}

Integers moved_attribute(OnnxNode *n, const char *name, int opset, int index) {
  return n->opset < opset ? ints_attribute(n, name)
                          : integers_input(n, index, format(n->r->c, "its input '%s'", name));
}

void onnx_outputs(OnnxNode *n, ValueList values) {
  expect(n->r, n->node.output_count <= values.count, "it names %zu outputs, but has %zu",
         n->node.output_count, values.count);
  for (size_t i = 0; i < values.count; i++)
    onnx_output(n, (int)i, values.items[i]);
}

bool wants_output(const OnnxNode *n, int index) {
  return (size_t)index < n->node.output_count && *n->source->proto->output[index];
}

static Value as_scalar(Value x) {
  return x ? reshape(x, SCALAR_SHAPE) : NULL;
}

bool has_one_user(const OnnxNode *n) {
  if (!wants_output(n, 0))
    return false;
  const size_t *uses = map_get(n->source->uses, intern(n->r->c, n->source->proto->output[0]));
  return uses && *uses == 1;
}

void onnx_output(OnnxNode *n, int index, Value value) {
  if (!wants_output(n, index))
    return;
  const Value quantized = n->source->quantized;
  if (quantized && value->element == quantized->integers->element)
    value = dequantize(value, as_scalar(quantized->scale), as_scalar(quantized->integers->zero));
  else if (n->source->half != F32 && value->element == F32)
    value = rounded(model_of(n), value, n->source->half);
  else if (n->row->traits & KEEPS_QUANTIZATION)
    value = as_narrow(n, value, narrow_type(n, n->node.inputs.items[0]));
  n->node.outputs[index] = value;
}

/* Results have the type of the first input of floats. This is F32 unless that is a half type. */
static Element first_half(ValueList inputs) {
  for (size_t i = 0; i < inputs.count; i++)
    if (inputs.items[i] && is_float(inputs.items[i]))
      return is_half(inputs.items[i]) ? inputs.items[i]->element : F32;
  return F32;
}

void read_row(Node *node) {
  OnnxNode *n = (OnnxNode *)node;
  struct OnnxSource *source = n->source;
  source->is_input_asked_for = NEW(n->r->c, bool, node->inputs.count);
  source->half = n->row->traits & IN_F32 ? first_half(node->inputs) : F32;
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
  note_origin(n);
}
