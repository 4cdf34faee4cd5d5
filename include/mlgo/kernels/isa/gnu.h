/* What GNU C's vector extensions give every instruction set; plain.h says what each piece does.
   Intrinsics are out of reach: their headers cannot be included inside a namespace.
   x86's assembly is written as {AT&T|Intel}, since -masm chooses between them.
   The includer defines `mlgo_lanes` and `mlgo_path_attribute`. All targets are little-endian. */
#pragma once

#define mlgo_inline mlgo_always mlgo_path_attribute

#define mlgo_large mlgo_function mlgo_path_attribute

#define mlgo_path_routine mlgo_routine mlgo_path_attribute

typedef float mlgo_vf __attribute__((vector_size(4 * mlgo_lanes)));

typedef int32_t mlgo_vi __attribute__((vector_size(4 * mlgo_lanes)));

typedef uint32_t mlgo_vu __attribute__((vector_size(4 * mlgo_lanes)));

typedef int64_t mlgo_vl __attribute__((vector_size(4 * mlgo_lanes)));

typedef uint64_t mlgo_vul __attribute__((vector_size(4 * mlgo_lanes)));

typedef int16_t mlgo_vs __attribute__((vector_size(4 * mlgo_lanes)));

typedef uint16_t mlgo_vus __attribute__((vector_size(4 * mlgo_lanes)));

typedef uint64_t mlgo_v128 __attribute__((vector_size(16)));

#define mlgo_mask(comparison) ((mlgo_vi)(comparison))

#define mlgo_operate(a, operator, name, b) ((a) operator(b))

#define mlgo_compare mlgo_operate

#ifdef __clang__
#define mlgo_shuffle(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define mlgo_shuffle(a, b, ...) __builtin_shuffle(a, b, __extension__(mlgo_vi){__VA_ARGS__})
#endif

mlgo_inline mlgo_vf mlgo_rounded(mlgo_vf x) {
  return x;
}

mlgo_inline mlgo_vi mlgo_splat_i32(int32_t x) {
  const mlgo_vi zero = {0};
  return zero + x;
}

mlgo_inline mlgo_vf mlgo_splat_f32(float x) {
  const mlgo_vf zero = {0};
  return x - zero;
}

mlgo_inline int32_t mlgo_lane(mlgo_vi v, int lane) {
  return v[lane];
}

mlgo_inline mlgo_vi mlgo_with_lane(mlgo_vi v, int lane, int32_t x) {
  v[lane] = x;
  return v;
}

mlgo_inline mlgo_vf mlgo_f32_from_i32(mlgo_vi x) {
  return __builtin_convertvector(x, mlgo_vf);
}

mlgo_inline mlgo_vi mlgo_truncate(mlgo_vf x) {
  return __builtin_convertvector(x, mlgo_vi);
}

/* Reads up to 8 bytes in pieces: an odd-sized copy would go through the stack and stall. */
mlgo_inline uint64_t mlgo_read64(const char *p, mlgo_index bytes) {
  uint64_t all = 0;
  uint32_t four = 0;
  uint16_t two = 0;
  if (bytes >= 8) {
    __builtin_memcpy(&all, p, 8);
    return all;
  }
  if (bytes & 4)
    __builtin_memcpy(&four, p, 4);
  if (bytes & 2)
    __builtin_memcpy(&two, p + (bytes & 4), 2);
  if (bytes & 1)
    all = (uint64_t)(unsigned char)p[bytes - 1] << 8 * (bytes - 1);
  return all | (uint64_t)two << 8 * (bytes & 4) | four;
}

mlgo_inline void mlgo_write64(char *p, mlgo_index bytes, uint64_t all) {
  const uint32_t four = (uint32_t)all;
  const uint16_t two = (uint16_t)(all >> 8 * (bytes & 4));
  if (bytes >= 8) {
    __builtin_memcpy(p, &all, 8);
    return;
  }
  if (bytes & 4)
    __builtin_memcpy(p, &four, 4);
  if (bytes & 2)
    __builtin_memcpy(p + (bytes & 4), &two, 2);
  if (bytes & 1)
    p[bytes - 1] = (char)(all >> 8 * (bytes - 1));
}

/* Not memcpy, which for Helium gcc sends through the stack. */
typedef signed char mlgo_any_sixteen __attribute__((vector_size(16), aligned(1), may_alias));

mlgo_inline mlgo_v128 mlgo_read128(const char *p, mlgo_index bytes) {
  if (bytes >= 16)
    return (mlgo_v128) * (const mlgo_any_sixteen *)p;
  const mlgo_v128 part = {mlgo_read64(p, bytes), bytes > 8 ? mlgo_read64(p + 8, bytes - 8) : 0};
  return part;
}

mlgo_inline void mlgo_write128(char *p, mlgo_index bytes, mlgo_v128 v) {
  if (bytes >= 16) {
    *(mlgo_any_sixteen *)p = (mlgo_any_sixteen)v;
    return;
  }
  mlgo_write64(p, bytes, v[0]);
  if (bytes > 8)
    mlgo_write64(p + 8, bytes - 8, v[1]);
}

mlgo_inline mlgo_vi mlgo_odd_to_even(mlgo_vi v) {
  return mlgo_shuffle(v, v, mlgo_each_pair(1, 1));
}

mlgo_inline mlgo_vi mlgo_low_halves(mlgo_vl even, mlgo_vl odd) {
  return mlgo_shuffle((mlgo_vi)even, (mlgo_vi)odd, mlgo_each_pair(0, mlgo_lanes));
}

mlgo_inline mlgo_vi mlgo_high_halves(mlgo_vl even, mlgo_vl odd) {
  return mlgo_shuffle((mlgo_vi)even, (mlgo_vi)odd, mlgo_each_pair(1, mlgo_lanes + 1));
}
