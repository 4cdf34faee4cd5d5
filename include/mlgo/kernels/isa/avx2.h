/* AVX2; plain.h says what each piece does. */
#pragma once

#include "eight_lanes.h"

#include "avx_dot.h"

#include "row_dots.h"

/* Every processor with AVX2 has F16C. */
mlgo_inline mlgo_vf mlgo_load_halves(const void *p, mlgo_index i, mlgo_index n) {
  mlgo_vf v;
  mlgo_unary(v, "vcvtph2ps", mlgo_read128((const char *)p + 2 * i, 2 * n));
  return v;
}
