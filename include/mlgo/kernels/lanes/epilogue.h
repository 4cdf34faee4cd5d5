/* What happens to a layer's sums on their way from registers to memory. */
#pragma once

#include "float.h"
#include "kinds.h"
#include "memory.h"

/* The constants of one vector of output channels. */
typedef struct {
  mlgo_vi bias, multiplier, shift, addend;
  mlgo_vf low, high;
  mlgo_vi own_low, own_high, own_factor, residual_factor, sum_addend; /* for a residual */
  char *output; /* what pixels and channels count from */
  const char *residual, *surplus;
} mlgo_channels;

mlgo_inline mlgo_vi mlgo_load_bias(const mlgo_layer *p, mlgo_index channel) {
  const int is_second = mlgo_unsigned_dot && p->tiling.unsigned_bias;
  return mlgo_load_i32(p->bias, (is_second ? mlgo_table_size(p) : 0) + channel, mlgo_lanes);
}

/* A `late` constant is made on the spot, and not ahead of the loops, where it would hold a
 * register. */
mlgo_inline mlgo_vi mlgo_constant_i32(int32_t x, int late) {
  if (!late)
    return mlgo_splat_i32(x);
  const volatile int32_t held = x;
  return mlgo_splat_i32(held);
}

mlgo_inline mlgo_vf mlgo_constant_f32(float x, int late) {
  if (!late)
    return mlgo_splat_f32(x);
  const volatile float held = x;
  return mlgo_splat_f32(held);
}

/* The constants that all channels share. */
mlgo_inline void mlgo_load_bounds(mlgo_channels *c, const mlgo_layer *p, int late) {
  const mlgo_epilogue *how = &p->epilogue;
#if mlgo_float_layers
  c->low = mlgo_constant_f32(how->low, late && mlgo_is_float(p) && how->has_low);
  c->high = mlgo_constant_f32(how->high, late && mlgo_is_float(p) && how->has_high);
#endif
#if mlgo_byte_layers
#if mlgo_residual_layers
  late = late && !mlgo_is_float(p) && how->has_residual;
  c->own_low = mlgo_constant_i32(how->low_int, late);
  c->own_high = mlgo_constant_i32(how->high_int, late);
  c->own_factor = mlgo_constant_i32(how->own_factor, late);
  c->residual_factor = mlgo_constant_i32(how->residual_factor, late);
  c->sum_addend = mlgo_constant_i32(how->sum_addend, late);
#endif
#endif
  (void)c, (void)how, (void)late;
}

/* `scales` is three tables. Or it is two, and the second has the shift in its low byte, and above
   that the addend without its trailing zeros. */
mlgo_inline void mlgo_load_channels(mlgo_channels *c, const mlgo_layer *p, mlgo_index channel) {
  c->bias = c->multiplier = c->shift = c->addend = mlgo_splat_i32(0);
  c->output = (char *)p->output;
  c->residual = (const char *)p->residual;
  c->surplus = (const char *)p->surplus;
  mlgo_load_bounds(c, p, 0);
  if (p->epilogue.has_bias)
    c->bias = mlgo_load_bias(p, channel);
#if mlgo_byte_layers
  const mlgo_index table = mlgo_scales_size(p), at = p->epilogue.shares_scales ? 0 : channel;
  if (p->epilogue.rescale != mlgo_keep_sums) {
    c->multiplier = mlgo_load_i32(p->scales, at, mlgo_lanes);
    c->shift = mlgo_load_i32(p->scales, table + at, mlgo_lanes);
    if (p->epilogue.joins_scales) {
      c->addend = mlgo_shift_left_i32(c->shift >> 8, c->shift - 1);
      c->shift &= 255;
    } else {
      c->addend = mlgo_load_i32(p->scales, 2 * table + at, mlgo_lanes);
    }
  }
#endif
}

mlgo_inline void mlgo_finish_f32(const mlgo_layer *p, const mlgo_channels *c, mlgo_vf sum,
                                 mlgo_index pixel, mlgo_index channel, mlgo_index n) {
  if (p->epilogue.has_bias)
    sum = mlgo_add_f32(sum, mlgo_from_bits(c->bias));
#if mlgo_residual_layers
  if (p->epilogue.has_residual)
    sum = mlgo_add_f32(sum, mlgo_load_f32(c->residual, pixel * p->out_c + channel, n));
#endif
  if (p->epilogue.has_low)
    sum = mlgo_larger(c->low, sum);
  if (p->epilogue.has_high)
    sum = mlgo_smaller(c->high, sum);
  mlgo_store_f32(c->output, pixel * p->out_stride + channel, n,
                 p->epilogue.canonical ? mlgo_canonical_f32(sum) : sum);
}

/* TOSA's rescale when the shift is above 31 and |sum| < 2^30. The first 32 bits of the shift come
   free, as the high half of a product; `addend` holds the rounding and the zero point. Doubling
   the sum keeps one more bit, which a shift of 32 and the rounding of negative sums both need. */
mlgo_inline mlgo_vi mlgo_narrow_scale(const mlgo_epilogue *how, const mlgo_channels *c,
                                      mlgo_vi sum) {
  const mlgo_vi high =
      mlgo_high_product(sum, c->multiplier, c->addend, how->doubles_sums, how->double_round);
  return (how->round_negatives ? mlgo_add_i32(high, sum >> 31) : high) >> c->shift;
}

/* The multiplier is a float. Adding 1.5 * 2^23 rounds the product, and leaves it in the low bits;
   `addend` takes the high ones off again. */
mlgo_inline mlgo_vi mlgo_float_scale(const mlgo_layer *p, const mlgo_channels *c, mlgo_vi sum) {
  mlgo_vf x = mlgo_mul_f32(mlgo_f32_from_i32(sum), mlgo_from_bits(c->multiplier));
  if (p->epilogue.limits_products)
    x = mlgo_limit(x, -1048576.0f, 1048576.0f);
  return mlgo_add_i32(mlgo_bits(mlgo_plus(x, 12582912.0f)), c->addend);
}

mlgo_inline mlgo_vi mlgo_add_residual(const mlgo_layer *p, const mlgo_channels *c, mlgo_vi own,
                                      mlgo_vi residual) {
  own = mlgo_min_i32(mlgo_max_i32(own, c->own_low), c->own_high);
  const mlgo_vi sum =
      mlgo_add_i32(mlgo_mul_i32(own, c->own_factor), mlgo_mul_i32(residual, c->residual_factor));
  return mlgo_add_i32(sum, c->sum_addend) >> (p->epilogue.sum_shift & 31);
}

/* `sum` already holds the bias. */
mlgo_inline void mlgo_finish_i32(const mlgo_layer *p, const mlgo_channels *c, mlgo_vi sum,
                                 mlgo_index pixel, mlgo_index channel, mlgo_index n) {
#if mlgo_surplus_layers
  if (p->epilogue.has_surplus)
    sum = mlgo_sub_i32(sum, p->depthwise ? mlgo_load_i32(c->surplus, pixel * p->out_c + channel, n)
                                         : mlgo_splat_i32(((const mlgo_i32 *)c->surplus)[pixel]));
#endif
  if (p->epilogue.rescale == mlgo_rescale_narrow)
    sum = mlgo_narrow_scale(&p->epilogue, c, sum);
#if mlgo_float_rescales
  if (p->epilogue.rescale == mlgo_rescale_float)
    sum = mlgo_float_scale(p, c, sum);
#endif
#if mlgo_wide_rescales
  if (p->epilogue.rescale == mlgo_rescale_once)
    sum = mlgo_add_i32(mlgo_scale_i32(sum, c->multiplier, c->shift), c->addend);
  if (p->epilogue.rescale == mlgo_rescale_twice)
    sum = mlgo_add_i32(mlgo_scale_twice_i32(sum, c->multiplier, c->shift), c->addend);
#endif
#if mlgo_residual_layers
  if (p->epilogue.has_residual)
    sum = mlgo_add_residual(p, c, sum, mlgo_load_i8(c->residual, pixel * p->out_c + channel, n));
#endif
  const mlgo_epilogue *how = &p->epilogue;
  if (how->has_low)
    sum = mlgo_max_i32(sum, mlgo_splat_i32(how->has_residual ? how->sum_low : how->low_int));
  if (how->has_high)
    sum = mlgo_min_i32(sum, mlgo_splat_i32(how->has_residual ? how->sum_high : how->high_int));
#if mlgo_wide_outputs
  mlgo_store(p->out_type, c->output, pixel * p->out_stride + channel, n, sum);
#else
  mlgo_store_i8(c->output, pixel * p->out_stride + channel, n, sum);
#endif
}
