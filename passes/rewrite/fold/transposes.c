/* Models from PyTorch and ONNX keep channels first, and transpose around every convolution. Moving
   each transposition past what follows it brings it to the next one, and the two cancel. */
#include "rewrite/fold/fold.h"

/* Finds the inverse of a view that takes every element of its source once. */
static bool invert(MlirValue value, Access *access, Access *inverse) {
  if (count_of(view_source(value, access)) != count_of(value) || access->rank < 2 || access->offset)
    return false;
  *inverse = (Access){0};
  for (int64_t left = count_of(value); left > 1;) {
    int d = 0;
    int64_t stride = count_of(value);
    for (; d < access->rank; d++) {
      stride /= access->shape[d];
      if (access->strides[d] * access->shape[d] == left)
        break;
    }
    if (d == access->rank)
      return false;
    add_dimension(inverse, access->shape[d], stride);
    left = access->strides[d];
  }
  return true;
}

/* An operand may follow if that costs nothing: it is transposed alike, constant or broadcast. */
static bool can_follow(MlirValue value, const Access *inverse, Access *followed) {
  Access access;
  Constant constant;
  const MlirValue source = view_source(value, &access);
  return compose_access(&access, inverse, followed) &&
         (is_contiguous(followed) || get_constant(source, &constant) ||
          count_of(source) < count_of(value));
}

static MlirValue sink_past_call(Compilation *c, MlirOperation op, const Function *function) {
  Access transposition, inverse, followed[MAX_ARITY], ignored;
  int first = 0;
  while (first < arity(function) && (is_table_operand(function, first) ||
                                     !invert(operand(op, first), &transposition, &inverse)))
    first++;
  if (first == arity(function) || is_op(op, "mlgo.canonical_f32"))
    return NO_VALUE;
  for (int i = 0; i < arity(function); i++)
    if (!is_table_operand(function, i) && !can_follow(operand(op, i), &inverse, &followed[i]))
      return NO_VALUE;

  const Values operands = operands_of(c, op);
  for (int i = 0; i < arity(function); i++)
    if (!is_table_operand(function, i))
      operands.items[i] = build_view(c, view_source(operand(op, i), &ignored), &followed[i]);
  return build_view(c, build_call(c, function->name, element_of(result(op)), operands),
                    &transposition);
}

/* A transposition, parted around the dimension that a concat joins along. */
typedef struct {
  Access before, after;
  int64_t length, stride;
} Joint;

/* The same transposition, of a source with another length along the joint. */
static Access with_length(const Joint *joint, int64_t length) {
  Access access = {0};
  for (int side = 0; side < 2; side++) {
    const Access *part = side ? &joint->after : &joint->before;
    for (int d = 0; d < part->rank; d++)
      add_dimension(&access, part->shape[d],
                    part->strides[d] > joint->stride ? part->strides[d] / joint->length * length
                                                     : part->strides[d]);
    if (!side)
      add_dimension(&access, length, joint->stride);
  }
  return access;
}

static bool find_joint(MlirValue part, int64_t outer, Joint *joint) {
  Access access, inverse, row;
  if (!invert(part, &access, &inverse) ||
      !split_access(&access, count_of(part) / outer, 1, &row, &joint->before) || !row.rank)
    return false;
  joint->length = row.shape[0];
  joint->stride = row.strides[0];
  joint->after = (Access){0};
  for (int d = 1; d < row.rank; d++)
    add_dimension(&joint->after, row.shape[d], row.strides[d]);
  return true;
}

static MlirValue sink_past_concat(Compilation *c, MlirOperation op) {
  Joint joint = {.length = 1, .stride = 1};
  int first = 0;
  while (first < operand_count(op) && !find_joint(operand(op, first), get_int(op, "outer"), &joint))
    first++;
  if (first == operand_count(op))
    return NO_VALUE;
  const int64_t slice = count_of(operand(op, first)) / joint.length;
  Values sources = {0};
  for (int i = 0; i < operand_count(op); i++) {
    Access access;
    Scalar splat;
    const MlirValue part = operand(op, i), source = view_source(part, &access);
    const Access expected = with_length(&joint, count_of(part) / slice);
    if (count_of(part) % slice || count_of(source) != count_of(part) ||
        (!get_splat(part, &splat) && !same_access(&access, &expected)))
      return NO_VALUE;
    PUSH(c, sources, source);
  }
  const Access transposition = with_length(&joint, count_of(result(op)) / slice);
  return build_view(c, build_concat(c, slice / joint.stride, sources), &transposition);
}

MlirValue sink_transposition(Compilation *c, MlirOperation op) {
  return function_of(op) ? sink_past_call(c, op, function_of(op)) : sink_past_concat(c, op);
}
