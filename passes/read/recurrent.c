/* The cell of an LSTM. */
#include "read/tosa.h"

static Value gate(const LstmCell *cell, const Value *sums, LstmPart part, Value state) {
  const Value peephole = cell->peepholes[part];
  if (!sums[part])
    return NULL;
  return cell->activate(cell->context, part,
                        peephole ? add(sums[part], multiply(state, peephole)) : sums[part]);
}

static Value complement(Value x) {
  return subtract(scalar_like(x, 1), x);
}

Value lstm_step(const LstmCell *cell, const Value sums[4], Value *state) {
  const Value input = gate(cell, sums, INPUT_GATE, *state);
  const Value forget = gate(cell, sums, FORGET_GATE, *state);
  const Value candidate = gate(cell, sums, CELL_GATE, *state);
  expect((*state)->r, input || forget, "it has neither an input gate nor a forget gate");
  const Value kept = multiply(forget ? forget : complement(input), *state);
  *state = add(kept, multiply(input ? input : complement(forget), candidate));
  if (cell->cell_clip > 0)
    *state = clamp(*state, -cell->cell_clip, cell->cell_clip);
  const Value output = gate(cell, sums, OUTPUT_GATE, *state);
  return multiply(output, cell->activate(cell->context, CELL_OUTPUT, *state));
}
