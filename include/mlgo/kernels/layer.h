/* The arguments of the kernels that have both a tuned and a portable form, and the layouts that
   the compiler and the kernels must agree on. */
#pragma once

#include "base.h"

enum {
  mlgo_sum,
  mlgo_product,
  mlgo_maximum,
  mlgo_minimum,
  mlgo_maximum_number, /* these two pass over NaN */
  mlgo_minimum_number
};

/* The input is [outer][length][inner], and the middle axis goes. */
typedef struct {
  const void *input;
  void *output;
  int type, combiner;
  mlgo_index outer, length, inner;
  mlgo_index count; /* for the kernels that leave several elements of it */
} mlgo_reduction;

/* Output position o samples the input at (o * advance + offset) / unit. */
typedef struct {
  const void *input;
  void *output;
  int type, bilinear;
  mlgo_index batch, in_h, in_w, channels, out_h, out_w;
  mlgo_index unit_h, advance_h, offset_h, unit_w, advance_w, offset_w;
  float inverse_area; /* 1 / (unit_h * unit_w) */
} mlgo_resizing;

enum {
  mlgo_keep_sums,
  mlgo_rescale_once,
  mlgo_rescale_twice,
  mlgo_rescale_narrow,
  mlgo_rescale_float
};

/* How a tuned kernel goes through a layer. None of it changes a result. */
typedef struct {
  int packed;             /* whether weights lie in panels, not as [taps][out_c] */
  int narrow;             /* whether those panels are 16 words wide */
  int small_pairs;        /* whether no two adjacent int8 weights add up to more than 128 in size */
  int negatable;          /* whether some do, but none that is second in its pair is -128 */
  int sparse;             /* whether to pass over inputs that are zero */
  int nibbles;            /* whether a compact kernel has two int4 weights in a byte */
  int ragged;             /* whether the channels of a compact kernel end inside a granule */
  int unsigned_bias;      /* whether a second table of biases serves inputs that count from -128 */
  mlgo_index granule;     /* tables and panels are padded to a multiple of this many words */
  mlgo_index plane_bytes; /* if not 0, framed bytes may be split in planes, this far apart */
  mlgo_index band;        /* rows of output computed together */
  mlgo_index piece;       /* if not 0, this many bytes of a window's row are taken at a time */
  mlgo_index square_rows; /* if not 0, the band of lanes/byte_winograd.h, for paths that have it */
  mlgo_index abreast;     /* adjacent pixels that a depthwise kernel treats as one */
} mlgo_tiling;

/* What a tuned kernel does to its sums as it stores them. */
typedef struct {
  int has_bias, has_surplus, has_residual, has_low, has_high, canonical;
  float low, high;
  int rescale, double_round, round_negatives, doubles_sums, limits_products, joins_scales,
      shares_scales;
  int32_t low_int, high_int;
  /* An int8 residual: clamp((own * own_factor + residual * residual_factor + addend) >> shift). */
  int32_t own_factor, residual_factor, sum_addend, sum_shift, sum_low, sum_high;
} mlgo_epilogue;

/* A window that slides over [batch][in_h][in_w][in_c]: a convolution, a dense layer or a pool. */
typedef struct {
  const void *input, *weights, *bias, *residual, *scales, *rows;
  const void *surplus; /* to be taken from the sums: one for a pixel, or if depthwise for each */
  void *output, *workspace;
  int type, weight_type, out_type;
  mlgo_index batch, in_h, in_w, in_c, out_h, out_w, out_c, out_stride;
  mlgo_index kernel_h, kernel_w, stride_h, stride_w, dilation_h, dilation_w, pad_top, pad_left;
  mlgo_index upsample_h, upsample_w; /* input pixels lie this far apart, with nothing between */
  mlgo_index weight_batch_stride;    /* 0 when the batch shares its weights */
  int depthwise;
  int ways;  /* a sum is split into this many interleaved partial sums: 1, 2 or 4 */
  int fused; /* whether a float product is added before it is rounded */
  int32_t in_zero, out_zero;
  int combiner; /* of a pool */
  int has_rows;
  mlgo_tiling tiling;
  mlgo_epilogue epilogue;
} mlgo_layer;

/* How many rows and columns of padded input the windows of some output rows cover. */
mlgo_always mlgo_index mlgo_window_span_h(const mlgo_layer *p, mlgo_index rows) {
  return (rows - 1) * p->stride_h + (p->kernel_h - 1) * p->dilation_h + 1;
}

mlgo_always mlgo_index mlgo_window_span_w(const mlgo_layer *p) {
  return (p->out_w - 1) * p->stride_w + (p->kernel_w - 1) * p->dilation_w + 1;
}

mlgo_always int mlgo_is_padded(const mlgo_layer *p) {
  return p->pad_top || p->pad_left || mlgo_window_span_h(p, p->out_h) > p->in_h ||
         mlgo_window_span_w(p) > p->in_w;
}

/* How long each table with an entry for each output channel is. */
mlgo_always mlgo_index mlgo_table_size(const mlgo_layer *p) {
  return mlgo_round_up(p->out_c * p->tiling.abreast, p->tiling.granule);
}

mlgo_always mlgo_index mlgo_scales_size(const mlgo_layer *p) {
  return p->epilogue.shares_scales ? p->tiling.granule : mlgo_table_size(p);
}

enum { mlgo_most_depthwise_quads = 32 };

/* Packed weights are panels of 64 words side by side, each [turn][word]. A word is one float or
   four bytes. The last panel takes what is left, up to 80 words, rounded up to a granule. Narrow
   panels keep a short tile from reading one cache line in four, which would use a quarter of the
   cache. */
mlgo_always mlgo_index mlgo_last_panel(mlgo_index words) {
  return words <= 80 ? 0 : mlgo_round_up(words - 80, 64);
}

mlgo_always mlgo_index mlgo_panel_start(const mlgo_layer *p, mlgo_index word) {
  const mlgo_index words = p->out_c * p->ways;
  return p->tiling.narrow ? word / 16 * 16 : mlgo_least(word / 64 * 64, mlgo_last_panel(words));
}

mlgo_always mlgo_index mlgo_panel_width(const mlgo_layer *p, mlgo_index start) {
  const mlgo_index words = p->out_c * p->ways;
  if (p->tiling.narrow)
    return 16;
  return start < mlgo_last_panel(words)
             ? 64
             : mlgo_round_up(words, p->tiling.granule) - mlgo_last_panel(words);
}

/* A compact kernel works on a block of channels, and on a group of at most four pixels. */
mlgo_always mlgo_index mlgo_block_for(mlgo_index lanes) {
  return lanes == 1 ? 4 : 8;
}

enum { mlgo_largest_group = 4 };

/* The elements of one window of a convolution. */
mlgo_always mlgo_index mlgo_depth(const mlgo_layer *p) {
  return p->kernel_h * p->kernel_w * p->in_c;
}

/* The room for one window in a compact kernel's workspace. */
mlgo_always mlgo_index mlgo_window_bytes(const mlgo_layer *p) {
  if (p->type == mlgo_type_f32)
    return 4 * mlgo_depth(p);
  if (p->tiling.piece)
    return p->tiling.piece;
  return mlgo_round_up(mlgo_depth(p), p->tiling.granule == 4 ? 8 : 32);
}

/* The room for a group's windows, what is staged of them, and the sums that wait for a piece. */
mlgo_always mlgo_index mlgo_staging_bytes(const mlgo_layer *p) {
  if (p->type == mlgo_type_f32)
    return mlgo_window_bytes(p) * p->tiling.band;
  return mlgo_window_bytes(p) * (1 + 2 * p->tiling.band) +
         (p->tiling.piece ? 4 * mlgo_table_size(p) : 0);
}

mlgo_always mlgo_index mlgo_nibble_bytes(mlgo_index weights) {
  return mlgo_round_up(weights, 8) / 2;
}
