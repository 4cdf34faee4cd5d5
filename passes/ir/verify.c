/* Holds an operation to its schema, and checks that it stays within its operands. */
#include "glue/glue.h"
#include "ir/layers.h"

#define VERIFY(condition, ...) ((condition) ? (void)0 : fail(c, __VA_ARGS__))

static bool is_of_kind(MlirAttribute value, AttributeKind kind) {
  switch (kind) {
  case INTEGER:
    return mlirAttributeIsAInteger(value);
  case INTEGERS:
    return mlirAttributeIsADenseI64Array(value);
  case FLOAT:
    return mlirAttributeIsAFloat(value);
  case RECORD:
    return mlirAttributeIsADictionary(value);
  case TEXT:
    return mlirAttributeIsAString(value);
  case TEXTS:
    for (intptr_t i = 0; mlirAttributeIsAArray(value) && i < mlirArrayAttrGetNumElements(value);
         i++)
      if (!mlirAttributeIsAString(mlirArrayAttrGetElement(value, i)))
        return false;
    return mlirAttributeIsAArray(value);
  default:
    return mlirAttributeIsADenseElements(value);
  }
}

static void verify_attributes(Compilation *c, MlirOperation op, const Schema *schema) {
  for (intptr_t i = 0; i < mlirOperationGetNumAttributes(op); i++) {
    const MlirNamedAttribute named = mlirOperationGetAttribute(op, i);
    const char *name = mlirIdentifierStr(named.name).data;
    const AttributeInfo *info = attribute_info(op, name);
    VERIFY(info, "has no attribute '%s'", name);
    VERIFY(is_of_kind(named.attribute, info->kind), "has the wrong kind of '%s'", name);
  }
  for (const AttributeInfo *info = schema->attributes; info->name; info++)
    VERIFY(info->is_optional || get_attribute(op, info->name).ptr, "needs the attribute '%s'",
           info->name);
}

static bool is_of_type(MlirValue value, ResultKind kind) {
  const MlirType type = mlirValueGetType(value);
  if (element_of_type(type) > F32)
    return false;
  if (kind == SCALAR_RESULT)
    return !mlirTypeIsAShaped(type);
  return (kind == TENSOR_RESULT ? mlirTypeIsARankedTensor(type) : mlirTypeIsAMemRef(type)) &&
         mlirShapedTypeGetRank(type) == 1 && mlirShapedTypeHasStaticShape(type);
}

static const char *const kind_names[] = {"absent", "a flat tensor", "a flat buffer", "a scalar"};

static void verify_values(Compilation *c, MlirOperation op, const Schema *schema, Form form) {
  const Function *function = function_of(op);
  const int count = operand_count(op),
            fixed = fixed_operand_count(op) + (function ? arity(function) : 0);
  VERIFY(is_op(op, "mlgo.concat") ? count > fixed : count == fixed || is_op(op, "mlgo.sweep"),
         "has %d operands where it needs %d", count, fixed);
  for (int i = 0; i < count; i++) {
    const OperandInfo *info = operand_info(op, i);
    const bool is_table = function && i < arity(function) && is_table_operand(function, i);
    const ResultKind kind = info->traits & BUFFER || form == ON_BUFFERS ? BUFFER_RESULT
                            : form == ON_TENSORS                        ? TENSOR_RESULT
                            : is_table                                  ? BUFFER_RESULT
                                                                        : SCALAR_RESULT;
    VERIFY(is_of_type(operand(op, i), kind) ||
               (info->traits & EITHER && is_of_type(operand(op, i), TENSOR_RESULT)),
           "needs its operand '%s' to be %s", info->name, kind_names[kind]);
  }
  const ResultKind kind = schema->result != TENSOR_RESULT ? schema->result
                          : form == ON_TENSORS            ? TENSOR_RESULT
                          : form == IN_LOOP               ? SCALAR_RESULT
                                                          : NO_RESULT;
  VERIFY(mlirOperationGetNumResults(op) == (kind != NO_RESULT) &&
             (!kind || is_of_type(result(op), kind)),
         "needs its result to be %s", kind_names[kind]);
}

static bool fits_letter(MlirValue value, char letter) {
  const Element element = element_of(value);
  return letter == 't' || (letter == 'f'   ? element == F32
                           : letter == 'l' ? element == I64
                                           : element < I64);
}

static void verify_call(Compilation *c, MlirOperation op, const Function *function, Form form) {
  VERIFY(fits_letter(result(op), function->signature[0]), "gives the wrong element type");
  for (int i = 0; i < arity(function); i++) {
    VERIFY(fits_letter(operand(op, i), function->signature[i + 1]),
           "has the wrong element type in operand %d", i);
    VERIFY(form == IN_LOOP || is_table_operand(function, i) ||
               count_of(operand(op, i)) == count_of(result(op)),
           "needs operands of its result's size");
  }
}

static void verify_access(Compilation *c, MlirOperation op, MlirValue within, MlirValue moved) {
  const intptr_t rank = mlirDenseArrayGetNumElements(get_attribute(op, "shape"));
  VERIFY(rank <= MAX_ACCESS_RANK &&
             rank == mlirDenseArrayGetNumElements(get_attribute(op, "strides")),
         "needs a stride for each size");
  const Access access = get_access(op);
  VERIFY(!access_count(&access) || stays_within(&access, count_of(within)),
         "reaches outside its %" PRId64 " elements", count_of(within));
  VERIFY(element_of(within) == element_of(moved), "changes the element type");
  if (is_op(op, "mlgo.view"))
    VERIFY(access_count(&access) == count_of(moved),
           "needs a result with an element for each place");
  else if (!is_op(op, "mlgo.table"))
    VERIFY(mlirAttributeEqual(get_attribute(op, "shape"),
                              get_attribute(mlirOperationGetParentOperation(op), "shape")),
           "needs its loop's shape");
}

static void verify_concat(Compilation *c, MlirOperation op) {
  const int64_t outer = get_int(op, "outer");
  int64_t count = 0;
  for (int i = 0; i < data_operand_count(op); i++) {
    VERIFY(outer > 0 && count_of(operand(op, i)) % outer == 0 &&
               element_of(operand(op, i)) == element_of(result(op)),
           "needs parts of its type, each of whole rows");
    count += count_of(operand(op, i));
  }
  VERIFY(count == count_of(result(op)), "needs a result as large as its parts");
}

static void verify_layer(Compilation *c, MlirOperation op) {
  const Layer layer = get_geometry(op);
  VERIFY(count_of(operand(op, 0)) == layer.batch * layer.in_h * layer.in_w * layer.in_c &&
             count_of(result(op)) == layer.batch * layer.out_h * layer.out_w * layer.out_c,
         "needs an input and a result of the sizes that its attributes give");
}

static void verify_sweep(Compilation *c, MlirOperation op) {
  VERIFY(mlirDenseArrayGetNumElements(get_attribute(op, "advances")) == operand_count(op),
         "needs an advance for each buffer");
  const MlirAttribute pair = get_attribute(op, "in_place");
  for (int i = 0; pair.ptr && i < 2; i++)
    VERIFY(mlirDenseArrayGetNumElements(pair) == 2 && get_element(op, "in_place", i) >= 0 &&
               get_element(op, "in_place", i) < operand_count(op),
           "needs `in_place` to name two of its buffers");
}

static void verify_meaning(Compilation *c, MlirOperation op, const Schema *schema, Form form) {
  const MlirAttribute contents = get_attribute(op, "value"), offsets = get_attribute(op, "offsets");
  if (function_of(op))
    verify_call(c, op, function_of(op), form);
  else if (is_op(op, "mlgo.store"))
    verify_access(c, op, operand(op, 1), operand(op, 0));
  else if (attribute_info(op, "strides"))
    verify_access(c, op, operand(op, 0), result(op));
  else if (is_op(op, "mlgo.concat"))
    verify_concat(c, op);
  else if (is_op(op, "mlgo.sweep"))
    verify_sweep(c, op);
  else if (form == ON_TENSORS && same_text(schema->arguments, "layer"))
    verify_layer(c, op);
  else if (contents.ptr)
    VERIFY(mlirElementsAttrGetNumElements(contents) == (form == IN_LOOP ? 1 : count_of(result(op))),
           "needs a value for each element");
  else if (is_op(op, "mlgo.write") || is_op(op, "mlgo.read") || is_op(op, "mlgo.input")) {
    const MlirValue other = operand_count(op) > 1 ? operand(op, 1) : result(op);
    VERIFY(element_of(other) == element_of(operand(op, 0)) &&
               count_of(other) == count_of(operand(op, 0)),
           "needs a tensor of its buffer's type and size");
  }
  if (offsets.ptr || (schema->arguments && form == ON_BUFFERS))
    VERIFY(offsets.ptr && mlirDenseArrayGetNumElements(offsets) == operand_count(op),
           "needs an offset for each buffer");
}

typedef struct {
  Compilation c;
  MlirOperation op;
} Verification;

static void verify(void *data) {
  Compilation *c = &((Verification *)data)->c;
  const MlirOperation op = ((Verification *)data)->op;
  const Schema *schema = schema_of(op);
  const Form form = form_of(op);
  VERIFY(schema->forms & form, "%s",
         form == IN_LOOP ? "cannot stand in a loop" : "must stand in a loop");
  VERIFY(region_count(op) <= schema->regions && !region_count(op) == !schema->regions,
         "has the wrong number of regions");
  for (int i = 0; i < region_count(op); i++)
    VERIFY(region_block(op, i).ptr && !mlirBlockGetNextInRegion(region_block(op, i)).ptr,
           "needs regions of one block");
  verify_attributes(c, op, schema);
  verify_values(c, op, schema, form);
  verify_meaning(c, op, schema, form);
}

bool verify_operation(MlirOperation op) {
  Verification v = {
      {.context = mlirOperationGetContext(op), .location = mlirOperationGetLocation(op)}, op};
  const char *problem = attempt(&v.c, verify, &v);
  if (problem)
    report(&v.c, "'%s' %s", name_of(op), problem);
  compilation_free(&v.c);
  return !problem;
}
