#include "rewrite/ranking.h"

#include <math.h>
#include <stdlib.h>

/* Integer ranges up to the first index the final tables; up to the second, a table of ranks. */
enum { DIRECT_RANGE = 64, RANK_TABLE_RANGE = 4096, NODE = 16 };

/* Sorted. A float passes the keys that it is at least, and an integer those that it is above. */
typedef struct {
  Scalar *values;
  int64_t count;
  int64_t always; /* boundaries that every value passes */
} Keys;

static int compare_floats(const void *a, const void *b) {
  const float x = ((const Scalar *)a)->f, y = ((const Scalar *)b)->f;
  return (x > y) - (x < y);
}

static int compare_integers(const void *a, const void *b) {
  const int64_t x = ((const Scalar *)a)->i, y = ((const Scalar *)b)->i;
  return (x > y) - (x < y);
}

static Keys float_keys(Boundaries boundaries) {
  Keys keys = {.values = boundaries.values};
  for (int64_t i = 0; i < boundaries.count; i++) {
    const float b = boundaries.reversed ? -boundaries.values[i].f : boundaries.values[i].f;
    if (!isnan(b) && !(boundaries.strict && b == INFINITY)) {
      keys.values[keys.count] = (Scalar){0};
      keys.values[keys.count++].f = (boundaries.strict ? nextafterf(b, INFINITY) : b) + 0.0f;
    }
  }
  qsort(keys.values, (size_t)keys.count, sizeof *keys.values, compare_floats);
  return keys;
}

/* Complementing both sides turns a comparison round, and cannot overflow. */
static Keys integer_keys(Boundaries boundaries, Element element) {
  Keys keys = {.values = boundaries.values};
  for (int64_t i = 0; i < boundaries.count; i++) {
    const int64_t b = boundaries.reversed ? ~boundaries.values[i].i : boundaries.values[i].i;
    if (boundaries.strict ? b < element_min(element) : b <= element_min(element))
      keys.always++;
    else if (b - !boundaries.strict < element_max(element))
      keys.values[keys.count++].i = b - !boundaries.strict;
  }
  qsort(keys.values, (size_t)keys.count, sizeof *keys.values, compare_integers);
  return keys;
}

/* Below 2^24, an integer compares with a float exactly as its conversion does. */
static bool look_through_cast(MlirValue *x, Boundaries boundaries) {
  const MlirOperation cast = producer(*x);
  if (!is_op(cast, "mlgo.f32_from_i64") && !is_op(cast, "mlgo.f32_from_i32"))
    return false;
  for (int64_t i = 0; i < boundaries.count; i++)
    if (!(fabsf(boundaries.values[i].f) < 1 << 24))
      return false;
  for (int64_t i = 0; i < boundaries.count; i++) {
    const float b = boundaries.values[i].f;
    boundaries.values[i].i =
        (int64_t)(boundaries.strict == boundaries.reversed ? ceilf(b) : floorf(b));
  }
  *x = operand(cast, 0);
  return true;
}

/* Repeats stay where they are few: the tables that follow are then the same for every feature. */
static Ranking number_keys(Compilation *c, Keys *keys) {
  int64_t distinct = 0;
  for (int64_t i = 0; i < keys->count; i++)
    distinct += i + 1 == keys->count || keys->values[i].i != keys->values[i + 1].i;
  const bool merge = 2 * distinct <= keys->count;
  Ranking ranking = {.size = 1, .passed = NEW(c, int64_t, keys->count + 1)};
  ranking.passed[0] = keys->always;
  for (int64_t i = 0; i < keys->count; i++)
    if (!merge || i + 1 == keys->count || keys->values[i].i != keys->values[i + 1].i) {
      keys->values[ranking.size - 1] = keys->values[i];
      ranking.passed[ranking.size++] = keys->always + i + 1;
    }
  keys->count = ranking.size - 1;
  return ranking;
}

/* The layout that lanes/search.h describes. */
static MlirValue build_tree(Compilation *c, const Keys *keys, Element element) {
  const Scalar padding = {.i = element == F32 ? 0x7fc00000 : INT32_MAX};
  LIST(int32_t) words = {0};
  for (int shift = 24; shift >= 0; shift -= 4) {
    const int64_t count = keys->count >> shift;
    for (int64_t i = 0; count && i < (count / NODE + 1) * NODE; i++)
      PUSH(c, words, (int32_t)(i < count ? keys->values[((i + 1) << shift) - 1] : padding).i);
  }
  return build_constant(c, element, (int64_t)words.count, words.items);
}

static MlirValue build_search(Compilation *c, MlirValue x, const Keys *keys, Element element) {
  const MlirValue table = element == I64 ? build_constant(c, I64, keys->count, keys->values)
                                         : build_tree(c, keys, element);
  return build_call(c, format(c, "search_%s", elements[element].name), I32,
                    VALUES(x, table, int_like(c, x, I32, keys->count)));
}

/* x - low, limited to [0, range). */
static MlirValue build_offset(Compilation *c, MlirValue x, int64_t low, int64_t range) {
  if (element_of(x) == I64)
    return build_call(c, "offset_i64", I32,
                      VALUES(x, int_like(c, x, I64, low), int_like(c, x, I32, range - 1)));
  x = call_with_constant(c, "max_i32", I32, x, low);
  x = call_with_constant(c, "min_i32", I32, x, low + range - 1);
  return call_with_constant(c, "sub_i32", I32, x, low);
}

static Ranking rank_by_table(Compilation *c, MlirValue x, const Keys *keys, Ranking ranking,
                             int64_t range) {
  const int64_t low = keys->values[0].i;
  const bool direct = range <= DIRECT_RANGE || range <= 2 * ranking.size;
  const Element element = ranking.size <= INT8_MAX ? I8 : I16;
  char *ranks = allocate(c, (size_t)(range * elements[element].bytes));
  int64_t *passed = NEW(c, int64_t, range);
  for (int64_t i = 0, rank = 0; i < range; i++) {
    while (rank < keys->count && keys->values[rank].i < low + i)
      rank++;
    store_scalar(element, ranks, i, (Scalar){.i = rank});
    passed[i] = ranking.passed[rank];
  }
  const MlirValue offset = build_offset(c, x, low, range);
  if (direct)
    return (Ranking){offset, range, passed};
  ranking.rank = build_lookup(c, offset, build_constant(c, element, range, ranks));
  return ranking;
}

static Ranking rank_integer(Compilation *c, MlirValue x, const Keys *keys, Ranking ranking) {
  const int64_t low = keys->values[0].i, high = keys->values[keys->count - 1].i;
  const uint64_t spread = (uint64_t)high - (uint64_t)low;
  if (spread < (c->options.small ? (uint64_t)ranking.size : RANK_TABLE_RANGE) &&
      ranking.size <= INT16_MAX)
    return rank_by_table(c, x, keys, ranking, (int64_t)spread + 2);
  const bool wide = low < INT32_MIN || high >= INT32_MAX;
  if (!wide && element_of(x) == I64)
    x = build_call(c, "saturate_i32", I32, VALUES(x));
  ranking.rank = build_search(c, x, keys, wide ? I64 : I32);
  return ranking;
}

Ranking build_ranking(Compilation *c, MlirValue x, Boundaries boundaries) {
  const bool is_float = element_of(x) == F32 && !look_through_cast(&x, boundaries);
  const Element element = is_float ? F32 : element_of(x) == I64 ? I64 : I32;
  if (boundaries.reversed)
    x = is_float ? build_call(c, "negate_f32", F32, VALUES(x))
                 : build_call(c, format(c, "xor_%s", elements[element].name), element,
                              VALUES(x, int_like(c, x, element, -1)));
  Keys keys = is_float ? float_keys(boundaries) : integer_keys(boundaries, element);
  Ranking ranking = number_keys(c, &keys);
  if (keys.count && !is_float)
    return rank_integer(c, x, &keys, ranking);
  ranking.rank = keys.count ? build_search(c, x, &keys, F32) : int_like(c, x, I32, 0);
  return ranking;
}

MlirValue build_ranked_lookup(Compilation *c, MlirValue rank, MlirValue table) {
  const MlirValue value = build_lookup(c, rank, table);
  set_int(producer(value), "ranked", 1);
  return value;
}

bool is_ranked_lookup(MlirOperation op) {
  return op.ptr && get_int(op, "ranked");
}
