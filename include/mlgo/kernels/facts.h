/* What mlgoc tells the kernels of one path, from passes/targets.c and from the model's layers. It
   writes its own values in place of this file, and itself decides each `#if FACT` and `#if !FACT`,
   so that a header holds only the text that it needs. These serve where kernels are compiled as
   they stand. */
#pragma once

enum { mlgo_accumulators = 8, mlgo_fused_accumulators = 8, mlgo_tile_width = 2 };

#define mlgo_multiplies_by_lane 0
#define mlgo_loads_halves 0
#define mlgo_only_for_bytes 0
#define mlgo_unsigned_dot 0
#define mlgo_matrix_dot 0
#define mlgo_dots_pairs 0

/* The kinds of layer that the path has. */
#define mlgo_float_layers 1
#define mlgo_byte_layers 1
#define mlgo_listed_layers 1
#define mlgo_unlisted_layers 1
#define mlgo_sparse_layers 1
#define mlgo_unsparse_layers 1
#define mlgo_padded_layers 1
#define mlgo_unpadded_layers 1
#define mlgo_residual_layers 1
#define mlgo_surplus_layers 1
#define mlgo_float_rescales 1
#define mlgo_wide_rescales 1
#define mlgo_wide_outputs 1
#define mlgo_ragged_blocks 1
#define mlgo_ragged_turns 1
#define mlgo_ragged_channels 1
#define mlgo_narrow_floats 1
#define mlgo_nibble_layers 1
