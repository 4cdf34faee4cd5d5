/* Linear models and support vector machines. */
#include "read/onnx/layers/classical.h"

static Value linear_scores(OnnxNode *n, Value x, int64_t targets, Value intercepts) {
  return dense(x, matrix_attribute(n, "coefficients", targets, dim(x, 1)), intercepts);
}

static void read_linear_regressor(OnnxNode *n) {
  Value scores = linear_scores(n, feature_rows(n), int_attribute(n, "targets", 1),
                               float_list(n, "intercepts"));
  onnx_output(n, 0, transformed(scores, read_transform(n)));
}

static void read_linear_classifier(OnnxNode *n) {
  Value x = feature_rows(n);
  Labels labels = read_labels(n, "classlabels_ints");
  skip_attribute(n, "multi_class"); /* which says how it was trained */
  bool has_one_score =
      labels.count == 2 && size_of(required_floats(n, "coefficients")) == dim(x, 1);
  Value scores = linear_scores(n, x, has_one_score ? 1 : labels.count, float_list(n, "intercepts"));
  if (has_one_score)
    write_classes(n, labels, class_above(scores, 0),
                  two_class_scores(scores, true, read_transform(n)));
  else
    write_classes(n, labels, index_of(LARGEST, scores, 1), transformed(scores, read_transform(n)));
}

/* [rows][count]: the kernel of each row with each support vector. */
static Value kernel_values(OnnxNode *n, Value x, int64_t count) {
  enum { LINEAR, POLYNOMIAL, RADIAL, HYPERBOLIC };
  int kernel = choice_attribute(n, "kernel_type", CHOICES("LINEAR", "POLY", "RBF", "SIGMOID"));
  Value vectors = matrix_attribute(n, "support_vectors", count, dim(x, 1));
  Numbers parameters = floats_attribute(n, "kernel_params");
  if (kernel == LINEAR)
    return dense(x, vectors, NULL);
  expect(n->r, parameters.count == 3, "`kernel_params` must be gamma, coef0 and the degree");
  double gamma = parameters.items[0], offset = parameters.items[1], degree = parameters.items[2];
  if (kernel == RADIAL) {
    /* Expanding the square would make this a product, but would cancel digits. */
    Value differences = subtract(insert_axis(x, 2), move_axis(vectors, 1, 0));
    return unary(EXP,
                 scaled(reduce(SUM, multiply(differences, differences), 1U << 1, false), -gamma));
  }
  Value line = with_scalar(ADD, scaled(dense(x, vectors, NULL), gamma), offset);
  return kernel == POLYNOMIAL ? with_scalar(POWER, line, degree) : unary(TANH, line);
}

/* Without support vectors, the coefficients are those of a linear model. */
static Value kernel_or_features(OnnxNode *n, int64_t vectors) {
  if (vectors)
    return kernel_values(n, feature_rows(n), vectors);
  skip_attribute(n, "kernel_type");
  skip_attribute(n, "kernel_params");
  skip_attribute(n, "support_vectors");
  return feature_rows(n);
}

static Value first_rho(OnnxNode *n) {
  return slice(required_floats(n, "rho"), 0, 0, 1, 1);
}

static void read_svm_regressor(OnnxNode *n) {
  Value y =
      linear_scores(n, kernel_or_features(n, int_attribute(n, "n_supports", 0)), 1, first_rho(n));
  if (flag_attribute(n, "one_class", false))
    y = where(with_scalar(GREATER, y, 0), scalar_like(y, 1), scalar_like(y, -1));
  onnx_output(n, 0, transformed(y, read_transform(n)));
}

/* The place of the contest between classes i < j. */
static int64_t pair_index(int64_t classes, int64_t i, int64_t j) {
  return i * (2 * classes - i - 1) / 2 + j - i - 1;
}

/* [rows][pairs]. Each class's vectors have a row of coefficients against each other class. */
static Value pairwise_scores(OnnxNode *n, Value kernels, const int64_t *counts, int64_t classes) {
  Compilation *c = n->r->c;
  Value coefficients = matrix_attribute(n, "coefficients", classes - 1, dim(kernels, 1));
  ValueList shares = split(kernels, 1, counts, classes);
  ValueList weights = split(coefficients, 1, counts, classes);
  for (int64_t i = 0; i < classes; i++)
    shares.items[i] = dense(shares.items[i], weights.items[i], NULL);
  Integers firsts = {0}, seconds = {0};
  for (int64_t i = 0; i < classes; i++)
    for (int64_t j = i + 1; j < classes; j++) {
      PUSH(c, firsts, i * (classes - 1) + j - 1);
      PUSH(c, seconds, j * (classes - 1) + i);
    }
  int64_t pairs = (int64_t)firsts.count;
  Value all = concat(shares, 1);
  return add(add(pick(all, 1, firsts.items, pairs), pick(all, 1, seconds.items, pairs)),
             matrix_attribute(n, "rho", 1, pairs));
}

/* [rows][classes][classes]: each class's chance against each other one, and 0 against itself.
   `wins` has that of the first class of each pair. */
static Value contest_table(Value wins, int64_t classes) {
  int64_t pairs = dim(wins, 1), *places = NEW(wins->r->c, int64_t, classes *classes);
  for (int64_t i = 0; i < classes; i++)
    for (int64_t j = 0; j < classes; j++)
      places[i * classes + j] = i < j   ? pair_index(classes, i, j)
                                : i > j ? pairs + pair_index(classes, j, i)
                                        : 2 * pairs;
  Value all = concat(VALUE_LIST(wins, subtract(scalar_like(wins, 1), wins),
                                filled(wins->r, F32, SHAPE(dim(wins, 0), 1), 0)),
                     1);
  return reshape(pick(all, 1, places, classes * classes), SHAPE(dim(wins, 0), classes, classes));
}

/* The second method of Wu, Lin and Weng finds the probabilities p that minimise p'Qp, one class at
   a time. It stops early and the result shows where, so the limits are LIBSVM's. */
enum { MAX_SWEEPS = 100 };
static const double TOLERANCE = 0.005;
typedef struct {
  Value q, identity;
} Coupling;

static Value row_sums(Value x) {
  return reduce(SUM, x, 1U << (rank_of(x) - 1), true);
}

/* p'Qp - Qp, which is zero at the minimum. */
static Value residuals(const Coupling *coupling, Value p) {
  Value qp = element_at(row_sums(multiply(coupling->q, insert_axis(p, 1))), 2, 0);
  return subtract(row_sums(multiply(p, qp)), qp);
}

static Value unsettled_rows(const Coupling *coupling, Value p) {
  Value error = reduce(LARGEST, unary(ABS, residuals(coupling, p)), 1U << 1, true);
  return with_scalar(GREATER_EQUAL, error, TOLERANCE / (double)dim(p, 1));
}

static ValueList is_unsettled(void *context, ValueList carried) {
  Value p = carried.items[0], rows = unsettled_rows(context, p);
  return lasting(VALUE_LIST(binary(AND, reduce(ANY, rows, all_axes(rows), false),
                                   with_scalar(LESS, carried.items[1], MAX_SWEEPS))));
}

static ValueList improve_class(void *context, ValueList arguments) {
  Value p = arguments.items[0], unit = arguments.items[1], diagonal = arguments.items[2];
  Value change = divide(row_sums(multiply(residuals(context, p), unit)), diagonal);
  return lasting(VALUE_LIST(divide(add(p, multiply(change, unit)), with_scalar(ADD, change, 1))));
}

static ValueList sweep(void *context, ValueList carried) {
  const Coupling *coupling = context;
  Value p = carried.items[0];
  Value diagonal = move_axis(row_sums(multiply(coupling->q, coupling->identity)), 1, 0);
  Value next = scan(p->r, dim(p, 1), false, VALUE_LIST(p), VALUE_LIST(coupling->identity, diagonal),
                    improve_class, context)
                   .items[0];
  return lasting(VALUE_LIST(where(unsettled_rows(coupling, p), next, p),
                            with_scalar(ADD, carried.items[1], 1)));
}

static Value class_probabilities(OnnxNode *n, Value scores, int64_t classes) {
  Reader *r = n->r;
  Value logits = add(multiply(scores, matrix_attribute(n, "prob_a", 1, dim(scores, 1))),
                     matrix_attribute(n, "prob_b", 1, dim(scores, 1)));
  Value wins = contest_table(clamp(unary(SIGMOID, unary(NEGATE, logits)), 1e-7, 1 - 1e-7), classes);
  Value losses = move_axis(wins, 2, 1);
  Value identity = cast(one_hot(iota(r, I32, classes, 0, 1), classes, 1), F32);
  Coupling coupling = {
      subtract(multiply(identity, row_sums(multiply(losses, losses))), multiply(wins, losses)),
      identity};
  Value uniform = filled(r, F32, SHAPE(dim(scores, 0), classes), 1 / (double)classes);
  return repeat_while(r, VALUE_LIST(uniform, integer_scalar(r, I32, 0)), is_unsettled, sweep,
                      &coupling)
      .items[0];
}

static void read_svm_classifier(OnnxNode *n) {
  enum { MAX_CLASSES = 1024 };
  Labels labels = read_labels(n, "classlabels_ints");
  Transform transform = read_transform(n);
  Integers counts = ints_attribute(n, "vectors_per_class");
  int64_t classes = labels.count, vectors = 0;
  for (size_t i = 0; i < counts.count; i++) {
    expect(n->r, counts.items[i] >= 0 && counts.items[i] <= MAX_TENSOR_ELEMENTS,
           "`vectors_per_class` is out of range");
    vectors += counts.items[i];
  }
  Value x = kernel_or_features(n, vectors);
  if (!vectors) {
    Value scores = add(linear_scores(n, x, classes, NULL), first_rho(n));
    write_classes(n, labels, index_of(LARGEST, scores, 1), transformed(scores, transform));
    return;
  }
  expect(n->r, classes >= 2 && classes <= MAX_CLASSES, "it must have 2 to %d classes", MAX_CLASSES);
  Value scores = pairwise_scores(n, x, ints_of_length(n, "vectors_per_class", classes), classes);
  Value wins = contest_table(cast(with_scalar(GREATER, scores, 0), F32), classes);
  Value winners = index_of(LARGEST, reduce(SUM, wins, 1U << 2, false), 1);
  if (float_list(n, "prob_a") || float_list(n, "prob_b"))
    scores = transformed(class_probabilities(n, scores, classes), transform);
  else if (classes == 2)
    scores = two_class_scores(scores, transform != NO_TRANSFORM, transform);
  else
    scores = transformed(scores, transform);
  write_classes(n, labels, winners, scores);
}

const OnnxOperator onnx_linear_models[] = {
    {"ai.onnx.ml.LinearClassifier", 1, read_linear_classifier, 0, 0},
    {"ai.onnx.ml.LinearRegressor", 1, read_linear_regressor, 0, 0},
    {"ai.onnx.ml.SVMClassifier", 1, read_svm_classifier, 0, 0},
    {"ai.onnx.ml.SVMRegressor", 1, read_svm_regressor, 0, 0},
    {0},
};
