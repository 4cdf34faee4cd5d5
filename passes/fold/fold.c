/* Needs imported IR. Computes what depends only on constants, with the run-time arithmetic; merges
   views of views; cancels transpositions; and drops operations that change nothing. No constant is
   made much larger. */
#include "fold/transposes.h"
#include "passes.h"

#include <string.h>

enum { MOST_MERGED_PARTS = 64 };

/* A constant, seen through any view of it. */
typedef struct {
  Constant constant;
  Access access;
} Known;

static bool is_known(MlirValue value, Known *known) {
  return get_constant(view_source(value, &known->access), &known->constant);
}

static int64_t stored_count(const Known *known) {
  return known->constant.is_splat ? 1 : known->constant.count;
}

/* Writes the elements in order, `width` at a time, with the rows `stride` apart. */
static void copy_known(const Known *known, char *to, int64_t width, int64_t stride) {
  const Access *access = &known->access;
  const Element element = known->constant.element;
  const int64_t run = access->rank > 0 ? access->shape[access->rank - 1] : 1;
  const int64_t step = access->rank > 0 ? access->strides[access->rank - 1] : 0;
  const int64_t count = access_count(access);
  for (int64_t done = 0, row = 0, column = 0; done < count; done += run)
    for (int64_t i = 0, from = access_at(access, done); i < run; i++, from += step) {
      store_scalar(element, to, row + column, constant_at(&known->constant, from));
      if (++column == width) {
        column = 0;
        row += stride;
      }
    }
}

static Constant gathered(Compilation *c, const Known *known) {
  const int64_t count = access_count(&known->access);
  Constant constant = known->constant;
  if (!constant.is_splat && !(is_contiguous(&known->access) && count == constant.count)) {
    char *data = allocate(c, (size_t)(count * elements[constant.element].bytes));
    copy_known(known, data, count, 0);
    constant.data = data;
  }
  constant.count = count;
  return constant;
}

static MlirValue fold_view(Compilation *c, MlirOperation op) {
  Known known = {0};
  const Access own = get_access(op);
  if (is_known(result(op), &known)) {
    if (is_uniform(&own) || known.constant.is_splat)
      return build_splat(c, known.constant.element, access_count(&own),
                         constant_at(&known.constant, own.offset));
    if (access_count(&own) <= known.constant.count)
      return build_constant(c, known.constant.element, access_count(&own),
                            gathered(c, &known).data);
  }
  Access inner, composed;
  const MlirValue source = view_source(operand(op, 0), &inner);
  if (source.ptr != operand(op, 0).ptr && compose_access(&inner, &own, &composed))
    return build_view(c, source, &composed);
  return NO_VALUE;
}

/* Parts of one concat share a loop, so a concat along the same axis gives up its own. */
static MlirValue flatten_concat(Compilation *c, MlirOperation op) {
  Values parts = {0};
  for (int i = 0; i < operand_count(op); i++) {
    const MlirOperation inner = producer(operand(op, i));
    const bool merges = is_op(inner, "mlgo.concat") && only_user(operand(op, i)).ptr &&
                        get_int(inner, "outer") == get_int(op, "outer") &&
                        operand_count(inner) <= MOST_MERGED_PARTS;
    for (int j = 0; j < (merges ? operand_count(inner) : 1); j++)
      PUSH(c, parts, merges ? operand(inner, j) : operand(op, i));
  }
  return parts.count > (size_t)operand_count(op) ? build_concat(c, get_int(op, "outer"), parts)
                                                 : NO_VALUE;
}

static MlirValue fold_concat(Compilation *c, MlirOperation op) {
  const int64_t count = count_of(result(op)), outer = get_int(op, "outer");
  const Element element = element_of(result(op));
  int64_t given = 0;
  Known known;
  for (int i = 0; i < operand_count(op); i++) {
    if (!is_known(operand(op, i), &known))
      return NO_VALUE;
    given += stored_count(&known);
  }
  if (count > 4 * given + 4096)
    return NO_VALUE;
  char *data = allocate(c, (size_t)bytes_of(result(op)));
  for (int64_t i = 0, column = 0; i < operand_count(op); i++) {
    const MlirValue part = operand(op, (int)i);
    if (is_known(part, &known))
      copy_known(&known, data + column * elements[element].bytes, count_of(part) / outer,
                 count / outer);
    column += count_of(part) / outer;
  }
  return build_constant(c, element, count, data);
}

static MlirValue evaluate(Compilation *c, MlirOperation op, const Function *function) {
  const int64_t count = count_of(result(op));
  Known known[MAX_ARITY] = {0};
  int64_t largest = 0;
  for (int i = 0; i < arity(function); i++) {
    if (!is_known(operand(op, i), &known[i]))
      return NO_VALUE;
    if (!is_table_operand(function, i) && stored_count(&known[i]) > largest)
      largest = stored_count(&known[i]);
  }
  if ((largest > 1 && count > largest) || !can_evaluate(function))
    return NO_VALUE;

  Constant inputs[MAX_ARITY] = {0};
  for (int i = 0; i < arity(function); i++)
    inputs[i] = gathered(c, &known[i]);
  const Element element = element_of(result(op));
  const int64_t distinct = largest > 1 ? count : 1;
  char *data = allocate(c, (size_t)(distinct * elements[element].bytes));
  for (int64_t at = 0; at < distinct; at++) {
    Scalar x[MAX_ARITY] = {0};
    for (int i = 0; i < arity(function); i++)
      x[i] = constant_at(&inputs[i], is_table_operand(function, i) ? 0 : at);
    store_scalar(element, data, at, evaluate_call(function, x, &inputs[1]));
  }
  return largest > 1 ? build_constant(c, element, count, data)
                     : build_splat(c, element, count, load_scalar(element, data, 0));
}

/* Whether `function`(x, constant) is x, for any x of `element`. */
static bool is_neutral(const Function *function, Element element, int64_t constant) {
  const char *name = function->name;
  if (function->signature[1] == 'f' || element == I1)
    return false;
  if (starts_with(name, "max_"))
    return constant <= element_min(element);
  if (starts_with(name, "min_"))
    return constant >= element_max(element);
  if (starts_with(name, "mul_"))
    return constant == 1;
  return constant == 0 &&
         (starts_with(name, "add_") || starts_with(name, "sub_") || starts_with(name, "shift_"));
}

static MlirValue simplify(Compilation *c, MlirOperation op, const Function *function) {
  const MlirValue x = operand(op, 0);
  const Element element = element_of(result(op));
  Scalar second, third;
  if (arity(function) < 2 || !get_splat(operand(op, 1), &second))
    return NO_VALUE;
  if (arity(function) == 2 && is_neutral(function, element_of(x), second.i))
    return element == element_of(x) ? x : build_call(c, "keep_i32", element, VALUES(x));
  /* A rescale by a power of two that drops no bits. */
  if (starts_with(function->name, "scale_") && element == I32 && second.i == 1 << 30 &&
      get_splat(operand(op, 2), &third) && third.i >= 0 && third.i <= 30)
    return call_with_constant(c, "shift_left_i32", I32, x, 30 - third.i);
  return NO_VALUE;
}

/* A sum widens as it loads, so its input can stay narrow. */
static void narrow_sum(Compilation *c, MlirOperation op) {
  const MlirOperation widening = producer(operand(op, 0));
  if (!is_op(widening, "mlgo.keep_i32") || !same_text(get_string(op, "combiner"), "sum") ||
      element_of(operand(widening, 0)) == I1)
    return;
  mlirOperationSetOperand(op, 0, operand(widening, 0));
  set_type(c, op, "type", element_of(operand(op, 0)));
}

static MlirValue fold(Compilation *c, MlirOperation op) {
  const Function *function = function_of(op);
  if (is_op(op, "mlgo.reduce"))
    narrow_sum(c, op);
  if (is_op(op, "mlgo.view"))
    return fold_view(c, op);
  if (!function && !is_op(op, "mlgo.concat"))
    return NO_VALUE;
  MlirValue value = function ? evaluate(c, op, function) : fold_concat(c, op);
  if (!value.ptr)
    value = function ? simplify(c, op, function) : flatten_concat(c, op);
  return value.ptr ? value : sink_transposition(c, op);
}

/* What a fold builds is visited next, as it may fold in turn. */
static void fold_block(Compilation *c, MlirBlock block) {
  MlirOperation settled = {0};
  for (;;) {
    const MlirOperation op =
        settled.ptr ? mlirOperationGetNextInBlock(settled) : mlirBlockGetFirstOperation(block);
    if (!op.ptr)
      return;
    move_before(c, op);
    const MlirValue folded = fold(c, op);
    if (folded.ptr) {
      replace(op, folded);
      continue;
    }
    for (int i = 0; i < region_count(op); i++)
      fold_block(c, region_block(op, i));
    settled = op;
  }
}

bool fold_constants(Compilation *c) {
  fold_block(c, region_block(c->module, 0));
  erase_unused(c);
  return true;
}
