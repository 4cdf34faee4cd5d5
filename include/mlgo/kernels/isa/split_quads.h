/* Byte dot products from 16-bit ones, for instruction sets that have no instruction for them. */
#pragma once

typedef struct {
  mlgo_vs even, odd;
} mlgo_quads;

mlgo_inline void mlgo_prepare_quads(mlgo_quads *w, mlgo_vi v) {
  w->even = (mlgo_vs)((mlgo_vus)v << 8) >> 8;
  w->odd = (mlgo_vs)v >> 8;
}

mlgo_inline mlgo_vi mlgo_dot(mlgo_vi sum, mlgo_vi x, const mlgo_quads *w) {
  const mlgo_vs even = (mlgo_vs)((mlgo_vus)x & 255), odd = (mlgo_vs)((mlgo_vus)x >> 8);
  return mlgo_dot_pairs(mlgo_dot_pairs(sum, even, w->even), odd, w->odd);
}
