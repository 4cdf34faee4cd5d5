/* Winograd's method for float convolutions of 3x3 with strides of 1.

   Output is cut into squares of `side` pixels, 2 or 4. The input under a square, two pixels wider,
   is transformed into as many points. At each point a dense layer of its own mixes the channels,
   and the products are transformed back. `tiling.band` squares go through those three stages
   together, which keeps them in the cache. Input that no window reaches counts as zero. */
#pragma once

#include "../portable/instance.h"
#include "../winograd.h"
#include "convolve.h"

/* From side + 2 pixels in a line to as many points. Each is the polynomial that has the other
   points for roots, with pixel i in place of the ith power. */
mlgo_inline void mlgo_to_points(const mlgo_layer *p, int side, const mlgo_vf *x, mlgo_vf *points) {
  const float a = mlgo_inner_point, b = mlgo_outer_point;
  if (side == 2) {
    points[0] = mlgo_sub_f32(x[2], x[0]);
    points[1] = mlgo_add_f32(x[2], x[1]);
    points[2] = mlgo_sub_f32(x[2], x[1]);
    points[3] = mlgo_sub_f32(x[3], x[1]);
    return;
  }
  mlgo_unroll
  for (int i = 0; i < 2; i++) {
    const float own = i ? b : a, other = i ? a : b;
    const mlgo_vf even = mlgo_plus_scaled(p->fused, x[4], x[2], -other * other);
    const mlgo_vf odd = mlgo_plus_scaled(p->fused, x[3], x[1], -other * other);
    const mlgo_vf scaled = mlgo_times(odd, own);
    points[1 + 2 * i] = mlgo_add_f32(even, scaled);
    points[2 + 2 * i] = mlgo_sub_f32(even, scaled);
    if (i) {
      points[0] =
          mlgo_plus_scaled(p->fused, even, mlgo_plus_scaled(p->fused, x[2], x[0], -a * a), -b * b);
      points[5] =
          mlgo_plus_scaled(p->fused, mlgo_plus_scaled(p->fused, x[5], x[3], -a * a), odd, -b * b);
    }
  }
}

/* And back, to `side` pixels: pixel i weighs each point by its ith power. */
mlgo_inline void mlgo_from_points(const mlgo_layer *p, int side, const mlgo_vf *points,
                                  mlgo_vf *x) {
  const float a = mlgo_inner_point, b = mlgo_outer_point;
  const mlgo_vf even = mlgo_add_f32(points[1], points[2]), odd = mlgo_sub_f32(points[1], points[2]);
  if (side == 2) {
    x[0] = mlgo_add_f32(points[0], even);
    x[1] = mlgo_add_f32(points[3], odd);
    return;
  }
  const mlgo_vf outer_even = mlgo_add_f32(points[3], points[4]);
  const mlgo_vf outer_odd = mlgo_sub_f32(points[3], points[4]);
  x[0] = mlgo_add_f32(mlgo_add_f32(points[0], outer_even), even);
  x[1] = mlgo_plus_scaled(p->fused, mlgo_times(odd, a), outer_odd, b);
  x[2] = mlgo_plus_scaled(p->fused, mlgo_times(even, a * a), outer_even, b * b);
  x[3] = mlgo_plus_scaled(p->fused, mlgo_plus_scaled(p->fused, points[5], odd, a * a * a),
                          outer_odd, b * b * b);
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
  mlgo_vf x[6], points[6];
  mlgo_unroll
  for (int i = 0; i < 6; i++) {
    x[i] = mlgo_load_f32(from[i % (side + 2)], at + channel, n);
    if (i < side + 2)
      mlgo_settle(x[i]); /* or it is loaded again for each use */
  }
  mlgo_to_points(p, side, x, points);
  mlgo_unroll
  for (int i = 0; i < 6; i++)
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
  const mlgo_f32 *zeros = mlgo_work_at(p, s->plan.zeros), *from[6];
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
    mlgo_f32 *to = mlgo_work_at(p, s->plan.patch + (column & (2 * side - 1)) * column_size);
    if (x < 0 || x >= width)
      mlgo_each_vector(column_size, mlgo_clear_floats, to);
    else
      mlgo_each_vector(channels, mlgo_spread_line, p, side, from, (x - first) * channels, to,
                       channels);
  }
  mlgo_unroll
  for (int i = 0; i < size; i++)
    from[i] = mlgo_work_at(p, s->plan.patch + ((s->left + i) & (2 * side - 1)) * column_size);
  const mlgo_index plane = p->tiling.band * channels;
  mlgo_no_unroll
  for (int row = 0; row < size; row++)
    mlgo_each_vector(channels, mlgo_spread_line, p, side, from, row * channels,
                     mlgo_work_at(p, s->plan.points + row * size * plane + slot * channels), plane);
}

mlgo_inline void mlgo_gather_line(const mlgo_layer *p, int side, const mlgo_f32 *from,
                                  mlgo_index pitch, mlgo_vf *x, mlgo_index n) {
  mlgo_vf points[6];
  mlgo_unroll
  for (int i = 0; i < 6; i++)
    points[i] = mlgo_load_f32(from, i % (side + 2) * pitch, n);
  mlgo_from_points(p, side, points, x);
}

mlgo_inline void mlgo_gather_row(const mlgo_layer *p, int side, const mlgo_f32 *from, mlgo_f32 *to,
                                 mlgo_index channel, mlgo_index n) {
  mlgo_vf x[4];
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
  mlgo_vf x[4];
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
