/* What the parts of mlgo-tune-layers share. */
#ifndef MLGO_SCHEDULE_TUNE_H
#define MLGO_SCHEDULE_TUNE_H

#include "ir/layers.h"
#include "targets.h"

/* The sums of a channel's positive and of its negative weights. */
typedef struct {
  int64_t positive, negative;
} Totals;

/* How few bits float weights need: I8 with a scale for each channel, I16 for halves, or F32. */
typedef struct {
  Element element;
  const float *scales;
} StoredFloats;

/* A convolution, and the operations after it that its kernel can do on the way to memory. Arrays
   have one entry for each output channel. */
typedef struct {
  Layer layer;
  MlirOperation last;
  Scalar *bias, *multiplier, *shift;
  const Totals *totals;       /* of an int8 layer */
  const StoredFloats *stored; /* if the kernel widens its weights */
  int64_t offset;             /* taken from each of its weights */
  int32_t out_zero;
  MlirValue residual;
  bool prefers_doubling; /* of the two exact ways to round twice */
} Fusion;

/* epilogue.c */
void match_epilogue(Compilation *c, Fusion *fusion);
/* Replaces all from `first` to the last that was matched. */
void replace_fused(Compilation *c, MlirOperation first, const Fusion *fusion, MlirValue value);

/* A family of kernels, and the steps of planning a layer for it, in order. */
typedef struct {
  void (*choose_layout)(Compilation *c, const Machine *machine, Fusion *fusion);
  MlirValue (*pack)(Compilation *c, const Fusion *fusion, const Constant *weights);
  bool (*keeps_splat)(const Layer *layer); /* whether weights of one value still are, once packed */
  int64_t (*choose_workspace)(Compilation *c, Layer *layer, MlirValue packed); /* gives its bytes */
  const char *(*kernel)(const Layer *layer);
  bool (*can_overwrite_input)(const Layer *layer); /* NULL for never */
} Kernels;

extern const Kernels tiled_kernels, compact_kernels;

/* byte_squares.c. Gives the bytes of workspace, or 0 if the direct method stays. */
int64_t plan_byte_squares(Fusion *fusion);

/* join_pixels.c. Returns the convolution, or what replaces it. */
MlirOperation join_pixels(Compilation *c, MlirOperation conv, int lanes);

/* offset_weights.c */
MlirValue offset_weights(Compilation *c, const Layer *layer, MlirValue value, int64_t offset);
/* The convolution that gives what the sums of the moved weights have too much. */
MlirOperation build_surplus(Compilation *c, MlirOperation conv, int64_t offset);

/* stored_floats.c */
const StoredFloats *find_stored_floats(Compilation *c, const Layer *layer, MlirValue value);
Scalar as_stored(const StoredFloats *stored, Scalar weight, int64_t channel);

/* pack.c */
bool panels_are_splat(const Layer *layer);
MlirValue pack_panels(Compilation *c, const Fusion *fusion, const Constant *weights);
const Totals *weight_totals(Compilation *c, const Layer *layer, MlirValue value);
MlirValue pack_bias(Compilation *c, const Fusion *fusion);
/* Also picks the cheapest exact way to rescale, which may change the bias. */
MlirValue pack_scales(Compilation *c, Fusion *fusion);

#endif
