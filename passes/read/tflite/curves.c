#include "read/tflite/curves.h"

#include <math.h>

enum { SEGMENTS = 512 };

/* Rounding a double's result gives the float's, and on every machine the same one. */
static double held(const Curve *curve, double x) {
  return curve->in_doubles ? x : (float)x;
}

static double evaluate(const Curve *curve, double x) {
  return held(curve, curve->is_partial && x <= 0 ? curve->otherwise : curve->function(x));
}

static int64_t saturated(double x, Element to) {
  return (int64_t)fmin(fmax(x, (double)element_min(to)), (double)element_max(to));
}

static Value map_curve(Value x, const Curve *curve) {
  const double inverse = held(curve, 1 / curve->out_scale);
  int64_t table[256];
  for (int64_t i = 0; i < 256; i++) {
    const double steps = (double)(element_min(x->element) + i - curve->in_zero);
    const double y = evaluate(curve, held(curve, curve->in_scale * steps));
    table[i] = saturated(round(held(curve, y * inverse)) + (double)curve->out_zero, x->element);
  }
  return map_bytes(x, x->element, table);
}

/* Each point is moved by half the error that a straight line has in the middle of its segment. */
static void sample(const Curve *c, int64_t points[SEGMENTS + 1]) {
  const double low = held(c, c->in_scale * (double)(INT16_MIN - c->in_zero));
  const double high = held(c, c->in_scale * (double)(INT16_MAX - c->in_zero));
  const double step = held(c, high - low) / SEGMENTS;
  const double span = held(c, held(c, c->out_scale * INT16_MAX) - c->out_scale * INT16_MIN);
  const double gain = held(c, 65536 / span);
  for (int i = 0; i < SEGMENTS; i++) {
    const double x = held(c, low + held(c, i * step));
    const double here = round(held(c, evaluate(c, x) * gain));
    const double middle = round(held(c, evaluate(c, held(c, x + step / 2)) * gain));
    const double next = held(c, evaluate(c, held(c, low + held(c, (i + 1) * step))) * gain);
    const double error = held(c, round(held(c, next + here) / 2) - middle);
    points[i] = saturated(held(c, here - round(error / 2)), I16);
  }
  points[SEGMENTS] = saturated(round(held(c, evaluate(c, high) * gain)), I16);
}

Value interpolate_curve(Value x, const Curve *curve) {
  int64_t points[SEGMENTS + 1], slopes[SEGMENTS];
  sample(curve, points);
  for (int i = 0; i < SEGMENTS; i++)
    slopes[i] = (int16_t)(points[i + 1] - points[i]);
  x = cast(x, I32);
  const Value segment = with_scalar(ADD, with_scalar(SHIFT_RIGHT, x, 7), SEGMENTS >> 1);
  const Value base = look_up(constant_integers(x->r, I32, SHAPE(SEGMENTS), points), segment);
  const Value slope = look_up(constant_integers(x->r, I32, SHAPE(SEGMENTS), slopes), segment);
  return add(base, with_scalar(SHIFT_RIGHT_ROUND, multiply(slope, with_scalar(AND, x, 127)), 7));
}

Value apply_curve(const Op *op, Curve curve) {
  const Tensor *x = quantized(op, in(op, 0)), *y = quantized(op, out(op));
  curve.in_scale = x->scale, curve.in_zero = x->zero;
  curve.out_scale = y->scale, curve.out_zero = y->zero;
  if (elements[x->element].bits == 8)
    return map_curve(x->value, &curve);
  expect(op->r, x->element == I16 && !y->zero, "its output must be i16 with the zero point 0");
  return cast(interpolate_curve(x->value, &curve), I16);
}

/* 65536 * sigmoid(i / 24), rounded. LiteRT's entries are one higher where this has bit i set. */
static Value sigmoid_table(Reader *r) {
  static const uint64_t raised[] = {0xc0467baefa7bd110, 0x11009020440005, 0x80, 0x8000000000000000};
  int64_t table[256];
  for (int i = 0; i < 256; i++)
    table[i] = llround(65536 / (1 + exp(-i / 24.0))) + (int64_t)(raised[i / 64] >> i % 64 & 1);
  return constant_integers(r, I32, SHAPE(256), table);
}

/* In units of 1 / (3 * 4096). */
static Value sigmoid_argument(const Op *op, bool is_tanh) {
  const Tensor *x = quantized(op, in(op, 0));
  expect(op->r, x->element == I16 && !x->zero && x->scale < 4,
         "its input must be i16 with the zero point 0 and a scale below 4");
  const double power = log2((double)x->scale) + 12;
  if (fabs(power) < 1e-3 || (is_tanh && fabs(power - 1) < 1e-3))
    return with_scalar(MULTIPLY, centered(x), power > 0.5 ? 6 : 3);
  double factor = x->scale * 4096.0 * 3;
  int shift = 0;
  for (; factor <= 32767 / 2.0 && shift <= 30; shift++)
    factor *= 2;
  return with_scalar(SHIFT_RIGHT_ROUND, with_scalar(MULTIPLY, centered(x), trunc(factor)), shift);
}

Value tabled_sigmoid(Value x, bool is_tanh) {
  const int bits = is_tanh ? 8 : 9; /* tanh(x) = 2 * sigmoid(2 * x) - 1 */
  const Value size = unary(ABS, x), table = sigmoid_table(x->r);
  const Value index = with_scalar(SHIFT_RIGHT, size, bits), base = look_up(table, index);
  const Value slope = subtract(look_up(table, with_scalar(ADD, index, 1)), base);
  const Value line = add(with_scalar(SHIFT_LEFT, base, bits),
                         multiply(slope, with_scalar(AND, size, (1 << bits) - 1)));
  const Value y = where(with_scalar(LESS, index, 255), line,
                        scalar_like(x, is_tanh ? 0xffff << 8 : 0x7fff << 10));
  const Value mirrored =
      where(with_scalar(LESS, x, 0), subtract(scalar_like(x, (1 << (16 + bits)) - 1), y), y);
  const Value rounded = with_scalar(SHIFT_RIGHT_ROUND, mirrored, is_tanh ? 8 : 10);
  return is_tanh ? with_scalar(SUBTRACT, rounded, 32768) : rounded;
}

Value sigmoid_of_words(const Op *op, bool is_tanh) {
  expect_quantization(op, out(op), 0x1p-15, 0);
  return cast(tabled_sigmoid(sigmoid_argument(op, is_tanh), is_tanh), I16);
}
