/* What a tile is, and one turn of its sums.

   A word is one float or four bytes. Each turn multiplies `ways` words of input, repeated across
   the vector, so an output channel has `ways` adjacent lanes, which are added up at the end. */
#pragma once

#include "frame.h"
#include "weights.h"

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
  mlgo_index word, words; /* the stretch of each row of weights that the tile covers */
  const char *weights;    /* at `word`, in the first row */
  mlgo_index word_bytes;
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

#define mlgo_is_narrow(p)                                                                          \
  (mlgo_narrow_floats && mlgo_is_float(p) && (p)->weight_type != mlgo_type_f32)

/* The room that a word of weights takes. */
#define mlgo_word_bytes(p) (mlgo_is_narrow(p) ? mlgo_size_of((p)->weight_type) : 4)

mlgo_inline const char *mlgo_vector_at(const mlgo_tile *t, const char *weights, int v) {
  return weights + v * mlgo_lanes / 16 * t->next_sixteen + v * mlgo_lanes % 16 * t->word_bytes;
}

mlgo_inline void mlgo_turn_f32(const mlgo_layer *p, const mlgo_tile *t, mlgo_sums *sums,
                               const char *weights, const char *input, mlgo_index bytes) {
  const int count = t->count, vectors = t->vectors;
  const mlgo_index words = p->tiling.packed ? mlgo_lanes * vectors : t->words;
  mlgo_vf w[mlgo_tile_vectors];
  mlgo_unroll
  for (int v = 0; v < vectors; v++) {
    w[v] = mlgo_load_weights(p, mlgo_vector_at(t, weights, v), 0, t->word + v * mlgo_lanes,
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
      if (p->fused && p->tiling.packed && count == 1 && !mlgo_is_narrow(p)) {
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
#if mlgo_byte_layers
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
#endif

#include "double_turn.h"

/* Whether a tile takes two words of input at a time, each for all lanes. */
mlgo_inline int mlgo_doubles_turns(const mlgo_layer *p) {
  if (!mlgo_multiplies_by_lane || mlgo_is_sparse(p) || mlgo_is_narrow(p))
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
