/* Pack and Unpack. Codes are the digits of groups, and the groups' bits are those of the words. */
#include "read/onnx/model.h"

typedef struct {
  int64_t radix, group_size, group_bits;
} Packing;

static Packing packing_of(OnnxNode *n) {
  if (has_attribute(n, "bits")) {
    const int64_t bits = required_int(n, "bits");
    expect(n->r, bits >= 1 && bits <= 8, "its bits must be from 1 to 8");
    return (Packing){1 << bits, 1, bits};
  }
  Packing packing = {required_int(n, "radix"), required_int(n, "group_size"), 0};
  expect(n->r, packing.radix >= 2 && packing.radix <= 256 && packing.group_size > 0,
         "its radix must be from 2 to 256, and its group_size positive");
  int64_t values = 1;
  for (int64_t i = 0; i < packing.group_size; i++)
    expect(n->r, !__builtin_mul_overflow(values, packing.radix, &values),
           "its groups have more than 63 bits");
  while ((values - 1) >> packing.group_bits)
    packing.group_bits++;
  return packing;
}

static Value place_values(Reader *r, int64_t radix, int64_t count) {
  return binary(POWER, integer_scalar(r, I64, radix), iota(r, I64, count, 0, 1));
}

static Shape with_length(Value x, int64_t length) {
  Shape shape = x->shape;
  shape.sizes[shape.rank - 1] = length;
  return shape;
}

/* Crops the last axis, or pads it with zeros. */
static Value resized(Value x, int64_t length) {
  int64_t before[MAX_RANK] = {0}, after[MAX_RANK] = {0};
  after[rank_of(x) - 1] = length - dim(x, -1);
  return pad(x, before, after, PAD_CONSTANT, NULL);
}

/* Along the last axis, each `count` digits become a number. The first is the least. */
static Value from_digits(Value x, int64_t radix, int64_t count) {
  const int64_t numbers = steps_within(dim(x, -1), count);
  const Value digits = reshape(resized(x, numbers * count), SHAPE(-1, count));
  const Value terms = multiply(digits, place_values(x->r, radix, count));
  return reshape(reduce(SUM, terms, 1 << 1, false), with_length(x, numbers));
}

/* The reverse, of which the first `length` digits are kept. */
static Value to_digits(Value x, int64_t radix, int64_t count, int64_t length) {
  const Value shifted = divide(reshape(x, SHAPE(-1, 1)), place_values(x->r, radix, count));
  const Value digits = with_scalar(REMAINDER, shifted, (double)radix);
  return resized(reshape(digits, with_length(x, dim(x, -1) * count)), length);
}

static int word_bits(Reader *r, Element word) {
  expect(r, word == U8 || word == U32, "its words must be uint8 or uint32");
  return elements[word].bits;
}

static void read_pack(OnnxNode *n) {
  const Packing packing = packing_of(n);
  const int64_t axis = int_attribute(n, "axis", -1);
  const Element word = onnx_element(n->r, int_attribute(n, "output_type", 2));
  const Value codes = cast(move_axis(onnx_input(n, 0), axis, -1), I64);
  const Value groups = from_digits(codes, packing.radix, packing.group_size);
  const Value bits = to_digits(groups, 2, packing.group_bits, dim(groups, -1) * packing.group_bits);
  onnx_output(n, 0, move_axis(cast(from_digits(bits, 2, word_bits(n->r, word)), word), -1, axis));
}

static void read_unpack(OnnxNode *n) {
  const Packing packing = packing_of(n);
  const int64_t axis = int_attribute(n, "axis", -1);
  const Value words = move_axis(onnx_input(n, 0), axis, -1);
  const Shape count = SHAPE(integer_of(onnx_input(n, 1), "its count"));
  const int64_t length = shape_count(n->r->c, &count), width = word_bits(n->r, words->element);
  const int64_t used = steps_within(length, packing.group_size) * packing.group_bits;
  expect(n->r, steps_within(used, width) == dim(words, -1), "its count does not match its words");
  const Value groups =
      from_digits(to_digits(cast(words, I64), 2, width, used), 2, packing.group_bits);
  const Value codes = to_digits(groups, packing.radix, packing.group_size, length);
  onnx_output(n, 0, move_axis(cast(codes, U8), -1, axis));
}

const OnnxOperator onnx_packing[] = {
    {"Pack", 29, read_pack, 0, 0},
    {"Unpack", 29, read_unpack, 0, 0},
    {0},
};
