#include "ir/access.h"

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition)                                                                          \
  if (!(condition))                                                                                \
  exit(printf("line %d: %s\n", __LINE__, #condition))

static int64_t below(uint64_t *seed, int64_t limit) {
  *seed = *seed * 6364136223846793005u + 1442695040888963407u;
  return (int64_t)(*seed >> 33) % limit;
}

static Access random_access(uint64_t *seed) {
  static const int64_t strides[] = {0, 1, 1, 2, 3, 4, 6, 8, 12, 24, -1, -2, -6};
  Access access = {.offset = below(seed, 3) ? 0 : below(seed, 30)};
  for (int64_t rank = below(seed, 4); rank > 0; rank--) {
    const int64_t size = 1 + below(seed, 6);
    add_dimension(&access, size, strides[below(seed, COUNT_OF(strides))]);
  }
  return access;
}

static bool check_compose(const Access *first, const Access *second) {
  Access composed;
  if (!stays_within(second, access_count(first)) || !compose_access(first, second, &composed))
    return false;
  EXPECT(access_count(&composed) == access_count(second));
  for (int64_t i = 0; i < access_count(second); i++)
    EXPECT(access_at(&composed, i) == access_at(first, access_at(second, i)));
  return composed.rank > 1;
}

static bool check_split(const Access *access, int64_t length, int64_t inner) {
  Access along, across;
  if (!split_access(access, length, inner, &along, &across))
    return false;
  for (int64_t i = 0; i < access_count(access); i++)
    EXPECT(access_at(access, i) + access->offset ==
           access_at(&along, i / inner % length) +
               access_at(&across, i / inner / length * inner + i % inner));
  return along.rank && across.rank;
}

static bool check_nest(const Access *a, const Access *b) {
  Access nest = *a, fitted;
  if (access_count(a) != access_count(b) || !refine_nest(&nest, b))
    return false;
  EXPECT(access_in_nest(&nest, a, &fitted) && access_in_nest(&nest, b, &fitted));
  for (int64_t i = 0; i < access_count(b); i++)
    EXPECT(access_at(&fitted, i) == access_at(b, i));
  return nest.rank > b->rank;
}

int main(void) {
  uint64_t seed = 1;
  int composed = 0, split = 0, refined = 0;
  for (int i = 0; i < 200000; i++) {
    const Access a = random_access(&seed), b = random_access(&seed);
    const int64_t length = 1 + below(&seed, 6);
    composed += check_compose(&a, &b);
    split += check_split(&a, length, 1 + below(&seed, 4));
    refined += check_nest(&a, &b);
  }
  EXPECT(composed > 100 && split > 100 && refined > 100);
  return 0;
}
