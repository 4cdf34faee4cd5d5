/* For instruction sets that multiply only 16-bit integers: the even and the odd bytes of a quad are
   two planes. */
#pragma once

mlgo_inline mlgo_vi mlgo_weight_plane(mlgo_vi w, int plane) {
  return (mlgo_vi)((plane ? (mlgo_vs)w : (mlgo_vs)((mlgo_vus)w << 8)) >> 8);
}

mlgo_inline mlgo_vi mlgo_input_plane(mlgo_vi x, int plane) {
#if mlgo_unsigned_dot
  return (mlgo_vi)(plane ? (mlgo_vus)x >> 8 : (mlgo_vus)x & 255);
#else
  return mlgo_weight_plane(x, plane);
#endif
}
