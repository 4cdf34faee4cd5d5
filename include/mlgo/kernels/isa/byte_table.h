/* TOSA's table of 256 bytes, for instruction sets that cannot hold it in registers. */
#pragma once

mlgo_inline mlgo_vi mlgo_table_i8(mlgo_vi x, const void *table) {
  mlgo_unroll
  for (int lane = 0; lane < mlgo_lanes; lane++)
    x = mlgo_with_lane(x, lane, ((const mlgo_i8 *)table)[mlgo_lane(x, lane) + 128]);
  return x;
}
