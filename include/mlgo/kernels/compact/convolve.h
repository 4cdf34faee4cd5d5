/* Dense layers and convolutions for small processors and small programs.

   The windows of a few pixels are copied into the workspace, and every output channel then passes
   over them. What is held in registers does not depend on the layer's shape, so one copy of the
   code can serve many layers. int8 weights are [out_c][depth], with rows rounded up to a word, int4
   weights likewise, and float weights [depth][out_c]. */
#pragma once

#include "gather.h"

/* The pixels that go together. */
typedef struct {
  const char *image, *weights;
  mlgo_index oy, ox; /* of the next one to be gathered */
  mlgo_index pixel;  /* in the output, of the first */
} mlgo_pixels;

mlgo_inline void mlgo_next_pixel(const mlgo_layer *p, mlgo_pixels *g) {
  if (++g->ox == p->out_w)
    g->ox = 0, g->oy++;
}

/* The workspace has one window, zero beyond its end, and then what `mlgo_row_dots` reads. This puts
   the `m`th pixel there. */
mlgo_inline void mlgo_stage_bytes(const mlgo_layer *p, const char *from, mlgo_index bytes, int m,
                                  int count) {
  const mlgo_index size = 4 * mlgo_lanes;
  char *to = (char *)p->workspace + mlgo_window_bytes(p) + m * mlgo_planes * size;
  mlgo_no_unroll
  for (const char *end = from + mlgo_round_up(bytes, size); from != end; from += size) {
    const mlgo_vi quads = mlgo_read(from, size);
    mlgo_unroll
    for (int plane = 0; plane < mlgo_planes; plane++)
      mlgo_store_i32(to, plane * mlgo_lanes, mlgo_lanes, mlgo_weight_plane(quads, plane));
    to += count * mlgo_planes * size;
    mlgo_keep_loop();
  }
}

/* The same stretch of `n` rows of int4 weights, as bytes. */
mlgo_inline const char *mlgo_widen_rows(const mlgo_layer *p, const mlgo_pixels *g,
                                        mlgo_index channel, mlgo_index n, mlgo_index start,
                                        mlgo_index bytes) {
  char *rows = (char *)p->workspace + mlgo_staging_bytes(p);
  mlgo_no_unroll
  for (mlgo_index i = 0; i < n; i++)
    mlgo_widen_nibbles(rows + i * mlgo_window_bytes(p),
                       g->weights + (channel + i) * mlgo_nibble_bytes(mlgo_depth(p)) + start / 2,
                       mlgo_nibble_bytes(bytes));
  return rows;
}

/* What is staged is `bytes` of each window, from `start` on. Sums that are not yet whole wait at
   the end of the workspace. */
mlgo_inline void mlgo_multiply_staged(const mlgo_layer *p, const mlgo_pixels *g, int count,
                                      mlgo_index start, mlgo_index bytes) {
  const mlgo_index row = mlgo_round_up(mlgo_depth(p), 4);
  char *staged = (char *)p->workspace + mlgo_window_bytes(p),
       *waiting = staged + 2 * mlgo_window_bytes(p);
  mlgo_no_unroll
  for (mlgo_index channel = 0; channel < p->out_c; channel += mlgo_lanes) {
    const mlgo_index n = mlgo_channels_in(p, channel, mlgo_lanes);
    mlgo_vi sums[mlgo_group];
    mlgo_unroll
    for (int m = 0; m < count; m++)
      sums[m] = m       ? sums[0]
                : start ? mlgo_load_i32(waiting, channel, mlgo_lanes)
                        : mlgo_load_bias(p, channel);
    const char *weights = g->weights + channel * row + start;
    mlgo_index pitch = row;
#if mlgo_nibble_layers
    if (p->tiling.nibbles) {
      weights = mlgo_widen_rows(p, g, channel, n, start, bytes);
      pitch = mlgo_window_bytes(p);
    }
#endif
    mlgo_row_dots(sums, count, staged, weights, pitch, mlgo_divide_up(bytes, 4 * mlgo_lanes), n);
    if (p->tiling.piece && start + bytes < mlgo_depth(p)) {
      mlgo_store_i32(waiting, channel, mlgo_lanes, sums[0]);
      continue;
    }
    mlgo_channels c;
    mlgo_load_channels(&c, p, channel);
    mlgo_unroll
    for (int m = 0; m < count; m++)
      mlgo_finish_i32(p, &c, sums[m], g->pixel + m, channel, n);
  }
}

mlgo_inline void mlgo_group_i8(const mlgo_layer *p, mlgo_pixels *g, int count) {
  char *window = (char *)p->workspace;
  mlgo_no_unroll
  for (int m = 0; m < count; m++) {
    const char *from = window;
    if (p->kernel_h * p->kernel_w == 1 && !mlgo_has_padding(p) && p->in_c % (4 * mlgo_lanes) == 0)
      from = g->image + (g->oy * p->stride_h * p->in_w + g->ox * p->stride_w) * p->in_c;
    else
      mlgo_gather_window(p, window, g->image, g->oy, g->ox);
    mlgo_stage_bytes(p, from, mlgo_depth(p), m, count);
    mlgo_next_pixel(p, g);
  }
  mlgo_multiply_staged(p, g, count, 0, mlgo_depth(p));
}

/* A long row of a dense layer goes a piece at a time, which keeps the workspace small. */
mlgo_inline void mlgo_row_in_pieces(const mlgo_layer *p, mlgo_pixels *g) {
  char *window = (char *)p->workspace;
  mlgo_no_unroll
  for (mlgo_index start = 0; start < p->in_c; start += p->tiling.piece) {
    const mlgo_index bytes = mlgo_least(p->tiling.piece, p->in_c - start);
    if (bytes < p->tiling.piece)
      mlgo_fill_words(window, p->tiling.piece, mlgo_splat_i32(0));
    mlgo_move_bytes(window, g->image + g->oy * p->in_c + start, bytes);
    mlgo_stage_bytes(p, window, bytes, 0, 1);
    mlgo_multiply_staged(p, g, 1, start, bytes);
  }
  mlgo_next_pixel(p, g);
}

enum { mlgo_float_vectors = mlgo_lanes == 1 ? 4 : 2 };

/* One of the interleaved partial sums, for `n` channels from `first` on. */
mlgo_inline void mlgo_sum_way(const mlgo_layer *p, mlgo_vf *sums, int count, const char *weights,
                              mlgo_index first, mlgo_index n, int way) {
  const mlgo_index run = p->kernel_w * p->in_c, depth = mlgo_depth(p);
  mlgo_unroll
  for (int i = 0; i < count * mlgo_float_vectors; i++)
    sums[i] = mlgo_splat_f32(0.0f);
  mlgo_no_unroll
  for (mlgo_index start = 0; start < depth; start += run) {
    mlgo_no_unroll
    for (mlgo_index k = start + way; k < start + run; k += p->ways) {
      mlgo_vf x[mlgo_group];
      mlgo_unroll
      for (int m = 0; m < count; m++)
        x[m] = mlgo_splat_f32(((const mlgo_f32 *)p->workspace)[m * depth + k]);
      mlgo_unroll
      for (int v = 0; v < mlgo_float_vectors; v++) {
        if (v && v * mlgo_lanes >= n)
          continue;
        /* Packed weights have slack at their end. */
        const mlgo_vf w = mlgo_load_weights(
            p, weights, k * p->out_c + first + v * mlgo_lanes, first + v * mlgo_lanes,
            p->tiling.packed ? (mlgo_index)mlgo_lanes : mlgo_least(mlgo_lanes, n - v * mlgo_lanes));
        mlgo_unroll
        for (int m = 0; m < count; m++)
          sums[v * count + m] = mlgo_add_product(p->fused, sums[v * count + m], w, x[m]);
      }
    }
  }
}

mlgo_inline void mlgo_group_f32(const mlgo_layer *p, mlgo_pixels *g, int count) {
  const mlgo_index block = mlgo_float_vectors * mlgo_lanes;
  mlgo_no_unroll
  for (int m = 0; m < count; m++) {
    mlgo_gather_window(p, (char *)p->workspace + m * mlgo_window_bytes(p), g->image, g->oy, g->ox);
    mlgo_next_pixel(p, g);
  }
  mlgo_no_unroll
  for (mlgo_index first = 0; first < p->out_c; first += block) {
    const mlgo_index n = mlgo_channels_in(p, first, block);
    mlgo_vf ways[4][mlgo_group * mlgo_float_vectors];
    mlgo_no_unroll
    for (int way = 0; way < p->ways; way++) {
      mlgo_vf sums[mlgo_group * mlgo_float_vectors];
      mlgo_sum_way(p, sums, count, g->weights, first, n, way);
      mlgo_unroll
      for (int i = 0; i < count * mlgo_float_vectors; i++) {
        ways[way][i] = sums[i];
        mlgo_keep_loop();
      }
    }
    mlgo_no_unroll
    for (mlgo_index v = 0; v * mlgo_lanes < n; v++) {
      mlgo_channels c;
      mlgo_load_channels(&c, p, first + v * mlgo_lanes);
      mlgo_no_unroll
      for (mlgo_index m = 0, i = v * count; m < count; m++, i++) {
        mlgo_vf sum = p->ways > 1 ? mlgo_add_f32(ways[0][i], ways[1][i]) : ways[0][i];
        sum = p->ways > 2 ? mlgo_add_f32(sum, mlgo_add_f32(ways[2][i], ways[3][i])) : sum;
        mlgo_finish_f32(p, &c, sum, g->pixel + m, first + v * mlgo_lanes,
                        mlgo_channels_in(p, first + v * mlgo_lanes, mlgo_lanes));
      }
    }
  }
}

mlgo_inline void mlgo_run_group(const mlgo_layer *p, mlgo_pixels *g, int count) {
#if mlgo_float_layers
  if (mlgo_is_float(p))
    mlgo_group_f32(p, g, count);
#endif
#if mlgo_byte_layers
  if (p->tiling.piece)
    mlgo_row_in_pieces(p, g);
  else if (!mlgo_is_float(p))
    mlgo_group_i8(p, g, count);
#endif
  g->pixel += count;
}

mlgo_inline void mlgo_compact_conv(const mlgo_layer *p) {
  const mlgo_index pixels = p->out_h * p->out_w, size = mlgo_size_of(p->type);
  const mlgo_index groups = p->tiling.band > 1 ? pixels / mlgo_group : 0;
  mlgo_pixels g;
  g.pixel = 0;
  if (!mlgo_is_float(p))
    mlgo_fill_words((char *)p->workspace, mlgo_window_bytes(p), mlgo_splat_i32(0));
  mlgo_no_unroll
  for (mlgo_index n = 0; n < p->batch; n++) {
    g.image = (const char *)p->input + n * p->in_h * p->in_w * p->in_c * size;
    g.weights = (const char *)p->weights + n * p->weight_batch_stride * size;
    g.oy = g.ox = 0;
    mlgo_no_unroll
    for (mlgo_index i = groups; i; i--)
      mlgo_run_group(p, &g, mlgo_group);
    mlgo_no_unroll
    for (mlgo_index i = pixels - groups * mlgo_group; i; i--)
      mlgo_run_group(p, &g, 1);
  }
}
