/* Convolutions and pools in the IR. The compiler holds one in the kernels' own struct. */
#ifndef MLGO_IR_LAYERS_H
#define MLGO_IR_LAYERS_H

#include "ir/graph.h"

#include <mlgo/kernels/layer.h>

typedef mlgo_layer Layer;

enum { MAX_WINDOW_PARAMETER = 1 << 20 };

/* A 1x1 window that takes one step at a time, over nothing. */
Layer empty_layer(void);
/* The sizes and flags of any layer. */
Layer get_geometry(MlirOperation op);
/* All of a general convolution. */
Layer get_layer(MlirOperation op);

MlirOperation build_layer(Compilation *c, const char *kernel, const Layer *layer, Values operands,
                          const char *const *operand_names);
/* Builds the general convolution. One without a window becomes a single column of pixels. */
MlirValue build_conv(Compilation *c, Layer layer, MlirValue input, MlirValue weights);

/* Whether each output pixel comes from the input pixel at the same place, and from no other. */
bool is_pointwise(const Layer *layer);
/* How many rows the matrix of weights has. */
int64_t tap_count(const Layer *layer);

/* Into how many partial sums to split, when a word holds `per_word` elements. Splitting fills
   vectors where output channels are few, and shortens the chain of additions of a lone pixel. */
int fastest_ways(const Layer *layer, int per_word);

bool can_pack(const Layer *layer, MlirValue weights, Constant *constant);
/* Why the int8 kernels cannot take an integer layer, or NULL. */
const char *int8_obstacle(const Layer *layer, MlirValue weights);

/* Only then does multiplying by a padding of zeros equal leaving it out. */
bool is_finite_constant(Compilation *c, MlirValue weights);

const char *combiner_name(int combiner);

#endif
