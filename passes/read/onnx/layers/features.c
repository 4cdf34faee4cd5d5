/* The preprocessing of ai.onnx.ml, and ZipMap. */
#include "read/onnx/layers/classical.h"

static void read_scaler(OnnxNode *n) {
  Value x = in_f32(onnx_input(n, 0));
  Value offset = float_list(n, "offset"), scale = float_list(n, "scale");
  Value y = offset ? subtract(x, offset) : x;
  if (scale)
    y = multiply(y, scale);
  expect_shape(y, "its result", x->shape);
  onnx_output(n, 0, y);
}

static void read_normalizer(OnnxNode *n) {
  enum { BY_LARGEST, BY_L1, BY_L2 };
  int kind = choice_attribute(n, "norm", CHOICES("MAX", "L1", "L2"));
  Value x = feature_rows(n);
  Value norm = kind == BY_LARGEST ? reduce(LARGEST, x, 1U << 1, true) : lp_norm(x, kind, 1);
  onnx_output(
      n, 0,
      reshape(where(with_scalar(EQUAL, norm, 0), x, divide(x, norm)), onnx_input(n, 0)->shape));
}

static void read_binarizer(OnnxNode *n) {
  Value x = onnx_input(n, 0);
  onnx_output(
      n, 0, cast(with_scalar(GREATER, in_f32(x), float_attribute(n, "threshold", 0)), x->element));
}

/* Here NaN equals NaN. */
static Value matches(Value x, Value key) {
  Value equal = binary(EQUAL, x, key);
  return is_float(x) ? binary(OR, equal, binary(AND, unary(IS_NAN, x), unary(IS_NAN, key))) : equal;
}

static void read_imputer(OnnxNode *n) {
  Value x = onnx_input(n, 0);
  Value floats = float_list(n, "imputed_value_floats"), ints = int_list(n, "imputed_value_int64s");
  Value missing_float =
      filled(n->r, F32, SCALAR_SHAPE, float_attribute(n, "replaced_value_float", 0));
  Value missing_int = integer_scalar(n->r, I64, int_attribute(n, "replaced_value_int64", 0));
  Value imputed = is_float(x) ? floats : ints, missing = is_float(x) ? missing_float : missing_int;
  expect(n->r, imputed, "it has no imputed values of its input's type");
  Value y = where(matches(x, cast(missing, x->element)), cast(imputed, x->element), x);
  onnx_output(n, 0, reshape(y, x->shape));
}

/* A header cannot fail, so an unknown category gives zeros whatever `zeros` says. */
static void read_one_hot_encoder(OnnxNode *n) {
  Value x = onnx_input(n, 0), categories = int_list(n, "cats_int64s");
  expect(n->r, categories, "its categories must be integers");
  skip_attribute(n, "zeros");
  Value column = insert_axis(x, rank_of(x)), hot = binary(EQUAL, cast(column, I64), categories);
  if (is_float(x))
    hot = binary(AND, hot, unary(NOT, unary(IS_NAN, column)));
  onnx_output(n, 0, cast(hot, F32));
}

static Value read_encoder_list(OnnxNode *n, const char *role) {
  Compilation *c = n->r->c;
  expect(n->r, !strings_attribute(n, format(c, "%s_strings", role)).count,
         "its %s are strings, which mlgoc cannot hold", role);
  Value list = tensor_attribute(n, format(c, "%s_tensor", role));
  if (!list)
    list = int_list(n, format(c, "%s_int64s", role));
  if (!list)
    list = required_floats(n, format(c, "%s_floats", role));
  return flatten(list);
}

static void read_label_encoder(OnnxNode *n) {
  Value x = onnx_input(n, 0), keys = read_encoder_list(n, "keys");
  Value values = read_encoder_list(n, "values"), otherwise = tensor_attribute(n, "default_tensor");
  double default_float = float_attribute(n, "default_float", -0.0);
  int64_t default_int = int_attribute(n, "default_int64", -1);
  skip_attribute(n, "default_string");
  expect_shape(values, "its values", keys->shape);
  if (!otherwise)
    otherwise = is_float(values) ? scalar_like(values, default_float)
                                 : integer_scalar(n->r, values->element, default_int);
  /* Of equal keys, the last counts. */
  int axis = rank_of(x);
  Value hits = matches(insert_axis(x, axis), keys);
  Value places = where(hits, with_scalar(ADD, iota(n->r, I32, size_of(keys), 0, 1), 1),
                       integer_scalar(n->r, I32, 0));
  onnx_output(n, 0,
              look_up(concat(VALUE_LIST(reshape(otherwise, SHAPE(1)), values), 0),
                      reduce(LARGEST, places, 1U << axis, false)));
}

static void read_array_feature_extractor(OnnxNode *n) {
  Value x = onnx_input(n, 0);
  onnx_output(n, 0,
              gather(rank_of(x) == 1 ? insert_axis(x, 0) : x, flatten(onnx_input(n, 1)), -1, 0));
}

/* Each input is cut, or padded with zeros, to its stated width. */
static void read_feature_vectorizer(OnnxNode *n) {
  ValueList parts = onnx_inputs_from(n, 0);
  const int64_t *widths = ints_of_length(n, "inputdimensions", (int64_t)parts.count);
  for (size_t i = 0; i < parts.count; i++) {
    Value x = in_f32(parts.items[i]);
    x = reshape(x, SHAPE(rank_of(x) > 1 ? dim(x, 0) : 1, -1));
    expect(n->r, widths[i] >= 0, "`inputdimensions` has a negative value");
    parts.items[i] =
        pad(x, (int64_t[]){0, 0}, (int64_t[]){0, widths[i] - dim(x, 1)}, PAD_CONSTANT, NULL);
  }
  onnx_output(n, 0, concat(parts, 1));
}

/* In place of a map for each row: the scores, with a column for each label. */
static void read_zip_map(OnnxNode *n) {
  Value scores = feature_rows(n);
  expect_shape(scores, "its input",
               SHAPE(dim(scores, 0), read_labels(n, "classlabels_int64s").count));
  onnx_output(n, 0, scores);
}

const OnnxOperator onnx_features[] = {
    {"ai.onnx.ml.ArrayFeatureExtractor", 1, read_array_feature_extractor, 0, 0},
    {"ai.onnx.ml.Binarizer", 1, read_binarizer, 0, 0},
    {"ai.onnx.ml.FeatureVectorizer", 1, read_feature_vectorizer, 0, 0},
    {"ai.onnx.ml.Imputer", 1, read_imputer, 0, 0},
    {"ai.onnx.ml.LabelEncoder", 2, read_label_encoder, 0, 0},
    {"ai.onnx.ml.Normalizer", 1, read_normalizer, 0, 0},
    {"ai.onnx.ml.OneHotEncoder", 1, read_one_hot_encoder, 0, 0},
    {"ai.onnx.ml.Scaler", 1, read_scaler, 0, 0},
    {"ai.onnx.ml.ZipMap", 1, read_zip_map, 0, 0},
    {0},
};
