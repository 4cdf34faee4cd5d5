/* Needs vectorised steps. Leaves on the module `mlgo.paths`, the instruction sets that the header
   has a path for, and `mlgo.layer_kinds`, the kinds of layer that each has code for. Marks as
   `light` the steps that do too little to be compiled for every path. */
#include "ir/layer_kinds.h"
#include "ir/layers.h"
#include "ir/steps.h"
#include "passes.h"

#include <stdlib.h>

enum { MOST_TINY_ELEMENTS = 8 };

/* In multiply-adds, for one element of a step that is no layer. */
enum { ELEMENT_WORK = 8 };

/* All light steps together do at most this share of the work. */
static const double LIGHT_SHARE = 0.005;

static bool is_tiny(MlirOperation step) {
  return count_of(step_output(step)) <= MOST_TINY_ELEMENTS &&
         (!is_kernel(step) || count_of(operand(step, 0)) <= MOST_TINY_ELEMENTS);
}

/* What the steps could gain from. */
typedef struct {
  bool vectors, byte_products, fma;
} Needs;

static bool serves(const IsaInfo *isa, Needs needs) {
  if (isa->only_for_bytes)
    return needs.vectors && needs.byte_products;
  return needs.vectors || (isa->adds_fma && needs.fma);
}

static double work_of(MlirOperation step) {
  if (is_op(step, "mlgo.loop")) {
    const Access nest = get_access(step);
    double work = 0;
    FOR_EACH_OP (op, region_block(step, 0))
      work += ELEMENT_WORK * (double)access_count(&nest);
    return work;
  }
  int64_t elements_used = 0;
  for (int i = 0; i < operand_count(step); i++)
    elements_used = larger(elements_used, count_of(operand(step, i)));
  return (double)multiply_adds(step) + ELEMENT_WORK * (double)elements_used;
}

typedef struct {
  MlirOperation step;
  double work;
  size_t place;
} Load;

static int by_work(const void *a, const void *b) {
  const Load *x = a, *y = b;
  return x->work != y->work ? (x->work < y->work ? -1 : 1) : x->place < y->place ? -1 : 1;
}

/* Only steps that run once count, and only layers toward the whole, whose work is known best. */
static void mark_light_steps(Compilation *c, Operations steps) {
  LIST(Load) loads = {0};
  double allowance = 0;
  for (size_t i = 0; i < steps.count; i++) {
    const MlirOperation step = steps.items[i];
    if (mlirOperationGetParentOperation(step).ptr != c->module.ptr || get_int(step, "has_rows"))
      continue;
    PUSH(c, loads, (Load){step, work_of(step), i});
    allowance += LIGHT_SHARE * (double)multiply_adds(step);
  }
  if (loads.count)
    qsort(loads.items, loads.count, sizeof(Load), by_work);
  for (size_t i = 0; i < loads.count && (allowance -= loads.items[i].work) >= 0; i++)
    set_int(loads.items[i].step, "light", 1);
}

bool choose_paths(Compilation *c) {
  const Operations ops = operations_under(c, c->module);
  Operations steps = {0};
  Needs needs = {0};
  for (size_t i = 0; i < ops.count; i++) {
    const MlirOperation op = ops.items[i];
    if (!is_step(op) || !has_paths(op))
      continue;
    PUSH(c, steps, op);
    needs.vectors |= !is_tiny(op);
    needs.byte_products |= multiplies_bytes(op);
    needs.fma |= fuses_products(op);
  }
  if (!c->options.small)
    mark_light_steps(c, steps);
  const Machine machine = machine_for(c->options.target, c->options.small);
  const char *paths[ISA_COUNT];
  int64_t kinds[ISA_COUNT] = {0};
  size_t count = 0;
  for (Isa path = 0; path < ISA_COUNT; path++) {
    if (path != PLAIN && !(machine.isas & ONLY(path) && serves(&isas[path], needs)))
      continue;
    paths[count++] = isas[path].name;
    for (size_t i = 0; i < steps.count; i++) {
      const Isa isa = isa_of_step(steps.items[i], path);
      kinds[isa] |= kinds_of_step(steps.items[i], isa);
    }
  }
  set_strings(c, c->module, "mlgo.paths", count, paths);
  set_ints(c->module, "mlgo.layer_kinds", ISA_COUNT, kinds);
  return true;
}
