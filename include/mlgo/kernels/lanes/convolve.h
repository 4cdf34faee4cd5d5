/* Dense layers and convolutions in f32 and int8: the loops around the tile.

   Output goes a band of rows at a time. Where windows reach into padding, the band's input is
   first copied, with its padding, into the workspace, so that the tile never meets an edge. A last
   band or tile that would stick out is moved back instead, and computes some pixels again. */
#pragma once

#include "frame.h"
#include "tile.h"

/* A size of at most `most` that covers `total` with little or nothing left over. */
mlgo_inline mlgo_index mlgo_even_share(mlgo_index total, mlgo_index most) {
  const mlgo_index share = mlgo_divide_up(total, mlgo_divide_up(total, most));
  if (total % share == 0)
    return share;
  if (share >= 5 && total % (share - 1) == 0)
    return share - 1;
  if (share >= 6 && total % (share - 2) == 0)
    return share - 2;
  return share >= 11 && total % (share - 3) == 0 ? share - 3 : share;
}

/* The same, for a tile that is best an even number of pixels. */
mlgo_inline mlgo_index mlgo_tile_share(mlgo_index total, mlgo_index most) {
  if (mlgo_matrix_dot && total > most && most > 1)
    return 2 * mlgo_even_share(mlgo_divide_up(total, 2), most / 2);
  return mlgo_even_share(total, most);
}

/* How many rows are live is known only now, so the last one fills up its tile. With fewer than
   eight sums, a tile would only wait for them. */
mlgo_inline void mlgo_run_listed_rows(const mlgo_layer *p, const mlgo_walk *w, mlgo_tile *t,
                                      mlgo_index most) {
  const mlgo_index live = mlgo_listed_count(p->rows);
  const int count = t->count = (int)mlgo_least(most, t->vectors == 1 ? 8 : 4);
  t->input = w->input;
  mlgo_no_unroll
  for (mlgo_index first = 0; first < live; first += count) {
    mlgo_unroll
    for (int m = 0; m < count; m++) {
      t->pixels[m] = mlgo_listed_row(p->rows, mlgo_least(first + m, live - 1));
      mlgo_index window = t->pixels[m] * w->row_pitch;
      mlgo_hide(window); /* or gcc keeps its multiples too, and spills it */
      t->windows[m] = window;
      t->stores[m] = !p->epilogue.has_residual || first + m < live;
    }
    mlgo_compute_tile(p, w, t);
  }
}

/* With more tiles than this, the wait of a block's first is a small part of the whole. */
enum { mlgo_most_sharers = 32 };

/* Computes the band from `first_row` on. */
mlgo_inline void mlgo_run_tiles(const mlgo_layer *p, const mlgo_walk *w, mlgo_tile *t,
                                mlgo_index most, mlgo_index first_row) {
  const mlgo_index band = p->tiling.band, out_w = p->out_w, width = mlgo_tile_share(out_w, most);
  const mlgo_index height = width < out_w ? 1 : mlgo_tile_share(band, most / width);
  const int fits = p->out_h % band == 0 && band % height == 0;
  const int count = t->count = (int)(height * width);
  /* Weights that come from far away would stall a block's first tile, so the tiles of the block
     before share out the fetching. */
  const mlgo_index tiles = mlgo_divide_up(band, height) * mlgo_divide_up(out_w, width);
  if (p->tiling.narrow && mlgo_is_float(p) && !mlgo_is_narrow(p) && tiles > 1 &&
      tiles <= mlgo_most_sharers) {
    t->ahead = (uintptr_t)t->weights + (uintptr_t)(t->words / 16 * t->next_sixteen);
    t->ahead_step = mlgo_divide_up(t->words / 16 * 64, tiles);
  }
  mlgo_no_unroll
  for (mlgo_index y = first_row; y < band; y += height) {
    const mlgo_index top = fits ? y : mlgo_least(y, band - height);
    if (mlgo_is_framed(p) && mlgo_is_float(p) && w->runs == p->kernel_h && p->dilation_h == 1) {
      const mlgo_index row = w->top + top * p->stride_h;
      t->first_run = mlgo_least(mlgo_most(0, -row - (height - 1) * p->stride_h), w->runs);
      t->end_run = mlgo_least(p->in_h - row, w->runs);
    }
    mlgo_no_unroll
    for (mlgo_index x = 0; x < out_w; x += width) {
      const mlgo_index left = out_w % width ? mlgo_least(x, out_w - width) : x;
      t->input = w->input + top * w->row_pitch + left * w->pixel_pitch;
      const mlgo_index pixel = w->first_pixel + top * out_w + left;
      mlgo_unroll
      for (int m = 0; m < count; m++) {
        t->windows[m] = m / width * w->row_pitch + m % width * w->pixel_pitch;
        t->pixels[m] = pixel + m / width * out_w + m % width;
        /* A second store does no harm, unless the first has overwritten the residual. */
        t->stores[m] =
            !p->epilogue.has_residual || (top - y + m / width >= 0 && left - x + m % width >= 0);
      }
      mlgo_compute_tile(p, w, t);
      t->ahead += (uintptr_t)(t->ahead_step * t->next_sixteen / 64);
    }
  }
}

/* Computes `words` words of output channels for a band. */
mlgo_inline void mlgo_run_block(const mlgo_layer *p, const mlgo_walk *w, mlgo_index word,
                                mlgo_index words, mlgo_index first_row) {
  const mlgo_index all_words = p->out_c * p->ways;
  const mlgo_index panel = p->tiling.packed ? mlgo_panel_start(p, word) : 0;
  const mlgo_index turns = w->runs * mlgo_divide_up(w->run, 4 * p->ways);
  mlgo_tile t;
  t.first_run = t.ahead_step = 0;
  t.ahead = 0;
  t.end_run = w->runs;
  t.word = word;
  t.words = words;
  t.vectors = (int)mlgo_divide_up(words / p->ways * mlgo_spread(p), mlgo_lanes);
  t.word_bytes = mlgo_word_bytes(p);
  t.weights = w->weights + t.word_bytes * (panel * turns + word - panel);
  t.weight_stride = t.word_bytes * (p->tiling.packed ? mlgo_panel_width(p, panel) : all_words);
  t.next_sixteen = 16 * t.word_bytes * (p->tiling.narrow ? turns : 1);
  const mlgo_index fused_sums = mlgo_fused_accumulators, plain_sums = mlgo_accumulators;
  const mlgo_index sums = p->fused ? fused_sums : plain_sums;
  const mlgo_index most = mlgo_most(1, mlgo_least(sums / t.vectors, mlgo_tile_pixels));
#if mlgo_listed_layers
  if (mlgo_is_listed(p))
    mlgo_run_listed_rows(p, w, &t, most);
#endif
  if (!mlgo_is_listed(p))
    mlgo_run_tiles(p, w, &t, most, first_row);
}

mlgo_inline void mlgo_run_band(const mlgo_layer *p, const mlgo_walk *w, mlgo_index first_row) {
  /* A lone pixel needs a wide tile to keep the adders busy. */
  const int is_lone = p->tiling.band * p->out_w == 1;
  const mlgo_index vectors = is_lone ? 8 : mlgo_most(mlgo_tile_width, mlgo_spread(p));
  const mlgo_index words = p->out_c * p->ways;
  const mlgo_index widest = mlgo_least(64, vectors * mlgo_lanes * (p->ways / mlgo_spread(p)));
  const mlgo_index block = mlgo_least(words, widest);
  const int takes_panel = mlgo_lanes == 16 || (mlgo_lanes == 8 && is_lone && mlgo_is_float(p));
  const mlgo_index whole = takes_panel ? mlgo_last_panel(words) : words / block * block;
  const mlgo_index end = !mlgo_ragged_blocks || words - whole == block ? words : whole;
  mlgo_no_unroll
  for (mlgo_index word = 0, hidden = mlgo_unknown(end / block) * block; word < hidden;
       word += block)
    mlgo_run_block(p, w, word, block, first_row);
#if mlgo_ragged_blocks
  if (end < words)
    mlgo_run_block(p, w, end, words - end, first_row);
#endif
}

mlgo_inline void mlgo_list_nonzero(const mlgo_layer *p, const char *input) {
  mlgo_i32 *list = (mlgo_i32 *)p->workspace;
  mlgo_index count = 0;
  for (mlgo_index k = 0; k < p->in_c; k++) {
    list[count + 1] = (int32_t)k;
    count += ((const mlgo_i32 *)input)[k] != 0;
  }
  list[0] = (int32_t)count;
}

mlgo_inline mlgo_walk mlgo_plan_walk(const mlgo_layer *p) {
  mlgo_walk w;
  const mlgo_index pixel = p->in_c * mlgo_size_of(p->type);
  const mlgo_index row = (mlgo_is_framed(p) ? mlgo_window_span_w(p) : p->in_w) * pixel;
  w.input = w.weights = 0;
  w.first_pixel = w.top = 0;
  w.pixel_pitch = p->stride_w * pixel;
  w.row_pitch = p->stride_h * row;
  w.runs_per_row = p->dilation_w == 1 ? 1 : p->kernel_w;
  w.runs = p->kernel_h * w.runs_per_row;
  w.run = p->kernel_w / w.runs_per_row * pixel;
  /* The workspace has slack for whole turns; the extra bytes meet zero weights. */
  if (mlgo_is_framed(p) && !mlgo_is_float(p))
    w.run = mlgo_round_up(w.run, 4 * p->ways);
  w.run_pitch = p->dilation_w * pixel;
  w.run_row_pitch = p->dilation_h * row;
  return w;
}

mlgo_inline void mlgo_tiled_conv(const mlgo_layer *p) {
  const mlgo_index image_size = p->in_h * p->in_w * p->in_c * mlgo_size_of(p->type);
  const mlgo_index batch = p->batch, out_h = p->out_h, band = p->tiling.band;
  mlgo_walk w = mlgo_plan_walk(p);
#if mlgo_sparse_layers
  if (mlgo_is_sparse(p))
    mlgo_list_nonzero(p, (const char *)p->input);
#endif
  mlgo_no_unroll
  for (mlgo_index n = 0; n < batch; n++) {
    const char *image = (const char *)p->input + n * image_size;
    w.weights = (const char *)p->weights + 4 * n * p->weight_batch_stride;
    mlgo_no_unroll
    for (mlgo_index y = 0; y < out_h; y += band) {
      const mlgo_index top = out_h % band ? mlgo_least(y, out_h - band) : y;
      w.top = top * p->stride_h - p->pad_top;
      if (mlgo_is_framed(p))
        mlgo_frame_band(p, image, w.top);
      w.input = mlgo_is_framed(p) ? (const char *)p->workspace : image + top * w.row_pitch;
      w.first_pixel = (n * out_h + top) * p->out_w;
      mlgo_run_band(p, &w, y - top);
    }
  }
}
