/* ONNX's tensors have no scales; operators do. So an integer input has those of the operators that
   dequantize it, and any other tensor those of the operator that quantized it. */
#include "read/onnx/model.h"

#include "ir/graph.h"

typedef struct {
  const char *kind;
  int first, count; /* of its quantized inputs, each of which has its scale and zero point next */
  int output_scale; /* which input that is, or -1 */
} Quantized;

static const Quantized quantized_operators[] = {
    {"DequantizeLinear", 0, 1, -1},
    {"QGemm", 0, 2, 7},
    {"QLinearAdd", 0, 2, 6},
    {"QLinearAveragePool", 0, 1, 3},
    {"QLinearConcat", 2, INT32_MAX, 0},
    {"QLinearConv", 0, 2, 6},
    {"QLinearGlobalAveragePool", 0, 1, 3},
    {"QLinearLeakyRelu", 0, 1, 3},
    {"QLinearMatMul", 0, 2, 6},
    {"QLinearMul", 0, 2, 6},
    {"QLinearSigmoid", 0, 1, 3},
    {"QLinearSoftmax", 0, 1, 3},
    {"QLinearWhere", 1, 2, 7},
    {"QuantizeLinear", 0, 0, 1},
};

static bool only_moves_elements(const Onnx__NodeProto *node) {
  return node->n_input && node->n_output &&
         is_among(or_empty(node->op_type),
                  NAMES("DepthToSpace", "Expand", "Flatten", "Gather", "Identity", "MaxPool",
                        "Reshape", "Slice", "SpaceToDepth", "Split", "Squeeze", "Tile", "Transpose",
                        "Unsqueeze", NULL));
}

static int64_t integer_attribute(const Onnx__NodeProto *node, const char *name, int64_t otherwise) {
  for (size_t i = 0; i < node->n_attribute; i++)
    if (same_text(node->attribute[i]->name, name))
      return node->attribute[i]->i;
  return otherwise;
}

static Value input_at(const Scope *scope, const Onnx__NodeProto *node, size_t index) {
  return index < node->n_input && *node->input[index] ? result_named(scope, node->input[index])
                                                      : NULL;
}

/* None if its scales are computed, or are for blocks. */
static Quantization read_scales(const Scope *scope, const Onnx__NodeProto *node, size_t index,
                                Value x) {
  const Value scale = input_at(scope, node, index), zero = input_at(scope, node, index + 1);
  if (!scale || !is_readable(x) || !is_readable(scale) || !scale->is_constant ||
      integer_attribute(node, "block_size", 0) ||
      (zero && (!is_readable(zero) || !zero->is_constant || is_float(zero) ||
                size_of(zero) != size_of(scale))))
    return (Quantization){0};
  const bool has_axis = is_among(node->op_type, NAMES("QuantizeLinear", "DequantizeLinear", NULL));
  if (size_of(scale) != 1 && !has_axis)
    return (Quantization){0};
  const int64_t axis = integer_attribute(node, "axis", 1);
  const Quantization q =
      new_quantization(x->r->c, size_of(scale), axis < 0 ? axis + rank_of(x) : axis, true);
  const double *scales = numbers_of(scale, "a scale");
  const int64_t *zeros = zero ? integers_of(zero, "a zero point") : NULL;
  for (int64_t i = 0; i < q.count; i++) {
    q.scales[i] = (float)scales[i];
    q.zero_points[i] = zeros ? zeros[i] : 0;
  }
  return q;
}

/* Integers that are only moved keep one record. */
typedef struct Record {
  const char *origin; /* the tensor that it started with, whose axes it counts */
  Quantization q;
  bool is_settled, is_disputed;
} Record;

static Record *record_of(Compilation *c, Map *records, const char *name) {
  Record **record = map_entry(c, records, intern(c, name), sizeof(Record *));
  if (!*record) {
    *record = NEW(c, Record, 1);
    (*record)->origin = name;
  }
  return *record;
}

static void note_reader(Compilation *c, Record *record, const char *name, Quantization q) {
  if (record->is_settled)
    return;
  record->is_disputed |= !q.count || (q.count > 1 && !same_text(name, record->origin)) ||
                         (record->q.count && quantization_attribute(c, &q).ptr !=
                                                 quantization_attribute(c, &record->q).ptr);
  record->q = q;
}

static void note_operator(const Scope *scope, Map *records, const Onnx__NodeProto *node,
                          const Quantized *row) {
  Compilation *c = scope->model->r->c;
  for (size_t i = (size_t)row->first, n = 0; i < node->n_input && n < (size_t)row->count;
       i += 3, n++) {
    const Value x = input_at(scope, node, i);
    if (x && is_readable(x) && !x->is_constant)
      note_reader(c, record_of(c, records, node->input[i]), node->input[i],
                  read_scales(scope, node, i + 1, x));
  }
  if (row->output_scale < 0 || !node->n_output || !*node->output[0])
    return;
  Record *record = record_of(c, records, node->output[0]);
  record->q =
      read_scales(scope, node, (size_t)row->output_scale, result_named(scope, node->output[0]));
  record->is_settled = true;
}

Map find_scales(const Scope *scope, const Onnx__GraphProto *graph) {
  Compilation *c = scope->model->r->c;
  Map records = {0};
  for (size_t i = 0; i < graph->n_node; i++) {
    const Onnx__NodeProto *node = graph->node[i];
    for (size_t k = 0; k < COUNT_OF(quantized_operators); k++)
      if (same_text(quantized_operators[k].kind, node->op_type))
        note_operator(scope, &records, node, &quantized_operators[k]);
    const size_t moved = !only_moves_elements(node)          ? 0
                         : same_text(node->op_type, "Split") ? node->n_output
                                                             : 1;
    for (size_t k = 0; k < moved; k++)
      *(Record **)map_entry(c, &records, intern(c, node->output[k]), sizeof(Record *)) =
          record_of(c, &records, node->input[0]);
  }
  return records;
}

Quantization scales_named(Reader *r, const Map *scales, const char *name) {
  Record *const *found = map_get(scales, intern(r->c, name));
  if (!found || (*found)->is_disputed ||
      ((*found)->q.count > 1 && !same_text((*found)->origin, name)))
    return (Quantization){0};
  return (*found)->q;
}
