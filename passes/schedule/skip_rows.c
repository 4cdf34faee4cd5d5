/* Needs tuned layers. Where a select keeps or discards whole rows, lists the rows that it keeps,
   and gives the list to each operation that works row by row and feeds only that select. The dead
   rows of their results are left unwritten. */
#include "ir/graph.h"
#include "passes.h"

/* Each select of a long chain would otherwise walk all of the chain before it. */
enum { MOST_VISITS_PER_OPERATION = 8 };

typedef struct {
  MlirValue mask;
  Access mask_access; /* one element for each row */
  int64_t rows;
  int side;        /* which operand of the select */
  Operations cone; /* users before producers */
} Masking;

/* Whether each row of a view is taken from that row of its source, the same way for all. */
static bool view_keeps_rows(MlirOperation op, int64_t rows) {
  const Access access = get_access(op);
  const int64_t source_count = count_of(operand(op, 0));
  Access along, within;
  return source_count % rows == 0 &&
         split_access(&access, rows, access_count(&access) / rows, &along, &within) &&
         along.rank == 1 && along.strides[0] == source_count / rows &&
         stays_within(&within, source_count / rows);
}

static bool works_by_row(MlirOperation op, int64_t rows) {
  if (!op.ptr || rows_of(op).ptr || count_of(result(op)) % rows)
    return false;
  if (is_op(op, "mlgo.concat"))
    return get_int(op, "outer") % rows == 0;
  if (is_op(op, "mlgo.view"))
    return view_keeps_rows(op, rows);
  if (is_op(op, "mlgo.gather"))
    return count_of(operand(op, 1)) == rows;
  if (is_op(op, "mlgo.tiled_conv"))
    return get_int(op, "batch") == 1 && get_int(op, "in_h") == rows &&
           get_int(op, "out_h") == rows && get_int(op, "in_w") * get_int(op, "out_w") == 1 &&
           get_int(op, "kernel_h") * get_int(op, "stride_h") == 1 &&
           !get_int(op, "workspace_bytes");
  return function_of(op) != NULL;
}

/* A producer joins the cone once all of its uses are in it. */
static void reach(Compilation *c, Masking *masking, Map *reached, MlirOperation user, int index) {
  const MlirValue value = operand(user, index);
  if (!works_by_row(producer(value), masking->rows) || !same_block(producer(value), user))
    return;
  int *uses_left = map_get(reached, value.ptr);
  if (!uses_left) {
    uses_left = map_entry(c, reached, value.ptr, sizeof *uses_left);
    FOR_EACH_USE (use, value)
      ++*uses_left;
  }
  if (--*uses_left == 0)
    PUSH(c, masking->cone, producer(value));
}

/* A row is as many elements as share one element of the mask. */
static bool match_masking(Compilation *c, MlirOperation select, int side, Masking *masking) {
  Access access;
  *masking = (Masking){.mask = view_source(operand(select, 0), &access), .side = side};
  if (access.rank && access.strides[access.rank - 1] == 0)
    access.rank--;
  masking->mask_access = access;
  masking->rows = access_count(&access);
  if (masking->rows < 2)
    return false;

  Map reached = {0};
  bool worthwhile = false;
  reach(c, masking, &reached, select, side);
  for (size_t i = 0; i < masking->cone.count; i++) {
    const MlirOperation op = masking->cone.items[i];
    worthwhile |= is_op(op, "mlgo.tiled_conv") || starts_with(name_of(op), "mlgo.search_");
    for (int j = 0; j < operand_count(op); j++)
      if (operand_info(op, j)->traits & BY_ROW)
        reach(c, masking, &reached, op, j);
  }
  return worthwhile;
}

/* The mask may be computed late, so the cone moves down to the select. */
static void apply_masking(Compilation *c, MlirOperation select, const Masking *masking) {
  move_before(c, select);
  const MlirOperation list =
      build(c, "mlgo.list_rows", VALUES(build_view(c, masking->mask, &masking->mask_access)),
            flat_type(c, I32, masking->rows + 1));
  set_int(list, "count", masking->rows);
  set_int(list, "live_when", masking->side == 1);
  for (size_t i = masking->cone.count; i-- > 0;) {
    const MlirOperation op = masking->cone.items[i];
    Values operands = operands_of(c, op);
    PUSH(c, operands, result(list));
    mlirOperationSetOperands(op, (intptr_t)operands.count, operands.items);
    set_int(op, "has_rows", 1);
    if (is_op(op, "mlgo.tiled_conv"))
      set_int(op, "band", masking->rows);
    mlirOperationMoveBefore(op, select);
  }
}

bool skip_dead_rows(Compilation *c) {
  const Operations ops = operations_under(c, c->module);
  size_t visits = 0;
  for (size_t i = 0; i < ops.count && visits < MOST_VISITS_PER_OPERATION * ops.count; i++) {
    const MlirOperation op = ops.items[i];
    for (int side = 1; side <= 2 && starts_with(name_of(op), "mlgo.select_"); side++) {
      Masking masking;
      if (match_masking(c, op, side, &masking))
        apply_masking(c, op, &masking);
      visits += masking.cone.count;
    }
  }
  return true;
}
