/* Operators that move elements by a tensor of indices. */
#include "read/onnx/model.h"

static void read_gather(OnnxNode *n) {
  onnx_output(n, 0, gather(onnx_input(n, 0), onnx_input(n, 1), int_attribute(n, "axis", 0), 0));
}

static void read_gather_elements(OnnxNode *n) {
  const int64_t axis = int_attribute(n, "axis", 0);
  onnx_output(n, 0, gather_elements(onnx_input(n, 0), onnx_input(n, 1), axis));
}

static void read_gather_nd(OnnxNode *n) {
  const int64_t batch_rank = int_attribute(n, "batch_dims", 0);
  expect(n->r, batch_rank >= 0 && batch_rank < MAX_RANK, "its batch_dims is out of range");
  onnx_output(n, 0, gather_nd(onnx_input(n, 0), onnx_input(n, 1), (int)batch_rank));
}

enum { BY_ELEMENT, BY_SLICE };

static Value scatter(OnnxNode *n, Value x, Value updates, Combiner combiner) {
  const Value indices = onnx_input(n, 1);
  return n->row->variant == BY_SLICE
             ? scatter_nd(x, indices, updates, combiner)
             : scatter_elements(x, indices, updates, int_attribute(n, "axis", 0), combiner);
}

/* An element's own value counts too, and integers round down. */
static Value scatter_mean(OnnxNode *n, Value x, Value updates) {
  const Element wide = x->element == F64 || x->element == U64 ? x->element
                       : is_float(x)                          ? F32
                                                              : I64;
  const Value sums = scatter(n, cast(x, wide), cast(updates, wide), SUM);
  const Value counts =
      scatter(n, filled(n->r, wide, x->shape, 1), filled(n->r, wide, updates->shape, 1), SUM);
  return cast(binary(is_float(x) ? DIVIDE : FLOOR_DIVIDE, sums, counts), x->element);
}

static void read_scatter(OnnxNode *n) {
  static const Combiner combiners[] = {LAST, SUM, PRODUCT, LARGEST, SMALLEST, MEAN};
  const Value x = onnx_input(n, 0), updates = onnx_input(n, 2);
  const Combiner combiner = combiners[choice_attribute(
      n, "reduction", CHOICES("none", "add", "mul", "max", "min", "mean"))];
  onnx_output(n, 0,
              combiner == MEAN ? scatter_mean(n, x, updates) : scatter(n, x, updates, combiner));
}

static void read_tensor_scatter(OnnxNode *n) {
  const Value cache = onnx_input(n, 0), update = onnx_input(n, 1);
  Value starts = optional_input(n, 2);
  const int axis = checked_axis(n->r, int_attribute(n, "axis", -2), rank_of(cache));
  expect(n->r, axis > 0, "its axis cannot be the batch");
  Value positions = iota(n->r, I64, dim(update, axis), axis, rank_of(cache));
  if (starts) {
    while (rank_of(starts) < rank_of(cache))
      starts = insert_axis(starts, -1);
    positions = add(positions, starts);
  }
  if (choice_attribute(n, "mode", CHOICES("linear", "circular")))
    positions = with_scalar(MODULO, positions, (double)dim(cache, axis));
  positions = broadcast_to(positions, update->shape);
  onnx_output(n, 0, scatter_elements(cache, positions, update, axis, LAST));
}

static void read_one_hot(OnnxNode *n) {
  Value indices = cast(onnx_input(n, 0), I64);
  const int64_t depth = integer_of(cast(onnx_input(n, 1), I64), "its depth");
  const Value values = flatten(onnx_input(n, 2));
  expect(n->r, size_of(values) == 2, "it needs two values, for off and for on");
  if (n->opset >= 11)
    indices = where(with_scalar(LESS, indices, 0), add(indices, integer_scalar(n->r, I64, depth)),
                    indices);
  const Value is_hot = one_hot(indices, depth, int_attribute(n, "axis", -1));
  onnx_output(n, 0, where(is_hot, slice(values, 0, 1, 1, 1), slice(values, 0, 0, 1, 1)));
}

static void read_reverse_sequence(OnnxNode *n) {
  onnx_output(n, 0,
              reverse_sequences(onnx_input(n, 0), onnx_input(n, 1),
                                int_attribute(n, "time_axis", 0),
                                int_attribute(n, "batch_axis", 1)));
}

/* The flat positions of the elements that are not zero. */
static Integers nonzero_positions(Value x) {
  expect(
      x->r, x->is_constant,
      "the shape of its result depends on the data, and mlgoc fixes every shape; mask with Where "
      "instead, or stop before it with --output-tensor");
  const int64_t *is_set = integers_of(cast(x, I1), "its shape");
  Integers positions = {0};
  for (int64_t i = 0; i < size_of(x); i++)
    if (is_set[i])
      PUSH(x->r->c, positions, i);
  return positions;
}

static void read_compress(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  const Integers kept = nonzero_positions(onnx_input(n, 1));
  onnx_output(n, 0,
              pick(has_attribute(n, "axis") ? x : flatten(x), int_attribute(n, "axis", 0),
                   kept.items, (int64_t)kept.count));
}

static void read_non_zero(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  const Integers positions = nonzero_positions(x);
  const Shape shape = SHAPE(rank_of(x), (int64_t)positions.count);
  int64_t *coordinates = NEW(n->r->c, int64_t, shape_count(n->r->c, &shape)), *next = coordinates;
  for (int d = 0; d < rank_of(x); d++)
    for (size_t i = 0; i < positions.count; i++)
      *next++ = positions.items[i] / stride_of(&x->shape, d) % dim(x, d);
  onnx_output(n, 0, constant_integers(n->r, I64, shape, coordinates));
}

const OnnxOperator onnx_indexing[] = {
    {"Compress", 9, read_compress, 0, KEEPS_QUANTIZATION},
    {"Gather", 1, read_gather, 0, KEEPS_QUANTIZATION},
    {"GatherElements", 11, read_gather_elements, 0, KEEPS_QUANTIZATION},
    {"GatherND", 11, read_gather_nd, 0, KEEPS_QUANTIZATION},
    {"NonZero", 9, read_non_zero, 0, 0},
    {"OneHot", 9, read_one_hot, 0, 0},
    {"ReverseSequence", 10, read_reverse_sequence, 0, KEEPS_QUANTIZATION},
    {"Scatter", 9, read_scatter, BY_ELEMENT, 0},
    {"ScatterElements", 11, read_scatter, BY_ELEMENT, 0},
    {"ScatterND", 11, read_scatter, BY_SLICE, 0},
    {"TensorScatter", 24, read_tensor_scatter, 0, 0},
    {0},
};
