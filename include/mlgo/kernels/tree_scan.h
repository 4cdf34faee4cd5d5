/* Small decision trees, a byte to each and many to a vector. */
#pragma once

#include "base.h"

enum { mlgo_trees_abreast = 32, mlgo_most_rankings = 128, mlgo_most_ranked = 255 };

/* A split is four bytes: which rank it tests, and the most that sends a walk to the second child,
   less 128; its first leaf, counting a tree's from 0 in order; and how many are under its first
   child. */
enum { mlgo_split_ranking, mlgo_split_limit, mlgo_split_leaf, mlgo_split_skip, mlgo_split_fields };

/* Ranking i counts how many of its thresholds feature `sources[i]` is at most. For that `keys` has
   their negatives, as lanes/search.h wants them, padded to `ranked`. Trees go in blocks, and
   `sizes` has how many splits the largest of each has. A block's `splits` are [split][field][tree],
   in preorder, and its `leaves` are [tree][leaf]. Trees are in the order of their `columns`, which
   are not read if there is only one. */
typedef struct {
  const void *input, *sources, *keys, *sizes, *splits, *leaves, *columns;
  void *output;
  mlgo_index batch, features, rankings, ranked, trees, outputs;
} mlgo_small_trees;

/* In floats. */
mlgo_always mlgo_index mlgo_top_keys(mlgo_index ranked) {
  return ranked >= 16 ? 16 : 0;
}

mlgo_always mlgo_index mlgo_keys_of_ranking(mlgo_index ranked) {
  return mlgo_top_keys(ranked) + mlgo_round_up(ranked + 1, 16);
}
