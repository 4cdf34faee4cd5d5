/* Walks graphs: their names, their nodes, and the functions that those call, which are inlined. */
#include "read/onnx/model.h"

enum { MAX_DEPTH = 64, MAX_EXPANSION = 1000000 };

typedef struct {
  const Onnx__FunctionProto *proto;
  const Map *opsets;
  Attributes defaults;
} Function;

bool is_defined(const Scope *scope, const char *name) {
  return map_get(&scope->values, intern(scope->model->r->c, or_empty(name)));
}

void define_name(Scope *scope, const char *name, Value value) {
  Reader *r = scope->model->r;
  const void *key = intern(r->c, or_empty(name));
  expect(r, !is_defined(scope, name), "the graph defines '%s' twice", or_empty(name));
  /* An argument that a call leaves out is defined, and absent. */
  *(Value *)map_entry(r->c, &scope->values, key, sizeof(Value)) = value;
}

static Value value_named(const Scope *scope, const char *name) {
  Reader *r = scope->model->r;
  const void *key = intern(r->c, or_empty(name));
  for (; scope; scope = scope->outer) {
    const Value *value = (const Value *)map_get(&scope->values, key);
    if (value)
      return *value;
  }
  refuse(r, "the graph uses '%s' before anything defines it; is it damaged, or not in order?",
         or_empty(name));
}

static Scope *enter(const Scope *like, int depth) {
  Scope *scope = NEW(like->model->r->c, Scope, 1);
  *scope = *like;
  scope->values = (Map){0};
  scope->depth = depth + 1;
  expect(scope->model->r, scope->depth <= MAX_DEPTH,
         "functions and graphs are nested more than %d deep, or a function calls itself",
         MAX_DEPTH);
  return scope;
}

typedef struct {
  Node node;
  Model *model;
  const Onnx__TensorProto *dense;
  const Onnx__SparseTensorProto *sparse;
} Initializer;

static void read_initializer(Node *node) {
  const Initializer *stored = (Initializer *)node;
  node->outputs[0] = stored->sparse ? sparse_constant(stored->model, stored->sparse)
                                    : dense_constant(stored->model, stored->dense);
}

static void define_initializer(Scope *scope, const Onnx__TensorProto *dense,
                               const Onnx__SparseTensorProto *sparse) {
  Reader *r = scope->model->r;
  expect(r, dense, "a sparse initializer has no values");
  Initializer stored = {{.r = r, .kind = "initializer", .name = dense->name, .output_count = 1},
                        scope->model,
                        dense,
                        sparse};
  read_node(&stored.node, NULL, read_initializer);
  define_name(scope, dense->name, stored.node.outputs[0]);
}

void read_initializers(Scope *scope, const Onnx__GraphProto *graph) {
  for (size_t i = 0; i < graph->n_initializer; i++)
    define_initializer(scope, graph->initializer[i], NULL);
  for (size_t i = 0; i < graph->n_sparse_initializer; i++)
    define_initializer(scope, graph->sparse_initializer[i]->values, graph->sparse_initializer[i]);
}

static const void *function_key(Reader *r, const char *domain, const char *name,
                                const char *overload) {
  return intern(r->c, format(r->c, "%p %p %s", domain_key(r, domain), intern(r->c, or_empty(name)),
                             overload));
}

void index_functions(Model *model, const Onnx__ModelProto *file) {
  Reader *r = model->r;
  for (size_t i = 0; i < file->n_functions; i++) {
    const Onnx__FunctionProto *proto = file->functions[i];
    const void *key = function_key(r, proto->domain, proto->name, function_overload(r, proto));
    Function *function = map_entry(r->c, &model->functions, key, sizeof *function);
    expect(r, !function->proto, "the model defines the function '%s' twice", or_empty(proto->name));
    *function = (Function){proto, imported_opsets(r, proto->opset_import, proto->n_opset_import),
                           default_attributes(r, proto)};
  }
}

static const Function *function_of(Model *model, const Onnx__NodeProto *node) {
  if (!model->functions.count)
    return NULL;
  return map_get(&model->functions, function_key(model->r, node->domain, node->op_type,
                                                 node_overload(model->r, node)));
}

static void call_function(OnnxNode *n, const Function *function) {
  Compilation *c = n->r->c;
  const Onnx__FunctionProto *proto = function->proto;
  Node *call = &n->node;
  expect(n->r, call->inputs.count <= proto->n_input && call->output_count <= proto->n_output,
         "'%s' has more inputs or outputs than the function '%s' that it calls", call->name,
         or_empty(proto->name));
  Map arguments = {0};
  Scope *scope = enter(n->source->scope, n->source->scope->depth);
  scope->outer = NULL;
  scope->opsets = function->opsets;
  scope->arguments = &arguments;
  scope->caller = call->name;
  spend(scope->model, function->defaults.count + proto->n_input);
  for (size_t i = 0; i < function->defaults.count; i++) {
    Attribute *attribute = NEW(c, Attribute, 1);
    *attribute = function->defaults.items[i];
    attribute->scope = scope;
    map_put(c, &arguments, intern(c, attribute->name), attribute);
  }
  for (size_t i = 0; i < n->source->attributes.count; i++) {
    Attribute *attribute = &n->source->attributes.items[i];
    map_put(c, &arguments, intern(c, attribute->name), attribute);
  }
  for (size_t i = 0; i < proto->n_input; i++)
    define_name(scope, proto->input[i], i < call->inputs.count ? call->inputs.items[i] : NULL);
  read_nodes(scope, proto->node, proto->n_node);
  call->outputs = NEW(c, Value, call->output_count);
  for (size_t i = 0; i < call->output_count; i++)
    if (wants_output(n, (int)i))
      call->outputs[i] = result_named(scope, proto->output[i]);
}

/* An attribute that refers to one which the call leaves out is absent. */
static Attributes resolve_attributes(const Scope *scope, const Onnx__NodeProto *node) {
  Compilation *c = scope->model->r->c;
  Attributes attributes = {0};
  for (size_t i = 0; i < node->n_attribute; i++) {
    const Onnx__AttributeProto *proto = node->attribute[i];
    const char *name = or_empty(proto->name), *reference = or_empty(proto->ref_attr_name);
    expect(scope->model->r, !*reference || scope->arguments,
           "the attribute '%s' refers to '%s' outside any function", name, reference);
    const Attribute own = {.proto = proto, .scope = scope};
    const Attribute *meant = *reference ? map_get(scope->arguments, intern(c, reference)) : &own;
    if (meant)
      PUSH(c, attributes, (Attribute){.name = name, .proto = meant->proto, .scope = meant->scope});
  }
  return attributes;
}

/* A node without a name goes by its result's. */
static const char *node_name(const Scope *scope, const Onnx__NodeProto *node) {
  const char *name = or_empty(node->name);
  for (size_t i = 0; !*name && i < node->n_output; i++)
    name = node->output[i];
  return scope->caller ? format(scope->model->r->c, "%.200s/%.200s", scope->caller, name) : name;
}

static void read_one(Scope *scope, const Onnx__NodeProto *proto, const Map *uses) {
  Reader *r = scope->model->r;
  struct OnnxSource source = {
      .proto = proto, .scope = scope, .attributes = resolve_attributes(scope, proto), .uses = uses};
  OnnxNode n = {.node = {.r = r, .name = node_name(scope, proto), .output_count = proto->n_output},
                .r = r,
                .source = &source};
  for (size_t i = 0; i < proto->n_input; i++)
    PUSH(r->c, n.node.inputs, *proto->input[i] ? value_named(scope, proto->input[i]) : NULL);
  const Function *function = function_of(scope->model, proto);
  if (function)
    call_function(&n, function);
  else
    read_node(&n.node, find_row(&n), read_row);
  for (size_t i = 0; i < proto->n_output; i++)
    if (*proto->output[i])
      define_name(scope, proto->output[i], n.node.outputs[i]);
}

void spend(Model *model, size_t work) {
  model->work += work;
  expect(model->r, model->work <= MAX_EXPANSION,
         "with its functions inlined and its loops unrolled, the model is past the limit of %d "
         "operators and operands",
         MAX_EXPANSION);
}

void read_nodes(Scope *scope, Onnx__NodeProto **nodes, size_t count) {
  Compilation *c = scope->model->r->c;
  Map uses = {0};
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < nodes[i]->n_input; j++)
      ++*(size_t *)map_entry(c, &uses, intern(c, nodes[i]->input[j]), sizeof(size_t));
  for (size_t i = 0; i < count; i++) {
    if (scope->depth)
      spend(scope->model, 1 + nodes[i]->n_input + nodes[i]->n_output + nodes[i]->n_attribute);
    read_one(scope, nodes[i], &uses);
  }
}

Value result_named(const Scope *scope, const char *name) {
  const Value value = value_named(scope, name);
  expect(scope->model->r, value, "the result '%s' is an input that the call leaves out", name);
  return value;
}

const Attribute *graph_attribute(OnnxNode *n, const char *name) {
  require_attribute(n, name);
  const Attribute *graph = typed_attribute(n, name, ATTRIBUTE_TYPE(GRAPH));
  expect(n->r, graph->proto->g, "its attribute '%s' has no graph", name);
  return graph;
}

ValueList read_subgraph(OnnxNode *n, const Attribute *attribute, ValueList arguments) {
  const Onnx__GraphProto *graph = attribute->proto->g;
  Scope *scope = enter(attribute->scope, n->source->scope->depth);
  scope->outer = attribute->scope;
  Reader *r = scope->model->r;
  spend(scope->model,
        1 + graph->n_input + graph->n_output + graph->n_initializer + graph->n_sparse_initializer);
  read_initializers(scope, graph);
  size_t count = 0;
  for (size_t i = 0; i < graph->n_input; i++)
    if (!is_defined(scope, graph->input[i]->name) && count++ < arguments.count)
      define_name(scope, graph->input[i]->name, arguments.items[count - 1]);
  expect(r, count == arguments.count, "its %s takes %zu inputs, and is given %zu", attribute->name,
         count, arguments.count);
  read_nodes(scope, graph->node, graph->n_node);
  ValueList results = {0};
  for (size_t i = 0; i < graph->n_output; i++)
    PUSH(r->c, results, result_named(scope, graph->output[i]->name));
  return results;
}
