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

mlgo_inline void mlgo_frame_vector(const mlgo_layer *p, char *to, const char *from, int is_padding,
                                   mlgo_index bytes) {
  const mlgo_vi raw = is_padding ? mlgo_padding(p) : mlgo_read(from, bytes);
  const mlgo_vi v = mlgo_is_float(p) ? mlgo_opaque(raw) : mlgo_for_dot(raw);
  const int planes = mlgo_frames_planes(p) ? 2 : 1;
  mlgo_unroll
  for (int plane = 0; plane < planes; plane++)
    mlgo_write(to + plane * p->tiling.plane_bytes, bytes,
               planes > 1 ? mlgo_input_plane(v, plane) : v);
}

/* For padding, `from` is not read. */
mlgo_inline void mlgo_frame(const mlgo_layer *p, char *to, const char *from, int is_padding,
                            mlgo_index bytes) {
  const mlgo_index size = 4 * mlgo_lanes, whole = bytes / size * size;
  mlgo_no_unroll
  for (mlgo_index i = 0; i < whole; i += size) {
    mlgo_frame_vector(p, to + i, from + i, is_padding, size);
    mlgo_keep_loop();
  }
  if (whole < bytes)
    mlgo_frame_vector(p, to + whole, from + whole, is_padding, bytes - whole);
}

/* A framed row is `left` pixels of padding, `inside` pixels of input, and padding again. */
mlgo_inline mlgo_index mlgo_framed_left(const mlgo_layer *p) {
  return mlgo_least(p->pad_left, mlgo_window_span_w(p));
}

mlgo_inline mlgo_index mlgo_framed_inside(const mlgo_layer *p) {
  return mlgo_least(p->in_w, mlgo_window_span_w(p) - mlgo_framed_left(p));
}

mlgo_inline void mlgo_frame_sides(const mlgo_layer *p, char *row, mlgo_index pixel_bytes) {
  const mlgo_index right = mlgo_framed_left(p) + mlgo_framed_inside(p);
  mlgo_unroll
  for (int side = 0; side < 2; side++)
    mlgo_frame(p, row + side * right * pixel_bytes, row, 1,
               (side ? mlgo_window_span_w(p) - right : mlgo_framed_left(p)) * pixel_bytes);
}

/* Frames the rows of a band from input row `top` on. The sides are needed only the first time. */
mlgo_inline void mlgo_frame_band(const mlgo_layer *p, const char *image, mlgo_index top,
                                 int first) {
  const mlgo_index pixel = p->in_c * mlgo_size_of(p->type),
                   rows = mlgo_window_span_h(p, p->tiling.band);
  mlgo_no_unroll
  for (mlgo_index y = 0; y < rows; y++) {
    char *row = (char *)p->workspace + y * mlgo_window_span_w(p) * pixel;
    char *inside = row + mlgo_framed_left(p) * pixel;
    if (first)
      mlgo_frame_sides(p, row, pixel);
    if (top + y < 0 || top + y >= p->in_h)
      mlgo_frame(p, inside, inside, 1, mlgo_framed_inside(p) * pixel);
    else
      mlgo_frame(p, inside, image + (top + y) * p->in_w * pixel, 0, mlgo_framed_inside(p) * pixel);
  }
}
