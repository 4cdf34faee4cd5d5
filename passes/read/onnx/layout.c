/* Operators that move elements by rules that are known when the model is read. */
#include "read/onnx/model.h"

static void read_identity(OnnxNode *n) {
  onnx_output(n, 0, required_any(n, 0));
}

static void read_reshape(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  Shape shape = list_of(onnx_input(n, 1), "its shape");
  if (!flag_attribute(n, "allowzero", false))
    for (int d = 0; d < shape.rank; d++)
      if (!shape.sizes[d])
        shape.sizes[d] = dim(x, d);
  onnx_output(n, 0, reshape(x, shape));
}

static void read_flatten(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  const int64_t given = int_attribute(n, "axis", 1);
  const int rank = rank_of(x), axis = given == rank ? rank : checked_axis(n->r, given, rank);
  onnx_output(
      n, 0,
      reshape(x, SHAPE(size_between(&x->shape, 0, axis), size_between(&x->shape, axis, rank))));
}

static void read_squeeze(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  const Integers listed = moved_attribute(n, "axes", 13, 1);
  unsigned axes = axis_set(n->r, listed.items, (int64_t)listed.count, rank_of(x));
  for (int d = 0; !listed.items && d < rank_of(x); d++)
    axes |= (unsigned)(dim(x, d) == 1) << d;
  onnx_output(n, 0, remove_axes(x, axes));
}

static void read_unsqueeze(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  const Integers listed = moved_attribute(n, "axes", 13, 1);
  expect(n->r, listed.items || has_attribute(n, "axes"), "its axes are missing");
  Value y = x;
  const int rank = rank_of(x) + as_shape(n->r, listed.items, listed.count).rank;
  const unsigned axes = axis_set(n->r, listed.items, (int64_t)listed.count, rank);
  for (int d = 0; d < rank; d++)
    if (axes >> d & 1)
      y = insert_axis(y, d);
  onnx_output(n, 0, y);
}

static Value transpose_broadcast(Value x, Shape order) {
  while (x && rank_of(x) < order.rank)
    x = insert_axis(x, 0);
  return x ? transpose(x, order) : NULL;
}

static void read_transpose(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  const Integers perm = ints_attribute(n, "perm");
  Shape order = as_shape(n->r, perm.items, perm.count);
  for (int d = 0; !perm.count && d < rank_of(x); d++)
    append_size(n->r->c, &order, rank_of(x) - 1 - d);
  /* Weights with a scale for each channel stay quantized too. */
  onnx_output(n, 0,
              x->integers
                  ? dequantize(transpose(x->integers, order), transpose_broadcast(x->scale, order),
                               transpose_broadcast(x->integers->zero, order))
                  : transpose(x, order));
}

static void read_expand(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  const Shape shape = list_of(onnx_input(n, 1), "its shape");
  onnx_output(n, 0, broadcast_to(x, broadcast_shapes(n->r, x->shape, shape)));
}

static void read_tile(OnnxNode *n) {
  onnx_output(n, 0, tile(onnx_input(n, 0), list_of(onnx_input(n, 1), "its shape")));
}

static void read_concat(OnnxNode *n) {
  onnx_output(n, 0, concat(onnx_inputs_from(n, 0), required_int(n, "axis")));
}

ValueList split_evenly(Value x, int64_t axis, int64_t size, int64_t count) {
  int64_t *sizes = NEW(x->r->c, int64_t, count);
  for (int64_t i = 0, left = dim(x, axis); i < count; left -= sizes[i++])
    sizes[i] = smaller(size, left);
  return split(x, axis, sizes, count);
}

static void read_split(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  const int64_t axis = int_attribute(n, "axis", 0), count = (int64_t)n->node.output_count;
  const Integers sizes = moved_attribute(n, "split", 13, 1);
  const int64_t parts = sizes.count ? (int64_t)sizes.count : int_attribute(n, "num_outputs", count);
  expect(n->r, parts == count && count, "it has %" PRId64 " outputs for %" PRId64 " parts", count,
         parts);
  expect(n->r, sizes.count || n->opset >= 18 || dim(x, axis) % count == 0,
         "a size of %" PRId64 " does not split into %" PRId64 " equal parts", dim(x, axis), count);
  onnx_outputs(n, sizes.count ? split(x, axis, sizes.items, count)
                              : split_evenly(x, axis, steps_within(dim(x, axis), count), count));
}

Shape listed_axes(Value x, Integers listed) {
  Shape axes = as_shape(x->r, listed.items, listed.count);
  axis_set(x->r, axes.sizes, axes.rank, rank_of(x));
  for (int i = 0; i < axes.rank; i++)
    axes.sizes[i] = checked_axis(x->r, axes.sizes[i], rank_of(x));
  for (int d = 0; !listed.items && d < rank_of(x); d++)
    append_size(x->r->c, &axes, d);
  return axes;
}

static void read_pad(OnnxNode *n) {
  static const PadMode modes[] = {PAD_CONSTANT, PAD_REFLECT, PAD_EDGE, PAD_WRAP};
  const Value x = onnx_input(n, 0);
  const PadMode mode =
      modes[choice_attribute(n, "mode", CHOICES("constant", "reflect", "edge", "wrap"))];
  const Integers pads = moved_attribute(n, "pads", 11, 1);
  const Value filler =
      n->opset < 11 ? scalar_like(x, float_attribute(n, "value", 0)) : optional_input(n, 2);
  const Shape axes = listed_axes(x, integers_input(n, 3, "its input 'axes'"));
  expect(n->r, pads.count == 2 * (size_t)axes.rank, "it has %zu pads for %d axes", pads.count,
         axes.rank);
  int64_t before[MAX_RANK] = {0}, after[MAX_RANK] = {0};
  for (int i = 0; i < axes.rank; i++) {
    before[axes.sizes[i]] = pads.items[i];
    after[axes.sizes[i]] = pads.items[axes.rank + i];
  }
  onnx_output(n, 0, pad(x, before, after, mode, filler && size_of(filler) ? filler : NULL));
}

static void read_center_crop_pad(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  const Shape sizes = list_of(onnx_input(n, 1), "its shape");
  const Shape axes = listed_axes(x, ints_attribute(n, "axes"));
  expect(n->r, sizes.rank == axes.rank, "it has %d sizes for %d axes", sizes.rank, axes.rank);
  shape_count(n->r->c, &sizes);
  int64_t before[MAX_RANK] = {0}, after[MAX_RANK] = {0};
  for (int i = 0; i < axes.rank; i++) {
    const int64_t axis = axes.sizes[i], growth = sizes.sizes[i] - dim(x, axis);
    before[axis] = growth / 2;
    after[axis] = growth - growth / 2;
  }
  onnx_output(n, 0, pad(x, before, after, PAD_CONSTANT, NULL));
}

enum { TO_SPACE, TO_DEPTH };

static void read_blocks(OnnxNode *n) {
  const Value x = onnx_input(n, 0);
  const int64_t block = required_int(n, "blocksize");
  const bool channels_first = choice_attribute(n, "mode", CHOICES("DCR", "CRD"));
  expect(n->r, rank_of(x) == 4, "its input must have rank 4");
  expect(n->r, block > 0 && block <= MAX_TENSOR_ELEMENTS / block,
         "its blocksize, %" PRId64 ", is out of range", block);
  const int64_t batch = dim(x, 0), channels = dim(x, 1), height = dim(x, 2), width = dim(x, 3);
  if (n->row->variant == TO_DEPTH) {
    const Value y = reshape(x, SHAPE(batch, channels, height / block, block, width / block, block));
    const Shape order = channels_first ? SHAPE(0, 1, 3, 5, 2, 4) : SHAPE(0, 3, 5, 1, 2, 4);
    const Shape shape = SHAPE(batch, channels * block * block, height / block, width / block);
    onnx_output(n, 0, reshape(transpose(y, order), shape));
    return;
  }
  const int64_t left = channels / (block * block);
  const Value y = reshape(x, channels_first ? SHAPE(batch, left, block, block, height, width)
                                            : SHAPE(batch, block, block, left, height, width));
  const Shape order = channels_first ? SHAPE(0, 1, 4, 2, 5, 3) : SHAPE(0, 3, 4, 1, 5, 2);
  onnx_output(n, 0,
              reshape(transpose(y, order), SHAPE(batch, left, height * block, width * block)));
}

const OnnxOperator onnx_layout[] = {
    {"CenterCropPad", 18, read_center_crop_pad, 0, 0},
    {"Concat", 4, read_concat, 0, 0},
    {"DepthToSpace", 1, read_blocks, TO_SPACE, KEEPS_QUANTIZATION},
    {"Expand", 8, read_expand, 0, KEEPS_QUANTIZATION},
    {"Flatten", 1, read_flatten, 0, KEEPS_QUANTIZATION},
    {"Identity", 1, read_identity, 0, 0},
    {"Pad", 2, read_pad, 0, 0},
    {"Reshape", 5, read_reshape, 0, KEEPS_QUANTIZATION},
    {"Slice", 1, read_onnx_slice, 0, KEEPS_QUANTIZATION},
    {"SpaceToDepth", 1, read_blocks, TO_DEPTH, KEEPS_QUANTIZATION},
    {"Split", 2, read_split, 0, KEEPS_QUANTIZATION},
    {"Squeeze", 1, read_squeeze, 0, KEEPS_QUANTIZATION},
    {"Tile", 6, read_tile, 0, KEEPS_QUANTIZATION},
    {"Transpose", 1, read_transpose, 0, KEEPS_QUANTIZATION},
    {"Unsqueeze", 1, read_unsqueeze, 0, KEEPS_QUANTIZATION},
    {0},
};
