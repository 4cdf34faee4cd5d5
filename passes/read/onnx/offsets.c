/* Follows a few integers that are only known at run time, far enough to see that two of them are a
   constant apart. That gives x[i : i + 4] its size. */
#include "read/onnx/model.h"

#include <string.h>

/* Every factor and offset is kept small enough for a product of two. */
#define MAX_MAGNITUDE (INT64_C(1) << 30)

static bool is_small(int64_t value) {
  return -MAX_MAGNITUDE <= value && value <= MAX_MAGNITUDE;
}

static bool is_followed(Value x) {
  return x && is_readable(x) && (x->element == I32 || x->element == I64) && rank_of(x) <= 1 &&
         size_of(x) <= MAX_RANK;
}

Term term_of(const Model *model, Value x, int64_t index) {
  if (x->is_constant)
    return (Term){.offset = integers_of(x, "an index")[index]};
  const Term *terms = map_get(&model->origins, x);
  return terms ? terms[index] : (Term){.symbol = x, .index = index, .factor = 1};
}

void note_counter(Model *model, Value counter, int64_t steps) {
  Term *term = map_entry(model->r->c, &model->origins, counter, sizeof *term);
  *term = (Term){.symbol = counter, .factor = 1, .steps = steps};
}

static bool find_arithmetic(const char *kind, Term a, Term b, Term *result) {
  if ((a.symbol && b.symbol) || !is_small(a.offset) || !is_small(b.offset))
    return false;
  *result = a.symbol ? a : b;
  if (!strcmp(kind, "Mul")) {
    result->factor = a.factor * b.offset + b.factor * a.offset;
    result->offset = a.offset * b.offset;
  } else {
    const int sign = strcmp(kind, "Add") != 0 ? -1 : 1;
    result->factor = a.factor + sign * b.factor;
    result->offset = a.offset + sign * b.offset;
  }
  return is_small(result->factor) && is_small(result->offset);
}

static bool find_term(const OnnxNode *n, int64_t index, Term *result) {
  const Model *model = model_of(n);
  const char *kind = format(n->r->c, " %s ", n->node.kind);
  const Value *inputs = n->node.inputs.items;
  if (strstr(" Add Mul Sub ", kind))
    return find_arithmetic(n->node.kind, term_of(model, inputs[0], index % size_of(inputs[0])),
                           term_of(model, inputs[1], index % size_of(inputs[1])), result);
  if (!strstr(" Cast Concat Reshape Squeeze Unsqueeze ", kind))
    return false;
  for (; index >= size_of(*inputs); inputs++)
    index -= size_of(*inputs);
  *result = term_of(model, *inputs, index);
  return true;
}

void note_origin(const OnnxNode *n) {
  Model *model = model_of(n);
  const Value y = n->node.output_count ? n->node.outputs[0] : NULL;
  if (!is_followed(y) || y->is_constant || map_get(&model->origins, y))
    return;
  for (size_t i = 0; i < n->node.inputs.count; i++)
    if (n->node.inputs.items[i] && !is_followed(n->node.inputs.items[i]))
      return;
  Term *terms = NEW(n->r->c, Term, size_of(y));
  for (int64_t i = 0; i < size_of(y); i++)
    if (!find_term(n, i, &terms[i]))
      return;
  map_put(n->r->c, &model->origins, y, terms);
}

int64_t distance(Reader *r, Term from, Term to, const char *what) {
  expect(r, from.symbol == to.symbol && from.index == to.index && from.factor == to.factor,
         "%s depends on the model's inputs, and mlgoc fixes every shape; pin such an input with "
         "--input-value, or stop before this with --output-tensor",
         what);
  int64_t difference;
  expect(r, !__builtin_sub_overflow(to.offset, from.offset, &difference) && difference > INT64_MIN,
         "%s is past every limit", what);
  return difference;
}

int64_t steps_within(int64_t distance, int64_t step) {
  if (!distance || (distance < 0) != (step < 0))
    return 0;
  return distance / step + (distance % step != 0);
}
