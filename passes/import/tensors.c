/* Moving between how a tensor is stored and the numbers that it stands for. */
#include "import/import.h"

/* Shapes line up at their last dimension. */
MlirValue broadcast(Compilation *c, MlirValue flat, const Shape *from, const Shape *to) {
  Access access = {0};
  shape_count(c, to);
  for (int d = 0; d < to->rank; d++) {
    const int own = d - (to->rank - from->rank);
    const int64_t size = own < 0 ? 1 : from->sizes[own];
    if (from->rank > to->rank || (size != 1 && size != to->sizes[d]))
      fail(c, "shape %s does not broadcast to %s", print_shape(c, from), print_shape(c, to));
    add_dimension(&access, to->sizes[d], size == 1 ? 0 : stride_of(from, own));
  }
  if (!to->rank && count_of(flat) != 1)
    fail(c, "shape %s does not broadcast to a scalar", print_shape(c, from));
  return build_view(c, flat, &access);
}

MlirValue permute(Compilation *c, MlirValue flat, const Shape *shape, const int *order) {
  Access access = {0};
  for (int d = 0; d < shape->rank; d++)
    add_dimension(&access, shape->sizes[order[d]], stride_of(shape, order[d]));
  return build_view(c, flat, &access);
}

static MlirValue widen(Compilation *c, MlirValue integers) {
  return element_of(integers) == I64 ? integers
                                     : build_call(c, "i64_from_i32", I64, VALUES(integers));
}

static Element computed_element(Values operands) {
  Element element = I32;
  for (size_t i = 0; i < operands.count; i++)
    if (element_of(operands.items[i]) > element)
      element = element_of(operands.items[i]);
  return element;
}

MlirValue compute_as(Compilation *c, const char *stem, Element element, Values operands) {
  const Element computed = computed_element(operands);
  const char *name = format(c, "%s_%s", stem, elements[computed].name);
  if (computed == F32 && !c->options.unfused && function_named(format(c, "fused_%s", name)))
    name = format(c, "fused_%s", name);
  const Function *function = function_named(name);
  if (!function)
    fail(c, "this operator is not defined on %s", elements[computed].name);
  for (size_t i = 0; i < operands.count; i++) {
    const char kind = function->signature[i + 1];
    if ((kind == 'f') != (element_of(operands.items[i]) == F32))
      fail(c, "this operator mixes floats and integers");
    if (kind == 'l')
      operands.items[i] = widen(c, operands.items[i]);
  }
  return build_call(c, name, element, operands);
}

MlirValue compute(Compilation *c, const char *stem, Values operands) {
  return compute_as(c, stem, computed_element(operands), operands);
}

MlirValue with_constant(Compilation *c, const char *stem, MlirValue x, int64_t constant) {
  return compute(c, stem, VALUES(x, int_like(c, x, I32, constant)));
}

MlirValue numeric(Compilation *c, Tensor tensor) {
  const ElementInfo *info = &elements[tensor.element];
  if (info->is_unsigned && tensor.element != U64)
    return compute(c, "and",
                   VALUES(tensor.flat, int_like(c, tensor.flat, tensor.element == U32 ? I64 : I32,
                                                element_max(tensor.element))));
  if (info->is_float && tensor.element != F32)
    return build_call(c, format(c, "f32_from_%s", info->name), F32, VALUES(tensor.flat));
  return tensor.flat;
}

MlirValue stored(Compilation *c, MlirValue numbers, Element element) {
  const Element storage = elements[element].storage;
  if (element_of(numbers) == storage)
    return numbers;
  if (elements[element].is_float)
    return build_call(c, format(c, "%s_from_f32", elements[element].name), I16, VALUES(numbers));
  if (storage == I64)
    return widen(c, numbers);
  if (element_of(numbers) == I64)
    return stored(c, build_call(c, "wrap_i32", I32, VALUES(numbers)), element);
  if (storage == I1)
    return build_call(c, "greater_i32", I1,
                      VALUES(compute(c, "and", VALUES(numbers, int_like(c, numbers, I32, 1))),
                             int_like(c, numbers, I32, 0)));
  return build_call(
      c, element_of(numbers) < storage ? "keep_i32" : format(c, "wrap_%s", elements[storage].name),
      storage, VALUES(numbers));
}

MlirValue saturate(Compilation *c, MlirValue integers, Element element) {
  const Element from = element_of(integers);
  const int64_t low = element_min(element), high = element_max(element);
  const Element bounds = high > INT32_MAX ? I64 : I32;
  if (low > element_min(from))
    integers = compute(c, "max", VALUES(integers, int_like(c, integers, bounds, low)));
  if (high < element_max(from)) {
    const bool direct = from != I64 && !elements[element].is_unsigned;
    const Values operands = VALUES(integers, int_like(c, integers, bounds, high));
    integers = direct ? compute_as(c, "min", elements[element].storage, operands)
                      : compute(c, "min", operands);
  }
  return stored(c, integers, element);
}

bool constant_integer(Tensor tensor, int64_t *value) {
  Scalar splat;
  if (elements[tensor.element].is_float || !get_splat(tensor.flat, &splat))
    return false;
  *value = elements[tensor.element].is_unsigned && tensor.element != U64
               ? splat.i & element_max(tensor.element)
               : splat.i;
  return true;
}
