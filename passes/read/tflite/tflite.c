/* Chooses the signature to compile, and declares its inputs and outputs. */
#include "read/tflite/tflite.h"

typedef struct {
  Table signature; /* absent in a model that has none */
  int64_t subgraph;
  const char *name, *alias;
} Entry;

static Entry entry_at(const Model *model, Vector signatures, size_t index) {
  if (!signatures.count)
    return (Entry){{signatures.file, 0}, 0, "main", "main"};
  const Table signature = table_at(signatures, (int64_t)index);
  const int64_t subgraph = integer_field(signature, SIGNATURE_DEF_SUBGRAPH_INDEX, U32);
  const char *key = string_field(signature, SIGNATURE_DEF_SIGNATURE_KEY);
  const char *alias = model->subgraphs.count == 1
                          ? "main"
                          : string_field(table_at(model->subgraphs, subgraph), SUB_GRAPH_NAME);
  return (Entry){signature, subgraph, key && *key ? key : "main", alias};
}

static Entry choose_entry(const Model *model, Vector signatures) {
  Compilation *c = model->r->c;
  const char *wanted = c->options.entry;
  const size_t count = signatures.count ? signatures.count : 1;
  if (!wanted && count == 1)
    return entry_at(model, signatures, 0);
  const char *const names[] = {wanted ? wanted : "action", wanted ? wanted : "main"};
  for (size_t n = 0; n < COUNT_OF(names); n++)
    for (size_t i = 0; i < count; i++) {
      const Entry entry = entry_at(model, signatures, i);
      if (same_text(entry.name, names[n]) || (n && same_text(entry.alias, names[n])))
        return entry;
    }
  Text choices = {0};
  for (size_t i = 0; i < count && i < 100; i++)
    append(c, &choices, "%s%.200s", i ? ", " : "", entry_at(model, signatures, i).name);
  if (wanted)
    refuse(model->r, "there is no signature '%s'; pass --entry with one of: %s", wanted,
           text_of(&choices));
  refuse(model->r, "the model has several signatures; pass --entry with one of: %s",
         text_of(&choices));
}

/* The signature's name for each of `indices`, else the tensor's. One tensor may be there twice. */
static const char **port_names(Frame *frame, Vector indices, Vector maps, const char *unnamed) {
  Compilation *c = frame->model->r->c;
  Map given = {0};
  for (int64_t m = (int64_t)maps.count; m--;) {
    const Table map = table_at(maps, m);
    const Tensor *tensor = tensor_at(frame, integer_field(map, TENSOR_MAP_TENSOR_INDEX, U32));
    Names *names = map_entry(c, &given, tensor, sizeof *names);
    PUSH(c, *names, string_field(map, TENSOR_MAP_NAME));
  }
  const char **result = NEW(c, const char *, indices.count);
  for (size_t i = 0; i < indices.count; i++) {
    const Tensor *tensor = tensor_at(frame, integer_at(indices, (int64_t)i));
    Names *names = map_get(&given, tensor);
    const char *name = names && names->count ? names->items[--names->count] : tensor->name;
    result[i] = name && *name ? name : format(c, "%s%zu", unnamed, i);
  }
  return result;
}

Quantization quantization_of(Reader *r, const Tensor *tensor) {
  const Quantization q =
      new_quantization(r->c, (int64_t)tensor->scales.count, tensor->quantized_axis, false);
  for (int64_t i = 0; i < q.count; i++) {
    q.scales[i] = float_at(tensor->scales, i);
    q.zero_points[i] = integer_at(tensor->zeros, tensor->zeros.count > 1 ? i : 0);
  }
  return q;
}

static Value declare_tensor(Reader *r, const char *name, const Tensor *tensor) {
  if (tensor->problem || tensor->is_handle)
    return unreadable(r, "input", name, tensor->is_handle ? "it is a resource" : tensor->problem);
  const Vector signature = vector_field(tensor->table, TENSOR_SHAPE_SIGNATURE, I32);
  Shape shape =
      shape_from(signature.count ? signature : vector_field(tensor->table, TENSOR_SHAPE, I32));
  /* Older writers do not tell a scalar from a tensor of unknown rank. */
  if (!shape.rank && !integer_field(tensor->table, TENSOR_HAS_RANK, I1) && pinned_shape(r, name))
    shape.rank = -1;
  const Value value = declare_input(r, name, tensor->element, shape);
  quantize_input(r, name, quantization_of(r, tensor));
  return value;
}

void read_tflite(Reader *r, const void *bytes, size_t size) {
  const File file = {r, {bytes, size}};
  const Table root = root_table(&file);
  const int64_t version = integer_field(root, MODEL_VERSION, U32);
  expect(r, version == 3, "the file has version %" PRId64 " of TFLite's schema; only 3 is read",
         version);
  Model model = {.r = r,
                 .codes = tables_field(root, MODEL_OPERATOR_CODES),
                 .subgraphs = tables_field(root, MODEL_SUBGRAPHS),
                 .buffers = tables_field(root, MODEL_BUFFERS)};
  expect(r, model.subgraphs.count, "the model has no graph");
  const Entry entry = choose_entry(&model, tables_field(root, MODEL_SIGNATURE_DEFS));
  name_function(r, r->c->options.entry ? r->c->options.entry : entry.name);

  Frame *frame = open_frame(&model, NULL, entry.subgraph);
  const char **names =
      port_names(frame, frame->inputs, tables_field(entry.signature, SIGNATURE_DEF_INPUTS), "arg");
  for (size_t i = 0; i < frame->inputs.count; i++) {
    Tensor *tensor = tensor_at(frame, integer_at(frame->inputs, (int64_t)i));
    expect(r, !tensor->value, "the file is damaged: '%s' is an input twice", names[i]);
    tensor->value = declare_tensor(r, names[i], tensor);
  }
  read_operators(frame);
  names = port_names(frame, frame->outputs, tables_field(entry.signature, SIGNATURE_DEF_OUTPUTS),
                     "result");
  for (size_t i = 0; i < frame->outputs.count; i++) {
    const Tensor *tensor = used_tensor(frame, integer_at(frame->outputs, (int64_t)i));
    declare_output(r, names[i],
                   tensor->value ? tensor->value
                                 : unreadable(r, "output", names[i], "it is a resource"),
                   quantization_of(r, tensor));
  }
}
