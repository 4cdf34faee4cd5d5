/* Operators that make a tensor from attributes, shapes or a few numbers. */
#include "read/onnx/model.h"

#include <math.h>

static Value constant_attribute(OnnxNode *n) {
  Reader *r = n->r;
  const Attribute *sparse = typed_attribute(n, "sparse_value", ATTRIBUTE_TYPE(SPARSE_TENSOR));
  if (sparse)
    return sparse_constant(model_of(n), sparse->proto->sparse_tensor);
  if (has_attribute(n, "value_float"))
    return filled(r, F32, SCALAR_SHAPE, float_attribute(n, "value_float", 0));
  if (has_attribute(n, "value_int"))
    return integer_scalar(r, I64, required_int(n, "value_int"));
  if (has_attribute(n, "value_floats")) {
    const Numbers list = floats_attribute(n, "value_floats");
    return constant_numbers(r, F32, SHAPE((int64_t)list.count), list.items);
  }
  if (has_attribute(n, "value_ints")) {
    const Integers list = ints_attribute(n, "value_ints");
    return constant_integers(r, I64, SHAPE((int64_t)list.count), list.items);
  }
  expect(r, !has_attribute(n, "value_string") && !has_attribute(n, "value_strings"), "%s",
         type_problem(r, ONNX__TENSOR_PROTO__DATA_TYPE__STRING));
  require_attribute(n, "value");
  return tensor_attribute(n, "value");
}

static void read_constant(OnnxNode *n) {
  onnx_output(n, 0, constant_attribute(n));
}

static void read_constant_of_shape(OnnxNode *n) {
  const Value given = tensor_attribute(n, "value");
  const Value value = given ? reshape(given, SCALAR_SHAPE) : filled(n->r, F32, SCALAR_SHAPE, 0);
  const Value result = broadcast_to(value, list_of(onnx_input(n, 0), "its shape"));
  onnx_output(n, 0, as_narrow(n, result, given ? narrow_type(n, given) : NULL));
}

static int64_t clamped_axis(int64_t axis, int rank) {
  return axis < 0 ? larger(axis + rank, 0) : smaller(axis, rank);
}

static void read_shape(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  const int64_t start = clamped_axis(int_attribute(n, "start", 0), rank_of(x));
  const int64_t end = clamped_axis(int_attribute(n, "end", rank_of(x)), rank_of(x));
  onnx_output(n, 0,
              constant_integers(n->r, I64, SHAPE(larger(end - start, 0)), x->shape.sizes + start));
}

static void read_size(OnnxNode *n) {
  onnx_output(n, 0, integer_scalar(n->r, I64, size_of(onnx_input(n, 0))));
}

static int64_t range_length(OnnxNode *n, Value start, Value limit, Value delta) {
  const double step = number_of(delta, "its length");
  expect(n->r, step != 0, "its step is 0");
  if (!is_float(start)) {
    const Term from = term_of(model_of(n), start, 0), to = term_of(model_of(n), limit, 0);
    return steps_within(distance(n->r, from, to, "its length"), integer_of(delta, "its length"));
  }
  const double length = ceil(number_of(subtract(limit, start), "its length") / step);
  expect(n->r, length <= MAX_TENSOR_ELEMENTS, "its length comes out as %g", length);
  return (int64_t)fmax(length, 0);
}

static void read_range(OnnxNode *n) {
  const Value start = onnx_input(n, 0), limit = onnx_input(n, 1), delta = onnx_input(n, 2);
  expect(n->r, size_of(start) == 1 && size_of(limit) == 1 && start->element == limit->element,
         "its start and its limit must be single numbers of one type");
  expect(n->r, int_attribute(n, "stash_type", 1) == 1, "its stash_type must be float");
  const Value counts = iota(n->r, start->element, range_length(n, start, limit, delta), 0, 1);
  onnx_output(n, 0, add(multiply(counts, flatten(delta)), flatten(start)));
}

/* For each element of the last two axes, how far its diagonal is above the main one. */
static Value diagonals(Value x) {
  return subtract(iota(x->r, I32, dim(x, -1), 1, 2), iota(x->r, I32, dim(x, -2), 0, 2));
}

static void read_eye_like(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  expect(n->r, rank_of(x) == 2, "its input must be a matrix");
  const Element element =
      has_attribute(n, "dtype") ? onnx_element(n->r, required_int(n, "dtype")) : x->element;
  const Value k = cast_saturating(integer_scalar(n->r, I64, int_attribute(n, "k", 0)), I32);
  onnx_output(n, 0, cast(binary(EQUAL, diagonals(x), k), element));
}

static void read_trilu(OnnxNode *n) {
  const Value x = onnx_input(n, 0), given = optional_input(n, 1);
  const Value k =
      given ? cast_saturating(reshape(given, SCALAR_SHAPE), I32) : integer_scalar(n->r, I32, 0);
  const Binary is_kept = flag_attribute(n, "upper", true) ? GREATER_EQUAL : LESS_EQUAL;
  onnx_output(n, 0, where(binary(is_kept, diagonals(x), k), x, scalar_like(x, 0)));
}

const OnnxOperator onnx_tensors[] = {
    {"Constant", 1, read_constant, 0, 0},      {"ConstantOfShape", 9, read_constant_of_shape, 0, 0},
    {"EyeLike", 9, read_eye_like, 0, 0},       {"Range", 11, read_range, 0, IN_F32},
    {"Shape", 1, read_shape, 0, TAKES_NARROW}, {"Size", 1, read_size, 0, TAKES_NARROW},
    {"Trilu", 14, read_trilu, 0, 0},           {0},
};
