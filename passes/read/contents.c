/* The contents of constant values. Their TOSA goes through the compiler's own import and folder, so
   a shape is worked out with the very arithmetic that would have run. */
#include "read/tosa.h"

#include "import/import.h"
#include "rewrite/fold/fold.h"

#include <string.h>

struct Evaluator {
  Import import;
  MlirOperation draft; /* holds what is imported */
};

static struct Evaluator *evaluator_of(Reader *r) {
  Compilation *c = r->c;
  if (!r->state->evaluator) {
    move_to_end(c, region_block(c->module, 0));
    r->state->evaluator = NEW(c, struct Evaluator, 1);
    *r->state->evaluator =
        (struct Evaluator){{.c = c}, build_with_regions(c, "reader.draft", NO_VALUES, NO_TYPE, 1)};
  }
  return r->state->evaluator;
}

void drop_evaluator(Reader *r) {
  if (r->state->evaluator)
    mlirOperationDestroy(r->state->evaluator->draft);
}

/* Its operands have been evaluated. */
static void evaluate_operator(struct Evaluator *e, MlirOperation op) {
  Compilation *c = e->import.c;
  move_to_end(c, region_block(e->draft, 0));
  const MlirOperation start = build(c, "reader.draft", NO_VALUES, NO_TYPE);
  import_operator(&e->import, op);
  Tensor *tensor = map_get(&e->import.tensors, result(op).ptr);
  if (!tensor->flat.ptr)
    return;
  const MlirOperation user = build(c, "reader.draft", VALUES(tensor->flat), NO_TYPE);
  fold_all_after(c, start);
  tensor->flat = operand(user, 0);
}

static MlirValue evaluate(Reader *r, MlirValue root) {
  Compilation *c = r->c;
  const Cursor place = cursor(c);
  const MlirLocation location = c->location;
  struct Evaluator *e = evaluator_of(r);
  const Map *done = &e->import.tensors;
  Values pending = {0};
  PUSH(c, pending, root);
  while (pending.count) {
    const size_t waiting = pending.count;
    const MlirOperation op = producer(pending.items[waiting - 1]);
    for (int i = 0; i < operand_count(op); i++)
      if (!map_get(done, operand(op, i).ptr))
        PUSH(c, pending, operand(op, i));
    if (pending.count > waiting)
      continue;
    if (!map_get(done, pending.items[--pending.count].ptr))
      evaluate_operator(e, op);
  }
  move_to(c, place);
  c->location = location;
  return ((const Tensor *)map_get(done, root.ptr))->flat;
}

Constant held_contents(Value x, const char *what) {
  need_readable(VALUE_LIST(x));
  Constant contents = bare(x)->held->literal;
  if (!size_of(x) || (contents.data && (contents.is_splat || !is_transposed(x))))
    return contents;
  expect(x->r, x->is_constant,
         "%s depends on the model's inputs, and mlgoc must know it when it compiles; export the "
         "model with a fixed one, or pin that input with --input-value",
         what);
  const bool folded = get_constant(evaluate(x->r, ir_of(x)), &contents);
  expect(x->r, folded, "%s is computed in a way that mlgoc cannot follow when it compiles", what);
  contents.element = held_element(x->element);
  return contents;
}

static Scalar element_at(const Constant *contents, int64_t index) {
  return load_scalar(elements[contents->element].storage, contents->data,
                     contents->is_splat ? 0 : index);
}

const int64_t *integers_of(Value x, const char *what) {
  expect(x->r, !is_float(x), "%s must be integers, not %s", what, elements[x->element].name);
  const Constant contents = held_contents(x, what);
  const ElementInfo *info = &elements[x->element];
  const uint64_t flip = info->is_unsigned ? UINT64_C(1) << (info->bits - 1) : 0;
  int64_t *values = NEW(x->r->c, int64_t, contents.count);
  for (int64_t i = 0; i < contents.count; i++) {
    const int64_t held = element_at(&contents, i).i;
    values[i] = x->element == I1 ? -held : (int64_t)((uint64_t)held + flip);
  }
  return values;
}

const double *numbers_of(Value x, const char *what) {
  double *values = NEW(x->r->c, double, size_of(x));
  if (!is_float(x)) {
    const int64_t *integers = integers_of(x, what);
    for (int64_t i = 0, count = size_of(x); i < count; i++)
      values[i] = x->element == U64 ? (double)(uint64_t)integers[i] : (double)integers[i];
    return values;
  }
  const Constant contents = held_contents(x->element == F64 ? x : widened(x), what);
  for (int64_t i = 0; i < contents.count; i++) {
    const Scalar held = element_at(&contents, i);
    if (x->element == F64)
      memcpy(&values[i], &held.i, sizeof *values);
    else
      values[i] = held.f;
  }
  return values;
}

static Value single(Value x, const char *what) {
  expect(x->r, size_of(x) == 1, "%s must be one number, not %" PRId64, what, size_of(x));
  return x;
}

int64_t integer_of(Value x, const char *what) {
  return *integers_of(single(x, what), what);
}

double number_of(Value x, const char *what) {
  return *numbers_of(single(x, what), what);
}

Shape list_of(Value x, const char *what) {
  Shape list = {0};
  expect(x->r, size_of(x) <= (int64_t)COUNT_OF(list.sizes),
         "%s has %" PRId64 " numbers, which is past the limit of %d dimensions", what, size_of(x),
         MAX_RANK);
  list.rank = (int)size_of(x);
  memcpy(list.sizes, integers_of(x, what), sizeof *list.sizes * (size_t)list.rank);
  return list;
}
