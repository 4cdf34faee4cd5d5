/* Loads and stores of 32-bit lanes, from an instruction set's `read` and `write`. */
#pragma once

mlgo_inline mlgo_vi mlgo_load_i32(const void *p, mlgo_index i, mlgo_index n) {
  return mlgo_read((const char *)p + 4 * i, 4 * n);
}

mlgo_inline mlgo_vf mlgo_load_f32(const void *p, mlgo_index i, mlgo_index n) {
  return (mlgo_vf)mlgo_load_i32(p, i, n);
}

mlgo_inline mlgo_vi mlgo_load_quads(const void *p, mlgo_index i, mlgo_index n) {
  return mlgo_load_i32(p, i, n);
}

mlgo_inline void mlgo_store_i32(void *p, mlgo_index i, mlgo_index n, mlgo_vi v) {
  mlgo_write((char *)p + 4 * i, 4 * n, v);
}

mlgo_inline void mlgo_store_f32(void *p, mlgo_index i, mlgo_index n, mlgo_vf v) {
  mlgo_store_i32(p, i, n, (mlgo_vi)v);
}
