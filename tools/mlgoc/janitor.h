/* A process that cleans up after another program, however mlgoc ends: it ends whatever is left of
   the program's process group, and removes the program's temporary files. */
#ifndef MLGOC_JANITOR_H
#define MLGOC_JANITOR_H

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
  pid_t group; /* for the program to join */
  int lifeline;
} Janitor;

/* Points TMPDIR at a new directory. On failure sets errno. */
bool janitor_start(Janitor *janitor);
/* Cleans up now, and restores TMPDIR. */
void janitor_finish(Janitor *janitor);

#endif
