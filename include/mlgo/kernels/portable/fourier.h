/* The two-dimensional Fourier transform, by radix-2 butterflies along each axis in turn. */
#pragma once

#include "scalar.h"

/* Input and output are [2][batch][height][width]: all real parts, then all imaginary ones. */
typedef struct {
  const void *input;
  void *output;
  int inverse;
  mlgo_index batch, height, width; /* the last two are powers of two */
} mlgo_transform;

mlgo_function mlgo_index mlgo_reverse_bits(mlgo_index i, mlgo_index size) {
  mlgo_index reversed = 0;
  for (; size > 1; size >>= 1, i >>= 1)
    reversed = reversed << 1 | (i & 1);
  return reversed;
}

/* Transforms, in place, every line of `size` elements that lie `stride` apart. */
mlgo_function void mlgo_butterflies(const mlgo_transform *p, mlgo_index size, mlgo_index stride) {
  const mlgo_index count = p->batch * p->height * p->width;
  mlgo_f32 *re = (mlgo_f32 *)p->output, *im = re + count;
  uint64_t step = (uint64_t)1 << 63;
  for (mlgo_index half = 1; half < size; half *= 2, step >>= 1)
    for (mlgo_index k = 0; k < half; k++) {
      const uint64_t turn = p->inverse ? (uint64_t)k * step : 0 - (uint64_t)k * step;
      const float sine = mlgo_sine_of_turn(turn);
      const float cosine = mlgo_sine_of_turn(turn + ((uint64_t)1 << 62));
      for (mlgo_index first = k * stride; first < count; first += 2 * half * stride)
        for (mlgo_index a = first, b = a + half * stride; a < first + stride; a++, b++) {
          float x = re[b], y = im[b];
          if (k) {
            x = mlgo_sub_f32(mlgo_mul_f32(re[b], cosine), mlgo_mul_f32(im[b], sine));
            y = mlgo_add_f32(mlgo_mul_f32(re[b], sine), mlgo_mul_f32(im[b], cosine));
          }
          re[b] = mlgo_sub_f32(re[a], x);
          im[b] = mlgo_sub_f32(im[a], y);
          re[a] = mlgo_add_f32(re[a], x);
          im[a] = mlgo_add_f32(im[a], y);
        }
    }
}

mlgo_function void mlgo_fft(const mlgo_transform *p) {
  for (mlgo_index row = 0; row < 2 * p->batch * p->height; row++) {
    const mlgo_index y = row % p->height, from = row - y + mlgo_reverse_bits(y, p->height);
    for (mlgo_index x = 0; x < p->width; x++)
      mlgo_store_f32(p->output, row * p->width + x, 1,
                     mlgo_load_f32(p->input, from * p->width + mlgo_reverse_bits(x, p->width), 1));
  }
  mlgo_butterflies(p, p->width, 1);
  mlgo_butterflies(p, p->height, p->width);
}
