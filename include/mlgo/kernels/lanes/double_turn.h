/* A tile's turn for instruction sets that multiply by a lane: it reads two words of each pixel,
   which need not be repeated across a vector. Part of turn.h.

   The weights of a vector of channels are then two vectors. With one way, each holds one word of
   every channel, as a dot product wants it. With two ways, each holds both words of half of the
   channels, as a matrix product wants it. Either is shuffled into the other. */
#pragma once

/* Whether the tile's pixels go in pairs through a matrix product. */
#define mlgo_takes_pairs(p, t)                                                                     \
  (mlgo_matrix_dot && (p)->ways <= 2 && (t)->count > 1 && (p)->kernel_w * (p)->in_c > 4)

#if mlgo_multiplies_by_lane
mlgo_inline void mlgo_load_two_words(const mlgo_layer *p, const mlgo_tile *t, const char *weights,
                                     int v, mlgo_index bytes, mlgo_vi *two) {
  const mlgo_index words = p->tiling.packed ? mlgo_lanes * t->vectors : t->words;
  const mlgo_index n = mlgo_least(mlgo_lanes, words - v * mlgo_lanes);
  const mlgo_vi a = mlgo_load_i32(mlgo_vector_at(t, weights, v * p->ways), 0, n);
  const mlgo_vi b = p->ways == 2 ? mlgo_load_i32(mlgo_vector_at(t, weights, 2 * v + 1), 0, n)
                    : bytes > 4
                        ? mlgo_load_i32(mlgo_vector_at(t, weights + t->weight_stride, v), 0, n)
                        : mlgo_splat_i32(0);
  two[0] = a, two[1] = b;
  if (p->ways == 1 && mlgo_takes_pairs(p, t))
    two[0] = mlgo_shuffle(a, b, 0, 4, 1, 5), two[1] = mlgo_shuffle(a, b, 2, 6, 3, 7);
  if (p->ways == 2 && !mlgo_takes_pairs(p, t))
    two[0] = mlgo_shuffle(a, b, 0, 2, 4, 6), two[1] = mlgo_shuffle(a, b, 1, 3, 5, 7);
}
#endif

#if mlgo_matrix_dot
/* Between a vector for each pixel, and one for each half of the channels of a pair of pixels. */
mlgo_inline void mlgo_swap_halves(const mlgo_layer *p, const mlgo_tile *t, mlgo_sums *sums) {
  const int count = mlgo_takes_pairs(p, t) ? t->count : 0, vectors = t->vectors;
  mlgo_unroll
  for (int m = 0; m < count; m += 2) {
    mlgo_unroll
    for (int v = 0; v < vectors; v++) {
      const mlgo_vi a = sums->ints[m * vectors + v], b = sums->ints[(m + 1) * vectors + v];
      sums->ints[m * vectors + v] = mlgo_shuffle(a, b, 0, 1, 4, 5);
      sums->ints[(m + 1) * vectors + v] = mlgo_shuffle(a, b, 2, 3, 6, 7);
    }
  }
}
#endif

#if mlgo_matrix_dot
mlgo_inline void mlgo_turn_of_pairs(const mlgo_layer *p, const mlgo_tile *t, mlgo_sums *sums,
                                    const char *weights, const char *input, mlgo_index bytes) {
  const int count = t->count, vectors = t->vectors;
  mlgo_vi x[mlgo_tile_pixels / 2], w[2];
  mlgo_unroll
  for (int m = 0; m < count; m += 2)
    x[m / 2] = mlgo_two_rows(mlgo_read_two(input + t->windows[m], bytes),
                             mlgo_read_two(input + t->windows[m + (m + 1 < count)], bytes));
  mlgo_unroll
  for (int v = 0; v < vectors; v++) {
    mlgo_load_two_words(p, t, weights, v, bytes, w);
    if (p->ways == 2) /* one at a time: a load of two takes more of the decoder's slots */
      w[0] = *(const volatile mlgo_weights *)mlgo_vector_at(t, weights, 2 * v),
      w[1] = *(const volatile mlgo_weights *)mlgo_vector_at(t, weights, 2 * v + 1);
    mlgo_unroll
    for (int m = 0; m < count + count % 2; m++)
      sums->ints[m * vectors + v] =
          mlgo_matrix_product(sums->ints[m * vectors + v], x[m / 2], w[m % 2]);
  }
}
#endif

#if mlgo_multiplies_by_lane
mlgo_inline void mlgo_double_turn(const mlgo_layer *p, const mlgo_tile *t, mlgo_sums *sums,
                                  const char *weights, const char *input, mlgo_index bytes) {
#if mlgo_matrix_dot
  if (mlgo_takes_pairs(p, t)) {
    mlgo_turn_of_pairs(p, t, sums, weights, input, bytes);
    return;
  }
#endif
  const int count = t->count, vectors = t->vectors, products = bytes > 4 ? 2 * vectors : vectors;
  mlgo_vi w[mlgo_tile_vectors][2];
  mlgo_unroll
  for (int v = 0; v < vectors; v++)
    mlgo_load_two_words(p, t, weights, v, bytes, w[v]);
  mlgo_unroll
  for (int m = 0; m < count; m++) {
    const mlgo_two_words x = mlgo_read_two(input + t->windows[m], bytes);
    mlgo_unroll
    for (int i = 0; i < products; i++) {
      const int v = i % vectors, lane = i / vectors, at = m * vectors + v;
#if mlgo_only_for_bytes
      sums->ints[at] = mlgo_dot_lane(sums->ints[at], x, lane, w[v][lane]);
#else
      sums->floats[at] = mlgo_fuse_lane((mlgo_vf)w[v][lane], x, lane, sums->floats[at]);
#endif
    }
  }
}
#endif
