/* What the parts of mlgo-open-rows share. A tensor that has rows is [outer][rows][inner], so
   `inner` says where they are. */
#ifndef MLGO_ROWS_ROWS_H
#define MLGO_ROWS_ROWS_H

#include "ir/graph.h"

/* When something runs: once before the rows, for each chunk of them, or once after them. */
typedef enum { BEFORE_ROWS, FOR_EACH_CHUNK, AFTER_ROWS } Phase;

/* Of a tensor, a buffer, or a statement. */
typedef struct {
  int64_t inner; /* 0 if it has no rows */
  Phase phase;
  bool is_carried; /* a buffer that a recurrent loop hands from one row to the next */
} Fact;

/* A loop that counts from 0 to the number of rows. */
typedef struct {
  MlirValue counter;
  MlirOperation test;
  bool is_recurrent; /* it takes one row in each round; else the number is a coincidence */
} Count;

typedef struct {
  Compilation *c;
  int64_t rows;  /* in the model as it was read */
  int64_t chunk; /* how many are computed at once */
  Map facts;
  Map counts, axes, views; /* by operation: a Count, an Along or a RowView */
  Map copies;
  bool has_changed;
} Rows;

/* axes.c */
/* An axis of an operation along which each index is computed alike, and apart from the others. */
typedef struct {
  int64_t size;
  const char *attributes[2]; /* that hold the size */
  int64_t *units; /* by operand, the elements for each index; 0 if the operand lacks the axis */
  int64_t result_unit;
} Axis;

typedef struct {
  Axis axis;
  int64_t indices; /* how many of them a row takes */
} Along;

/* The axis that holds the rows, given where they are in one operand, or for -1 in the result. */
bool find_axis(const Rows *r, MlirOperation op, int index, int64_t inner, Along *along);

/* How a view reads a source that has rows. */
typedef struct {
  Access before, after; /* the dimensions on either side of the rows, in a chunk of the source */
  int64_t offset;
  bool is_last_row; /* it takes only that, and `after` is empty */
} RowView;
bool match_row_view(const Rows *r, MlirOperation view, int64_t inner, RowView *match);
/* `rows` rows, `stride` apart, between the dimensions of two accesses. */
Access join_around_rows(const Access *before, int64_t rows, int64_t stride, const Access *after);

/* analyze.c */
Fact *fact_of(Rows *r, const void *thing);
/* A statement is an operation of the module's own block. This is all that is in it, and itself. */
Operations parts_of(Compilation *c, MlirOperation statement);
/* NULL unless the statement is a recurrent loop. */
const Count *recurrence_of(const Rows *r, MlirOperation statement);
/* Fills in the facts, and fails unless each row depends only on itself or, through a recurrent
   loop, on those before it. */
void analyze_rows(Rows *r);
_Noreturn void refuse_rows(const Rows *r, MlirOperation op, const char *why);

/* shrink.c */
/* Notes how each view reads its rows, once the chunk is chosen and before anything shrinks. */
void match_views(Rows *r);
/* Moves a statement to the end of `body`, and makes it work on one chunk. `used` is how many of
   the chunk's rows are real. */
void shrink_statement(Rows *r, MlirOperation statement, MlirBlock body, MlirValue used);
void append_to(MlirBlock block, MlirOperation op);
void set_count(Compilation *c, MlirValue value, int64_t count);

#endif
