/* What the two halves of mlgo-sweep share. */
#ifndef MLGO_SCHEDULE_SWEEP_H
#define MLGO_SCHEDULE_SWEEP_H

#include "ir/steps.h"

/* A step's use of a buffer. Its first row reaches [first, end), and each other `stride` further. */
typedef struct {
  MlirOperation step;
  MlirValue buffer;
  int64_t rows, stride, first, end;
  bool writes, fills; /* some elements, or all of them */
} Reach;

typedef LIST(Reach) Reaches;

/* Adds those of a step whose rows can be done apart, and gives their number; or else 0. */
int64_t add_reaches(Compilation *c, MlirOperation step, Reaches *reaches);
/* Leaves the step with only the first of that many parts. */
void cut_step(MlirOperation step, int64_t parts);

#endif
