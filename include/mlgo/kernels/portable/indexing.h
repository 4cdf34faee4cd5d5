/* Kernels that move rows by index. No index reaches outside its tensor. */
#pragma once

#include "scalar.h"

/* `values` is [batch][length][width], `indices` [batch][count], `updates` [batch][count][width]. */
typedef struct {
  const void *values, *indices, *updates, *rows;
  void *output;
  int type, index_type, has_rows;
  int combines, combiner; /* whether and how an update is combined with what is there */
  mlgo_index batch, length, count, width, out_stride;
} mlgo_indexing;

/* An index out of range is clamped. */
mlgo_function void mlgo_gather(const mlgo_indexing *p) {
  const mlgo_index size = mlgo_size_of(p->type);
  const mlgo_index total = p->has_rows ? mlgo_listed_count(p->rows) : p->batch * p->count;
  for (mlgo_index i = 0; i < total; i++) {
    const mlgo_index row = p->has_rows ? mlgo_listed_row(p->rows, i) : i;
    const int64_t index = mlgo_load_int(p->index_type, p->indices, row);
    const mlgo_index from = (p->batch > 1 ? row / p->count * p->length : 0) +
                            (mlgo_index)mlgo_min_i64(mlgo_max_i64(index, 0), p->length - 1);
    mlgo_copy((char *)p->output + row * p->out_stride * size,
              (const char *)p->values + from * p->width * size, p->width * size);
  }
}

/* An update whose index is out of range is dropped. Of two with one index, the later wins. The
   output may be `values` itself. */
mlgo_function void mlgo_scatter(const mlgo_indexing *p) {
  const mlgo_index bytes = p->width * mlgo_size_of(p->type);
  if (p->values != p->output)
    mlgo_copy(p->output, p->values, p->batch * p->length * bytes);
  for (mlgo_index row = 0; row < p->batch * p->count; row++) {
    const int64_t index = mlgo_load_int(p->index_type, p->indices, row);
    if (index < 0 || index >= p->length)
      continue;
    char *to = (char *)p->output + (row / p->count * p->length + (mlgo_index)index) * bytes;
    const char *from = (const char *)p->updates + row * bytes;
    if (!p->combines)
      mlgo_copy(to, from, bytes);
    for (mlgo_index i = 0; p->combines && i < p->width; i++)
      mlgo_store_wide(p->type, to, i,
                      mlgo_combine_wide(p->type, p->combiner, mlgo_load_int(p->type, to, i),
                                        mlgo_load_int(p->type, from, i)));
  }
}

typedef struct {
  const void *mask;
  void *output;
  int live_when; /* 1 or 0 */
  mlgo_index count;
} mlgo_row_mask;

/* Makes a row list. */
mlgo_function void mlgo_list_rows(const mlgo_row_mask *p) {
  mlgo_i32 *list = (mlgo_i32 *)p->output;
  int32_t live = 0;
  for (mlgo_index row = 0; row < p->count; row++) {
    list[live + 1] = (int32_t)row;
    live += (((const mlgo_i8 *)p->mask)[row] != 0) == p->live_when;
  }
  list[0] = live;
}

/* A window that moves along a variable. `track` is where it is now, and sizes are in bytes. */
typedef struct {
  void *track, *position;
  mlgo_index kept, advance, room;
} mlgo_sliding;

mlgo_function void mlgo_slide(const mlgo_sliding *p) {
  mlgo_i32 *position = (mlgo_i32 *)p->position;
  const int has_room = *position < p->room;
  if (!has_room)
    mlgo_copy((char *)p->track - *position, (char *)p->track + p->advance, p->kept);
  *position = has_room ? *position + (int32_t)p->advance : 0;
}
