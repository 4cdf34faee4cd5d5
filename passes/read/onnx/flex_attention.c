/* FlexAttention: attention whose scores and weights pass through graphs of the model's own. */
#include "read/onnx/model.h"

#include <math.h>

static Value modified(OnnxNode *n, const char *name, Value x) {
  if (!has_attribute(n, name))
    return x;
  const ValueList results =
      plain_tensors(n, read_subgraph(n, graph_attribute(n, name), VALUE_LIST(x)));
  expect(n->r, results.count == 1 && same_shape(&results.items[0]->shape, &x->shape),
         "its %s must give one result, of its input's shape", name);
  return results.items[0];
}

/* Consecutive heads of `x` share one of `shared`. */
static Value grouped_product(Value x, Value shared) {
  const int64_t groups = dim(shared, 1), rows = dim(x, 1) / groups * dim(x, 2);
  const Value y = matmul(reshape(x, SHAPE(dim(x, 0), groups, rows, dim(x, 3))), shared);
  return reshape(y, SHAPE(dim(x, 0), dim(x, 1), dim(x, 2), dim(shared, 3)));
}

static void read_flex_attention(OnnxNode *n) {
  const Value query = onnx_input(n, 0), key = onnx_input(n, 1), value = onnx_input(n, 2);
  expect(n->r, rank_of(query) == 4 && rank_of(key) == 4 && rank_of(value) == 4,
         "its inputs must have rank 4");
  expect(n->r, dim(key, 1) && dim(value, 1) == dim(key, 1) && dim(query, 1) % dim(key, 1) == 0,
         "its query must have a multiple of the heads of its key and its value");
  expect(n->r, int_attribute(n, "softmax_precision", 1) == 1,
         "its softmax_precision must be float");
  const double scale = float_attribute(n, "scale", 1 / sqrt((double)dim(query, 3)));
  const Value scores = with_scalar(MULTIPLY, grouped_product(query, move_axis(key, 3, 2)), scale);
  const Value weights = softmax(modified(n, "score_mod", scores), -1);
  onnx_output(n, 0, grouped_product(modified(n, "prob_mod", weights), value));
}

const OnnxOperator onnx_flex_attention[] = {
    {"ai.onnx.preview.FlexAttention", 1, read_flex_attention, 0, IN_F32},
    {0},
};
