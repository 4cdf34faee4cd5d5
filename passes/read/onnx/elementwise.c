/* Arithmetic, logic and casts, element by element. */
#include "read/onnx/model.h"

#include <math.h>

static void read_unary(OnnxNode *n) {
  onnx_output(n, 0, unary(n->row->variant, onnx_input(n, 0)));
}

static void read_binary(OnnxNode *n) {
  onnx_output(n, 0, binary(n->row->variant, onnx_input(n, 0), onnx_input(n, 1)));
}

static Value combine_inputs(OnnxNode *n, Binary function) {
  Value result = onnx_input(n, 0);
  const ValueList rest = onnx_inputs_from(n, 1);
  for (size_t i = 0; i < rest.count; i++)
    result = binary(function, result, rest.items[i]);
  return result;
}

static void read_variadic(OnnxNode *n) {
  onnx_output(n, 0, combine_inputs(n, n->row->variant));
}

static void read_mean(OnnxNode *n) {
  onnx_output(n, 0, with_scalar(DIVIDE, combine_inputs(n, ADD), (double)n->node.inputs.count));
}

static void read_mod(OnnxNode *n) {
  const Binary function = flag_attribute(n, "fmod", false) ? REMAINDER : MODULO;
  onnx_output(n, 0, binary(function, onnx_input(n, 0), onnx_input(n, 1)));
}

/* Exporters write Python's numbers as doubles. One that a float holds is not narrowed by that. */
static Value as_float_exponent(Value exponent) {
  if (exponent->element != F64)
    return cast(exponent, F32);
  if (!exponent->is_constant)
    return exponent;
  const double *values = numbers_of(exponent, "its exponent");
  for (int64_t i = 0; i < size_of(exponent); i++)
    if ((float)values[i] != values[i])
      return exponent;
  return cast(exponent, F32);
}

static Value power(Value x, Value exponent) {
  if (is_float(x))
    return binary(POWER, x, as_float_exponent(exponent));
  const Value exact = binary(POWER, x, cast_saturating(exponent, x->element));
  if (!is_float(exponent))
    return exact;
  exponent = as_float_exponent(exponent);
  return where(binary(EQUAL, exponent, unary(FLOOR, exponent)), exact,
               cast(binary(POWER, cast(x, F32), exponent), x->element));
}

static void read_pow(OnnxNode *n) {
  onnx_output(n, 0, power(onnx_input(n, 0), onnx_input(n, 1)));
}

/* A count out of range shifts every bit out. */
static void read_bit_shift(OnnxNode *n) {
  const Value x = onnx_input(n, 0), count = onnx_input(n, 1);
  require_attribute(n, "direction");
  const bool is_left = choice_attribute(n, "direction", CHOICES("RIGHT", "LEFT"));
  const int last = elements[x->element].bits - 1;
  const Value safe_count = clamp(count, 0, last);
  const Value shifted = binary(is_left ? SHIFT_LEFT : SHIFT_RIGHT, x, safe_count);
  const Value emptied = is_left || elements[x->element].is_unsigned
                            ? scalar_like(x, 0)
                            : with_scalar(SHIFT_RIGHT, x, last);
  onnx_output(n, 0, where(binary(EQUAL, count, safe_count), shifted, emptied));
}

/* PyTorch casts to double for this, and a double is told by its bits. */
static Value is_infinity(Value x, double infinity) {
  return x->element == F64
             ? binary(EQUAL, reinterpret(x, I64), reinterpret(scalar_like(x, infinity), I64))
             : with_scalar(EQUAL, x, infinity);
}

static void read_is_inf(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  expect(n->r, is_float(x), "its input must be floats");
  Value found = filled(n->r, I1, x->shape, 0);
  if (flag_attribute(n, "detect_positive", true))
    found = is_infinity(x, INFINITY);
  if (flag_attribute(n, "detect_negative", true))
    found = binary(OR, found, is_infinity(x, -INFINITY));
  onnx_output(n, 0, found);
}

static void read_where(OnnxNode *n) {
  onnx_output(n, 0, where(onnx_input(n, 0), onnx_input(n, 1), onnx_input(n, 2)));
}

static void cast_input(OnnxNode *n, Element to) {
  /* These are for results of narrow types, which are refused. */
  skip_attribute(n, "saturate");
  skip_attribute(n, "round_mode");
  Value x = onnx_input(n, 0);
  /* ONNX leaves a float out of range undefined. In ONNX Runtime and NumPy it wraps. */
  if (is_float(x) && !elements[to].is_float && to != I1 && elements[to].bits < 32)
    x = cast(x, I32);
  onnx_output(n, 0, cast(narrow_type(n, x) ? copy_of(x) : x, to));
}

static void read_cast(OnnxNode *n) {
  cast_input(n, onnx_element(n->r, required_int(n, "to")));
}

static void read_cast_like(OnnxNode *n) {
  const Value like = onnx_input(n, 1);
  const DataType *narrow = narrow_type(n, like);
  expect(n->r, !narrow, "%s is only supported for stored weights; use a wider type", narrow->name);
  cast_input(n, like->element);
}

static void read_bit_cast(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  const Element to = onnx_element(n->r, required_int(n, "to"));
  /* A bool is a byte, 0 or 1. */
  const bool are_bytes = elements[x->element].bytes == 1 && elements[to].bytes == 1;
  onnx_output(n, 0, are_bytes ? cast(x, to) : reinterpret(x, to));
}

static void read_dropout(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  const Value ratio = optional_input(n, 1), is_training = optional_input(n, 2);
  skip_attribute(n, n->opset < 12 ? "ratio" : "seed");
  expect(n->r,
         !is_training || !integer_of(is_training, "whether it is training") ||
             (ratio && number_of(ratio, "its ratio") == 0),
         "in training it draws random numbers; export the model in evaluation mode");
  onnx_output(n, 0, x);
  if (wants_output(n, 1))
    onnx_output(n, 1, filled(n->r, n->opset < 10 ? x->element : I1, x->shape, 1));
}

const OnnxOperator onnx_elementwise[] = {
    {"Abs", 1, read_unary, ABS, IN_F32},
    {"Acos", 7, read_unary, ACOS, IN_F32},
    {"Acosh", 9, read_unary, ACOSH, IN_F32},
    {"Asin", 7, read_unary, ASIN, IN_F32},
    {"Asinh", 9, read_unary, ASINH, IN_F32},
    {"Atan", 7, read_unary, ATAN, IN_F32},
    {"Atanh", 9, read_unary, ATANH, IN_F32},
    {"BitwiseNot", 18, read_unary, NOT, 0},
    {"Ceil", 1, read_unary, CEIL, IN_F32},
    {"Cos", 7, read_unary, COS, IN_F32},
    {"Cosh", 9, read_unary, COSH, IN_F32},
    {"Erf", 9, read_unary, ERF, IN_F32},
    {"Exp", 1, read_unary, EXP, IN_F32},
    {"Expm1", 29, read_unary, EXPM1, IN_F32},
    {"Floor", 1, read_unary, FLOOR, IN_F32},
    {"HardSwish", 14, read_unary, HARD_SWISH, IN_F32},
    {"IsNaN", 9, read_unary, IS_NAN, IN_F32},
    {"Log", 1, read_unary, LOG, IN_F32},
    {"Log1p", 29, read_unary, LOG1P, IN_F32},
    {"Neg", 1, read_unary, NEGATE, IN_F32},
    {"Not", 1, read_unary, NOT, 0},
    {"Reciprocal", 1, read_unary, RECIPROCAL, IN_F32},
    {"Round", 11, read_unary, ROUND, IN_F32},
    {"Sigmoid", 1, read_unary, SIGMOID, IN_F32},
    {"Sign", 9, read_unary, SIGN, IN_F32},
    {"Sin", 7, read_unary, SIN, IN_F32},
    {"Sinh", 9, read_unary, SINH, IN_F32},
    {"Softplus", 1, read_unary, SOFTPLUS, IN_F32},
    {"Sqrt", 1, read_unary, SQRT, IN_F32},
    {"Tan", 7, read_unary, TAN, IN_F32},
    {"Tanh", 1, read_unary, TANH, IN_F32},

    {"Add", 1, read_binary, ADD, IN_F32},
    {"And", 1, read_binary, AND, 0},
    {"BitwiseAnd", 18, read_binary, AND, 0},
    {"BitwiseOr", 18, read_binary, OR, 0},
    {"BitwiseXor", 18, read_binary, XOR, 0},
    {"Div", 1, read_binary, DIVIDE, IN_F32},
    {"Equal", 1, read_binary, EQUAL, IN_F32},
    {"Greater", 1, read_binary, GREATER, IN_F32},
    {"GreaterOrEqual", 12, read_binary, GREATER_EQUAL, IN_F32},
    {"Less", 1, read_binary, LESS, IN_F32},
    {"LessOrEqual", 12, read_binary, LESS_EQUAL, IN_F32},
    {"Mul", 1, read_binary, MULTIPLY, IN_F32},
    {"Or", 1, read_binary, OR, 0},
    {"PRelu", 7, read_binary, PRELU, IN_F32},
    {"Sub", 1, read_binary, SUBTRACT, IN_F32},
    {"Xor", 1, read_binary, XOR, 0},
    {"Max", 1, read_variadic, MAXIMUM, IN_F32},
    {"Min", 1, read_variadic, MINIMUM, IN_F32},
    {"Sum", 1, read_variadic, ADD, IN_F32},

    {"BitCast", 26, read_bit_cast, 0, 0},
    {"BitShift", 11, read_bit_shift, 0, 0},
    {"Cast", 6, read_cast, 0, TAKES_NARROW},
    {"CastLike", 15, read_cast_like, 0, TAKES_NARROW},
    {"Dropout", 7, read_dropout, 0, 0},
    {"IsInf", 10, read_is_inf, 0, IN_F32},
    {"Mean", 1, read_mean, 0, IN_F32},
    {"Mod", 10, read_mod, 0, IN_F32},
    {"Pow", 1, read_pow, 0, IN_F32},
    {"Where", 9, read_where, 0, IN_F32},
    {0},
};
