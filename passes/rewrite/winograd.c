/* Needs imported IR. Gives 3x3 float convolutions to Winograd's method, where that is much less
   work. It rounds differently, so the choice depends on the layer's shape and weights alone, and
   is made before any pass that can be disabled. */
#include "ir/winograd.h"
#include "passes.h"
#include "rewrite/fold/fold.h"

#include <math.h>

/* With fewer channels, sums are too short for TOSA to allow the method's errors. */
enum { FEWEST_CHANNELS = 8, MOST_WEIGHTS = 1 << 22, MOST_CACHED_WEIGHTS = 1 << 20 };

/* Squares of six have five times the error, and each of their weights must serve many of them. */
enum { FEWEST_CHANNELS_BY_6 = 32, FEWEST_SQUARES_BY_6 = 48 };

/* In multiply-adds: to transform one point of one channel, and to fetch a weight. */
enum { POINT_COST = 5, CACHED_WEIGHT_COST = 3, UNCACHED_WEIGHT_COST = 12 };

static double cost_of_products(const Layer *layer, int64_t matrices, int64_t rows) {
  const int64_t weights = matrices * layer->in_c * layer->out_c;
  return (double)weights * (double)larger(rows, weights > MOST_CACHED_WEIGHTS ? UNCACHED_WEIGHT_COST
                                                                              : CACHED_WEIGHT_COST);
}

static double cost_of_side(const Layer *layer, int side) {
  const int64_t points = (int64_t)(side + 2) * (side + 2), squares = mlgo_square_count(layer, side);
  return cost_of_products(layer, points, squares) +
         (double)squares * (double)(points * (layer->in_c + layer->out_c) * POINT_COST);
}

/* 0 for the direct method. A larger square takes more weights, so it must save more. */
static int choose_side(const Layer *layer) {
  if (layer->kernel_h != 3 || layer->kernel_w != 3 || layer->depthwise ||
      layer->stride_h * layer->stride_w > 1 || layer->dilation_h * layer->dilation_w > 1 ||
      layer->upsample_h * layer->upsample_w > 1 || layer->in_c < FEWEST_CHANNELS ||
      layer->out_c < FEWEST_CHANNELS || layer->in_c > MOST_WEIGHTS / 9 / layer->out_c ||
      !layer->batch || !layer->in_h || !layer->in_w)
    return 0;
  int best = 0;
  double least = cost_of_products(layer, 9, layer->batch * layer->out_h * layer->out_w);
  for (int side = 2; side <= 4; side += 2)
    if (cost_of_side(layer, side) < 0.8 * least) {
      least = cost_of_side(layer, side);
      best = side;
    }
  const bool can_be_largest = smaller(layer->in_c, layer->out_c) >= FEWEST_CHANNELS_BY_6 &&
                              mlgo_square_count(layer, 6) >= FEWEST_SQUARES_BY_6 &&
                              64 * layer->in_c * layer->out_c <= MOST_CACHED_WEIGHTS;
  return can_be_largest && cost_of_side(layer, 6) < 0.92 * least ? 6 : best;
}

/* A point's weight is the taps' polynomial at it, over the product of its distances from the other
   points. The products below are exact, so it does not matter whether a C compiler fuses them. */
typedef struct {
  double powers[3], divisor;
} Point;

static void describe_points(int side, Point *points) {
  double places[mlgo_largest_side + 1] = {0};
  for (int i = 0; i < side; i++)
    places[1 + i] = (i % 2 ? -1.0 : 1.0) * mlgo_root(side, i / 2);
  for (int i = 0; i <= side; i++) {
    points[i] = (Point){{1, places[i], places[i] * places[i]}, 1};
    for (int j = 0; j <= side; j++)
      points[i].divisor *= i == j ? 1 : places[i] - places[j];
  }
  points[side + 1] = (Point){{0, 0, 1}, 1};
}

/* [point][in_c][out_c], or null unless all are finite. */
static MlirValue transform_weights(Compilation *c, const Constant *weights, int side) {
  const int64_t size = side + 2, matrix = weights->count / 9;
  Point points[mlgo_largest_side + 2];
  describe_points(side, points);
  const int64_t count = size * size * matrix;
  float *data = NEW(c, float, count);
  for (int64_t i = 0; i < matrix; i++) {
    double taps[9];
    for (int tap = 0; tap < 9; tap++)
      taps[tap] = constant_at(weights, tap * matrix + i).f;
    for (int64_t point = 0; point < size * size; point++) {
      const Point *y = &points[point / size], *x = &points[point % size];
      double sum = 0;
      for (int tap = 0; tap < 9; tap++)
        sum += y->powers[tap / 3] * x->powers[tap % 3] * taps[tap];
      sum /= y->divisor * x->divisor * mlgo_headroom;
      if (!isfinite(sum))
        return NO_VALUE;
      data[point * matrix + i] = (float)sum;
    }
  }
  return build_constant(c, F32, count, data);
}

static void try_winograd(Compilation *c, MlirOperation conv) {
  Layer layer = get_layer(conv);
  const int side = choose_side(&layer);
  Constant weights;
  if (!side || !get_constant(evaluate_value(c, operand(conv, 1)), &weights) || weights.is_splat)
    return;
  move_before(c, conv);
  const MlirValue transformed = transform_weights(c, &weights, side);
  if (!transformed.ptr)
    return;
  layer.ways = 1;
  layer.weight_batch_stride = layer.in_c * layer.out_c;
  layer.tiling.band = 1;
  replace(conv, build_winograd(c, &layer, side, VALUES(operand(conv, 0), transformed)));
}

bool use_winograd(Compilation *c) {
  if (c->options.small || c->options.direct_convolution)
    return true;
  const Operations ops = operations_under(c, c->module);
  Operations convs = {0};
  for (size_t i = 0; i < ops.count; i++)
    if (get_int(ops.items[i], "transformable"))
      PUSH(c, convs, ops.items[i]);
  for (size_t i = 0; i < convs.count; i++)
    try_winograd(c, convs.items[i]);
  return true;
}
