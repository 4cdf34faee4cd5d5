/* What convolutions and matrix products share. */
#ifndef MLGO_READ_PRODUCTS_H
#define MLGO_READ_PRODUCTS_H

#include "read/tosa.h"

/* Something that is linear in an input and in weights. */
typedef struct Product {
  /* The TOSA operator; `zero` is constant. */
  Value (*apply)(const struct Product *, Value x, Value zero, Value weights);
  /* Each output channel's sum of weights, shaped to broadcast against the result. */
  Value (*totals)(const struct Product *, Value weights);
  /* The shape of weights that sum up, for every output channel, the inputs that it takes. */
  Shape ones;
  /* How a zero point for each output channel must be shaped to broadcast against the weights. */
  Shape zero_shape;
  Window window;
  bool is_depthwise;
} Product;

/* Takes both operands as signed integers of one width if they are integers, with their zeros. */
void prepare_operands(Value *x, Value *weights);
Element sum_element(Value x);
/* The product of prepared operands, each less its zero. Unless `has_plain_zero`, `x` must need no
   padding. */
Value centred_product(const Product *product, Value x, Value weights);
/* Whether TOSA's operators can take the zero of a prepared input as it is. */
bool has_plain_zero(Value x);
Value with_bias(Value sums, Value bias);

#endif
