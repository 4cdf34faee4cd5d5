/* Transposes a matrix, a square of lanes by lanes at a time. */
#pragma once

#include "float.h"
#include "memory.h"

typedef struct {
  int type, canonical;
  char *to;
  const char *from;
  mlgo_index to_stride, from_stride; /* elements from row to row */
} mlgo_transposition;

/* Dealing the lanes of each two vectors into evens and odds, log2(lanes) times, transposes. */
mlgo_inline void mlgo_transpose_square(const mlgo_transposition *p, mlgo_index row,
                                       mlgo_index column, mlgo_index rows, mlgo_index columns) {
  enum { half = mlgo_lanes / 2 };
  mlgo_vf v[mlgo_lanes], dealt[mlgo_lanes];
  mlgo_unroll
  for (int i = 0; i < mlgo_lanes; i++)
    v[i] = i >= columns ? mlgo_splat_f32(0.0f)
                        : mlgo_from_bits(mlgo_load(p->type, p->from,
                                                   (column + i) * p->from_stride + row, rows));
  mlgo_unroll
  for (int round = 0; round < 4; round++) {
    if (1 << round >= mlgo_lanes)
      continue;
    mlgo_unroll
    for (int i = 0; i < half; i++) {
      dealt[i] = mlgo_evens(v[2 * i], v[2 * i + 1]);
      dealt[half + i] = mlgo_odds(v[2 * i], v[2 * i + 1]);
    }
    mlgo_unroll
    for (int i = 0; i < mlgo_lanes; i++)
      v[i] = dealt[i];
  }
  mlgo_unroll
  for (int i = 0; i < mlgo_lanes; i++)
    if (i < rows)
      mlgo_store(p->type, p->to, (row + i) * p->to_stride + column, columns,
                 mlgo_bits(p->canonical ? mlgo_canonical_f32(v[i]) : v[i]));
}

/* to[at + row * to_stride + column] = from[start + column * from_stride + row]. A last square that
   would stick out is moved back. */
mlgo_inline void mlgo_transpose(int type, int canonical, void *to, mlgo_index at,
                                mlgo_index to_stride, const void *from, mlgo_index start,
                                mlgo_index from_stride, mlgo_index rows, mlgo_index columns) {
  const mlgo_index height = mlgo_least(rows, mlgo_lanes), width = mlgo_least(columns, mlgo_lanes);
  mlgo_transposition p;
  p.type = type;
  p.canonical = canonical;
  p.to = (char *)to + at * mlgo_size_of(type);
  p.from = (const char *)from + start * mlgo_size_of(type);
  p.to_stride = to_stride;
  p.from_stride = from_stride;
  mlgo_no_unroll
  for (mlgo_index row = 0; row < rows; row += height) {
    mlgo_no_unroll
    for (mlgo_index column = 0; column < columns; column += width)
      mlgo_transpose_square(&p, mlgo_least(row, rows - height), mlgo_least(column, columns - width),
                            height, width);
  }
}
