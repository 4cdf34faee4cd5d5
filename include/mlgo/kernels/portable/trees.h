/* Decision trees. A step is a comparison of integers and an addition, with no branch, and several
   trees take their steps together, so that their loads overlap. */
#pragma once

#include "scalar.h"

/* An integer that orders as the float does. Zeros tie, and NaN is above all else. */
mlgo_function int32_t mlgo_tree_key(int32_t bits) {
  const int32_t size = bits & INT32_MAX, sign = bits >> 31;
  return size > 0x7f800000 ? INT32_MAX : (size ^ sign) - sign;
}

typedef struct {
  const void *input;
  void *output;
  mlgo_index batch, features;
} mlgo_tree_features;

/* Each row of keys starts with one that is above no threshold. */
mlgo_function void mlgo_tree_keys(const mlgo_tree_features *p) {
  for (mlgo_index row = 0; row < p->batch; row++) {
    const mlgo_i32 *bits = (const mlgo_i32 *)p->input + row * p->features;
    mlgo_i32 *keys = (mlgo_i32 *)p->output + row * (p->features + 1);
    keys[0] = INT32_MIN;
    for (mlgo_index i = 0; i < p->features; i++)
      keys[i + 1] = mlgo_tree_key(bits[i]);
  }
}

enum { mlgo_trees_at_once = 8 };

/* A node is two words, a threshold and a link. The link's low `key_bits` say which key to compare,
   and the rest how many nodes away the first child is; the second comes right after it. A leaf's
   link is 0, so a walk stays there. In place of a threshold it has its value, or where its `width`
   values start in `leaves`. `roots` and `columns` have a word for each tree. `depths` has the most
   steps that a walk takes, for each group of trees. */
typedef struct {
  const void *keys, *nodes, *roots, *columns, *depths, *leaves;
  void *output;
  int key_bits, stops_early;
  mlgo_index batch, features, trees, width, outputs;
} mlgo_forest;

mlgo_function void mlgo_walk_trees(const mlgo_forest *p, const mlgo_i32 *keys, mlgo_index first,
                                   int count, int32_t *found) {
  const mlgo_i32 *nodes = (const mlgo_i32 *)p->nodes;
  const int32_t mask = ((int32_t)1 << p->key_bits) - 1;
  mlgo_index at[mlgo_trees_at_once];
  mlgo_unroll
  for (int t = 0; t < count; t++)
    at[t] = mlgo_load_i32(p->roots, first + t, 1);
  mlgo_no_unroll
  for (int32_t left = mlgo_load_i32(p->depths, first / mlgo_trees_at_once, 1); left > 0; left--) {
    mlgo_index moved = 0;
    mlgo_unroll
    for (int t = 0; t < count; t++) {
      const mlgo_index link = nodes[2 * at[t] + 1];
      moved |= link;
      at[t] += (link >> p->key_bits) + (keys[link & mask] > nodes[2 * at[t]]);
      mlgo_hide(at[t]); /* or compilers move the walks in and out of vectors */
    }
    if (p->stops_early && !moved)
      break;
  }
  mlgo_unroll
  for (int t = 0; t < count; t++)
    found[t] = nodes[2 * at[t]];
}

mlgo_function float mlgo_leaf_value(const mlgo_forest *p, int32_t leaf, mlgo_index i) {
  return p->width == 1 ? mlgo_from_bits(leaf) : mlgo_load_f32(p->leaves, leaf + i, 1);
}

mlgo_function void mlgo_add_trees(const mlgo_forest *p, const mlgo_i32 *keys, mlgo_index first,
                                  int count, mlgo_f32 *sums) {
  int32_t found[mlgo_trees_at_once];
  mlgo_walk_trees(p, keys, first, count, found);
  if (p->width == p->outputs) {
    for (mlgo_index i = 0; i < p->width; i++) {
      float sum = sums[i];
      mlgo_unroll
      for (int t = 0; t < count; t++)
        sum = mlgo_add_f32(sum, mlgo_leaf_value(p, found[t], i));
      sums[i] = sum;
    }
    return;
  }
  mlgo_unroll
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
    const mlgo_i32 *keys = (const mlgo_i32 *)p->keys + row * (p->features + 1);
    mlgo_f32 *sums = (mlgo_f32 *)p->output + row * p->outputs;
    for (mlgo_index i = 0; i < p->outputs; i++)
      sums[i] = 0.0f;
    for (mlgo_index first = 0; first < p->trees - rest; first += mlgo_trees_at_once)
      mlgo_add_trees(p, keys, first, mlgo_trees_at_once, sums);
    if (rest)
      mlgo_add_trees(p, keys, p->trees - rest, rest, sums);
  }
}
