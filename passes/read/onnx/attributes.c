/* A row's attributes. Asking for one marks it as read. */
#include "read/onnx/model.h"

#include <string.h>

static Attribute *find_attribute(const OnnxNode *n, const char *name) {
  const Attributes *attributes = &n->source->attributes;
  for (size_t i = 0; i < attributes->count; i++)
    if (!strcmp(attributes->items[i].name, name))
      return &attributes->items[i];
  return NULL;
}

bool has_attribute(const OnnxNode *n, const char *name) {
  return find_attribute(n, name);
}

void require_attribute(const OnnxNode *n, const char *name) {
  expect(n->r, has_attribute(n, name), "its attribute '%s' is missing", name);
}

void skip_attribute(OnnxNode *n, const char *name) {
  Attribute *attribute = find_attribute(n, name);
  if (attribute)
    attribute->is_asked_for = true;
}

const Attribute *typed_attribute(OnnxNode *n, const char *name,
                                 Onnx__AttributeProto__AttributeType type) {
  Attribute *attribute = find_attribute(n, name);
  if (!attribute)
    return NULL;
  expect(n->r, attribute->proto->type == type, "its attribute '%s' must be of type %s", name,
         protobuf_c_enum_descriptor_get_value(&onnx__attribute_proto__attribute_type__descriptor,
                                              (int)type)
             ->name);
  attribute->is_asked_for = true;
  return attribute;
}

int64_t int_attribute(OnnxNode *n, const char *name, int64_t otherwise) {
  const Attribute *attribute = typed_attribute(n, name, ATTRIBUTE_TYPE(INT));
  return attribute ? attribute->proto->i : otherwise;
}

int64_t required_int(OnnxNode *n, const char *name) {
  require_attribute(n, name);
  return int_attribute(n, name, 0);
}

bool flag_attribute(OnnxNode *n, const char *name, bool otherwise) {
  const int64_t value = int_attribute(n, name, otherwise);
  expect(n->r, value == 0 || value == 1, "its attribute '%s' is %" PRId64 ", and must be 0 or 1",
         name, value);
  return value;
}

double float_attribute(OnnxNode *n, const char *name, double otherwise) {
  const Attribute *attribute = typed_attribute(n, name, ATTRIBUTE_TYPE(FLOAT));
  return attribute ? attribute->proto->f : otherwise;
}

const char *string_attribute(OnnxNode *n, const char *name, const char *otherwise) {
  const Attribute *attribute = typed_attribute(n, name, ATTRIBUTE_TYPE(STRING));
  return attribute ? text_of_bytes(n->r, attribute->proto->s) : otherwise;
}

int choice_attribute(OnnxNode *n, const char *name, const char *const *choices) {
  const char *text = string_attribute(n, name, choices[0]);
  for (int i = 0; choices[i]; i++)
    if (!strcmp(choices[i], text))
      return i;
  Text known = {0};
  for (int i = 0; choices[i]; i++)
    append(n->r->c, &known, "%s%s", i ? ", " : "", choices[i]);
  refuse(n->r, "its attribute '%s' is '%s', and must be one of: %s", name, text, text_of(&known));
}

/* A copy, which the row may change. */
Integers ints_attribute(OnnxNode *n, const char *name) {
  const Attribute *attribute = typed_attribute(n, name, ATTRIBUTE_TYPE(INTS));
  Integers list = {0};
  for (size_t i = 0; attribute && i < attribute->proto->n_ints; i++)
    PUSH(n->r->c, list, attribute->proto->ints[i]);
  return list;
}

Numbers floats_attribute(OnnxNode *n, const char *name) {
  const Attribute *attribute = typed_attribute(n, name, ATTRIBUTE_TYPE(FLOATS));
  Numbers list = {0};
  for (size_t i = 0; attribute && i < attribute->proto->n_floats; i++)
    PUSH(n->r->c, list, attribute->proto->floats[i]);
  return list;
}

Strings strings_attribute(OnnxNode *n, const char *name) {
  const Attribute *attribute = typed_attribute(n, name, ATTRIBUTE_TYPE(STRINGS));
  Strings list = {0};
  for (size_t i = 0; attribute && i < attribute->proto->n_strings; i++)
    PUSH(n->r->c, list, text_of_bytes(n->r, attribute->proto->strings[i]));
  return list;
}

Value tensor_attribute(OnnxNode *n, const char *name) {
  const Attribute *attribute = typed_attribute(n, name, ATTRIBUTE_TYPE(TENSOR));
  return attribute ? dense_constant(model_of(n), attribute->proto->t) : NULL;
}
