/* The inner loop of dense layers and convolutions: a few pixels by a few vectors of output
   channels, summed in registers. */
#pragma once

#include "tile_store.h"
#include "turn.h"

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
