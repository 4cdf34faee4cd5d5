/* Operators that combine or rank the elements along axes. */
#include "read/onnx/model.h"

#include <float.h>
#include <math.h>
#include <string.h>

typedef struct {
  Value x;
  unsigned axes;
  bool keep_axes;
} Reduction;

static Reduction reduction_of(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  const bool is_sum = !strcmp(n->row->name, "ReduceSum");
  const Integers listed = moved_attribute(n, "axes", is_sum ? 13 : 18, 1);
  const unsigned unlisted = flag_attribute(n, "noop_with_empty_axes", false) ? 0 : all_axes(x);
  return (Reduction){
      x, listed.count ? axis_set(n->r, listed.items, (int64_t)listed.count, rank_of(x)) : unlisted,
      flag_attribute(n, "keepdims", true)};
}

static Value sum(Reduction over, Value terms) {
  return reduce(SUM, terms, over.axes, over.keep_axes);
}

static void read_reduce(OnnxNode *n) {
  const Reduction over = reduction_of(n);
  Combiner combiner = n->row->variant;
  if (over.x->element == I1 && (combiner == LARGEST || combiner == SMALLEST))
    combiner = combiner == LARGEST ? ANY : ALL;
  onnx_output(n, 0, reduce(combiner, over.x, over.axes, over.keep_axes));
}

static void read_l1(OnnxNode *n) {
  const Reduction over = reduction_of(n);
  onnx_output(n, 0, sum(over, unary(ABS, over.x)));
}

enum { SQUARED, ROOTED };

static void read_l2(OnnxNode *n) {
  const Reduction over = reduction_of(n);
  const Value squares = sum(over, multiply(over.x, over.x));
  onnx_output(n, 0, n->row->variant == ROOTED ? unary(SQRT, squares) : squares);
}

static void read_log_sum(OnnxNode *n) {
  const Reduction over = reduction_of(n);
  onnx_output(n, 0, unary(LOG, sum(over, over.x)));
}

/* Taking the largest term out keeps the sum in range. An infinite one would leave NaN. */
static void read_log_sum_exp(OnnxNode *n) {
  const Reduction over = reduction_of(n);
  const Value shift = clamp(reduce(LARGEST, over.x, over.axes, true), -FLT_MAX, FLT_MAX);
  const Value rest = unary(LOG, sum(over, unary(EXP, subtract(over.x, shift))));
  onnx_output(n, 0, add(rest, over.keep_axes ? shift : remove_axes(shift, over.axes)));
}

static void read_arg_extreme(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  const int axis = checked_axis(n->r, int_attribute(n, "axis", 0), rank_of(x));
  const bool is_last = flag_attribute(n, "select_last_index", false);
  Value index = index_of(n->row->variant, is_last ? reverse(x, axis) : x, axis);
  if (is_last)
    index = subtract(integer_scalar(n->r, I32, dim(x, axis) - 1), index);
  index = cast(index, I64);
  onnx_output(n, 0, flag_attribute(n, "keepdims", true) ? insert_axis(index, axis) : index);
}

static void read_top_k(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  const int64_t axis = int_attribute(n, "axis", -1);
  const int64_t k = n->opset < 10 ? required_int(n, "k") : integer_of(onnx_input(n, 1), "its k");
  skip_attribute(n, "sorted"); /* any order will do for one that is not */
  const Value indices =
      top_indices(flag_attribute(n, "largest", true) ? LARGEST : SMALLEST, x, axis, k);
  onnx_output(n, 0, gather_elements(x, indices, axis));
  onnx_output(n, 1, cast(indices, I64));
}

static void read_cumulative(OnnxNode *n) {
  onnx_output(
      n, 0,
      accumulate(n->row->variant, onnx_input(n, 0), integer_of(onnx_input(n, 1), "its axis"),
                 flag_attribute(n, "exclusive", false), flag_attribute(n, "reverse", false)));
}

/* e^(x - largest), which is 1 where both are the same infinity. */
static Value relative_exp(Value x, Value largest) {
  return where(binary(EQUAL, x, largest), scalar_like(x, 1), unary(EXP, subtract(x, largest)));
}

/* Carries the largest element so far, and the sum relative to that. */
static ValueList log_sum_step(void *context, ValueList arguments) {
  Reader *r = context;
  const Value before = arguments.items[0], x = arguments.items[2];
  const Value largest = binary(MAXIMUM, before, x);
  const Value total =
      add(multiply(arguments.items[1], relative_exp(before, largest)), relative_exp(x, largest));
  ValueList results = {0};
  PUSH(r->c, results, largest);
  PUSH(r->c, results, total);
  PUSH(r->c, results, add(largest, unary(LOG, total)));
  return results;
}

static void read_log_cum_sum_exp(OnnxNode *n) {
  const int64_t axis = int_attribute(n, "axis", 0);
  const Value x = move_axis(onnx_input(n, 0), axis, 0);
  const Shape step = as_shape(n->r, x->shape.sizes + 1, (size_t)rank_of(x) - 1);
  const Value none = filled(n->r, x->element, step, -INFINITY),
              zero = filled(n->r, x->element, step, 0);
  const ValueList results =
      scan(n->r, dim(x, 0), false, VALUE_LIST(none, zero), VALUE_LIST(x), log_sum_step, n->r);
  onnx_output(n, 0, move_axis(results.items[2], 0, axis));
}

const OnnxOperator onnx_reductions[] = {
    {"ArgMax", 1, read_arg_extreme, LARGEST, IN_F32},
    {"ArgMin", 1, read_arg_extreme, SMALLEST, IN_F32},
    {"CumProd", 26, read_cumulative, PRODUCT, IN_F32},
    {"CumSum", 11, read_cumulative, SUM, IN_F32},
    {"LogCumSumExp", 29, read_log_cum_sum_exp, 0, IN_F32},
    {"ReduceL1", 1, read_l1, 0, IN_F32},
    {"ReduceL2", 1, read_l2, ROOTED, IN_F32},
    {"ReduceLogSum", 1, read_log_sum, 0, IN_F32},
    {"ReduceLogSumExp", 1, read_log_sum_exp, 0, IN_F32},
    {"ReduceMax", 1, read_reduce, LARGEST, IN_F32},
    {"ReduceMean", 1, read_reduce, MEAN, IN_F32},
    {"ReduceMin", 1, read_reduce, SMALLEST, IN_F32},
    {"ReduceProd", 1, read_reduce, PRODUCT, IN_F32},
    {"ReduceSum", 1, read_reduce, SUM, IN_F32},
    {"ReduceSumSquare", 1, read_l2, SQUARED, IN_F32},
    {"TopK", 1, read_top_k, 0, IN_F32},
    {0},
};
