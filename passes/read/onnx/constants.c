/* The tensors that a file stores, in each of their encodings. */
#include "read/onnx/model.h"

#include <string.h>

typedef struct {
  const DataType *type;
  Shape shape;
  size_t count;
  const uint8_t *bytes; /* as `constant` takes them */
} Contents;

Shape as_shape(Reader *r, const int64_t *sizes, size_t rank) {
  expect(r, rank <= MAX_RANK, "it has rank %zu; the limit is %d", rank, MAX_RANK);
  Shape shape = {0};
  for (size_t d = 0; d < rank; d++)
    append_size(r->c, &shape, sizes[d]);
  return shape;
}

static void store_bits(uint8_t *to, uint64_t bits, size_t width) {
  for (size_t i = 0; i < width; i++)
    to[i] = (uint8_t)(bits >> 8 * i);
}

static uint64_t bits_at(const void *items, size_t item_size, size_t index) {
  uint32_t narrow;
  uint64_t wide;
  const bool is_wide = item_size == sizeof wide;
  memcpy(is_wide ? (void *)&wide : &narrow, (const char *)items + index * item_size, item_size);
  return is_wide ? wide : narrow;
}

typedef struct {
  const void *items;
  size_t count, item_size;
} Field;
#define FIELD(tensor, name) ((Field){(tensor)->name, (tensor)->n_##name, sizeof *(tensor)->name})

static Field typed_field(const Onnx__TensorProto *tensor, const DataType *type) {
  if (type->bits < 32 || type->element == I32)
    return FIELD(tensor, int32_data);
  return type->element == F32   ? FIELD(tensor, float_data)
         : type->element == F64 ? FIELD(tensor, double_data)
         : type->element == I64 ? FIELD(tensor, int64_data)
                                : FIELD(tensor, uint64_data);
}

/* The bytes that raw_data has, or would have. They should be `size` many. */
static ProtobufCBinaryData raw_bytes(Model *model, const Onnx__TensorProto *tensor,
                                     const DataType *type, size_t size) {
  if (tensor->data_location == ONNX__TENSOR_PROTO__DATA_LOCATION__EXTERNAL)
    return external_data(model, tensor, size);
  if (tensor->raw_data.len)
    return tensor->raw_data;
  const Field field = typed_field(tensor, type);
  const size_t width = ((size_t)type->bits + 7) / 8;
  uint8_t *bytes = NEW(model->r->c, uint8_t, field.count *width);
  for (size_t i = 0; i < field.count; i++)
    store_bits(bytes + i * width, bits_at(field.items, field.item_size, i), width);
  return (ProtobufCBinaryData){field.count * width, bytes};
}

/* Narrow elements are packed from the low bits of a byte up. A bool is any byte. */
static const uint8_t *widen(Reader *r, const DataType *type, const uint8_t *packed, size_t count) {
  const size_t bits = (size_t)type->bits, width = (size_t)elements[type->element].bytes;
  const unsigned codes = bits < 8 ? 1U << bits : 256;
  uint64_t wide[256];
  for (unsigned code = 0; code < codes; code++) {
    const float value = type->is_narrow ? (float)narrow_value(type, code) : (float)(code != 0);
    wide[code] = type->element == F32 ? bits_at(&value, sizeof value, 0) : (uint64_t)(int)value;
  }
  uint8_t *bytes = NEW(r->c, uint8_t, count *width);
  for (size_t i = 0; i < count; i++)
    store_bits(bytes + i * width, wide[(packed[i * bits / 8] >> i * bits % 8) & (codes - 1)],
               width);
  return bytes;
}

static Contents contents_of(Model *model, const Onnx__TensorProto *tensor) {
  Reader *r = model->r;
  expect(r, !tensor->segment, "it is stored in segments, which mlgoc does not read");
  const DataType *type = data_type(r, tensor->data_type);
  const Shape shape = as_shape(r, tensor->dims, tensor->n_dims);
  const size_t count = (size_t)shape_count(r->c, &shape);
  const size_t size = (count * (size_t)type->bits + 7) / 8;
  const ProtobufCBinaryData raw = raw_bytes(model, tensor, type, size);
  expect(r, raw.len == size, "it stores %zu bytes, but %s elements of shape %s take %zu", raw.len,
         type->name, print_shape(r->c, &shape), size);
  const bool needs_widening = type->is_narrow || type->element == I1;
  return (Contents){type, shape, count,
                    needs_widening ? widen(r, type, raw.data, count) : raw.data};
}

/* A body or a function may be read many times, and its weights are still one constant. */
static Value keep(Model *model, const void *message, Contents contents) {
  const Value wide = constant(model->r, contents.type->element, contents.shape, contents.bytes);
  const Value value = mark_narrow(model, wide, contents.type);
  map_put(model->r->c, &model->constants, message, (void *)value);
  return value;
}

Value dense_constant(Model *model, const Onnx__TensorProto *tensor) {
  expect(model->r, tensor, "its tensor is missing");
  const Value known = map_get(&model->constants, tensor);
  return known ? known : keep(model, tensor, contents_of(model, tensor));
}

/* An index is either flat, or has a coordinate for each axis. */
static size_t sparse_position(Reader *r, const int64_t *index, const Shape *ranges) {
  int64_t position = 0;
  for (int d = 0; d < ranges->rank; d++) {
    expect(r, index[d] >= 0 && index[d] < ranges->sizes[d],
           "its sparse index %" PRId64 " is out of range", index[d]);
    position = position * ranges->sizes[d] + index[d];
  }
  return (size_t)position;
}

Value sparse_constant(Model *model, const Onnx__SparseTensorProto *tensor) {
  Reader *r = model->r;
  expect(r, tensor && tensor->values, "its sparse values are missing");
  const Value known = map_get(&model->constants, tensor);
  if (known)
    return known;
  const Contents values = contents_of(model, tensor->values);
  const Shape shape = as_shape(r, tensor->dims, tensor->n_dims);
  const int64_t count = shape_count(r->c, &shape);
  const size_t width = (size_t)elements[values.type->element].bytes;
  uint8_t *bytes = NEW(r->c, uint8_t, (size_t)count *width);
  if (values.count) {
    const Value indices = dense_constant(model, tensor->indices);
    const Shape ranges = rank_of(indices) == 2 ? shape : SHAPE(count);
    expect(r, size_of(indices) == (int64_t)values.count * ranges.rank,
           "its sparse indices do not match its values");
    const int64_t *index = integers_of(indices, "its sparse indices");
    for (size_t i = 0; i < values.count; i++, index += ranges.rank)
      memcpy(bytes + sparse_position(r, index, &ranges) * width, values.bytes + i * width, width);
  }
  return keep(model, tensor, (Contents){values.type, shape, (size_t)count, bytes});
}
