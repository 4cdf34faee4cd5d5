/* TfIdfVectorizer, on integers. Each run of tokens is compared with each n-gram of the pool. */
#include "read/onnx/model.h"

enum { MAX_COMPARISONS = 4096 };

/* How often each row of `grams` is in each row of `tokens`, with its parts `gap` apart. */
static Value occurrences(Value tokens, Value grams, int64_t gap) {
  const int64_t length = dim(grams, 1), places = dim(tokens, 1) - (length - 1) * gap;
  Value matches = integer_scalar(tokens->r, I1, 1);
  for (int64_t i = 0; i < length; i++) {
    const Value token = insert_axis(slice(tokens, 1, i * gap, places, 1), 1);
    matches = binary(AND, matches, binary(EQUAL, token, slice(grams, 1, i, 1, 1)));
  }
  return reduce(SUM, cast(matches, F32), 1 << 2, false);
}

/* For each row of tokens, a count for each n-gram in the order of the pool. */
static Value pool_counts(OnnxNode *n, Value tokens) {
  Reader *r = n->r;
  const Integers pool = ints_attribute(n, "pool_int64s");
  const Integers starts = ints_attribute(n, "ngram_counts");
  const int64_t shortest = required_int(n, "min_gram_length");
  const int64_t longest = required_int(n, "max_gram_length");
  const int64_t skips = required_int(n, "max_skip_count");
  int64_t comparisons = 0;
  ValueList parts = {0};
  for (int64_t length = 1; (size_t)length <= starts.count; length++) {
    const int64_t start = starts.items[length - 1];
    const int64_t end = (size_t)length < starts.count ? starts.items[length] : (int64_t)pool.count;
    expect(r,
           0 <= start && start <= end && (size_t)end <= pool.count && (end - start) % length == 0,
           "its ngram_counts do not match its pool");
    const Value grams =
        constant_integers(r, I64, SHAPE((end - start) / length, length), pool.items + start);
    Value counts = filled(r, F32, SHAPE(dim(tokens, 0), dim(grams, 0)), 0);
    const int64_t widest = length == 1 ? 1 : (dim(tokens, 1) - 1) / (length - 1);
    for (int64_t gap = 1;
         shortest <= length && length <= longest && gap <= widest && gap - 1 <= skips; gap++) {
      comparisons += length;
      expect(r, comparisons <= MAX_COMPARISONS, "it has too many lengths and skips");
      counts = add(counts, occurrences(tokens, grams, gap));
    }
    PUSH(r->c, parts, counts);
  }
  return concat(parts, 1);
}

static Value weighted(OnnxNode *n, Value counts) {
  enum { TF, IDF, TFIDF };
  require_attribute(n, "mode");
  const int mode = choice_attribute(n, "mode", CHOICES("TF", "IDF", "TFIDF"));
  const Numbers weights = floats_attribute(n, "weights");
  if (mode == IDF)
    counts = clamp(counts, 0, 1);
  if (mode == TF || !weights.count)
    return counts;
  expect(n->r, (int64_t)weights.count == dim(counts, 1), "it needs a weight for each n-gram");
  return multiply(counts, constant_numbers(n->r, F32, SHAPE(dim(counts, 1)), weights.items));
}

static void read_tf_idf(OnnxNode *n) {
  Reader *r = n->r;
  const Value x = onnx_input(n, 0);
  expect(r, !is_float(x) && (rank_of(x) == 1 || rank_of(x) == 2),
         "its input must be integers of rank 1 or 2");
  const Value counts = pool_counts(n, cast(rank_of(x) == 1 ? insert_axis(x, 0) : x, I64));
  const Integers places = ints_attribute(n, "ngram_indexes");
  int64_t size = 0;
  for (size_t i = 0; i < places.count; i++) {
    expect(r, places.items[i] >= 0 && places.items[i] < MAX_TENSOR_ELEMENTS,
           "its ngram_indexes are out of range");
    size = larger(size, places.items[i] + 1);
  }
  const Value indices = constant_integers(r, I32, SHAPE((int64_t)places.count), places.items);
  const Value y =
      scatter_elements(filled(r, F32, SHAPE(dim(counts, 0), size), 0),
                       broadcast_to(indices, counts->shape), weighted(n, counts), 1, SUM);
  onnx_output(n, 0, rank_of(x) == 1 ? flatten(y) : y);
}

const OnnxOperator onnx_ngrams[] = {
    {"TfIdfVectorizer", 9, read_tf_idf, 0, 0},
    {0},
};
