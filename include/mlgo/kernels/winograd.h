/* What the compiler and lanes/winograd.h must agree on. */
#pragma once

#include "layer.h"

enum { mlgo_largest_side = 6 };

/* The points are 0, plus and minus each of `side / 2` roots, and infinity. These magnify errors
   least of the roots whose powers are exact. */
mlgo_always float mlgo_root(int side, int pair) {
  if (side == 4)
    return pair ? 1.5f : 0.625f;
  return pair == 0 ? 1.0f : pair == 1 ? 0.5f : 2.0f;
}

/* Weights are this much too small, so that no product overflows where the direct sum could not. */
#define mlgo_headroom 1024.0f

/* The columns of a square's input lie in a ring of this many. */
mlgo_always mlgo_index mlgo_ring_size(int side) {
  return side == 2 ? 4 : 8;
}

mlgo_always mlgo_index mlgo_square_count(const mlgo_layer *p, int side) {
  return p->batch * mlgo_divide_up(p->out_h, side) * mlgo_divide_up(p->out_w, side);
}

/* Where things start in the workspace, in floats. `points` and `products` are both
   [point][square][channel]. They overlap: a point's products replace earlier points. */
typedef struct {
  mlgo_index products, points, patch, zeros, end;
} mlgo_winograd_plan;

mlgo_always void mlgo_plan_winograd(const mlgo_layer *p, int side, mlgo_winograd_plan *plan) {
  const mlgo_index size = side + 2, count = size * size;
  const mlgo_index in = p->tiling.band * p->in_c, out = p->tiling.band * p->out_c;
  plan->products = 0;
  plan->points = mlgo_round_up(mlgo_most(out, count * out - (count - 1) * in), 16);
  plan->patch = mlgo_round_up(plan->points + count * in, 16);
  plan->zeros = mlgo_round_up(
      plan->patch + size * mlgo_most(mlgo_ring_size(side) * p->in_c, side * p->out_c), 16);
  plan->end = plan->zeros + size * p->in_c;
}

/* The dense layers of one band, as a batch. `products` starts as zeros. */
mlgo_always void mlgo_describe_products(const mlgo_layer *p, int side, mlgo_layer *products) {
  products->weights = p->weights;
  products->weight_batch_stride = p->weight_batch_stride;
  products->type = products->weight_type = products->out_type = mlgo_type_f32;
  products->batch = (side + 2) * (side + 2);
  products->in_h = products->out_h = products->tiling.band = p->tiling.band;
  products->in_c = p->in_c;
  products->out_c = products->out_stride = p->out_c;
  products->in_w = products->out_w = products->kernel_h = products->kernel_w = 1;
  products->stride_h = products->stride_w = products->dilation_h = products->dilation_w = 1;
  products->upsample_h = products->upsample_w = products->tiling.abreast = products->ways = 1;
  products->fused = p->fused;
  products->tiling.packed = p->tiling.packed;
  products->tiling.granule = p->tiling.granule;
  products->tiling.narrow = p->tiling.narrow;
}
