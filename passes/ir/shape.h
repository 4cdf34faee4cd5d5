/* The shapes of a model's tensors. */
#ifndef MLGO_IR_SHAPE_H
#define MLGO_IR_SHAPE_H

#include "ir/helpers.h"

enum { MAX_RANK = 8 };
#define MAX_TENSOR_ELEMENTS (INT64_C(1) << 28)

typedef struct {
  int rank;
  int64_t sizes[2 * MAX_RANK]; /* a pad's amounts are a shape too */
} Shape;

#define SHAPE(...) ((Shape){COUNT_OF(((int64_t[]){__VA_ARGS__})), {__VA_ARGS__}})
#define SCALAR_SHAPE ((Shape){0})

/* Fails on a negative size, and past the size limit. */
int64_t shape_count(Compilation *c, const Shape *shape);
int64_t size_between(const Shape *shape, int from, int to);
int64_t stride_of(const Shape *shape, int axis);
bool same_shape(const Shape *a, const Shape *b);
const char *print_shape(Compilation *c, const Shape *shape);
/* Dynamic dimensions are negative, and an unranked type has rank -1. */
Shape declared_shape(Compilation *c, MlirType type);

/* These fail when the shape has no room left. */
void append_size(Compilation *c, Shape *shape, int64_t size);
void append_sizes(Compilation *c, Shape *shape, const Shape *other, int from, int to);

#endif
