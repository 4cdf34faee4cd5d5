/* The inner loop of dense layers and convolutions: a few pixels by a few vectors of output
   channels, summed in registers. */
#pragma once

#include "epilogue.h"

enum { mlgo_tile_rows = 8, mlgo_tile_vectors = 8 };

/* Where a tile finds its input and weights. Each pixel's window is `runs` stretches of `run`
   contiguous elements. Distances are in bytes. */
typedef struct {
  const char *input;
  mlgo_index pixel_step, row_step; /* from one output pixel's window to the next */
  mlgo_index runs, run, runs_per_row, run_step, run_row_step;
  mlgo_index first_pixel; /* in the output, for the window at `input` */
  const char *weights;
} mlgo_walk;

typedef struct {
  int height, vectors;
  mlgo_index live;          /* rows from here on repeat the last, and are not stored */
  mlgo_index word, words;   /* the stretch of each weight row that the tile covers */
  const char *weights;      /* at `word`, in the first row */
  mlgo_index weight_stride; /* bytes */
  const char *windows[mlgo_tile_rows];
  mlgo_index pixels[mlgo_tile_rows];
} mlgo_tile;

mlgo_inline mlgo_index mlgo_run_offset(const mlgo_walk *w, mlgo_index run) {
  return run / w->runs_per_row * w->run_row_step + run % w->runs_per_row * w->run_step;
}

mlgo_inline mlgo_index mlgo_words_in(const mlgo_tile *t, int vector) {
  return mlgo_least(mlgo_lanes, t->words - vector * mlgo_lanes);
}

typedef mlgo_vf mlgo_float_sums[mlgo_tile_rows][mlgo_tile_vectors];

/* Takes in `n` input elements of each pixel: one, or up to four when sums go four ways. */
mlgo_inline void mlgo_step_f32(const mlgo_layer *p, const mlgo_tile *t, mlgo_float_sums sums,
                               const char *weights, mlgo_index at, mlgo_index n) {
  mlgo_vf w[mlgo_tile_vectors];
  mlgo_unroll
  for (int v = 0; v < mlgo_tile_vectors; v++)
    w[v] = v >= t->vectors
               ? mlgo_splat_f32(0.0f)
               : mlgo_load_f32(weights, v * mlgo_lanes,
                               p->packed ? (mlgo_index)mlgo_lanes : mlgo_words_in(t, v));
  mlgo_unroll
  for (int m = 0, m_end = t->height; m < m_end; m++) {
    const char *x = t->windows[m] + at;
    mlgo_unroll
    for (int v = 0, v_end = t->vectors; v < v_end; v++)
      sums[m][v] = mlgo_add_f32(
          sums[m][v], mlgo_mul_f32(w[v], p->ways == 4 ? mlgo_repeat_four(x, n, v)
                                                      : mlgo_splat_f32(*(const mlgo_f32 *)x)));
  }
}

mlgo_inline mlgo_vf mlgo_add_pairs(mlgo_vf a, mlgo_vf b) {
  return mlgo_add_f32(mlgo_evens(a, b), mlgo_odds(a, b));
}

/* (s0 + s1) + (s2 + s3) for each four lanes of up to four vectors. */
mlgo_inline mlgo_vf mlgo_add_fours(const mlgo_vf *sums, int count) {
  const mlgo_vf low = mlgo_add_pairs(sums[0], sums[count > 1]);
  return mlgo_add_pairs(low, count > 2 ? mlgo_add_pairs(sums[2], sums[count > 3 ? 3 : 2]) : low);
}

mlgo_inline void mlgo_tile_f32(const mlgo_layer *p, const mlgo_walk *w, const mlgo_tile *t) {
  mlgo_float_sums sums;
  mlgo_unroll
  for (int m = 0, m_end = t->height; m < m_end; m++) {
    mlgo_unroll
    for (int v = 0, v_end = t->vectors; v < v_end; v++)
      sums[m][v] = mlgo_splat_f32(0.0f);
  }
  const char *weights = t->weights;
  const mlgo_index whole = w->run / p->ways * p->ways;
  mlgo_no_unroll
  for (mlgo_index run = 0, run_end = w->runs; run < run_end; run++) {
    const mlgo_index start = mlgo_run_offset(w, run), end = start + 4 * whole;
    mlgo_no_unroll
    for (mlgo_index at = start; at != end; at += 4 * p->ways, weights += t->weight_stride)
      mlgo_step_f32(p, t, sums, weights, at, p->ways);
    if (whole < w->run) {
      mlgo_step_f32(p, t, sums, weights, end, w->run - whole);
      weights += t->weight_stride;
    }
  }
  mlgo_unroll
  for (int v = 0, v_end = t->vectors; v < v_end; v += p->ways) {
    const mlgo_index channel = (t->word + v * mlgo_lanes) / p->ways;
    const mlgo_index n = mlgo_least(mlgo_lanes, (t->words - v * mlgo_lanes) / p->ways);
    const mlgo_channels c = mlgo_load_channels(p, channel);
    mlgo_unroll
    for (int m = 0, m_end = t->height; m < m_end; m++)
      if (m < t->live)
        mlgo_finish_f32(
            p, &c, p->ways == 4 ? mlgo_add_fours(&sums[m][v], t->vectors - v) : sums[m][v],
            t->pixels[m] * p->out_stride + channel, t->pixels[m] * p->out_c + channel, n);
  }
}

typedef mlgo_vi mlgo_int_sums[mlgo_tile_rows][mlgo_tile_vectors];

/* Inputs count from -128, which makes them unsigned; the bias makes up for it. */
mlgo_inline mlgo_quads mlgo_input_quads(mlgo_vi bytes) {
  return mlgo_unsigned_quads(bytes ^ -0x7f7f7f80);
}

mlgo_inline void mlgo_step_i8(const mlgo_tile *t, mlgo_int_sums sums, const char *weights,
                              mlgo_index at, mlgo_index n) {
  mlgo_quads w[mlgo_tile_vectors];
  mlgo_unroll
  for (int v = 0; v < mlgo_tile_vectors; v++)
    w[v] = mlgo_signed_quads(v < t->vectors ? mlgo_load_quads(weights, v * mlgo_lanes, mlgo_lanes)
                                            : mlgo_splat_i32(0));
  mlgo_unroll
  for (int m = 0, m_end = t->height; m < m_end; m++) {
    const mlgo_quads x = mlgo_input_quads(mlgo_repeat_quad(t->windows[m] + at, n));
    mlgo_unroll
    for (int v = 0, v_end = t->vectors; v < v_end; v++)
      sums[m][v] = mlgo_dot(sums[m][v], x, w[v]);
  }
}

mlgo_inline void mlgo_tile_i8(const mlgo_layer *p, const mlgo_walk *w, const mlgo_tile *t) {
  mlgo_int_sums sums;
  mlgo_unroll
  for (int v = 0, v_end = t->vectors; v < v_end; v++) {
    const mlgo_vi bias = mlgo_load_channels(p, t->word + v * mlgo_lanes).bias;
    mlgo_unroll
    for (int m = 0, m_end = t->height; m < m_end; m++)
      sums[m][v] = bias;
  }
  const char *weights = t->weights;
  const mlgo_index whole = w->run / 4 * 4;
  mlgo_no_unroll
  for (mlgo_index run = 0, run_end = w->runs; run < run_end; run++) {
    const mlgo_index start = mlgo_run_offset(w, run), end = start + whole;
    mlgo_no_unroll
    for (mlgo_index at = start; at != end; at += 4, weights += t->weight_stride)
      mlgo_step_i8(t, sums, weights, at, 4);
    if (whole < w->run) {
      mlgo_step_i8(t, sums, weights, end, w->run - whole);
      weights += t->weight_stride;
    }
  }
  mlgo_unroll
  for (int v = 0, v_end = t->vectors; v < v_end; v++) {
    const mlgo_index channel = t->word + v * mlgo_lanes;
    const mlgo_channels c = mlgo_load_channels(p, channel);
    mlgo_unroll
    for (int m = 0, m_end = t->height; m < m_end; m++)
      if (m < t->live)
        mlgo_finish_i32(p, &c, sums[m][v], t->pixels[m] * p->out_stride + channel,
                        mlgo_words_in(t, v));
  }
}
