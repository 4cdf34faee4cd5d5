/* Plans a layer for the compact kernels, whose weights lie in rows. */
#include "schedule/tune/tune.h"

enum { BAND_BYTES = 1536, FEWEST_GROUPED_PIXELS = 3, PIECE_BYTES = 512, FEWEST_NIBBLES = 512 };

/* With fewer, the code that widens them would take what is saved. */
static bool are_nibbles(const Layer *layer, MlirValue value) {
  Constant weights;
  if (layer->type != I8 || layer->depthwise || !get_constant(value, &weights) || weights.is_splat ||
      weights.count < FEWEST_NIBBLES)
    return false;
  for (int64_t i = 0; i < weights.count; i++)
    if (constant_at(&weights, i).i < -8 || constant_at(&weights, i).i > 7)
      return false;
  return true;
}

/* A long row of a dense layer is cut where that halves its workspace. */
static void choose_group(Layer *layer) {
  layer->tiling.band =
      layer->out_h * layer->out_w >= FEWEST_GROUPED_PIXELS ? mlgo_largest_group : 1;
  Layer cut = *layer;
  cut.tiling.piece = PIECE_BYTES;
  if (layer->type == I8 && layer->tiling.band == 1 && is_pointwise(layer) &&
      2 * mlgo_staging_bytes(&cut) < 3 * layer->in_c)
    *layer = cut;
}

static void choose_layout(Compilation *c, const Machine *machine, Fusion *fusion) {
  Layer *layer = &fusion->layer;
  if (layer->type == F32 && layer->tiling.packed) {
    fusion->stored = find_stored_floats(c, layer, operand(fusion->last, 1));
    layer->weight_type = fusion->stored->element;
  }
  layer->tiling.granule = mlgo_block_for(machine->lanes);
  layer->tiling.abreast = 1;
  const bool has_two_vectors = layer->type == F32 && !layer->depthwise && machine->lanes > 4;
  layer->tiling.ragged = layer->out_c % (layer->tiling.granule << has_two_vectors) != 0;
  layer->tiling.nibbles = are_nibbles(layer, operand(fusion->last, 1));
  if (!layer->depthwise)
    choose_group(layer);
}

static bool has_rows_by_channel(const Layer *layer) {
  return layer->type == I8 && !layer->depthwise;
}

static bool rows_are_splat(const Layer *layer) {
  return !has_rows_by_channel(layer) || tap_count(layer) % 4 == 0;
}

/* As mlgo_widen_nibbles reads them, a piece of a row at a time. */
static void pack_nibbles(const Layer *layer, const Constant *weights, uint8_t *data) {
  const int64_t depth = tap_count(layer), piece = layer->tiling.piece ? layer->tiling.piece : depth;
  for (int64_t i = 0; i < weights->count; i++) {
    const int64_t tap = i / layer->out_c, start = tap / piece * piece;
    const int64_t half = mlgo_nibble_bytes(smaller(piece, depth - start));
    data[i % layer->out_c * mlgo_nibble_bytes(depth) + start / 2 + (tap - start) % half] |=
        (uint8_t)((constant_at(weights, i).i + 8) << (tap - start) / half * 4);
  }
}

/* A convolution may read the rest of a vector past the last weight. */
static MlirValue pack_rows(Compilation *c, const Fusion *fusion, const Constant *weights) {
  const Layer *layer = &fusion->layer;
  const Element element = layer->weight_type;
  const int64_t row = layer->tiling.nibbles        ? mlgo_nibble_bytes(tap_count(layer))
                      : has_rows_by_channel(layer) ? mlgo_round_up(tap_count(layer), 4)
                                                   : tap_count(layer);
  const int64_t slack = layer->depthwise || layer->tiling.granule == mlgo_block_for(1)
                            ? 0
                            : 4 * layer->tiling.granule / elements[layer->type].bytes;
  const int64_t count = row * layer->out_c + slack;
  if (weights->is_splat && rows_are_splat(layer))
    return build_splat(c, element, count, constant_at(weights, 0));
  char *data = allocate(c, (size_t)(count * elements[element].bytes));
  if (layer->tiling.nibbles)
    pack_nibbles(layer, weights, (uint8_t *)data);
  for (int64_t i = 0; i < weights->count && !layer->tiling.nibbles; i++)
    store_scalar(element, data,
                 has_rows_by_channel(layer) ? i % layer->out_c * row + i / layer->out_c : i,
                 as_stored(fusion->stored, constant_at(weights, i), i % layer->out_c));
  return build_constant(c, element, count, data);
}

static int64_t choose_workspace(Compilation *c, Layer *layer, MlirValue packed) {
  (void)c, (void)packed;
  /* Widened rows, one for each lane, with slack for a vector. */
  const int64_t lanes = layer->tiling.granule == mlgo_block_for(1) ? 1 : layer->tiling.granule;
  if (!layer->depthwise)
    return mlgo_staging_bytes(layer) +
           (layer->tiling.nibbles ? lanes * (mlgo_window_bytes(layer) + 4) : 0);
  const int64_t cell = layer->tiling.granule * (layer->type == F32 ? 4 : 2);
  const int64_t line = mlgo_window_span_w(layer) * cell;
  const int64_t spare_lines = larger(0, BAND_BYTES / line - mlgo_window_span_h(layer, 1));
  layer->tiling.band = smaller(layer->out_h, 1 + spare_lines / layer->stride_h);
  return tap_count(layer) * cell + mlgo_window_span_h(layer, layer->tiling.band) * line;
}

static const char *kernel(const Layer *layer) {
  return layer->depthwise ? "mlgo.compact_depthwise" : "mlgo.compact_conv";
}

/* Both kernels copy input to the workspace before they write what could lie over it. */
static bool can_overwrite_input(const Layer *layer) {
  if (layer->out_type != layer->type || layer->in_c != layer->out_c)
    return false;
  return is_pointwise(layer) || (layer->depthwise && layer->stride_h * layer->stride_w == 1 &&
                                 layer->in_h == layer->out_h && layer->in_w == layer->out_w &&
                                 layer->pad_top < mlgo_window_span_h(layer, 1));
}

const Kernels compact_kernels = {choose_layout,    pack_rows, rows_are_splat,
                                 choose_workspace, kernel,    can_overwrite_input};
