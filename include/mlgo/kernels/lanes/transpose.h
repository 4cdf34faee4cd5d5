/* Transposes a matrix: in squares of sixteen bytes a side where it can, and else of lanes by lanes.
 */
#pragma once

#include "../isa/bytes.h"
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

/* Sixteen bytes of columns, by up to a vector of rows. Zipping the first half of the vectors with
   the second, log2(count) times, transposes each square. */
mlgo_inline void mlgo_zip_columns(const mlgo_transposition *p, mlgo_index row, mlgo_index column,
                                  mlgo_index rows, mlgo_index columns, mlgo_vi *v) {
  const int size = (int)mlgo_size_of(p->type), count = 16 / size;
  mlgo_vi zipped[16];
  mlgo_unroll
  for (int i = 0; i < count; i++) {
    const mlgo_index read = column + mlgo_least(i, columns - 1);
    v[i] = mlgo_read(p->from + (read * p->from_stride + row) * size, rows * size);
    if (p->canonical)
      v[i] = mlgo_bits(mlgo_canonical_f32(mlgo_from_bits(v[i])));
  }
  mlgo_unroll
  for (int round = 0; round < 4; round++) {
    if (1 << round >= count)
      continue;
    mlgo_unroll
    for (int i = 0; i < count; i++)
      zipped[i] = mlgo_zip(v[i / 2], v[(i + count) / 2], size, i % 2);
    mlgo_unroll
    for (int i = 0; i < count; i++)
      v[i] = zipped[i];
  }
}

mlgo_inline void mlgo_transpose_sixteens(const mlgo_transposition *p, mlgo_index row,
                                         mlgo_index column, mlgo_index rows) {
  const int size = (int)mlgo_size_of(p->type), count = 16 / size;
  mlgo_vi v[16];
  mlgo_zip_columns(p, row, column, rows, count, v);
  mlgo_unroll
  for (int i = 0; i < count; i++) {
    mlgo_unroll
    for (int part = 0; part < mlgo_lanes / 4; part++)
      if (count * part < rows)
        mlgo_write_sixteen(p->to + ((row + count * part + i) * p->to_stride + column) * size, v[i],
                           part);
  }
}

/* Rows of under sixteen bytes that lie end to end, such as pixels. Each store runs on into rows
   that are written later, so at least sixteen bytes of rows must follow these. */
mlgo_inline void mlgo_transpose_short_rows(const mlgo_transposition *p, mlgo_index row) {
  const int size = (int)mlgo_size_of(p->type), count = 16 / size;
  mlgo_vi v[16];
  mlgo_zip_columns(p, row, 0, mlgo_lanes / 4 * count, p->to_stride, v);
  mlgo_unroll
  for (int part = 0; part < mlgo_lanes / 4; part++) {
    mlgo_unroll
    for (int i = 0; i < count; i++)
      mlgo_write_sixteen(p->to + (row + count * part + i) * p->to_stride * size, v[i], part);
  }
}

/* to[at + row * to_stride + column] = from[start + column * from_stride + row]. A last square that
   would stick out is moved back. */
mlgo_inline void mlgo_transpose(int type, int canonical, void *to, mlgo_index at,
                                mlgo_index to_stride, const void *from, mlgo_index start,
                                mlgo_index from_stride, mlgo_index rows, mlgo_index columns) {
  const mlgo_index side = 16 / mlgo_size_of(type);
  const int by_zips = mlgo_has_byte_vectors && rows >= side && columns >= side;
  const mlgo_index height =
      by_zips ? mlgo_least(rows / side, mlgo_lanes / 4) * side : mlgo_least(rows, mlgo_lanes);
  const mlgo_index width = by_zips ? side : mlgo_least(columns, mlgo_lanes);
  mlgo_transposition p;
  p.type = type;
  p.canonical = canonical;
  p.to = (char *)to + at * mlgo_size_of(type);
  p.from = (const char *)from + start * mlgo_size_of(type);
  p.to_stride = to_stride;
  p.from_stride = from_stride;
  mlgo_index done = 0;
  if (mlgo_has_byte_vectors && columns < side && to_stride == columns) {
    const mlgo_index step = mlgo_lanes / 4 * side, spare = mlgo_most(side, height);
    mlgo_no_unroll
    for (; done + step + spare <= rows; done += step)
      mlgo_transpose_short_rows(&p, done);
  }
  /* A strip at a time, so that the lines that it reads stay in the cache. */
  const mlgo_index strip = 16 * side;
  mlgo_no_unroll
  for (mlgo_index first = 0; first < columns; first += strip) {
    const mlgo_index end = mlgo_least(first + strip, columns);
    mlgo_no_unroll
    for (mlgo_index row = done; row < rows; row += height) {
      const mlgo_index top = mlgo_least(row, rows - height);
      mlgo_no_unroll
      for (mlgo_index column = first; column < end; column += width)
        if (by_zips)
          mlgo_transpose_sixteens(&p, top, mlgo_least(column, columns - width), height);
        else
          mlgo_transpose_square(&p, top, mlgo_least(column, columns - width), height, width);
    }
  }
}
