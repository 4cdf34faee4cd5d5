#include "ir/graph.h"

#include <string.h>

MlirType flat_type(Compilation *c, Element element, int64_t count) {
  if (count > MAX_TENSOR_ELEMENTS)
    fail(c, "this needs a tensor of %" PRId64 " elements; the limit is %" PRId64, count,
         MAX_TENSOR_ELEMENTS);
  return mlirRankedTensorTypeGet(1, &count, storage_type(c, element), mlirAttributeGetNull());
}

int64_t count_of(MlirValue tensor) {
  return mlirShapedTypeGetDimSize(mlirValueGetType(tensor), 0);
}

int64_t bytes_of(MlirValue tensor) {
  return count_of(tensor) * elements[element_of(tensor)].bytes;
}

bool get_constant(MlirValue value, Constant *constant) {
  if (!is_among(name_of(producer(value)), NAMES("mlgo.const", "mlgo.data", "mlgo.literal", NULL)))
    return false;
  const MlirAttribute data = get_attribute(producer(value), "value");
  *constant = (Constant){element_of(value), mlirElementsAttrGetNumElements(data),
                         mlirDenseElementsAttrIsSplat(data), mlirDenseElementsAttrGetRawData(data)};
  return true;
}

Scalar constant_at(const Constant *constant, int64_t index) {
  return load_scalar(constant->element, constant->data, constant->is_splat ? 0 : index);
}

bool get_splat(MlirValue value, Scalar *scalar) {
  Constant constant;
  if (!get_constant(value, &constant) || !constant.is_splat)
    return false;
  *scalar = constant_at(&constant, 0);
  return true;
}

const void *constant_identity(MlirValue constant) {
  return get_attribute(producer(constant), "value").ptr;
}

MlirValue rebuild_constant(Compilation *c, Element element, MlirAttribute contents) {
  const MlirType type = flat_type(c, element, mlirElementsAttrGetNumElements(contents));
  const MlirOperation op = build(c, "mlgo.const", NO_VALUES, type);
  set_attribute(op, "value", contents);
  return result(op);
}

static MlirValue build_from_bytes(Compilation *c, Element element, int64_t count, const void *data,
                                  int64_t given) {
  /* MLIR would pack bools into bits. */
  const MlirType as_bytes = flat_type(c, element == I1 ? I8 : element, count);
  const size_t bytes = count ? (size_t)(given * elements[element].bytes) : 0;
  return rebuild_constant(c, element, mlirDenseElementsAttrRawBufferGet(as_bytes, bytes, data));
}

MlirValue build_constant(Compilation *c, Element element, int64_t count, const void *data) {
  return build_from_bytes(c, element, count, data, count);
}

MlirValue build_splat(Compilation *c, Element element, int64_t count, Scalar value) {
  int64_t data = 0;
  store_scalar(elements[element].storage, &data, 0, value);
  return build_from_bytes(c, element, count, &data, 1);
}

MlirValue int_like(Compilation *c, MlirValue like, Element element, int64_t value) {
  return build_splat(c, element, count_of(like), (Scalar){.i = value});
}

MlirValue float_like(Compilation *c, MlirValue like, float value) {
  Scalar scalar = {0};
  scalar.f = value;
  return build_splat(c, F32, count_of(like), scalar);
}

MlirValue build_call(Compilation *c, const char *function, Element element, Values operands) {
  return result(build(c, format(c, "mlgo.%s", function), operands,
                      flat_type(c, element, count_of(operands.items[0]))));
}

MlirValue call_with_constant(Compilation *c, const char *function, Element element, MlirValue x,
                             int64_t constant) {
  return build_call(c, function, element, VALUES(x, int_like(c, x, I32, constant)));
}

bool can_evaluate(const Function *function) {
  return !starts_with(function->name, "search_");
}

Constant evaluate_calls(Compilation *c, const Function *function, const Constant *operands,
                        Element element, int64_t count) {
  const int varying = arity(function) - is_table_operand(function, 1);
  const int64_t middle = same_text(function->name, "table_i8") ? 128 : 0;
  char *data = allocate(c, (size_t)(count * elements[element].bytes));
  for (int64_t at = 0; at < count; at++) {
    Scalar x[MAX_ARITY] = {0};
    for (int i = 0; i < varying; i++)
      x[i] = constant_at(&operands[i], at);
    store_scalar(element, data, at,
                 function->evaluate ? function->evaluate(x)
                                    : constant_at(&operands[1], x[0].i + middle));
  }
  return (Constant){element, count, false, data};
}

MlirValue build_lookup(Compilation *c, MlirValue index, MlirValue table) {
  const Element element = element_of(table);
  return build_call(c, format(c, "lookup_%s", elements[element].name), element,
                    VALUES(index, table));
}

bool match_binary(MlirOperation op, const char *function, MlirValue value, MlirValue *other) {
  if (!function_of(op) || !same_text(function_of(op)->name, function))
    return false;
  const int side = operand(op, 0).ptr == value.ptr ? 0 : 1;
  *other = operand(op, 1 - side);
  return operand(op, side).ptr == value.ptr;
}

MlirValue build_view(Compilation *c, MlirValue source, const Access *access) {
  const int64_t count = access_count(access);
  Scalar splat;
  if (count == 0)
    return build_splat(c, element_of(source), 0, (Scalar){0});
  if (is_contiguous(access) && count == count_of(source))
    return source;
  if (get_splat(source, &splat))
    return build_splat(c, element_of(source), count, splat);
  const MlirOperation op =
      build(c, "mlgo.view", VALUES(source), flat_type(c, element_of(source), count));
  set_access(op, access);
  return result(op);
}

MlirValue view_source(MlirValue value, Access *access) {
  const MlirOperation op = producer(value);
  const bool is_view = is_op(op, "mlgo.view");
  *access = is_view ? get_access(op) : contiguous_access(count_of(value), 0);
  return is_view ? operand(op, 0) : value;
}

MlirValue build_concat(Compilation *c, int64_t outer, Values parts) {
  Values kept = {0};
  int64_t count = 0;
  for (size_t i = 0; i < parts.count; i++)
    if (count_of(parts.items[i])) {
      PUSH(c, kept, parts.items[i]);
      count += count_of(parts.items[i]);
    }
  if (kept.count <= 1)
    return kept.count ? kept.items[0] : parts.items[0];
  const MlirOperation op =
      build(c, "mlgo.concat", kept, flat_type(c, element_of(kept.items[0]), count));
  set_int(op, "outer", outer);
  return result(op);
}

void set_type(Compilation *c, MlirOperation op, const char *name, Element element) {
  set_string(op, name, format(c, "type_%s", elements[element].name));
}

MlirValue rows_of(MlirOperation op) {
  return get_int(op, "has_rows") ? operand(op, operand_count(op) - 1) : NO_VALUE;
}

int data_operand_count(MlirOperation op) {
  return operand_count(op) - (rows_of(op).ptr != NULL);
}

MlirType buffer_type(Compilation *c, Element element, int64_t count) {
  const MlirType scalar = mlirShapedTypeGetElementType(flat_type(c, element, count));
  return mlirMemRefTypeContiguousGet(scalar, 1, &count, mlirAttributeGetNull());
}

MlirValue build_data(Compilation *c, MlirValue constant) {
  const MlirOperation op =
      build(c, "mlgo.data", NO_VALUES, buffer_type(c, element_of(constant), count_of(constant)));
  copy_attributes(producer(constant), op);
  return result(op);
}

/* Scratch goes first in the module, where every region sees it; the rest keep their order. */
MlirValue build_buffer(Compilation *c, const char *space, Element element, int64_t count) {
  const Cursor place = cursor(c);
  const MlirBlock body = region_block(c->module, 0);
  if (same_text(space, "scratch") || same_text(space, "state"))
    move_to(c, (Cursor){body, mlirBlockGetFirstOperation(body)});
  const MlirOperation op = build(c, "mlgo.buffer", NO_VALUES, buffer_type(c, element, count));
  set_string(op, "space", space);
  move_to(c, place);
  return result(op);
}

bool is_buffer_in(MlirOperation op, const char *space) {
  return is_op(op, "mlgo.buffer") && same_text(get_string(op, "space"), space);
}

void erase_unused(Compilation *c) {
  const Operations ops = operations_under(c, c->module);
  for (size_t i = ops.count; i-- > 0;) {
    const MlirOperation op = ops.items[i];
    if (mlirOperationGetNumResults(op) && !mlirValueGetFirstUse(result(op)).ptr &&
        !is_buffer_in(op, "in") && !is_buffer_in(op, "out"))
      mlirOperationDestroy(op);
  }
}
