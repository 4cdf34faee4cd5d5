/* TOSA's table of 256 bytes, for instruction sets that cannot hold it in registers. */
#pragma once

mlgo_inline mlgo_vi mlgo_table_i8(mlgo_vi x, const void *table) {
  mlgo_unroll
  for (int lane = 0; lane < mlgo_lanes; lane++)
    x = mlgo_with_lane(x, lane, ((const mlgo_i8 *)table)[mlgo_lane(x, lane) + 128]);
  return x;
}

/* The same, for `n` bytes in memory, at most four for each lane. */
mlgo_inline void mlgo_table_bytes(char *to, const char *from, mlgo_index n, const void *table) {
  mlgo_unroll
  for (int i = 0; i < 4 * mlgo_lanes; i++)
    if (i < n)
      ((mlgo_i8 *)to)[i] = ((const mlgo_i8 *)table)[((const mlgo_i8 *)from)[i] + 128];
}
