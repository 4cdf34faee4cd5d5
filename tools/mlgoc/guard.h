/* MLIR's parser, bytecode reader and verifiers trust their input: a damaged file can make them
   crash, spin or take all memory. The guard turns each into a message and exit status 1. Nothing
   needs cleaning up, since no file is touched until the output is complete. */
#ifndef MLGOC_GUARD_H
#define MLGOC_GUARD_H

#include "source.h"

/* From here on a crash, or going over the budget of input_limits.h, is blamed on the source. */
void guard_enter_parser(const Source *source);

/* The same budget, for a reader of our own, whose crash is our fault. */
void guard_enter_reader(const Source *source);

/* From here on there is no budget, and a crash is reported as our own fault. */
void guard_enter_stage(const char *stage);

#endif
