/* TOSA's resize. */
#pragma once

#include "scalar.h"

/* Output position o samples the input at (o * step + offset) / unit. */
typedef struct {
  const void *input;
  void *output;
  int type, out_type, bilinear;
  mlgo_index batch, in_h, in_w, channels, out_h, out_w;
  mlgo_index unit_h, step_h, offset_h, unit_w, step_w, offset_w;
} mlgo_resizing;

/* A position between two pixels, `past` units beyond the first. */
typedef struct {
  mlgo_index before, after, past;
} mlgo_sample;

mlgo_function mlgo_sample mlgo_locate(int64_t position, mlgo_index unit, mlgo_index size) {
  const int64_t past = (position % unit + unit) % unit, pixel = (position - past) / unit;
  mlgo_sample sample;
  sample.before = (mlgo_index)mlgo_min_i64(mlgo_max_i64(pixel, 0), size - 1);
  sample.after = (mlgo_index)mlgo_min_i64(mlgo_max_i64(pixel + 1, 0), size - 1);
  sample.past = (mlgo_index)past;
  return sample;
}

mlgo_function void mlgo_interpolate(const mlgo_resizing *p, mlgo_index image, mlgo_sample y,
                                    mlgo_sample x, mlgo_index out) {
  const float dy = mlgo_div_f32((float)y.past, (float)p->unit_h);
  const float dx = mlgo_div_f32((float)x.past, (float)p->unit_w);
  for (mlgo_index channel = 0; channel < p->channels; channel++) {
    float sum = -0.0f;
    int64_t total = 0;
    mlgo_unroll
    for (int corner = 0; corner < 4; corner++) {
      const int low = corner >> 1, right = corner & 1;
      const mlgo_index row = image * p->in_h + (low ? y.after : y.before);
      const mlgo_index in = (row * p->in_w + (right ? x.after : x.before)) * p->channels + channel;
      if (p->type == mlgo_type_f32)
        sum = mlgo_add_f32(sum, mlgo_mul_f32(mlgo_mul_f32(mlgo_load_f32(p->input, in, 1),
                                                          low ? dy : mlgo_sub_f32(1.0f, dy)),
                                             right ? dx : mlgo_sub_f32(1.0f, dx)));
      else
        total += mlgo_load_int(p->type, p->input, in) * (low ? y.past : p->unit_h - y.past) *
                 (right ? x.past : p->unit_w - x.past);
    }
    if (p->out_type == mlgo_type_f32)
      mlgo_store_f32(p->output, out + channel, 1, sum);
    else if (p->out_type == mlgo_type_i64)
      mlgo_store_i64(p->output, out + channel, 1, total);
    else
      mlgo_store_i32(p->output, out + channel, 1, (int32_t)total);
  }
}

mlgo_function void mlgo_resize(const mlgo_resizing *p) {
  const mlgo_index bytes = p->channels * mlgo_size_of(p->type);
  mlgo_index pixel = 0;
  for (mlgo_index image = 0; image < p->batch; image++)
    for (int64_t oy = 0; oy < p->out_h; oy++) {
      const mlgo_sample y = mlgo_locate(oy * p->step_h + p->offset_h, p->unit_h, p->in_h);
      const mlgo_index row = image * p->in_h + (2 * y.past >= p->unit_h ? y.after : y.before);
      for (int64_t ox = 0; ox < p->out_w; ox++, pixel++) {
        const mlgo_sample x = mlgo_locate(ox * p->step_w + p->offset_w, p->unit_w, p->in_w);
        const mlgo_index nearest = row * p->in_w + (2 * x.past >= p->unit_w ? x.after : x.before);
        if (p->bilinear)
          mlgo_interpolate(p, image, y, x, pixel * p->channels);
        else
          mlgo_copy((char *)p->output + pixel * bytes, (const char *)p->input + nearest * bytes,
                    bytes);
      }
    }
}
