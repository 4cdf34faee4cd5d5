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

/* Bytes of input as `mlgo_dot` takes them. If that adds 128 to each, the bias makes up for it. */
mlgo_inline mlgo_vi mlgo_for_dot(mlgo_vi v) {
#if mlgo_unsigned_dot
  return mlgo_opaque(v) ^ -0x7f7f7f80;
#else
  return v;
#endif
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
  const mlgo_index size = 4 * mlgo_lanes, bytes = count * mlgo_size_of(type);
  char *target = (char *)to + at * mlgo_size_of(type);
  const char *source = (const char *)from + start * mlgo_size_of(type);
  for (mlgo_index i = 0; i + size <= bytes; i += size) {
    mlgo_write(target + i, size, mlgo_read(source + i, size));
    mlgo_keep_loop();
  }
  if (bytes % size)
    mlgo_write(target + bytes / size * size, bytes % size,
               mlgo_read(source + bytes / size * size, bytes % size));
}

mlgo_inline void mlgo_table_elements(void *to, mlgo_index at, const void *from, mlgo_index start,
                                     mlgo_index count, const void *table) {
  const mlgo_index size = 4 * mlgo_lanes, whole = count / size * size;
  for (mlgo_index i = 0; i < whole; i += size)
    mlgo_table_bytes((char *)to + at + i, (const char *)from + start + i, size, table);
  if (whole < count)
    mlgo_table_bytes((char *)to + at + whole, (const char *)from + start + whole, count - whole,
                     table);
}
