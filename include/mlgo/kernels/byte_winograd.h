/* What the compiler and lanes/byte_winograd.h must agree on. */
#pragma once

#include "layer.h"

/* A square is 4x4 pixels of output, and has 6x6 points. A block is the 16 words of each row of
   weights that go through together. */
enum { mlgo_square_points = 36, mlgo_point_bytes = 64 };

/* Sums come out 576 times too large, in 32 bits that wrap, and 576 has six factors of two. */
#define mlgo_largest_square_sum 0x1ffffff

/* Offsets into the workspace, and pitches, in bytes. The frame comes first. */
typedef struct {
  mlgo_index across, squares, group;     /* in a row; in a band, padded; in a tile */
  mlgo_index row_pitch, frame_plane;     /* the frame is [plane][row] */
  mlgo_index lines;                      /* [row], for one plane at a time */
  mlgo_index points, plane, point_pitch; /* [point][plane][square][channel] */
  mlgo_index weights, weight_pitch;      /* [point][turn][plane][block] */
  mlgo_index products, end;              /* [square][point][block] */
} mlgo_byte_plan;

/* An odd number of cache lines, so that the points do not evict each other. */
mlgo_always mlgo_index mlgo_odd_pitch(mlgo_index bytes) {
  return (mlgo_divide_up(bytes, 64) | 1) * 64;
}

/* Each part has slack for the end of a vector. */
mlgo_always void mlgo_plan_bytes(const mlgo_layer *p, mlgo_byte_plan *plan) {
  plan->across = mlgo_divide_up(p->out_w, 4);
  const mlgo_index count = plan->across * p->tiling.square_rows;
  plan->group = count % 6 == 0 ? 6 : count % 5 == 0 ? 5 : count == 9 ? 3 : 4;
  plan->squares = mlgo_round_up(count, plan->group);
  plan->row_pitch = (4 * plan->across + 2) * p->in_c;
  plan->frame_plane = mlgo_round_up(6 * plan->row_pitch + 64, 64);
  plan->lines = 2 * plan->frame_plane;
  plan->points = plan->lines + 6 * mlgo_round_up(plan->row_pitch, 64) + 64;
  plan->plane = plan->squares * p->in_c + 64;
  plan->point_pitch = mlgo_odd_pitch(2 * plan->plane);
  plan->weights = plan->points + mlgo_square_points * plan->point_pitch;
  plan->weight_pitch = mlgo_odd_pitch(p->tiling.piece / (2 * p->ways) * mlgo_point_bytes);
  plan->products = plan->weights + mlgo_square_points * plan->weight_pitch;
  plan->end = plan->products + plan->squares * mlgo_square_points * mlgo_point_bytes;
}
