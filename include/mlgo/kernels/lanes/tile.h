/* The inner loop of dense layers and convolutions: a few pixels by a few vectors of output
   channels, summed in registers.

   A word is one float or four bytes. Each turn multiplies `ways` words of input, repeated across
   the vector, so an output channel has `ways` adjacent lanes, which are added up at the end. */
#pragma once

#include "epilogue.h"
#include "frame.h"

enum {
  mlgo_tile_pixels = mlgo_fused_accumulators < 16 ? mlgo_fused_accumulators : 16,
  mlgo_tile_vectors = 10,
#ifdef __clang__
  mlgo_spills_readily = 0
#else
  mlgo_spills_readily = mlgo_lanes == 8 /* gcc, with AVX2's 16 registers */
#endif
};

/* Where a tile finds its input and weights. A pixel's window is `runs` stretches of `run`
   contiguous bytes. Distances are in bytes too. */
typedef struct {
  const char *input, *weights;
  mlgo_index pixel_pitch, row_pitch; /* from one output pixel's window to the next */
  mlgo_index runs, run, runs_per_row, run_pitch, run_row_pitch;
  mlgo_index first_pixel; /* in the output, for the window at `input` */
  mlgo_index top;         /* the input row that `input` stands for, which may be padding */
} mlgo_walk;

typedef struct {
  int count, vectors;
  mlgo_index word, words;   /* the stretch of each row of weights that the tile covers */
  const char *weights;      /* at `word`, in the first row */
  mlgo_index weight_stride; /* bytes to the next row */
  mlgo_index next_sixteen;  /* bytes to the word 16 further on */
  const char *input;
  mlgo_index windows[mlgo_tile_pixels]; /* bytes from `input` */
  mlgo_index pixels[mlgo_tile_pixels];
  int stores[mlgo_tile_pixels];
  mlgo_index first_run, end_run; /* the others would add only zeros */
  uintptr_t ahead;               /* the tile's share of the next block's weights */
  mlgo_index ahead_step;         /* bytes of that for each turn, or 0 */
} mlgo_tile;

/* Only one of the two is used. Compilers keep floats in float registers only if they are floats. */
typedef struct {
  mlgo_vf floats[mlgo_fused_accumulators];
  mlgo_vi ints[mlgo_fused_accumulators];
} mlgo_sums;

mlgo_inline const char *mlgo_vector_at(const mlgo_tile *t, const char *weights, int v) {
  return weights + v * mlgo_lanes / 16 * t->next_sixteen + v * mlgo_lanes % 16 * 4;
}

mlgo_inline void mlgo_turn_f32(const mlgo_layer *p, const mlgo_tile *t, mlgo_sums *sums,
                               const char *weights, const char *input, mlgo_index bytes) {
  const int count = t->count, vectors = t->vectors;
  const mlgo_index words = p->tiling.packed ? mlgo_lanes * vectors : t->words;
  mlgo_vf w[mlgo_tile_vectors];
  mlgo_unroll
  for (int v = 0; v < vectors; v++) {
    w[v] = mlgo_load_f32(mlgo_vector_at(t, weights, v), 0,
                         mlgo_least(mlgo_lanes, words - v * mlgo_lanes));
    if (count > 2)
      mlgo_settle(w[v]); /* or gcc loads it again for each pixel */
  }
  mlgo_unroll
  for (int m = 0; m < count; m++) {
    const char *at = input + t->windows[m];
    mlgo_unroll
    for (int v = 0; v < vectors; v++) {
      const mlgo_vf x = p->ways == 1 ? mlgo_splat_f32(*(const mlgo_f32 *)at)
                                     : mlgo_from_bits(mlgo_repeat(at, bytes, p->ways, v));
#ifdef mlgo_fuse_from
      if (p->fused && p->tiling.packed && count == 1) {
        mlgo_fuse_from(mlgo_vector_at(t, weights, v), x, sums->floats[v]);
        continue;
      }
#endif
      mlgo_vf sum = mlgo_add_product(p->fused, sums->floats[m * t->vectors + v], w[v], x);
#ifdef __clang__
      if (mlgo_lanes == 8 && !p->fused && count * vectors > 8)
        mlgo_settle(sum); /* or it does all the products first, and spills the sums */
#endif
      sums->floats[m * t->vectors + v] = sum;
    }
  }
}

/* `planes` planes, from `first` on. */
mlgo_inline void mlgo_turn_i8(const mlgo_layer *p, const mlgo_tile *t, mlgo_sums *sums,
                              const char *weights, const char *input, mlgo_index bytes, int first,
                              int planes) {
  const int count = t->count, vectors = t->vectors, splits = mlgo_planes_of(p) > 1;
  mlgo_vi w[mlgo_tile_vectors][mlgo_planes];
  mlgo_unroll
  for (int v = 0; v < vectors; v++) {
    mlgo_vi quads = mlgo_load_i32(mlgo_vector_at(t, weights, v), 0, mlgo_lanes);
    quads = count > 2 && !splits ? mlgo_opaque(quads) : quads;
    w[v][0] = splits ? mlgo_weight_plane(quads, first) : quads;
    if (planes > 1)
      w[v][mlgo_planes - 1] = mlgo_weight_plane(quads, 1);
    if (!mlgo_specialize)
      mlgo_keep_loop();
  }
  mlgo_unroll
  for (int m = 0; m < count; m++) {
    mlgo_unroll
    for (int v = 0; v < vectors; v++) {
      mlgo_vi x = mlgo_repeat(input + t->windows[m], bytes, p->ways, v),
              sum = sums->ints[m * t->vectors + v];
      x = mlgo_is_framed(p) ? x : mlgo_for_dot(x);
      sum = mlgo_dot(sum, planes > 1 ? mlgo_input_plane(x, 0) : x, w[v][0], 1 + splits);
      if (planes > 1)
        sum = mlgo_dot(sum, mlgo_input_plane(x, 1), w[v][mlgo_planes - 1], 2);
      sums->ints[m * t->vectors + v] = sum;
    }
  }
}

#include "double_turn.h"

/* Whether a tile takes two words of input at a time, each for all lanes. */
mlgo_inline int mlgo_doubles_turns(const mlgo_layer *p) {
  if (!mlgo_multiplies_by_lane || mlgo_is_sparse(p))
    return 0;
  return mlgo_is_float(p) ? p->ways == 1 && p->fused : mlgo_planes == 1 && p->ways <= 2;
}

/* How many lanes of the sums an output channel has. */
mlgo_inline int mlgo_spread(const mlgo_layer *p) {
  return mlgo_doubles_turns(p) ? 1 : p->ways;
}

mlgo_inline mlgo_index mlgo_turn_bytes(const mlgo_layer *p) {
  return mlgo_doubles_turns(p) ? 8 : 4 * p->ways;
}

/* Framed planes go one after the other, which takes half the registers for weights. */
mlgo_inline void mlgo_take_turn(const mlgo_layer *p, const mlgo_tile *t, mlgo_sums *sums,
                                const char *weights, const char *input, mlgo_index bytes) {
#if mlgo_multiplies_by_lane
  if (mlgo_doubles_turns(p)) {
    mlgo_double_turn(p, t, sums, weights, input, bytes);
    return;
  }
#endif
#if mlgo_float_layers
  if (mlgo_is_float(p))
    mlgo_turn_f32(p, t, sums, weights, input, bytes);
#endif
#if mlgo_byte_layers
  const int is_split = mlgo_frames_planes(p), passes = mlgo_is_float(p) ? 0 : 1 + is_split;
  mlgo_unroll
  for (int plane = 0; plane < passes; plane++) {
    if (plane)
      mlgo_hide(weights);
    mlgo_turn_i8(p, t, sums, weights, input + plane * p->tiling.plane_bytes, bytes, plane,
                 is_split ? 1 : mlgo_planes_of(p));
  }
#endif
}

/* gcc spills a tile of bytes whose turns are unrolled. */
#if mlgo_byte_layers
#ifdef __clang__
#define mlgo_unroll_own_turns mlgo_unroll_turns
#else
#define mlgo_unroll_own_turns mlgo_no_unroll
#endif
#else
#define mlgo_unroll_own_turns mlgo_unroll_turns
#endif

#if mlgo_gnu
#define mlgo_prefetch(address) __builtin_prefetch((const void *)(address), 0, 2)
#else
#define mlgo_prefetch(address) ((void)(address))
#endif

mlgo_inline void mlgo_sum_window(const mlgo_layer *p, const mlgo_walk *w, const mlgo_tile *t,
                                 mlgo_sums *sums) {
  const mlgo_index end = t->end_run, turn = mlgo_turn_bytes(p), turns = w->run / turn;
  const char *weights =
      t->weights + t->first_run * mlgo_divide_up(w->run, 4 * p->ways) * t->weight_stride;
  uintptr_t ahead = t->ahead;
  mlgo_no_unroll
  for (mlgo_index run = t->first_run; run < end; run++) {
    const char *input =
        t->input + run / w->runs_per_row * w->run_row_pitch + run % w->runs_per_row * w->run_pitch;
    mlgo_unroll_own_turns
    for (mlgo_index i = 0; i < turns; i++) {
      mlgo_hide(input); /* or gcc carries what overlapping windows share, in spilled registers */
      if (t->ahead_step)
        mlgo_prefetch(ahead += (uintptr_t)t->ahead_step); /* NOLINT(performance-no-int-to-ptr) */
      mlgo_take_turn(p, t, sums, weights, input, turn);
      input += turn;
      weights += turn / (4 * p->ways) * t->weight_stride;
    }
#if mlgo_ragged_turns
    if (w->run % turn) {
      mlgo_take_turn(p, t, sums, weights, input, w->run % turn);
      weights += mlgo_divide_up(w->run % turn, 4 * p->ways) * t->weight_stride;
    }
#endif
  }
}

/* The workspace lists the inputs that are not zero; the weights of the others are never read. */
mlgo_inline void mlgo_sum_listed(const mlgo_layer *p, const mlgo_tile *t, mlgo_sums *sums) {
  const mlgo_index count = mlgo_listed_count(p->workspace);
  mlgo_no_unroll
  for (mlgo_index i = 0; i < count; i++) {
    const mlgo_index k = mlgo_listed_row(p->workspace, i);
    mlgo_turn_f32(p, t, sums, t->weights + k * t->weight_stride, t->input + 4 * k, 4);
  }
}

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

mlgo_inline void mlgo_compute_tile(const mlgo_layer *p, const mlgo_walk *w, const mlgo_tile *t) {
  const int count = t->count + (mlgo_takes_pairs(p, t) && t->count % 2), vectors = t->vectors;
  mlgo_index first = t->word / p->ways;
  const int has_own_zeros = mlgo_is_float(p) && mlgo_is_crowded(t);
  mlgo_vf zero = mlgo_constant_f32(0.0f, has_own_zeros);
  mlgo_sums sums;
  if (count > 2)
    mlgo_hide(first);
  mlgo_unroll
  for (int v = 0; v < vectors; v++) {
    mlgo_unroll
    for (int m = 0; m < count; m++) {
      if (has_own_zeros)
        mlgo_settle(zero); /* or the first turn shares one zero, and needs more registers */
      if (mlgo_is_float(p))
        sums.floats[m * t->vectors + v] = zero;
      else
        sums.ints[m * t->vectors + v] =
            mlgo_spread(p) == 1 ? mlgo_load_bias(p, first + v * mlgo_lanes) : mlgo_splat_i32(0);
    }
  }
#if mlgo_matrix_dot
  mlgo_swap_halves(p, t, &sums);
#endif
#if mlgo_sparse_layers
  if (mlgo_is_sparse(p))
    mlgo_sum_listed(p, t, &sums);
#endif
  if (!mlgo_is_sparse(p))
    mlgo_sum_window(p, w, t, &sums);
#if mlgo_matrix_dot
  mlgo_swap_halves(p, t, &sums);
#endif
  mlgo_store_tile(p, t, &sums);
}
