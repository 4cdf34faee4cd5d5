/* Finds the row that reads an operator, or says why there is none. */
#include "read/onnx/model.h"

#include <string.h>

static const OnnxOperator *const core_lists[] = {
    onnx_activations,    onnx_control, onnx_elementwise, onnx_indexing,  onnx_layout,  onnx_ngrams,
    onnx_flex_attention, onnx_packing, onnx_reductions,  onnx_sequences, onnx_tensors, NULL};

static const struct {
  const char *domain;
  int newest;
} known_domains[] = {{"", 29}, {"ai.onnx.ml", 5}, {"ai.onnx.preview", 1}, {"com.microsoft", 1}};

/* Operators that no header could compute. Each name has a space on both sides. */
static const struct {
  const char *names, *reason;
} impossible[] = {
    {" NonMaxSuppression Unique ImageDecoder ",
     "the shape of its result depends on the data, and mlgoc fixes every shape; stop before it "
     "with --output-tensor, and do this step in your own code"},
    {" Bernoulli Multinomial RandomNormal RandomNormalLike RandomUniform RandomUniformLike ",
     "it draws random numbers, and a compiled model always gives the same result; make the numbers "
     "an input of the model, or stop before it with --output-tensor"},
    {" RegexFullMatch StringConcat StringNormalizer StringSplit ",
     "it works on strings, which mlgoc does not have; handle text outside the model, and pass it "
     "numbers"},
};

typedef LIST(const OnnxOperator *) Rows;

static void index_lists(Model *model, const OnnxOperator *const *lists) {
  Compilation *c = model->r->c;
  for (; *lists; lists++)
    for (const OnnxOperator *row = *lists; row->name; row++) {
      Rows *rows = map_entry(c, &model->rows, intern(c, row->name), sizeof *rows);
      PUSH(c, *rows, row);
    }
}

void index_rows(Model *model) {
  index_lists(model, core_lists);
  index_lists(model, onnx_layer_lists);
}

static const char *plain_domain(const char *domain) {
  return domain && strcmp(domain, "ai.onnx") != 0 ? domain : "";
}

const void *domain_key(Reader *r, const char *domain) {
  return intern(r->c, plain_domain(domain));
}

const Map *imported_opsets(Reader *r, Onnx__OperatorSetIdProto **imports, size_t count) {
  Map *opsets = NEW(r->c, Map, 1);
  for (size_t i = 0; i < count; i++) {
    int64_t *version = map_entry(r->c, opsets, domain_key(r, imports[i]->domain), sizeof *version);
    *version = larger(*version, imports[i]->version);
  }
  return opsets;
}

static const char *why_unknown(Reader *r, const char *kind) {
  for (size_t i = 0; i < COUNT_OF(impossible); i++)
    if (strstr(impossible[i].names, format(r->c, " %s ", kind)))
      return impossible[i].reason;
  return "mlgoc does not implement this operator; export the model without it, or stop before it "
         "with --output-tensor";
}

/* A later opset may give an operator another meaning. */
static void check_opset(Reader *r, const char *domain, int64_t opset) {
  for (size_t i = 0; i < COUNT_OF(known_domains); i++)
    expect(r, strcmp(known_domains[i].domain, domain) != 0 || opset <= known_domains[i].newest,
           "the model has opset %" PRId64 " of %s, and the newest that mlgoc knows is %d; export "
           "it with that or an older one",
           opset, *domain ? domain : "ONNX", known_domains[i].newest);
}

const char *find_row(OnnxNode *n) {
  Compilation *c = n->r->c;
  const char *domain = plain_domain(n->source->proto->domain);
  n->node.kind =
      format(c, "%s%s%s", domain, *domain ? "." : "", or_empty(n->source->proto->op_type));
  const Rows *rows = map_get(&model_of(n)->rows, intern(c, n->node.kind));
  if (!rows)
    return why_unknown(n->r, n->node.kind);
  const int64_t *opset = map_get(n->source->scope->opsets, domain_key(n->r, domain));
  if (!opset)
    return "the model does not say which opset this operator is from";
  check_opset(n->r, domain, *opset);
  n->opset = (int)smaller(*opset, INT32_MAX);
  int oldest = INT32_MAX;
  for (size_t i = 0; i < rows->count; i++) {
    const OnnxOperator *row = rows->items[i];
    oldest = (int)smaller(oldest, row->first_opset);
    if (row->first_opset <= n->opset && (!n->row || row->first_opset > n->row->first_opset))
      n->row = row;
  }
  return n->row ? NULL
                : format(c,
                         "the model has opset %d, and mlgoc reads this operator from opset %d on; "
                         "export the model with a later one",
                         n->opset, oldest);
}
