/* What AVX2 and AVX-512 share. The includer names its registers in `mlgo_register`. */
#pragma once

#define mlgo_settle(x) __asm__("" : "+" mlgo_register(x))

#define mlgo_unary(result, instruction, a)                                                         \
  __asm__(instruction " {%1, %0|%0, %1}" : "=" mlgo_register(result) : mlgo_register(a))

#define mlgo_binary(result, instruction, a, b)                                                     \
  __asm__(instruction " {%2, %1, %0|%0, %1, %2}"                                                   \
          : "=" mlgo_register(result)                                                              \
          : mlgo_register(a), mlgo_register(b))

typedef struct mlgo_may_alias {
  char bytes[mlgo_lanes];
} mlgo_byte_a_lane;

/* From memory, widening takes no shuffle across halves. */
mlgo_inline mlgo_vi mlgo_load_i8(const void *p, mlgo_index i, mlgo_index n) {
  mlgo_vi v;
  if (n == mlgo_lanes)
    __asm__("vpmovsxbd {%1, %0|%0, %1}"
            : "=" mlgo_register(v)
            : "m"(*(const mlgo_byte_a_lane *)((const char *)p + i)));
  else
    mlgo_unary(v, "vpmovsxbd", mlgo_read128((const char *)p + i, n));
  return v;
}

mlgo_inline mlgo_vi mlgo_zip(mlgo_vi a, mlgo_vi b, int size, int upper) {
  if (size == 1 && !upper) /* NOLINTNEXTLINE(bugprone-branch-clone): the instructions differ */
    mlgo_binary(a, "vpunpcklbw", a, b);
  else if (size == 1)
    mlgo_binary(a, "vpunpckhbw", a, b);
  else if (size == 2 && !upper)
    mlgo_binary(a, "vpunpcklwd", a, b);
  else if (size == 2)
    mlgo_binary(a, "vpunpckhwd", a, b);
  else if (!upper)
    mlgo_binary(a, "vpunpckldq", a, b);
  else
    mlgo_binary(a, "vpunpckhdq", a, b);
  return a;
}

/* Given the assembly, gcc spills a tile's sums; clang has no such built-in function. */
mlgo_inline mlgo_vf mlgo_fuse(mlgo_vf a, mlgo_vf b, mlgo_vf c) {
#ifdef __clang__
  __asm__("vfmadd231ps {%2, %1, %0|%0, %1, %2}"
          : "+" mlgo_register(c)
          : mlgo_register(a), mlgo_register(b));
  return c;
#else
  return mlgo_builtin_fuse(a, b, c);
#endif
}

/* clang folds no load into that assembly, which doubles the instructions of a lone pixel. */
#ifdef __clang__
#define mlgo_fuse_from(p, b, c)                                                                    \
  __asm__("vfmadd231ps {%2, %1, %0|%0, %1, %2}"                                                    \
          : "+" mlgo_register(c)                                                                   \
          : mlgo_register(b), "m"(*(const char (*)[4 * mlgo_lanes])(p)))
#endif

mlgo_inline mlgo_vf mlgo_larger(mlgo_vf a, mlgo_vf b) {
  mlgo_binary(a, "vmaxps", a, b);
  return a;
}

mlgo_inline mlgo_vf mlgo_smaller(mlgo_vf a, mlgo_vf b) {
  mlgo_binary(a, "vminps", a, b);
  return a;
}

mlgo_inline mlgo_vi mlgo_max_i32(mlgo_vi a, mlgo_vi b) {
  mlgo_binary(a, "vpmaxsd", a, b);
  return a;
}

mlgo_inline mlgo_vi mlgo_min_i32(mlgo_vi a, mlgo_vi b) {
  mlgo_binary(a, "vpminsd", a, b);
  return a;
}

mlgo_inline mlgo_vf mlgo_sqrt(mlgo_vf x) {
  mlgo_unary(x, "vsqrtps", x);
  return x;
}

mlgo_inline mlgo_vl mlgo_mul_even(mlgo_vi a, mlgo_vi b) {
  mlgo_vl product;
  mlgo_binary(product, "vpmuldq", a, b);
  return product;
}

#include "even_products.h"

typedef struct mlgo_may_alias {
  char bytes[16];
} mlgo_sixteen_bytes;

/* From memory, a broadcast is only a load. */
mlgo_inline mlgo_vi mlgo_repeat128(const char *p, mlgo_index bytes) {
  mlgo_vi v;
  if (bytes >= 16) {
    __asm__(mlgo_repeat_memory : "=" mlgo_register(v) : "m"(*(const mlgo_sixteen_bytes *)p));
    return v;
  }
  __asm__("vmovaps {%1, %x0|%x0, %1}\n\t" mlgo_repeat_register
          : "=x"(v)
          : mlgo_register(mlgo_read128(p, bytes)));
  return v;
}

enum { mlgo_shuffles_bytes = 1 };

mlgo_inline mlgo_vi mlgo_shuffle_bytes(const char *sixteen, mlgo_vi indices) {
  mlgo_binary(indices, "vpshufb", mlgo_repeat128(sixteen, 16), indices);
  return indices;
}
