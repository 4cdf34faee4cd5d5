/* What the passes know of processors. They ask these tables, and never name a machine. */
#ifndef MLGO_PASSES_TARGETS_H
#define MLGO_PASSES_TARGETS_H

#include <stdbool.h>
#include <stddef.h>

/* The instruction sets that a header can have a path for. Of two that run, the later is taken. */
typedef enum {
  PLAIN,
  DSP,
  HELIUM,
  SIMD128,
  NEON,
  NEON_DOT,
  NEON_I8MM,
  SSE2,
  AVX2,
  AVX_VNNI,
  AVX512,
  AVX512_VNNI,
  ISA_COUNT
} Isa;

typedef unsigned IsaSet;
#define ONLY(isa) (1u << (isa))

/* How weights lie, and with that which kernels read them. */
typedef enum {
  IN_PANELS = 1, /* padded, for tiles that fill a large register file: kernels/lanes/tile.h */
  IN_ROWS = 2    /* as the model has them, for kernels that can be shared: kernels/compact/ */
} WeightLayout;

/* What one instruction makes of bytes. */
typedef enum {
  SIGNED_DOT,   /* sums of products of signed inputs and weights */
  UNSIGNED_DOT, /* the same, with inputs that count from -128 */
  MATRIX_DOT    /* two signed rows by two columns */
} Dot;

typedef struct {
  const char *name; /* its primitives are in kernels/isa/NAME.h */
  int number;       /* the value of MLGO_ISA_NAME, which never changes */
  Isa fallback;     /* what it extends */
  /* Only int8 layers gain by it, or only other steps do. The rest take the fallback's code. */
  bool only_for_bytes, not_for_bytes;
  bool adds_fma, loads_halves;
  unsigned layouts;
  int lanes;
  /* A tile keeps `accumulators` vectors in registers, `tile_width` of them to a row. Fused sums
     need no register for the product, so there may be room for more. */
  int accumulators, fused_accumulators, tile_width;
  /* Whether a product can take one factor from any lane of a vector. */
  bool multiplies_by_lane;
  bool dots_pairs; /* whether it multiplies bytes as pairs of any 16-bit integers */
  Dot dot;
  /* For the preprocessor: whether the compiler's flags promise it, given the fallback's. */
  const char *is_promised;
  /* If a run can ask for it: for the preprocessor, whether that can be compiled; and the test, on
     the `cpu` of kernels/dispatch.h. */
  const char *can_ask, *is_there;
} IsaInfo;

extern const IsaInfo isas[ISA_COUNT];

/* `isa`, its fallback, and so on down to plain C. */
IsaSet with_fallbacks(Isa isa);
/* The best of `among` that a processor with `isa` can run. */
Isa best_within(IsaSet among, Isa isa);

/* A family of processors, as --target names it. The first is the default. */
typedef struct {
  const char *name;
  IsaSet isas;
  WeightLayout layout; /* when optimising for speed */
} Target;

extern const Target targets[];
extern const size_t target_count;

/* The default for NULL, and NULL for an unknown name. */
const Target *find_target(const char *name);

/* What one header is made for. */
typedef struct {
  WeightLayout layout;
  IsaSet isas;
  int lanes; /* the most of any */
  bool has_dot[MATRIX_DOT + 1], dots_pairs;
} Machine;

Machine machine_for(const char *target, bool small);

#endif
