/* Attention and its kin. */
#include "read/onnx/layers/layers.h"

#include <math.h>

/* From [batch][steps][heads * size] to [batch][heads][steps][size], and back. */
static Value split_heads(Value x, int64_t heads) {
  expect_rank(x, "an input", 3);
  expect(x->r, heads > 0 && dim(x, 2) % heads == 0,
         "a width of %" PRId64 " does not make %" PRId64 " heads", dim(x, 2), heads);
  return move_axis(reshape(x, SHAPE(dim(x, 0), dim(x, 1), heads, dim(x, 2) / heads)), 2, 1);
}

static Value join_heads(Value x) {
  return reshape(move_axis(x, 1, 2), SHAPE(dim(x, 0), dim(x, 2), dim(x, 1) * dim(x, 3)));
}

static Value read_heads(OnnxNode *n, int input, const char *count_name) {
  Value x = onnx_input(n, input);
  if (rank_of(x) != 4)
    return split_heads(x, required_int(n, count_name));
  skip_attribute(n, count_name);
  return x;
}

/* `a` may have several heads for each of `b`'s. */
static Value matmul_by_head(Value a, Value b) {
  int64_t heads = dim(b, 1);
  expect(a->r, heads > 0 && dim(a, 1) % heads == 0,
         "%" PRId64 " heads cannot share %" PRId64 " heads of keys", dim(a, 1), heads);
  Value grouped = reshape(a, SHAPE(dim(a, 0), heads, dim(a, 1) / heads * dim(a, 2), dim(a, 3)));
  return reshape(matmul(grouped, b), SHAPE(dim(a, 0), dim(a, 1), dim(a, 2), dim(b, 3)));
}

enum { QUERY, KEY, VALUE, MASK, PAST_KEY, PAST_VALUE, KEY_LENGTHS };

/* Adds to `bias`, which may be absent, 0 where a key is allowed and minus infinity elsewhere. */
static Value restrict_keys(Value bias, Value allowed) {
  Value zero = filled(allowed->r, F32, SCALAR_SHAPE, 0);
  return plus(where(allowed, zero, scalar_like(zero, -INFINITY)), bias);
}

static int64_t read_reach(OnnxNode *n, const char *name) {
  int64_t reach = int_attribute(n, name, -1);
  expect(n->r, reach >= -1, "`%s` cannot be %" PRId64, name, reach);
  return smaller(reach, INT32_MAX);
}

/* What is added to the scores, or NULL. */
static Value attention_bias(OnnxNode *n, int64_t queries, int64_t keys) {
  Value bias = optional_input(n, MASK), past = optional_input(n, PAST_KEY);
  Value lengths = optional_input(n, KEY_LENGTHS), key = iota(n->r, I32, keys, 3, 4);
  if (bias)
    bias = bias->element == I1 ? restrict_keys(NULL, bias) : cast(bias, F32);
  if (bias && dim(bias, -1) < keys) {
    int64_t before[MAX_RANK] = {0}, after[MAX_RANK] = {0};
    after[rank_of(bias) - 1] = keys - dim(bias, -1);
    bias = pad(bias, before, after, PAD_CONSTANT, scalar_like(bias, -INFINITY));
  }
  Value first_query = integer_scalar(n->r, I32, past ? dim(past, 2) : 0);
  if (lengths) {
    expect(n->r, !past, "it has both a past and the lengths of its keys");
    lengths = along_axis(cast_saturating(lengths, I32), 0, 4);
    first_query = with_scalar(SUBTRACT, lengths, (double)queries);
    bias = restrict_keys(bias, binary(LESS, key, lengths));
  }
  Value ahead = subtract(key, add(iota(n->r, I32, queries, 2, 4), first_query));
  int64_t left = read_reach(n, "left_window_size"), right = read_reach(n, "right_window_size");
  if (flag_attribute(n, "is_causal", false))
    right = 0;
  if (left >= 0)
    bias = restrict_keys(bias, with_scalar(GREATER_EQUAL, ahead, (double)-left));
  if (right >= 0)
    bias = restrict_keys(bias, with_scalar(LESS_EQUAL, ahead, (double)right));
  return bias;
}

static Value with_past(OnnxNode *n, int input, int past_input) {
  Value x = read_heads(n, input, "kv_num_heads"), past = optional_input(n, past_input);
  return past ? concat(VALUE_LIST(past, x), 2) : x;
}

static void read_attention(OnnxNode *n) {
  enum { PRODUCTS, CAPPED, BIASED, WEIGHTS, STAGES };
  Value q = read_heads(n, QUERY, "q_num_heads");
  Value k = with_past(n, KEY, PAST_KEY), v = with_past(n, VALUE, PAST_VALUE);
  double scale = float_attribute(n, "scale", 1 / sqrt((double)dim(q, 3)));
  double cap = float_attribute(n, "softcap", 0);
  int64_t shown = int_attribute(n, "qk_matmul_output_mode", PRODUCTS);
  expect(n->r, shown >= 0 && shown < STAGES, "`qk_matmul_output_mode` cannot be %" PRId64, shown);
  read_precision(n, "softmax_precision");

  Value bias = attention_bias(n, dim(q, 2), dim(k, 2)), stages[STAGES];
  Value scores = stages[PRODUCTS] = matmul_by_head(scaled(q, scale), move_axis(k, 3, 2));
  if (cap > 0)
    scores = scaled(unary(TANH, with_scalar(DIVIDE, scores, cap)), cap);
  stages[CAPPED] = scores;
  stages[BIASED] = plus(scores, bias);
  expect_shape(stages[BIASED], "its masked scores", scores->shape);
  stages[WEIGHTS] = softmax(stages[BIASED], 3);
  if (bias) {
    Value sees_nothing = with_scalar(
        EQUAL, reduce(LARGEST, bias, axes_from(bias, rank_of(bias) - 1), true), -INFINITY);
    stages[WEIGHTS] = where(sees_nothing, scalar_like(bias, 0), stages[WEIGHTS]);
  }
  Value y = matmul_by_head(stages[WEIGHTS], v);
  onnx_output(n, 0, rank_of(onnx_input(n, QUERY)) == 3 ? join_heads(y) : y);
  onnx_output(n, 1, k);
  onnx_output(n, 2, v);
  onnx_output(n, 3, stages[shown]);
}

static void read_rotary_embedding(OnnxNode *n) {
  Value x = read_heads(n, 0, "num_heads"), positions = optional_input(n, 3), turns[2];
  int64_t width = int_attribute(n, "rotary_embedding_dim", 0);
  bool interleaved = flag_attribute(n, "interleaved", false);
  if (!width)
    width = dim(x, 3);
  expect(n->r, width > 0 && width % 2 == 0 && width <= dim(x, 3),
         "it cannot rotate %" PRId64 " of a head's %" PRId64 " elements", width, dim(x, 3));
  for (int i = 0; i < 2; i++) {
    Value cache = onnx_input(n, 1 + i);
    turns[i] = insert_axis(positions ? gather(cache, positions, 0, 0) : cache, 1);
    expect_rank(turns[i], "a cache, with its heads,", 4);
  }
  Value a = slice(x, 3, 0, width / 2, interleaved ? 2 : 1);
  Value b = interleaved ? slice(x, 3, 1, width / 2, 2) : slice(x, 3, width / 2, width / 2, 1);
  Value cosine = turns[0], sine = turns[1];
  Value pairs = stack(VALUE_LIST(subtract(multiply(cosine, a), multiply(sine, b)),
                                 add(multiply(sine, a), multiply(cosine, b))),
                      interleaved ? 4 : 3);
  Value y = concat(VALUE_LIST(reshape(pairs, SHAPE(dim(x, 0), dim(x, 1), dim(x, 2), width)),
                              slice(x, 3, width, dim(x, 3) - width, 1)),
                   3);
  onnx_output(n, 0, rank_of(onnx_input(n, 0)) == 3 ? join_heads(y) : y);
}

typedef struct {
  bool decays, corrects, keeps_states;
} UpdateRule;

/* The state is [batch][heads][key size][value size], and the rest [batch][heads][1][size]. */
static ValueList linear_attention_step(void *context, ValueList arguments) {
  const UpdateRule *rule = context;
  Value state = arguments.items[0], q = arguments.items[1], k = arguments.items[2];
  Value v = arguments.items[3];
  if (rule->decays)
    state = multiply(state, move_axis(arguments.items[4], 3, 2));
  if (rule->corrects)
    v = multiply(arguments.items[4 + rule->decays], subtract(v, matmul(k, state)));
  state = add(state, multiply(move_axis(k, 3, 2), v));
  ValueList results = lasting(VALUE_LIST(state, matmul_by_head(q, state)));
  if (rule->keeps_states)
    PUSH(state->r->c, results, state);
  return results;
}

/* [steps][batch][heads * copies][1][size] */
static Value head_sequence(Value x, int64_t heads, int64_t copies) {
  x = move_axis(split_heads(in_f32(x), heads), 2, 0);
  Shape shape = SHAPE(dim(x, 0), dim(x, 1), heads * copies, 1, dim(x, 3));
  return reshape(tile(insert_axis(x, 3), SHAPE(1, 1, 1, copies, 1)), shape);
}

static void read_linear_attention(OnnxNode *n) {
  enum { GATED_DELTA, DELTA, GATED, LINEAR };
  int kind = choice_attribute(n, "update_rule", CHOICES("gated_delta", "delta", "gated", "linear"));
  UpdateRule rule = {kind == GATED_DELTA || kind == GATED, kind <= DELTA, wants_output(n, 2)};
  int64_t key_heads = required_int(n, "kv_num_heads"), heads = int_attribute(n, "v_num_heads", 0);
  if (!heads)
    heads = key_heads;
  expect(n->r, key_heads > 0 && heads % key_heads == 0, "its heads do not share the keys evenly");
  skip_attribute(n, "chunk_size");
  Value query = onnx_input(n, QUERY), past = optional_input(n, 3);
  Value v = head_sequence(onnx_input(n, VALUE), heads, 1);
  Value k = head_sequence(onnx_input(n, KEY), key_heads, heads / key_heads);
  Value q = head_sequence(query, required_int(n, "q_num_heads"), heads / key_heads);
  ValueList sequences = lasting(VALUE_LIST(q, k, v));
  if (rule.decays)
    PUSH(n->r->c, sequences, unary(EXP, head_sequence(onnx_input(n, 4), heads, 1)));
  if (rule.corrects)
    PUSH(n->r->c, sequences, head_sequence(onnx_input(n, 5), dim(onnx_input(n, 5), -1), 1));

  Shape shape = SHAPE(dim(q, 1), heads, dim(k, 4), dim(v, 4));
  if (past)
    expect_shape(past, "its past state", shape);
  ValueList results =
      scan(n->r, dim(q, 0), false, VALUE_LIST(past ? in_f32(past) : filled(n->r, F32, shape, 0)),
           sequences, linear_attention_step, &rule);
  double scale = float_attribute(n, "scale", 0);
  Value y = scaled(results.items[1], scale ? scale : 1 / sqrt((double)dim(k, 4)));
  Element state_type = (past ? past : query)->element;
  onnx_output(n, 0, cast(join_heads(move_axis(element_at(y, 3, 0), 0, 2)), query->element));
  onnx_output(n, 1, cast(results.items[0], state_type));
  if (rule.keeps_states)
    onnx_output(n, 2, cast(move_axis(results.items[2], 0, 1), state_type));
}

static void read_causal_conv(OnnxNode *n) {
  Value x = onnx_input(n, 0), filter = onnx_input(n, 1), bias = optional_input(n, 2);
  Value past = optional_input(n, 3);
  bool has_swish = choice_attribute(n, "activation", CHOICES("none", "silu", "swish"));
  expect_rank(x, "its input", 3);
  expect_rank(filter, "its weights", 3);
  Window window = plain_window(n->r, 1);
  window.kernel[0] = dim(filter, 2);
  window.dilation[0] = int_attribute(n, "dilation", 1);
  expect(n->r, window.dilation[0] > 0 && window.dilation[0] <= MAX_TENSOR_ELEMENTS,
         "`dilation` is out of range");
  Shape history = SHAPE(dim(x, 0), dim(x, 1), window_span(&window, 0) - 1);
  if (past)
    expect_shape(past, "its past state", history);
  Value all = concat(VALUE_LIST(past ? past : filled(n->r, x->element, history, 0), x), 2);
  Value y = size_of(x) ? channels_first(convolve(channels_last(all), channels_last(filter), bias,
                                                 window, dim(x, 1)))
                       : x;
  onnx_output(n, 0, has_swish ? multiply(y, unary(SIGMOID, y)) : y);
  onnx_output(n, 1, slice(all, 2, dim(x, 2), history.sizes[2], 1));
}

const OnnxOperator onnx_attention[] = {
    {"Attention", 23, read_attention, 0, IN_F32},
    {"CausalConvWithState", 27, read_causal_conv, 0, IN_F32},
    /* Its state has a type of its own. */
    {"LinearAttention", 27, read_linear_attention, 0, 0},
    {"RotaryEmbedding", 23, read_rotary_embedding, 0, IN_F32},
    {0},
};
