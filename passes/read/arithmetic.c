/* The elementwise operators that are one TOSA operator each. */
#include "read/tosa.h"

#include <math.h>

/* A name that starts with a dot is one of our custom operators. */
typedef struct {
  const char *on_floats, *on_integers, *on_bools;
  bool only_orders; /* so it gives the same on a held value as on an unsigned one */
  bool compares;
} Spelling;

static const Spelling unary_spellings[] = {
    [ABS] = {.on_floats = "abs", .on_integers = "abs"},
    [NEGATE] = {.on_floats = "negate", .on_integers = "negate"},
    [FLOOR] = {.on_floats = "floor", .on_integers = "identity"},
    [CEIL] = {.on_floats = "ceil", .on_integers = "identity"},
    [ROUND] = {.on_floats = ".round", .on_integers = "identity"},
    [ROUND_AWAY] = {.on_floats = ".round_away", .on_integers = "identity"},
    [TRUNCATE] = {.on_floats = ".whole_part", .on_integers = "identity"},
    [SQRT] = {.on_floats = ".sqrt"},
    [RSQRT] = {.on_floats = "rsqrt"},
    [RECIPROCAL] = {.on_floats = "reciprocal"},
    [EXP] = {.on_floats = "exp"},
    [LOG] = {.on_floats = "log"},
    [SIN] = {.on_floats = "sin"},
    [COS] = {.on_floats = "cos"},
    [TANH] = {.on_floats = "tanh"},
    [ERF] = {.on_floats = "erf"},
    [SIGMOID] = {.on_floats = "sigmoid"},
    [NOT] = {.on_integers = "bitwise_not", .on_bools = "logical_not", .only_orders = true},
    [LEADING_ZEROS] = {.on_integers = "clz"},
};

static const Spelling binary_spellings[] = {
    [ADD] = {.on_floats = "add", .on_integers = "add"},
    [SUBTRACT] = {.on_floats = "sub", .on_integers = "sub"},
    [MULTIPLY] = {.on_floats = "mul", .on_integers = "mul", .on_bools = "logical_and"},
    [DIVIDE] = {.on_floats = ".div", .on_integers = "intdiv"},
    [REMAINDER] = {.on_floats = ".remainder"},
    [POWER] = {.on_floats = "pow"},
    [MAXIMUM] = {"maximum", "maximum", "logical_or", .only_orders = true},
    [MINIMUM] = {"minimum", "minimum", "logical_and", .only_orders = true},
    [AND] = {.on_integers = "bitwise_and", .on_bools = "logical_and"},
    [OR] = {.on_integers = "bitwise_or", .on_bools = "logical_or"},
    [XOR] = {.on_integers = "bitwise_xor", .on_bools = "logical_xor"},
    [SHIFT_LEFT] = {.on_integers = "logical_left_shift"},
    [SHIFT_RIGHT] = {.on_integers = "arithmetic_right_shift"},
    [SHIFT_RIGHT_ROUND] = {.on_integers = "arithmetic_right_shift"},
    [EQUAL] = {"equal", "equal", "equal", true, true},
    [GREATER] = {"greater", "greater", "greater", true, true},
    [GREATER_EQUAL] = {"greater_equal", "greater_equal", "greater_equal", true, true},
};

void expect_numbers(Value x) {
  expect(x->r, x->element != F64,
         "it computes with doubles, which mlgoc does not; export the model with 32-bit floats");
  expect(x->r, x->element != I1, "it is not defined on bools");
}

static const char *spelling_for(const Spelling *spelling, Value x) {
  if (x->element != I1)
    expect_numbers(x);
  const char *name = x->element == I1 ? spelling->on_bools
                     : is_float(x)    ? spelling->on_floats
                                      : spelling->on_integers;
  expect(x->r, name, "it is not defined on %s", elements[x->element].name);
  return name;
}

Value share_order(ValueList operands) {
  Value lead = operands.items[0];
  for (size_t i = 1; i < operands.count; i++) {
    const Value x = operands.items[i];
    const int64_t gain = (size_of(x) - size_of(lead)) * 2 + is_transposed(x) - is_transposed(lead);
    if (x->is_constant == lead->is_constant ? gain > 0 : lead->is_constant)
      lead = x;
  }
  Shape inverse = {.rank = rank_of(lead)};
  for (int d = 0; d < inverse.rank; d++)
    inverse.sizes[bare_axis(lead, d)] = d;
  for (size_t i = 0; i < operands.count; i++)
    operands.items[i] = transpose(operands.items[i], inverse);
  return lead;
}

/* `extra` operands are not broadcast. */
static Value elementwise(const char *name, ValueList operands, ValueList extra, Element element,
                         const Setting *settings) {
  Reader *r = operands.items[0]->r;
  int rank = 0;
  for (size_t i = 0; i < operands.count; i++)
    rank = (int)larger(rank, rank_of(operands.items[i]));
  Shape shape = SCALAR_SHAPE;
  ValueList all = {0};
  for (size_t i = 0; i < operands.count; i++) {
    shape = broadcast_shapes(r, shape, operands.items[i]->shape);
    PUSH(r->c, all, with_rank(operands.items[i], rank));
  }
  const Value lead = share_order(all);
  Shape held = shape;
  for (int d = 0; d < rank; d++)
    held.sizes[bare_axis(lead, d)] = shape.sizes[d];
  for (size_t i = 0; i < extra.count; i++)
    PUSH(r->c, all, extra.items[i]);
  return ordered_like(lead, *name == '.' ? custom(name + 1, all, element, held)
                                         : tosa(name, all, element, held, settings));
}

static const ValueList NO_EXTRA = {0};

Value unary(Unary function, Value x) {
  if (function >= COUNT_OF(unary_spellings))
    return composed_unary(function, x);
  const Spelling *spelling = &unary_spellings[function];
  const char *name = spelling_for(spelling, x);
  if (same_text(name, "identity") || (function == ABS && elements[x->element].is_unsigned))
    return x;
  if (function == NEGATE && !is_float(x))
    return subtract(scalar_like(x, 0), x);
  if (!is_float(x) && !spelling->only_orders && x->element != I32 && x->element != I64) {
    expect(x->r, function != LEADING_ZEROS, "it is not defined on %s", elements[x->element].name);
    return cast(unary(function, widened(x)), x->element);
  }
  const Value zero = function == NEGATE ? filled(x->r, x->element, SHAPE(1), 0) : NULL;
  return elementwise(name, VALUE_LIST(x), zero ? VALUE_LIST(zero, zero) : NO_EXTRA, x->element,
                     NULL);
}

Value multiply_shifted(Value a, Value b, int shift) {
  expect_same_type(a, b);
  return elementwise("mul", VALUE_LIST(a, b), VALUE_LIST(filled(a->r, I8, SHAPE(1), shift)),
                     a->element, NULL);
}

static bool is_composed(Binary function, Value a) {
  return function >= COUNT_OF(binary_spellings) ||
         (!is_float(a) && (function == REMAINDER || function == POWER)) ||
         (a->element == U64 && function == DIVIDE);
}

Value binary(Binary function, Value a, Value b) {
  expect_same_type(a, b);
  if (is_composed(function, a))
    return composed_binary(function, a, b);
  const Spelling *spelling = &binary_spellings[function];
  const char *name = spelling_for(spelling, a);
  const bool on_bits = function == AND || function == OR || function == XOR;
  const bool is_direct = is_float(a) || a->element == I1 || a->element == I32 ||
                         a->element == I64 || spelling->only_orders ||
                         (on_bits && !elements[a->element].is_unsigned);
  if (!is_direct && (a->element != U64 || function != SHIFT_RIGHT))
    return cast(binary(function, widened(a), widened(b)), a->element);
  if (!is_direct)
    return cast(
        elementwise("logical_right_shift", VALUE_LIST(widened(a), widened(b)), NO_EXTRA, I64, NULL),
        U64);
  if (same_text(name, "mul"))
    return multiply_shifted(a, b, 0);
  const bool shifts = function == SHIFT_RIGHT || function == SHIFT_RIGHT_ROUND;
  const Setting *rounding =
      SETTINGS({"round", bool_attribute(a->r, function == SHIFT_RIGHT_ROUND)});
  return elementwise(name, VALUE_LIST(a, b), NO_EXTRA, spelling->compares ? I1 : a->element,
                     shifts ? rounding : NULL);
}

Value with_scalar(Binary function, Value x, double b) {
  return binary(function, x, scalar_like(x, b));
}

Value add(Value a, Value b) {
  return binary(ADD, a, b);
}

Value subtract(Value a, Value b) {
  return binary(SUBTRACT, a, b);
}

Value multiply(Value a, Value b) {
  return binary(MULTIPLY, a, b);
}

Value divide(Value a, Value b) {
  return binary(DIVIDE, a, b);
}

Value where(Value condition, Value a, Value b) {
  expect(a->r, condition->element == I1, "its condition must be bools");
  expect_same_type(a, b);
  return elementwise("select", VALUE_LIST(condition, a, b), NO_EXTRA, a->element, NULL);
}

Value clamp(Value x, double low, double high) {
  const Value given = x;
  const bool has_range = !is_float(x) && x->element != U64;
  if (!(low <= (has_range ? (double)element_min(x->element) : -INFINITY)))
    x = with_scalar(MAXIMUM, x, low);
  if (!(high >= (has_range ? (double)element_max(x->element) : INFINITY)))
    x = with_scalar(MINIMUM, x, high);
  if (!given->integers || x == given)
    return x;
  struct Value *clamped = copy_of(x);
  clamped->unclamped = given;
  clamped->low = low;
  clamped->high = high;
  return clamped;
}
