/* TOSA's resize, across channels. */
#pragma once

#include "reduce.h"

/* A position between two pixels, `past` units beyond the first. */
typedef struct {
  mlgo_index before, after, past;
} mlgo_sample;

/* `position` is at least -2^28, so adding a multiple of `unit` makes division round down. */
mlgo_inline mlgo_sample mlgo_locate(int64_t position, mlgo_index unit, mlgo_index size) {
  const uint64_t lifted = (uint64_t)(position + ((int64_t)unit << 28));
  const mlgo_index pixel = (mlgo_index)((int64_t)(lifted / (uint64_t)unit) - 0x10000000);
  mlgo_sample sample;
  sample.before = mlgo_least(mlgo_most(pixel, 0), size - 1);
  sample.after = mlgo_least(mlgo_most(pixel + 1, 0), size - 1);
  sample.past = (mlgo_index)(lifted % (uint64_t)unit);
  return sample;
}

typedef struct {
  mlgo_index pixels[4];
  mlgo_vi weights[4]; /* integers, or the bits of floats */
} mlgo_corners;

mlgo_inline void mlgo_find_corners(const mlgo_resizing *p, mlgo_index image, mlgo_sample y,
                                   mlgo_sample x, mlgo_corners *corners) {
  mlgo_unroll
  for (int i = 0; i < 4; i++) {
    const mlgo_index row = image * p->in_h + (i & 2 ? y.after : y.before);
    const mlgo_vi share = mlgo_splat_i32(
        (int32_t)((i & 2 ? y.past : p->unit_h - y.past) * (i & 1 ? x.past : p->unit_w - x.past)));
    corners->pixels[i] = row * p->in_w + (i & 1 ? x.after : x.before);
    corners->weights[i] = p->type == mlgo_type_f32
                              ? mlgo_bits(mlgo_times(mlgo_f32_from_i32(share), p->inverse_area))
                              : share;
  }
}

mlgo_inline void mlgo_interpolate(const mlgo_resizing *p, const mlgo_corners *corners,
                                  mlgo_index pixel, mlgo_index channel, mlgo_index n) {
  const int is_float = p->type == mlgo_type_f32;
  mlgo_vi sum = mlgo_splat_i32(0);
  mlgo_unroll
  for (int i = 0; i < 4; i++) {
    const mlgo_vi x = mlgo_load(p->type, p->input, corners->pixels[i] * p->channels + channel, n);
    const mlgo_vi term =
        is_float ? mlgo_bits(mlgo_mul_f32(mlgo_from_bits(x), mlgo_from_bits(corners->weights[i])))
                 : mlgo_mul_i32(x, corners->weights[i]);
    sum = i ? mlgo_combine(p->type, mlgo_sum, sum, term) : term;
  }
  mlgo_store_i32(p->output, pixel * p->channels + channel, n, sum);
}

mlgo_inline void mlgo_resize_pixel(const mlgo_resizing *p, mlgo_index image, mlgo_sample y,
                                   mlgo_sample x, mlgo_index pixel) {
  const mlgo_index whole = p->channels / mlgo_lanes * mlgo_lanes;
  if (!p->bilinear) {
    const mlgo_index row = image * p->in_h + (2 * y.past >= p->unit_h ? y.after : y.before);
    const mlgo_index nearest = row * p->in_w + (2 * x.past >= p->unit_w ? x.after : x.before);
    mlgo_copy_elements(p->type, p->output, pixel * p->channels, p->input, nearest * p->channels,
                       p->channels);
    return;
  }
  mlgo_corners corners;
  mlgo_find_corners(p, image, y, x, &corners);
  for (mlgo_index channel = 0; channel < whole; channel += mlgo_lanes)
    mlgo_interpolate(p, &corners, pixel, channel, mlgo_lanes);
  if (whole < p->channels)
    mlgo_interpolate(p, &corners, pixel, whole, p->channels - whole);
}

mlgo_inline void mlgo_resize(const mlgo_resizing *p) {
  mlgo_index pixel = 0;
  for (mlgo_index image = 0; image < p->batch; image++)
    for (int64_t oy = 0; oy < p->out_h; oy++) {
      const mlgo_sample y = mlgo_locate(oy * p->advance_h + p->offset_h, p->unit_h, p->in_h);
      for (int64_t ox = 0; ox < p->out_w; ox++)
        mlgo_resize_pixel(
            p, image, y, mlgo_locate(ox * p->advance_w + p->offset_w, p->unit_w, p->in_w), pixel++);
    }
}
