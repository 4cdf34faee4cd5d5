/* The model's inputs and outputs become buffers. */
#include "import/import.h"

#include "ir/interface.h"

static MlirValue declare(Compilation *c, const char *space, const char *name,
                         const Tensor *tensor) {
  const MlirValue buffer = build_buffer(c, space, tensor->element, shape_count(c, &tensor->shape));
  set_string(producer(buffer), "name", name);
  set_string(producer(buffer), "type", elements[tensor->element].name);
  set_ints(producer(buffer), "shape", tensor->shape.rank, tensor->shape.sizes);
  return buffer;
}

Tensors import_inputs(Compilation *c, MlirOperation function) {
  const Names names = input_names(c, function);
  check_pinned_names(c, names);
  Tensors tensors = {0};
  for (size_t i = 0; i < names.count; i++) {
    const MlirValue argument = mlirBlockGetArgument(region_block(function, 0), (intptr_t)i);
    const char *name = names.items[i];
    Tensor tensor = {.element = element_of(argument),
                     .shape = input_shape(c, name, declared_shape(c, mlirValueGetType(argument)))};
    if (tensor.element == UNKNOWN_ELEMENT)
      fail(c, "input '%s' has a type that is not supported", name);
    const MlirValue buffer = declare(c, "in", name, &tensor);
    tensor.flat = result(
        build(c, "mlgo.input", VALUES(buffer), flat_type(c, tensor.element, count_of(buffer))));
    PUSH(c, tensors, tensor);
  }
  return tensors;
}

/* Arithmetic gives NaNs whose bits depend on the machine, so outputs get the one usual NaN. */
MlirValue with_canonical_nans(Compilation *c, const Tensor *tensor) {
  if (tensor->element == F32 || tensor->element == F64)
    return build_call(c, format(c, "canonical_%s", elements[tensor->element].name), tensor->element,
                      VALUES(tensor->flat));
  return elements[tensor->element].is_float ? stored(c, numeric(c, *tensor), tensor->element)
                                            : tensor->flat;
}

/* Buffers are declared right after the function, ahead of any step that may come to write them. */
void import_outputs(Compilation *c, MlirOperation function, Tensors results) {
  const Cursor end = cursor(c);
  const Names names = output_names(c, function);
  Values buffers = {0};
  move_to(c, (Cursor){c->block, mlirOperationGetNextInBlock(function)});
  for (size_t i = 0; i < results.count; i++)
    PUSH(c, buffers, declare(c, "out", names.items[i], &results.items[i]));
  move_to(c, end);
  for (size_t i = 0; i < results.count; i++)
    write_buffer(c, buffers.items[i], with_canonical_nans(c, &results.items[i]));
}
