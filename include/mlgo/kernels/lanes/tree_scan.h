/* Ranks each feature once among its thresholds, and then scans trees with no branch. Each tree
   starts at its first leaf. A split whose own first leaf that is, and whose test fails, moves it
   past the leaves of the first child. Any other split is not on the way. */
#pragma once

#include "../isa/bytes.h"
#include "../portable/instance.h"
#include "../tree_scan.h"
#include "search.h"

mlgo_inline const mlgo_i8 *mlgo_split_field(const mlgo_i8 *splits, mlgo_index split, int field) {
  return splits + (split * mlgo_split_fields + field) * mlgo_trees_abreast;
}

/* As many trees as a vector has bytes, or a block has trees. */
mlgo_inline void mlgo_scan_splits(const mlgo_small_trees *p, const mlgo_i8 *ranks,
                                  const mlgo_i8 *splits, mlgo_index size, mlgo_i8 *found) {
#if mlgo_gnu
  const mlgo_index bytes = mlgo_least(4 * mlgo_lanes, mlgo_trees_abreast);
  const int sixteens = (int)mlgo_divide_up(p->rankings, 16);
  mlgo_signed_bytes leaf = {0}, field[mlgo_split_fields];
  mlgo_unroll_twice for (mlgo_index split = 0; split < size; split++) {
    mlgo_unroll
    for (int i = 0; i < mlgo_split_fields; i++)
      field[i] =
          (mlgo_signed_bytes)mlgo_read((const char *)mlgo_split_field(splits, split, i), bytes);
    const mlgo_signed_bytes which = field[mlgo_split_ranking];
    mlgo_vi rank = mlgo_shuffle_bytes((const char *)ranks, (mlgo_vi)which);
    mlgo_unroll
    for (int i = 1; i < mlgo_most_rankings / 16; i++)
      if (i < sixteens)
        rank ^=
            mlgo_shuffle_bytes((const char *)ranks + 16 * i, (mlgo_vi)(which - (int8_t)(16 * i)));
    const mlgo_signed_bytes passes = (mlgo_signed_bytes)rank > field[mlgo_split_limit];
    const mlgo_vi skip = mlgo_opaque((mlgo_vi)(field[mlgo_split_skip] & ~passes));
    leaf += (mlgo_signed_bytes)skip & (leaf == field[mlgo_split_leaf]);
  }
  mlgo_write((char *)found, bytes, (mlgo_vi)leaf);
#else
  (void)p, (void)ranks, (void)splits, (void)size, (void)found;
#endif
}

/* The same for a whole block, with no shuffle of bytes. Compilers vectorise the second half. */
mlgo_inline void mlgo_scan_slowly(const mlgo_i8 *ranks, const mlgo_i8 *splits, mlgo_index size,
                                  mlgo_i8 *found) {
  int8_t leaf[mlgo_trees_abreast], rank[mlgo_trees_abreast];
  mlgo_clear(leaf, sizeof leaf);
  mlgo_no_unroll
  for (mlgo_index split = 0; split < size; split++) {
    mlgo_unroll
    for (int t = 0; t < mlgo_trees_abreast; t++) {
      rank[t] = ranks[mlgo_split_field(splits, split, mlgo_split_ranking)[t]];
      mlgo_keep_loop();
    }
    for (int t = 0; t < mlgo_trees_abreast; t++) {
      const int on_way = leaf[t] == mlgo_split_field(splits, split, mlgo_split_leaf)[t];
      const int fails = rank[t] <= mlgo_split_field(splits, split, mlgo_split_limit)[t];
      const int skip = mlgo_split_field(splits, split, mlgo_split_skip)[t] & -(on_way & fails);
      leaf[t] = (int8_t)(leaf[t] + skip);
    }
  }
  mlgo_copy(found, leaf, sizeof leaf);
}

/* For shuffles, which see an index in every sixteen up to its own, each of those is made to undo
   the one before. */
mlgo_inline void mlgo_rank_features(const mlgo_small_trees *p, const mlgo_f32 *features,
                                    mlgo_i8 *ranks) {
  const mlgo_index count = mlgo_round_up(p->rankings, 16);
  mlgo_write((char *)ranks + count - 16, mlgo_least(16, 4 * mlgo_lanes), mlgo_splat_i32(0));
  mlgo_no_unroll
  for (mlgo_index i = 0; i < p->rankings; i++) {
    const mlgo_vi x =
        mlgo_splat_i32(((const mlgo_i32 *)features)[((const mlgo_i32 *)p->sources)[i]]);
    const mlgo_f32 *keys = (const mlgo_f32 *)p->keys + i * mlgo_keys_of_ranking(p->ranked);
    ranks[i] = (int8_t)(mlgo_descend(mlgo_type_f32, x ^ INT32_MIN, keys, (int32_t)p->ranked) - 128);
  }
  for (mlgo_index i = mlgo_shuffles_bytes ? count - 16 : 0; i > 0; i -= 16)
    mlgo_write((char *)ranks + i, 16,
               mlgo_read((const char *)ranks + i, 16) ^
                   mlgo_read((const char *)ranks + i - 16, 16));
}

/* Each sum starts from zero, and takes its trees in order. */
mlgo_inline void mlgo_scan_row(const mlgo_small_trees *p, const mlgo_f32 *features,
                               mlgo_f32 *sums) {
  const mlgo_i8 *splits = (const mlgo_i8 *)p->splits;
  const mlgo_f32 *leaves = (const mlgo_f32 *)p->leaves;
  mlgo_i8 ranks[mlgo_most_rankings], found[mlgo_trees_abreast];
  mlgo_vf sum = mlgo_splat_f32(0.0f);
  mlgo_index column = 0;
  mlgo_rank_features(p, features, ranks);
  for (mlgo_index i = 1; i < p->outputs; i++) {
    sums[i] = 0.0f;
    mlgo_keep_loop();
  }
  mlgo_no_unroll
  for (mlgo_index first = 0; first < p->trees; first += mlgo_trees_abreast) {
    const mlgo_index size = ((const unsigned char *)p->sizes)[first / mlgo_trees_abreast];
    const mlgo_index count = mlgo_least(mlgo_trees_abreast, p->trees - first);
    if (mlgo_shuffles_bytes)
      for (mlgo_index t = 0; t < count; t += 4 * mlgo_lanes)
        mlgo_scan_splits(p, ranks, splits + t, size, found + t);
    else
      mlgo_scan_slowly(ranks, splits, size, found);
    mlgo_unroll_twice for (mlgo_index t = 0; t < count; t++, leaves += size + 1) {
      if (p->outputs > 1 && ((const mlgo_i32 *)p->columns)[first + t] != column) {
        mlgo_store_f32(sums, column, 1, sum);
        sum = mlgo_splat_f32(0.0f);
        column = ((const mlgo_i32 *)p->columns)[first + t];
      }
      sum = mlgo_add_f32(sum, mlgo_splat_f32(leaves[found[t]]));
    }
    splits = mlgo_split_field(splits, size, 0);
  }
  mlgo_store_f32(sums, column, 1, sum);
}

mlgo_inline void mlgo_scan_trees(const mlgo_small_trees *p) {
  mlgo_no_unroll
  for (mlgo_index row = 0; row < p->batch; row++)
    mlgo_scan_row(p, (const mlgo_f32 *)p->input + row * p->features,
                  (mlgo_f32 *)p->output + row * p->outputs);
}
