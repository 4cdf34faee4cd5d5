/* Strided access: how the elements of a flat tensor, taken in order, map to places in another. */
#ifndef MLGO_IR_ACCESS_H
#define MLGO_IR_ACCESS_H

#include "ir/helpers.h"

/* Dimensions of size 1 are dropped, and a tensor has fewer than 2^32 elements. */
enum { MAX_ACCESS_RANK = 32 };

/* Element (i, j, ...) of `shape` lies at offset + i * strides[0] + j * strides[1] + ... */
typedef struct {
  int rank;
  int64_t offset, shape[MAX_ACCESS_RANK], strides[MAX_ACCESS_RANK];
} Access;

Access contiguous_access(int64_t count, int64_t offset);
/* `rows` runs of `width` elements, `stride` apart. */
Access row_access(int64_t rows, int64_t stride, int64_t width, int64_t offset);
/* Adds an innermost dimension, merged with the one before where that changes nothing. */
void add_dimension(Access *access, int64_t size, int64_t stride);

int64_t access_count(const Access *access);
int64_t access_at(const Access *access, int64_t index);
bool same_access(const Access *a, const Access *b);
bool is_contiguous(const Access *access);
/* Whether every element lies at the same place. */
bool is_uniform(const Access *access);
/* The outer dimension along which places are adjacent, if the access is a transposition of rows
   and columns that are worth moving as vectors; else -1. */
int transposed_dimension(const Access *access);
/* Whether every place lies in [0, count). */
bool stays_within(const Access *access, int64_t count);

/* first(second(i)), if strides can express it. */
bool compose_access(const Access *first, const Access *second, Access *composed);

/* Sees the elements as [outer][length][inner], and parts the middle axis from the other two.
   Both parts keep the offset. */
bool split_access(const Access *access, int64_t length, int64_t inner, Access *along,
                  Access *across);

/* Cuts `nest`'s dimensions further, so that one loop nest of that shape can also make `access`. */
bool refine_nest(Access *nest, const Access *access);
/* `access` with exactly the dimensions of `nest`, if it fits in it. */
bool access_in_nest(const Access *nest, const Access *access, Access *fitted);

Access get_access(MlirOperation op);
void set_access(MlirOperation op, const Access *access);

#endif
