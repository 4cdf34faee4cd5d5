/* Elementwise operators become calls of the functions in ir/functions.c. */
#include "import/import.h"

static Shape common_shape(Import *im, int count) {
  Shape shape = input(im, 0).shape;
  for (int i = 1; i < count; i++) {
    const Tensor other = input_of_rank(im, i, shape.rank);
    for (int d = 0; d < shape.rank; d++)
      if (shape.sizes[d] == 1)
        shape.sizes[d] = other.shape.sizes[d];
  }
  return shape;
}

static MlirValue spread_numbers(Compilation *c, Tensor tensor, const Shape *shape) {
  if (count_of(tensor.flat) == 1)
    tensor.shape.rank = 0;
  return broadcast(c, numeric(c, tensor), &tensor.shape, shape);
}

static Values spread_inputs(Import *im, int count, const Shape *shape) {
  const Values values = {NEW(im->c, MlirValue, count), (size_t)count, (size_t)count};
  for (int i = 0; i < count; i++)
    values.items[i] = spread_numbers(im->c, input(im, i), shape);
  return values;
}

static bool takes_floats(Import *im) {
  return elements[input(im, 0).element].is_float;
}

static const char *function_stem(Import *im) {
  const char *stem = takes_floats(im) ? im->row->on_floats : im->row->on_integers;
  require(im, input(im, 0).element != F64 && result_element(im) != F64,
          "operands and a result of one type");
  require(im, stem, takes_floats(im) ? "integers" : "floats");
  return stem;
}

/* For results that cannot leave their operands' range, and so need no wrapping. */
static MlirValue compute_in_range(Compilation *c, const char *stem, Values operands) {
  const Element element = element_of(operands.items[operands.count - 1]);
  return element == element_of(operands.items[operands.count - 2])
             ? compute_as(c, stem, element, operands)
             : compute(c, stem, operands);
}

static void lower_as(Import *im, const char *stem) {
  const int count = operand_count(im->op);
  const Shape shape = common_shape(im, count);
  const Values operands = spread_inputs(im, count, &shape);
  const bool in_range = is_among(stem, NAMES("and", "or", "xor", "max", "min", NULL));
  define_numeric(im, (in_range ? compute_in_range : compute)(im->c, stem, operands), shape);
}

void lower_elementwise(Import *im) {
  const Element element = input(im, 0).element;
  require(im, !is_op(im->op, "tosa.clz") || element == I32 || element == I64, "i32 or i64");
  lower_as(im, function_stem(im));
}

void lower_comparison(Import *im) {
  const Shape shape = common_shape(im, 2);
  const Values operands = spread_inputs(im, 2, &shape);
  /* True is -1 here, so bools compare the other way round. */
  const int first = input(im, 0).element == I1;
  define_stored(im,
                compute_as(im->c, function_stem(im), I1,
                           VALUES(operands.items[first], operands.items[1 - first])),
                shape);
}

static const char *with_nan_mode(Import *im, const char *stem) {
  require(im, input(im, 0).element != I1, "numbers, not i1");
  return takes_floats(im) && has_mode(im, "nan_mode", "IGNORE") ? format(im->c, "%s_number", stem)
                                                                : stem;
}

void lower_extremum(Import *im) {
  lower_as(im, with_nan_mode(im, function_stem(im)));
}

static MlirValue clamp_bound(Import *im, const char *name, MlirValue like) {
  const MlirAttribute bound = get_attribute(im->op, name);
  require(im, mlirAttributeIsAFloat(bound) == takes_floats(im), "bounds of its input's type");
  if (takes_floats(im))
    return float_like(im->c, like, (float)mlirFloatAttrGetValueDouble(bound));
  const Element element = input(im, 0).element;
  const int64_t value = get_int(im->op, name);
  return int_like(im->c, like, element_of(like),
                  elements[element].is_unsigned ? value & element_max(element) : value);
}

void lower_clamp(Import *im) {
  const Tensor x = input(im, 0);
  MlirValue value = numeric(im->c, x);
  value = compute_in_range(im->c, with_nan_mode(im, "max"),
                           VALUES(value, clamp_bound(im, "min_val", value)));
  value = compute_in_range(im->c, with_nan_mode(im, "min"),
                           VALUES(value, clamp_bound(im, "max_val", value)));
  define_numeric(im, value, x.shape);
}

void lower_not(Import *im) {
  const Tensor x = input(im, 0);
  require(im, !takes_floats(im), "integers");
  define_stored(
      im, compute_in_range(im->c, "xor", VALUES(x.flat, int_like(im->c, x.flat, x.element, -1))),
      x.shape);
}

void lower_negate(Import *im) {
  Compilation *c = im->c;
  const Tensor x = input(im, 0);
  if (takes_floats(im)) {
    define_numeric(im, compute(c, "negate", VALUES(numeric(c, x))), x.shape);
    return;
  }
  const Values v = spread_inputs(im, 3, &x.shape);
  const MlirValue negated =
      compute(c, "add", VALUES(compute(c, "sub", VALUES(v.items[1], v.items[0])), v.items[2]));
  require(im, !elements[result_element(im)].is_float, "an integer result");
  define_stored(im, saturate(c, negated, result_element(im)), x.shape);
}

void lower_mul(Import *im) {
  const Shape shape = common_shape(im, 2);
  Values operands = spread_inputs(im, 2, &shape);
  int64_t shift = 0;
  const bool plain = takes_floats(im) || (constant_integer(input(im, 2), &shift) && shift == 0);
  if (!plain)
    PUSH(im->c, operands, spread_numbers(im->c, input(im, 2), &shape));
  if (elements[result_element(im)].storage == I64 && !takes_floats(im))
    operands.items[0] = stored(im->c, operands.items[0], I64);
  define_numeric(im, compute(im->c, plain ? "mul" : "scale", operands), shape);
}

/* Converters spell squares and cubes as powers. */
void lower_pow(Import *im) {
  Scalar exponent;
  if (input(im, 1).element != F32 || !get_splat(input(im, 1).flat, &exponent) ||
      (exponent.f != 2 && exponent.f != 3)) {
    lower_elementwise(im);
    return;
  }
  const Shape shape = common_shape(im, 2);
  const MlirValue base = spread_numbers(im->c, input(im, 0), &shape);
  const MlirValue square = compute(im->c, "mul", VALUES(base, base));
  define_numeric(im, exponent.f == 2 ? square : compute(im->c, "mul", VALUES(square, base)), shape);
}

void lower_whole_part(Import *im) {
  const Tensor x = input(im, 0);
  if (x.element == F64 && result_element(im) == F64)
    define_stored(im, build_call(im->c, "whole_part_f64", F64, VALUES(x.flat)), x.shape);
  else
    lower_elementwise(im);
}

void lower_shift_right(Import *im) {
  lower_as(im, get_int(im->op, "round") ? "shift_right_round" : "shift_right");
}

static Element unsigned_twin(Element element) {
  const Element storage = elements[element].storage;
  return storage == I8 ? U8 : storage == I16 ? U16 : element;
}

void lower_logical_shift_right(Import *im) {
  const Shape shape = common_shape(im, 2);
  Tensor x = input(im, 0);
  require(im, !takes_floats(im), "integers");
  x.element = unsigned_twin(x.element);
  define_numeric(im,
                 compute(im->c, "shift_right_logical",
                         VALUES(spread_numbers(im->c, x, &shape),
                                spread_numbers(im->c, input(im, 1), &shape))),
                 shape);
}

void lower_select(Import *im) {
  const Shape shape = common_shape(im, 3);
  Values operands = {0};
  for (int i = 0; i < 3; i++) {
    const Tensor x = input(im, i);
    PUSH(im->c, operands, broadcast(im->c, x.flat, &x.shape, &shape));
  }
  define_stored(im, compute_in_range(im->c, "select", operands), shape);
}

static Tensor with_signedness(Import *im, Tensor tensor, const char *attribute) {
  if (get_int(im->op, attribute))
    tensor.element = unsigned_twin(tensor.element);
  return tensor;
}

void lower_rescale(Import *im) {
  Compilation *c = im->c;
  const Tensor x = with_signedness(im, input(im, 0), "input_unsigned");
  const Tensor in_zero = with_signedness(im, input(im, 3), "input_unsigned");
  const Tensor out_zero = with_signedness(im, input(im, 4), "output_unsigned");
  const Element to =
      with_signedness(im, (Tensor){.element = result_element(im)}, "output_unsigned").element;
  require(im, !takes_floats(im) && !elements[to].is_float, "integers");

  MlirValue value = compute(c, "sub", VALUES(numeric(c, x), spread_numbers(c, in_zero, &x.shape)));
  value = compute(c, has_mode(im, "rounding_mode", "DOUBLE_ROUND") ? "scale_twice" : "scale",
                  VALUES(value, spread_numbers(c, input(im, 1), &x.shape),
                         spread_numbers(c, input(im, 2), &x.shape)));
  value = compute(c, "add", VALUES(value, spread_numbers(c, out_zero, &x.shape)));
  define_stored(im, saturate(c, value, to), x.shape);
}

/* An i16 table has an entry for every 128th input, and interpolates to seven more bits. */
void lower_table(Import *im) {
  Compilation *c = im->c;
  const Tensor x = input(im, 0), table = input(im, 1);
  const Element storage = element_of(x.flat);
  require(im,
          element_of(table.flat) == storage && !takes_floats(im) &&
              count_of(table.flat) == (storage == I8 ? 256 : 513) &&
              (storage == I8 || storage == I16),
          "a table of 256 entries for i8, or of 513 for i16");
  if (storage == I8) {
    define_numeric(im, build_call(c, "table_i8", I8, VALUES(x.flat, table.flat)), x.shape);
    return;
  }
  const MlirValue index = with_constant(c, "add", with_constant(c, "shift_right", x.flat, 7), 256);
  const MlirValue base = build_lookup(c, index, table.flat);
  const MlirValue next = build_lookup(c, with_constant(c, "add", index, 1), table.flat);
  const MlirValue rise =
      compute(c, "mul",
              VALUES(compute(c, "sub", VALUES(next, base)), with_constant(c, "and", x.flat, 127)));
  define_numeric(im, compute(c, "add", VALUES(with_constant(c, "shift_left", base, 7), rise)),
                 x.shape);
}
