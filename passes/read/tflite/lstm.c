/* The LSTM operators, and their cell in floats. */
#include "read/tflite/recurrent.h"

/* From the layer's first weights. */
enum { RECURRENT = 4, PEEPHOLES = 8, BIASES = 11, PROJECTION = 15, LAYER_INPUTS = 17 };

static Tensors gate_inputs(const Lstm *lstm, size_t first) {
  Tensors tensors = {0};
  for (size_t gate = (size_t)lstm->first_gate; gate < 4; gate++)
    PUSH(lstm->op->r->c, tensors, in(lstm->op, first + gate));
  return tensors;
}

/* `norms` is 0 if there are none. */
static Lstm find_layer(Op *op, size_t first, size_t states, size_t norms) {
  Lstm lstm = {.op = op,
               .first_gate = optional_in(op, first) ? INPUT_GATE : FORGET_GATE,
               .projection = optional_in(op, first + PROJECTION),
               .projection_bias = optional_in(op, first + PROJECTION + 1),
               .output_state = in(op, states),
               .cell_state = in(op, states + 1),
               .activation = fused_activation(op),
               .cell_clip = float_option(op, "cell_clip"),
               .projection_clip = float_option(op, "proj_clip"),
               .asymmetric = option(op, "asymmetric_quantize_inputs")};
  expect(op->r, lstm.cell_clip >= 0 && lstm.projection_clip >= 0, "a clip cannot be negative");
  expect(op->r, lstm.activation != NO_ACTIVATION,
         "it has no activation, and LiteRT then gives leftover values; use TANH or a RELU");
  lstm.input_weights = gate_inputs(&lstm, first);
  lstm.recurrent_weights = gate_inputs(&lstm, first + RECURRENT);
  for (size_t gate = (size_t)lstm.first_gate; gate < 4; gate++) {
    lstm.biases[gate] = in(op, first + BIASES + gate);
    if (norms && optional_in(op, norms + FORGET_GATE))
      lstm.norms[gate] = in(op, norms + gate);
    if (gate != CELL_GATE && optional_in(op, first + PEEPHOLES + 2))
      lstm.peepholes[gate] = in(op, first + PEEPHOLES + gate - (gate > CELL_GATE));
  }
  return lstm;
}

Value gate_biases(const Lstm *lstm) {
  ValueList parts = {0};
  for (int gate = lstm->first_gate; gate < 4; gate++)
    PUSH(lstm->op->r->c, parts, lstm->biases[gate]->value);
  return lstm->norms[FORGET_GATE] ? NULL : concat(parts, 0);
}

Value gate_part(const Lstm *lstm, Value sums, int gate) {
  const int64_t cells = dim(sums, -1) / (4 - lstm->first_gate);
  return slice(sums, -1, (gate - lstm->first_gate) * cells, cells, 1);
}

Value run_lstm(const Lstm *lstm, Value products, Body step, void *context) {
  const ValueList states = VALUE_LIST(state_of(lstm->op, lstm->output_state, dim(products, 1)),
                                      state_of(lstm->op, lstm->cell_state, dim(products, 1)));
  const ValueList results = scan(lstm->op->r, dim(products, 0), lstm->backwards, states,
                                 VALUE_LIST(products), step, context);
  keep_state(lstm->output_state, results.items[0]);
  keep_state(lstm->cell_state, results.items[1]);
  return results.items[2];
}

static Value activate(const void *context, LstmPart part, Value x) {
  const Lstm *lstm = context;
  if (part != CELL_OUTPUT && lstm->norms[part])
    x = add(multiply(standardize(x, 2, 1e-8).normalized, lstm->norms[part]->value),
            lstm->biases[part]->value);
  return part == CELL_GATE || part == CELL_OUTPUT ? apply_activation(lstm->op, lstm->activation, x)
                                                  : unary(SIGMOID, x);
}

static Value recurrent_products(const Lstm *lstm, Value output) {
  if (!lstm->is_diagonal)
    return float_dense(lstm->op, output, lstm->recurrent_weights, NULL, lstm->asymmetric);
  ValueList parts = {0};
  for (size_t i = 0; i < lstm->recurrent_weights.count; i++)
    PUSH(lstm->op->r->c, parts, multiply(output, lstm->recurrent_weights.items[i]->value));
  return concat(parts, -1);
}

static ValueList float_step(void *context, ValueList arguments) {
  Lstm *lstm = context;
  const Op *op = lstm->op;
  const Value all = add(recurrent_products(lstm, arguments.items[0]), arguments.items[2]);
  LstmCell cell = {.cell_clip = lstm->cell_clip, .activate = activate, .context = lstm};
  Value sums[4] = {0}, state = arguments.items[1];
  for (int gate = lstm->first_gate; gate < 4; gate++) {
    sums[gate] = gate_part(lstm, all, gate);
    if (lstm->peepholes[gate])
      cell.peepholes[gate] = real_weights(op, lstm->peepholes[gate]);
  }
  Value output = lstm_step(&cell, sums, &state);
  if (lstm->projection) {
    output =
        float_dense(op, output, (Tensors){&lstm->projection, 1, 0},
                    lstm->projection_bias ? lstm->projection_bias->value : NULL, lstm->asymmetric);
    if (lstm->projection_clip > 0)
      output = clamp(output, -lstm->projection_clip, lstm->projection_clip);
  }
  return lasting_list(op, VALUE_LIST(output, state, output));
}

static Value run_layer(Lstm *lstm, Value x, Value extra) {
  if (!is_float(x))
    return integer_lstm(lstm, x);
  Value products =
      float_dense(lstm->op, x, lstm->input_weights, gate_biases(lstm), lstm->asymmetric);
  if (extra)
    products =
        add(products, float_dense(lstm->op, extra, lstm->extra_weights, NULL, lstm->asymmetric));
  return run_lstm(lstm, products, float_step, lstm);
}

Value read_lstm(Op *op) {
  expect(op->r, !option(op, "kernel_type"),
         "its kernel_type is BASIC; convert the model again with a current converter");
  Lstm lstm = find_layer(op, 1, 1 + LAYER_INPUTS, 3 + LAYER_INPUTS);
  return remove_axes(run_layer(&lstm, insert_axis(ranked_value(op, 0, 2), 0), NULL), 1);
}

Value read_sequence_lstm(Op *op) {
  Lstm lstm = find_layer(op, 1, 1 + LAYER_INPUTS, 3 + LAYER_INPUTS);
  lstm.is_diagonal = option(op, "diagonal_recurrent_tensors");
  const bool time_major = option(op, "time_major");
  return like_input(run_layer(&lstm, time_first(op, 0, time_major), NULL), time_major);
}

/* A second input without weights of its own is the backward layer's input. */
Value read_bidirectional_lstm(Op *op) {
  enum { STATES = 1 + 2 * LAYER_INPUTS, EXTRA = STATES + 4, EXTRA_WEIGHTS = EXTRA + 1 };
  const bool time_major = option(op, "time_major");
  const bool is_added = optional_in(op, EXTRA_WEIGHTS + FORGET_GATE);
  Value results[2];
  for (size_t side = 0; side < 2; side++) {
    Lstm lstm = find_layer(op, 1 + side * LAYER_INPUTS, STATES + 2 * side, 0);
    lstm.backwards = side;
    if (is_added)
      lstm.extra_weights = gate_inputs(&lstm, EXTRA_WEIGHTS + 4 * side);
    const bool is_linked = side && !is_added && optional_in(op, EXTRA);
    results[side] = run_layer(&lstm, time_first(op, is_linked ? EXTRA : 0, time_major),
                              is_added ? time_first(op, EXTRA, time_major) : NULL);
  }
  return give_both(op, results[0], results[1], time_major);
}
