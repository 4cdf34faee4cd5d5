/* Dense layers and convolutions in f32 and int8: the loops around the tile.

   Output goes a band of rows at a time. Where windows reach into padding, the band's input is
   first copied, with its padding, into the workspace, so that the tile never meets an edge. */
#pragma once

#include "tile.h"

/* Computes pixels from `first` on, up to `end`. They are numbered from the start of the band. */
mlgo_inline void mlgo_run_tile(const mlgo_layer *p, const mlgo_walk *w, mlgo_tile *t, int height,
                               int whole, mlgo_index first, mlgo_index end) {
  t->height = height;
  t->live = whole ? height : end - first;
  mlgo_unroll
  for (int m = 0; m < height; m++) {
    const mlgo_index i = whole ? first + m : mlgo_least(first + m, end - 1);
    const uint32_t pixel = (uint32_t)(p->has_rows ? mlgo_listed_row(p->rows, i) : i);
    const mlgo_index row = (mlgo_index)(pixel / (uint32_t)p->out_w);
    t->windows[m] = w->input + (mlgo_index)pixel * w->pixel_step +
                    row * (w->row_step - p->out_w * w->pixel_step);
    t->pixels[m] = w->first_pixel + (mlgo_index)pixel;
  }
  if (p->type == mlgo_type_f32)
    mlgo_tile_f32(p, w, t);
  else
    mlgo_tile_i8(p, w, t);
}

mlgo_inline mlgo_index mlgo_steps_per_run(const mlgo_layer *p, const mlgo_walk *w) {
  return mlgo_divide_up(w->run, p->type == mlgo_type_f32 ? p->ways : 4);
}

/* Computes `words` words of output channels for the `count` pixels of a band. */
mlgo_inline void mlgo_run_block(const mlgo_layer *p, const mlgo_walk *w, mlgo_index word,
                                mlgo_index words, mlgo_index count) {
  const mlgo_index all_words = p->out_c * p->ways;
  const mlgo_index panel = p->packed ? mlgo_panel_start(all_words, word) : 0;
  mlgo_tile t;
  t.word = word;
  t.words = words;
  t.vectors = (int)mlgo_divide_up(words, mlgo_lanes);
  t.weights = w->weights + 4 * (panel * w->runs * mlgo_steps_per_run(p, w) + word - panel);
  t.weight_stride = 4 * (p->packed ? mlgo_panel_width(all_words, panel) : all_words);

  const mlgo_index tallest =
      mlgo_most(1, mlgo_least(mlgo_accumulators / t.vectors, mlgo_tile_rows));
  if (p->has_rows) {
    /* How many rows are live is known only now, so tiles halve until none is left. */
    mlgo_index first = 0;
    mlgo_unroll
    for (int shift = 2; shift >= 0; shift--)
      if (1 << shift <= tallest)
        for (; first + (1 << shift) <= count; first += 1 << shift)
          mlgo_run_tile(p, w, &t, 1 << shift, 1, first, count);
    return;
  }
  /* Tiles of equal height waste the fewest rows. */
  const mlgo_index band = p->band * p->out_w;
  const mlgo_index height = mlgo_divide_up(band, mlgo_divide_up(band, tallest));
  const int whole = band % height == 0 && p->out_h * p->out_w % height == 0;
  mlgo_no_unroll
  for (mlgo_index first = 0; first < count; first += height)
    mlgo_run_tile(p, w, &t, (int)height, whole, first, count);
}

mlgo_inline void mlgo_run_band(const mlgo_layer *p, const mlgo_walk *w, mlgo_index count) {
  /* A lone pixel needs a wide tile to keep the adders busy. */
  const mlgo_index vectors =
      p->band * p->out_w == 1 ? (mlgo_index)mlgo_tile_vectors : mlgo_most(mlgo_tile_width, p->ways);
  const mlgo_index block = mlgo_least(64, vectors * mlgo_lanes), words = p->out_c * p->ways;
  const mlgo_index whole = mlgo_lanes == 16 ? mlgo_last_panel(words) : words / block * block;
  const mlgo_index end = words - whole == block ? words : whole;
  mlgo_no_unroll
  for (mlgo_index word = 0; word < end; word += block)
    mlgo_run_block(p, w, word, block, count);
  if (end < words)
    mlgo_run_block(p, w, end, words - end, count);
}

mlgo_inline void mlgo_fill_padding(const mlgo_layer *p, char *to, mlgo_index bytes) {
  for (mlgo_index i = 0; i < bytes; i++)
    to[i] = (char)p->in_zero;
}

/* Copies `rows` rows from `top` on into the workspace, whose side padding is already there. */
mlgo_inline void mlgo_stage_rows(const mlgo_layer *p, const char *image, mlgo_index top,
                                 mlgo_index rows) {
  const mlgo_index pixel = p->in_c * mlgo_size_of(p->type), width = mlgo_window_span_w(p);
  const mlgo_index left = mlgo_least(p->pad_left, width);
  const mlgo_index inside = mlgo_least(p->in_w, width - left);
  mlgo_no_unroll
  for (mlgo_index row = 0; row < rows; row++) {
    char *to = (char *)p->workspace + (row * width + left) * pixel;
    if (top + row < 0 || top + row >= p->in_h)
      mlgo_fill_padding(p, to, inside * pixel);
    else
      mlgo_copy_run(p->type, to, image + (top + row) * p->in_w * pixel, inside * p->in_c);
  }
}

mlgo_inline void mlgo_stage_sides(const mlgo_layer *p) {
  const mlgo_index pixel = p->in_c * mlgo_size_of(p->type), width = mlgo_window_span_w(p);
  const mlgo_index left = mlgo_least(p->pad_left, width), right = mlgo_least(left + p->in_w, width);
  mlgo_no_unroll
  for (mlgo_index row = 0, row_end = mlgo_window_span_h(p, p->band); row < row_end; row++) {
    char *to = (char *)p->workspace + row * width * pixel;
    mlgo_fill_padding(p, to, left * pixel);
    mlgo_fill_padding(p, to + right * pixel, (width - right) * pixel);
  }
}

mlgo_inline mlgo_walk mlgo_plan_walk(const mlgo_layer *p, int staged) {
  const mlgo_index pixel = p->in_c * mlgo_size_of(p->type);
  const mlgo_index row = (staged ? mlgo_window_span_w(p) : p->in_w) * pixel;
  mlgo_walk w;
  w.input = w.weights = 0;
  w.first_pixel = 0;
  w.pixel_step = p->stride_w * pixel;
  w.row_step = p->stride_h * row;
  w.runs_per_row = p->dilation_w == 1 ? 1 : p->kernel_w;
  w.runs = p->kernel_h * w.runs_per_row;
  w.run = p->kernel_w / w.runs_per_row * p->in_c;
  /* The workspace has slack for whole quads; the extra bytes meet zero weights. */
  if (staged && p->type != mlgo_type_f32)
    w.run = mlgo_round_up(w.run, 4);
  w.run_step = p->dilation_w * pixel;
  w.run_row_step = p->dilation_h * row;
  return w;
}

mlgo_inline void mlgo_tiled_conv(const mlgo_layer *p) {
  const int staged = mlgo_is_padded(p);
  const mlgo_index image_size = p->in_h * p->in_w * p->in_c * mlgo_size_of(p->type);
  mlgo_walk w = mlgo_plan_walk(p, staged);
  if (staged)
    mlgo_stage_sides(p);
  mlgo_no_unroll
  for (mlgo_index n = 0, n_end = p->batch; n < n_end; n++) {
    const char *image = (const char *)p->input + n * image_size;
    w.weights = (const char *)p->weights + 4 * n * p->weight_batch_stride;
    mlgo_no_unroll
    for (mlgo_index y = 0, y_end = p->out_h; y < y_end; y += p->band) {
      const mlgo_index rows = p->out_h % p->band ? mlgo_least(p->band, p->out_h - y) : p->band;
      if (staged)
        mlgo_stage_rows(p, image, y * p->stride_h - p->pad_top, mlgo_window_span_h(p, rows));
      w.input = staged ? (const char *)p->workspace : image + y * w.row_step;
      w.first_pixel = (n * p->out_h + y) * p->out_w;
      mlgo_run_band(p, &w, p->has_rows ? mlgo_listed_count(p->rows) : rows * p->out_w);
    }
  }
}
