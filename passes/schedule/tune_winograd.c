/* Needs folded IR. Does for Winograd's method what mlgo-tune-layers does for the direct one: packs
   the weights, chooses a band, and fuses the bias, residual and clamp that follow. */
#include "ir/winograd.h"
#include "passes.h"
#include "rewrite/fold/fold.h"
#include "schedule/tune/tune.h"

/* Each band reads all the weights, and is best a whole number of the dense kernel's tiles, which
   have this many rows or one fewer. */
enum { TILE_ROWS = 6, SMALLEST_BAND = 12, LARGEST_BAND = 24 };

static int64_t choose_band(int64_t squares) {
  if (squares <= LARGEST_BAND)
    return squares;
  /* In half rows of a tile: the rows, a little for each band, and more for an uneven one. */
  int64_t best = 0, least = INT64_MAX;
  for (int64_t band = SMALLEST_BAND; band <= LARGEST_BAND; band++) {
    const int64_t unevenness = band % TILE_ROWS == 0 ? 0 : band % (TILE_ROWS - 1) == 0 ? 1 : 3;
    const int64_t cost = mlgo_divide_up(squares, band) * (2 * band + 1 + unevenness);
    if (cost < least) {
      least = cost;
      best = band;
    }
  }
  return best;
}

static MlirValue pack_points(Compilation *c, Layer *layer, int side, MlirValue weights) {
  Layer products = {0};
  Constant matrix;
  Values packed = {0};
  layer->tiling.packed = layer->tiling.narrow = true;
  mlgo_describe_products(layer, side, &products);
  get_constant(weights, &matrix);
  const float *first = matrix.data;
  matrix.count = layer->weight_batch_stride;
  for (int64_t point = 0; point < products.batch; point++) {
    matrix.data = first + (matrix.is_splat ? 0 : point * matrix.count);
    PUSH(c, packed, pack_panels(c, &(Fusion){.layer = products}, &matrix));
  }
  weights = evaluate_value(c, build_concat(c, 1, packed));
  layer->weight_batch_stride = count_of(weights) / products.batch;
  return weights;
}

static void tune(Compilation *c, MlirOperation op) {
  Fusion fusion = {.layer = get_layer(op), .last = op};
  Layer *layer = &fusion.layer;
  const int side = winograd_side(op);
  match_epilogue(c, &fusion);
  move_before(c, fusion.last);
  c->location = mlirOperationGetLocation(op);
  layer->tiling.band = choose_band(mlgo_square_count(layer, side));
  Values operands = {0};
  PUSH(c, operands, operand(op, 0));
  PUSH(c, operands, pack_points(c, layer, side, operand(op, 1)));
  if (layer->epilogue.has_bias)
    PUSH(c, operands, pack_bias(c, &fusion));
  if (layer->epilogue.has_residual)
    PUSH(c, operands, fusion.residual);
  replace_fused(c, op, &fusion, build_winograd(c, layer, side, operands));
}

bool tune_winograd(Compilation *c) {
  const Operations ops = operations_under(c, c->module);
  Operations layers = {0};
  for (size_t i = 0; i < ops.count; i++)
    if (winograd_side(ops.items[i]))
      PUSH(c, layers, ops.items[i]);
  for (size_t i = layers.count; i-- > 0;)
    tune(c, layers.items[i]);
  erase_unused(c);
  return true;
}
