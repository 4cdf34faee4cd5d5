/* RNN, GRU and LSTM. The input's products for all steps are one layer, ahead of the loop. */
#include "read/onnx/layers/layers.h"

#include <math.h>
#include <strings.h>

typedef enum { PLAIN_CELL, GRU_CELL, LSTM_CELL, QUANTIZED_LSTM_CELL } CellKind;
enum { X, W, R, B, LENGTHS, INITIAL_H, INITIAL_C, PEEPHOLES, W_SCALE, W_ZERO, R_SCALE, R_ZERO };

typedef enum {
  SIGMOID_GATE,
  TANH_GATE,
  RELU_GATE,
  SOFTSIGN,
  SOFTPLUS_GATE,
  LEAKY_RELU, /* from here on they take an alpha */
  THRESHOLDED_RELU,
  ELU,
  AFFINE, /* and from here on a beta */
  SCALED_TANH,
  HARD_SIGMOID,
} Function;

typedef struct {
  Function function;
  double alpha, beta;
} Activation;

static const struct {
  const char *name;
  double alpha, beta;
} functions[] = {
    {"Sigmoid", 0, 0},
    {"Tanh", 0, 0},
    {"Relu", 0, 0},
    {"Softsign", 0, 0},
    {"Softplus", 0, 0},
    {"LeakyRelu", 0.01, 0},
    {"ThresholdedRelu", 1, 0},
    {"Elu", 1, 0},
    {"Affine", 1, 0},
    {"ScaledTanh", 1, 1},
    {"HardSigmoid", 0.2, 0.5},
};

static const struct {
  int gates, states, activations;
  Function defaults[3];
} cells[] = {[PLAIN_CELL] = {1, 1, 1, {TANH_GATE}},
             [GRU_CELL] = {3, 1, 2, {SIGMOID_GATE, TANH_GATE}},
             [LSTM_CELL] = {4, 2, 3, {SIGMOID_GATE, TANH_GATE, TANH_GATE}}};

/* One direction of a layer. */
typedef struct {
  CellKind kind;
  const Activation *activations;
  double clip;
  bool resets_after_product, couples_gates;
  Factor recurrence;     /* [gates * width][width] */
  Value recurrence_bias; /* unless it went into the input's bias */
  Value peepholes;
} Cell;

static Value activate(Activation a, Value x) {
  switch (a.function) {
  case SIGMOID_GATE:
    return unary(SIGMOID, x);
  case TANH_GATE:
    return unary(TANH, x);
  case RELU_GATE:
    return unary(RELU, x);
  case SOFTSIGN:
    return divide(x, with_scalar(ADD, unary(ABS, x), 1));
  case SOFTPLUS_GATE:
    return unary(SOFTPLUS, x);
  case LEAKY_RELU:
    return with_scalar(PRELU, x, a.alpha);
  case THRESHOLDED_RELU:
    return where(with_scalar(GREATER, x, a.alpha), x, scalar_like(x, 0));
  case ELU:
    return elu(x, a.alpha);
  case SCALED_TANH:
    return scaled(unary(TANH, scaled(x, a.beta)), a.alpha);
  case AFFINE:
  case HARD_SIGMOID:
    break;
  }
  Value line = with_scalar(ADD, scaled(x, a.alpha), a.beta);
  return a.function == AFFINE ? line : clamp(line, 0, 1);
}

static Function function_named(Reader *r, const char *name) {
  for (size_t i = 0; i < COUNT_OF(functions); i++)
    if (!strcasecmp(name, functions[i].name))
      return (Function)i;
  refuse(r, "ONNX has no activation called '%s'", name);
}

/* The alphas and betas go, in order, to the functions that take one. */
static const Activation *read_activations(OnnxNode *n, CellKind kind, int directions) {
  Strings names = strings_attribute(n, "activations");
  Numbers alphas = floats_attribute(n, "activation_alpha");
  Numbers betas = floats_attribute(n, "activation_beta");
  size_t each = (size_t)cells[kind].activations, count = each * (size_t)directions;
  /* RNN's default, which some exporters write out, has two whatever the direction. */
  expect(n->r, !names.count || names.count == count || (kind == PLAIN_CELL && names.count == 2),
         "it has %zu activations, and should have %zu", names.count, count);
  Activation *list = NEW(n->r->c, Activation, count);
  for (size_t i = 0, alpha = 0, beta = 0; i < count; i++) {
    Function f =
        names.count ? function_named(n->r, names.items[i]) : cells[kind].defaults[i % each];
    list[i] = (Activation){f, functions[f].alpha, functions[f].beta};
    if (f >= LEAKY_RELU && alpha < alphas.count)
      list[i].alpha = alphas.items[alpha++];
    if (f >= AFFINE && beta < betas.count)
      list[i].beta = betas.items[beta++];
  }
  return list;
}

static Value gate(const Cell *cell, int activation, Value sum) {
  return activate(cell->activations[activation],
                  isinf(cell->clip) ? sum : clamp(sum, -cell->clip, cell->clip));
}

static Value project(Value x, Factor weights, Value bias) {
  if (!weights.scale)
    return dense(x, weights.values, bias);
  Operands product = {quantize_dynamically(x), weights, .float_bias = bias};
  Value sums =
      dense(with_zero_of(product.x, product.x.values), with_zero_of(weights, weights.values), NULL);
  return finish_product(&product, sums, -1);
}

static Value gru_step(const Cell *cell, Value input, Value h) {
  enum { UPDATE, RESET, CANDIDATE };
  int64_t width = dim(h, 1);
  Value weights = cell->recurrence.values;
  int64_t early = cell->resets_after_product ? 3 : 2;
  const Value *x = equal_parts(input, 1, 3).items;
  const Value *sums =
      equal_parts(dense(h, slice(weights, 0, 0, early * width, 1), cell->recurrence_bias), 1, early)
          .items;
  Value update = gate(cell, 0, add(x[UPDATE], sums[UPDATE]));
  Value reset = gate(cell, 0, add(x[RESET], sums[RESET]));
  Value recalled = cell->resets_after_product
                       ? multiply(reset, sums[CANDIDATE])
                       : dense(multiply(reset, h), slice(weights, 0, 2 * width, width, 1), NULL);
  Value candidate = gate(cell, 1, add(x[CANDIDATE], recalled));
  return add(multiply(subtract(scalar_like(h, 1), update), candidate), multiply(update, h));
}

static Value activate_lstm(const void *context, LstmPart part, Value x) {
  const Cell *cell = context;
  if (part == CELL_OUTPUT)
    return activate(cell->activations[2], x);
  return gate(cell, part == CELL_GATE, x);
}

/* ONNX's order is input, output, forget, cell. */
static Value onnx_lstm_step(const Cell *cell, Value sums, Value *state) {
  const Value *parts = equal_parts(sums, 1, 4).items;
  LstmCell lstm = {.activate = activate_lstm, .context = cell};
  if (cell->peepholes) {
    const Value *peepholes = equal_parts(cell->peepholes, 0, 3).items;
    lstm.peepholes[INPUT_GATE] = peepholes[0];
    lstm.peepholes[OUTPUT_GATE] = peepholes[1];
    lstm.peepholes[FORGET_GATE] = peepholes[2];
  }
  Value gates[] = {[INPUT_GATE] = parts[0],
                   [OUTPUT_GATE] = parts[1],
                   [FORGET_GATE] = cell->couples_gates ? NULL : parts[2],
                   [CELL_GATE] = parts[3]};
  return lstm_step(&lstm, gates, state);
}

/* Takes the states, the input's products and perhaps which sequences have not ended. */
static ValueList step(void *context, ValueList arguments) {
  const Cell *cell = context;
  size_t states = (size_t)cells[cell->kind].states;
  Value input = arguments.items[states], h = arguments.items[0];
  Value active = arguments.count > states + 1 ? arguments.items[states + 1] : NULL;
  Value next[] = {NULL, arguments.items[states - 1]};
  if (cell->kind == GRU_CELL) {
    next[0] = gru_step(cell, input, h);
  } else {
    Value sums = add(input, project(h, cell->recurrence, NULL));
    next[0] = cell->kind == LSTM_CELL ? onnx_lstm_step(cell, sums, &next[1]) : gate(cell, 0, sums);
  }
  ValueList results = {0};
  for (size_t i = 0; i < states; i++)
    PUSH(h->r->c, results, active ? where(active, next[i], arguments.items[i]) : next[i]);
  PUSH(h->r->c, results, active ? where(active, next[0], scalar_like(h, 0)) : next[0]);
  return results;
}

typedef struct {
  OnnxNode *n;
  CellKind kind;
  bool is_quantized, batch_first;
  int directions;
  int64_t width;
  Value x;      /* [steps][batch][inputs] */
  Value active; /* [steps][batch][1], or NULL if every sequence takes every step */
} Layer;

/* One direction's share of an input, if the model has that input. */
static Value share_of(const Layer *layer, int input, const char *what, Shape shape, int direction) {
  Value all = optional_input(layer->n, input);
  if (!all)
    return NULL;
  if (layer->batch_first && (input == INITIAL_H || input == INITIAL_C))
    all = move_axis(all, 1, 0);
  Shape whole = SHAPE(layer->directions);
  append_sizes(all->r->c, &whole, &shape, 0, shape.rank);
  expect_shape(all, what, whole);
  return element_at(all, 0, direction);
}

static Factor read_weights(const Layer *layer, int input, int64_t inputs, int direction) {
  OnnxNode *n = layer->n;
  const char *what = input == W ? "W" : "R";
  int64_t outputs = cells[layer->kind].gates * layer->width;
  onnx_input(n, input);
  if (!layer->is_quantized)
    return (Factor){.values = share_of(layer, input, what, SHAPE(outputs, inputs), direction)};
  Value scale = onnx_input(n, input == W ? W_SCALE : R_SCALE);
  Value zero = onnx_input(n, input == W ? W_ZERO : R_ZERO);
  Value values = share_of(layer, input, what, SHAPE(inputs, outputs), direction);
  return quantized_factor(move_axis(values, 1, 0), element_at(scale, 0, direction),
                          element_at(zero, 0, direction));
}

/* The last states, and then the output of every step. */
static ValueList run_direction(const Layer *layer, Cell cell, int direction, bool backwards) {
  Reader *r = layer->n->r;
  int64_t width = layer->width, sums = cells[cell.kind].gates * width;
  Value bias = share_of(layer, B, "B", SHAPE(2 * sums), direction);
  if (bias) {
    const Value *halves = equal_parts(bias, 0, 2).items;
    bias = cell.resets_after_product ? halves[0] : add(halves[0], halves[1]);
    cell.recurrence_bias = cell.resets_after_product ? halves[1] : NULL;
  }
  cell.recurrence = read_weights(layer, R, width, direction);
  if (cell.kind == LSTM_CELL)
    cell.peepholes = share_of(layer, PEEPHOLES, "P", SHAPE(3 * width), direction);

  ValueList states = {0}, sequences = {0};
  Shape state_shape = SHAPE(dim(layer->x, 1), width);
  for (int i = 0; i < cells[cell.kind].states; i++) {
    Value state = share_of(layer, INITIAL_H + i, "an initial state", state_shape, direction);
    PUSH(r->c, states, state ? state : filled(r, layer->x->element, state_shape, 0));
  }
  Value products = project(layer->x, read_weights(layer, W, dim(layer->x, 2), direction), bias);
  PUSH(r->c, sequences, products);
  if (layer->active)
    PUSH(r->c, sequences, layer->active);
  ValueList results = scan(r, dim(layer->x, 0), backwards, states, sequences, step, &cell);

  /* A sequence of no steps ends in zeros, whatever it started from. */
  for (size_t i = 0; layer->active && i < states.count; i++)
    results.items[i] =
        where(element_at(layer->active, 0, 0), results.items[i], scalar_like(layer->x, 0));
  return results;
}

static Value active_steps(Value x, Value lengths) {
  if (!lengths || !dim(x, 0))
    return NULL;
  expect_shape(lengths, "its sequence lengths", SHAPE(dim(x, 1)));
  Value active =
      binary(LESS, iota(x->r, lengths->element, dim(x, 0), 0, 3), along_axis(lengths, 1, 3));
  bool always =
      active->is_constant && integer_of(reduce(ALL, active, all_axes(active), false), "a length");
  return always ? NULL : active;
}

static void read_recurrent(OnnxNode *n) {
  enum { FORWARD, REVERSE, BOTH };
  int way = choice_attribute(n, "direction", CHOICES("forward", "reverse", "bidirectional"));
  Layer layer = {n, .is_quantized = n->row->variant == QUANTIZED_LSTM_CELL,
                 .batch_first = flag_attribute(n, "layout", false),
                 .directions = way == BOTH ? 2 : 1, .x = onnx_input(n, X)};
  layer.kind = layer.is_quantized ? LSTM_CELL : (CellKind)n->row->variant;
  layer.width = dim(onnx_input(n, R), layer.is_quantized ? 1 : 2);
  expect(n->r, int_attribute(n, "hidden_size", layer.width) == layer.width,
         "`hidden_size` is not the size of R");
  expect_rank(layer.x, "its input", 3);
  if (layer.batch_first)
    layer.x = move_axis(layer.x, 1, 0);
  layer.active = active_steps(layer.x, optional_input(n, LENGTHS));

  Cell cell = {
      .kind = layer.kind,
      .activations = read_activations(n, layer.kind, layer.directions),
      .clip = float_attribute(n, "clip", INFINITY),
      .resets_after_product = layer.kind == GRU_CELL && int_attribute(n, "linear_before_reset", 0),
      .couples_gates = layer.kind == LSTM_CELL && flag_attribute(n, "input_forget", false)};
  expect(n->r, cell.clip > 0, "`clip` must be positive");
  int states = cells[layer.kind].states;
  ValueList *results = NEW(n->r->c, ValueList, states + 1);
  for (int d = 0; d < layer.directions; d++, cell.activations += cells[layer.kind].activations) {
    ValueList own = run_direction(&layer, cell, d, way == REVERSE || d == 1);
    for (int i = 0; i <= states; i++)
      PUSH(n->r->c, results[i], own.items[i]);
  }
  Value y = stack(results[states], 1);
  onnx_output(n, 0, layer.batch_first ? move_axis(y, 2, 0) : y);
  for (int i = 0; i < states; i++)
    onnx_output(n, 1 + i, stack(results[i], layer.batch_first));
}

const OnnxOperator onnx_recurrent[] = {
    {"GRU", 7, read_recurrent, GRU_CELL, IN_F32},
    {"LSTM", 7, read_recurrent, LSTM_CELL, IN_F32},
    {"RNN", 7, read_recurrent, PLAIN_CELL, IN_F32},
    {"com.microsoft.DynamicQuantizeLSTM", 1, read_recurrent, QUANTIZED_LSTM_CELL, 0},
    {0},
};
