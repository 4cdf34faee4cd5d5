/* Winograd's method for int8 convolutions of 3x3 with strides of 1, where `mlgo_dot` multiplies
   pairs of 16 bits. It takes a quarter of the products, and is exact.

   The points are 0, 1, -1, 2, -2 and infinity, and each transform is scaled to whole numbers.
   Weights lie in panels as for the direct method, and are transformed as they are needed: a block
   of outputs by `tiling.piece` inputs, once for each band of `tiling.square_rows` rows of squares.
 */
#pragma once

#include "../byte_winograd.h"
#include "tile_store.h"

enum { mlgo_square_vectors = mlgo_lanes == 16 ? 1 : 2 };

mlgo_inline mlgo_vi mlgo_vector_from(const char *from) {
  return mlgo_load_i32(from, 0, mlgo_lanes);
}

/* From six pixels in a line to as many points, in 16 bits. */
mlgo_inline void mlgo_pixels_to_points(const char *from, mlgo_index from_pitch, char *to,
                                       mlgo_index to_pitch) {
  mlgo_vus x[6];
  mlgo_unroll
  for (int i = 0; i < 6; i++)
    x[i] = (mlgo_vus)mlgo_vector_from(from + i * from_pitch);
  const mlgo_vus inner_even = x[4] - (x[2] << 2), inner_odd = x[3] - (x[1] << 2);
  const mlgo_vus outer_even = x[4] - x[2], outer_odd = (x[3] - x[1]) << 1;
  const mlgo_vus points[6] = {((x[0] - x[2]) << 2) + outer_even,
                              inner_even + inner_odd,
                              inner_even - inner_odd,
                              outer_even + outer_odd,
                              outer_even - outer_odd,
                              x[5] - x[3] - (outer_odd << 1)};
  mlgo_unroll
  for (int i = 0; i < 6; i++)
    mlgo_store_i32(to + i * to_pitch, 0, mlgo_lanes, (mlgo_vi)points[i]);
}

/* Transforms one plane of the framed row of squares: down all columns, and then along each square.
   A pixel's last vector may run into the next square, which is written later. */
mlgo_inline void mlgo_spread_plane(const mlgo_layer *p, const mlgo_byte_plan *plan,
                                   const char *frame, char *points) {
  const mlgo_index line = mlgo_round_up(plan->row_pitch, 64), size = 4 * mlgo_lanes;
  char *lines = (char *)p->workspace + plan->lines;
  mlgo_no_unroll
  for (mlgo_index i = 0, end = plan->row_pitch; i < end; i += size)
    mlgo_pixels_to_points(frame + i, plan->row_pitch, lines + i, line);
  mlgo_no_unroll
  for (mlgo_index row = 0; row < 6; row++) {
    mlgo_no_unroll
    for (mlgo_index at = 0, end = plan->across * p->in_c; at < end; at += p->in_c) {
      mlgo_no_unroll
      for (mlgo_index i = 0, i_end = p->in_c; i < i_end; i += size)
        mlgo_pixels_to_points(lines + row * line + 4 * at + i, p->in_c,
                              points + 6 * row * plan->point_pitch + at + i, plan->point_pitch);
    }
  }
}

/* From three taps in a line to six points. */
mlgo_inline void mlgo_taps_to_points(mlgo_vus a, mlgo_vus b, mlgo_vus c, mlgo_vus six,
                                     mlgo_vus *points) {
  const mlgo_vus inner = a + c, outer = a + (c << 2), twice = b + b;
  points[0] = a * six;
  points[1] = inner + b;
  points[2] = inner - b;
  points[3] = outer + twice;
  points[4] = outer - twice;
  points[5] = c * six;
}

/* Transforms one plane of one vector of each of the nine taps. `shift` is 8 for the even bytes. */
mlgo_inline void mlgo_spread_taps(const char *from, mlgo_index tap_pitch, int shift, char *to,
                                  mlgo_index pitch) {
  const mlgo_vus six = (mlgo_vus)mlgo_opaque(mlgo_splat_i32(0x60006));
  mlgo_vus taps[9], columns[3][6], points[6];
  mlgo_unroll
  for (int i = 0; i < 9; i++)
    taps[i] = (mlgo_vus)((mlgo_vs)((mlgo_vus)mlgo_vector_from(from + i * tap_pitch) << shift) >> 8);
  mlgo_unroll
  for (int x = 0; x < 3; x++)
    mlgo_taps_to_points(taps[x], taps[3 + x], taps[6 + x], six, columns[x]);
  mlgo_unroll
  for (int y = 0; y < 6; y++) {
    mlgo_taps_to_points(columns[0][y], columns[1][y], columns[2][y], six, points);
    mlgo_unroll
    for (int x = 0; x < 6; x++)
      mlgo_store_i32(to + (6 * y + x) * pitch, 0, mlgo_lanes, (mlgo_vi)points[x]);
  }
}

mlgo_inline void mlgo_spread_weights(const mlgo_layer *p, const mlgo_byte_plan *plan,
                                     mlgo_index word, mlgo_index channel) {
  const mlgo_index turn = 4 * p->ways, turns = p->in_c / turn, panel = mlgo_panel_start(p, word);
  const mlgo_index row = 4 * mlgo_panel_width(p, panel), size = 4 * mlgo_lanes;
  const char *from =
      (const char *)p->weights + 4 * (panel * 9 * turns + word - panel) + channel / turn * row;
  char *to = (char *)p->workspace + plan->weights;
  mlgo_no_unroll
  for (size_t i = 0, end = (size_t)(p->tiling.piece / turn * 2 * mlgo_square_vectors); i < end;
       i++) {
    const size_t part = i / mlgo_square_vectors, vector = i % mlgo_square_vectors * (size_t)size;
    mlgo_spread_taps(from + part / 2 * (size_t)row + vector, turns * row, part % 2 ? 0 : 8,
                     to + part * mlgo_point_bytes + vector, plan->weight_pitch);
  }
}

/* The products of a tile of squares at one point, added to those of the pieces before. */
mlgo_inline void mlgo_multiply_points(const mlgo_layer *p, const mlgo_byte_plan *plan,
                                      const char *points, const char *weights, char *products,
                                      int is_first) {
  const int count = (int)plan->group, vectors = mlgo_square_vectors;
  const mlgo_index pitch = mlgo_square_points * mlgo_point_bytes, turn = 4 * p->ways;
  mlgo_vi sums[6][2], w[2];
  mlgo_unroll
  for (int i = 0; i < count * vectors; i++)
    sums[i / vectors][i % vectors] = mlgo_splat_i32(0);
  mlgo_no_unroll
  for (const char *end = points + p->tiling.piece; points != end; points += turn) {
    mlgo_unroll
    for (int plane = 0; plane < 2; plane++, weights += mlgo_point_bytes) {
      mlgo_unroll
      for (int v = 0; v < vectors; v++)
        w[v] = mlgo_opaque(mlgo_load_i32(weights, v * mlgo_lanes, mlgo_lanes));
      mlgo_unroll
      for (int m = 0; m < count; m++) {
        mlgo_unroll
        for (int v = 0; v < vectors; v++)
          sums[m][v] = mlgo_dot(
              sums[m][v], mlgo_repeat(points + plane * plan->plane + m * p->in_c, turn, p->ways, v),
              w[v], 2);
      }
      mlgo_hide(weights);
    }
  }
  const int outputs = p->ways == 1 ? vectors : 1;
  mlgo_unroll
  for (int m = 0; m < count; m++) {
    if (p->ways == 2)
      sums[m][0] = mlgo_bits(mlgo_sort_halves(
          mlgo_add_pairs(mlgo_type_i32, (mlgo_vf)sums[m][0], (mlgo_vf)sums[m][vectors - 1]), 1));
  }
  if (!is_first) {
    mlgo_unroll
    for (int i = 0; i < count * outputs; i++)
      sums[i / outputs][i % outputs] = mlgo_add_i32(
          sums[i / outputs][i % outputs],
          mlgo_load_i32(products + i / outputs * pitch, i % outputs * mlgo_lanes, mlgo_lanes));
  }
  mlgo_unroll
  for (int i = 0; i < count * outputs; i++)
    mlgo_store_i32(products + i / outputs * pitch, i % outputs * mlgo_lanes, mlgo_lanes,
                   sums[i / outputs][i % outputs]);
}

mlgo_inline void mlgo_multiply_piece(const mlgo_layer *p, const mlgo_byte_plan *plan,
                                     mlgo_index channel) {
  char *work = (char *)p->workspace;
  mlgo_no_unroll
  for (mlgo_index point = 0; point < mlgo_square_points; point++) {
    mlgo_no_unroll
    for (mlgo_index square = 0, end = plan->squares; square < end; square += plan->group)
      mlgo_multiply_points(
          p, plan, work + plan->points + point * plan->point_pitch + square * p->in_c + channel,
          work + plan->weights + point * plan->weight_pitch,
          work + plan->products + (square * mlgo_square_points + point) * mlgo_point_bytes,
          p->tiling.piece == p->in_c || !channel);
  }
}

/* From six points in a line to four pixels, which are 24, 12, 6 and 6 times too large. */
mlgo_inline void mlgo_points_to_pixels(const char *from, mlgo_index pitch, mlgo_vu *x) {
  mlgo_vu points[6];
  mlgo_unroll
  for (int i = 0; i < 6; i++)
    points[i] = (mlgo_vu)mlgo_vector_from(from + i * pitch);
  const mlgo_vu inner_even = points[1] + points[2], inner_odd = points[1] - points[2];
  const mlgo_vu outer_even = points[3] + points[4], outer_odd = points[3] - points[4];
  x[0] = points[0] + outer_even - (inner_even << 2);
  x[1] = outer_odd - (inner_odd << 1);
  x[2] = outer_even - inner_even;
  x[3] = points[5] - inner_odd + (outer_odd << 1);
}

/* Down each column of one vector of products, in place, and then along each row into the output.
   0x38e38e39 is the inverse of 9. */
mlgo_inline void mlgo_gather_products(const mlgo_layer *p, char *products, mlgo_index pixel,
                                      mlgo_index rows, mlgo_index columns, mlgo_index channel) {
  const mlgo_index row_pitch = 6 * mlgo_point_bytes;
  const mlgo_index n = mlgo_least(mlgo_lanes, mlgo_square_vectors * mlgo_lanes / p->ways);
  mlgo_vu x[4];
  mlgo_no_unroll
  for (char *column = products; column != products + row_pitch; column += mlgo_point_bytes) {
    mlgo_points_to_pixels(column, row_pitch, x);
    mlgo_unroll
    for (int y = 0; y < 4; y++)
      mlgo_store_i32(column + y * row_pitch, 0, mlgo_lanes, (mlgo_vi)x[y]);
  }
  mlgo_channels c;
  mlgo_load_channels(&c, p, channel);
  mlgo_no_unroll
  for (mlgo_index y = 0; y < rows; y++) {
    const mlgo_vu factor = (mlgo_vu)mlgo_splat_i32((int32_t)(0x38e38e39u << mlgo_least(y, 2)));
    mlgo_points_to_pixels(products + y * row_pitch, mlgo_point_bytes, x);
    mlgo_unroll
    for (int i = 0; i < 4; i++)
      if (p->out_w % 4 == 0 || i < p->out_w % 4 || columns == 4)
        mlgo_finish_i32(p, &c,
                        mlgo_add_i32((mlgo_vi)(x[i] * factor) >> (i < 2 ? 6 - i : 4), c.bias),
                        pixel + y * p->out_w + i, channel, n);
  }
}

/* Stores a block of the rows of image `n` from `first` up to `end`. The band starts at `top`. */
mlgo_inline void mlgo_gather_block(const mlgo_layer *p, const mlgo_byte_plan *plan, mlgo_index n,
                                   mlgo_index top, mlgo_index first, mlgo_index word) {
  const mlgo_index pitch = mlgo_square_points * mlgo_point_bytes;
  const mlgo_index end = mlgo_least(p->out_h, top + 4 * p->tiling.square_rows);
  const mlgo_index outputs = mlgo_unknown(p->ways == 1 ? (mlgo_index)mlgo_square_vectors : 1);
  char *products = (char *)p->workspace + plan->products + (first - top) / 4 * plan->across * pitch;
  mlgo_no_unroll
  for (mlgo_index y = first; y < end; y += 4) {
    mlgo_no_unroll
    for (mlgo_index x = 0, width = p->out_w; x < width; x += 4, products += pitch) {
      mlgo_no_unroll
      for (mlgo_index v = 0; v < outputs; v++)
        mlgo_gather_products(p, products + 4 * mlgo_lanes * v, (n * p->out_h + y) * width + x,
                             p->out_h % 4 ? mlgo_least(4, end - y) : 4, mlgo_least(4, width - x),
                             word / p->ways + v * mlgo_lanes);
    }
  }
}

mlgo_inline void mlgo_spread_band(const mlgo_layer *p, const mlgo_byte_plan *plan, mlgo_index n,
                                  mlgo_index top) {
  const mlgo_index planes = mlgo_unknown(2);
  mlgo_layer framed = *p;
  framed.out_w = 4 * plan->across;
  framed.out_h = mlgo_round_up(p->out_h, 4);
  framed.tiling.band = 4;
  framed.tiling.plane_bytes = plan->frame_plane;
  char *work = (char *)p->workspace;
  mlgo_no_unroll
  for (mlgo_index row = 0, end = mlgo_unknown(p->tiling.square_rows); row < end; row++) {
    mlgo_frame_band(&framed, (const char *)p->input + n * p->in_h * p->in_w * p->in_c,
                    top + 4 * row - p->pad_top);
    mlgo_no_unroll
    for (mlgo_index plane = 0; plane < planes; plane++)
      mlgo_spread_plane(p, plan, work + plane * plan->frame_plane,
                        work + plan->points + plane * plan->plane + row * plan->across * p->in_c);
  }
}

/* A last band that would stick out is moved back, and only its new rows are stored. */
mlgo_inline void mlgo_byte_winograd(const mlgo_layer *p) {
  const mlgo_index height = mlgo_unknown(mlgo_round_up(p->out_h, 4)),
                   band = 4 * p->tiling.square_rows;
  const mlgo_index block = mlgo_square_vectors * mlgo_lanes,
                   words = mlgo_unknown(p->out_c * p->ways);
  const mlgo_index batch = p->batch, in_c = mlgo_unknown(p->in_c);
  const int keeps_weights = p->out_c * p->ways == block && p->tiling.piece == p->in_c;
  mlgo_byte_plan plan;
  mlgo_plan_bytes(p, &plan);
  mlgo_no_unroll
  for (mlgo_index n = 0; n < batch; n++) {
    mlgo_no_unroll
    for (mlgo_index y = 0; y < height; y += band) {
      const mlgo_index top = mlgo_least(y, height - band);
      mlgo_spread_band(p, &plan, n, top);
      mlgo_no_unroll
      for (mlgo_index word = 0; word < words; word += block) {
        mlgo_no_unroll
        for (mlgo_index channel = 0; channel < in_c; channel += p->tiling.piece) {
          if (!keeps_weights || n + y == 0)
            mlgo_spread_weights(p, &plan, word, channel);
          mlgo_multiply_piece(p, &plan, channel);
        }
        mlgo_gather_block(p, &plan, n, top, y, word);
      }
    }
  }
}
