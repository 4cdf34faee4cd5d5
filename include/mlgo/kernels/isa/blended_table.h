/* TOSA's table of 256 bytes on AVX2: a shuffle looks up each row of sixteen, by the low four bits
   of a byte, and its other bits choose among the rows. */
#pragma once

/* The top bit of each byte of `choice` picks `b`. */
mlgo_inline mlgo_vi mlgo_blend_bytes(mlgo_vi a, mlgo_vi b, mlgo_vi choice) {
  __asm__("vpblendvb {%3, %2, %1, %0|%0, %1, %2, %3}" : "=x"(a) : "x"(a), "x"(b), "x"(choice));
  return a;
}

/* A shuffle gives zero for a negative byte, so rows 128 apart need no blend. */
mlgo_inline mlgo_vi mlgo_look_in_row(mlgo_vi x, mlgo_vi flipped, const char *row) {
  return mlgo_shuffle_bytes(row, flipped) | mlgo_shuffle_bytes(row + 128, x);
}

mlgo_inline mlgo_vi mlgo_look_up_bytes(mlgo_vi x, const void *table) {
  const mlgo_vu bits = (mlgo_vu)x;
  const mlgo_vi flipped = x ^ -0x7f7f7f80;
  mlgo_vi found[4];
  mlgo_unroll
  for (int i = 0; i < 4; i++) {
    const char *row = (const char *)table + 32 * i;
    found[i] = mlgo_blend_bytes(mlgo_look_in_row(x, flipped, row),
                                mlgo_look_in_row(x, flipped, row + 16), (mlgo_vi)(bits << 3));
  }
  return mlgo_blend_bytes(mlgo_blend_bytes(found[0], found[1], (mlgo_vi)(bits << 2)),
                          mlgo_blend_bytes(found[2], found[3], (mlgo_vi)(bits << 2)),
                          (mlgo_vi)(bits << 1));
}

mlgo_inline mlgo_vi mlgo_table_i8(mlgo_vi x, const void *table) {
  return (mlgo_vi)((mlgo_vu)mlgo_look_up_bytes(x, table) << 24) >> 24;
}

mlgo_inline void mlgo_table_bytes(char *to, const char *from, mlgo_index n, const void *table) {
  mlgo_write(to, n, mlgo_look_up_bytes(mlgo_read(from, n), table));
}
