/* The model's inputs and outputs: their names, and the shapes that the user pins. */
#include "import/import.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NAME_LENGTH = 1000 };

static const char *tensor_name(Compilation *c, MlirOperation function, bool is_input,
                               size_t index) {
  const MlirAttribute all = get_attribute(function, is_input ? "arg_attrs" : "res_attrs");
  MlirAttribute path = {0};
  if (all.ptr)
    path = mlirDictionaryAttrGetElementByName(mlirArrayAttrGetElement(all, (intptr_t)index),
                                              ref("tf_saved_model.index_path"));
  if (path.ptr && mlirAttributeIsAArray(path) && mlirArrayAttrGetNumElements(path) > 0) {
    const MlirAttribute first = mlirArrayAttrGetElement(path, 0);
    const char *name = string_value(first);
    if (name && strlen(name) != mlirStringAttrGetValue(first).length)
      fail(c, "the name of %s %zu holds a zero byte", is_input ? "input" : "output", index);
    if (name && strlen(name) > MAX_NAME_LENGTH)
      fail(c, "the name of %s %zu is past the limit of %d bytes", is_input ? "input" : "output",
           index, MAX_NAME_LENGTH);
    if (name)
      return name;
  }
  return format(c, "%s%zu", is_input ? "arg" : "result", index);
}

static MlirValue declare(Compilation *c, const char *space, const char *name,
                         const Tensor *tensor) {
  const MlirValue buffer = build_buffer(c, space, tensor->element, shape_count(c, &tensor->shape));
  set_string(producer(buffer), "name", name);
  set_string(producer(buffer), "type", elements[tensor->element].name);
  set_ints(producer(buffer), "shape", tensor->shape.rank, tensor->shape.sizes);
  return buffer;
}

typedef struct {
  const char *name;
  Shape shape;
  bool used;
} Pin;
typedef LIST(Pin) Pins;

static Pin parse_pin(Compilation *c, const char *line) {
  const char *equals = strrchr(line, '=');
  Pin pin = {.name = equals ? format(c, "%.*s", (int)(equals - line), line) : NULL};
  bool valid = equals != NULL;
  for (const char *at = equals ? equals + 1 : ""; valid && *at;) {
    char *end = NULL;
    const long long size = strtoll(at, &end, 10);
    valid =
        *at >= '0' && *at <= '9' && pin.shape.rank < MAX_RANK && (!*end || (*end == 'x' && end[1]));
    if (valid)
      pin.shape.sizes[pin.shape.rank++] = size;
    at = *end ? end + 1 : end;
  }
  if (!valid)
    fail(c, "--shape '%s' is not of the form NAME=1x49x10", line);
  return pin;
}

static Pins parse_pins(Compilation *c) {
  Pins pins = {0};
  for (const char *text = c->options.shapes; text && *text;) {
    const size_t length = strcspn(text, "\n");
    PUSH(c, pins, parse_pin(c, format(c, "%.*s", (int)length, text)));
    text += length + (text[length] != '\0');
  }
  return pins;
}

static Shape input_shape(Compilation *c, Pins pins, const char *name, MlirType type) {
  Shape shape = declared_shape(c, type);
  for (size_t i = 0; i < pins.count; i++) {
    Pin *pin = &pins.items[i];
    if (!same_text(pin->name, name))
      continue;
    bool fits = shape.rank < 0 || shape.rank == pin->shape.rank;
    for (int d = 0; fits && d < shape.rank; d++)
      fits = shape.sizes[d] < 0 || shape.sizes[d] == pin->shape.sizes[d];
    if (!fits)
      fail(c, "--shape gives '%s' the shape %s, which does not fit its shape %s", name,
           print_shape(c, &pin->shape), print_shape(c, &shape));
    shape = pin->shape;
  }
  if (shape.rank < 0)
    fail(c, "input '%s' has no rank; pass its shape, as in --shape %s=1x49x10", name, name);
  if (shape.rank > 0 && shape.sizes[0] < 0)
    shape.sizes[0] = 1;
  for (int d = 0; d < shape.rank; d++)
    if (shape.sizes[d] < 0)
      fail(c, "input '%s' has a dynamic dimension; pass --shape %s=%s with a number for each '?'",
           name, name, print_shape(c, &shape));
  return shape;
}

Tensors import_inputs(Compilation *c, MlirOperation function) {
  const MlirBlock body = region_block(function, 0);
  const size_t count = (size_t)mlirBlockGetNumArguments(body);
  const Pins pins = parse_pins(c);
  Text names = {0};
  for (size_t i = 0; i < count; i++) {
    const char *name = tensor_name(c, function, true, i);
    append(c, &names, "%s%s", i ? ", " : "", name);
    for (size_t p = 0; p < pins.count; p++)
      pins.items[p].used |= same_text(pins.items[p].name, name);
  }
  for (size_t p = 0; p < pins.count; p++)
    if (!pins.items[p].used)
      fail(c, "--shape names '%s', but the inputs are: %s", pins.items[p].name, text_of(&names));

  Tensors tensors = {0};
  for (size_t i = 0; i < count; i++) {
    const MlirValue argument = mlirBlockGetArgument(body, (intptr_t)i);
    const char *name = tensor_name(c, function, true, i);
    Tensor tensor = {.element = element_of(argument),
                     .shape = input_shape(c, pins, name, mlirValueGetType(argument))};
    if (tensor.element == UNKNOWN_ELEMENT)
      fail(c, "input '%s' has a type that is not supported", name);
    tensor.flat = declare(c, "in", name, &tensor);
    PUSH(c, tensors, tensor);
  }
  return tensors;
}

/* Arithmetic gives NaNs whose bits depend on the machine, so outputs get the one usual NaN. */
static MlirValue with_canonical_nans(Compilation *c, const Tensor *tensor) {
  if (tensor->element == F32)
    return build_call(c, "canonical_f32", F32, VALUES(tensor->flat));
  return elements[tensor->element].is_float ? stored(c, numeric(c, *tensor), tensor->element)
                                            : tensor->flat;
}

/* Buffers are declared right after the function, ahead of any step that may come to write them. */
void import_outputs(Compilation *c, MlirOperation function, Tensors results) {
  const Cursor end = cursor(c);
  Values buffers = {0};
  move_to(c, (Cursor){c->block, mlirOperationGetNextInBlock(function)});
  for (size_t i = 0; i < results.count; i++)
    PUSH(c, buffers, declare(c, "out", tensor_name(c, function, false, i), &results.items[i]));
  move_to(c, end);
  for (size_t i = 0; i < results.count; i++)
    write_buffer(c, buffers.items[i], with_canonical_nans(c, &results.items[i]));
}
