/* Replaces operations with cheaper ones that give the same bits. */
#include "rewrite/fold/fold.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_MERGED_PARTS = 64 };

static MlirValue merge_views(Compilation *c, MlirOperation op) {
  Access inner, composed;
  const Access own = get_access(op);
  const MlirValue source = view_source(operand(op, 0), &inner);
  return source.ptr != operand(op, 0).ptr && compose_access(&inner, &own, &composed)
             ? build_view(c, source, &composed)
             : NO_VALUE;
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

/* Whether `function`(x, constant) is x, for any x of `element`. */
static bool is_neutral(const Function *function, Element element, Scalar constant) {
  const char *name = function->name;
  if (element == F32)
    return same_text(name, "add_f32")
               ? constant.f == 0 && signbit(constant.f)
               : is_among(name, NAMES("mul_f32", "div_f32", NULL)) && constant.f == 1;
  if (element == I1)
    return false;
  if (starts_with(name, "max_"))
    return constant.i <= element_min(element);
  if (starts_with(name, "min_"))
    return constant.i >= element_max(element);
  if (starts_with(name, "mul_"))
    return constant.i == 1;
  return constant.i == 0 &&
         (starts_with(name, "add_") || starts_with(name, "sub_") || starts_with(name, "shift_"));
}

static bool is_bound_within(MlirOperation op, const char *name, Element element) {
  Scalar bound;
  return is_op(op, name) && get_splat(operand(op, 1), &bound) && bound.i >= element_min(element) &&
         bound.i <= element_max(element);
}

/* What is clamped to a narrow type's range need not be wrapped into it. */
static MlirValue narrow_clamp(Compilation *c, MlirOperation wrap) {
  const Element element = element_of(result(wrap));
  const MlirOperation high = producer(operand(wrap, 0));
  return is_bound_within(high, "mlgo.min_i32", element) &&
                 is_bound_within(producer(operand(high, 0)), "mlgo.max_i32", element)
             ? build_call(c, "min_i32", element, operands_of(c, high))
             : NO_VALUE;
}

static bool is_float_bound(MlirOperation op, const char *name, float bound) {
  Scalar value;
  return is_op(op, name) && get_splat(operand(op, 1), &value) && value.f == bound;
}

/* The readers limit a float to 2^20 before they quantize it. */
static MlirValue round_small(Compilation *c, MlirOperation rounding) {
  const MlirOperation high = producer(operand(rounding, 0));
  if (!is_float_bound(high, "mlgo.min_f32", 0x1p20f) ||
      !is_float_bound(producer(operand(high, 0)), "mlgo.max_f32", -0x1p20f))
    return NO_VALUE;
  return build_call(c, "small_i32_from_f32", I32, VALUES(operand(producer(operand(high, 0)), 0)));
}

static MlirValue simplify_call(Compilation *c, MlirOperation op, const Function *function) {
  const MlirValue x = operand(op, 0);
  const Element element = element_of(result(op));
  Scalar second, third;
  if (is_op(op, "mlgo.wrap_i8") || is_op(op, "mlgo.wrap_i16"))
    return narrow_clamp(c, op);
  if (is_op(op, "mlgo.i32_from_f32"))
    return round_small(c, op);
  if (arity(function) < 2 || !get_splat(operand(op, 1), &second))
    return NO_VALUE;
  if (arity(function) == 2 && is_neutral(function, element_of(x), second))
    return element == element_of(x) ? x : build_call(c, "keep_i32", element, VALUES(x));
  int exponent = 0;
  if (is_op(op, "mlgo.div_f32") && fabsf(frexpf(second.f, &exponent)) == 0.5f &&
      abs(exponent) < 120)
    return build_call(c, "mul_f32", F32, VALUES(x, float_like(c, x, 1 / second.f)));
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

/* Single elements of one table are a lookup, which joins the loop around it. */
static MlirValue gather_as_lookup(Compilation *c, MlirOperation op) {
  MlirValue index = operand(op, 1);
  if (get_int(op, "batch") != 1 || get_int(op, "width") != 1 || element_of(index) == I64 ||
      element_of(index) == I1 || !count_of(index))
    return NO_VALUE;
  index = call_with_constant(c, "max_i32", I32, index, 0);
  index = call_with_constant(c, "min_i32", I32, index, get_int(op, "length") - 1);
  return build_lookup(c, index, operand(op, 0));
}

MlirValue simplify_operation(Compilation *c, MlirOperation op) {
  if (is_op(op, "mlgo.reduce"))
    narrow_sum(c, op);
  if (is_op(op, "mlgo.view"))
    return merge_views(c, op);
  if (is_op(op, "mlgo.gather"))
    return gather_as_lookup(c, op);
  const Function *function = function_of(op);
  if (!function && !is_op(op, "mlgo.concat"))
    return NO_VALUE;
  const MlirValue value = function ? simplify_call(c, op, function) : flatten_concat(c, op);
  return value.ptr ? value : sink_transposition(c, op);
}
