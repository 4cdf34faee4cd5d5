/* Needs tensors. Leaves steps that read and write buffers: kernels, and `mlgo.loop`s of loads,
   elementwise calls and stores. place.c decides what goes where, and this builds it. */
#include "schedule/fuse/fuse.h"

#include "passes.h"

/* A constant goes into memory where it was, the first time that it is needed there. */
static MlirValue memory_of(Fuser *f, MlirValue value, int64_t *offset) {
  const MlirOperation op = producer(value);
  Demand *demand = demand_of(f, value);
  if (!demand->buffer.ptr && is_op(op, "mlgo.const")) {
    const Cursor place = cursor(f->c);
    move_to(f->c, (Cursor){mlirOperationGetBlock(op), op});
    demand->data = demand->data.ptr ? demand->data : build_data(f->c, value);
    move_to(f->c, place);
    return demand->data;
  }
  *offset += demand->offset;
  if (demand->buffer.ptr || is_op(op, "mlgo.buffer"))
    return demand->buffer.ptr ? demand->buffer : value;
  *offset += get_int(op, "offset");
  return memory_of(f, operand(op, 0), offset);
}

static MlirValue build_literal(Compilation *c, Element element, Scalar value) {
  const MlirOperation splat = producer(build_splat(c, element, 1, value));
  const MlirOperation op = build(c, "mlgo.literal", NO_VALUES, storage_type(c, element));
  copy_attributes(splat, op);
  mlirOperationDestroy(splat);
  return result(op);
}

static MlirOperation build_access(Fuser *f, const char *name, Values operands, MlirType type,
                                  const Access *fitted) {
  const MlirOperation op = build(f->c, name, operands, type);
  set_access(op, fitted);
  return op;
}

static MlirValue build_load(Fuser *f, const Loop *loop, MlirValue value, const Access *access) {
  Access fitted;
  access_in_nest(&loop->nest, access, &fitted);
  const MlirValue buffer = memory_of(f, value, &fitted.offset);
  return result(
      build_access(f, "mlgo.load", VALUES(buffer), storage_type(f->c, element_of(value)), &fitted));
}

static MlirValue build_scalar(Fuser *f, const Loop *loop, Map *built, MlirValue value);

static MlirValue build_scalar_call(Fuser *f, const Loop *loop, Map *built, MlirOperation op) {
  const Function *function = function_of(op);
  Values operands = {0};
  for (int i = 0; i < arity(function); i++) {
    MlirValue x = operand(op, i);
    if (is_table_operand(function, i)) {
      Access whole = {0};
      const MlirValue buffer = memory_of(f, x, &whole.offset);
      x = result(build_access(f, "mlgo.table", VALUES(buffer),
                              buffer_type(f->c, element_of(x), count_of(x)), &whole));
    } else {
      x = build_scalar(f, loop, built, x);
    }
    PUSH(f->c, operands, x);
  }
  return result(build(f->c, name_of(op), operands, storage_type(f->c, element_of(result(op)))));
}

static MlirValue build_scalar(Fuser *f, const Loop *loop, Map *built, MlirValue value) {
  MlirValue scalar = {map_get(built, value.ptr)};
  if (scalar.ptr)
    return scalar;
  const MlirOperation op = producer(value);
  const bool is_own = op.ptr == loop->anchor.ptr;
  const Access whole = contiguous_access(count_of(value), 0);
  Access access, fitted;
  Scalar splat;
  const MlirValue source = view_source(value, &access);
  if (get_splat(value, &splat))
    scalar = build_literal(f->c, element_of(value), splat);
  else if (function_of(op) && (is_own || demand_of(f, value)->is_inlined))
    scalar = build_scalar_call(f, loop, built, op);
  else if (is_own && is_op(op, "mlgo.read"))
    scalar = build_load(f, loop, operand(op, 0), &whole);
  else if ((is_own || !demand_of(f, value)->buffer.ptr) &&
           access_in_nest(&loop->nest, &access, &fitted))
    scalar = build_load(f, loop, source, &access);
  else
    scalar = build_load(f, loop, value, &whole);
  map_put(f->c, built, value.ptr, (void *)scalar.ptr);
  return scalar;
}

static bool is_bound_at(MlirOperation op, const char *name, int64_t limit) {
  Scalar bound;
  return is_op(op, name) && only_user(result(op)).ptr && get_splat(operand(op, 1), &bound) &&
         bound.i == limit;
}

/* A narrow store saturates, so it needs no clamp to its type's range. */
static void drop_clamp(Compilation *c, MlirOperation store) {
  const MlirOperation high = producer(operand(store, 0));
  const Element element = element_of(result(high));
  if ((element != I8 && element != I16) || !is_bound_at(high, "mlgo.min_i32", element_max(element)))
    return;
  const MlirOperation low = producer(operand(high, 0));
  const MlirValue x =
      operand(is_bound_at(low, "mlgo.max_i32", element_min(element)) ? low : high, 0);
  move_before(c, high);
  replace(high, result(build(c, "mlgo.keep_i32", VALUES(x), storage_type(c, element))));
}

static void build_loop(Fuser *f, const Loop *loop) {
  Compilation *c = f->c;
  bool has_work = false;
  for (size_t i = 0; i < loop->stores.count; i++)
    has_work |= !loop->stores.items[i]->is_done;
  if (!has_work)
    return;
  move_before(c, loop->anchor);
  const MlirOperation op = build_with_regions(
      c, "mlgo.loop", loop->rows.ptr ? VALUES(demand_of(f, loop->rows)->buffer) : NO_VALUES,
      NO_TYPE, 1);
  set_ints(op, "shape", loop->nest.rank, loop->nest.shape);
  if (loop->rows.ptr)
    set_int(op, "has_rows", 1);
  move_to_end(c, region_block(op, 0));
  Map built = {0};
  for (size_t i = 0; i < loop->stores.count; i++) {
    const Store *store = loop->stores.items[i];
    Access fitted;
    if (!store->is_done && access_in_nest(&loop->nest, &store->place.access, &fitted))
      build_access(f, "mlgo.store",
                   VALUES(build_scalar(f, loop, &built, store->value), store->place.buffer),
                   NO_TYPE, &fitted);
  }
  FOR_EACH_OP (inner, region_block(op, 0))
    if (is_op(inner, "mlgo.store"))
      drop_clamp(c, inner);
}

static void build_kernel_step(Fuser *f, MlirOperation op) {
  Compilation *c = f->c;
  const int inputs = operand_count(op);
  int64_t *offsets = NEW(c, int64_t, inputs + 2);
  Values operands = {0};
  for (int i = 0; i <= inputs; i++)
    PUSH(c, operands, memory_of(f, i < inputs ? operand(op, i) : result(op), &offsets[i]));
  move_before(c, op);
  if (get_int(op, "workspace_bytes"))
    PUSH(c, operands, build_buffer(c, "scratch", I8, get_int(op, "workspace_bytes")));
  const MlirOperation step = build(c, name_of(op), operands, NO_TYPE);
  copy_attributes(op, step);
  set_ints(step, "offsets", (int)operands.count, offsets);
  if (demand_of(f, result(op))->out_stride)
    set_int(step, "out_stride", demand_of(f, result(op))->out_stride);
}

bool fuse_loops(Compilation *c) {
  Fuser f = {.c = c};
  erase_unused(c);
  const Operations ops = operations_under(c, c->module);
  for (size_t i = ops.count; i-- > 0;)
    place_operation(&f, ops.items[i]);

  Operations replaced = {0};
  for (size_t i = 0; i < ops.count; i++) {
    const MlirOperation op = ops.items[i];
    const Loops *loops = map_get(&f.loops, op.ptr);
    for (size_t j = 0; loops && j < loops->count; j++)
      build_loop(&f, loops->items[j]);
    if (is_kernel(op))
      build_kernel_step(&f, op);
    if (is_op(op, "mlgo.if")) {
      int64_t offset = 0;
      mlirOperationSetOperand(op, 0, memory_of(&f, operand(op, 0), &offset));
      set_ints(op, "offsets", 1, &offset);
    }
    if (form_of(op) == ON_TENSORS)
      PUSH(c, replaced, op);
  }
  erase_all(replaced);
  erase_unused(c);
  return true;
}
