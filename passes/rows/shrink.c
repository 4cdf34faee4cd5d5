/* Turns an operation on all the rows into the same on one chunk of them. */
#include "rows/rows.h"

#include "ir/layers.h"

#include <string.h>

enum { DEEPEST_REPETITION = 200 };

static const char DIFFERS[] = "treats each row in its own way";

void set_count(Compilation *c, MlirValue value, int64_t count) {
  const bool is_tensor = mlirTypeIsATensor(mlirValueGetType(value));
  mlirValueSetType(value, (is_tensor ? flat_type : buffer_type)(c, element_of(value), count));
}

static int64_t in_chunk(const Rows *r, int64_t size) {
  return size / r->rows * r->chunk;
}

static MlirValue repeated_constant(Rows *r, const Constant *constant, int64_t inner) {
  if (constant->is_splat)
    return build_splat(r->c, constant->element, in_chunk(r, constant->count),
                       constant_at(constant, 0));
  const size_t bytes = (size_t)(inner * elements[constant->element].bytes);
  const int64_t outer = constant->count / (r->rows * inner);
  char *first_rows = allocate(r->c, (size_t)outer * bytes);
  for (int64_t row = 0; row < outer * r->rows; row++) {
    const char *own = (const char *)constant->data + (size_t)row * bytes;
    char *first = first_rows + (size_t)(row / r->rows) * bytes;
    if (row % r->rows == 0)
      memcpy(first, own, bytes);
    else if (memcmp(first, own, bytes) != 0)
      return NO_VALUE;
  }
  const Access before = row_access(outer, inner, 1, 0), after = contiguous_access(inner, 0);
  const Access access = join_around_rows(&before, r->chunk, 0, &after);
  return build_view(r->c, build_constant(r->c, constant->element, outer * inner, first_rows),
                    &access);
}

static MlirValue repeated_view(Rows *r, MlirOperation view, int64_t inner) {
  const Access access = get_access(view);
  Access along, across, before, after;
  if (!split_access(&access, r->rows, inner, &along, &across) || !is_uniform(&along) ||
      !split_access(&across, inner, 1, &after, &before))
    return NO_VALUE;
  const Access chunk = join_around_rows(&before, r->chunk, 0, &after);
  return build_view(r->c, operand(view, 0), &chunk);
}

static MlirValue repeated(Rows *r, MlirValue value, int64_t inner, int depth);

/* False if an operand that has no rows should be the same for each, and is not. */
static bool shrink_along(Rows *r, MlirOperation op, const Along *along, int depth) {
  Compilation *c = r->c;
  const Axis *axis = &along->axis;
  move_before(c, op);
  for (int i = 0; i < operand_count(op); i++) {
    if (!axis->units[i] || fact_of(r, operand(op, i).ptr)->inner)
      continue;
    const MlirValue chunk = repeated(r, operand(op, i), along->indices * axis->units[i], depth);
    if (!chunk.ptr)
      return false;
    mlirOperationSetOperand(op, i, chunk);
  }
  for (size_t i = 0; i < COUNT_OF(axis->attributes) && axis->attributes[i]; i++)
    set_int(op, axis->attributes[i], in_chunk(r, axis->size));
  set_count(c, result(op), in_chunk(r, count_of(result(op))));
  /* As the import would have chosen for so few pixels. */
  Constant weights;
  if (is_op(op, "mlgo.conv") && element_of(result(op)) == F32 &&
      !get_int(op, "weight_batch_stride") && get_constant(operand(op, 1), &weights)) {
    const Layer layer = get_layer(op);
    set_int(op, "ways", ways_of_float_sum(&layer));
  }
  return true;
}

/* A chunk of a tensor that has no rows, if it only repeats itself where they would be. */
static MlirValue repeated(Rows *r, MlirValue value, int64_t inner, int depth) {
  Compilation *c = r->c;
  const MlirOperation op = producer(value);
  Constant constant;
  if (get_constant(value, &constant))
    return repeated_constant(r, &constant, inner);
  if (is_op(op, "mlgo.view"))
    return repeated_view(r, op, inner);
  MlirValue *copy =
      map_entry(c, &r->copies, intern(c, format(c, "%p %" PRId64, value.ptr, inner)), sizeof *copy);
  Along along;
  if (copy->ptr || depth > DEEPEST_REPETITION || !find_axis(r, op, -1, inner, &along))
    return *copy;
  const Cursor place = cursor(c);
  const MlirOperation clone = mlirOperationClone(op);
  mlirBlockInsertOwnedOperationBefore(mlirOperationGetBlock(op), op, clone);
  if (shrink_along(r, clone, &along, depth + 1))
    *copy = result(clone);
  move_to(c, place);
  return *copy;
}

static void repeat_operand(Rows *r, MlirOperation op, int index, int64_t inner) {
  if (fact_of(r, operand(op, index).ptr)->inner)
    return;
  move_before(r->c, op);
  const MlirValue chunk = repeated(r, operand(op, index), inner, 0);
  if (!chunk.ptr)
    refuse_rows(r, op, DIFFERS);
  mlirOperationSetOperand(op, index, chunk);
}

void match_views(Rows *r) {
  const Operations ops = operations_under(r->c, r->c->module);
  for (size_t i = 0; i < ops.count; i++) {
    const MlirOperation op = ops.items[i];
    const int64_t inner = is_op(op, "mlgo.view") ? fact_of(r, operand(op, 0).ptr)->inner : 0;
    if (inner)
      match_row_view(r, op, inner, map_entry(r->c, &r->views, op.ptr, sizeof(RowView)));
  }
}

static void shrink_view(Rows *r, MlirOperation op, int64_t inner) {
  const RowView view = *(const RowView *)map_get(&r->views, op.ptr);
  Access access = join_around_rows(&view.before, r->chunk, inner, &view.after);
  access.offset = view.offset;
  mlirOperationRemoveAttributeByName(op, ref("offset"));
  set_access(op, &access);
  set_count(r->c, result(op), access_count(&access));
}

static void shrink_operation(Rows *r, MlirOperation op, const Count *count) {
  if (is_op(op, "mlgo.write") && fact_of(r, operand(op, 1).ptr)->inner)
    repeat_operand(r, op, 0, fact_of(r, operand(op, 1).ptr)->inner);
  if (!mlirOperationGetNumResults(op))
    return;
  const int64_t inner = fact_of(r, result(op).ptr)->inner;
  if (count && is_kernel(op) && (inner || fact_of(r, operand(op, 0).ptr)->inner)) {
    set_int(op, "length", r->chunk);
    if (inner)
      repeat_operand(r, op, 0, inner);
  }
  const Along *along = map_get(&r->axes, op.ptr);
  if (!inner)
    return;
  if (count || is_op(op, "mlgo.read"))
    set_count(r->c, result(op), in_chunk(r, count_of(result(op))));
  else if (is_op(op, "mlgo.view"))
    shrink_view(r, op, fact_of(r, operand(op, 0).ptr)->inner);
  else if (!shrink_along(r, op, along, 0))
    refuse_rows(r, op, DIFFERS);
}

void append_to(MlirBlock block, MlirOperation op) {
  mlirOperationRemoveFromParent(op);
  mlirBlockAppendOwnedOperation(block, op);
}

void shrink_statement(Rows *r, MlirOperation statement, MlirBlock body, MlirValue used) {
  const Count *count = recurrence_of(r, statement);
  const Operations ops = parts_of(r->c, statement);
  append_to(body, statement);
  if (count)
    mlirOperationSetOperand(count->test, 0, used);
  for (size_t i = 0; i < ops.count; i++)
    shrink_operation(r, ops.items[i], count);
}
