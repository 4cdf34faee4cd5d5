/* Needs steps over buffers. Reading or writing a variable, or what a loop carries, is a copy from
   one buffer to another. Where no step can tell, the two become one buffer and the copy goes, so
   state is updated in place. */
#include "ir/steps.h"
#include "passes.h"

enum { MOST_USES = 512 };

typedef struct {
  MlirOperation step; /* in the copy's block: the user itself, or the branch or loop around it */
  size_t time;
  bool writes;
} Use;

typedef struct {
  LIST(Use) inside;
  bool is_used_outside;
  size_t first, last;
} Uses;

typedef struct {
  MlirOperation loop;
  size_t time;
  MlirValue from, to;
} WholeCopy;

static bool match_whole_copy(MlirOperation loop, WholeCopy *whole) {
  Copy copy;
  if (!match_copy(loop, &copy))
    return false;
  *whole = (WholeCopy){.loop = loop, .from = copy.from, .to = copy.to};
  return copy.count == count_of(copy.from) &&
         mlirTypeEqual(mlirValueGetType(copy.from), mlirValueGetType(copy.to));
}

/* All but the copy's own. False if they are too many to look through. */
static bool find_uses(Compilation *c, const Map *times, const WholeCopy *copy, MlirValue buffer,
                      Uses *uses) {
  *uses = (Uses){.first = copy->time, .last = copy->time};
  int count = 0;
  FOR_EACH_USE (use, buffer) {
    const MlirOperation user = mlirOpOperandGetOwner(use);
    MlirOperation step = user;
    while (step.ptr && !same_block(step, copy->loop))
      step = mlirOperationGetParentOperation(step);
    if (++count > MOST_USES)
      return false;
    uses->is_used_outside |= !step.ptr;
    if (!step.ptr || step.ptr == copy->loop.ptr)
      continue;
    const size_t time = *(const size_t *)map_get(times, step.ptr);
    PUSH(c, uses->inside,
         (Use){step, time,
               operand_info(user, (int)mlirOpOperandGetOperandNumber(use))->effect != READS});
    uses->first = time < uses->first ? time : uses->first;
    uses->last = time > uses->last ? time : uses->last;
  }
  return true;
}

/* A step with a list of rows leaves the others as they were. */
static bool replaces_whole(MlirOperation step, MlirValue read, MlirValue written) {
  return is_step(step) && !get_int(step, "has_rows") && works_in_place(step, read, written);
}

/* The passing buffer goes, and the kept one holds its elements for as long as they are needed. So
   in that time the kept one must not change, nor may its old elements be needed once they are gone.
 */
static bool can_merge(const WholeCopy *copy, MlirValue passing, const Uses *own, MlirValue kept,
                      const Uses *others) {
  if (!is_buffer_in(producer(passing), "scratch") || own->is_used_outside)
    return false;
  const bool is_source = passing.ptr == copy->from.ptr;
  for (size_t i = 0; i < own->inside.count; i++) {
    const Use *use = &own->inside.items[i];
    if (use->time > copy->time ? use->writes : !is_source)
      return false;
  }
  for (size_t i = 0; i < others->inside.count; i++) {
    const Use *use = &others->inside.items[i];
    if (use->time < own->first || use->time > own->last || (use->time > copy->time && !use->writes))
      continue;
    const bool at_start =
        use->time == own->first && !use->writes && replaces_whole(use->step, kept, passing);
    const bool at_end = use->time == own->last && replaces_whole(use->step, passing, kept);
    if (!at_start && !at_end)
      return false;
  }
  return true;
}

static void try_merging(Compilation *c, const Map *times, const WholeCopy *copy) {
  Uses from, to;
  if (copy->from.ptr != copy->to.ptr) {
    if (!find_uses(c, times, copy, copy->from, &from) || !find_uses(c, times, copy, copy->to, &to))
      return;
    if (can_merge(copy, copy->to, &to, copy->from, &from))
      mlirValueReplaceAllUsesOfWith(copy->to, copy->from);
    else if (can_merge(copy, copy->from, &from, copy->to, &to))
      mlirValueReplaceAllUsesOfWith(copy->from, copy->to);
    else
      return;
  }
  mlirOperationDestroy(copy->loop);
}

bool skip_copies(Compilation *c) {
  const Operations ops = operations_under(c, c->module);
  Operations loops = {0};
  Map times = {0};
  for (size_t i = 0; i < ops.count; i++) {
    *(size_t *)map_entry(c, &times, ops.items[i].ptr, sizeof i) = i;
    if (is_op(ops.items[i], "mlgo.loop"))
      PUSH(c, loops, ops.items[i]);
  }
  for (size_t i = 0; i < loops.count; i++) {
    WholeCopy copy;
    if (!match_whole_copy(loops.items[i], &copy) || !is_op(producer(copy.from), "mlgo.buffer"))
      continue;
    copy.time = *(const size_t *)map_get(&times, copy.loop.ptr);
    try_merging(c, &times, &copy);
  }
  erase_unused(c);
  return true;
}
