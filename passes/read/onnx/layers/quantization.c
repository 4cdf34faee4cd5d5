/* Between floats and quantized integers. */
#include "read/onnx/layers/layers.h"

/* Makes a scale or a zero point broadcast against `x`: it is for the whole tensor, for each index
   of an axis, or for each block along an axis. */
static Value spread(OnnxNode *n, Value parameter, Value x) {
  int64_t listed_axis = int_attribute(n, "axis", 1), block = int_attribute(n, "block_size", 0);
  expect(n->r, block >= 0, "`block_size` is negative");
  if (!parameter)
    return NULL;
  if (size_of(parameter) == 1)
    return reshape(parameter, SCALAR_SHAPE);
  int axis = checked_axis(n->r, listed_axis, rank_of(x));
  int64_t size = dim(x, axis);
  Shape expected = block ? x->shape : SHAPE(size);
  if (block)
    expected.sizes[axis] = size / block + (size % block != 0);
  expect_shape(parameter, "its scale or zero point", expected);
  if (!block)
    return along_axis(parameter, axis, rank_of(x));
  int64_t *blocks = NEW(n->r->c, int64_t, size);
  for (int64_t i = 0; i < size; i++)
    blocks[i] = i / block;
  return pick(parameter, axis, blocks, size);
}

static Element element_attribute(OnnxNode *n, const char *name, Element otherwise) {
  int64_t type = int_attribute(n, name, 0);
  return type ? onnx_element(n->r, type) : otherwise;
}

/* An absent value counts as zero. */
static bool are_equal(Value a, Value b) {
  if (a == b)
    return true;
  if ((a && !a->is_constant) || (b && !b->is_constant))
    return false;
  Value same = binary(EQUAL, a ? a : scalar_like(b, 0), b ? b : scalar_like(a, 0));
  return integer_of(reduce(ALL, same, all_axes(same), false), "its quantisation");
}

static bool is_fixed(Value parameter) {
  return !parameter || (parameter->is_constant && size_of(parameter) == 1);
}

static double quantized_bound(double bound, Value scale, Value zero, Element to) {
  return number_of(quantize(scalar_like(scale, bound), scale, zero, to, ROUND), "a bound");
}

Value quantize_linear(Value x, Value scale, Value zero, Element to) {
  /* Quantizing keeps the order, so a clamp may come after it, where a kernel fuses both. */
  if (x->unclamped && is_fixed(scale) && is_fixed(zero) && number_of(scale, "its scale") > 0)
    return clamp(quantize_linear(x->unclamped, scale, zero, to),
                 quantized_bound(x->low, scale, zero, to),
                 quantized_bound(x->high, scale, zero, to));
  Value q = x->integers;
  int bits = elements[to].bits;
  if (q && q->element == to && bits <= 16 && are_equal(x->scale, scale) && are_equal(q->zero, zero))
    return with_zero(q, NULL);
  if (q && q->element == I32 && bits == 8 && are_equal(q->zero, NULL))
    return requantize(q, divide(x->scale, scale), zero, to);
  return quantize(x, scale, zero, to, ROUND);
}

static void read_quantize(OnnxNode *n) {
  Value x = onnx_input(n, 0), scale = spread(n, onnx_input(n, 1), x);
  Value zero = spread(n, optional_input(n, 2), x);
  int64_t named = int_attribute(n, "output_dtype", 0);
  const DataType *type = named  ? data_type(n->r, named)
                         : zero ? narrow_type(n, onnx_input(n, 2))
                                : NULL;
  Element to = type ? type->element : zero ? zero->element : U8;
  expect(n->r, !zero || zero->element == to, "`output_dtype` is not the type of its zero point");
  expect(n->r, !elements[to].is_float && to != I1, "it cannot quantize to %s",
         type ? type->name : elements[to].name);
  skip_attribute(n, "saturate"); /* which is for 8-bit floats */
  Element precision = element_attribute(n, "precision", scale->element);
  if (precision == F16 || precision == BF16) {
    Value quotient = divide(in_f32(cast(x, precision)), in_f32(cast(scale, precision)));
    x = cast(quotient, precision);
    scale = scalar_like(quotient, 1);
  } else {
    scale = cast(scale, precision == F64 ? F64 : F32);
  }
  Value y = quantize_linear(in_f32(x), in_f32(scale), zero, to);
  if (type && type->is_narrow) {
    double count = 1 << type->bits, least = elements[to].is_unsigned ? 0 : -count / 2;
    y = as_narrow(n, clamp(y, least, least + count - 1), type);
  }
  onnx_output(n, 0, y);
}

static void read_dequantize(OnnxNode *n) {
  Value x = onnx_input(n, 0), scale = spread(n, onnx_input(n, 1), x);
  Element to = element_attribute(n, "output_dtype", scale->element);
  expect(n->r, to == F32 || to == F16 || to == BF16, "it cannot dequantize to %s",
         elements[to].name);
  Value zero = spread(n, optional_input(n, 2), x);
  /* Floats of 4 and 8 bits come as f32. */
  Value y = is_float(x) ? multiply(zero ? subtract(x, zero) : x, in_f32(scale))
                        : dequantize(x, in_f32(scale), zero);
  onnx_output(n, 0, to == F32 ? y : cast(y, to));
}

/* The range is widened to hold zero. One of nothing else gets the scale 1, as in ONNX Runtime. */
Factor quantize_dynamically(Value x) {
  Value low = with_scalar(MINIMUM, reduce(SMALLEST, x, all_axes(x), false), 0);
  Value high = with_scalar(MAXIMUM, reduce(LARGEST, x, all_axes(x), false), 0);
  Value scale = where(binary(EQUAL, low, high), scalar_like(x, 1),
                      with_scalar(DIVIDE, subtract(high, low), 255));
  Value zero = quantize(unary(NEGATE, low), scale, NULL, U8, ROUND);
  return quantized_factor(quantize(x, scale, zero, U8, ROUND), scale, zero);
}

static void read_dynamic_quantize(OnnxNode *n) {
  Factor y = quantize_dynamically(onnx_input(n, 0));
  onnx_output(n, 0, y.values);
  onnx_output(n, 1, reshape(y.scale, SCALAR_SHAPE));
  onnx_output(n, 2, reshape(y.zero, SCALAR_SHAPE));
}

/* [rows][count], from rows of bytes whose first element is in the lowest bits. */
static Value unpacked(Value bytes, int64_t rows, int64_t count, int64_t bits) {
  expect(bytes->r, bytes->element == U8, "its packed inputs must be ui8");
  Value shifts = scaled(iota(bytes->r, I32, 8 / bits, 2, 3), (double)bits);
  Value fields = binary(SHIFT_RIGHT, cast(reshape(bytes, SHAPE(rows, -1, 1)), I32), shifts);
  fields = with_scalar(AND, fields, (1 << bits) - 1);
  return cast(slice(reshape(fields, SHAPE(rows, -1)), 1, 0, count, 1), F32);
}

/* Weights of 2, 4 or 8 bits, with a scale for each block of a row. They become floats. */
static void read_matmul_of_bits(OnnxNode *n) {
  Value x = onnx_input(n, 0), zero = optional_input(n, 3);
  int64_t rows = required_int(n, "N"), block = required_int(n, "block_size");
  int64_t bits = int_attribute(n, "bits", 4), depth = dim(x, -1);
  expect(n->r, bits == 2 || bits == 4 || bits == 8, "`bits` must be 2, 4 or 8");
  expect(n->r, required_int(n, "K") == depth, "`K` is not the size of its input");
  expect(n->r, block > 0 && block <= MAX_TENSOR_ELEMENTS, "`block_size` is out of range");
  expect(n->r, !int_attribute(n, "weight_prepacked", 0), "its weights are packed for a GPU");
  skip_attribute(n, "accuracy_level"); /* which is the least that the model accepts */
  int64_t blocks = (depth + block - 1) / block;
  Shape by_block = SHAPE(rows, blocks, 1);
  Value codes =
      reshape(unpacked(onnx_input(n, 1), rows, blocks * block, bits), SHAPE(rows, blocks, block));
  if (zero && !is_float(zero))
    zero = unpacked(zero, rows, blocks, bits);
  Value centred =
      subtract(codes, zero ? reshape(zero, by_block) : scalar_like(codes, 1 << (bits - 1)));
  Value weights = reshape(multiply(centred, reshape(onnx_input(n, 2), by_block)), SHAPE(rows, -1));
  onnx_output(n, 0, dense(x, slice(weights, 1, 0, depth, 1), optional_input(n, 5)));
}

const OnnxOperator onnx_quantization[] = {
    {"DequantizeLinear", 10, read_dequantize, 0, TAKES_NARROW},
    {"DynamicQuantizeLinear", 11, read_dynamic_quantize, 0, 0},
    {"QuantizeLinear", 10, read_quantize, 0, TAKES_NARROW},
    {"com.microsoft.DequantizeLinear", 1, read_dequantize, 0, TAKES_NARROW},
    {"com.microsoft.MatMulNBits", 1, read_matmul_of_bits, 0, IN_F32},
    {"com.microsoft.QuantizeLinear", 1, read_quantize, 0, TAKES_NARROW},
    {0},
};
