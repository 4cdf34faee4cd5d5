/* Writes TOSA operators. Constant ones go outside every branch and loop, so that any region can
   use them. */
#include "read/tosa.h"

MlirType element_type(Reader *r, Element element) {
  const MlirContext context = r->c->context;
  const ElementInfo *info = &elements[element];
  if (!info->is_float)
    return (info->is_unsigned ? mlirIntegerTypeUnsignedGet
                              : mlirIntegerTypeGet)(context, (unsigned)info->bits);
  return element == F16    ? mlirF16TypeGet(context)
         : element == BF16 ? mlirBF16TypeGet(context)
         : element == F64  ? mlirF64TypeGet(context)
                           : mlirF32TypeGet(context);
}

static MlirType tensor_of(MlirType element, const Shape *shape) {
  return mlirRankedTensorTypeGet(shape->rank, shape->sizes, element, mlirAttributeGetNull());
}

MlirType tensor_type(Reader *r, Element element, const Shape *shape) {
  return tensor_of(element_type(r, element), shape);
}

MlirType held_type(Value x) {
  return tensor_type(x->r, held_element(x->element), &x->shape);
}

MlirAttribute i32_attribute(Reader *r, int64_t value) {
  return mlirIntegerAttrGet(element_type(r, I32), value);
}

MlirAttribute bool_attribute(Reader *r, bool value) {
  return mlirBoolAttrGet(r->c->context, value);
}

MlirAttribute sizes_attribute(Reader *r, int count, const int64_t *sizes) {
  return mlirDenseI64ArrayGet(r->c->context, count, sizes);
}

MlirAttribute parsed_attribute(Reader *r, const char *text) {
  return mlirAttributeParseGet(r->c->context, ref(text));
}

MlirAttribute dense_attribute(Reader *r, const Constant *constant, const Shape *shape) {
  const MlirType type = tensor_type(r, constant->element, shape);
  const int64_t given = constant->is_splat ? smaller(constant->count, 1) : constant->count;
  if (constant->element == I48) /* only ever a bias of zeros */
    return mlirDenseElementsAttrSplatGet(type, mlirIntegerAttrGet(element_type(r, I48), 0));
  if (constant->element != I1)
    return mlirDenseElementsAttrRawBufferGet(
        type, (size_t)(given * elements[constant->element].bytes), constant->data);
  int *bools = NEW(r->c, int, given);
  for (int64_t i = 0; i < given; i++)
    bools[i] = load_scalar(I1, constant->data, i).i != 0;
  return mlirDenseElementsAttrBoolGet(type, given, bools);
}

static void count_operation(Reader *r) {
  expect(r, ++r->state->operation_count <= MAX_OPERATIONS,
         "the model comes to more than %d operators, which is the limit", MAX_OPERATIONS);
}

static MlirValue write_operator(Reader *r, const char *name, Values operands, MlirType type,
                                const Setting *settings, bool is_constant) {
  Compilation *c = r->c;
  const Cursor place = cursor(c);
  count_operation(r);
  if (is_constant)
    move_to(c, (Cursor){region_block(r->state->function, 0), r->state->outermost_draft});
  const MlirOperation op = build(c, name, operands, type);
  for (; settings && settings->name; settings++)
    set_attribute(op, settings->name, settings->value);
  move_to(c, place);
  return result(op);
}

/* No TOSA operator may have an empty tensor. */
static MlirValue write_literal(Value x) {
  const MlirAttribute values = dense_attribute(x->r, &x->held->literal, &x->shape);
  return write_operator(x->r, size_of(x) ? "tosa.const" : "arith.constant", NO_VALUES, held_type(x),
                        SETTINGS({size_of(x) ? "values" : "value", values}), true);
}

MlirValue ir_of(Value x) {
  need_readable(VALUE_LIST(x));
  if (!size_of(x))
    return write_literal(filled(x->r, held_element(x->element), x->shape, 0));
  struct Held *held = bare(x)->held;
  if (!held->ir.ptr)
    held->ir = write_literal(bare(x));
  if (!is_transposed(x))
    return held->ir;
  const MlirAttribute order = mlirDenseI32ArrayGet(x->r->c->context, rank_of(x), x->held->order);
  return write_operator(x->r, "tosa.transpose", VALUES(held->ir), held_type(x),
                        SETTINGS({"perms", order}), x->is_constant);
}

Value from_ir(Reader *r, MlirValue ir, Element element, Shape shape) {
  struct Value *x = new_value(r, held_element(element), shape);
  if (!size_of(x))
    return filled(r, element, shape, 0);
  x->held->ir = ir;
  return relabel(x, element);
}

Value tosa(const char *name, ValueList operands, Element element, Shape shape,
           const Setting *settings) {
  Reader *r = operands.items[0]->r;
  struct Value *x = new_value(r, held_element(element), shape);
  if (!size_of(x))
    return filled(r, element, shape, 0);
  Values values = {0};
  x->is_constant = true;
  for (size_t i = 0; i < operands.count; i++) {
    expect(r, size_of(operands.items[i]), "it has an empty input where it needs elements");
    PUSH(r->c, values, ir_of(operands.items[i]));
    x->is_constant &= operands.items[i]->is_constant;
  }
  x->held->ir = write_operator(r, format(r->c, "tosa.%s", name), values, held_type(x), settings,
                               x->is_constant);
  return relabel(x, element);
}

Value custom(const char *name, ValueList operands, Element element, Shape shape) {
  const MlirContext context = operands.items[0]->r->c->context;
  return tosa("custom", operands, element, shape,
              SETTINGS({"operator_name", mlirStringAttrGet(context, ref(name))},
                       {"domain_name", mlirStringAttrGet(context, ref("mlgoc"))},
                       {"implementation_attrs", mlirStringAttrGet(context, ref(""))}));
}

Value shape_operand(Reader *r, Shape shape) {
  Compilation *c = r->c;
  MlirType *type = &r->state->shape_types[shape.rank];
  if (!type->ptr)
    *type = mlirTypeParseGet(c->context, ref(format(c, "!tosa.shape<%d>", shape.rank)));
  const MlirAttribute values =
      mlirDenseElementsAttrRawBufferGet(tensor_of(mlirIndexTypeGet(c->context), &SHAPE(shape.rank)),
                                        sizeof *shape.sizes * (size_t)shape.rank, shape.sizes);
  struct Value *x = new_value(r, I64, SCALAR_SHAPE);
  x->is_constant = true;
  x->held->ir =
      write_operator(r, "tosa.const_shape", NO_VALUES, *type, SETTINGS({"values", values}), true);
  return x;
}

MlirOperation start_draft(Reader *r, int regions) {
  count_operation(r);
  const MlirOperation draft = build_with_regions(r->c, "reader.draft", NO_VALUES, NO_TYPE, regions);
  if (!r->state->outermost_draft.ptr)
    r->state->outermost_draft = draft;
  return draft;
}

MlirOperation finish_draft(Reader *r, MlirOperation draft, const char *name, Values operands,
                           Types results) {
  MlirOperationState state = mlirOperationStateGet(ref(name), mlirOperationGetLocation(draft));
  if (operands.count)
    mlirOperationStateAddOperands(&state, (intptr_t)operands.count, operands.items);
  if (results.count)
    mlirOperationStateAddResults(&state, (intptr_t)results.count, results.items);
  for (int i = 0; i < region_count(draft); i++) {
    const MlirRegion region = mlirRegionCreate();
    mlirRegionTakeBody(region, mlirOperationGetRegion(draft, i));
    mlirOperationStateAddOwnedRegions(&state, 1, &region);
  }
  const MlirOperation op = mlirOperationCreate(&state);
  move_to_end(r->c, mlirOperationGetBlock(draft));
  mlirBlockInsertOwnedOperationBefore(r->c->block, draft, op);
  if (r->state->outermost_draft.ptr == draft.ptr)
    r->state->outermost_draft = (MlirOperation){0};
  mlirOperationDestroy(draft);
  return op;
}
