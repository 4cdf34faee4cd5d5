/* Convolution and reductions for whatever the tuned kernels do not take. */
#pragma once

#include "../layer.h"
#include "scalar.h"

/* Where a window's tap falls in the input along one axis, or -1 if on nothing. */
mlgo_function mlgo_index mlgo_tap_position(mlgo_index position, mlgo_index upsample,
                                           mlgo_index size) {
  return position >= 0 && position % upsample == 0 && position / upsample < size
             ? position / upsample
             : -1;
}

/* One output element. Weights are [kernel_h][kernel_w][in_c][out_c], with no in_c if depthwise.
   A fused sum can underflow to -0, which products of zero may then undo. So that it is all one
   whether those are skipped, the result is never -0. */
mlgo_function void mlgo_conv_element(const mlgo_layer *p, mlgo_index image, mlgo_index oy,
                                     mlgo_index ox, mlgo_index channel) {
  const mlgo_index depth = p->depthwise ? 1 : p->in_c;
  float sums[4];
  int64_t total = 0;
  sums[0] = sums[1] = sums[2] = sums[3] = 0.0f;
  for (mlgo_index ky = 0; ky < p->kernel_h; ky++)
    for (mlgo_index kx = 0; kx < p->kernel_w; kx++) {
      const mlgo_index y = mlgo_tap_position(oy * p->stride_h + ky * p->dilation_h - p->pad_top,
                                             p->upsample_h, p->in_h);
      const mlgo_index x = mlgo_tap_position(ox * p->stride_w + kx * p->dilation_w - p->pad_left,
                                             p->upsample_w, p->in_w);
      if (y < 0 || x < 0)
        continue;
      const mlgo_index in =
          ((image * p->in_h + y) * p->in_w + x) * p->in_c + (p->depthwise ? channel : 0);
      const mlgo_index weight =
          image * p->weight_batch_stride + (ky * p->kernel_w + kx) * depth * p->out_c + channel;
      for (mlgo_index i = 0; i < depth; i++) {
        float *sum = &sums[(kx * depth + i) % p->ways];
        if (p->type == mlgo_type_f32)
          *sum = mlgo_add_product(p->fused, *sum, mlgo_load_f32(p->input, in + i, 1),
                                  mlgo_load_f32(p->weights, weight + i * p->out_c, 1));
        else
          total = mlgo_add_i64(
              total,
              mlgo_mul_i64(mlgo_sub_i64(mlgo_load_int(p->type, p->input, in + i), p->in_zero),
                           mlgo_load_int(p->weight_type, p->weights, weight + i * p->out_c)));
      }
    }
  const mlgo_index out = ((image * p->out_h + oy) * p->out_w + ox) * p->out_stride + channel;
  if (p->out_type == mlgo_type_f32)
    mlgo_store_f32(
        p->output, out, 1,
        mlgo_plus(mlgo_add_f32(mlgo_add_f32(sums[0], sums[1]), mlgo_add_f32(sums[2], sums[3])),
                  0.0f));
  else if (p->out_type == mlgo_type_i64)
    mlgo_store_i64(p->output, out, 1, total);
  else
    mlgo_store_i32(p->output, out, 1, (int32_t)total);
}

mlgo_function void mlgo_conv(const mlgo_layer *p) {
  for (mlgo_index image = 0; image < p->batch; image++)
    for (mlgo_index oy = 0; oy < p->out_h; oy++)
      for (mlgo_index ox = 0; ox < p->out_w; ox++)
        for (mlgo_index channel = 0; channel < p->out_c; channel++)
          mlgo_conv_element(p, image, oy, ox, channel);
}

/* Where the axis that makes output element `out` starts. */
mlgo_function mlgo_index mlgo_axis_start(const mlgo_reduction *p, mlgo_index out) {
  return out / p->inner * p->length * p->inner + out % p->inner;
}

mlgo_function void mlgo_reduce_i64(const mlgo_reduction *p) {
  for (mlgo_index out = 0; out < p->outer * p->inner; out++) {
    int64_t sum = p->combiner == mlgo_sum       ? 0
                  : p->combiner == mlgo_product ? 1
                  : p->combiner == mlgo_maximum ? INT64_MIN
                                                : INT64_MAX;
    for (mlgo_index i = 0; i < p->length; i++)
      sum = mlgo_combine_wide(mlgo_type_i64, p->combiner, sum,
                              mlgo_load_i64(p->input, mlgo_axis_start(p, out) + i * p->inner, 1));
    mlgo_store_i64(p->output, out, 1, sum);
  }
}

/* Each element of the axis, combined with all before it. */
mlgo_function void mlgo_running(const mlgo_reduction *p) {
  for (mlgo_index outer = 0; outer < p->outer; outer++)
    for (mlgo_index i = 0; i < p->length * p->inner; i++) {
      const mlgo_index at = outer * p->length * p->inner + i;
      int64_t x = mlgo_load_int(p->type, p->input, at);
      if (i >= p->inner)
        x = mlgo_combine_wide(p->type, p->combiner,
                              mlgo_load_int(p->type, p->output, at - p->inner), x);
      mlgo_store_wide(p->type, p->output, at, x);
    }
}
