/* Needs tensors. Leaves steps that read and write buffers: kernels, and `mlgo.loop`s of loads,
   elementwise calls and stores. place.c decides what goes where, and this builds it. */
#include "schedule/fuse/fuse.h"

#include "passes.h"

static MlirValue memory_of(Fuser *f, MlirValue value, int64_t *offset) {
  const Demand *demand = demand_of(f, value);
  *offset += demand->offset;
  if (demand->buffer.ptr || !is_op(producer(value), "mlgo.view"))
    return demand->buffer.ptr ? demand->buffer : value;
  *offset += get_int(producer(value), "offset");
  return memory_of(f, operand(producer(value), 0), offset);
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
      x = result(build_access(f, "mlgo.table", VALUES(buffer), mlirValueGetType(x), &whole));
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
    scalar = build_splat(f->c, element_of(value), 1, splat);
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
}

static void build_kernel_step(Fuser *f, MlirOperation op) {
  Compilation *c = f->c;
  const int inputs = operand_count(op);
  const char **names = NEW(c, const char *, inputs + 2);
  int64_t *offsets = NEW(c, int64_t, inputs + 2);
  Values operands = {0};
  for (int i = 0; i <= inputs; i++) {
    names[i] = i < inputs ? operand_name(op, i) : "output";
    PUSH(c, operands, memory_of(f, i < inputs ? operand(op, i) : result(op), &offsets[i]));
  }
  move_before(c, op);
  if (get_int(op, "mlgo.workspace")) {
    names[inputs + 1] = "workspace";
    PUSH(c, operands, build_buffer(c, "scratch", I8, get_int(op, "mlgo.workspace")));
  }
  const MlirOperation step = build(c, name_of(op), operands, NO_TYPE);
  copy_attributes(op, step);
  set_strings(c, step, "mlgo.operands", operands.count, names);
  set_ints(step, "mlgo.offsets", (int)operands.count, offsets);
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
      set_ints(op, "mlgo.offsets", 1, &offset);
    }
    if (!region_count(op) && !is_op(op, "mlgo.buffer") && !is_op(op, "mlgo.const") &&
        !is_op(op, "mlgo.initialize"))
      PUSH(c, replaced, op);
  }
  erase_all(replaced);
  erase_unused(c);
  return true;
}
