/* For instruction sets that have the high half of twice a product; see even_products.h. */
#pragma once

mlgo_inline mlgo_vi mlgo_high_product(mlgo_vi sum, mlgo_vi multiplier, mlgo_vi addend, int doubles,
                                      int rounds) {
  const mlgo_vi high = mlgo_doubled_high(sum, multiplier, rounds);
  return (mlgo_vi)((mlgo_vu)addend + (mlgo_vu)(doubles ? high : high >> 1));
}
