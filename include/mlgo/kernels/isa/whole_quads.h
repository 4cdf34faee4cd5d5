/* For instruction sets that multiply four bytes at once; plain.h says what a plane is. */
#pragma once

enum { mlgo_planes = 1, mlgo_small_planes = 1 };

mlgo_inline mlgo_vi mlgo_input_plane(mlgo_vi x, int plane) {
  (void)plane;
  return x;
}

mlgo_inline mlgo_vi mlgo_weight_plane(mlgo_vi w, int plane) {
  (void)plane;
  return w;
}
