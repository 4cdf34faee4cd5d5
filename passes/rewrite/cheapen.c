/* Needs tuned layers, which take the rescales and bounds that they can. Says any other rescale by a
   constant through the high half of a product, so that the rest of it stays within 32 bits; and
   gives float bounds to the single instructions that they come down to. */
#include "ir/graph.h"
#include "passes.h"

#include <math.h>
#include <stdlib.h>

enum { SMALL = 1 << 28, MOST_DEPTH = 5 };

/* No element is further from zero than this, unless it is SMALL. */
static int64_t reach_of(MlirValue value, int depth) {
  const MlirOperation op = producer(value);
  Scalar splat;
  if (get_splat(value, &splat))
    return smaller(llabs(splat.i), SMALL);
  if (element_of(value) < I32)
    return element_of(value) == I16 ? 1 << 15 : 1 << 7;
  if (depth == MOST_DEPTH)
    return SMALL;
  if (is_op(op, "mlgo.keep_i32") || is_op(op, "mlgo.view"))
    return reach_of(operand(op, 0), depth + 1);
  if (is_op(op, "mlgo.shift_left_i32") && get_splat(operand(op, 1), &splat))
    return smaller(reach_of(operand(op, 0), depth + 1) << (splat.i & 31), SMALL);
  const bool multiplies = is_op(op, "mlgo.mul_i32");
  if (!multiplies && !is_op(op, "mlgo.add_i32") && !is_op(op, "mlgo.sub_i32"))
    return SMALL;
  const int64_t a = reach_of(operand(op, 0), depth + 1), b = reach_of(operand(op, 1), depth + 1);
  return smaller(multiplies ? a * b : a + b, SMALL);
}

/* `x`, shifted and rounded, takes the place of `op`, and of a small addition after it. `x` is
   within 2^30. */
static void finish(Compilation *c, MlirOperation op, MlirValue x, int64_t count) {
  const MlirOperation next = only_user(result(op));
  int64_t addend = INT64_C(1) << (count - 1);
  Scalar zero;
  if (is_op(next, "mlgo.add_i32") && element_of(result(next)) == I32 &&
      get_splat(operand(next, 1), &zero) && llabs(zero.i) < SMALL >> count) {
    addend += zero.i * (INT64_C(1) << count);
    op = next;
  }
  x = call_with_constant(c, "add_i32", I32, x, addend);
  mlirValueReplaceAllUsesOfWith(result(op),
                                call_with_constant(c, "shift_right_i32", I32, x, count));
}

/* Rounding twice adds 2^30 to a product, or for a negative one, 2^31 less than that. */
static void narrow_rescale(Compilation *c, MlirOperation op, bool twice) {
  const MlirValue x = operand(op, 0);
  Scalar multiplier, shift;
  if (!get_splat(operand(op, 1), &multiplier) || !get_splat(operand(op, 2), &shift) ||
      multiplier.i < 0 || shift.i < 32 + !twice || shift.i > 62)
    return;
  if (!twice) {
    finish(c, op, call_with_constant(c, "high_product_i32", I32, x, multiplier.i), shift.i - 32);
  } else if (reach_of(x, 0) < SMALL) {
    const MlirValue doubled = build_call(c, "add_i32", I32, VALUES(x, x));
    const MlirValue high = call_with_constant(c, "rounded_product_i32", I32, doubled, multiplier.i);
    const MlirValue sign = call_with_constant(c, "shift_right_i32", I32, x, 31);
    finish(c, op, build_call(c, "add_i32", I32, VALUES(high, sign)), shift.i - 31);
  }
}

/* All but the last bit can go first, which leaves room to round. */
static void narrow_shift(Compilation *c, MlirOperation op) {
  Scalar count;
  if (get_splat(operand(op, 1), &count) && count.i > 1 && count.i < 32)
    finish(c, op, call_with_constant(c, "shift_right_i32", I32, operand(op, 0), count.i - 1), 1);
}

/* `larger` and `smaller` give their second operand if there is a NaN, or a tie of zeros. */
static MlirValue cheapen_bound(Compilation *c, MlirOperation op) {
  const bool is_low = is_op(op, "mlgo.max_f32");
  Scalar bound;
  if ((is_low || is_op(op, "mlgo.min_f32")) && get_splat(operand(op, 1), &bound) &&
      !isnan(bound.f) && (is_low || bound.f != 0))
    return build_call(c, is_low ? "larger" : "smaller", F32,
                      VALUES(operand(op, 1), operand(op, 0)));
  if (!is_op(op, "mlgo.select_f32"))
    return NO_VALUE;
  const MlirOperation test = producer(operand(op, 0));
  return is_op(test, "mlgo.greater_f32") && operand(test, 0).ptr == operand(op, 1).ptr &&
                 operand(test, 1).ptr == operand(op, 2).ptr
             ? build_call(c, "larger", F32, operands_of(c, test))
             : NO_VALUE;
}

bool cheapen_calls(Compilation *c) {
  const Operations ops = operations_under(c, c->module);
  for (size_t i = 0; i < ops.count; i++) {
    const MlirOperation op = ops.items[i];
    if (!function_of(op))
      continue;
    move_before(c, op);
    const MlirValue bound = cheapen_bound(c, op);
    if (bound.ptr)
      replace(op, bound);
    else if (element_of(result(op)) != I32)
      continue;
    else if (is_op(op, "mlgo.scale_i32") || is_op(op, "mlgo.scale_twice_i32"))
      narrow_rescale(c, op, is_op(op, "mlgo.scale_twice_i32"));
    else if (is_op(op, "mlgo.shift_right_round_i32"))
      narrow_shift(c, op);
  }
  erase_unused(c);
  return true;
}
