/* Ranks one value among sorted keys, through a tree with 16 keys to a node.

   Levels lie root first. The last holds every key; each one above holds the last key of each full
   node below. Every level ends in padding that no value passes: NaN, or INT32_MAX. */
#pragma once

#include "float.h"

mlgo_inline int32_t mlgo_descend(int type, mlgo_vi x, const void *keys, int32_t count) {
  const mlgo_i32 *level = (const mlgo_i32 *)keys;
  mlgo_index rank = 0;
  mlgo_unroll
  for (int shift = 24; shift >= 0; shift -= 4) {
    if (shift && !(count >> shift))
      continue;
    const mlgo_i32 *node = level + (rank *= 16);
    mlgo_unroll
    for (int i = 0; i < 16; i += mlgo_lanes)
      if (i < count >> shift)
        rank += type == mlgo_type_f32
                    ? mlgo_count_at_least(mlgo_from_bits(x), mlgo_load_f32(node, i, mlgo_lanes))
                    : mlgo_count_above(x, mlgo_load_i32(node, i, mlgo_lanes));
    level += mlgo_round_up((count >> shift) + 1, 16);
  }
  return (int32_t)rank;
}

/* How many keys are at most `x`. */
mlgo_inline int32_t mlgo_search_f32(float x, const void *keys, int32_t count) {
  return mlgo_descend(mlgo_type_f32, mlgo_bits(mlgo_splat_f32(x)), keys, count);
}

/* How many keys are below `x`. */
mlgo_inline int32_t mlgo_search_i32(int32_t x, const void *keys, int32_t count) {
  return mlgo_descend(mlgo_type_i32, mlgo_splat_i32(x), keys, count);
}
