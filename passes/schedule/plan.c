/* Needs steps over buffers. Gives each scratch buffer an `offset`, so that two share bytes only if
   they are never live together, or if a step can overwrite one with the other as it goes. Leaves
   `mlgo.scratch_bytes` and `mlgo.live_bytes`, the least that any plan could need, on the module.
   With --reuse-input the inputs are one block among the others, at `mlgo.inputs_offset`. */
#include "ir/steps.h"
#include "passes.h"

#include <stdlib.h>

enum { MOST_NEIGHBOURS_TO_SORT = 512 };
#define MAX_SCRATCH_BYTES (INT64_C(1) << 34)

typedef struct Block {
  int64_t bytes, alignment, first, last, offset, best_offset;
  struct Block *shares; /* the block that this one overwrites */
  const struct Block *seen_by;
  size_t number;
} Block;

typedef LIST(Block *) Blocks;

typedef struct {
  Compilation *c;
  Map by_buffer;
  Blocks blocks, touches;
  Operations steps; /* by time */
} Planner;

static Block *block_of(const Planner *p, MlirValue buffer) {
  return map_get(&p->by_buffer, buffer.ptr);
}

static void list_block(Planner *p, Block *block, int64_t bytes) {
  block->bytes = bytes;
  block->alignment = bytes >= 64 && !p->c->options.small ? 64 : 8;
  block->number = p->blocks.count;
  PUSH(p->c, p->blocks, block);
}

static void touch(Planner *p, MlirOperation op) {
  for (int i = 0; i < operand_count(op); i++) {
    const MlirValue buffer = operand(op, i);
    Block *block = is_buffer_in(producer(buffer), "scratch")
                       ? map_entry(p->c, &p->by_buffer, buffer.ptr, sizeof *block)
                       : block_of(p, buffer);
    if (!block)
      continue;
    block->last = (int64_t)p->steps.count - 1;
    PUSH(p->c, p->touches, block);
    if (!block->alignment) {
      block->first = block->last;
      list_block(p, block, bytes_of(buffer));
    }
  }
}

/* As large as their struct is under any ABI. They are live before the first step. */
static Block *block_of_inputs(Planner *p) {
  Block *block = NEW(p->c, Block, 1);
  int64_t bytes = 0, widest = 1;
  FOR_EACH_OP (op, p->c->block)
    if (is_buffer_in(op, "in")) {
      const int64_t size = elements[element_of(result(op))].bytes;
      bytes = (bytes + size - 1) / size * size + larger(size, bytes_of(result(op)));
      widest = larger(widest, size);
      map_put(p->c, &p->by_buffer, result(op).ptr, block);
    }
  list_block(p, block, (bytes + widest - 1) / widest * widest);
  return block;
}

static void find_lifetimes(Planner *p, MlirBlock body) {
  FOR_EACH_OP (op, body) {
    if (mlirOperationGetNumResults(op))
      continue;
    const int64_t start = (int64_t)p->steps.count;
    const size_t first_touch = p->touches.count;
    PUSH(p->c, p->steps, op);
    touch(p, op);
    for (int i = 0; i < region_count(op); i++)
      if (is_op(op, "mlgo.loop"))
        FOR_EACH_OP (inner, region_block(op, i))
          touch(p, inner);
      else
        find_lifetimes(p, region_block(op, i));
    if (!is_op(op, "mlgo.repeat") && !is_op(op, "mlgo.sweep"))
      continue;
    /* What comes from outside is needed again in the next round. */
    PUSH(p->c, p->steps, op);
    for (size_t i = first_touch; i < p->touches.count; i++)
      if (p->touches.items[i]->first <= start)
        p->touches.items[i]->last = (int64_t)p->steps.count - 1;
  }
}

/* A sweep has two times, for its start and its end. */
static bool try_sharing(Planner *p, int64_t time, MlirValue from, MlirValue to) {
  Block *old = block_of(p, from), *new = block_of(p, to);
  if (!old || !new || old == new || new->first != time ||
      p->steps.items[old->last].ptr != p->steps.items[time].ptr || count_of(from) != count_of(to) ||
      old->bytes != new->bytes || old->bytes != bytes_of(from))
    return false;
  new->shares = old->shares ? old->shares : old;
  return true;
}

static void share_in_loop(Planner *p, int64_t time, MlirOperation loop) {
  const MlirBlock body = region_block(loop, 0);
  MlirOperation store = {0};
  FOR_EACH_OP (op, body) {
    if (store.ptr)
      return;
    if (is_op(op, "mlgo.store"))
      store = op;
  }
  FOR_EACH_OP (op, body)
    if (is_op(op, "mlgo.load") && works_in_place(loop, operand(op, 0), operand(store, 1)) &&
        try_sharing(p, time, operand(op, 0), operand(store, 1)))
      return;
}

static void share_in_kernel(Planner *p, int64_t time, MlirOperation op) {
  const MlirValue output = step_output(op);
  for (int i = operand_count(op); i-- > 0;)
    if (operand_info(op, i)->effect == READS && works_in_place(op, operand(op, i), output) &&
        try_sharing(p, time, operand(op, i), output))
      return;
}

/* Leaves only the blocks that need bytes of their own, living as long as those that share them. */
static Blocks work_in_place(Planner *p) {
  for (size_t time = 0; time < p->steps.count; time++) {
    const MlirOperation op = p->steps.items[time];
    if (is_op(op, "mlgo.loop"))
      share_in_loop(p, (int64_t)time, op);
    else if (is_kernel(op))
      share_in_kernel(p, (int64_t)time, op);
    else if (get_attribute(op, "in_place").ptr)
      try_sharing(p, (int64_t)time, operand(op, (int)get_element(op, "in_place", 0)),
                  operand(op, (int)get_element(op, "in_place", 1)));
  }
  Blocks owners = {0};
  for (size_t i = 0; i < p->blocks.count; i++) {
    Block *block = p->blocks.items[i];
    if (block->shares)
      block->shares->last = larger(block->shares->last, block->last);
    else
      PUSH(p->c, owners, block);
  }
  return owners;
}

static int64_t peak_of_live_bytes(Planner *p, Blocks blocks) {
  int64_t *change = NEW(p->c, int64_t, p->steps.count + 2), live = 0, peak = 0;
  for (size_t i = 0; i < blocks.count; i++) {
    change[blocks.items[i]->first] += blocks.items[i]->bytes;
    change[blocks.items[i]->last + 1] -= blocks.items[i]->bytes;
  }
  for (size_t time = 0; time <= p->steps.count; time++)
    peak = larger(peak, live += change[time]);
  return peak;
}

/* Orders for qsort, largest first. Ties go by number, so that every libc gives the same plan. */
#define ORDER_BY(name, key)                                                                        \
  static int64_t name##_key(const Block *block) {                                                  \
    return key;                                                                                    \
  }                                                                                                \
  static int name(const void *left, const void *right) {                                           \
    const Block *a = *(Block *const *)left, *b = *(Block *const *)right;                           \
    const int64_t difference = name##_key(b) - name##_key(a);                                      \
    return difference ? (difference > 0 ? 1 : -1) : a->number > b->number ? 1 : -1;                \
  }
ORDER_BY(by_size, block->bytes)
ORDER_BY(by_area, (block->last - block->first + 1) * block->bytes)
ORDER_BY(by_birth, -block->first)
ORDER_BY(by_offset, -block->offset)

/* A binary tree over time. A block is listed in the few spans that together make up its life. */
typedef struct Span {
  Blocks blocks;
  int64_t own_top, top; /* the highest end of these blocks, and of those in its halves as well */
  struct Span *halves[2];
} Span;

typedef struct {
  int64_t first, last;
} Times;

static Times half_of(Times times, int half) {
  const int64_t middle = (times.first + times.last) / 2;
  return half ? (Times){middle + 1, times.last} : (Times){times.first, middle};
}

static bool lives_in(const Block *block, Times times) {
  return block->first <= times.last && times.first <= block->last;
}

static bool lives_throughout(const Block *block, Times times) {
  return block->first <= times.first && times.last <= block->last;
}

static void add_block(Compilation *c, Span **place, Times times, Block *block) {
  if (!lives_in(block, times))
    return;
  Span *span = *place = *place ? *place : NEW(c, Span, 1);
  span->top = larger(span->top, block->offset + block->bytes);
  if (lives_throughout(block, times)) {
    span->own_top = larger(span->own_top, block->offset + block->bytes);
    PUSH(c, span->blocks, block);
    return;
  }
  for (int half = 0; half < 2; half++)
    add_block(c, &span->halves[half], half_of(times, half), block);
}

static int64_t top_of_neighbours(const Span *span, Times times, const Block *block) {
  if (!span || !lives_in(block, times))
    return 0;
  if (lives_throughout(block, times))
    return span->top;
  return larger(span->own_top,
                larger(top_of_neighbours(span->halves[0], half_of(times, 0), block),
                       top_of_neighbours(span->halves[1], half_of(times, 1), block)));
}

/* Gives up, with false, when there are too many to sort. */
static bool find_neighbours(Compilation *c, const Span *span, Times times, const Block *block,
                            Blocks *found) {
  if (!span || !lives_in(block, times))
    return true;
  for (size_t i = 0; i < span->blocks.count; i++) {
    Block *other = span->blocks.items[i];
    if (other->seen_by == block)
      continue;
    if (found->count == MOST_NEIGHBOURS_TO_SORT)
      return false;
    other->seen_by = block;
    PUSH(c, *found, other);
  }
  return find_neighbours(c, span->halves[0], half_of(times, 0), block, found) &&
         find_neighbours(c, span->halves[1], half_of(times, 1), block, found);
}

static int64_t aligned_for(const Block *block, int64_t offset) {
  return (offset + block->alignment - 1) / block->alignment * block->alignment;
}

/* The lowest gap between the neighbours that is large enough. */
static int64_t lowest_gap(const Block *block, Blocks neighbours) {
  if (neighbours.count)
    qsort((void *)neighbours.items, neighbours.count, sizeof *neighbours.items, by_offset);
  int64_t offset = 0;
  for (size_t i = 0; i < neighbours.count && offset + block->bytes > neighbours.items[i]->offset;
       i++)
    offset = larger(offset,
                    aligned_for(block, neighbours.items[i]->offset + neighbours.items[i]->bytes));
  return offset;
}

static int64_t place_in_order(Planner *p, Blocks blocks) {
  const Times all = {0, (int64_t)p->steps.count};
  Span *root = NULL;
  Blocks neighbours = {0};
  for (size_t i = 0; i < blocks.count; i++) {
    Block *block = blocks.items[i];
    block->seen_by = NULL;
    neighbours.count = 0;
    block->offset = find_neighbours(p->c, root, all, block, &neighbours)
                        ? lowest_gap(block, neighbours)
                        : aligned_for(block, top_of_neighbours(root, all, block));
    add_block(p->c, &root, all, block);
  }
  return root ? root->top : 0;
}

/* No one greedy order is best for every graph, so try some until one is as good as can be. */
static int64_t place_blocks(Planner *p, Blocks blocks, int64_t peak) {
  int (*const orders[])(const void *, const void *) = {by_size, by_area, by_birth};
  if (!blocks.count)
    return 0;
  int64_t best = INT64_MAX;
  for (size_t i = 0; i < COUNT_OF(orders) && best > peak + peak / 64; i++) {
    qsort((void *)blocks.items, blocks.count, sizeof *blocks.items, orders[i]);
    const int64_t total = place_in_order(p, blocks);
    for (size_t j = 0; total < best && j < blocks.count; j++)
      blocks.items[j]->best_offset = blocks.items[j]->offset;
    best = smaller(best, total);
  }
  return best;
}

/* For people: the first and the last step, as they are numbered, in which each buffer is live. */
static void note_lives(Planner *p) {
  int64_t *before = NEW(p->c, int64_t, p->steps.count + 2);
  for (size_t time = 0; time < p->steps.count; time++)
    before[time + 1] = before[time] + is_step(p->steps.items[time]);
  FOR_EACH_OP (op, p->c->block) {
    const Block *block = is_op(op, "mlgo.buffer") ? block_of(p, result(op)) : NULL;
    if (block)
      set_ints(op, "lives", 2, (int64_t[]){before[block->first] + 1, before[block->last + 1]});
  }
}

bool plan_memory(Compilation *c) {
  Planner p = {.c = c};
  const Block *inputs = c->options.reuse_input ? block_of_inputs(&p) : NULL;
  find_lifetimes(&p, c->block);
  note_lives(&p);
  const Blocks owners = work_in_place(&p);
  const int64_t peak = peak_of_live_bytes(&p, owners), total = place_blocks(&p, owners, peak);
  if (total > MAX_SCRATCH_BYTES)
    fail(c, "the model needs %" PRId64 " bytes of scratch; the limit is %" PRId64, total,
         MAX_SCRATCH_BYTES);
  FOR_EACH_OP (op, c->block) {
    const Block *block = is_buffer_in(op, "scratch") ? block_of(&p, result(op)) : NULL;
    if (block)
      set_int(op, "offset", (block->shares ? block->shares : block)->best_offset);
  }
  if (inputs)
    set_int(c->module, "mlgo.inputs_offset", inputs->best_offset);
  set_int(c->module, "mlgo.scratch_bytes", total);
  set_int(c->module, "mlgo.live_bytes", peak);
  return true;
}
