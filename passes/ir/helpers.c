#include "ir/helpers.h"

#include <string.h>

MlirStringRef ref(const char *text) {
  return mlirStringRefCreate(text, strlen(text));
}

bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool same_text(const char *a, const char *b) {
  return a && b && strcmp(a, b) == 0;
}

bool is_among(const char *text, const char *const *list) {
  while (*list && !same_text(text, *list))
    list++;
  return *list != NULL;
}

typedef struct {
  Compilation *c;
  Text text;
} Printer;

static void print_piece(MlirStringRef piece, void *data) {
  Printer *printer = data;
  append_bytes(printer->c, &printer->text, piece.data, piece.length);
}

const char *print_type(Compilation *c, MlirType type) {
  Printer printer = {.c = c};
  mlirTypePrint(type, print_piece, &printer);
  return text_of(&printer.text);
}

const char *print_attribute(Compilation *c, MlirAttribute attribute) {
  Printer printer = {.c = c};
  mlirAttributePrint(attribute, print_piece, &printer);
  return text_of(&printer.text);
}

/* MLIR ends the strings that it interns with a zero. */
static const char *interned_text(MlirStringRef text) {
  return text.length ? text.data : "";
}

const char *name_of(MlirOperation op) {
  return op.ptr ? interned_text(mlirIdentifierStr(mlirOperationGetName(op))) : "";
}

bool is_op(MlirOperation op, const char *name) {
  return same_text(name_of(op), name);
}

int operand_count(MlirOperation op) {
  return (int)mlirOperationGetNumOperands(op);
}

MlirValue operand(MlirOperation op, int index) {
  return mlirOperationGetOperand(op, index);
}

Values operands_of(Compilation *c, MlirOperation op) {
  Values values = {0};
  for (int i = 0; i < operand_count(op); i++)
    PUSH(c, values, operand(op, i));
  return values;
}

MlirValue result(MlirOperation op) {
  return mlirOperationGetResult(op, 0);
}

MlirOperation producer(MlirValue value) {
  return mlirValueIsAOpResult(value) ? mlirOpResultGetOwner(value) : (MlirOperation){0};
}

MlirOperation only_user(MlirValue value) {
  const MlirOpOperand use = mlirValueGetFirstUse(value);
  return use.ptr && !mlirOpOperandGetNextUse(use).ptr ? mlirOpOperandGetOwner(use)
                                                      : (MlirOperation){0};
}

bool same_block(MlirOperation a, MlirOperation b) {
  return mlirOperationGetBlock(a).ptr == mlirOperationGetBlock(b).ptr;
}

int region_count(MlirOperation op) {
  return (int)mlirOperationGetNumRegions(op);
}

MlirBlock region_block(MlirOperation op, int index) {
  return mlirRegionGetFirstBlock(mlirOperationGetRegion(op, index));
}

Operations operations_in(Compilation *c, MlirBlock block) {
  Operations ops = {0};
  FOR_EACH_OP (op, block)
    PUSH(c, ops, op);
  return ops;
}

static void collect(Compilation *c, MlirOperation parent, Operations *ops) {
  for (int i = 0; i < region_count(parent); i++)
    for (MlirBlock block = region_block(parent, i); block.ptr;
         block = mlirBlockGetNextInRegion(block))
      FOR_EACH_OP (op, block) {
        PUSH(c, *ops, op);
        collect(c, op, ops);
      }
}

Operations operations_under(Compilation *c, MlirOperation root) {
  Operations ops = {0};
  collect(c, root, &ops);
  return ops;
}

MlirAttribute get_attribute(MlirOperation op, const char *name) {
  return mlirOperationGetAttributeByName(op, ref(name));
}

int64_t get_int(MlirOperation op, const char *name) {
  const MlirAttribute attribute = get_attribute(op, name);
  if (!attribute.ptr || !mlirAttributeIsAInteger(attribute))
    return 0;
  return mlirAttributeIsABool(attribute) ? mlirBoolAttrGetValue(attribute)
                                         : mlirIntegerAttrGetValueSInt(attribute);
}

int64_t get_element(MlirOperation op, const char *name, int index) {
  const MlirAttribute array = get_attribute(op, name);
  return mlirAttributeIsADenseI32Array(array) ? mlirDenseI32ArrayGetElement(array, index)
                                              : mlirDenseI64ArrayGetElement(array, index);
}

const char *string_value(MlirAttribute attribute) {
  return attribute.ptr && mlirAttributeIsAString(attribute)
             ? interned_text(mlirStringAttrGetValue(attribute))
             : NULL;
}

const char *get_string(MlirOperation op, const char *name) {
  return string_value(get_attribute(op, name));
}

void set_attribute(MlirOperation op, const char *name, MlirAttribute value) {
  mlirOperationSetAttributeByName(op, ref(name), value);
}

void set_int(MlirOperation op, const char *name, int64_t value) {
  set_attribute(op, name,
                mlirIntegerAttrGet(mlirIntegerTypeGet(mlirOperationGetContext(op), 64), value));
}

void set_float(MlirOperation op, const char *name, float value) {
  const MlirContext context = mlirOperationGetContext(op);
  set_attribute(op, name, mlirFloatAttrDoubleGet(context, mlirF32TypeGet(context), value));
}

void set_ints(MlirOperation op, const char *name, int count, const int64_t *values) {
  set_attribute(op, name, mlirDenseI64ArrayGet(mlirOperationGetContext(op), count, values));
}

void set_string(MlirOperation op, const char *name, const char *value) {
  set_attribute(op, name, mlirStringAttrGet(mlirOperationGetContext(op), ref(value)));
}

void set_strings(Compilation *c, MlirOperation op, const char *name, size_t count,
                 const char *const *values) {
  MlirAttribute *strings = NEW(c, MlirAttribute, count);
  for (size_t i = 0; i < count; i++)
    strings[i] = mlirStringAttrGet(c->context, ref(values[i]));
  set_attribute(op, name, mlirArrayAttrGet(c->context, (intptr_t)count, strings));
}

Cursor cursor(const Compilation *c) {
  return (Cursor){c->block, c->before};
}

void move_to(Compilation *c, Cursor place) {
  c->block = place.block;
  c->before = place.before;
}

void move_to_end(Compilation *c, MlirBlock block) {
  move_to(c, (Cursor){.block = block});
}

void move_before(Compilation *c, MlirOperation op) {
  move_to(c, (Cursor){mlirOperationGetBlock(op), op});
  c->location = mlirOperationGetLocation(op);
}

MlirOperation build_with_regions(Compilation *c, const char *name, Values operands,
                                 MlirType result_type, int regions) {
  MlirOperationState state = mlirOperationStateGet(ref(name), c->location);
  if (operands.count)
    mlirOperationStateAddOperands(&state, (intptr_t)operands.count, operands.items);
  if (result_type.ptr)
    mlirOperationStateAddResults(&state, 1, &result_type);
  for (int i = 0; i < regions; i++) {
    const MlirRegion region = mlirRegionCreate();
    mlirRegionAppendOwnedBlock(region, mlirBlockCreate(0, NULL, NULL));
    mlirOperationStateAddOwnedRegions(&state, 1, &region);
  }
  const MlirOperation op = mlirOperationCreate(&state);
  mlirBlockInsertOwnedOperationBefore(c->block, c->before, op);
  return op;
}

MlirOperation build(Compilation *c, const char *name, Values operands, MlirType result_type) {
  return build_with_regions(c, name, operands, result_type, 0);
}

void replace(MlirOperation op, MlirValue value) {
  mlirValueReplaceAllUsesOfWith(result(op), value);
  mlirOperationDestroy(op);
}

void erase_all(Operations ops) {
  for (size_t i = ops.count; i-- > 0;)
    mlirOperationDestroy(ops.items[i]);
}

void copy_attributes(MlirOperation from, MlirOperation to) {
  for (intptr_t i = 0; i < mlirOperationGetNumAttributes(from); i++) {
    const MlirNamedAttribute named = mlirOperationGetAttribute(from, i);
    mlirOperationSetAttributeByName(to, mlirIdentifierStr(named.name), named.attribute);
  }
}
