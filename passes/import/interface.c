/* The model's inputs and outputs become buffers. */
#include "import/import.h"

#include "ir/interface.h"
#include "ir/quantization.h"

static void set_quantization(Compilation *c, MlirOperation buffer, Signal signal, MlirType type,
                             const Tensor *tensor) {
  const Quantization q = signal.quantization.ptr ? quantization_from(c, signal.quantization)
                                                 : quantization_of_type(c, type);
  if (quantization_fits(&q, tensor->element, &tensor->shape))
    set_attribute(buffer, "quantization", quantization_attribute(c, &q));
  else if (signal.quantization.ptr)
    fail(c, "the scales and zero points of '%s' do not fit its type and shape", signal.name);
}

static MlirValue declare(Compilation *c, const char *space, Signal signal, MlirType type,
                         const Tensor *tensor) {
  const MlirValue buffer = build_buffer(c, space, tensor->element, shape_count(c, &tensor->shape));
  set_string(producer(buffer), "name", signal.name);
  set_string(producer(buffer), "type", elements[tensor->element].name);
  set_ints(producer(buffer), "shape", tensor->shape.rank, tensor->shape.sizes);
  set_quantization(c, producer(buffer), signal, type, tensor);
  return buffer;
}

Tensors import_inputs(Compilation *c, MlirOperation function) {
  const Signals signals = input_signals(c, function);
  check_pinned_names(c, signal_names(c, signals));
  Tensors tensors = {0};
  for (size_t i = 0; i < signals.count; i++) {
    const MlirValue argument = mlirBlockGetArgument(region_block(function, 0), (intptr_t)i);
    const char *name = signals.items[i].name;
    Tensor tensor = {.element = element_of(argument),
                     .shape = input_shape(c, name, declared_shape(c, mlirValueGetType(argument)))};
    if (tensor.element == UNKNOWN_ELEMENT)
      fail(c, "input '%s' has a type that is not supported", name);
    const MlirValue buffer =
        declare(c, "in", signals.items[i], mlirValueGetType(argument), &tensor);
    if (open_input_axis(c, name) >= 0)
      set_int(producer(buffer), "open_axis", open_input_axis(c, name));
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
  const Signals signals = output_signals(c, function);
  const MlirType type = mlirTypeAttrGetValue(get_attribute(function, "function_type"));
  Values buffers = {0};
  move_to(c, (Cursor){c->block, mlirOperationGetNextInBlock(function)});
  for (size_t i = 0; i < results.count; i++)
    PUSH(c, buffers,
         declare(c, "out", signals.items[i], mlirFunctionTypeGetResult(type, (intptr_t)i),
                 &results.items[i]));
  move_to(c, end);
  for (size_t i = 0; i < results.count; i++)
    write_buffer(c, buffers.items[i], with_canonical_nans(c, &results.items[i]));
}
