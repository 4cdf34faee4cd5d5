/* Normalisations, softmax, and the losses. */
#include "read/onnx/layers/layers.h"

static double read_epsilon(OnnxNode *n) {
  return float_attribute(n, "epsilon", 1e-5F);
}

static Value per_channel(Value list, Value x) {
  expect_shape(list, "a parameter", SHAPE(rank_of(x) > 1 ? dim(x, 1) : 1));
  return along_axis(list, 1, rank_of(x));
}

static Value scale_and_shift_channels(OnnxNode *n, Value x) {
  return add(multiply(x, per_channel(onnx_input(n, 1), x)), per_channel(onnx_input(n, 2), x));
}

static void read_training_batch_norm(OnnxNode *n, double momentum) {
  Value x = onnx_input(n, 0);
  Standardized batch = standardize(x, all_axes(x) & ~2U, read_epsilon(n));
  onnx_output(n, 0, scale_and_shift_channels(n, batch.normalized));
  Value moments[] = {batch.mean, batch.variance};
  for (int i = 0; i < 2; i++)
    onnx_output(
        n, 1 + i,
        add(scaled(onnx_input(n, 3 + i), momentum), scaled(flatten(moments[i]), 1 - momentum)));
}

static void read_batch_norm(OnnxNode *n) {
  double momentum = float_attribute(n, "momentum", 0.9F);
  if (flag_attribute(n, "training_mode", false)) {
    read_training_batch_norm(n, momentum);
    return;
  }
  Value x = onnx_input(n, 0), mean = onnx_input(n, 3), variance = onnx_input(n, 4);
  Value factor = divide(onnx_input(n, 1), unary(SQRT, with_scalar(ADD, variance, read_epsilon(n))));
  Value shift = subtract(onnx_input(n, 2), multiply(mean, factor));
  Value y = NULL;
  /* Otherwise there are parameters for each element of a sample. */
  if (flag_attribute(n, "spatial", true)) {
    factor = per_channel(factor, x);
    shift = per_channel(shift, x);
    y = rescaled_convolution(x, factor, shift);
  }
  onnx_output(n, 0, y ? y : add(multiply(x, factor), shift));
}

static void read_instance_norm(OnnxNode *n) {
  Value x = onnx_input(n, 0);
  Value normalized = standardize(x, axes_from(x, 2), read_epsilon(n)).normalized;
  onnx_output(n, 0, scale_and_shift_channels(n, normalized));
}

static void read_group_norm(OnnxNode *n) {
  Value x = onnx_input(n, 0);
  int64_t groups = required_int(n, "num_groups");
  expect(n->r, groups > 0 && dim(x, 1) % groups == 0,
         "its %" PRId64 " channels do not make %" PRId64 " groups", dim(x, 1), groups);
  read_precision(n, "stash_type");
  Shape grouped = SHAPE(dim(x, 0), groups, dim(x, 1) / groups);
  append_sizes(n->r->c, &grouped, &x->shape, 2, rank_of(x));
  Value y = reshape(x, grouped);
  y = standardize(y, axes_from(y, 2), read_epsilon(n)).normalized;
  /* At first, the scale and the bias were by group. */
  onnx_output(n, 0,
              n->opset < 21 ? reshape(scale_and_shift_channels(n, y), x->shape)
                            : scale_and_shift_channels(n, reshape(y, x->shape)));
}

static unsigned read_trailing_axes(OnnxNode *n, Value x) {
  return axes_from(x, checked_axis(n->r, int_attribute(n, "axis", -1), rank_of(x)));
}

static void read_layer_norm(OnnxNode *n) {
  Value x = onnx_input(n, 0);
  Element stash = read_precision(n, "stash_type");
  Standardized layer = standardize(in_f32(x), read_trailing_axes(n, x), read_epsilon(n));

  Value y = multiply(layer.normalized, cast(onnx_input(n, 1), F32)), bias = optional_input(n, 2);
  if (bias)
    y = add(y, cast(bias, F32));
  expect_shape(y, "its result", x->shape);
  onnx_output(n, 0, cast(y, x->element));
  onnx_output(n, 1, cast(layer.mean, stash));
  onnx_output(n, 2, cast(layer.inverse_deviation, stash));
}

static void read_rms_norm(OnnxNode *n) {
  Value x = onnx_input(n, 0);
  read_precision(n, "stash_type");
  Value mean_square = reduce(MEAN, multiply(x, x), read_trailing_axes(n, x), true);
  Value factor = unary(RSQRT, with_scalar(ADD, mean_square, read_epsilon(n)));
  onnx_output(n, 0, multiply(multiply(x, factor), onnx_input(n, 1)));
}

Value lp_norm(Value x, int64_t p, int64_t axis) {
  expect(x->r, p == 1 || p == 2, "`p` must be 1 or 2");
  unsigned axes = axis_set(x->r, &axis, 1, rank_of(x));
  return p == 1 ? reduce(SUM, unary(ABS, x), axes, true)
                : unary(SQRT, reduce(SUM, multiply(x, x), axes, true));
}

static void read_lp_norm(OnnxNode *n) {
  Value x = onnx_input(n, 0);
  Value norm = lp_norm(x, int_attribute(n, "p", 2), int_attribute(n, "axis", -1));
  onnx_output(n, 0, where(with_scalar(EQUAL, norm, 0), norm, divide(x, norm)));
}

static void read_mean_variance_norm(OnnxNode *n) {
  Value x = onnx_input(n, 0);
  Integers listed =
      has_attribute(n, "axes") ? ints_attribute(n, "axes") : (Integers){(int64_t[]){0, 2, 3}, 3, 0};
  unsigned axes =
      listed.count ? axis_set(n->r, listed.items, (int64_t)listed.count, rank_of(x)) : all_axes(x);
  Standardized moments = standardize(x, axes, 0);
  Value deviation =
      with_scalar(ADD, unary(SQRT, moments.variance), float_attribute(n, "epsilon", 1e-9));
  onnx_output(n, 0, divide(subtract(x, moments.mean), deviation));
}

static void read_lrn(OnnxNode *n) {
  int64_t size = required_int(n, "size");
  expect(n->r, size > 0, "`size` must be positive");
  double bias = float_attribute(n, "bias", 1), beta = float_attribute(n, "beta", 0.75);
  double alpha = float_attribute(n, "alpha", 1e-4F) / (double)size;
  onnx_output(n, 0,
              local_response(onnx_input(n, 0), 1, (size - 1) / 2, size / 2, bias, alpha, beta));
}

Value over_classes(OnnxNode *n, int64_t opset, Value (*function)(Value, int64_t), Value x) {
  int rank = rank_of(x);
  int axis = checked_axis(n->r, int_attribute(n, "axis", opset < 13 ? 1 : -1), rank);
  if (opset >= 13 || axis == rank - 1)
    return function(x, axis);
  Shape matrix = SHAPE(size_between(&x->shape, 0, axis), size_between(&x->shape, axis, rank));
  return reshape(function(reshape(x, matrix), 1), x->shape);
}

static Value hardmax(Value x, int64_t axis) {
  if (!size_of(x))
    return x;
  return cast(one_hot(index_of(LARGEST, x, axis), dim(x, axis), axis), x->element);
}

enum { SOFTMAX, LOG_SOFTMAX, HARDMAX };

static void read_softmax(OnnxNode *n) {
  static Value (*const functions[])(Value, int64_t) = {softmax, log_softmax, hardmax};
  onnx_output(n, 0, over_classes(n, n->opset, functions[n->row->variant], onnx_input(n, 0)));
}

static Value negative_log_likelihood(OnnxNode *n, Value log_probabilities) {
  enum { AVERAGED, SUMMED, EACH };
  int reduction = choice_attribute(n, "reduction", CHOICES("mean", "sum", "none"));
  Value labels = cast(onnx_input(n, 1), I64), class_weights = optional_input(n, 2);
  Value counts = filled(n->r, I1, labels->shape, 1), zero = scalar_like(log_probabilities, 0);
  if (has_attribute(n, "ignore_index"))
    counts = binary(NOT_EQUAL, labels, integer_scalar(n->r, I64, required_int(n, "ignore_index")));
  labels = where(counts, labels, scalar_like(labels, 0));

  Value weights = class_weights ? gather(class_weights, labels, 0, 0) : scalar_like(zero, 1);
  Value chosen = element_at(gather_elements(log_probabilities, insert_axis(labels, 1), 1), 1, 0);
  Value losses = where(counts, unary(NEGATE, multiply(chosen, weights)), zero);
  if (reduction == EACH)
    return losses;
  Value sum = reduce(SUM, losses, all_axes(losses), false);
  if (reduction == SUMMED)
    return sum;
  return divide(sum, reduce(SUM, where(counts, weights, zero), all_axes(losses), false));
}

static void read_likelihood_loss(OnnxNode *n) {
  onnx_output(n, 0, negative_log_likelihood(n, onnx_input(n, 0)));
}

static void read_cross_entropy_loss(OnnxNode *n) {
  Value log_probabilities = log_softmax(onnx_input(n, 0), 1);
  onnx_output(n, 0, negative_log_likelihood(n, log_probabilities));
  onnx_output(n, 1, log_probabilities);
}

const OnnxOperator onnx_normalizations[] = {
    {"BatchNormalization", 7, read_batch_norm, 0, IN_F32},
    {"GroupNormalization", 18, read_group_norm, 0, IN_F32},
    {"Hardmax", 1, read_softmax, HARDMAX, IN_F32},
    {"InstanceNormalization", 6, read_instance_norm, 0, IN_F32},
    {"LRN", 1, read_lrn, 0, IN_F32},
    /* Its moments have a type of their own. */
    {"LayerNormalization", 1, read_layer_norm, 0, 0},
    {"LogSoftmax", 1, read_softmax, LOG_SOFTMAX, IN_F32},
    {"LpNormalization", 1, read_lp_norm, 0, IN_F32},
    {"MeanVarianceNormalization", 9, read_mean_variance_norm, 0, IN_F32},
    {"NegativeLogLikelihoodLoss", 12, read_likelihood_loss, 0, IN_F32},
    {"RMSNormalization", 23, read_rms_norm, 0, IN_F32},
    {"Softmax", 1, read_softmax, SOFTMAX, IN_F32},
    {"SoftmaxCrossEntropyLoss", 12, read_cross_entropy_loss, 0, IN_F32},
    {0},
};
