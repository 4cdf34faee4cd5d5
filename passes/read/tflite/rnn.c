/* RNN in its three forms, SVDF, and what they share with the LSTMs. */
#include "read/tflite/fixed_point.h"
#include "read/tflite/recurrent.h"

Value time_first(const Op *op, size_t index, bool time_major) {
  return move_axis(ranked_value(op, index, 3), !time_major, 0);
}

Value like_input(Value sequence, bool time_major) {
  return move_axis(sequence, 0, !time_major);
}

Value state_of(const Op *op, const Tensor *state, int64_t batch) {
  expect(op->r, state->variable, "its state '%s' is not a variable", state->name);
  expect(op->r, rank_of(state->value) < 2 || dim(state->value, 0) == batch,
         "its state '%s' is for a batch of %" PRId64 ", not %" PRId64, state->name,
         dim(state->value, 0), batch);
  return reshape(state->value, SHAPE(batch, -1));
}

void keep_state(const Tensor *state, Value value) {
  write_variable(state->variable, cast(reshape(value, state->value->shape), state->element));
}

Value give_both(Op *op, Value forwards, Value backwards, bool time_major) {
  const ValueList both =
      VALUE_LIST(like_input(forwards, time_major), like_input(backwards, time_major));
  return option(op, "merge_outputs") ? concat(both, -1) : give(op, both);
}

typedef struct {
  const Op *op;
  size_t first; /* the input weights; then come the recurrent ones, the bias and the state */
  Activation activation;
  bool asymmetric;
} Rnn;

static Value product(const Op *op, Value x, size_t weights, Value bias, bool asymmetric) {
  return float_dense(op, x, (Tensors){(Tensor *[]){in(op, weights)}, 1, 0}, bias, asymmetric);
}

static ValueList step(void *context, ValueList arguments) {
  const Rnn *rnn = context;
  const Value recurrent =
      product(rnn->op, arguments.items[0], rnn->first + 1, NULL, rnn->asymmetric);
  const Value y = apply_activation(rnn->op, rnn->activation, add(recurrent, arguments.items[1]));
  return lasting_list(rnn->op, VALUE_LIST(y, y));
}

/* `extra` is added to the input's products, if it is there. */
static Value run_rnn(Op *op, size_t first, Value x, Value extra, bool backwards) {
  Rnn rnn = {op, first, fused_activation(op), option(op, "asymmetric_quantize_inputs")};
  const Tensor *state = in(op, first + 3);
  const Value products = product(op, x, first, value_in(op, first + 2), rnn.asymmetric);
  const ValueList results =
      scan(op->r, dim(x, 0), backwards, VALUE_LIST(state_of(op, state, dim(x, 1))),
           VALUE_LIST(extra ? add(products, extra) : products), step, &rnn);
  keep_state(state, results.items[0]);
  return results.items[1];
}

Value read_rnn(Op *op) {
  return remove_axes(run_rnn(op, 1, insert_axis(ranked_value(op, 0, 2), 0), NULL, false), 1);
}

Value read_sequence_rnn(Op *op) {
  const bool time_major = option(op, "time_major");
  return like_input(run_rnn(op, 1, time_first(op, 0, time_major), NULL, false), time_major);
}

Value read_bidirectional_rnn(Op *op) {
  enum { EXTRA = 9, EXTRA_WEIGHTS };
  const bool time_major = option(op, "time_major"), is_added = optional_in(op, EXTRA_WEIGHTS);
  Value results[2];
  for (size_t side = 0; side < 2; side++) {
    const bool is_linked = side && !is_added && optional_in(op, EXTRA);
    const Value extra = is_added
                            ? product(op, time_first(op, EXTRA, time_major), EXTRA_WEIGHTS + side,
                                      NULL, option(op, "asymmetric_quantize_inputs"))
                            : NULL;
    results[side] =
        run_rnn(op, 1 + 4 * side, time_first(op, is_linked ? EXTRA : 0, time_major), extra, side);
  }
  return give_both(op, results[0], results[1], time_major);
}

/* Each filter remembers its last few results, and weighs them. A unit sums `rank` filters. */
Value read_svdf(Op *op) {
  const Tensor *x = in(op, 0), *features = in(op, 1), *times = in(op, 2), *y = out(op);
  Tensor state = *in(op, 4);
  const int64_t batch = dim(ranked_value(op, 0, 2), 0), rank = option(op, "rank");
  const int64_t filters = dim(ranked_value(op, 2, 2), 0), memory = dim(times->value, 1);
  const bool asymmetric = option(op, "asymmetric_quantize_inputs");
  const Activation activation = fused_activation(op);
  expect(op->r, rank > 0 && filters % rank == 0 && memory > 0, "its rank does not fit its weights");
  Value newest;
  if (is_float(x->value)) {
    newest = product(op, x->value, 1, NULL, asymmetric);
  } else {
    const Multiplier by =
        multiplier_of(op->r, quantized(op, x)->scale * quantized(op, features)->scale /
                                 quantized(op, &state)->scale);
    newest = scale_channels(dense(integer_operand(op, x), features->value, NULL), &by, 1, 0,
                            state.zero, state.element);
  }
  const Value old = reshape(state_of(op, &state, batch), SHAPE(batch, filters, memory));
  state.value = concat(VALUE_LIST(slice(old, 2, 1, memory - 1, 1), insert_axis(newest, 2)), 2);
  keep_state(in(op, 4), state.value);

  const Value weighed = is_float(x->value) ? multiply(state.value, real_weights(op, times))
                                           : multiply(centered(&state), cast(times->value, I32));
  Value sums = reduce(SUM, reshape(weighed, SHAPE(batch, filters / rank, rank * memory)), 4, false);
  if (optional_in(op, 3))
    sums = add(sums, value_in(op, 3));
  if (is_float(sums))
    return apply_activation(op, activation, sums);
  /* In integers LiteRT applies no activation: the output's range stands for a ReLU. */
  return to_output(
      op, scale(sums, state.scale * quantized(op, times)->scale / quantized(op, y)->scale));
}
