/* From the file's bytes to protobuf-c's messages. */
#include "read/onnx/model.h"

/* Messages nest by recursion, and protobuf-c has no limit of its own. It allocates for each, so the
   allocator keeps the limits. A sound file stays far below both. */
enum { MAX_STACK_BYTES = 1 << 19, MAX_MEMORY_PER_BYTE = 256, SPARE_MEMORY = 1 << 16 };
enum { NODE_OVERLOAD_FIELD = 8, FUNCTION_DEFAULTS_FIELD = 11, FUNCTION_OVERLOAD_FIELD = 13 };

typedef struct {
  Reader *r;
  uintptr_t stack_start;
  size_t memory_left;
} Decoder;

static void *take_memory(void *context, size_t size) {
  Decoder *decoder = context;
  expect(decoder->r, decoder->stack_start - (uintptr_t)__builtin_frame_address(0) < MAX_STACK_BYTES,
         "the graphs or types of this ONNX file are nested too deeply");
  expect(decoder->r, size <= decoder->memory_left,
         "this ONNX file is damaged: it takes far more memory than its size explains");
  decoder->memory_left -= size;
  return allocate(decoder->r->c, size);
}

static void keep_memory(void *context, void *memory) {
  (void)context, (void)memory;
}

static void *decode(Reader *r, const ProtobufCMessageDescriptor *descriptor, const void *bytes,
                    size_t size) {
  Decoder decoder = {r, (uintptr_t)__builtin_frame_address(0),
                     size * MAX_MEMORY_PER_BYTE + SPARE_MEMORY};
  ProtobufCAllocator allocator = {take_memory, keep_memory, &decoder};
  void *message = protobuf_c_message_unpack(descriptor, &allocator, size, bytes);
  expect(r, message, "this is not an ONNX file, or it is damaged or cut short");
  return message;
}

const Onnx__ModelProto *decode_model(Reader *r, const void *bytes, size_t size) {
  expect(r, size <= INT32_MAX, "an ONNX file is at most 2 GiB; save its weights as external data");
  const Onnx__ModelProto *model = decode(r, &onnx__model_proto__descriptor, bytes, size);
  expect(r, model->graph, "this is not an ONNX model: it has no graph");
  return model;
}

const char *text_of_bytes(Reader *r, ProtobufCBinaryData bytes) {
  Text text = {0};
  append_bytes(r->c, &text, (const char *)bytes.data, bytes.len);
  return text_of(&text);
}

typedef LIST(ProtobufCBinaryData) Payloads;

/* Each occurrence of a string or message field that the schema lacks. */
static Payloads later_field(Reader *r, const ProtobufCMessage *message, uint32_t number) {
  Payloads payloads = {0};
  for (unsigned i = 0; i < message->n_unknown_fields; i++) {
    const ProtobufCMessageUnknownField *field = &message->unknown_fields[i];
    if (field->tag != number || field->wire_type != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
      continue;
    size_t prefix = 1; /* the length, which has been checked */
    while (field->data[prefix - 1] & 0x80)
      prefix++;
    PUSH(r->c, payloads, (ProtobufCBinaryData){field->len - prefix, field->data + prefix});
  }
  return payloads;
}

static const char *later_string(Reader *r, const ProtobufCMessage *message, uint32_t number) {
  const Payloads payloads = later_field(r, message, number);
  return payloads.count ? text_of_bytes(r, payloads.items[payloads.count - 1]) : "";
}

const char *node_overload(Reader *r, const Onnx__NodeProto *node) {
  return later_string(r, &node->base, NODE_OVERLOAD_FIELD);
}

const char *function_overload(Reader *r, const Onnx__FunctionProto *function) {
  return later_string(r, &function->base, FUNCTION_OVERLOAD_FIELD);
}

Attributes default_attributes(Reader *r, const Onnx__FunctionProto *function) {
  const Payloads payloads = later_field(r, &function->base, FUNCTION_DEFAULTS_FIELD);
  Attributes defaults = {0};
  for (size_t i = 0; i < payloads.count; i++) {
    const Onnx__AttributeProto *proto = decode(r, &onnx__attribute_proto__descriptor,
                                               payloads.items[i].data, payloads.items[i].len);
    PUSH(r->c, defaults, (Attribute){.name = or_empty(proto->name), .proto = proto});
  }
  return defaults;
}
