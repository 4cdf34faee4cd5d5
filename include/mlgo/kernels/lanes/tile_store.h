/* The end of a tile: joins the ways of each sum, and sends it through the epilogue. */
#pragma once

#include "epilogue.h"
#include "turn.h"

#ifndef mlgo_has_halves
#define mlgo_deal_halves(a, b, odd) ((odd) ? mlgo_odds(a, b) : mlgo_evens(a, b))
#define mlgo_sort_halves(a, rounds) (a)
#endif

mlgo_inline mlgo_vf mlgo_add_pairs(int type, mlgo_vf a, mlgo_vf b) {
  const mlgo_vf evens = mlgo_deal_halves(a, b, 0), odds = mlgo_deal_halves(a, b, 1);
  return type == mlgo_type_f32 ? mlgo_add_f32(evens, odds)
                               : mlgo_from_bits(mlgo_add_i32(mlgo_bits(evens), mlgo_bits(odds)));
}

/* The last vector stands in for any beyond it. */
mlgo_inline mlgo_vf mlgo_sum_at(const mlgo_layer *p, const mlgo_tile *t, const mlgo_sums *sums,
                                int m, int v) {
  v = v < t->vectors ? v : t->vectors - 1;
  return mlgo_is_float(p) ? sums->floats[m * t->vectors + v]
                          : mlgo_from_bits(sums->ints[m * t->vectors + v]);
}

/* s0, or s0 + s1, or (s0 + s1) + (s2 + s3), for the channels of `ways` vectors from `v` on. */
mlgo_inline mlgo_vf mlgo_add_ways(const mlgo_layer *p, const mlgo_tile *t, const mlgo_sums *sums,
                                  int m, int v) {
  if (mlgo_spread(p) == 1)
    return mlgo_sum_at(p, t, sums, m, v);
  const mlgo_vf low =
      mlgo_add_pairs(p->type, mlgo_sum_at(p, t, sums, m, v), mlgo_sum_at(p, t, sums, m, v + 1));
  if (p->ways == 2)
    return mlgo_sort_halves(low, 1);
  const mlgo_vf high = v + 2 >= t->vectors
                           ? low
                           : mlgo_add_pairs(p->type, mlgo_sum_at(p, t, sums, m, v + 2),
                                            mlgo_sum_at(p, t, sums, m, v + 3));
  return mlgo_sort_halves(mlgo_add_pairs(p->type, low, high), 2);
}

/* Whether the tile leaves gcc no register to spare. It would hold constants, and spill sums. */
mlgo_inline int mlgo_is_crowded(const mlgo_tile *t) {
  return mlgo_spills_readily && t->count * t->vectors >= 8 && t->count > 2;
}

mlgo_inline void mlgo_store_tile(const mlgo_layer *p, const mlgo_tile *t, const mlgo_sums *sums) {
  const int count = t->count, spread = mlgo_spread(p), outputs = (t->vectors + spread - 1) / spread;
  const mlgo_index size = mlgo_size_of(p->out_type), pixel = t->pixels[0];
  mlgo_index first = t->word / p->ways;
  if (count > 2)
    mlgo_hide(first); /* or the channels' constants are loaded early, and crowd out the sums */
  /* From here, every store is a constant distance away. */
  char *output = (char *)p->output + (pixel * p->out_stride + first) * size;
  const char *residual = (const char *)p->residual;
  if (p->epilogue.has_residual)
    residual += (pixel * p->out_c + first) * mlgo_size_of(p->type);
  if (count > 2)
    mlgo_hide(output);
  mlgo_unroll
  for (int i = 0; i < outputs; i++) {
    const mlgo_index channel = i * mlgo_lanes;
    const mlgo_index n = mlgo_least(mlgo_lanes, t->words / p->ways - i * mlgo_lanes);
    mlgo_channels c;
    mlgo_load_channels(&c, p, first + channel);
    c.output = output, c.residual = residual;
    if (p->epilogue.has_surplus)
      c.surplus += 4 * pixel;
    mlgo_load_bounds(&c, p, mlgo_is_crowded(t));
    mlgo_unroll
    for (int m = 0; m < count; m++) {
      if (!t->stores[m])
        continue;
#if mlgo_float_layers
      if (mlgo_is_float(p))
        mlgo_finish_f32(p, &c, mlgo_add_ways(p, t, sums, m, i * spread), t->pixels[m] - pixel,
                        channel, n);
#endif
#if mlgo_byte_layers
      if (!mlgo_is_float(p))
        mlgo_finish_i32(
            p, &c,
            spread == 1 ? sums->ints[m * t->vectors + i]
                        : mlgo_add_i32(mlgo_bits(mlgo_add_ways(p, t, sums, m, i * spread)), c.bias),
            t->pixels[m] - pixel, channel, n);
#endif
    }
  }
}
