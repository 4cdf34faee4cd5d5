/* Counting comparisons, from an instruction set's count of a mask's lanes. */
#pragma once

mlgo_inline int mlgo_count_at_least(mlgo_vf a, mlgo_vf b) {
  mlgo_forget(a);
  return mlgo_count_true(mlgo_mask(a >= b));
}

mlgo_inline int mlgo_count_above(mlgo_vi a, mlgo_vi b) {
  return mlgo_count_true(mlgo_mask(a > b));
}
