/* Not Arm's own maximum and minimum, which order zeros and treat NaN otherwise than other paths. */
#pragma once

mlgo_inline mlgo_vf mlgo_larger(mlgo_vf a, mlgo_vf b) {
  mlgo_forget(a), mlgo_forget(b);
  return (mlgo_vf)mlgo_blend(mlgo_mask(a > b), (mlgo_vi)a, (mlgo_vi)b);
}

mlgo_inline mlgo_vf mlgo_smaller(mlgo_vf a, mlgo_vf b) {
  mlgo_forget(a), mlgo_forget(b);
  return (mlgo_vf)mlgo_blend(mlgo_mask(a < b), (mlgo_vi)a, (mlgo_vi)b);
}
