/* Loads and stores beyond those that an instruction set provides. */
#pragma once

#include "integer.h"

mlgo_inline mlgo_vi mlgo_load_i1(const void *p, mlgo_index i, mlgo_index n) {
  return mlgo_mask(mlgo_load_i8(p, i, n) != 0);
}

mlgo_inline void mlgo_store_i1(void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  mlgo_store_i8(p, i, n, v & 1);
}

/* Any type of up to 32 bits. A float comes and goes as its bits. */
mlgo_inline mlgo_vi mlgo_load(int type, const void *p, mlgo_index i, mlgo_index n) {
  return type == mlgo_type_i1    ? mlgo_load_i1(p, i, n)
         : type == mlgo_type_i8  ? mlgo_load_i8(p, i, n)
         : type == mlgo_type_i16 ? mlgo_load_i16(p, i, n)
                                 : mlgo_load_i32(p, i, n);
}

mlgo_inline void mlgo_store(int type, void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  if (type == mlgo_type_i1)
    mlgo_store_i1(p, i, n, v);
  else if (type == mlgo_type_i8)
    mlgo_store_i8(p, i, n, v);
  else if (type == mlgo_type_i16)
    mlgo_store_i16(p, i, n, v);
  else
    mlgo_store_i32(p, i, n, v);
}

/* Copies whole vectors, then what is left. */
mlgo_inline void mlgo_copy_run(int type, char *to, const char *from, mlgo_index count) {
  const mlgo_index bytes = count * mlgo_size_of(type);
  mlgo_index done = 0;
  if (mlgo_lanes > 1)
    for (; done + 4 * mlgo_lanes <= bytes; done += 4 * mlgo_lanes) {
      mlgo_vf v = mlgo_from_bits(mlgo_load_i32(from + done, 0, mlgo_lanes));
      mlgo_settle(v); /* or the loop becomes a call of memcpy */
      mlgo_store_i32(to + done, 0, mlgo_lanes, mlgo_bits(v));
    }
  mlgo_copy(to + done, from + done, mlgo_lanes > 1 ? bytes % (4 * mlgo_lanes) : bytes);
}

/* Every lane of `index` must lie in the table, those past the end of a tensor too. */
mlgo_inline mlgo_vi mlgo_lookup(int type, mlgo_vi index, const void *table) {
  mlgo_vi result = index;
  mlgo_unroll
  for (int lane = 0; lane < mlgo_lanes; lane++) {
    const mlgo_index i = mlgo_lane(index, lane);
    result = mlgo_with_lane(result, lane,
                            type <= mlgo_type_i8    ? ((const mlgo_i8 *)table)[i]
                            : type == mlgo_type_i16 ? ((const mlgo_i16 *)table)[i]
                                                    : ((const mlgo_i32 *)table)[i]);
  }
  return type == mlgo_type_i1 ? mlgo_mask(result != 0) : result;
}

mlgo_inline mlgo_vi mlgo_lookup_i1(mlgo_vi index, const void *table) {
  return mlgo_lookup(mlgo_type_i1, index, table);
}

mlgo_inline mlgo_vi mlgo_lookup_i8(mlgo_vi index, const void *table) {
  return mlgo_lookup(mlgo_type_i8, index, table);
}

mlgo_inline mlgo_vi mlgo_lookup_i16(mlgo_vi index, const void *table) {
  return mlgo_lookup(mlgo_type_i16, index, table);
}

mlgo_inline mlgo_vi mlgo_lookup_i32(mlgo_vi index, const void *table) {
  return mlgo_lookup(mlgo_type_i32, index, table);
}

mlgo_inline mlgo_vf mlgo_lookup_f32(mlgo_vi index, const void *table) {
  return mlgo_from_bits(mlgo_lookup_i32(index, table));
}

mlgo_inline void mlgo_copy_elements(int type, void *to, mlgo_index at, const void *from,
                                    mlgo_index start, mlgo_index count) {
  mlgo_copy_run(type, (char *)to + at * mlgo_size_of(type),
                (const char *)from + start * mlgo_size_of(type), count);
}
