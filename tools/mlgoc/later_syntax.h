/* TOSA's text as MLIR 23 and later print it, respelled for MLIR 22's parser. */
#ifndef MLGOC_LATER_SYNTAX_H
#define MLGOC_LATER_SYNTAX_H

#include "output.h"
#include "source.h"

typedef struct {
  size_t respelled, original;
} Anchor;

/* Starts zeroed. Lines stay where they are, and so does the start of each line's first operation.
 */
typedef struct {
  Output text;    /* ends with a NUL; empty if there was nothing to change */
  Output anchors; /* an Anchor at each end of each change, in order */
} Respelling;

/* False if memory ran out. Text that is not understood is left for the parser to complain of. */
bool respell_later_syntax(const Source *source, Respelling *respelling);
void respelling_free(Respelling *respelling);

/* The offset in the source that an offset in the respelled text comes from. */
size_t original_offset(const Respelling *respelling, size_t offset);

#endif
