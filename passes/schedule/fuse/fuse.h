/* What the two halves of mlgo-fuse share. */
#ifndef MLGO_SCHEDULE_FUSE_H
#define MLGO_SCHEDULE_FUSE_H

#include "ir/graph.h"

typedef struct {
  MlirValue buffer;
  Access access;
} Place;

typedef struct {
  MlirValue value;
  Place place;
  bool can_be_early; /* nothing reads the place before the store */
  bool is_done;      /* the producer writes to the place itself */
} Store;

typedef struct {
  MlirOperation anchor; /* the loop runs where this stood */
  MlirValue rows;
  Access nest;
  LIST(Store *) stores;
  int weight;
} Loop;

/* What a value's users ask of it, and what became of it. */
typedef struct {
  Loop *loop;        /* that reads it */
  bool needs_memory; /* for a kernel, a view, a table or a second loop */
  Store *store;      /* one of its uses */
  bool is_inlined;
  MlirValue buffer; /* where it lies, contiguous from `offset` */
  int64_t offset;
  MlirValue data;     /* for a constant with no buffer */
  int64_t out_stride; /* for a kernel that writes rows apart */
} Demand;

typedef LIST(Loop *) Loops;

typedef struct {
  Compilation *c;
  Map demands; /* by value */
  Map loops;   /* by anchor */
} Fuser;

Demand *demand_of(Fuser *f, MlirValue value);
/* Every user of the operation must have been placed. */
void place_operation(Fuser *f, MlirOperation op);

#endif
