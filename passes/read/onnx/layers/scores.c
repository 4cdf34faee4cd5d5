/* The inputs, labels and scores of classifiers and regressors. */
#include "read/onnx/layers/classical.h"

#include <math.h>

Value feature_rows(OnnxNode *n) {
  Value x = in_f32(onnx_input(n, 0));
  if (rank_of(x) == 1)
    x = insert_axis(x, 0);
  expect_rank(x, "its input", 2);
  return x;
}

Value float_list(OnnxNode *n, const char *name) {
  Numbers list = floats_attribute(n, name);
  return list.count ? constant_numbers(n->r, F32, SHAPE((int64_t)list.count), list.items) : NULL;
}

Value int_list(OnnxNode *n, const char *name) {
  Integers list = ints_attribute(n, name);
  return list.count ? constant_integers(n->r, I64, SHAPE((int64_t)list.count), list.items) : NULL;
}

Value required_floats(OnnxNode *n, const char *name) {
  Value list = float_list(n, name);
  expect(n->r, list, "it has no `%s`", name);
  return list;
}

Value matrix_attribute(OnnxNode *n, const char *name, int64_t rows, int64_t columns) {
  Value list = required_floats(n, name);
  expect(n->r, rows > 0 && size_of(list) % rows == 0 && size_of(list) / rows == columns,
         "`%s` has %" PRId64 " values, and should have %" PRId64 " rows of %" PRId64, name,
         size_of(list), rows, columns);
  return reshape(list, SHAPE(rows, columns));
}

Transform read_transform(OnnxNode *n) {
  return choice_attribute(n, "post_transform",
                          CHOICES("NONE", "SOFTMAX", "LOGISTIC", "SOFTMAX_ZERO", "PROBIT"));
}

/* Winitzki's approximation of the inverse error function, as both of ONNX's evaluators have it. */
static Value probit(Value p) {
  const double a = 0.147;
  Value x = with_scalar(SUBTRACT, scaled(p, 2), 1);
  Value logarithm = unary(LOG, multiply(subtract(scalar_like(x, 1), x), with_scalar(ADD, x, 1)));
  Value b = with_scalar(ADD, scaled(logarithm, 0.5), 2 / (M_PI * a));
  Value square = subtract(unary(SQRT, subtract(multiply(b, b), scaled(logarithm, 1 / a))), b);
  return multiply(unary(SIGN, x), unary(SQRT, scaled(square, 2)));
}

Value transformed(Value scores, Transform transform) {
  switch (transform) {
  case NO_TRANSFORM:
    break;
  case TO_SOFTMAX:
    return softmax(scores, 1);
  case TO_LOGISTIC:
    return unary(SIGMOID, scores);
  case TO_PROBIT:
    return probit(scores);
  case TO_SOFTMAX_ZERO:
    return softmax(where(with_scalar(LESS_EQUAL, unary(ABS, scores), 1e-7),
                         scalar_like(scores, -INFINITY), scores),
                   1);
  }
  return scores;
}

Value two_class_scores(Value score, bool is_probability, Transform transform) {
  bool complements = transform == TO_PROBIT || (is_probability && transform != TO_LOGISTIC);
  Value first = complements ? subtract(scalar_like(score, 1), score) : unary(NEGATE, score);
  Value both = concat(VALUE_LIST(first, score), 1);
  return transform == TO_LOGISTIC || transform == TO_PROBIT ? transformed(both, transform) : both;
}

Labels read_labels(OnnxNode *n, const char *integers_name) {
  Value integers = int_list(n, integers_name);
  int64_t strings = (int64_t)strings_attribute(n, "classlabels_strings").count;
  expect(n->r, !integers != !strings, "it needs labels, either integers or strings");
  return (Labels){integers ? size_of(integers) : strings, integers};
}

void write_classes(OnnxNode *n, Labels labels, Value indices, Value scores) {
  onnx_output(n, 0,
              labels.integers
                  ? look_up(labels.integers, indices)
                  : unreadable(n->r, n->node.kind, n->node.name,
                               "its labels are strings, which a header cannot return; keep only "
                               "the scores with --output-tensor, or train with integer labels"));
  onnx_output(n, 1, scores);
}

Value class_above(Value score, double threshold) {
  return cast(with_scalar(GREATER, flatten(score), threshold), I32);
}
