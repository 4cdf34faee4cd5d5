/* Needs folded IR. Lets convolutions absorb the pads and crops before them. */
#include "ir/winograd.h"
#include "passes.h"

static bool is_padding(const Layer *layer, MlirValue part) {
  Scalar value;
  return get_splat(part, &value) && (layer->type == F32 ? value.f == 0 : value.i == layer->in_zero);
}

static bool absorb_padding(Layer *layer, MlirValue *input) {
  const MlirOperation concat = producer(*input);
  if (!is_op(concat, "mlgo.concat"))
    return false;
  const int64_t outer = get_int(concat, "outer");
  const bool of_rows = outer == layer->batch && layer->in_h > 1;
  if (!of_rows && outer != layer->batch * layer->in_h)
    return false;
  const int64_t unit = outer * layer->in_c * (of_rows ? layer->in_w : 1);
  const int inside = is_padding(layer, operand(concat, 0)), count = operand_count(concat);
  if (count > inside + 2 || (count == inside + 2 && !is_padding(layer, operand(concat, count - 1))))
    return false;
  const int64_t before = inside ? count_of(operand(concat, 0)) : 0;
  if (before % unit || count_of(operand(concat, inside)) % unit)
    return false;
  *input = operand(concat, inside);
  *(of_rows ? &layer->pad_top : &layer->pad_left) += before / unit;
  *(of_rows ? &layer->in_h : &layer->in_w) = count_of(*input) / unit;
  return true;
}

/* Converters crop the rows and columns that a strided window never reaches. */
static bool absorb_crop(Layer *layer, MlirValue *input) {
  Access access;
  const MlirValue source = view_source(*input, &access);
  if (source.ptr == input->ptr || access.offset ||
      mlgo_window_span_w(layer) > layer->pad_left + layer->in_w ||
      mlgo_window_span_h(layer, layer->out_h) > layer->pad_top + layer->in_h)
    return false;
  Access row, rows, image, images;
  if (!split_access(&access, layer->in_w * layer->in_c, 1, &row, &rows) || !is_contiguous(&row) ||
      !split_access(&rows, layer->in_h, 1, &image, &images) || image.rank != 1 || images.rank > 1)
    return false;
  const int64_t row_size = image.strides[0], image_size = count_of(source) / layer->batch;
  if (row_size < layer->in_w * layer->in_c || row_size % layer->in_c || image_size % row_size ||
      image_size < layer->in_h * row_size || (images.rank && images.strides[0] != image_size))
    return false;
  layer->in_w = row_size / layer->in_c;
  layer->in_h = image_size / row_size;
  *input = source;
  return true;
}

bool simplify_windows(Compilation *c) {
  const Operations ops = operations_under(c, c->module);
  for (size_t i = 0; i < ops.count; i++) {
    const MlirOperation op = ops.items[i];
    const int side = winograd_side(op);
    if (!is_op(op, "mlgo.conv") && !side)
      continue;
    Layer layer = get_layer(op);
    MlirValue input = operand(op, 0);
    const MlirValue weights = operand(op, 1);
    if (layer.upsample_h > 1 || layer.upsample_w > 1 || !count_of(input))
      continue;
    move_before(c, op);
    while (!is_pointwise(&layer) &&
           (absorb_crop(&layer, &input) ||
            (is_finite_constant(c, weights) && absorb_padding(&layer, &input))))
      continue;
    if (input.ptr != operand(op, 0).ptr)
      replace(op, side ? build_winograd(c, &layer, side, VALUES(input, weights))
                       : build_conv(c, layer, input, weights));
  }
  erase_unused(c);
  return true;
}
