/* The functions that have one right answer, against the C library's, on seeded bit patterns. */
#include "mlgo/kernels/portable.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Runs of ones and of zeros make ties and carries common. */
static uint64_t draw(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  const uint64_t bits = state ^ state >> 29, low = ((uint64_t)1 << (state >> 58)) - 1;
  return state >> 57 & 1 ? bits : state >> 56 & 1 ? bits & ~low : bits | low;
}

static int64_t bits_of(double x) {
  int64_t bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

static int failures;

static void expect(const char *name, double given, double actual, double right) {
  if ((isnan(right) ? !isnan(actual) : bits_of(actual) != bits_of(right)) && failures++ < 20)
    printf("%s(%a) is %a, not %a\n", name, given, actual, right);
}

static double as_double(int64_t bits) {
  double x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

static void check_double(double x) {
  const int64_t bits = bits_of(x), whole = mlgo_i64_from_f64(bits);
  const float odd = mlgo_odd_f32_from_f64(bits), near = (float)x;
  const float other = nextafterf(near, x > near ? INFINITY : -INFINITY);
  expect("f32_from_f64", x, mlgo_f32_from_f64(bits), near);
  if (fabs(x) < 0x1p127)
    expect("odd_f32_from_f64", x, odd, near == x || mlgo_bits(near) & 1 ? near : other);
  expect("whole_part_f64", x, as_double(mlgo_whole_part_f64(bits)), trunc(x));
  expect("i64_from_f64", x, (double)whole, isnan(x) ? 0 : fmin(fmax(rint(x), -0x1p63), 0x1p63) + 0);
}

static void check_floats(float x, float y) {
  expect("f64_from_f32", x, as_double(mlgo_f64_from_f32(x)), x);
  expect("remainder", x, mlgo_remainder_f32(x, y), fmodf(x, y));
  expect("round_away", x, mlgo_round_away_f32(x), roundf(x));
  expect("whole_part", x, mlgo_whole_part_f32(x), truncf(x));
}

/* The addend is also made to cancel the product, or to lie where it decides a tie. */
static void check_fused(float a, float b, float c) {
  const float addends[] = {c, -a * b, ldexpf(a * b, 24), ldexpf(a * b, -60), ldexpf(c, -200)};
  for (size_t i = 0; i < sizeof addends / sizeof *addends; i++) {
    const int32_t x = mlgo_bits(a), y = mlgo_bits(b), z = mlgo_bits(addends[i]);
    const float right = fmaf(a, b, addends[i]);
    expect("fuse_in_integers", a, mlgo_from_bits(mlgo_fuse_in_integers(x, y, z)), right);
    expect("fuse_bits", a, mlgo_from_bits(mlgo_fuse_bits(x, y, z)), right);
  }
}

static float draw_float(void) {
  return mlgo_from_bits((int32_t)(draw() >> 32));
}

/* Of few digits, so that products are often ties. */
static float draw_short(void) {
  return ldexpf((float)((int32_t)(draw() >> 40) >> 10) - 8192, (int)(draw() % 160) - 100);
}

int main(void) {
  static const float edges[] = {0.0f,   -0.0f,      0.49999997f, 0.5f, 2.5f,
                                1e-45f, 8388609.0f, INFINITY,    NAN};
  for (size_t i = 0; i < 9 * 9; i++) {
    check_floats(-edges[i / 9], edges[i % 9]);
    check_double(edges[i % 9]);
    for (size_t j = 0; j < 9; j++)
      check_fused(-edges[i / 9], edges[i % 9], edges[j]);
  }
  for (int i = 0; i < 400000; i++) {
    const int64_t any = (int64_t)draw(), integer = (int64_t)draw() >> (draw() >> 58);
    check_double(as_double(any));
    check_double(ldexp((double)integer, (int)(draw() % 260) - 190));
    check_floats(mlgo_from_bits((int32_t)(any >> 32)), draw_float());
    check_fused(draw_float(), draw_float(), draw_float());
    check_fused(draw_short(), draw_short(), draw_short());
    expect("f64_from_i64", (double)integer, as_double(mlgo_f64_from_i64(integer)), (double)integer);
  }
  return failures != 0;
}
