/* What the recurrent operators share. */
#ifndef MLGO_READ_TFLITE_RECURRENT_H
#define MLGO_READ_TFLITE_RECURRENT_H

#include "read/tflite/tflite.h"

/* An input as [time][batch][features], and a result from that back to how the input was. */
Value time_first(const Op *op, size_t index, bool time_major);
Value like_input(Value sequence, bool time_major);
/* A variable input's value as [batch][size], and its next one. */
Value state_of(const Op *op, const Tensor *state, int64_t batch);
void keep_state(const Tensor *state, Value value);
/* The results of a bidirectional operator. */
Value give_both(Op *op, Value forwards, Value backwards, bool time_major);

typedef struct {
  Op *op;
  Tensors input_weights, recurrent_weights, extra_weights; /* of the gates that it has */
  int first_gate; /* FORGET_GATE if the input gate is one less that */
  const Tensor *peepholes[4], *biases[4], *norms[4];
  Tensor *projection;
  const Tensor *projection_bias, *output_state, *cell_state;
  Activation activation;
  float cell_clip, projection_clip;
  bool asymmetric, is_diagonal, backwards;
} Lstm;

/* The biases side by side, or NULL if they are added after a normalization. */
Value gate_biases(const Lstm *lstm);
Value gate_part(const Lstm *lstm, Value sums, int gate);
/* Runs `step` from the layer's two states, on each row of `products`, and keeps the last ones. */
Value run_lstm(const Lstm *lstm, Value products, Body step, void *context);
Value integer_lstm(const Lstm *lstm, Value sequence);

#endif
