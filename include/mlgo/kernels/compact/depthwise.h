/* Depthwise convolution for small processors and small programs.

   A block of channels is done at a time. Its weights, and a band of its rows with their padding,
   are copied into the workspace as cells, one for each tap or pixel. Bytes become 16 bits on the
   way. Weights are [kernel_h][kernel_w][channels]. */
#pragma once

#include "gather.h"

enum { mlgo_block = mlgo_block_vectors * mlgo_lanes };

#define mlgo_cell_bytes(p) ((mlgo_index)(mlgo_is_float(p) ? 4 * mlgo_block : 2 * mlgo_block))

/* `count` cells, from elements that lie `pitch` bytes apart. */
mlgo_inline void mlgo_stage_cells(const mlgo_layer *p, char *to, const char *from, mlgo_index pitch,
                                  mlgo_index count, mlgo_index n) {
  mlgo_no_unroll
  for (const char *end = to + count * mlgo_cell_bytes(p); to != end; to += mlgo_cell_bytes(p)) {
    if (!mlgo_is_float(p))
      mlgo_widen_block(to, from, n);
    mlgo_unroll
    for (int i = 0; i < mlgo_block; i += mlgo_lanes)
      if (mlgo_is_float(p))
        mlgo_store_f32(to, i, mlgo_lanes,
                       i < n ? mlgo_load_f32(from, i, mlgo_least(mlgo_lanes, n - i))
                             : mlgo_splat_f32(0.0f));
    from += pitch;
    mlgo_keep_loop();
  }
}

mlgo_inline void mlgo_pad_cells(const mlgo_layer *p, char *to, mlgo_index count) {
  const int32_t zeros = (int32_t)(0x10001u * (uint32_t)(uint16_t)p->in_zero);
  mlgo_fill_words(to, count * mlgo_cell_bytes(p), mlgo_splat_i32(zeros));
}

/* What a pixel needs of its block. */
typedef struct {
  const char *weights;
  mlgo_index channel, n, line; /* a line is a row of cells, in bytes */
  mlgo_channels constants[mlgo_block_vectors];
} mlgo_depthwise_block;

mlgo_inline void mlgo_stage_weights(const mlgo_layer *p, const mlgo_depthwise_block *b) {
  const mlgo_index taps = p->kernel_h * p->kernel_w;
  if (!mlgo_is_float(p))
    mlgo_stage_cells(p, (char *)p->workspace, (const char *)p->weights + b->channel, p->out_c, taps,
                     b->n);
#if mlgo_float_layers
  const mlgo_index floats = mlgo_is_float(p) ? taps * mlgo_block : 0;
  mlgo_no_unroll
  for (mlgo_index i = 0; i < floats; i += mlgo_lanes) {
    const mlgo_index n = mlgo_least(mlgo_lanes, b->n - i % mlgo_block);
    mlgo_store_f32(p->workspace, i, mlgo_lanes,
                   n > 0
                       ? mlgo_load_weights(p, (const char *)p->weights,
                                           i / mlgo_block * p->out_c + b->channel + i % mlgo_block,
                                           b->channel + i % mlgo_block,
                                           p->tiling.ragged ? n : (mlgo_index)mlgo_lanes)
                       : mlgo_splat_f32(0.0f));
  }
#endif
}

mlgo_inline void mlgo_add_tap(const mlgo_layer *p, mlgo_vi *ints, mlgo_vf *floats, const char **x,
                              const char **w) {
  (void)floats;
  if (!mlgo_is_float(p))
    mlgo_add_block(ints, x, w);
#if mlgo_float_layers
  mlgo_unroll
  for (int v = 0; v < mlgo_block_vectors; v++)
    if (mlgo_is_float(p)) {
      floats[v] = mlgo_add_product(p->fused, floats[v], mlgo_load_f32(*w, 0, mlgo_lanes),
                                   mlgo_load_f32(*x, 0, mlgo_lanes));
      *x += 4 * mlgo_lanes, *w += 4 * mlgo_lanes;
    }
#endif
}

mlgo_inline void mlgo_depthwise_pixel(const mlgo_layer *p, const mlgo_depthwise_block *b,
                                      const char *window, mlgo_index pixel) {
  const mlgo_index cell = mlgo_cell_bytes(p);
  mlgo_vi ints[mlgo_block_vectors];
  mlgo_vf floats[mlgo_block_vectors];
  mlgo_unroll
  for (int v = 0; v < mlgo_block_vectors; v++)
    ints[v] = b->constants[v].bias, floats[v] = mlgo_splat_f32(0.0f);
  /* Up to nine taps are unrolled. */
  const mlgo_index rows = p->kernel_h * p->kernel_w <= 9 ? p->kernel_h : 1;
  const mlgo_index columns = p->kernel_w <= 9 ? p->kernel_w : 1, taps = rows * columns;
  const mlgo_index next_line = p->dilation_h * b->line - p->kernel_w * p->dilation_w * cell;
  const char *x = window, *w = b->weights;
  mlgo_no_unroll
  for (mlgo_index tap = 0; tap < p->kernel_h * p->kernel_w; tap += taps) {
    mlgo_unroll
    for (mlgo_index i = 1; i <= taps; i++) {
      mlgo_add_tap(p, ints, floats, &x, &w);
      x += (p->dilation_w - 1) * cell + ((columns > 1 ? i : tap + i) % p->kernel_w ? 0 : next_line);
    }
  }
  mlgo_unroll
  for (int v = 0; v < mlgo_block_vectors; v++) {
    const mlgo_index channel = b->channel + v * mlgo_lanes;
    const mlgo_index n = mlgo_least(mlgo_lanes, b->n - v * mlgo_lanes);
    if (n > 0 && mlgo_is_float(p))
      mlgo_finish_f32(p, &b->constants[v], floats[v], pixel, channel, n);
#if mlgo_byte_layers
    if (n > 0 && !mlgo_is_float(p))
      mlgo_finish_i32(p, &b->constants[v], ints[v], pixel, channel, n);
#endif
  }
}

/* Stages lines `first` to `end` of a band that starts at input row `top`. */
mlgo_inline void mlgo_stage_lines(const mlgo_layer *p, const mlgo_depthwise_block *b, char *lines,
                                  const char *image, mlgo_index top, mlgo_index first,
                                  mlgo_index end) {
  const mlgo_index pixel = p->in_c * mlgo_size_of(p->type), inside = mlgo_framed_inside(p);
  mlgo_no_unroll
  for (mlgo_index y = first; y < end; y++) {
    char *to = lines + y * b->line + mlgo_framed_left(p) * mlgo_cell_bytes(p);
    if (top + y < 0 || top + y >= p->in_h)
      mlgo_pad_cells(p, to, inside);
    else
      mlgo_stage_cells(p, to, image + (top + y) * p->in_w * pixel, pixel, inside, b->n);
  }
}

/* The lines that the next band needs too are kept, so no input is read after an output that could
   lie over it has been written. */
mlgo_inline void mlgo_depthwise_bands(const mlgo_layer *p, const mlgo_depthwise_block *b,
                                      char *lines, const char *image, mlgo_index pixel) {
  const mlgo_index band = p->tiling.band, advance = band * p->stride_h;
  const mlgo_index kept = mlgo_most(0, mlgo_window_span_h(p, band) - advance);
  mlgo_no_unroll
  for (mlgo_index oy = 0; oy < p->out_h; oy += band) {
    const mlgo_index rows = mlgo_least(band, p->out_h - oy);
    if (oy)
      mlgo_move_bytes(lines, lines + advance * b->line, kept * b->line);
    mlgo_stage_lines(p, b, lines, image, oy * p->stride_h - p->pad_top, oy ? kept : 0,
                     mlgo_window_span_h(p, rows));
    mlgo_no_unroll
    for (mlgo_index y = 0; y < rows; y++) {
      const char *window = lines + y * p->stride_h * b->line;
      mlgo_no_unroll
      for (const mlgo_index end = pixel + p->out_w; pixel != end; pixel++) {
        mlgo_depthwise_pixel(p, b, window, pixel);
        window += p->stride_w * mlgo_cell_bytes(p);
      }
    }
  }
}

mlgo_inline void mlgo_compact_depthwise(const mlgo_layer *p) {
  const mlgo_index size = mlgo_size_of(p->type), taps = p->kernel_h * p->kernel_w;
  char *lines = (char *)p->workspace + taps * mlgo_cell_bytes(p);
  mlgo_depthwise_block b;
  b.weights = (const char *)p->workspace;
  b.line = mlgo_window_span_w(p) * mlgo_cell_bytes(p);
  mlgo_pad_cells(p, lines, mlgo_window_span_h(p, p->tiling.band) * mlgo_window_span_w(p));
  mlgo_no_unroll
  for (mlgo_index n = 0; n < p->batch; n++) {
    mlgo_no_unroll
    for (b.channel = 0; b.channel < p->out_c; b.channel += mlgo_block) {
      b.n = mlgo_channels_in(p, b.channel, mlgo_block);
      mlgo_unroll
      for (int v = 0; v < mlgo_block_vectors; v++)
        mlgo_load_channels(&b.constants[v], p, b.channel + v * mlgo_lanes);
      mlgo_stage_weights(p, &b);
      mlgo_depthwise_bands(p, &b, lines,
                           (const char *)p->input +
                               (n * p->in_h * p->in_w * p->in_c + b.channel) * size,
                           n * p->out_h * p->out_w);
    }
  }
}
