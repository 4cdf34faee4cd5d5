/* Computes an operation whose operands are constants, with the run-time arithmetic. */
#include "rewrite/fold/fold.h"

#include <string.h>

enum { MOST_KERNEL_OPERANDS = 3, SMALL_CONSTANT = 4096, MOST_FOLDED_PRODUCTS = 1 << 24 };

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

/* With a constant size, so that each copy is one move. */
#define COPY_SPACED(size)                                                                          \
  for (int64_t i = 0; i < count; i++)                                                              \
  memcpy(to + i * (size), from + i * step * (size), size)

static void copy_spaced(char *to, const char *from, int64_t count, int64_t step, int size) {
  if (step == 1)
    memcpy(to, from, (size_t)(count * size));
  else if (size == 1)
    COPY_SPACED(1);
  else if (size == 4)
    COPY_SPACED(4);
  else
    COPY_SPACED((size_t)size);
}

/* The elements in order, and not as a splat. */
static const char *spelled_out(Compilation *c, const Known *known) {
  const Access access =
      known->constant.is_splat ? row_access(access_count(&known->access), 0, 1, 0) : known->access;
  const int size = elements[known->constant.element].bytes;
  const char *from = known->constant.data;
  if (access.rank < 1 || is_contiguous(&access))
    return from + access.offset * size;
  const int64_t count = access_count(&access), run = access.shape[access.rank - 1];
  char *data = allocate(c, (size_t)(count * size));
  for (int64_t done = 0; done < count; done += run)
    copy_spaced(data + done * size, from + access_at(&access, done) * size, run,
                access.strides[access.rank - 1], size);
  return data;
}

static MlirValue evaluate_view(Compilation *c, MlirOperation op, bool grow) {
  Known known;
  if (!is_known(result(op), &known))
    return NO_VALUE;
  const int64_t count = count_of(result(op));
  if (is_uniform(&known.access) || known.constant.is_splat)
    return build_splat(c, known.constant.element, count,
                       constant_at(&known.constant, known.access.offset));
  return grow || count <= known.constant.count
             ? build_constant(c, known.constant.element, count, spelled_out(c, &known))
             : NO_VALUE;
}

/* How many elements its operands store, or -1 unless all are known. */
static int64_t stored_in_operands(MlirOperation op) {
  int64_t given = 0;
  Known known;
  for (int i = 0; i < operand_count(op); i++) {
    if (!is_known(operand(op, i), &known))
      return -1;
    given += stored_count(&known);
  }
  return given;
}

static const char *operand_data(Compilation *c, MlirOperation op, int index) {
  Known known;
  is_known(operand(op, index), &known);
  return spelled_out(c, &known);
}

static MlirValue evaluate_concat(Compilation *c, MlirOperation op, bool grow) {
  const int64_t outer = get_int(op, "outer"), given = stored_in_operands(op);
  if (given < 0 || (!grow && count_of(result(op)) > 4 * given + SMALL_CONSTANT))
    return NO_VALUE;
  const int64_t stride = bytes_of(result(op)) / outer;
  char *data = allocate(c, (size_t)bytes_of(result(op)));
  for (int64_t i = 0, column = 0; i < operand_count(op); i++) {
    const char *part = operand_data(c, op, (int)i);
    const int64_t width = bytes_of(operand(op, (int)i)) / outer;
    for (int64_t row = 0; row < outer; row++)
      memcpy(data + row * stride + column, part + row * width, (size_t)width);
    column += width;
  }
  return build_constant(c, element_of(result(op)), count_of(result(op)), data);
}

static MlirValue evaluate_kernel(Compilation *c, MlirOperation op, bool grow) {
  const int64_t given = stored_in_operands(op), count = count_of(result(op));
  if (given < 0 || operand_count(op) > MOST_KERNEL_OPERANDS)
    return NO_VALUE;
  const int64_t window = larger(1, get_int(op, "kernel_h") * get_int(op, "kernel_w"));
  const int64_t depth = is_op(op, "mlgo.conv") ? larger(1, get_int(op, "in_c")) : 1;
  if (!grow &&
      (count > given + SMALL_CONSTANT || count_of(operand(op, 0)) > 4 * given + SMALL_CONSTANT ||
       count > MOST_FOLDED_PRODUCTS / window / depth))
    return NO_VALUE;
  const void *operands[MOST_KERNEL_OPERANDS] = {0};
  for (int i = 0; i < operand_count(op); i++)
    operands[i] = operand_data(c, op, i);
  void *data = allocate(c, (size_t)bytes_of(result(op)));
  return run_kernel(op, operands, data) ? build_constant(c, element_of(result(op)), count, data)
                                        : NO_VALUE;
}

static MlirValue evaluate_function(Compilation *c, MlirOperation op, const Function *function,
                                   bool grow) {
  const int64_t count = count_of(result(op));
  Known known[MAX_ARITY] = {0};
  int64_t largest = 0;
  for (int i = 0; i < arity(function); i++) {
    if (!is_known(operand(op, i), &known[i]))
      return NO_VALUE;
    if (!is_table_operand(function, i) && stored_count(&known[i]) > largest)
      largest = stored_count(&known[i]);
  }
  if ((largest > 1 && count > larger(largest, SMALL_CONSTANT / 16) && !grow) ||
      !can_evaluate(function))
    return NO_VALUE;

  Constant inputs[MAX_ARITY] = {0};
  for (int i = 0; i < arity(function); i++) {
    inputs[i] = known[i].constant;
    if (!inputs[i].is_splat)
      inputs[i].data = spelled_out(c, &known[i]);
  }
  const Element element = element_of(result(op));
  const void *data = evaluate_calls(c, function, inputs, element, largest > 1 ? count : 1).data;
  return largest > 1 ? build_constant(c, element, count, data)
                     : build_splat(c, element, count, load_scalar(element, data, 0));
}

static MlirValue evaluate_anew(Compilation *c, MlirOperation op, bool grow) {
  if (function_of(op))
    return evaluate_function(c, op, function_of(op), grow);
  if (is_op(op, "mlgo.view"))
    return evaluate_view(c, op, grow);
  if (is_op(op, "mlgo.concat"))
    return evaluate_concat(c, op, grow);
  return is_kernel(op) ? evaluate_kernel(c, op, grow) : NO_VALUE;
}

/* Each step of an unrolled recurrent layer has a view of its own of the same weights. */
MlirValue evaluate_operation(Compilation *c, MlirOperation op, bool grow) {
  if (!is_op(op, "mlgo.view") || !is_op(producer(operand(op, 0)), "mlgo.const") ||
      count_of(result(op)) < SMALL_CONSTANT)
    return evaluate_anew(c, op, grow);
  MlirAttribute *known = remember(c, sizeof *known, "view %p %p %p %" PRId64,
                                  constant_identity(operand(op, 0)), get_attribute(op, "shape").ptr,
                                  get_attribute(op, "strides").ptr, get_int(op, "offset"));
  if (known->ptr)
    return rebuild_constant(c, element_of(result(op)), *known);
  const MlirValue value = evaluate_anew(c, op, grow);
  if (value.ptr)
    *known = get_attribute(producer(value), "value");
  return value;
}
