/* For instruction sets that cannot shuffle bytes by an index. */
#pragma once

enum { mlgo_shuffles_bytes = 0 };

/* Each byte of `indices` picks one of sixteen by its low four bits, or zero if it is negative. */
mlgo_inline mlgo_vi mlgo_shuffle_bytes(const char *sixteen, mlgo_vi indices) {
  mlgo_i8 *bytes = (mlgo_i8 *)&indices;
  for (int i = 0; i < 4 * mlgo_lanes; i++)
    bytes[i] = (int8_t)(bytes[i] < 0 ? 0 : sixteen[bytes[i] & 15]);
  return indices;
}
