/* Depthwise convolution, across channels. Where channels are too few to fill a vector, `abreast`
   adjacent pixels count as one, and the weights repeat as often. */
#pragma once

#include "epilogue.h"
#include "frame.h"

enum { mlgo_strip = 6 };

/* Up to a strip of output pixels in one row, from `ox` on. Only strips at an edge check bounds. */
mlgo_inline void mlgo_strip_f32(const mlgo_layer *p, mlgo_index row, mlgo_index ox, int count,
                                int at_edge, mlgo_index channel, mlgo_index n) {
  const mlgo_index table = mlgo_table_size(p);
  const mlgo_index top = row % p->out_h * p->stride_h - p->pad_top;
  const mlgo_f32 *image = (const mlgo_f32 *)p->input + row / p->out_h * p->in_h * p->in_w * p->in_c;
  mlgo_vf sums[mlgo_strip];
  mlgo_unroll
  for (int m = 0; m < mlgo_strip; m++)
    sums[m] = mlgo_splat_f32(0.0f);
  mlgo_no_unroll
  for (mlgo_index ky = 0, ky_end = p->kernel_h; ky < ky_end; ky++) {
    const mlgo_index y = top + ky * p->dilation_h;
    if (y < 0 || y >= p->in_h)
      continue;
    const mlgo_f32 *line = image + y * p->in_w * p->in_c + channel;
    mlgo_unroll
    for (mlgo_index kx = 0, kx_end = p->kernel_w; kx < kx_end; kx++) {
      const mlgo_vf w =
          mlgo_load_f32(p->weights, (ky * p->kernel_w + kx) * table + channel, mlgo_lanes);
      mlgo_unroll
      for (int m = 0; m < count; m++) {
        const mlgo_index x = (ox + m) * p->stride_w + kx * p->dilation_w - p->pad_left;
        if (!at_edge || (x >= 0 && x < p->in_w))
          sums[m] = mlgo_add_product(p->fused, sums[m], w, mlgo_load_f32(line, x * p->in_c, n));
      }
    }
  }
  mlgo_channels c;
  mlgo_load_channels(&c, p, channel);
  mlgo_unroll
  for (int m = 0; m < count; m++)
    mlgo_finish_f32(p, &c, sums[m], row * p->out_w + ox + m, channel, n);
}

mlgo_inline void mlgo_strip_channels_f32(const mlgo_layer *p, mlgo_index row, mlgo_index ox,
                                         int count, int at_edge) {
  const mlgo_index whole = p->in_c / mlgo_lanes * mlgo_lanes;
  mlgo_no_unroll
  for (mlgo_index channel = 0; channel < whole; channel += mlgo_lanes)
    mlgo_strip_f32(p, row, ox, count, at_edge, channel, mlgo_lanes);
#if mlgo_ragged_channels
  if (whole < p->in_c)
    mlgo_strip_f32(p, row, ox, count, at_edge, whole, p->in_c - whole);
#endif
}

/* The first and the last strip of a row stand at constant places, so their checks cost nothing. */
mlgo_inline void mlgo_depthwise_f32(const mlgo_layer *p) {
  const mlgo_index width = mlgo_divide_up(p->out_w, mlgo_divide_up(p->out_w, mlgo_strip));
  const mlgo_index last = (p->out_w - 1) / width * width;
  const int middle_at_edge =
      width * p->stride_w < p->pad_left ||
      mlgo_window_span_w(p) - (p->out_w - last) * p->stride_w > p->pad_left + p->in_w;
  mlgo_no_unroll
  for (mlgo_index row = 0, row_end = p->batch * p->out_h; row < row_end; row++) {
    if (last)
      mlgo_strip_channels_f32(p, row, 0, (int)width, 1);
    mlgo_no_unroll
    for (mlgo_index ox = width; ox < last; ox += width)
      mlgo_strip_channels_f32(p, row, ox, (int)width, middle_at_edge);
    mlgo_strip_channels_f32(p, row, last, (int)(p->out_w - last), 1);
  }
}

/* Interleaves `n` bytes of up to four input rows into quads. A null row is padding. */
mlgo_inline void mlgo_stack_quads(const mlgo_layer *p, char *to, const char *const *lines,
                                  mlgo_index count, mlgo_index i, mlgo_index n) {
  mlgo_vi rows[4];
  mlgo_unroll
  for (int k = 0; k < 4; k++)
    rows[k] = k >= count ? rows[0]
                         : mlgo_for_dot(lines[k] ? mlgo_before_zips(mlgo_read(lines[k] + i, n))
                                                 : mlgo_padding(p));
  mlgo_unroll
  for (int part = 0; part < 4; part++)
    if (part * mlgo_lanes < n)
      mlgo_store_i32(to, i + part * mlgo_lanes, mlgo_least(mlgo_lanes, n - part * mlgo_lanes),
                     mlgo_zip(mlgo_zip(rows[0], rows[1], 1, part / 2),
                              mlgo_zip(rows[2], rows[3], 1, part / 2), 2, part % 2));
}

/* Fills the workspace for one output row: for each four kernel rows, a padded line of quads. A last
   vector that would stick out is moved back. */
mlgo_inline void mlgo_stack_rows(const mlgo_layer *p, mlgo_index row) {
  const mlgo_index width = mlgo_window_span_w(p), left = mlgo_framed_left(p);
  const mlgo_index length = mlgo_framed_inside(p) * p->in_c;
  const mlgo_index size = mlgo_least(4 * mlgo_lanes, length);
  const mlgo_index n = p->batch > 1 ? row / p->out_h : 0, top = (row - n * p->out_h) * p->stride_h;
  const char *image = (const char *)p->input + n * p->in_h * p->in_w * p->in_c;
  mlgo_unroll
  for (mlgo_index ky = 0, ky_end = p->kernel_h; ky < ky_end; ky += 4) {
    const char *lines[4];
    mlgo_unroll
    for (int k = 0; k < 4; k++)
      lines[k] = mlgo_row_to_frame(p, image, top - p->pad_top + (ky + k) * p->dilation_h);
    char *to = (char *)p->workspace + 4 * (ky / 4 * width + left) * p->in_c;
    mlgo_no_unroll
    for (mlgo_index i = 0; i < length; i += size)
      mlgo_stack_quads(p, to, lines, mlgo_least(4, p->kernel_h - ky),
                       length % size ? mlgo_least(i, length - size) : i, size);
  }
}

/* Whether to make each pair of weights opposite in sign, so that one plane is enough. That takes a
   few pixels to repay. */
#ifdef mlgo_flips_pairs
#define mlgo_flips(p) ((p)->tiling.negatable && (p)->out_w > 3 * (p)->tiling.abreast)
#else
#define mlgo_flips(p) 0
#endif

#if mlgo_byte_layers
mlgo_inline void mlgo_row_i8(const mlgo_layer *p, mlgo_index row, mlgo_index channel,
                             mlgo_index n) {
  const mlgo_index table = mlgo_table_size(p);
  const mlgo_index taps = mlgo_divide_up(p->kernel_h, 4) * p->kernel_w;
  mlgo_channels c;
  mlgo_load_channels(&c, p, channel);
  const int flips = mlgo_flips(p), planes = flips ? 1 : mlgo_planes_of(p);
  mlgo_vi w[mlgo_most_depthwise_quads][mlgo_planes];
  mlgo_unroll
  for (mlgo_index tap = 0; tap < taps; tap++) {
    const mlgo_vi quads = mlgo_load_i32(p->weights, tap * table + channel, mlgo_lanes);
    w[tap][mlgo_planes - 1] = mlgo_weight_plane(quads, 1);
    w[tap][0] = planes > 1 ? mlgo_weight_plane(quads, 0) : quads;
#ifdef mlgo_flips_pairs
    if (flips) { /* x * w = (255 - x) * -w + 255 * w */
      w[tap][1] = mlgo_pairs_to_flip(quads);
      w[tap][0] = mlgo_negate_bytes(quads, w[tap][1]);
      c.bias = mlgo_dot(c.bias, w[tap][1], quads, 1);
    }
#endif
  }
  mlgo_no_unroll
  for (mlgo_index ox = 0, ox_end = p->out_w; ox < ox_end; ox += p->tiling.abreast) {
    mlgo_vi sum = c.bias;
    mlgo_unroll
    for (mlgo_index tap = 0; tap < taps; tap++) {
      const mlgo_index x = tap / p->kernel_w * mlgo_window_span_w(p) + ox * p->stride_w +
                           tap % p->kernel_w * p->dilation_w;
      mlgo_vi quads = mlgo_load_i32(p->workspace, x * p->in_c + channel, n);
      if (flips)
        quads ^= w[tap][mlgo_planes - 1];
      sum = mlgo_dot(sum, planes > 1 ? mlgo_input_plane(quads, 0) : quads, w[tap][0], planes);
      if (planes > 1)
        sum = mlgo_dot(sum, mlgo_input_plane(quads, 1), w[tap][mlgo_planes - 1], planes);
    }
    mlgo_finish_i32(p, &c, sum, row * p->out_w + ox, channel, n);
  }
}

/* A column of the window is one quad, so a 3x3 window takes three dot products. */
mlgo_inline void mlgo_depthwise_i8(const mlgo_layer *p) {
  const mlgo_index channels = p->in_c * p->tiling.abreast,
                   whole = channels / mlgo_lanes * mlgo_lanes;
  const mlgo_index line = 4 * mlgo_window_span_w(p) * p->in_c,
                   left = 4 * mlgo_framed_left(p) * p->in_c;
  const mlgo_index right = left + 4 * mlgo_framed_inside(p) * p->in_c, end = mlgo_unknown(whole);
  mlgo_no_unroll
  for (mlgo_index at = 0, lines = mlgo_divide_up(p->kernel_h, 4); at < lines * line; at += line) {
    mlgo_frame_padding(p, (char *)p->workspace + at, left);
    mlgo_frame_padding(p, (char *)p->workspace + at + right, line - right);
  }
  mlgo_no_unroll
  for (mlgo_index row = 0, row_end = mlgo_unknown(p->batch * p->out_h); row < row_end; row++) {
    mlgo_stack_rows(p, row);
    mlgo_no_unroll
    for (mlgo_index channel = 0; channel < end; channel += mlgo_lanes)
      mlgo_row_i8(p, row, channel, mlgo_lanes);
#if mlgo_ragged_channels
    if (whole < channels)
      mlgo_row_i8(p, row, whole, channels - whole);
#endif
  }
}
#endif
