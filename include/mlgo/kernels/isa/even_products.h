/* For instruction sets that have no high half of a product, but whole products of even lanes. */
#pragma once

/* addend + ((sum * multiplier + (rounds ? 2^30 : 0)) >> (doubles ? 31 : 32)), for |sum| < 2^30. */
mlgo_inline mlgo_vi mlgo_high_product(mlgo_vi sum, mlgo_vi multiplier, mlgo_vi addend, int doubles,
                                      int rounds) {
  const mlgo_vi x = doubles ? (mlgo_vi)((mlgo_vu)sum + (mlgo_vu)sum) : sum;
  const uint64_t half = rounds ? (uint64_t)1 << (30 + doubles) : 0;
  const mlgo_vul even = (mlgo_vul)addend << 32 | half;
  const mlgo_vul odd = (mlgo_vul)addend >> 32 << 32 | half;
  return mlgo_high_halves(
      (mlgo_vl)((mlgo_vul)mlgo_mul_even(x, multiplier) + even),
      (mlgo_vl)((mlgo_vul)mlgo_mul_even(mlgo_odd_to_even(x), mlgo_odd_to_even(multiplier)) + odd));
}
