/* Decision trees. A step is two loads, two additions and a shift, with no branch, and several trees
   take their steps together, so that their loads overlap. */
#pragma once

#include "scalar.h"

/* An integer that orders as the float does, and is never 0. Zeros tie, and NaN is above all. */
mlgo_function uint32_t mlgo_tree_key(int32_t bits) {
  const int32_t size = bits & INT32_MAX, sign = bits >> 31;
  return size > 0x7f800000 ? UINT32_MAX : (uint32_t)((size ^ sign) - sign) ^ 0x80000000;
}

typedef struct {
  const void *input;
  void *output;
  int key_bits;
  mlgo_index batch, features;
} mlgo_tree_features;

/* Keys are shifted to line up with a node's threshold. Each row starts with a 0, for leaves. */
mlgo_function void mlgo_tree_keys(const mlgo_tree_features *p) {
  for (mlgo_index row = 0; row < p->batch; row++) {
    const mlgo_i32 *bits = (const mlgo_i32 *)p->input + row * p->features;
    mlgo_i64 *keys = (mlgo_i64 *)p->output + row * (p->features + 1);
    keys[0] = 0;
    for (mlgo_index i = 0; i < p->features; i++)
      keys[i + 1] = (int64_t)mlgo_tree_key(bits[i]) << p->key_bits;
  }
}

enum { mlgo_trees_at_once = 12 };

/* A node is 64 bits. From the bottom: `key_bits` that say which key to compare, the complement of
   the threshold's key, and how many nodes away the first child is. Adding the key carries into that
   distance just when it is above the threshold, and the second child follows the first. A leaf has
   key 0 and distance 0, so a walk stays there. In place of a threshold it has its value, or where
   its `width` values start in `leaves`. `roots` has a word for each tree, as has `columns` unless a
   leaf fills the row. `depths` has the most steps that a walk takes, for each group of trees. */
typedef struct {
  const void *keys, *nodes, *roots, *columns, *depths, *leaves;
  void *output;
  int key_bits, stops_early;
  mlgo_index batch, features, trees, width, outputs;
} mlgo_forest;

mlgo_function void mlgo_walk_trees(const mlgo_forest *p, const mlgo_i64 *keys, mlgo_index first,
                                   int count, int32_t *found) {
  const mlgo_i64 *nodes = (const mlgo_i64 *)p->nodes;
  const int64_t mask = ((int64_t)1 << p->key_bits) - 1;
  mlgo_index at[mlgo_trees_at_once];
  mlgo_unroll_unless_shared
  for (int t = 0; t < count; t++)
    at[t] = mlgo_load_i32(p->roots, first + t, 1);
  mlgo_no_unroll
  for (int32_t left = mlgo_load_i32(p->depths, first / mlgo_trees_at_once, 1); left > 0; left--) {
    mlgo_index moved = 0;
    mlgo_unroll_unless_shared
    for (int t = 0; t < count; t++) {
      const int64_t node = nodes[at[t]];
      const mlgo_index step = (mlgo_index)((node + keys[node & mask]) >> (32 + p->key_bits));
      moved |= step;
      at[t] += step;
      mlgo_hide(at[t]); /* or compilers move the walks in and out of vectors */
    }
    if (p->stops_early && !moved)
      break;
  }
  mlgo_unroll_unless_shared
  for (int t = 0; t < count; t++)
    found[t] = (int32_t)(nodes[at[t]] >> p->key_bits);
}

mlgo_function float mlgo_leaf_value(const mlgo_forest *p, int32_t leaf, mlgo_index i) {
  return p->width == 1 ? mlgo_from_bits(leaf) : mlgo_load_f32(p->leaves, leaf + i, 1);
}

mlgo_function void mlgo_add_trees(const mlgo_forest *p, const mlgo_i64 *keys, mlgo_index first,
                                  int count, mlgo_f32 *sums) {
  int32_t found[mlgo_trees_at_once];
  mlgo_walk_trees(p, keys, first, count, found);
  if (p->width == p->outputs) {
    for (mlgo_index i = 0; i < p->width; i++) {
      float sum = sums[i];
      mlgo_unroll_unless_shared
      for (int t = 0; t < count; t++)
        sum = mlgo_add_f32(sum, mlgo_leaf_value(p, found[t], i));
      sums[i] = sum;
    }
    return;
  }
  mlgo_unroll_unless_shared
  for (int t = 0; t < count; t++) {
    mlgo_f32 *own = sums + mlgo_load_i32(p->columns, first + t, 1);
    for (mlgo_index i = 0; i < p->width; i++)
      own[i] = mlgo_add_f32(own[i], mlgo_leaf_value(p, found[t], i));
  }
}

/* Each sum starts from zero, and takes the trees in order. */
mlgo_function void mlgo_trees(const mlgo_forest *p) {
  const int rest = (int)(p->trees % mlgo_trees_at_once);
  for (mlgo_index row = 0; row < p->batch; row++) {
    const mlgo_i64 *keys = (const mlgo_i64 *)p->keys + row * (p->features + 1);
    mlgo_f32 *sums = (mlgo_f32 *)p->output + row * p->outputs;
    for (mlgo_index i = 0; i < p->outputs; i++)
      sums[i] = 0.0f;
    for (mlgo_index first = 0; first < p->trees - rest; first += mlgo_trees_at_once)
      mlgo_add_trees(p, keys, first, mlgo_trees_at_once, sums);
    if (rest)
      mlgo_add_trees(p, keys, p->trees - rest, rest, sums);
  }
}
