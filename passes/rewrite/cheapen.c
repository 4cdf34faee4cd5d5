/* Needs tuned layers, which take the rescales and bounds that they can. Says any other rescale by a
   constant through the high half of a product, so that the rest of it stays within 32 bits;
   gives float bounds to the single instructions that they come down to; and spares softmax the
   half of `exp` that is for positive arguments. */
#include "ir/graph.h"
#include "passes.h"

#include <math.h>
#include <stdlib.h>

enum { SMALL = 1 << 28, HALF_ROOM = (1 << 30) - 1, MOST_DEPTH = 5 };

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

/* `x` + `nudge`, shifted and rounded, takes the place of `op`, and of a small addition after it.
   `room` is how much can be added to `x`. */
static void finish(Compilation *c, MlirOperation op, MlirValue x, int64_t nudge, int64_t count,
                   int64_t room) {
  const MlirOperation next = only_user(result(op));
  int64_t addend = nudge + (INT64_C(1) << (count - 1));
  Scalar zero;
  if (is_op(next, "mlgo.add_i32") && element_of(result(next)) == I32 &&
      get_splat(operand(next, 1), &zero) && llabs(zero.i) < (room - addend) >> count) {
    addend += zero.i * (INT64_C(1) << count);
    op = next;
  }
  x = call_with_constant(c, "add_i32", I32, x, addend);
  mlirValueReplaceAllUsesOfWith(result(op),
                                call_with_constant(c, "shift_right_i32", I32, x, count));
}

/* A value as short as a product of two bytes can meet each half of the multiplier in 32 bits. */
static bool rescale_by_halves(Compilation *c, MlirOperation op, int64_t multiplier, int64_t shift) {
  const MlirValue x = operand(op, 0);
  const int64_t high = (multiplier + 0x8000) >> 16, low = multiplier - high * 0x10000;
  const int64_t reach = reach_of(x, 0), room = INT32_MAX - reach * (high + 1) - 0x8000;
  if (reach * 0x8000 > INT64_C(1) << 31 || reach * llabs(low) > INT32_MAX ||
      room < 0x4000 + (INT64_C(1) << (shift - 17)))
    return false;
  const MlirValue lower = call_with_constant(c, "mul_i32", I32, x, low);
  const MlirValue sign = call_with_constant(c, "shift_right_i32", I32, x, 31);
  const MlirValue rest = build_call(c, "add_i32", I32,
                                    VALUES(call_with_constant(c, "shift_right_i32", I32, lower, 16),
                                           call_with_constant(c, "and_i32", I32, sign, -0x8000)));
  const MlirValue upper = call_with_constant(c, "mul_i32", I32, x, high);
  finish(c, op, build_call(c, "add_i32", I32, VALUES(upper, rest)), 0x4000, shift - 16, room);
  return true;
}

/* Rounding twice adds 2^30 to a product, or for a negative one, 2^31 less than that. */
static void narrow_rescale(Compilation *c, MlirOperation op, bool twice) {
  const MlirValue x = operand(op, 0);
  Scalar multiplier, shift;
  if (!get_splat(operand(op, 1), &multiplier) || !get_splat(operand(op, 2), &shift) ||
      multiplier.i < 0 || shift.i < 32 + !twice || shift.i > 62)
    return;
  if (!twice) {
    finish(c, op, call_with_constant(c, "high_product_i32", I32, x, multiplier.i), 0, shift.i - 32,
           HALF_ROOM);
  } else if (reach_of(x, 0) < SMALL && !rescale_by_halves(c, op, multiplier.i, shift.i)) {
    const MlirValue doubled = build_call(c, "add_i32", I32, VALUES(x, x));
    const MlirValue high = call_with_constant(c, "rounded_product_i32", I32, doubled, multiplier.i);
    const MlirValue sign = call_with_constant(c, "shift_right_i32", I32, x, 31);
    finish(c, op, build_call(c, "add_i32", I32, VALUES(high, sign)), 0, shift.i - 31, HALF_ROOM);
  }
}

/* All but the last bit can go first, which leaves room to round. */
static void narrow_shift(Compilation *c, MlirOperation op) {
  Scalar count;
  if (get_splat(operand(op, 1), &count) && count.i > 1 && count.i < 32)
    finish(c, op, call_with_constant(c, "shift_right_i32", I32, operand(op, 0), count.i - 1), 0, 1,
           HALF_ROOM);
}

static bool same_value(MlirValue a, MlirValue b) {
  return a.ptr == b.ptr || (is_op(producer(a), "mlgo.const") && is_op(producer(b), "mlgo.const") &&
                            constant_identity(a) == constant_identity(b));
}

static bool is_never_nan(MlirValue value, int depth) {
  const MlirOperation op = producer(value);
  Scalar splat;
  if (get_splat(value, &splat))
    return !isnan(splat.f);
  return depth < MOST_DEPTH && (is_op(op, "mlgo.larger") || is_op(op, "mlgo.smaller")) &&
         is_never_nan(operand(op, 1), depth + 1);
}

/* `larger` and `smaller` give their second operand if there is a NaN, or a tie of zeros. */
static MlirValue cheapen_bound(Compilation *c, MlirOperation op) {
  const bool is_low = is_op(op, "mlgo.max_f32");
  Scalar bound;
  if ((is_low || is_op(op, "mlgo.min_f32")) && get_splat(operand(op, 1), &bound) &&
      !isnan(bound.f) && (is_low || bound.f != 0))
    return build_call(c, is_low ? "larger" : "smaller", F32,
                      VALUES(operand(op, 1), operand(op, 0)));
  if (is_op(op, "mlgo.canonical_f32") && is_never_nan(operand(op, 0), 0))
    return operand(op, 0);
  if (!is_op(op, "mlgo.select_f32"))
    return NO_VALUE;
  const MlirOperation test = producer(operand(op, 0));
  return is_op(test, "mlgo.greater_f32") && same_value(operand(test, 0), operand(op, 1)) &&
                 same_value(operand(test, 1), operand(op, 2))
             ? build_call(c, "larger", F32, operands_of(c, test))
             : NO_VALUE;
}

/* Whether it is each element less the largest of its own row. */
static bool is_below_largest(MlirValue value) {
  const MlirOperation difference = producer(value);
  if (!is_op(difference, "mlgo.sub_f32"))
    return false;
  Access access, spread = {0};
  const MlirOperation largest = producer(view_source(operand(difference, 1), &access));
  if (!is_op(largest, "mlgo.reduce") || operand(largest, 0).ptr != operand(difference, 0).ptr ||
      !starts_with(get_string(largest, "combiner"), "maximum"))
    return false;
  add_dimension(&spread, get_int(largest, "outer"), get_int(largest, "inner"));
  add_dimension(&spread, get_int(largest, "length"), 0);
  add_dimension(&spread, get_int(largest, "inner"), 1);
  return same_access(&access, &spread);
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
    else if (is_op(op, "mlgo.fused_exp_f32") && is_below_largest(operand(op, 0)))
      replace(op, build_call(c, "fused_decay_f32", F32, VALUES(operand(op, 0))));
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
