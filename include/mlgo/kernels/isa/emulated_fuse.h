/* A fused multiply-add on four lanes, through doubles, as mlgo_fuse_bits does it. */
#pragma once

/* Each copy would be some thirty instructions, so this is a call. */
mlgo_path_routine mlgo_vi mlgo_fuse_lanes(mlgo_vi a, mlgo_vi b, mlgo_vi c) {
  const mlgo_vi low = mlgo_sum_in_doubles(a, b, c);
  const mlgo_vi high =
      mlgo_sum_in_doubles(mlgo_shuffle(a, a, 2, 3, 2, 3), mlgo_shuffle(b, b, 2, 3, 2, 3),
                          mlgo_shuffle(c, c, 2, 3, 2, 3));
  const mlgo_vi tails = mlgo_shuffle(low, high, 0, 2, 4, 6) & 0x1fffffff;
  const mlgo_vi heads = mlgo_shuffle(low, high, 1, 3, 5, 7) & INT32_MAX;
  const mlgo_vi is_unsure =
      mlgo_mask(tails == 0x10000000) | (mlgo_mask(heads > 0) & mlgo_mask(heads < 0x38100000));
  if (__builtin_expect(mlgo_signs(is_unsure), 0)) {
    for (int lane = 0; lane < 4; lane++)
      c[lane] = mlgo_fuse_bits(a[lane], b[lane], c[lane]);
    return c;
  }
  return mlgo_from_doubles(low, high);
}

mlgo_inline mlgo_vf mlgo_fuse(mlgo_vf a, mlgo_vf b, mlgo_vf c) {
  return mlgo_from_bits(mlgo_fuse_lanes(mlgo_bits(a), mlgo_bits(b), mlgo_bits(c)));
}
