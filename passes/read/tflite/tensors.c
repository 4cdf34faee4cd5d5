/* Decodes tensors: their types, quantization and contents. */
#include "read/tflite/tflite.h"

#include <math.h>

enum { MOST_WORK = 1 << 24, BYTES_PER_WORK = 64 };
enum { RESOURCE_TYPE = 13, INT4_TYPE = 17, INT2_TYPE = 19 };

static const struct {
  const char *name;
  Element element;
} types[] = {
    {"FLOAT32", F32},
    {"FLOAT16", F16},
    {"INT32", I32},
    {"UINT8", U8},
    {"INT64", I64},
    {"STRING", UNKNOWN_ELEMENT},
    {"BOOL", I1},
    {"INT16", I16},
    {"COMPLEX64", UNKNOWN_ELEMENT},
    {"INT8", I8},
    {"FLOAT64", F64},
    {"COMPLEX128", UNKNOWN_ELEMENT},
    {"UINT64", U64},
    {"RESOURCE", UNKNOWN_ELEMENT},
    {"VARIANT", UNKNOWN_ELEMENT},
    {"UINT32", U32},
    {"UINT16", U16},
    {"INT4", I8}, /* these narrow types are only for constants, which are unpacked */
    {"BFLOAT16", BF16},
    {"INT2", I8},
    {"UINT4", UNKNOWN_ELEMENT},
    {"FLOAT8_E4M3FN", UNKNOWN_ELEMENT},
    {"FLOAT8_E5M2", UNKNOWN_ELEMENT},
};

void charge(Model *model, size_t work) {
  model->work += (int64_t)work;
  expect(model->r, model->work <= MOST_WORK,
         "the model is past the limit on size, with each subgraph counted whenever it is called");
}

Element element_of_code(int64_t code) {
  return (uint64_t)code < COUNT_OF(types) ? types[code].element : UNKNOWN_ELEMENT;
}

/* 0 for a type whose elements take whole bytes. */
static int packed_bits(const Tensor *tensor) {
  const int64_t code = integer_field(tensor->table, TENSOR_TYPE, I8);
  return code == INT4_TYPE ? 4 : code == INT2_TYPE ? 2 : 0;
}

static Bytes contents_of(const Model *model, const Tensor *tensor) {
  const int64_t buffer = integer_field(tensor->table, TENSOR_BUFFER, U32);
  return buffer ? bytes_field(table_at(model->buffers, buffer), BUFFER_DATA, BUFFER_OFFSET)
                : (Bytes){0};
}

/* Returns what is wrong with it, or NULL. */
static const char *decode_quantization(Model *model, Tensor *tensor) {
  const Table table = table_field(tensor->table, TENSOR_QUANTIZATION);
  if (elements[tensor->element].is_float || tensor->element == I1)
    return NULL;
  if (integer_field(table, QUANTIZATION_PARAMETERS_DETAILS_TYPE, U8))
    return "its quantization is by blocks or custom; quantize by tensor or by channel";
  const Vector scales = vector_field(table, QUANTIZATION_PARAMETERS_SCALE, F32);
  const Vector zeros = vector_field(table, QUANTIZATION_PARAMETERS_ZERO_POINT, I64);
  if (!scales.count)
    return NULL;
  if (zeros.count != scales.count && zeros.count != 1)
    return "its scales and zero points differ in number";
  charge(model, scales.count / 16);
  for (int64_t i = 0; i < (int64_t)scales.count; i++)
    if (!isfinite(float_at(scales, i)) || float_at(scales, i) < 0)
      return "it has a scale that is negative or not finite";
  const Element range = elements[tensor->element].bits > 16 ? I32 : tensor->element;
  for (int64_t i = 0; i < (int64_t)zeros.count; i++)
    if (integer_at(zeros, i) < element_min(range) || integer_at(zeros, i) > element_max(range))
      return "it has a zero point outside the range of its type";
  tensor->scales = scales, tensor->zeros = zeros;
  tensor->quantized_axis = integer_field(table, QUANTIZATION_PARAMETERS_QUANTIZED_DIMENSION, I32);
  if (scales.count == 1)
    tensor->scale = float_at(scales, 0), tensor->zero = integer_at(zeros, 0);
  return NULL;
}

static const char *decode_type(Model *model, Tensor *tensor) {
  Compilation *c = model->r->c;
  const int64_t code = integer_field(tensor->table, TENSOR_TYPE, I8);
  tensor->element = element_of_code(code);
  tensor->is_handle = code == RESOURCE_TYPE;
  if (tensor->is_handle)
    return NULL;
  if ((uint64_t)code >= COUNT_OF(types))
    return format(c, "its type, number %" PRId64 ", is unknown", code);
  if (tensor->element == UNKNOWN_ELEMENT)
    return format(c, "its type is %s, which cannot be compiled", types[code].name);
  if (packed_bits(tensor) && !contents_of(model, tensor).size)
    return format(c, "its type is %s, which only a constant may have", types[code].name);
  if (integer_field(tensor->table, TENSOR_EXTERNAL_BUFFER, U32))
    return "its contents are in another file; save the model with its weights inside";
  return decode_quantization(model, tensor);
}

Tensor *tensor_at(Frame *frame, int64_t index) {
  const Table table = table_at(frame->tensor_tables, index);
  Tensor **tensor = &frame->tensors[index];
  if (!*tensor) {
    charge(frame->model, 4);
    *tensor = NEW(frame->model->r->c, Tensor, 1);
    (*tensor)->table = table;
    const char *name = string_field(table, TENSOR_NAME);
    (*tensor)->name = name ? name : "";
    (*tensor)->problem = decode_type(frame->model, *tensor);
  }
  return *tensor;
}

/* The first element is in the lowest bits. */
static Bytes unpack(Model *model, Bytes packed, int bits) {
  const size_t per_byte = bits == 4 ? 2 : 4, count = packed.size * per_byte;
  charge(model, count / BYTES_PER_WORK);
  int8_t *values = NEW(model->r->c, int8_t, count);
  for (size_t i = 0; i < count; i++) {
    const int field =
        packed.data[i / per_byte] >> (i % per_byte * (size_t)bits) & ((1 << bits) - 1);
    values[i] = (int8_t)(field - (field >> (bits - 1) << bits));
  }
  return (Bytes){(const uint8_t *)values, count};
}

static Value constant_of(Model *model, const Tensor *tensor, Shape shape) {
  expect(model->r, tensor->element < UNKNOWN_ELEMENT, "'%s' cannot be a constant", tensor->name);
  const size_t width = (size_t)(elements[tensor->element].bits + 7) / 8;
  const size_t size = (size_t)shape_count(model->r->c, &shape) * width;
  Bytes bytes = contents_of(model, tensor);
  const int bits = packed_bits(tensor);
  if (bits)
    bytes = unpack(model, bytes, bits);
  const Table sparsity = table_field(tensor->table, TENSOR_SPARSITY);
  charge(model, size / BYTES_PER_WORK / 2);
  if (sparsity.at)
    return constant(model->r, tensor->element, shape,
                    densify(model, sparsity, shape, bytes, width));
  expect(model->r, bytes.size || !size, "the file is damaged: nothing computes '%s' before its use",
         tensor->name);
  expect(model->r, bytes.size >= size,
         "the file is damaged: '%s' has %zu bytes, and its shape needs %zu", tensor->name,
         bytes.size, size);
  return constant(model->r, tensor->element, shape, size ? bytes.data : (const uint8_t *)"");
}

typedef struct {
  Value constant;
  Variable *variable;
} Lasting;

static Lasting make_lasting(Model *model, const Tensor *tensor) {
  Reader *r = model->r;
  if (tensor->problem)
    return (Lasting){unreadable(r, "tensor", tensor->name, tensor->problem), NULL};
  const Shape shape = shape_from(vector_field(tensor->table, TENSOR_SHAPE, I32));
  if (!integer_field(tensor->table, TENSOR_IS_VARIABLE, I1))
    return (Lasting){constant_of(model, tensor, shape), NULL};
  expect(r, !contents_of(model, tensor).size,
         "the variable '%s' has contents, which TFLite does not allow", tensor->name);
  const double zero = tensor->element == I8 ? (double)tensor->zero : 0;
  return (Lasting){NULL, declare_variable(tensor->name, filled(r, tensor->element, shape, zero))};
}

Tensor *used_tensor(Frame *frame, int64_t index) {
  Model *model = frame->model;
  Tensor *tensor = tensor_at(frame, index);
  if (!tensor->value && !tensor->is_handle) {
    Lasting *lasting = map_entry(model->r->c, &model->lasting,
                                 frame->tensor_tables.data + 4 * index, sizeof *lasting);
    if (!lasting->constant && !lasting->variable)
      *lasting = make_lasting(model, tensor);
    tensor->value = lasting->constant, tensor->variable = lasting->variable;
  }
  if (tensor->variable && (!tensor->value || is_readable(tensor->value)))
    tensor->value = read_variable(tensor->variable);
  return tensor;
}
