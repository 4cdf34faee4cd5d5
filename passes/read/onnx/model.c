/* An ONNX file's main graph: its inputs, with their shapes settled, and its outputs. */
#include "read/onnx/model.h"

#include "ir/interface.h"

#include <string.h>

/* The size of a named dimension, and the input that settled it. */
typedef struct {
  int64_t size;
  const char *input;
} Symbol;

typedef struct {
  const char *name;
  const Onnx__TypeProto__Tensor *type; /* NULL if there is a problem */
  const char *problem;
} Input;

static Input describe_input(Reader *r, const Onnx__ValueInfoProto *info) {
  Input input = {.name = or_empty(info->name)};
  if (!info->type || info->type->value_case != ONNX__TYPE_PROTO__VALUE_TENSOR_TYPE ||
      !info->type->tensor_type)
    input.problem = "it is not a tensor; export the model with a tensor for each of its parts";
  else if (info->type->tensor_type->shape && info->type->tensor_type->shape->n_dim > MAX_RANK)
    input.problem = format(r->c, "its rank is past the limit of %d", MAX_RANK);
  else
    input.problem = type_problem(r, info->type->tensor_type->elem_type);
  input.type = input.problem ? NULL : info->type->tensor_type;
  return input;
}

static size_t rank_declared(const Input *input) {
  return input->type && input->type->shape ? input->type->shape->n_dim : 0;
}

/* NULL for a dimension without a name. Some exporters call every such dimension '?'. */
static Symbol *symbol_at(Reader *r, Map *symbols, const Input *input, size_t d) {
  const Onnx__TensorShapeProto__Dimension *dimension = input->type->shape->dim[d];
  if (dimension->value_case != ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM ||
      !*dimension->dim_param || !strcmp(dimension->dim_param, "?"))
    return NULL;
  return map_entry(r->c, symbols, intern(r->c, dimension->dim_param), sizeof(Symbol));
}

static void settle_pinned(Reader *r, Map *symbols, const Input *input) {
  const Shape *pinned = pinned_shape(r, input->name);
  if (!pinned || (size_t)pinned->rank != rank_declared(input))
    return;
  for (size_t d = 0; d < rank_declared(input); d++) {
    Symbol *symbol = symbol_at(r, symbols, input, d);
    if (symbol && !symbol->input)
      *symbol = (Symbol){pinned->sizes[d], input->name};
    expect(r, !symbol || symbol->size == pinned->sizes[d] || symbol->input == input->name,
           "the dimension '%s' is %" PRId64 " in input '%s', but %" PRId64 " in '%s'; give it one "
           "size with --shape",
           input->type->shape->dim[d]->dim_param, pinned->sizes[d], input->name, symbol->size,
           symbol->input);
  }
}

/* A leading dimension that nothing pins is 1, or open, wherever else it appears. */
static void settle_leading(Reader *r, Map *symbols, const Input *input) {
  Symbol *symbol = rank_declared(input) ? symbol_at(r, symbols, input, 0) : NULL;
  if (symbol && !symbol->input)
    *symbol = (Symbol){leading_size(r->c), input->name};
}

static Shape settled_shape(Reader *r, Map *symbols, const Input *input) {
  if (!input->type->shape)
    return (Shape){.rank = -1};
  const bool is_pinned = pinned_shape(r, input->name);
  Shape shape = {0};
  for (size_t d = 0; d < rank_declared(input); d++) {
    const Onnx__TensorShapeProto__Dimension *dimension = input->type->shape->dim[d];
    const Symbol *symbol = symbol_at(r, symbols, input, d);
    int64_t size = symbol && symbol->input && !is_pinned ? symbol->size : -1;
    /* Old exporters write 0 for a dynamic size. */
    if (dimension->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_VALUE &&
        (dimension->dim_value || !is_pinned))
      size = larger(dimension->dim_value, -1);
    append_size(r->c, &shape, size);
  }
  return shape;
}

static void declare_inputs(Scope *scope, const Onnx__GraphProto *graph) {
  Reader *r = scope->model->r;
  LIST(Input) inputs = {0};
  /* Old models list their weights among the inputs. */
  for (size_t i = 0; i < graph->n_input; i++)
    if (!is_defined(scope, graph->input[i]->name))
      PUSH(r->c, inputs, describe_input(r, graph->input[i]));
  Map symbols = {0};
  for (size_t i = 0; i < inputs.count; i++)
    settle_pinned(r, &symbols, &inputs.items[i]);
  for (size_t i = 0; i < inputs.count; i++)
    settle_leading(r, &symbols, &inputs.items[i]);
  for (const Input *input = inputs.items; input != inputs.items + inputs.count; input++)
    define_name(scope, input->name,
                input->problem
                    ? unreadable(r, "input", input->name, input->problem)
                    : declare_input(r, input->name, onnx_element(r, input->type->elem_type),
                                    settled_shape(r, &symbols, input)));
}

/* The value, if a header can give it out. */
static Value output_named(const Scope *scope, const char *name) {
  const Model *model = scope->model;
  Reader *r = model->r;
  const Value value = result_named(scope, name);
  const DataType *narrow = map_get(&model->narrow_types, value);
  if (narrow)
    return unreadable(r, "output", name,
                      format(r->c, "a header has no %s tensors; use a wider type", narrow->name));
  if (collection_of(model, value))
    return unreadable(r, "output", name,
                      "it is a sequence or an optional; choose tensors with --output-tensor");
  return value;
}

void read_onnx(Reader *r, const void *bytes, size_t size) {
  const Onnx__ModelProto *file = decode_model(r, bytes, size);
  const Onnx__GraphProto *graph = file->graph;
  Model model = {.r = r};
  Scope scope = {.model = &model,
                 .opsets = imported_opsets(r, file->opset_import, file->n_opset_import)};
  index_rows(&model);
  index_functions(&model, file);
  read_initializers(&scope, graph);
  declare_inputs(&scope, graph);
  read_nodes(&scope, graph->node, graph->n_node);
  const Map scales = find_scales(&scope, graph);
  for (size_t i = 0; i < graph->n_input; i++) {
    const char *name = or_empty(graph->input[i]->name);
    quantize_input(r, name, scales_named(r, &scales, name));
  }
  for (size_t i = 0; i < graph->n_node; i++)
    for (size_t k = 0; k < graph->node[i]->n_output; k++) {
      const char *name = graph->node[i]->output[k];
      if (*name)
        offer_tensor(r, name, output_named(&scope, name), scales_named(r, &scales, name));
    }
  for (size_t i = 0; i < graph->n_output; i++) {
    const char *name = or_empty(graph->output[i]->name);
    declare_output(r, name, output_named(&scope, name), scales_named(r, &scales, name));
  }
}
