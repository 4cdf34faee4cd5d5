/* Needs folded IR. Finds sums, along an axis, of a comparison between one value and many constant
   boundaries, and leaves in their place a rank and a lookup of the sum that belongs to that rank.
 */
#include "passes.h"
#include "rewrite/ranking.h"

#include <math.h>
#include <stdlib.h>

enum { FEWEST_BOUNDARIES = 4, LONGEST_CHAIN = 16, MOST_STACKED_FEATURES = 256 };

typedef struct {
  int64_t length;
  double when_true, when_false; /* what a boundary adds to the sum */
  bool strict, boundary_first;
  MlirValue source;
  Access values; /* in `source`, one for each sum */
  Constant constant;
  Access row;      /* the boundaries of one sum, in `constant` */
  Access features; /* where the row starts for each sum; this repeats after its last element */
} Count;

static bool is_comparison(const Function *function) {
  return starts_with(function->name, "greater_") || starts_with(function->name, "at_least_");
}

/* The one operand that is not a splat, or -1. */
static int varying_operand(MlirOperation op, Scalar *operands) {
  int varying = -1;
  for (int i = 0; i < operand_count(op); i++)
    if (!get_splat(operand(op, i), &operands[i])) {
      if (varying >= 0)
        return -1;
      varying = i;
    }
  return varying;
}

/* Follows `value` back to a comparison, and works out what each of its outcomes turns into. */
static MlirOperation trace_outcomes(MlirValue value, int depth, Scalar outcomes[2]) {
  const MlirOperation op = producer(value);
  const Function *function = function_of(op);
  if (!function || !function->evaluate || depth > LONGEST_CHAIN)
    return (MlirOperation){0};
  Scalar operands[MAX_ARITY];
  const int varying = varying_operand(op, operands);
  const MlirOperation comparison =
      varying < 0 ? (MlirOperation){0} : trace_outcomes(operand(op, varying), depth + 1, outcomes);
  for (int i = 0; i < 2; i++) {
    if (comparison.ptr)
      operands[varying] = outcomes[i];
    outcomes[i] = comparison.ptr ? function->evaluate(operands) : (Scalar){.i = -i};
  }
  return comparison.ptr || !is_comparison(function) ? comparison : op;
}

/* A float sum is the same in any order only while it is exact. */
static bool match_terms(Element element, const Scalar outcomes[2], Count *count) {
  count->when_false = element == F32 ? (double)outcomes[0].f : (double)outcomes[0].i;
  count->when_true = element == F32 ? (double)outcomes[1].f : (double)outcomes[1].i;
  const double limit = (1 << 24) / (double)count->length;
  return fabs(count->when_true) <= limit && fabs(count->when_false) <= limit &&
         count->when_true == rint(count->when_true) && count->when_false == rint(count->when_false);
}

static bool match_sides(MlirValue value, MlirValue boundaries, int64_t inner, Count *count) {
  Access access, along;
  count->source = view_source(value, &access);
  if (!split_access(&access, count->length, inner, &along, &count->values) || !is_uniform(&along))
    return false;
  Access starts;
  if (!get_constant(view_source(boundaries, &access), &count->constant) ||
      !split_access(&access, count->length, inner, &count->row, &starts))
    return false;
  count->features = (Access){0};
  for (int d = starts.rank && starts.strides[0] == 0; d < starts.rank; d++)
    add_dimension(&count->features, starts.shape[d], starts.strides[d]);
  return count->constant.element != I1 && access_count(&count->features) <= MOST_STACKED_FEATURES;
}

static bool match_count(MlirOperation op, Count *count) {
  if (!(is_op(op, "mlgo.reduce") || is_op(op, "mlgo.reduce_i64")) ||
      !same_text(get_string(op, "combiner"), "sum"))
    return false;
  count->length = get_int(op, "length");
  if (count->length < FEWEST_BOUNDARIES || count->length > 1 << 24)
    return false;
  Scalar outcomes[2];
  const MlirOperation comparison = trace_outcomes(operand(op, 0), 0, outcomes);
  if (!comparison.ptr || !match_terms(element_of(operand(op, 0)), outcomes, count))
    return false;
  count->strict = starts_with(function_of(comparison)->name, "greater_");
  for (int side = 0; side < 2; side++) {
    count->boundary_first = side == 1;
    if (match_sides(operand(comparison, side), operand(comparison, 1 - side), get_int(op, "inner"),
                    count))
      return true;
  }
  return false;
}

static MlirValue build_feature(Compilation *c, const Count *count, MlirValue x, int64_t start,
                               Element element) {
  Boundaries boundaries = {NEW(c, Scalar, count->length), count->length, count->strict,
                           count->boundary_first};
  for (int64_t i = 0; i < count->length; i++)
    boundaries.values[i] = constant_at(&count->constant, start + access_at(&count->row, i));
  const Ranking ranking = build_ranking(c, x, boundaries);

  char *sums = allocate(c, (size_t)(ranking.size * elements[element].bytes));
  for (int64_t rank = 0; rank < ranking.size; rank++) {
    const double passed = (double)ranking.passed[rank];
    /* Starting from +0, a sum is never -0. */
    const double sum =
        0.0 + passed * count->when_true + ((double)count->length - passed) * count->when_false;
    Scalar scalar = {.i = (int64_t)sum};
    if (element == F32)
      scalar.f = (float)sum;
    store_scalar(element, sums, rank, scalar);
  }
  return build_ranked_lookup(c, ranking.rank, build_constant(c, element, ranking.size, sums));
}

static MlirValue build_count(Compilation *c, const Count *count, Element element) {
  const int64_t features = access_count(&count->features);
  const int64_t rows = access_count(&count->values) / features;
  const MlirValue values = build_view(c, count->source, &count->values);
  Values columns = {0};
  for (int64_t feature = 0; feature < features; feature++) {
    const Access column = row_access(rows, features, 1, feature);
    PUSH(c, columns,
         build_feature(c, count, build_view(c, values, &column),
                       access_at(&count->features, feature), element));
  }
  return build_concat(c, rows, columns);
}

bool find_searches(Compilation *c) {
  const Operations ops = operations_under(c, c->module);
  for (size_t i = 0; i < ops.count; i++) {
    Count count;
    if (!match_count(ops.items[i], &count))
      continue;
    move_before(c, ops.items[i]);
    replace(ops.items[i], build_count(c, &count, element_of(result(ops.items[i]))));
  }
  erase_unused(c);
  return true;
}
