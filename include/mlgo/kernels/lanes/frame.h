/* Frames input: copies it into a layer's workspace, with its padding around it. Bytes are made
   ready for dot products on the way, and may be split in planes once, where each tile that reads
   them would do so again. */
#pragma once

#include "kinds.h"
#include "memory.h"

mlgo_inline int mlgo_planes_of(const mlgo_layer *p) {
  if (p->tiling.small_pairs)
    return mlgo_small_planes;
  return mlgo_planes;
}

#define mlgo_frames_planes(p) (mlgo_planes > 1 && !mlgo_is_float(p) && (p)->tiling.plane_bytes)

#define mlgo_is_framed(p) (mlgo_has_padding(p) || mlgo_frames_planes(p))

mlgo_inline mlgo_vi mlgo_padding(const mlgo_layer *p) {
  return mlgo_splat_i32((int32_t)(0x01010101u * (uint8_t)p->in_zero));
}

/* A framed row is `left` pixels of padding, `inside` pixels of input, and padding again. */
mlgo_inline mlgo_index mlgo_framed_left(const mlgo_layer *p) {
  return mlgo_least(p->pad_left, mlgo_window_span_w(p));
}

mlgo_inline mlgo_index mlgo_framed_inside(const mlgo_layer *p) {
  return mlgo_least(p->in_w, mlgo_window_span_w(p) - mlgo_framed_left(p));
}

/* Null for a row of padding. */
mlgo_inline const char *mlgo_row_to_frame(const mlgo_layer *p, const char *image, mlgo_index y) {
  return y >= 0 && y < p->in_h ? image + y * p->in_w * p->in_c * mlgo_size_of(p->type) : 0;
}

/* Only whole vectors are written, from left to right. The workspace has slack for the last. */
mlgo_inline void mlgo_frame_vector(const mlgo_layer *p, char *to, mlgo_vi v) {
  v = mlgo_is_float(p) ? mlgo_opaque(v) : mlgo_for_dot(v);
#if mlgo_byte_layers
  if (mlgo_frames_planes(p)) {
    mlgo_write(to + p->tiling.plane_bytes, 4 * mlgo_lanes, mlgo_input_plane(v, 1));
    v = mlgo_input_plane(v, 0);
  }
#endif
  mlgo_write(to, 4 * mlgo_lanes, v);
  mlgo_keep_loop();
}

mlgo_inline void mlgo_frame_padding(const mlgo_layer *p, char *to, mlgo_index bytes) {
  mlgo_no_unroll
  for (mlgo_index i = 0; i < bytes; i += 4 * mlgo_lanes)
    mlgo_frame_vector(p, to + i, mlgo_padding(p));
}

mlgo_inline void mlgo_frame_input(const mlgo_layer *p, char *to, const char *from,
                                  mlgo_index bytes) {
  const mlgo_index size = 4 * mlgo_lanes, whole = bytes & -size;
  mlgo_no_unroll
  for (mlgo_index i = 0; i < whole; i += size)
    mlgo_frame_vector(p, to + i, mlgo_read(from + i, size));
  if (whole < bytes)
    mlgo_frame_vector(p, to + whole, mlgo_read(from + whole, bytes - whole));
}

/* Frames the rows of a band from input row `top` on. With nothing between them, they are one. */
mlgo_inline void mlgo_frame_band(const mlgo_layer *p, const char *image, mlgo_index top) {
  const mlgo_index pixel = p->in_c * mlgo_size_of(p->type), length = mlgo_window_span_w(p) * pixel;
  const mlgo_index left = mlgo_framed_left(p) * pixel, inside = mlgo_framed_inside(p) * pixel;
  const mlgo_index rows = mlgo_window_span_h(p, p->tiling.band);
  const int is_whole = !mlgo_has_padding(p) && mlgo_window_span_w(p) == p->in_w;
  mlgo_no_unroll
  for (mlgo_index y = 0, end = is_whole ? 1 : rows; y < end; y++) {
    const char *from = mlgo_row_to_frame(p, image, top + y);
    char *to = (char *)p->workspace + y * length;
    const int is_inside = !mlgo_has_padding(p) || from;
    mlgo_frame_padding(p, to, is_inside ? left : length);
    if (is_inside) {
      mlgo_frame_input(p, to + left, from, is_whole ? rows * length : inside);
      mlgo_frame_padding(p, to + left + inside, length - left - inside);
    }
  }
}
