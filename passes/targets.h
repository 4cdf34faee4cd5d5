/* The instruction sets that a header can have a path for. */
#ifndef MLGO_PASSES_TARGETS_H
#define MLGO_PASSES_TARGETS_H

#include <stdbool.h>
#include <stddef.h>

/* In the order of the MLGO_ISA_ macros. */
typedef enum { PLAIN, NEON, SSE2, AVX2, AVX512, AVX512_VNNI, ISA_COUNT } Isa;

typedef struct {
  const char *name;  /* its primitives are in kernels/isa/NAME.h */
  const char *macro; /* by which kernels/dispatch.h chooses it */
  int lanes;
  bool only_for_bytes; /* it adds only a dot product of bytes to the one before it */
} IsaInfo;

extern const IsaInfo isas[ISA_COUNT];

/* A family of processors, as --target names it. The first is the default. */
typedef struct {
  const char *name;
} Target;

extern const Target targets[];
extern const size_t target_count;

/* The default for NULL, and NULL for an unknown name. */
const Target *find_target(const char *name);

#endif
