/* What the instruction sets with vectors of 128 bits share. */
#pragma once

enum { mlgo_lanes = 4 };

#define mlgo_unroll_turns mlgo_no_unroll

/* A shuffle pattern: lanes `a` and `b` of each pair. */
#define mlgo_each_pair(a, b) (a), (b), (a) + 2, (b) + 2

#include "gnu.h"

#include "byte_table.h"

mlgo_inline mlgo_vi mlgo_read(const char *p, mlgo_index bytes) {
  return (mlgo_vi)mlgo_read128(p, bytes);
}

mlgo_inline void mlgo_write(char *p, mlgo_index bytes, mlgo_vi v) {
  mlgo_write128(p, bytes, (mlgo_v128)v);
}

mlgo_inline mlgo_vi mlgo_repeat128(const char *p, mlgo_index bytes) {
  return mlgo_read(p, bytes);
}

mlgo_inline mlgo_vi mlgo_blend(mlgo_vi mask, mlgo_vi a, mlgo_vi b) {
  return (mask & a) | (~mask & b);
}

mlgo_inline mlgo_vi mlgo_before_zips(mlgo_vi v) {
  return v;
}

mlgo_inline mlgo_vf mlgo_evens(mlgo_vf a, mlgo_vf b) {
  return mlgo_shuffle(a, b, 0, 2, 4, 6);
}

mlgo_inline mlgo_vf mlgo_odds(mlgo_vf a, mlgo_vf b) {
  return mlgo_shuffle(a, b, 1, 3, 5, 7);
}
