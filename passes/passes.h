/* Our passes, one to a file. pipeline.c gives their order, and each file says what it does. */
#ifndef MLGO_PASSES_PASSES_H
#define MLGO_PASSES_PASSES_H

#include "ir/compilation.h"

bool select_entry(Compilation *c);
bool choose_tensors(Compilation *c);
bool check_operators(Compilation *c);
bool import_tosa(Compilation *c);
bool use_winograd(Compilation *c);
bool open_rows(Compilation *c);
bool fold_constants(Compilation *c);
bool find_searches(Compilation *c);
bool tabulate_chains(Compilation *c);
bool decompose_layers(Compilation *c);
bool simplify_windows(Compilation *c);
bool tune_winograd(Compilation *c);
bool tune_layers(Compilation *c);
bool tabulate_bytes(Compilation *c);
bool linearize_rescales(Compilation *c);
bool cheapen_calls(Compilation *c);
bool scan_trees(Compilation *c);
bool skip_dead_rows(Compilation *c);
bool run_in_bands(Compilation *c);
bool fuse_loops(Compilation *c);
bool skip_copies(Compilation *c);
bool slide_windows(Compilation *c);
bool sweep_rows(Compilation *c);
bool vectorize_steps(Compilation *c);
bool choose_paths(Compilation *c);
bool share_kernels(Compilation *c);
bool plan_memory(Compilation *c);
bool spell_large_weights(Compilation *c);
bool emit_c(Compilation *c);

#endif
