/* Needs steps over buffers. Where steps in a row work on the same rows of large tensors, runs all
   of them on a few rows at a time, in an `mlgo.sweep`. The rows then stay in the cache, and the
   tensors between the steps never exist whole. Attention goes a head at a time; softmax and the
   normalizations, within that or alone, go by rows that fit the first-level cache. */
#include "schedule/sweep/sweep.h"

#include "passes.h"

/* Of the largest tensor: whole, and in a part. A smaller part would not repay its calls. */
enum { SMALLEST_WHOLE = 32768, BEST_PART = 16384, SMALLEST_PART = 2048 };
enum { LONGEST_RUN = 24 };

/* Steps that can be cut into `parts` alike, or into any divisor of that. */
typedef struct {
  Operations steps;
  Reaches reaches;
  int64_t parts, bytes; /* the second is of the largest tensor */
} Run;

static int64_t common_divisor(int64_t a, int64_t b) {
  return b ? common_divisor(b, a % b) : a;
}

static int64_t advance_of(const Reach *reach, int64_t parts) {
  return reach->stride * (reach->rows / parts);
}

static int64_t end_of_part(const Reach *reach, int64_t parts) {
  return reach->end + advance_of(reach, parts) - reach->stride;
}

/* All uses of a buffer move together, and no part reaches what another writes. */
static bool stay_apart(const Reach *a, const Reach *b, int64_t parts) {
  if (a->buffer.ptr != b->buffer.ptr)
    return true;
  const int64_t advance = advance_of(a, parts);
  const int64_t span =
      larger(end_of_part(a, parts), end_of_part(b, parts)) - smaller(a->first, b->first);
  return advance == advance_of(b, parts) && (span <= advance || !(a->writes || b->writes));
}

/* A step may leave fewer parts only if they are still small. */
static bool extend(Compilation *c, Run *run, MlirOperation step, bool by_heads) {
  if (!is_step(step) || (!by_heads && is_op(step, "mlgo.tiled_conv")))
    return false;
  Run longer = *run;
  const int64_t rows = add_reaches(c, step, &longer.reaches);
  longer.parts = common_divisor(rows, run->parts);
  if (!rows || longer.parts < 2)
    return false;
  const Reach *reaches = longer.reaches.items;
  for (size_t i = run->reaches.count; i < longer.reaches.count; i++) {
    const int64_t size = elements[element_of(reaches[i].buffer)].bytes;
    longer.bytes = larger(longer.bytes, reaches[i].stride * rows * size);
    for (size_t j = 0; j <= i; j++)
      if (!stay_apart(&reaches[i], &reaches[j], longer.parts))
        return false;
  }
  const bool had_rows = run->parts && run->parts * SMALLEST_PART <= run->bytes;
  if (longer.parts < run->parts && (by_heads || had_rows) &&
      longer.bytes > longer.parts * BEST_PART)
    return false;
  PUSH(c, longer.steps, step);
  *run = longer;
  return true;
}

static bool is_in_run(const Run *run, MlirOperation op) {
  for (size_t i = 0; i < run->steps.count; i++)
    if (run->steps.items[i].ptr == op.ptr ||
        run->steps.items[i].ptr == mlirOperationGetParentOperation(op).ptr)
      return true;
  return false;
}

/* `reach` is the run's first of its buffer. */
static bool is_passing(const Run *run, const Reach *reach) {
  if (!reach->fills || !is_buffer_in(producer(reach->buffer), "scratch"))
    return false;
  FOR_EACH_USE (use, reach->buffer)
    if (!is_in_run(run, mlirOpOperandGetOwner(use)))
      return false;
  return true;
}

/* The first use of its buffer, or the last. */
static bool is_outermost(const Run *run, size_t index, bool last) {
  const Reach *reaches = run->reaches.items;
  for (size_t i = last ? index + 1 : 0; i < (last ? run->reaches.count : index); i++)
    if (reaches[i].buffer.ptr == reaches[index].buffer.ptr)
      return false;
  return true;
}

/* The fewest that are small enough, or else the most. 0 if the run is better left whole. */
static int64_t choose_parts(const Run *run) {
  bool reduces = false, saves = false;
  for (size_t i = 0; i < run->reaches.count; i++) {
    const Reach *reach = &run->reaches.items[i];
    reduces |= is_op(reach->step, "mlgo.reduce");
    saves |= bytes_of(reach->buffer) >= SMALLEST_WHOLE && is_outermost(run, i, false) &&
             is_passing(run, reach);
  }
  if (!reduces || !saves)
    return 0;
  int64_t parts = smaller(run->parts, (run->bytes + BEST_PART - 1) / BEST_PART);
  while (run->parts % parts && parts * SMALLEST_PART <= run->bytes)
    parts++;
  return parts > 1 && parts * SMALLEST_PART <= run->bytes ? parts : 0;
}

/* Whether each part of `written` is first written once that of `read` is no longer needed. */
static bool can_overwrite(const Run *run, size_t read, size_t written) {
  const Reach *old = &run->reaches.items[read], *new = &run->reaches.items[written];
  for (size_t i = 0; i <= read; i++) {
    const Reach *reach = &run->reaches.items[i];
    if (reach->buffer.ptr == old->buffer.ptr &&
        (reach->first < 0 || end_of_part(reach, run->parts) > advance_of(reach, run->parts)))
      return false;
  }
  return is_outermost(run, read, true) && new->fills && is_outermost(run, written, false) &&
         mlirTypeEqual(mlirValueGetType(old->buffer), mlirValueGetType(new->buffer)) &&
         advance_of(old, run->parts) == advance_of(new, run->parts) &&
         (old->step.ptr != new->step.ptr || works_in_place(new->step, old->buffer, new->buffer));
}

static int64_t place_among(Values buffers, MlirValue buffer) {
  for (size_t i = 0; i < buffers.count; i++)
    if (buffers.items[i].ptr == buffer.ptr)
      return (int64_t)i;
  return -1;
}

static void note_overwrite(const Run *run, MlirOperation sweep, Values moving) {
  for (size_t written = run->reaches.count; written-- > 0;)
    for (size_t read = 0; read < written; read++) {
      const int64_t pair[] = {place_among(moving, run->reaches.items[read].buffer),
                              place_among(moving, run->reaches.items[written].buffer)};
      if (pair[0] >= 0 && pair[1] >= 0 && can_overwrite(run, read, written)) {
        set_ints(sweep, "in_place", 2, pair);
        return;
      }
    }
}

/* An outer sweep lets two buffers overlap only as long as its steps keep their order. */
static void keep_outer_apart(const Run *run) {
  const MlirOperation outer = mlirOperationGetParentOperation(run->steps.items[0]);
  int reached = 0;
  for (int side = 0; side < 2 && get_attribute(outer, "in_place").ptr; side++) {
    const MlirValue buffer = operand(outer, (int)get_element(outer, "in_place", side));
    for (size_t i = 0; i < run->reaches.count; i++)
      reached |= (run->reaches.items[i].buffer.ptr == buffer.ptr) << side;
  }
  if (reached == 3)
    mlirOperationRemoveAttributeByName(outer, ref("in_place"));
}

static MlirOperation build_sweep(Compilation *c, const Run *run, int64_t parts) {
  Values moving = {0};
  Reaches passing = {0};
  int64_t *advances = NEW(c, int64_t, run->reaches.count);
  for (size_t i = 0; i < run->reaches.count; i++) {
    const Reach *reach = &run->reaches.items[i];
    if (!reach->stride || !is_outermost(run, i, false))
      continue;
    if (is_passing(run, reach)) {
      PUSH(c, passing, *reach);
    } else {
      advances[moving.count] = advance_of(reach, parts);
      PUSH(c, moving, reach->buffer);
    }
  }
  keep_outer_apart(run);
  move_before(c, run->steps.items[0]);
  const MlirOperation sweep = build_with_regions(c, "mlgo.sweep", moving, NO_TYPE, 1);
  set_int(sweep, "parts", parts);
  set_ints(sweep, "advances", (int)moving.count, advances);
  note_overwrite(run, sweep, moving);
  for (size_t i = 0; i < passing.count; i++) {
    const Reach *reach = &passing.items[i];
    mlirValueReplaceAllUsesOfWith(
        reach->buffer,
        build_buffer(c, "scratch", element_of(reach->buffer), advance_of(reach, parts)));
  }
  for (size_t i = 0; i < run->steps.count; i++) {
    cut_step(run->steps.items[i], parts);
    mlirOperationRemoveFromParent(run->steps.items[i]);
    mlirBlockAppendOwnedOperation(region_block(sweep, 0), run->steps.items[i]);
  }
  return sweep;
}

/* Constants that stand among the steps go ahead of the sweep. */
static void sweep_block(Compilation *c, MlirBlock block, bool by_heads) {
  const Operations ops = operations_in(c, block);
  for (size_t first = 0, end = 0; first<ops.count; first = end> first ? end : first + 1) {
    Run run = {0};
    Operations constants = {0};
    if (!is_step(ops.items[first]) || by_heads != is_op(ops.items[first], "mlgo.tiled_conv"))
      continue;
    for (end = first; end < ops.count && run.steps.count < LONGEST_RUN; end++)
      if (mlirOperationGetNumResults(ops.items[end]))
        PUSH(c, constants, ops.items[end]);
      else if (!extend(c, &run, ops.items[end], by_heads))
        break;
    const int64_t parts = choose_parts(&run);
    if (!parts)
      continue;
    const MlirOperation sweep = build_sweep(c, &run, parts);
    for (size_t i = 0; i < constants.count; i++)
      mlirOperationMoveBefore(constants.items[i], sweep);
  }
}

bool sweep_rows(Compilation *c) {
  for (int by_heads = 1; by_heads >= 0; by_heads--) {
    const Operations ops = operations_under(c, c->module);
    sweep_block(c, region_block(c->module, 0), by_heads);
    for (size_t i = 0; i < ops.count; i++)
      for (int j = 0; j < region_count(ops.items[i]) && !is_op(ops.items[i], "mlgo.loop"); j++)
        sweep_block(c, region_block(ops.items[i], j), by_heads);
  }
  erase_unused(c);
  return true;
}
