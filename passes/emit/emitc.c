/* Building EmitC operations. */
#include "emit/emit.h"

#include "glue/glue.h"

#include <math.h>
#include <string.h>

MlirType c_type(Emitter *e, const char *spelling) {
  const size_t length = strlen(spelling);
  if (spelling[length - 1] == '*')
    return emitc_pointer_type(c_type(e, format(e->c, "%.*s", (int)length - 2, spelling)));
  return emitc_opaque_type(e->c->context, ref(spelling));
}

MlirType index_type(Emitter *e) {
  return c_type(e, "intptr_t");
}

MlirValue literal(Emitter *e, MlirType type, const char *text) {
  const MlirOperation op = build(e->c, "emitc.literal", NO_VALUES, type);
  set_string(op, "value", text);
  return result(op);
}

MlirValue index_literal(Emitter *e, int64_t value) {
  return literal(e, index_type(e), format(e->c, "%" PRId64, value));
}

MlirValue index_arithmetic(Emitter *e, const char *op, MlirValue a, MlirValue b) {
  return result(build(e->c, op, VALUES(a, b), mlirValueGetType(a)));
}

const char *spell_scalar(Emitter *e, Element element, Scalar value) {
  if (element != F32)
    return value.i == INT64_MIN   ? "INT64_MIN"
           : value.i == INT32_MIN ? "INT32_MIN"
                                  : format(e->c, "%" PRId64, value.i);
  if (!isfinite(value.f))
    return format(e->c, "%s(%s)", use(e, PLAIN, "from_bits"),
                  spell_scalar(e, I32, (Scalar){.i = (int32_t)value.i}));
  /* Nine digits name every float exactly. */
  const char *digits = format(e->c, "%.9g", (double)value.f);
  return format(e->c, "%s%sf", digits, strpbrk(digits, ".e") ? "" : ".0");
}

MlirValue call(Emitter *e, const char *callee, MlirType type, Values arguments) {
  const MlirOperation op = build(e->c, "emitc.call_opaque", arguments, type);
  set_string(op, "callee", callee);
  return type.ptr ? result(op) : NO_VALUE;
}

MlirValue call_kernel(Emitter *e, Isa isa, const char *name, MlirType type, Values arguments) {
  return call(e, use(e, isa, name), type, arguments);
}

MlirOperation verbatim(Emitter *e, const char *text) {
  const MlirOperation op = build(e->c, "emitc.verbatim", NO_VALUES, NO_TYPE);
  set_string(op, "value", text);
  return op;
}

Values begin_function(Emitter *e, const char *specifiers, const char *name, MlirType result_type,
                      size_t count, const MlirType *parameters) {
  Compilation *c = e->c;
  const MlirOperation op = build_with_regions(c, "emitc.func", NO_VALUES, NO_TYPE, 1);
  set_string(op, "sym_name", name);
  set_attribute(op, "function_type",
                mlirTypeAttrGet(mlirFunctionTypeGet(c->context, (intptr_t)count, parameters,
                                                    result_type.ptr != NULL, &result_type)));
  set_strings(c, op, "specifiers", 1, &specifiers);
  move_to_end(c, region_block(op, 0));
  Values values = {0};
  for (size_t i = 0; i < count; i++)
    PUSH(c, values, mlirBlockAddArgument(c->block, parameters[i], c->location));
  return values;
}

void end_function(Emitter *e, Values results) {
  build(e->c, "emitc.return", results, NO_TYPE);
  move_to_end(e->c, region_block(e->c->module, 0));
  verbatim(e, "");
}

void enter_region(Emitter *e, MlirOperation op, int index) {
  move_to_end(e->c, region_block(op, index));
  move_before(e->c, build(e->c, "emitc.yield", NO_VALUES, NO_TYPE));
}

MlirValue begin_for(Emitter *e, MlirValue end, int64_t step) {
  const Values bounds = VALUES(index_literal(e, 0), end, NO_VALUE);
  bounds.items[2] = index_literal(e, step);
  enter_region(e, build_with_regions(e->c, "emitc.for", bounds, NO_TYPE, 1), 0);
  return mlirBlockAddArgument(e->c->block, index_type(e), e->c->location);
}

MlirOperation build_switch(Emitter *e, MlirValue value, int count, const int64_t *cases) {
  const MlirOperation op =
      build_with_regions(e->c, "emitc.switch", VALUES(value), NO_TYPE, count + 1);
  set_ints(op, "cases", count, cases);
  return op;
}
