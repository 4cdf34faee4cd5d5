/* Reductions of types of up to 32 bits. Floats travel as their bits, so one loop serves all. */
#pragma once

#include "../isa/bytes.h"
#include "../layer.h"
#include "float.h"
#include "memory.h"

/* As `mlgo_maximum_number` in a third of the instructions, but NaNs alone give -inf. */
enum { mlgo_largest_seen = mlgo_minimum_number + 1 };

mlgo_inline mlgo_vi mlgo_combine(int type, int combiner, mlgo_vi a, mlgo_vi b) {
  const mlgo_vf x = mlgo_from_bits(a), y = mlgo_from_bits(b);
  if (type != mlgo_type_f32)
    return combiner == mlgo_sum       ? mlgo_add_i32(a, b)
           : combiner == mlgo_product ? mlgo_mul_i32(a, b)
           : combiner == mlgo_maximum ? mlgo_max_i32(a, b)
                                      : mlgo_min_i32(a, b);
  return mlgo_bits(combiner == mlgo_sum              ? mlgo_add_f32(x, y)
                   : combiner == mlgo_product        ? mlgo_mul_f32(x, y)
                   : combiner == mlgo_maximum        ? mlgo_max_f32(x, y)
                   : combiner == mlgo_minimum        ? mlgo_min_f32(x, y)
                   : combiner == mlgo_largest_seen   ? mlgo_larger(y, x)
                   : combiner == mlgo_maximum_number ? mlgo_max_number_f32(x, y)
                                                     : mlgo_min_number_f32(x, y));
}

mlgo_inline mlgo_vi mlgo_identity(int type, int combiner) {
  const int is_float = type == mlgo_type_f32;
  if (combiner == mlgo_largest_seen)
    combiner = mlgo_maximum;
  return mlgo_splat_i32(combiner == mlgo_sum       ? 0
                        : combiner == mlgo_product ? (is_float ? 0x3f800000 : 1)
                        : combiner == mlgo_maximum ? (is_float ? -0x800000 : INT32_MIN)
                        : combiner == mlgo_minimum ? (is_float ? 0x7f800000 : INT32_MAX)
                                                   : 0x7fc00000);
}

/* Sums of narrow integers are 32 bits wide. */
mlgo_inline int mlgo_reduced_type(const mlgo_reduction *p) {
  if (p->type != mlgo_type_f32 && p->combiner <= mlgo_product)
    return mlgo_type_i32;
  return p->type;
}

/* The vectors of each row that a pass takes. AVX2 would otherwise fetch rows from afar twice. */
enum { mlgo_column_vectors = mlgo_lanes == 8 ? 8 : 4 };

enum { mlgo_partial_vectors = 16 / mlgo_lanes };

/* A contiguous axis goes through 16 interleaved partial results, however wide a vector is. These
   are combined as a tree of adjacent pairs, and the last length % 16 elements follow in order. */
mlgo_inline void mlgo_start_run(const mlgo_reduction *p, mlgo_index first, mlgo_vi *partial) {
  mlgo_vi sums[mlgo_partial_vectors];
  mlgo_unroll
  for (int v = 0; v < mlgo_partial_vectors; v++)
    sums[v] = mlgo_identity(p->type, p->combiner);
  for (mlgo_index i = 0; i + 16 <= p->length; i += 16) {
    mlgo_unroll
    for (int v = 0; v < mlgo_partial_vectors; v++)
      sums[v] = mlgo_combine(p->type, p->combiner, sums[v],
                             mlgo_load(p->type, p->input, first + i + v * mlgo_lanes, mlgo_lanes));
  }
  mlgo_unroll
  for (int v = 0; v < mlgo_partial_vectors; v++)
    partial[v] = sums[v];
}

/* Leaves each run's result in a lane of the first of `count` vectors. */
mlgo_inline void mlgo_combine_pairs(const mlgo_reduction *p, mlgo_vi *partial, int count) {
  mlgo_unroll
  for (int level = 0; level < 4; level++) {
    mlgo_unroll
    for (int v = 0; v < 16; v += 2) {
      if (v && v >= count >> level)
        continue;
      const mlgo_vf a = mlgo_from_bits(partial[v]), b = mlgo_from_bits(partial[(v + 1) % count]);
      partial[v / 2] = mlgo_combine(p->type, p->combiner, mlgo_bits(mlgo_evens(a, b)),
                                    mlgo_bits(mlgo_odds(a, b)));
    }
  }
}

mlgo_inline mlgo_vi mlgo_reduce_run(const mlgo_reduction *p, mlgo_index first) {
  mlgo_vi partial[mlgo_partial_vectors];
  mlgo_start_run(p, first, partial);
  if (p->length >= 16)
    mlgo_combine_pairs(p, partial, mlgo_partial_vectors);
  mlgo_vi sum = partial[0];
  for (mlgo_index i = p->length / 16 * 16; i < p->length; i++)
    sum = mlgo_combine(p->type, p->combiner, sum, mlgo_load(p->type, p->input, first + i, 1));
  return sum;
}

/* As many runs as there are lanes share their trees. A last group is moved back to fit. */
mlgo_inline void mlgo_reduce_runs(const mlgo_reduction *p) {
  mlgo_no_unroll
  for (mlgo_index done = 0; done < p->outer; done += mlgo_lanes) {
    const mlgo_index first = mlgo_least(done, p->outer - mlgo_lanes);
    mlgo_vi partial[16];
    mlgo_no_unroll
    for (int run = 0; run < mlgo_lanes; run++)
      mlgo_start_run(p, (first + run) * p->length, partial + run * mlgo_partial_vectors);
    mlgo_combine_pairs(p, partial, 16);
    mlgo_store(mlgo_reduced_type(p), p->output, first, mlgo_lanes, partial[0]);
  }
}

/* Partial results for up to four vectors of adjacent columns, which hides the latency of each. */
typedef struct {
  int type, combiner;
  mlgo_index count;
  mlgo_vi sums[mlgo_column_vectors];
} mlgo_columns;

mlgo_inline mlgo_index mlgo_columns_in(const mlgo_columns *c, int vector) {
  return mlgo_least(mlgo_lanes, c->count - vector * mlgo_lanes);
}

mlgo_inline void mlgo_start_columns(mlgo_columns *c, int type, int combiner, mlgo_index count) {
  c->type = type;
  c->combiner = combiner;
  c->count = count;
  mlgo_unroll
  for (int v = 0; v < mlgo_column_vectors; v++)
    c->sums[v] = mlgo_identity(type, combiner);
}

mlgo_inline void mlgo_add_row(mlgo_columns *c, const void *input, mlgo_index at) {
  mlgo_unroll
  for (int v = 0; v < mlgo_column_vectors; v++)
    if (mlgo_columns_in(c, v) > 0)
      c->sums[v] =
          mlgo_combine(c->type, c->combiner, c->sums[v],
                       mlgo_load(c->type, input, at + v * mlgo_lanes, mlgo_columns_in(c, v)));
}

mlgo_inline void mlgo_store_columns(const mlgo_columns *c, int type, void *output, mlgo_index at) {
  mlgo_unroll
  for (int v = 0; v < mlgo_column_vectors; v++)
    if (mlgo_columns_in(c, v) > 0)
      mlgo_store(type, output, at + v * mlgo_lanes, mlgo_columns_in(c, v), c->sums[v]);
}

/* Adds up to 256 rows of bytes, made unsigned, in 16 bits each. `upper` has each word's last three
   bytes together, from which the middle one's share is taken at the end. */
mlgo_inline void mlgo_add_byte_rows(const mlgo_reduction *p, mlgo_index outer, mlgo_index first,
                                    mlgo_index column, mlgo_index count) {
  const char *input = (const char *)p->input + (outer * p->length + first) * p->inner + column;
  const mlgo_index rows = mlgo_least(256, p->length - first), at = outer * p->inner + column;
  const mlgo_vi zero = mlgo_splat_i32(0);
  mlgo_vu even = (mlgo_vu)zero, upper = even;
  mlgo_unroll_twice for (mlgo_index i = 0; i < rows; i++) {
    const mlgo_vu bytes = (mlgo_vu)mlgo_read(input + i * p->inner, count) ^ 0x80808080u;
    even += bytes & 0x00ff00ffu;
    upper += bytes >> 8;
  }
  const mlgo_vi evens = mlgo_before_zips((mlgo_vi)even);
  const mlgo_vi odds = mlgo_before_zips((mlgo_vi)(upper - (even >> 16 << 8)));
  mlgo_columns c;
  mlgo_start_columns(&c, mlgo_type_i32, mlgo_sum, count);
  mlgo_unroll
  for (int v = 0; v < 4; v++)
    c.sums[v] = mlgo_zip(mlgo_zip(evens, odds, 2, v / 2), zero, 2, v % 2) - 128 * (int32_t)rows;
  if (first)
    mlgo_add_row(&c, p->output, at);
  mlgo_store_columns(&c, mlgo_type_i32, p->output, at);
}

mlgo_inline void mlgo_reduce_columns(const mlgo_reduction *p, mlgo_index outer, mlgo_index column,
                                     mlgo_index count) {
  const mlgo_index first = outer * p->length * p->inner + column;
  mlgo_columns c;
  mlgo_start_columns(&c, p->type, p->combiner, count);
  if (p->inner == 1)
    c.sums[0] = mlgo_reduce_run(p, first);
  else
    for (mlgo_index i = 0; i < p->length; i++)
      mlgo_add_row(&c, p->input, first + i * p->inner);
  mlgo_store_columns(&c, mlgo_reduced_type(p), p->output, outer * p->inner + column);
}

mlgo_inline void mlgo_sum_bytes(const mlgo_reduction *p, mlgo_index outer) {
  const mlgo_index block = 4 * mlgo_lanes, whole = p->inner / block * block;
  for (mlgo_index first = 0; first < p->length; first += 256) {
    for (mlgo_index column = 0; column < whole; column += block)
      mlgo_add_byte_rows(p, outer, first, column, block);
    if (whole < p->inner)
      mlgo_add_byte_rows(p, outer, first, whole, p->inner - whole);
  }
}

mlgo_inline void mlgo_reduce(const mlgo_reduction *p) {
  const mlgo_index block = mlgo_column_vectors * mlgo_lanes, whole = p->inner / block * block;
  if (mlgo_lanes > 1 && p->inner == 1 && p->outer >= mlgo_lanes && p->length % 16 == 0) {
    mlgo_reduce_runs(p);
    return;
  }
  for (mlgo_index outer = 0; outer < p->outer; outer++) {
    if (mlgo_has_byte_vectors && p->type == mlgo_type_i8 && p->combiner == mlgo_sum &&
        p->length >= 8 && p->inner > mlgo_lanes) {
      mlgo_sum_bytes(p, outer);
      continue;
    }
    for (mlgo_index column = 0; column < whole; column += block)
      mlgo_reduce_columns(p, outer, column, block);
    if (whole < p->inner)
      mlgo_reduce_columns(p, outer, whole, p->inner - whole);
  }
}
