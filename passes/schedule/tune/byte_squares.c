/* Plans Winograd's method for an int8 layer, on the paths that multiply pairs of 16 bits. It is
   exact, and reads the weights that the direct method does, so the other paths keep to that. */
#include "schedule/tune/tune.h"

#include <math.h>
#include <mlgo/kernels/byte_winograd.h>
#include <stdlib.h>

enum { MOST_SQUARES = 32, MOST_SQUARES_ACROSS = 128, MOST_INPUTS = 2048 };
enum { SHORTEST_PIECE = 16, LONGEST_PIECE = 64 };

/* Workspace as large as the layer's input and output is worth this share of its time. */
static const double PRICE_OF_WORKSPACE = 0.04;

/* In vector operations for 16 words: to transform the taps of a pair of inputs, to gather a square,
   and to spread a square of 16 inputs. */
enum { WEIGHT_COST = 300, GATHER_COST = 360, SPREAD_COST = 400 };

static bool has_the_shape(const Layer *layer) {
  return layer->type == I8 && layer->kernel_h == 3 && layer->kernel_w == 3 && !layer->depthwise &&
         layer->stride_h * layer->stride_w == 1 && layer->dilation_h * layer->dilation_w == 1 &&
         layer->ways <= 2 && layer->out_c * layer->ways % 16 == 0 &&
         layer->in_c % (4 * layer->ways) == 0 && layer->in_c <= MOST_INPUTS &&
         layer->out_w <= 4 * MOST_SQUARES_ACROSS;
}

/* Inputs count from 0 or from -128. */
static bool sums_fit(const Fusion *fusion) {
  const int64_t moved = llabs(fusion->offset) * tap_count(&fusion->layer);
  for (int64_t i = 0; i < fusion->layer.out_c; i++)
    if (255 * (larger(fusion->totals[i].positive, -fusion->totals[i].negative) + moved) >
        mlgo_largest_square_sum)
      return false;
  return true;
}

static mlgo_byte_plan plan_of(const Layer *layer) {
  mlgo_byte_plan plan;
  mlgo_plan_bytes(layer, &plan);
  return plan;
}

static double cost_of_squares(const Layer *layer) {
  const mlgo_byte_plan plan = plan_of(layer);
  const int64_t blocks = layer->out_c * layer->ways / 16, pairs = layer->in_c / (2 * layer->ways);
  const int64_t products =
      mlgo_square_points * (4 * pairs + 4 * layer->ways * (layer->in_c / layer->tiling.piece));
  const int64_t band =
      blocks * (pairs * WEIGHT_COST + plan.squares * (products + GATHER_COST / layer->ways)) +
      plan.squares * mlgo_divide_up(layer->in_c, 16) * SPREAD_COST;
  return (double)band * (double)mlgo_divide_up(layer->out_h, 4 * layer->tiling.square_rows);
}

static double cost_of_windows(const Layer *layer) {
  return (double)(layer->out_h * layer->out_w) * (double)(tap_count(layer) * layer->out_c) /
         (layer->tiling.small_pairs ? 10.0 : 7.5);
}

static double price_of_squares(const Layer *layer) {
  const int64_t tensors = layer->out_h * layer->out_w * (layer->in_c + layer->out_c);
  return cost_of_squares(layer) *
         (1 + PRICE_OF_WORKSPACE * (double)plan_of(layer).end / (double)tensors);
}

int64_t plan_byte_squares(Fusion *fusion) {
  Layer trial = fusion->layer;
  if (!has_the_shape(&trial) || !sums_fit(fusion))
    return 0;
  const int64_t across = mlgo_divide_up(trial.out_w, 4), down = mlgo_divide_up(trial.out_h, 4);
  const int64_t turn = 4 * (int64_t)trial.ways;
  double least = INFINITY;
  for (int64_t rows = 1; rows <= smaller(down, larger(1, MOST_SQUARES / across)); rows++)
    for (int64_t piece = smaller(trial.in_c, SHORTEST_PIECE * turn / 4);
         piece <= smaller(trial.in_c, LONGEST_PIECE * turn / 4); piece += turn) {
      trial.tiling.square_rows = rows;
      trial.tiling.piece = piece;
      if (trial.in_c % piece == 0 && cost_of_squares(&trial) < 0.8 * cost_of_windows(&trial) &&
          price_of_squares(&trial) < least) {
        least = price_of_squares(&trial);
        fusion->layer = trial;
      }
    }
  return isfinite(least) ? plan_of(&fusion->layer).end : 0;
}
