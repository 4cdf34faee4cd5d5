/* The LSTM cells with i8 weights and an i16 state. Gates' sums have 3 integer bits. */
#include "read/tflite/curves.h"
#include "read/tflite/fixed_point.h"
#include "read/tflite/recurrent.h"

#include <math.h>

typedef struct {
  const Lstm *lstm;
  float gate_scales[4];
  const Tensor *hidden; /* the output before its projection */
  int cell_power;       /* the state's scale is 2 to this */
} Cell;

static Value as_word(Value x) {
  return clamp(x, INT16_MIN, INT16_MAX);
}

/* Of the `count` gates from the `first` that the layer has, as one dense layer. */
static Value products_of(const Cell *cell, Value x, float x_scale, Tensors weights, Value bias,
                         int first, int count, Element to) {
  const Op *op = cell->lstm->op;
  ValueList parts = {0};
  LIST(Multiplier) by = {0};
  for (int i = first, gate = cell->lstm->first_gate + i; i < first + count && gate < 4;
       i++, gate++) {
    const float factor = quantized(op, weights.items[i])->scale * x_scale / cell->gate_scales[gate];
    PUSH(op->r->c, parts, weights.items[i]->value);
    for (int64_t row = dim(weights.items[i]->value, 0); row--;)
      PUSH(op->r->c, by, multiplier_of(op->r, factor));
  }
  const int64_t cells = dim(weights.items[first]->value, 0);
  const Value sums =
      dense(x, concat(parts, 0), bias ? slice(bias, 0, first * cells, count * cells, 1) : NULL);
  return scale_channels(sums, by.items, (int64_t)by.count, 0, 0, to);
}

/* A layer for each gate is slower, but stores one scale in place of one for each cell. */
static Value gate_products(const Cell *cell, const Tensor *as, Value x, Tensors weights, Value bias,
                           Element to) {
  const Op *op = cell->lstm->op;
  expect(op->r, x->element == out(op)->element && x->element != U8,
         "in integers, its input and its output must both be i8, or both i16");
  Tensor tensor = *as;
  tensor.value = x;
  const Value operand = integer_operand(op, &tensor), start = integer_bias(x, bias);
  const int gates = 4 - cell->lstm->first_gate, together = op->r->c->options.small ? 1 : gates;
  ValueList parts = {0};
  for (int first = 0; first < gates; first += together)
    PUSH(op->r->c, parts,
         products_of(cell, operand, quantized(op, as)->scale, weights, start, first, together, to));
  return concat(parts, -1);
}

static Value normalized(const Op *op, Value x, const Tensor *weights, Value bias) {
  const int64_t cells = dim(x, -1);
  const Value wide = cast(x, I64);
  const Value mean =
      with_scalar(DIVIDE, with_scalar(MULTIPLY, reduce(SUM, wide, 2, true), 1024), (double)cells);
  const Value squares = with_scalar(MULTIPLY, reduce(SUM, multiply(wide, wide), 2, true),
                                    floor(0x1p20 / (double)larger(cells, 1)));
  const Value variance =
      cast(with_scalar(DIVIDE, subtract(squares, multiply(mean, mean)), 0x1p20), I32);
  const Value least = scalar_like(x, fmaxf(1, truncf(10000 * quantized(op, weights)->scale)));
  const Value standard =
      scale_by_factor(subtract(with_scalar(SHIFT_LEFT, x, 10), cast(mean, I32)),
                      inverse_root_factor(where(with_scalar(LESS, variance, 1), least, variance)));
  const Value y = shift_away(add(multiply(standard, cast(weights->value, I32)), bias), 10);
  return as_word(scale(y, weights->scale * 4096.0));
}

static Value gate_sum(const Cell *cell, Value sums, int gate, Value state) {
  const Lstm *lstm = cell->lstm;
  const Tensor *peephole = lstm->peepholes[gate];
  Value x = gate_part(lstm, sums, gate);
  if (peephole) {
    const float factor =
        (float)(ldexp((double)quantized(lstm->op, peephole)->scale, cell->cell_power) /
                cell->gate_scales[gate]);
    x = as_word(add(x, scale(multiply(state, cast(peephole->value, I32)), factor)));
  }
  return lstm->norms[gate] ? normalized(lstm->op, x, lstm->norms[gate], lstm->biases[gate]->value)
                           : x;
}

/* The gates that are known before the new state, in one pass of the long curve. */
static void open_gates(const Cell *cell, Value sums, Value state, Value gates[4]) {
  const Lstm *lstm = cell->lstm;
  const int first = lstm->first_gate, end = lstm->peepholes[OUTPUT_GATE] ? OUTPUT_GATE : 4;
  ValueList parts = {0};
  for (int gate = first; gate < end; gate++) {
    gates[gate] = gate_sum(cell, sums, gate, state);
    PUSH(lstm->op->r->c, parts, curve_argument(gates[gate], 3 + (gate == CELL_GATE)));
  }
  const Value curves = fixed_curve(stack(parts, 0), 4);
  for (int gate = first; gate < end; gate++)
    gates[gate] = (gate == CELL_GATE ? tanh_from_curve : logistic_from_curve)(
        gates[gate], remove_axes(slice(curves, 0, gate - first, 1, 1), 1));
  if (first != INPUT_GATE)
    gates[INPUT_GATE] = subtract(scalar_like(state, INT16_MAX), gates[FORGET_GATE]);
}

static Value clipped(Value x, float clip, float scale, Element element) {
  const double most = fminf(truncf(clip / scale), (float)element_max(element));
  return most > 0 ? clamp(x, -most, most) : x;
}

static Value projected(const Cell *cell, Value hidden) {
  const Lstm *lstm = cell->lstm;
  const Op *op = lstm->op;
  const Value weights = lstm->projection->value;

  const Value offset =
      with_scalar(MULTIPLY, reduce(SUM, cast(weights, I32), 2, false), (double)cell->hidden->zero);
  const Value sums = dense(
      hidden, weights, lstm->projection_bias ? add(offset, lstm->projection_bias->value) : offset);
  const Multiplier by = multiplier_of(op->r, quantized(op, lstm->projection)->scale *
                                                 cell->hidden->scale / lstm->output_state->scale);
  return clipped(scale_channels(sums, &by, 1, 0, lstm->output_state->zero, I8),
                 lstm->projection_clip, quantized(op, out(op))->scale, I8);
}

static ValueList byte_step(void *context, ValueList arguments) {
  const Cell *cell = context;
  const Lstm *lstm = cell->lstm;
  const Value recurrent = gate_products(cell, lstm->output_state, arguments.items[0],
                                        lstm->recurrent_weights, NULL, I32);
  const Value sums = as_word(add(recurrent, cast(arguments.items[2], I32)));
  const Value old = cast(arguments.items[1], I32);
  Value gates[4] = {0};
  open_gates(cell, sums, old, gates);
  const Value fresh = multiply(gates[INPUT_GATE], gates[CELL_GATE]);
  const Value sum = add(shift_away(multiply(gates[FORGET_GATE], old), 15),
                        shift_away(fresh, 30 + cell->cell_power));
  const Value state = clipped(as_word(sum), lstm->cell_clip, lstm->cell_state->scale, I16);
  if (!gates[OUTPUT_GATE])
    gates[OUTPUT_GATE] = fixed_logistic(gate_sum(cell, sums, OUTPUT_GATE, state), 3);
  const Value passed = multiply(gates[OUTPUT_GATE], fixed_tanh(state, 15 + cell->cell_power));
  const Multiplier by = multiplier_of(lstm->op->r, (float)(0x1p-30 / cell->hidden->scale));
  /* Before a projection, LiteRT takes the zero point with the opposite sign. */
  const int64_t zero = lstm->projection ? -cell->hidden->zero : cell->hidden->zero;
  const Value hidden = cast_saturating(
      with_scalar(ADD, scale_channels(passed, &by, 1, 0, 0, I32), (double)zero), I8);
  const Value output = lstm->projection ? projected(cell, hidden) : hidden;
  return lasting_list(lstm->op, VALUE_LIST(output, cast(state, I16), output));
}

/* With i16 inputs, which only TFLite Micro runs. So this follows that. */
static ValueList word_step(void *context, ValueList arguments) {
  const Cell *cell = context;
  const Lstm *lstm = cell->lstm;
  const Value recurrent = gate_products(cell, lstm->output_state, arguments.items[0],
                                        lstm->recurrent_weights, NULL, I16);
  const Value sums = as_word(add(cast(recurrent, I32), cast(arguments.items[2], I32)));
  Value gates[4];
  for (int gate = 0; gate < 4; gate++)
    gates[gate] =
        tabled_sigmoid(with_scalar(MULTIPLY, gate_part(lstm, sums, gate), 3), gate == CELL_GATE);
  const Value kept = scale(multiply(gates[FORGET_GATE], cast(arguments.items[1], I32)), 0x1p-15);
  const Value fresh =
      scale(multiply(gates[INPUT_GATE], gates[CELL_GATE]), 0x1p-30 / lstm->cell_state->scale);
  const Value state = clipped(as_word(add(as_word(kept), as_word(fresh))), lstm->cell_clip,
                              lstm->cell_state->scale, I16);
  const Value argument =
      with_scalar(SHIFT_RIGHT_ROUND, with_scalar(MULTIPLY, state, 3 << (15 + cell->cell_power)), 3);
  const Value passed = multiply(gates[OUTPUT_GATE], tabled_sigmoid(argument, true));
  const Value output = to_output(lstm->op, scale(passed, 0x1p-30 / lstm->output_state->scale));
  return lasting_list(lstm->op, VALUE_LIST(output, cast(state, I16), output));
}

static void find_inner_scales(Cell *cell) {
  const Lstm *lstm = cell->lstm;
  const Op *op = lstm->op;
  const Vector inner = vector_field(op->table, OPERATOR_INTERMEDIATES, I32);
  expect(op->r, inner.count == 5,
         "with i8, only the form with five intermediate tensors is implemented");
  cell->hidden = quantized(op, tensor_at(op->frame, integer_at(inner, 4)));
  for (int gate = lstm->first_gate; gate < 4 && lstm->norms[gate]; gate++)
    cell->gate_scales[gate] = quantized(op, tensor_at(op->frame, integer_at(inner, gate)))->scale;
}

Value integer_lstm(const Lstm *lstm, Value sequence) {
  const Op *op = lstm->op;
  expect(op->r, !lstm->is_diagonal && lstm->cell_state->element == I16,
         "in integers, it needs an i16 state and whole recurrent matrices");
  const double power = log2((double)quantized(op, lstm->cell_state)->scale);
  Cell cell = {lstm, {0x1p-12F, 0x1p-12F, 0x1p-12F, 0x1p-12F}, NULL, (int)lround(power)};
  expect(op->r, fabs(power - cell.cell_power) < 1e-3 && power > -15.5 && power < -8.5,
         "its state's scale must be a power of two from 2^-15 to 2^-9");
  const bool is_wide = sequence->element == I16;
  if (is_wide)
    expect(op->r,
           lstm->first_gate == INPUT_GATE && !lstm->peepholes[OUTPUT_GATE] &&
               !lstm->norms[OUTPUT_GATE] && !lstm->projection,
           "with i16, it needs all four gates, and no peepholes, normalization or projection");
  else
    find_inner_scales(&cell);
  const Value products =
      gate_products(&cell, in(op, 0), sequence, lstm->input_weights, gate_biases(lstm), I16);
  return run_lstm(lstm, products, is_wide ? word_step : byte_step, &cell);
}
