/* Byte dot products from 16-bit ones, for instruction sets that have no instruction for them. */
#pragma once

typedef struct {
  mlgo_vs even, odd;
} mlgo_quads;

mlgo_inline mlgo_quads mlgo_unsigned_quads(mlgo_vi v) {
  const mlgo_quads q = {(mlgo_vs)((mlgo_vus)v & 255), (mlgo_vs)((mlgo_vus)v >> 8)};
  return q;
}

mlgo_inline mlgo_quads mlgo_signed_quads(mlgo_vi v) {
  const mlgo_quads q = {(mlgo_vs)((mlgo_vus)v << 8) >> 8, (mlgo_vs)v >> 8};
  return q;
}

mlgo_inline mlgo_vi mlgo_dot(mlgo_vi sum, mlgo_quads x, mlgo_quads w) {
  return mlgo_dot_pairs(mlgo_dot_pairs(sum, x.even, w.even), x.odd, w.odd);
}
