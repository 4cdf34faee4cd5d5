/* Copies a window of input into the workspace, with its padding, as one contiguous row. */
#pragma once

#include "../lanes/epilogue.h"
#include "../lanes/frame.h"
#include "../lanes/weights.h"

/* How many of the `size` channels from `first` on there are. */
mlgo_inline mlgo_index mlgo_channels_in(const mlgo_layer *p, mlgo_index first, mlgo_index size) {
  return p->tiling.ragged && size > 1 ? mlgo_least(size, p->out_c - first) : size;
}

mlgo_inline void mlgo_move_bytes(char *to, const char *from, mlgo_index bytes) {
  const mlgo_index size = 4 * mlgo_lanes, done = size > 4 ? bytes & -size : 0;
  mlgo_copy_elements(mlgo_type_i8, to, 0, from, 0, done);
  mlgo_copy(to + done, from + done, bytes - done);
}

/* `bytes` is a multiple of four. */
mlgo_inline void mlgo_fill_words(char *to, mlgo_index bytes, mlgo_vi v) {
  const mlgo_index size = 4 * mlgo_lanes, whole = bytes & -size;
  mlgo_no_unroll
  for (mlgo_index i = 0; i < whole; i += size) {
    mlgo_write(to + i, size, v);
    mlgo_keep_loop();
  }
  mlgo_no_unroll
  for (mlgo_index i = mlgo_lanes > 1 ? whole : bytes; i < bytes; i += 4) {
    mlgo_write(to + i, 4, v);
    mlgo_keep_loop();
  }
}

/* Columns `first` to `end` of each row of the window that lies inside the image. */
mlgo_inline void mlgo_gather_columns(const mlgo_layer *p, char *to, const char *image,
                                     mlgo_index top, mlgo_index left, mlgo_index first,
                                     mlgo_index end, int at_edge) {
  const mlgo_index pixel = p->in_c * mlgo_size_of(p->type);
  const mlgo_index run = p->dilation_w == 1 ? end - first : 1;
  mlgo_no_unroll
  for (mlgo_index ky = 0; ky < p->kernel_h; ky++) {
    const mlgo_index y = top + ky * p->dilation_h;
    if (at_edge && (y < 0 || y >= p->in_h))
      continue;
    mlgo_no_unroll
    for (mlgo_index kx = first; kx < end; kx += run)
      mlgo_move_bytes(to + (ky * p->kernel_w + kx) * pixel,
                      image + (y * p->in_w + left + kx * p->dilation_w) * pixel, run * pixel);
  }
}

/* Bytes beyond the window, up to a whole word, are left to meet weights of zero. */
mlgo_inline void mlgo_gather_window(const mlgo_layer *p, char *to, const char *image, mlgo_index oy,
                                    mlgo_index ox) {
  const mlgo_index top = oy * p->stride_h - p->pad_top, left = ox * p->stride_w - p->pad_left;
#if mlgo_padded_layers
  const mlgo_index right = left + (p->kernel_w - 1) * p->dilation_w;
  if (mlgo_has_padding(p) &&
      (top < 0 || left < 0 || top + mlgo_window_span_h(p, 1) > p->in_h || right >= p->in_w)) {
    mlgo_index first = 0, end = p->kernel_w;
    while (first < end && left + first * p->dilation_w < 0)
      first++;
    while (first < end && left + (end - 1) * p->dilation_w >= p->in_w)
      end--;
    mlgo_fill_words(to, mlgo_round_up(mlgo_depth(p) * mlgo_size_of(p->type), 4), mlgo_padding(p));
    mlgo_gather_columns(p, to, image, top, left, first, end, 1);
    return;
  }
#endif
  mlgo_gather_columns(p, to, image, top, left, 0, p->kernel_w, 0);
}
