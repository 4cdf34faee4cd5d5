/* Winograd's method for float convolutions of 3x3 with strides of 1.

   Output is cut into squares of `side` pixels: 2, 4 or 6. The input under a square, two pixels
   wider, is transformed into as many points. At each point a dense layer of its own mixes the
   channels, and the products are transformed back. `tiling.band` squares go through those three
   stages together, which keeps them in the cache. Input that no window reaches counts as zero. */
#pragma once

#include "../portable/instance.h"
#include "../winograd.h"
#include "convolve.h"

enum { mlgo_most_points = mlgo_largest_side + 2 };

/* sum + x * factor, with no product for a factor of 1 or -1. */
mlgo_inline mlgo_vf mlgo_weigh(const mlgo_layer *p, mlgo_vf sum, mlgo_vf x, float factor) {
  return factor == 1    ? mlgo_add_f32(sum, x)
         : factor == -1 ? mlgo_sub_f32(sum, x)
                        : mlgo_plus_scaled(p->fused, sum, x, factor);
}

mlgo_inline mlgo_vf mlgo_scaled_by(mlgo_vf x, float factor) {
  return factor == 1 ? x : mlgo_times(x, factor);
}

/* Multiplies by the polynomial t^2 - root^2, where `x[i]` stands for the ith power of t. */
mlgo_inline mlgo_vf mlgo_add_roots(const mlgo_layer *p, const mlgo_vf *x, float root) {
  return mlgo_weigh(p, x[2], x[0], -root * root);
}

/* The two points of a root, from the terms that have every other root. */
mlgo_inline void mlgo_pair_of_points(mlgo_vf even, mlgo_vf odd, float root, mlgo_vf *points) {
  points[0] = mlgo_add_f32(even, mlgo_scaled_by(odd, root));
  points[1] = mlgo_sub_f32(even, mlgo_scaled_by(odd, root));
}

/* From side + 2 pixels in a line to as many points. Each is the polynomial that has the other
   points for roots. A round finds the last pair that is left, and gives its roots to the rest. */
mlgo_inline void mlgo_to_points(const mlgo_layer *p, int side, mlgo_vf *x, mlgo_vf *points) {
  const float first = mlgo_root(side, 0), second = mlgo_root(side, 1), third = mlgo_root(side, 2);
  if (side == 6) {
    mlgo_vf y[4];
    mlgo_unroll
    for (int i = 0; i < 4; i++)
      y[i] = mlgo_add_roots(p, x + 1 + i, first);
    mlgo_pair_of_points(mlgo_add_roots(p, y + 1, second), mlgo_add_roots(p, y, second), third,
                        points + 5);
    mlgo_unroll
    for (int i = 0; i < 6; i++)
      x[i] = mlgo_add_roots(p, x + i, third);
  }
  if (side >= 4) {
    mlgo_pair_of_points(mlgo_add_roots(p, x + 2, first), mlgo_add_roots(p, x + 1, first), second,
                        points + 3);
    mlgo_unroll
    for (int i = 0; i < 4; i++)
      x[i] = mlgo_add_roots(p, x + i, second);
  }
  mlgo_pair_of_points(x[2], x[1], first, points + 1);
  points[0] = mlgo_add_roots(p, x, first);
  points[side + 1] = mlgo_add_roots(p, x + 1, first);
}

/* Adds a pair of points to each pixel: pixel i weighs a point by its ith power. */
mlgo_inline void mlgo_add_pair(const mlgo_layer *p, int side, const mlgo_vf *points, int pair,
                               mlgo_vf *x) {
  const mlgo_vf *own = points + 1 + 2 * pair;
  const mlgo_vf terms[2] = {mlgo_add_f32(own[0], own[1]), mlgo_sub_f32(own[0], own[1])};
  float power = 1;
  mlgo_unroll
  for (int i = 0; i < side; i++) {
    x[i] = !pair && i && i < side - 1 ? mlgo_scaled_by(terms[i % 2], power)
                                      : mlgo_weigh(p, x[i], terms[i % 2], power);
    power *= mlgo_root(side, pair);
  }
}

/* And back, to `side` pixels. */
mlgo_inline void mlgo_from_points(const mlgo_layer *p, int side, const mlgo_vf *points,
                                  mlgo_vf *x) {
  x[0] = points[0];
  x[side - 1] = points[side + 1];
  mlgo_unroll
  for (int pair = 0; pair < side / 2; pair++)
    mlgo_add_pair(p, side, points, pair, x);
}

typedef struct {
  int side;
  mlgo_winograd_plan plan;
  mlgo_index image, top, left; /* of the square, in the output */
} mlgo_square;

mlgo_inline void mlgo_find_square(const mlgo_layer *p, mlgo_square *s, mlgo_index number) {
  const uint32_t across = (uint32_t)mlgo_divide_up(p->out_w, s->side);
  const uint32_t down = (uint32_t)mlgo_divide_up(p->out_h, s->side),
                 row = (uint32_t)number / across;
  s->image = (mlgo_index)(row / down);
  s->top = (mlgo_index)(row % down) * s->side;
  s->left = (mlgo_index)((uint32_t)number % across) * s->side;
}

mlgo_inline mlgo_f32 *mlgo_work_at(const mlgo_layer *p, mlgo_index at) {
  return (mlgo_f32 *)p->workspace + at;
}

/* Calls `action(..., channel, n)` for each vector of `count` channels. */
#define mlgo_each_vector(count, action, ...)                                                       \
  do {                                                                                             \
    const mlgo_index whole = (count) / mlgo_lanes * mlgo_lanes;                                    \
    mlgo_no_unroll                                                                                 \
    for (mlgo_index channel = 0; channel < whole; channel += mlgo_lanes)                           \
      action(__VA_ARGS__, channel, mlgo_lanes);                                                    \
    if (whole < (count))                                                                           \
      action(__VA_ARGS__, whole, (count) - whole);                                                 \
  } while (0)

mlgo_inline void mlgo_clear_floats(mlgo_f32 *to, mlgo_index channel, mlgo_index n) {
  mlgo_store_i32(to, channel, n, mlgo_opaque(mlgo_splat_i32(0)));
  mlgo_keep_loop();
}

/* Transforms the pixels at `from[0]`, `from[1]` and so on, into points that are `pitch` apart. */
mlgo_inline void mlgo_spread_line(const mlgo_layer *p, int side, const mlgo_f32 *const *from,
                                  mlgo_index at, mlgo_f32 *to, mlgo_index pitch, mlgo_index channel,
                                  mlgo_index n) {
  mlgo_vf x[mlgo_most_points], points[mlgo_most_points];
  mlgo_unroll
  for (int i = 0; i < mlgo_most_points; i++) {
    x[i] = mlgo_load_f32(from[i % (side + 2)], at + channel, n);
    if (i < side + 2)
      mlgo_settle(x[i]); /* or it is loaded again for each use */
  }
  mlgo_to_points(p, side, x, points);
  mlgo_unroll
  for (int i = 0; i < mlgo_most_points; i++)
    if (i < side + 2)
      mlgo_store_f32(to, i * pitch + channel, n, points[i]);
}

/* Down each column into the patch, and then along each row of that. The patch is a ring of
   columns, so the two that a square shares with the one before it are already there. */
mlgo_inline void mlgo_spread_square(const mlgo_layer *p, const mlgo_square *s, mlgo_index slot) {
  const int side = s->side, size = side + 2;
  const mlgo_index channels = p->in_c, column_size = size * channels;
  const mlgo_index height = mlgo_least(p->in_h, p->out_h + 2 - p->pad_top);
  const mlgo_index width = mlgo_least(p->in_w, p->out_w + 2 - p->pad_left);
  const mlgo_f32 *zeros = mlgo_work_at(p, s->plan.zeros), *from[mlgo_most_points];
  const mlgo_index first = mlgo_least(mlgo_most(s->left - p->pad_left, 0), p->in_w);
  mlgo_unroll
  for (int i = 0; i < size; i++) {
    const mlgo_index y = s->top + i - p->pad_top;
    from[i] = y < 0 || y >= height ? zeros
                                   : (const mlgo_f32 *)p->input +
                                         ((s->image * p->in_h + y) * p->in_w + first) * channels;
  }
  mlgo_no_unroll
  for (mlgo_index column = s->left + (slot && s->left ? 2 : 0); column < s->left + size; column++) {
    const mlgo_index x = column - p->pad_left;
    mlgo_f32 *to =
        mlgo_work_at(p, s->plan.patch + (column & (mlgo_ring_size(side) - 1)) * column_size);
    if (x < 0 || x >= width)
      mlgo_each_vector(column_size, mlgo_clear_floats, to);
    else
      mlgo_each_vector(channels, mlgo_spread_line, p, side, from, (x - first) * channels, to,
                       channels);
  }
  mlgo_unroll
  for (int i = 0; i < size; i++)
    from[i] =
        mlgo_work_at(p, s->plan.patch + ((s->left + i) & (mlgo_ring_size(side) - 1)) * column_size);
  const mlgo_index plane = p->tiling.band * channels;
  mlgo_no_unroll
  for (int row = 0; row < size; row++)
    mlgo_each_vector(channels, mlgo_spread_line, p, side, from, row * channels,
                     mlgo_work_at(p, s->plan.points + row * size * plane + slot * channels), plane);
}

mlgo_inline void mlgo_gather_line(const mlgo_layer *p, int side, const mlgo_f32 *from,
                                  mlgo_index pitch, mlgo_vf *x, mlgo_index n) {
  mlgo_vf points[mlgo_most_points];
  mlgo_unroll
  for (int i = 0; i < mlgo_most_points; i++)
    points[i] = mlgo_load_f32(from, i % (side + 2) * pitch, n);
  mlgo_from_points(p, side, points, x);
}

mlgo_inline void mlgo_gather_row(const mlgo_layer *p, int side, const mlgo_f32 *from, mlgo_f32 *to,
                                 mlgo_index channel, mlgo_index n) {
  mlgo_vf x[mlgo_largest_side];
  mlgo_gather_line(p, side, from + channel, p->tiling.band * p->out_c, x, n);
  mlgo_unroll
  for (int i = 0; i < side; i++)
    mlgo_store_f32(to, i * (side + 2) * p->out_c + channel, n, x[i]);
}

mlgo_inline void mlgo_finish_column(const mlgo_layer *p, const mlgo_square *s, const mlgo_f32 *from,
                                    mlgo_index pixel, mlgo_index channel, mlgo_index n) {
  const int side = s->side;
  mlgo_channels c;
  mlgo_load_channels(&c, p, channel);
  mlgo_vf x[mlgo_largest_side];
  mlgo_gather_line(p, side, from + channel, p->out_c, x, n);
  mlgo_unroll
  for (int i = 0; i < side; i++) {
    mlgo_vf sum = mlgo_times(x[i], mlgo_headroom);
    if (!p->epilogue.has_bias)
      sum = mlgo_plus(sum, 0.0f); /* a layer's sum is never -0 */
    if (p->out_h % side == 0 || i < p->out_h % side || s->top + side <= p->out_h)
      mlgo_finish_f32(p, &c, sum, pixel + i * p->out_w, channel, n);
  }
}

/* Along each row of products into the patch, and then down each column of that. */
mlgo_inline void mlgo_gather_square(const mlgo_layer *p, const mlgo_square *s, mlgo_index slot) {
  const int side = s->side, size = side + 2;
  const mlgo_index channels = p->out_c, plane = p->tiling.band * channels;
  const mlgo_index columns = p->out_w % side ? mlgo_least(side, p->out_w - s->left) : side;
  mlgo_f32 *patch = mlgo_work_at(p, s->plan.patch);
  mlgo_no_unroll
  for (int row = 0; row < size; row++)
    mlgo_each_vector(channels, mlgo_gather_row, p, side,
                     mlgo_work_at(p, s->plan.products + row * size * plane + slot * channels),
                     patch + row * channels);
  mlgo_no_unroll
  for (mlgo_index column = 0; column < columns; column++)
    mlgo_each_vector(channels, mlgo_finish_column, p, s, patch + column * size * channels,
                     (s->image * p->out_h + s->top) * p->out_w + s->left + column);
}

/* A last band that would stick out is moved back, and only its new squares are stored. */
mlgo_inline void mlgo_winograd(const mlgo_layer *p, int side) {
  const mlgo_index count = mlgo_square_count(p, side), band = p->tiling.band;
  mlgo_square s;
  mlgo_layer products;
  s.side = side;
  mlgo_plan_winograd(p, side, &s.plan);
  mlgo_clear_arguments(&products);
  mlgo_describe_products(p, side, &products);
  products.input = mlgo_work_at(p, s.plan.points);
  products.output = mlgo_work_at(p, s.plan.products);
  mlgo_each_vector((side + 2) * p->in_c, mlgo_clear_floats, mlgo_work_at(p, s.plan.zeros));
  mlgo_no_unroll
  for (mlgo_index done = 0; done < count; done += band) {
    const mlgo_index first = mlgo_least(done, count - band);
    mlgo_no_unroll
    for (mlgo_index slot = 0; slot < band; slot++) {
      mlgo_find_square(p, &s, first + slot);
      mlgo_spread_square(p, &s, slot);
    }
    mlgo_tiled_conv(&products);
    mlgo_no_unroll
    for (mlgo_index slot = done - first; slot < band; slot++) {
      mlgo_find_square(p, &s, first + slot);
      mlgo_gather_square(p, &s, slot);
    }
  }
}

mlgo_inline void mlgo_winograd_by_2(const mlgo_layer *p) {
  mlgo_winograd(p, 2);
}

mlgo_inline void mlgo_winograd_by_4(const mlgo_layer *p) {
  mlgo_winograd(p, 4);
}

mlgo_inline void mlgo_winograd_by_6(const mlgo_layer *p) {
  mlgo_winograd(p, 6);
}
