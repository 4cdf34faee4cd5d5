/* Follows the rows from the inputs through every operation. */
#include "rows/rows.h"

static const char MIXES[] = "combines different rows";
static const char PICKS[] = "picks among the rows, or reorders them";

void refuse_rows(const Rows *r, MlirOperation op, const char *why) {
  r->c->location = mlirOperationGetLocation(op);
  fail(r->c,
       "--max-rows needs rows that are computed apart, or in order by a recurrent layer, but this "
       "operator %s; pin the dimension with --shape instead",
       why);
}

Fact *fact_of(Rows *r, const void *thing) {
  return map_entry(r->c, &r->facts, thing, sizeof(Fact));
}

static MlirOperation statement_of(const Rows *r, MlirOperation op) {
  while (mlirOperationGetParentOperation(op).ptr != r->c->module.ptr)
    op = mlirOperationGetParentOperation(op);
  return op;
}

const Count *recurrence_of(const Rows *r, MlirOperation statement) {
  const Count *count = map_get(&r->counts, statement.ptr);
  return count && count->is_recurrent ? count : NULL;
}

static bool is_integer(MlirValue value, int64_t wanted) {
  Scalar splat;
  return element_of(value) == I32 && get_splat(value, &splat) && splat.i == wanted;
}

static bool is_read_of(MlirValue value, MlirValue buffer) {
  return is_op(producer(value), "mlgo.read") && operand(producer(value), 0).ptr == buffer.ptr;
}

static bool adds_one(MlirOperation op, MlirValue counter) {
  return is_op(op, "mlgo.add_i32") && is_read_of(operand(op, 0), counter) &&
         is_integer(operand(op, 1), 1);
}

/* The import's form of `for (counter = 0; counter < rows; counter++)`. */
static bool match_count(const Rows *r, MlirOperation loop, Count *count) {
  const Operations ops = operations_in(r->c, region_block(loop, 0));
  if (ops.count < 4)
    return false;
  const MlirOperation write = ops.items[ops.count - 2], body = ops.items[ops.count - 1];
  if (!is_op(write, "mlgo.write") || operand(write, 1).ptr != operand(loop, 0).ptr)
    return false;
  count->test = producer(operand(write, 0));
  if (!is_op(count->test, "mlgo.greater_i32") || !is_integer(operand(count->test, 0), r->rows) ||
      !is_op(producer(operand(count->test, 1)), "mlgo.read"))
    return false;
  count->counter = operand(producer(operand(count->test, 1)), 0);
  if (!is_buffer_in(producer(count->counter), "scratch"))
    return false;
  FOR_EACH_USE (use, count->counter) {
    const MlirOperation user = mlirOpOperandGetOwner(use);
    const bool is_right = is_op(user, "mlgo.read") ? statement_of(r, user).ptr == loop.ptr
                          : same_block(user, loop)
                              ? is_integer(operand(user, 0), 0)
                              : mlirOperationGetParentOperation(user).ptr == body.ptr &&
                                    adds_one(producer(operand(user, 0)), count->counter);
    if (!is_right)
      return false;
  }
  return true;
}

static void raise_phase(Rows *r, Fact *fact, Phase phase) {
  r->has_changed |= phase > fact->phase;
  fact->phase = phase > fact->phase ? phase : fact->phase;
}

static void place_rows(Rows *r, MlirOperation op, MlirValue value, int64_t inner) {
  Fact *fact = fact_of(r, value.ptr);
  if (inner && fact->inner && fact->inner != inner)
    refuse_rows(r, op, MIXES);
  r->has_changed |= inner && !fact->inner;
  fact->inner = inner ? inner : fact->inner;
}

static int64_t inner_of(Rows *r, MlirOperation op, int index) {
  return fact_of(r, operand(op, index).ptr)->inner;
}

/* A gather or a scatter of the row that a counting loop is at. */
static bool indexes_by_count(const Rows *r, MlirOperation op, const Count *count) {
  return count && (is_op(op, "mlgo.gather") || is_op(op, "mlgo.scatter")) &&
         is_read_of(operand(op, 1), count->counter) && get_int(op, "length") == r->rows;
}

static void follow_view(Rows *r, MlirOperation op) {
  RowView view;
  if (!match_row_view(r, op, inner_of(r, op, 0), &view) ||
      (view.is_last_row && statement_of(r, op).ptr != op.ptr))
    refuse_rows(r, op, PICKS);
  if (view.is_last_row)
    raise_phase(r, fact_of(r, result(op).ptr), AFTER_ROWS);
  else
    place_rows(r, op, result(op), access_count(&view.after));
}

static void follow_axis(Rows *r, MlirOperation op, int first) {
  Along *along = map_entry(r->c, &r->axes, op.ptr, sizeof *along);
  if (!find_axis(r, op, first, inner_of(r, op, first), along))
    refuse_rows(r, op, is_op(op, "mlgo.gather") ? PICKS : MIXES);
  for (int i = first; i < operand_count(op); i++)
    if (inner_of(r, op, i) && inner_of(r, op, i) != along->indices * along->axis.units[i])
      refuse_rows(r, op, MIXES);
  place_rows(r, op, result(op), along->indices * along->axis.result_unit);
}

/* A recurrent loop touches tensors that have rows only to take or give one row. */
static bool follow_recurrence(Rows *r, MlirOperation op, Count *count) {
  if (!indexes_by_count(r, op, count))
    return false;
  const int64_t width = get_int(op, "width");
  if (is_op(op, "mlgo.gather") && inner_of(r, op, 0) == width) {
    r->has_changed |= !count->is_recurrent;
    return count->is_recurrent = true;
  }
  if (is_op(op, "mlgo.gather") || !count->is_recurrent)
    return false;
  if (inner_of(r, op, 2) || (inner_of(r, op, 0) && inner_of(r, op, 0) != width))
    refuse_rows(r, op, MIXES);
  place_rows(r, op, result(op), width);
  return true;
}

static void follow(Rows *r, MlirOperation op, Count *count) {
  if (follow_recurrence(r, op, count))
    return;
  const bool is_recurrent = count && count->is_recurrent;
  const bool is_move = is_op(op, "mlgo.read") || is_op(op, "mlgo.write") || is_op(op, "mlgo.input");
  int first = 0;
  for (int i = operand_count(op); is_recurrent && i-- > 0;)
    if (is_read_of(operand(op, i), count->counter) && op.ptr != count->test.ptr &&
        !(adds_one(op, count->counter) && is_op(only_user(result(op)), "mlgo.write") &&
          operand(only_user(result(op)), 1).ptr == count->counter.ptr))
      refuse_rows(r, op, "depends on the number of its row");
  while (first < operand_count(op) && !inner_of(r, op, first))
    first++;
  if (first == operand_count(op))
    return;
  if (is_recurrent && !is_move)
    refuse_rows(r, op, MIXES);
  if (is_op(op, "mlgo.write") && is_buffer_in(producer(operand(op, 1)), "state"))
    refuse_rows(r, op, "keeps a state for each row");
  if (is_move)
    place_rows(r, op, is_op(op, "mlgo.write") ? operand(op, 1) : result(op), inner_of(r, op, 0));
  else if (is_op(op, "mlgo.view"))
    follow_view(r, op);
  else
    follow_axis(r, op, first);
}

Operations parts_of(Compilation *c, MlirOperation statement) {
  Operations ops = region_count(statement) ? operations_under(c, statement) : (Operations){0};
  PUSH(c, ops, statement);
  return ops;
}

static void follow_statement(Rows *r, MlirOperation statement) {
  const Operations ops = parts_of(r->c, statement);
  for (size_t i = 0; i < ops.count; i++)
    follow(r, ops.items[i], map_get(&r->counts, statement.ptr));
}

static void mark_carried(Rows *r, MlirOperation loop) {
  const Count *count = recurrence_of(r, loop);
  const Operations ops = count ? parts_of(r->c, loop) : (Operations){0};
  for (size_t i = 0; i < ops.count; i++)
    if (is_op(ops.items[i], "mlgo.write")) {
      const MlirValue buffer = operand(ops.items[i], 1);
      Fact *fact = fact_of(r, buffer.ptr);
      fact->is_carried = !fact->inner && buffer.ptr != count->counter.ptr;
    }
}

/* The earliest phase in which `op` can use that operand. */
static Phase phase_for(Rows *r, MlirOperation statement, MlirOperation op, int index,
                       const Map *written) {
  const MlirValue value = operand(op, index);
  const MlirOperation source = producer(value);
  const Fact *fact = fact_of(r, value.ptr);
  if (is_buffer_in(source, "state"))
    return is_op(op, "mlgo.write") || map_get(written, value.ptr) ? AFTER_ROWS : BEFORE_ROWS;
  if (fact->is_carried)
    return op.ptr == statement.ptr && is_op(op, "mlgo.read") ? AFTER_ROWS : BEFORE_ROWS;
  if (fact->inner)
    return FOR_EACH_CHUNK;
  return statement_of(r, source).ptr == statement.ptr ? BEFORE_ROWS : fact->phase;
}

static bool is_cell(Rows *r, MlirValue value) {
  return is_buffer_in(producer(value), "scratch") && !fact_of(r, value.ptr)->is_carried;
}

/* All that touch one scratch buffer run in one phase, unless it is carried. */
static void settle_phase(Rows *r, MlirOperation statement, Map *written) {
  const Operations ops = parts_of(r->c, statement);
  Fact *own = fact_of(r, statement.ptr);
  MlirOperation in_chunk = {0};
  for (size_t n = 0; n < ops.count; n++)
    for (int i = 0; i < operand_count(ops.items[n]); i++) {
      const Phase phase = phase_for(r, statement, ops.items[n], i, written);
      in_chunk = phase == FOR_EACH_CHUNK ? ops.items[n] : in_chunk;
      raise_phase(r, own, phase);
    }
  if (in_chunk.ptr && own->phase == AFTER_ROWS)
    refuse_rows(r, in_chunk, "needs both a row and what comes of all the rows");
  if (is_op(statement, "mlgo.write") && fact_of(r, operand(statement, 1).ptr)->is_carried &&
      own->phase != BEFORE_ROWS)
    refuse_rows(r, statement, "starts from a state that depends on the rows");
  for (size_t n = 0; n < ops.count; n++)
    for (int i = 0; i < operand_count(ops.items[n]); i++) {
      const MlirValue value = operand(ops.items[n], i);
      if (is_cell(r, value))
        raise_phase(r, fact_of(r, value.ptr), own->phase);
      if (is_op(ops.items[n], "mlgo.write"))
        map_put(r->c, written, value.ptr, r);
    }
  if (mlirOperationGetNumResults(statement))
    raise_phase(r, fact_of(r, result(statement).ptr), own->phase);
}

void analyze_rows(Rows *r) {
  Compilation *c = r->c;
  const MlirBlock body = region_block(c->module, 0);
  FOR_EACH_OP (op, body) {
    Count count = {0};
    if (is_op(op, "mlgo.repeat") && match_count(r, op, &count))
      *(Count *)map_entry(c, &r->counts, op.ptr, sizeof count) = count;
  }
  /* What a loop carries is known only once its end has been seen. */
  for (r->has_changed = true; r->has_changed;) {
    r->has_changed = false;
    FOR_EACH_OP (op, body)
      follow_statement(r, op);
  }
  FOR_EACH_OP (op, body)
    mark_carried(r, op);
  for (r->has_changed = true; r->has_changed;) {
    Map written = {0};
    r->has_changed = false;
    FOR_EACH_OP (op, body)
      settle_phase(r, op, &written);
  }
}
