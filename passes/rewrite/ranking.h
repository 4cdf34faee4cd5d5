/* The fastest way to find where a value stands among constant boundaries. */
#ifndef MLGO_REWRITE_RANKING_H
#define MLGO_REWRITE_RANKING_H

#include "ir/graph.h"

/* In any order, and of the value's type. A value x passes a boundary b when x >= b, or x > b if
   `strict`; `reversed` swaps the two. */
typedef struct {
  Scalar *values;
  int64_t count;
  bool strict, reversed;
} Boundaries;

/* `rank` lies in [0, size), and a value of that rank passes passed[rank] boundaries. */
typedef struct {
  MlirValue rank;
  int64_t size, *passed;
} Ranking;

Ranking build_ranking(Compilation *c, MlirValue x, Boundaries boundaries);

/* A lookup by rank, which mlgo-tabulate may extend. */
MlirValue build_ranked_lookup(Compilation *c, MlirValue rank, MlirValue table);
bool is_ranked_lookup(MlirOperation op);

#endif
