/* Average and maximum pooling, across channels. */
#pragma once

#include "reduce.h"

/* The part of a window that lies inside the input. */
typedef struct {
  mlgo_index first, height, width, out;
  int32_t multiplier, shift; /* divide integers by the area */
} mlgo_patch;

mlgo_inline mlgo_vi mlgo_average(const mlgo_layer *p, const mlgo_patch *patch, mlgo_vi sum) {
  const mlgo_vi area = mlgo_splat_i32((int32_t)(patch->height * patch->width));
  if (p->type == mlgo_type_f32)
    return mlgo_bits(mlgo_div_f32(mlgo_from_bits(sum), mlgo_f32_from_i32(area)));
  sum = mlgo_sub_i32(sum, mlgo_mul_i32(area, mlgo_splat_i32(p->in_zero)));
  sum = mlgo_scale_i32(sum, mlgo_splat_i32(patch->multiplier), mlgo_splat_i32(patch->shift));
  return mlgo_add_i32(sum, mlgo_splat_i32(p->out_zero));
}

mlgo_inline void mlgo_pool_bytes(const mlgo_layer *p, const mlgo_patch *patch, mlgo_index channel,
                                 mlgo_index count) {
  const char *first = (const char *)p->input + patch->first + channel;
  mlgo_vi most = mlgo_splat_i32(-0x7f7f7f80);
  for (mlgo_index y = 0; y < patch->height; y++)
    for (mlgo_index x = 0; x < patch->width; x++)
      most = mlgo_max_bytes(most, mlgo_read(first + (y * p->in_w + x) * p->in_c, count));
  mlgo_write((char *)p->output + patch->out + channel, count, most);
}

mlgo_inline void mlgo_combine_patch(const mlgo_layer *p, const mlgo_patch *patch, int combiner,
                                    mlgo_index channel, mlgo_index count, mlgo_columns *c) {
  mlgo_start_columns(c, p->type, combiner, count);
  for (mlgo_index y = 0; y < patch->height; y++)
    for (mlgo_index x = 0; x < patch->width; x++)
      mlgo_add_row(c, p->input, patch->first + (y * p->in_w + x) * p->in_c + channel);
}

mlgo_inline int mlgo_has_minus_infinity(const mlgo_columns *c) {
  mlgo_vf least = mlgo_from_bits(c->sums[0]);
  mlgo_unroll
  for (int v = 1; v < mlgo_column_vectors; v++)
    if (mlgo_columns_in(c, v) > 0)
      least = mlgo_smaller(least, mlgo_from_bits(c->sums[v]));
  return mlgo_count_at_least(mlgo_with_bits(-0x800000), least);
}

mlgo_inline void mlgo_pool_channels(const mlgo_layer *p, const mlgo_patch *patch,
                                    mlgo_index channel, mlgo_index count) {
  if (mlgo_has_byte_vectors && p->type == mlgo_type_i8 && p->combiner == mlgo_maximum) {
    mlgo_pool_bytes(p, patch, channel, count);
    return;
  }
  mlgo_columns c;
  const int hurries = mlgo_specialize && mlgo_lanes > 1 && p->type == mlgo_type_f32 &&
                      p->combiner == mlgo_maximum_number;
  if (hurries)
    mlgo_combine_patch(p, patch, mlgo_largest_seen, channel, count, &c);
  if (!hurries || mlgo_has_minus_infinity(&c))
    mlgo_combine_patch(p, patch, p->combiner, channel, count, &c);
  mlgo_unroll
  for (int v = 0; v < mlgo_column_vectors; v++)
    if (p->combiner == mlgo_sum && mlgo_columns_in(&c, v) > 0)
      c.sums[v] = mlgo_average(p, patch, c.sums[v]);
  mlgo_store_columns(&c, p->out_type, p->output, patch->out + channel);
}

mlgo_inline mlgo_patch mlgo_find_patch(const mlgo_layer *p, mlgo_index image, mlgo_index oy,
                                       mlgo_index ox) {
  const mlgo_index top = oy * p->stride_h - p->pad_top, left = ox * p->stride_w - p->pad_left;
  const int tall = p->pad_top || (p->out_h - 1) * p->stride_h + p->kernel_h > p->in_h;
  const int wide = p->pad_left || (p->out_w - 1) * p->stride_w + p->kernel_w > p->in_w;
  const mlgo_index y = mlgo_most(top, 0), x = mlgo_most(left, 0);
  mlgo_patch patch;
  patch.first = ((image * p->in_h + y) * p->in_w + x) * p->in_c;
  patch.height = tall ? mlgo_least(top + p->kernel_h, p->in_h) - y : p->kernel_h;
  patch.width = wide ? mlgo_least(left + p->kernel_w, p->in_w) - x : p->kernel_w;
  patch.out = ((image * p->out_h + oy) * p->out_w + ox) * p->out_stride;
  patch.multiplier = 0;
  patch.shift = 30;
  if (p->type != mlgo_type_f32 && p->combiner == mlgo_sum) {
    /* TOSA's reciprocal_scale. */
    const int64_t area = patch.height * patch.width;
    while ((int64_t)1 << (patch.shift - 30) < area)
      patch.shift++;
    patch.multiplier = (int32_t)(((((int64_t)1 << 30) + 1) << (patch.shift - 30)) / area);
  }
  return patch;
}

mlgo_inline void mlgo_pool(const mlgo_layer *p) {
  const mlgo_index vectors = p->type == mlgo_type_f32 ? (mlgo_index)mlgo_column_vectors : 4;
  const mlgo_index block = vectors * mlgo_lanes, whole = p->in_c / block * block;
  for (mlgo_index image = 0; image < p->batch; image++)
    for (mlgo_index oy = 0; oy < p->out_h; oy++)
      for (mlgo_index ox = 0; ox < p->out_w; ox++) {
        const mlgo_patch patch = mlgo_find_patch(p, image, oy, ox);
        for (mlgo_index channel = 0; channel < whole; channel += block)
          mlgo_pool_channels(p, &patch, channel, block);
        if (whole < p->in_c)
          mlgo_pool_channels(p, &patch, whole, p->in_c - whole);
      }
}
