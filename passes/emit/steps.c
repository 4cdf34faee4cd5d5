/* Each step is a call of a routine, which has its shapes built in and takes only pointers. */
#include "emit/emit.h"
#include "glue/glue.h"

#include <ctype.h>
#include <string.h>

enum { MOST_NAME_CHARACTERS = 80 };

static bool finds_own_pointers(const Step *step) {
  return step->pointers.count > MOST_POINTER_PARAMETERS;
}

static Step *step_of(Emitter *e, MlirOperation op) {
  return map_entry(e->c, &e->steps, op.ptr, sizeof(Step));
}

static void add_pointer(Emitter *e, Step *step, Pointer pointer) {
  if (is_op(producer(pointer.memory), "mlgo.data"))
    name_constant(e, producer(pointer.memory));
  PUSH(e->c, step->pointers, pointer);
}

static Pointer operand_pointer(MlirOperation op, int index) {
  const bool has_offsets = get_attribute(op, "offsets").ptr != NULL;
  return (Pointer){operand(op, index), has_offsets ? get_element(op, "offsets", index) : 0, false};
}

static const char *attribute_name(MlirNamedAttribute named) {
  return mlirIdentifierStr(named.name).data;
}

static intptr_t size_count(MlirOperation op) {
  const MlirAttribute names = get_attribute(op, "varying");
  return names.ptr ? mlirArrayAttrGetNumElements(names) : 0;
}

static const char *size_name(MlirOperation op, intptr_t i) {
  return string_value(mlirArrayAttrGetElement(get_attribute(op, "varying"), i));
}

static intptr_t place_in_sizes(MlirOperation op, const char *name) {
  intptr_t i = size_count(op) - 1;
  while (i >= 0 && !same_text(size_name(op, i), name))
    i--;
  return i;
}

/* MLIR interns names, types and attributes, so their addresses identify them. */
static void describe_op(Compilation *c, Text *key, MlirOperation op) {
  append(c, key, ";%s", name_of(op));
  if (mlirOperationGetNumResults(op))
    append(c, key, ":%d", (int)element_of(result(op)));
  for (intptr_t i = 0; i < mlirOperationGetNumAttributes(op); i++) {
    const MlirNamedAttribute named = mlirOperationGetAttribute(op, i);
    const char *name = attribute_name(named);
    if (!same_text(name, "offset") && !same_text(name, "offsets") &&
        !same_text(name, "workspace_bytes") && !same_text(name, "overwrites_input") &&
        place_in_sizes(op, name) < 0)
      append(c, key, " %s=%p", name, named.attribute.ptr);
  }
}

static void collect_loop(Emitter *e, Step *step, MlirOperation loop, Text *key) {
  Map numbers = {0};
  FOR_EACH_OP (op, region_block(loop, 0)) {
    const bool is_store = is_op(op, "mlgo.store");
    describe_op(e->c, key, op);
    for (int i = 0; i < operand_count(op); i++) {
      const size_t *number = map_get(&numbers, operand(op, i).ptr);
      if (number)
        append(e->c, key, " %%%zu", *number);
      else
        add_pointer(e, step, (Pointer){operand(op, i), get_int(op, "offset"), is_store});
    }
    if (!is_store)
      *(size_t *)map_entry(e->c, &numbers, result(op).ptr, sizeof(size_t)) = key->count;
  }
}

static void collect_step(Emitter *e, Map *routines, MlirOperation op) {
  Compilation *c = e->c;
  Step *step = step_of(e, op);
  Text key = {0};
  describe_op(c, &key, op);
  append(c, &key, "/%d", operand_count(op));
  for (int i = 0; i < operand_count(op); i++) {
    Pointer pointer = operand_pointer(op, i);
    pointer.is_written = operand_info(op, i)->effect != READS;
    add_pointer(e, step, pointer);
  }
  if (!is_step(op))
    return;
  if (is_op(op, "mlgo.loop"))
    collect_loop(e, step, op, &key);
  PUSH(c, e->numbered_steps, op);
  step->number = (int)e->numbered_steps.count;
  if (size_count(op))
    step->sizes = format(c, "%s_mlgo_sizes%d", e->name, step->number);

  const char *kind = name_of(op) + sizeof "mlgo";
  step->routine = map_entry(c, routines, finds_own_pointers(step) ? op.ptr : intern(c, key.items),
                            sizeof(Routine));
  if (!step->routine->op.ptr) {
    *step->routine = (Routine){op, format(c, "step%d_%s", step->number, kind)};
    PUSH(c, e->routines, step->routine);
  }
}

void collect_steps(Emitter *e) {
  const Operations ops = operations_under(e->c, e->c->module);
  Map routines = {0};
  for (size_t i = 0; i < ops.count; i++) {
    const MlirOperation op = ops.items[i];
    if (is_op(mlirOperationGetParentOperation(op), "mlgo.loop") || is_op(op, "mlgo.data") ||
        is_op(op, "mlgo.buffer"))
      continue;
    if (mlirOperationGetNumResults(op) || !starts_with(name_of(op), "mlgo."))
      fail(e->c, "'%s' is not a step; run the passes up to mlgo-plan first", name_of(op));
    if (is_op(op, "mlgo.slide"))
      map_put(e->c, &e->positions, operand(op, 0).ptr, (void *)operand(op, 1).ptr);
    collect_step(e, &routines, op);
  }
}

MlirValue address_of(Emitter *e, Pointer pointer) {
  const MlirOperation op = producer(pointer.memory);
  int64_t bytes = pointer.offset * elements[element_of(pointer.memory)].bytes;
  const MlirValue swept = {map_get(&e->swept, pointer.memory.ptr)};
  MlirValue base = e->scratch;
  if (is_buffer_in(op, "scratch")) {
    bytes += get_int(op, "offset");
  } else if (is_op(op, "mlgo.data")) {
    const char *name = map_get(&e->places, get_attribute(op, "value").ptr);
    base = literal(e, c_type(e, "const char *"),
                   bytes || swept.ptr ? format(e->c, "(const char *)%s", name) : name);
  } else {
    const MlirValue member = literal(e, c_type(e, "int"), map_get(&e->places, op.ptr));
    base = call_kernel(e, PLAIN, "member", c_type(e, "char *"), VALUES(e->instance, member));
    const MlirValue position = {map_get(&e->positions, pointer.memory.ptr)};
    if (position.ptr)
      base = index_arithmetic(e, "emitc.add", base,
                              call_kernel(e, PLAIN, "load_i32", index_type(e),
                                          VALUES(address_of(e, (Pointer){.memory = position}),
                                                 index_literal(e, 0), index_literal(e, 1))));
  }
  if (swept.ptr)
    base = index_arithmetic(e, "emitc.add", base, swept);
  return bytes ? index_arithmetic(e, "emitc.add", base, index_literal(e, bytes)) : base;
}

static Values addresses_of(Emitter *e, const Step *step) {
  Values values = {0};
  for (size_t i = 0; i < step->pointers.count; i++)
    PUSH(e->c, values, address_of(e, step->pointers.items[i]));
  if (step->sizes)
    PUSH(e->c, values, literal(e, c_type(e, "const void *"), step->sizes));
  return values;
}

void emit_size_tables(Emitter *e) {
  for (size_t i = 0; i < e->numbered_steps.count; i++) {
    const MlirOperation op = e->numbered_steps.items[i];
    if (!size_count(op))
      continue;
    Text text = {0};
    append(e->c, &text, "static const int32_t %s[] = {", step_of(e, op)->sizes);
    for (intptr_t j = 0; j < size_count(op); j++)
      append(e->c, &text, "%s%s", j ? ", " : "",
             spell_scalar(e, I32, (Scalar){.i = get_int(op, size_name(op, j))}));
    verbatim(e, format(e->c, "%s};", text.items));
  }
}

static void assign_field(Emitter *e, MlirValue variable, const char *name, MlirValue value) {
  const MlirOperation member =
      build(e->c, "emitc.member", VALUES(variable), emitc_lvalue_type(mlirValueGetType(value)));
  set_string(member, "member", name);
  build(e->c, "emitc.assign", VALUES(result(member), value), NO_TYPE);
}

static const char *spell_field(Emitter *e, MlirAttribute value) {
  Scalar scalar = {0};
  if (string_value(value))
    return use(e, PLAIN, string_value(value));
  if (mlirAttributeIsAFloat(value))
    scalar.f = (float)mlirFloatAttrGetValueDouble(value);
  else
    scalar.i = mlirIntegerAttrGetValueSInt(value);
  return spell_scalar(e, mlirAttributeIsAFloat(value) ? F32 : I64, scalar);
}

static void emit_kernel_call(Emitter *e, MlirOperation op, Values pointers) {
  Compilation *c = e->c;
  const MlirType type = c_type(e, use(e, PLAIN, schema_of(op)->arguments));
  const MlirOperation variable = build(c, "emitc.variable", NO_VALUES, emitc_lvalue_type(type));
  set_attribute(variable, "value", emitc_opaque_attribute(c->context, ref("")));
  const MlirOperation address =
      build(c, "emitc.address_of", VALUES(result(variable)), emitc_pointer_type(type));
  call_kernel(e, PLAIN, has_paths(op) ? "clear_arguments" : "clear_portable_arguments", NO_TYPE,
              VALUES(result(address)));
  for (int i = 0; i < operand_count(op); i++)
    assign_field(e, result(variable), operand_info(op, i)->name, pointers.items[i]);
  for (intptr_t i = 0; i < size_count(op); i++) {
    const char *name = size_name(op, i);
    const Values place =
        VALUES(pointers.items[pointers.count - 1], index_literal(e, i), index_literal(e, 1));
    assign_field(e, result(variable), format(c, "%s%s", attribute_info(op, name)->group, name),
                 call_kernel(e, PLAIN, "load_i32", c_type(e, "int32_t"), place));
  }
  for (intptr_t i = 0; i < mlirOperationGetNumAttributes(op); i++) {
    const MlirNamedAttribute named = mlirOperationGetAttribute(op, i);
    const char *name = attribute_name(named), *group = attribute_info(op, name)->group;
    if (group && place_in_sizes(op, name) < 0)
      assign_field(e, result(variable), format(c, "%s%s", group, name),
                   literal(e, c_type(e, "int"), spell_field(e, named.attribute)));
  }
  call_kernel(e, e->isa, kernel_of_step(op, e->isa), NO_TYPE, VALUES(result(address)));
}

static const char *function_name(Emitter *e, Isa isa, const char *name) {
  return format(e->c, "%s_mlgo_%s_%s", e->name, isas[isa].name, name);
}

static void begin_function_of_instance(Emitter *e, const char *specifiers, const char *name) {
  const MlirType types[] = {c_type(e, format(e->c, "%s_t *", e->name)), c_type(e, "char *")};
  const Values parameters = begin_function(e, specifiers, name, NO_TYPE, COUNT_OF(types), types);
  e->instance = parameters.items[0];
  e->scratch = parameters.items[1];
}

void emit_routine(Emitter *e, const Routine *routine) {
  const Step *step = step_of(e, routine->op);
  const char *specifiers = use(e, e->isa, e->isa == PLAIN ? "routine" : "path_routine");
  const char *name = function_name(e, e->isa, routine->name);
  Values pointers;
  e->c->location = mlirOperationGetLocation(routine->op);
  verbatim(e, format(e->c, "/* %s%s */", step_label(e->c, routine->op),
                     step->sizes ? ", and others of its kind" : ""));
  if (finds_own_pointers(step)) {
    begin_function_of_instance(e, specifiers, name);
    call(e, "(void)", NO_TYPE, VALUES(e->instance));
    call(e, "(void)", NO_TYPE, VALUES(e->scratch));
    pointers = addresses_of(e, step);
  } else {
    MlirType types[MOST_POINTER_PARAMETERS + 1];
    const size_t count = step->pointers.count + (step->sizes != NULL);
    for (size_t i = 0; i < count; i++) {
      const bool is_written = i < step->pointers.count && step->pointers.items[i].is_written;
      types[i] = c_type(e, is_written ? "void *" : "const void *");
    }
    pointers = begin_function(e, specifiers, name, NO_TYPE, count, types);
  }
  call_kernel(e, PLAIN, "keep_routine", NO_TYPE, NO_VALUES);
  if (is_kernel(routine->op))
    emit_kernel_call(e, routine->op, pointers);
  else
    emit_loop(e, routine->op, pointers.items);
  end_function(e, NO_VALUES);
}

static MlirValue build_test(Emitter *e, MlirValue flag) {
  Compilation *c = e->c;
  const Cursor place = cursor(c);
  const MlirType boolean = mlirIntegerTypeGet(c->context, 1);
  const MlirOperation test = build_with_regions(c, "emitc.expression", VALUES(flag), boolean, 1);
  move_to_end(c, region_block(test, 0));
  const MlirValue address = mlirBlockAddArgument(c->block, mlirValueGetType(flag), c->location);
  build(c, "emitc.yield", VALUES(call_kernel(e, PLAIN, "is_set", boolean, VALUES(address))),
        NO_TYPE);
  move_to(c, place);
  return result(test);
}

static void emit_steps(Emitter *e, MlirBlock block);

static void emit_if(Emitter *e, MlirOperation op) {
  /* Not emitc.if: its condition may be declared `bool`, for which C99 needs a header. */
  const MlirValue condition = call_kernel(e, PLAIN, "is_set", mlirIntegerTypeGet(e->c->context, 32),
                                          VALUES(address_of(e, operand_pointer(op, 0))));
  const MlirOperation branch = build_switch(e, condition, 1, (int64_t[]){1});
  for (int side = 0; side < 2; side++) {
    enter_region(e, branch, 1 - side);
    if (side < region_count(op))
      emit_steps(e, region_block(op, side));
  }
}

static void emit_repeat(Emitter *e, MlirOperation op) {
  Compilation *c = e->c;
  const MlirValue flag = address_of(e, operand_pointer(op, 0));
  const MlirOperation loop = build_with_regions(c, "emitc.do", NO_VALUES, NO_TYPE, 2);
  move_to_end(c, region_block(loop, 0));
  emit_steps(e, region_block(op, 0));

  move_to_end(c, region_block(loop, 1));
  build(c, "emitc.yield", VALUES(build_test(e, flag)), NO_TYPE);
}

static void emit_sweep(Emitter *e, MlirOperation op) {
  const MlirValue part = begin_for(e, index_literal(e, get_int(op, "parts")), 1);
  MlirValue *outer = NEW(e->c, MlirValue, operand_count(op));
  for (int i = 0; i < operand_count(op); i++) {
    const MlirValue buffer = operand(op, i);
    const int64_t advance = get_element(op, "advances", i) * elements[element_of(buffer)].bytes;
    MlirValue bytes = index_arithmetic(e, "emitc.mul", part, index_literal(e, advance));
    outer[i].ptr = map_get(&e->swept, buffer.ptr);
    if (outer[i].ptr)
      bytes = index_arithmetic(e, "emitc.add", outer[i], bytes);
    map_put(e->c, &e->swept, buffer.ptr, (void *)bytes.ptr);
  }
  emit_steps(e, region_block(op, 0));
  for (int i = 0; i < operand_count(op); i++)
    map_put(e->c, &e->swept, operand(op, i).ptr, (void *)outer[i].ptr);
}

static void emit_trace(Emitter *e, int number) {
  call(e, format(e->c, "%s_mlgo_trace", e->name), NO_TYPE,
       VALUES(e->instance, e->scratch, index_literal(e, number)));
}

/* The name is the model's text, so only what cannot end a comment is kept of it. */
static void emit_origin(Emitter *e, MlirOperation op, int number) {
  const char *layer = source_layer(e->c, op);
  if (!layer)
    return;
  Text name = {0};
  append(e->c, &name, "%.*s", MOST_NAME_CHARACTERS, layer);
  for (char *at = name.items; *at; at++)
    if (!isalnum((unsigned char)*at) && !strchr("./:- ", *at))
      *at = '_';
  verbatim(e, format(e->c, "/* %d: %s */", number, name.items));
}

static void emit_step(Emitter *e, MlirOperation op) {
  const Step *step = step_of(e, op);
  emit_origin(e, op, step->number);
  call(e, function_name(e, isa_of_step(step->routine->op, e->isa), step->routine->name), NO_TYPE,
       finds_own_pointers(step) ? VALUES(e->instance, e->scratch) : addresses_of(e, step));
  emit_trace(e, step->number);
}

static void emit_steps(Emitter *e, MlirBlock block) {
  const Cursor place = cursor(e->c);
  FOR_EACH_OP (op, block) {
    if (is_op(op, "mlgo.if"))
      emit_if(e, op);
    else if (is_op(op, "mlgo.repeat"))
      emit_repeat(e, op);
    else if (is_op(op, "mlgo.sweep"))
      emit_sweep(e, op);
    else if (is_step(op))
      emit_step(e, op);
    move_to(e->c, place);
  }
}

const char *emit_schedule(Emitter *e) {
  const char *name = function_name(e, e->isa, "run");
  begin_function_of_instance(e, use(e, PLAIN, "api"), name);
  emit_trace(e, 0);
  emit_steps(e, region_block(e->c->module, 0));
  end_function(e, NO_VALUES);
  return name;
}
