/* Operators that move elements about. */
#include "read/tflite/tflite.h"

#include <math.h>

Value read_transpose(Op *op) {
  Shape order = list_of(value_in(op, 1), "its permutation");
  for (int d = 0; d < order.rank; d++)
    order.sizes[d] = checked_axis(op->r, order.sizes[d], order.rank);
  return transpose(value_in(op, 0), order);
}

/* Only ui8 may differ from the output in scale or zero point. */
static Value as_output(const Op *op, const Tensor *x) {
  const Tensor *y = out(op);
  if (!is_quantized(x) || !is_quantized(y) || (x->scale == y->scale && x->zero == y->zero))
    return x->value;
  expect(op->r, x->element == U8, "'%s' must have the output's scale and zero point", x->name);
  const float factor = quantized(op, x)->scale * (1 / quantized(op, y)->scale);
  int64_t table[256];
  for (int i = 0; i < 256; i++) {
    const float steps = roundf((float)i * factor + (float)-x->zero * factor);
    table[i] = (int64_t)fminf(fmaxf(steps + (float)y->zero, 0), 255);
  }
  return map_bytes(x->value, U8, table);
}

static ValueList joined_inputs(const Op *op) {
  ValueList parts = {0};
  for (size_t i = 0; i == 0 || i < op->inputs.count; i++)
    PUSH(op->r->c, parts, as_output(op, in(op, i)));
  return parts;
}

Value read_concatenation(Op *op) {
  return clamp_to(op, fused_activation(op), concat(joined_inputs(op), option(op, "axis")));
}

static void expect_count(Op *op, const char *name, size_t count) {
  expect(op->r, count && option(op, name) == (int64_t)count,
         "its option %s does not match its tensors", name);
}

Value read_pack(Op *op) {
  expect_count(op, "values_count", op->inputs.count);
  return stack(joined_inputs(op), option(op, "axis"));
}

static ValueList split_evenly(const Op *op, Value x, int64_t axis) {
  const int64_t count = (int64_t)op->outputs.count;
  int64_t *sizes = NEW(op->r->c, int64_t, count);
  for (int64_t i = 0; i < count; i++)
    sizes[i] = dim(x, axis) / count;
  return split(x, axis, sizes, count);
}

Value read_unpack(Op *op) {
  const int axis = checked_axis(op->r, option(op, "axis"), rank_of(value_in(op, 0)));
  expect_count(op, "num", op->outputs.count);
  const ValueList parts = split_evenly(op, value_in(op, 0), axis);
  for (size_t i = 0; i < parts.count; i++)
    parts.items[i] = remove_axes(parts.items[i], 1U << axis);
  return give(op, parts);
}

Value read_split(Op *op) {
  expect_count(op, "num_splits", op->outputs.count);
  return give(op, split_evenly(op, value_in(op, 1), integer_of(value_in(op, 0), "its axis")));
}

/* One size may be -1. */
Value read_split_v(Op *op) {
  const int64_t axis = integer_of(value_in(op, 2), "its axis"), count = size_of(value_in(op, 1));
  const int64_t *given = integers_of(value_in(op, 1), "its list of sizes");
  expect_count(op, "num_splits", op->outputs.count);
  int64_t *sizes = NEW(op->r->c, int64_t, count), rest = dim(value_in(op, 0), axis);
  for (int64_t i = 0; i < count; i++)
    rest -= smaller(larger(given[i], 0), INT32_MAX);
  for (int64_t i = 0; i < count; i++)
    sizes[i] = given[i] == -1 ? rest : given[i];
  return give(op, split(value_in(op, 0), axis, sizes, count));
}

Value read_tile(Op *op) {
  return tile(value_in(op, 0), list_of(value_in(op, 1), "its list of multiples"));
}

Value read_reverse(Op *op) {
  Value x = value_in(op, 0);
  const Shape listed = list_of(value_in(op, 1), "its axes");
  const unsigned axes = axis_set(op->r, listed.sizes, listed.rank, rank_of(x));
  for (int d = 0; d < rank_of(x); d++)
    if (axes >> d & 1)
      x = reverse(x, d);
  return x;
}

typedef struct {
  int64_t before[MAX_RANK], after[MAX_RANK];
} Margins;

/* `pairs` has a row for each of `count` axes, from `first` on. */
static Margins margins_of(Value pairs, int first, int count) {
  const Shape amounts = list_of(flatten(pairs), "its padding");
  expect(pairs->r, amounts.rank == 2 * count, "its padding must have %d pairs", count);
  Margins margins = {0};
  for (int i = 0; i < amounts.rank; i++) {
    expect(pairs->r, amounts.sizes[i] >= 0, "its padding is negative");
    (i % 2 ? margins.after : margins.before)[first + i / 2] = amounts.sizes[i];
  }
  return margins;
}

static Value padded(const Op *op, Margins margins, Value filler) {
  const Value x = value_in(op, 0);
  return pad(x, margins.before, margins.after, PAD_CONSTANT,
             filler ? filler : scalar_like(x, is_quantized(out(op)) ? (double)out(op)->zero : 0));
}

Value read_pad(Op *op) {
  return padded(op, margins_of(value_in(op, 1), 0, rank_of(value_in(op, 0))),
                optional_value(op, 2));
}

Value read_mirror_pad(Op *op) {
  const Margins margins = margins_of(value_in(op, 1), 0, rank_of(value_in(op, 0)));
  const int64_t mode = option(op, "mode");
  expect(op->r, mode == 0 || mode == 1, "its mode is neither REFLECT nor SYMMETRIC");
  return pad(value_in(op, 0), margins.before, margins.after, mode ? PAD_SYMMETRIC : PAD_REFLECT,
             NULL);
}

static int64_t quotient(const Op *op, int64_t size, int64_t block) {
  expect(op->r, block > 0 && block < 1 << 15 && size % block == 0,
         "its block size, %" PRId64 ", does not divide %" PRId64, block, size);
  return size / block;
}

Value read_space_to_depth(Op *op) {
  const Value x = ranked_value(op, 0, 4);
  const int64_t block = option(op, "block_size"), batch = dim(x, 0), depth = dim(x, 3);
  const int64_t height = quotient(op, dim(x, 1), block), width = quotient(op, dim(x, 2), block);
  const Value blocks = reshape(x, SHAPE(batch, height, block, width, block * depth));
  return reshape(move_axis(blocks, 2, 3), SHAPE(batch, height, width, block * block * depth));
}

Value read_depth_to_space(Op *op) {
  const Value x = ranked_value(op, 0, 4);
  const int64_t block = option(op, "block_size"), batch = dim(x, 0);
  const int64_t depth = quotient(op, quotient(op, dim(x, 3), block), block);
  const Value blocks = reshape(x, SHAPE(batch, dim(x, 1), dim(x, 2), block, block * depth));
  return reshape(move_axis(blocks, 3, 2),
                 SHAPE(batch, dim(x, 1) * block, dim(x, 2) * block, depth));
}

/* With one spatial axis, a second of size 1 is implied. */
static Shape block_shape(const Op *op) {
  Shape block = list_of(value_in(op, 1), "its block's shape");
  expect(op->r, (block.rank == 1 || block.rank == 2) && rank_of(value_in(op, 0)) == block.rank + 2,
         "it needs one or two spatial axes, and a block size for each");
  if (block.rank == 1)
    block.sizes[1] = 1;
  return block;
}

Value read_space_to_batch(Op *op) {
  const Shape block = block_shape(op);
  Value x = padded(op, margins_of(value_in(op, 2), 1, block.rank), NULL);
  x = block.rank == 1 ? insert_axis(x, 2) : x;
  const int64_t down = block.sizes[0], across = block.sizes[1];
  const int64_t height = quotient(op, dim(x, 1), down), width = quotient(op, dim(x, 2), across);
  const Value blocks = reshape(x, SHAPE(dim(x, 0), height, down, width, across, dim(x, 3)));
  const Value y = reshape(transpose(blocks, SHAPE(2, 4, 0, 1, 3, 5)),
                          SHAPE(down * across * dim(x, 0), height, width, dim(x, 3)));
  return remove_axes(y, block.rank == 1 ? 4 : 0);
}

Value read_batch_to_space(Op *op) {
  const Shape block = block_shape(op);
  const Value x = block.rank == 1 ? insert_axis(value_in(op, 0), 2) : value_in(op, 0);
  const int64_t down = block.sizes[0], across = block.sizes[1];
  const int64_t batch = quotient(op, quotient(op, dim(x, 0), down), across);
  const Value blocks = reshape(x, SHAPE(down, across, batch, dim(x, 1), dim(x, 2), dim(x, 3)));
  Value y = reshape(transpose(blocks, SHAPE(2, 3, 0, 4, 1, 5)),
                    SHAPE(batch, dim(x, 1) * down, dim(x, 2) * across, dim(x, 3)));
  const Margins crops = margins_of(value_in(op, 2), 1, block.rank);
  for (int d = 1; d <= block.rank; d++) {
    expect(op->r, crops.before[d] <= dim(y, d), "it crops more than there is");
    y = slice(y, d, crops.before[d], dim(y, d) - crops.before[d] - crops.after[d], 1);
  }
  return remove_axes(y, block.rank == 1 ? 4 : 0);
}
