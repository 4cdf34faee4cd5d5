/* What one run of one pass works with: memory, errors and the module's options. */
#ifndef MLGO_IR_COMPILATION_H
#define MLGO_IR_COMPILATION_H

#include "pipeline.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline int64_t larger(int64_t a, int64_t b) {
  return a > b ? a : b;
}

static inline int64_t smaller(int64_t a, int64_t b) {
  return a < b ? a : b;
}

/* A hash table keyed by address. All zero is an empty one. */
typedef struct {
  struct MapEntry *entries;
  size_t count, capacity;
} Map;

/* A growing array is any struct with these fields; all zero is an empty one. */
#define LIST(type)                                                                                 \
  struct {                                                                                         \
    type *items;                                                                                   \
    size_t count, capacity;                                                                        \
  }
typedef LIST(const char *) Names;

/* Each field has a row in options.c. All zero is the default. */
typedef struct {
  const char *name;           /* NULL: the stem of the module's file, made an identifier */
  const char *target;         /* a name that find_target knows; NULL: any processor */
  const char *entry;          /* NULL: the only public function, else `action`, else `main` */
  MlirAttribute shapes;       /* null, or a dictionary of arrays of sizes, by input */
  MlirAttribute input_values; /* null, or a dictionary of numbers as text, by input */
  Names outputs;              /* the results to keep, if not all */
  Names states;               /* OUTPUT=INPUT */
  Names disabled;             /* rewrites, or "all" */
  int64_t max_rows;           /* of the open dimension; 0 if there is none */
  bool as_source;             /* a source file, which starts with its header */
  bool external_scratch;      /* the caller passes it to each run */
  bool reuse_input;           /* a run may overwrite the inputs */
  bool small;                 /* less code and data, for some speed */
  bool unfused;               /* products are rounded before they are added */
  bool direct_convolution;    /* no Winograd */
  bool no_guard;              /* for headers that meet namesakes, each in its own namespace */
} Options;

typedef struct Compilation {
  MlirContext context;
  MlirOperation module;
  Options options;
  /* Where new operations go. A null `before` means the end of the block. */
  MlirBlock block;
  MlirOperation before;
  MlirLocation location;
  struct Chunk *memory;
  struct Attempt *attempt; /* where a failure goes */
  Map remembered;
} Compilation;

/* Runs `pass` on `module`, and frees all that it allocated. */
bool compilation_run(MlirOperation module, bool (*pass)(Compilation *));
bool compilation_run_with(MlirOperation module, bool (*pass)(Compilation *, const void *data),
                          const void *data);
/* For a compilation that was made by hand. */
void compilation_free(Compilation *c);
/* Calls `action`. If that fails, the result is the message, which is not reported; else NULL. */
const char *attempt(Compilation *c, void (*action)(void *data), void *data);

/* Reports an error at the current location, and leaves the pass. */
_Noreturn void fail(Compilation *c, const char *message, ...) PRINTF_LIKE(2);
/* Reports an error and goes on, so that more can follow. */
void report(Compilation *c, const char *message, ...) PRINTF_LIKE(2);

/* Zeroed memory that lasts until the pass ends. */
void *allocate(Compilation *c, size_t bytes);
#define NEW(c, type, count) ((type *)allocate(c, sizeof(type) * (size_t)(count)))

void *make_room(Compilation *c, void *items, size_t size, size_t wanted, size_t *capacity);
#define PUSH(c, list, ...)                                                                         \
  ((list).items = make_room(c, (void *)(list).items, sizeof(__typeof__(*(list).items)),            \
                            (list).count + 1, &(list).capacity),                                   \
   (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

typedef LIST(char) Text;
void append(Compilation *c, Text *text, const char *pattern, ...) PRINTF_LIKE(3);
void append_bytes(Compilation *c, Text *text, const char *bytes, size_t count);
const char *text_of(const Text *text);
const char *format(Compilation *c, const char *pattern, ...) PRINTF_LIKE(2);

void *map_get(const Map *map, const void *key);
void map_put(Compilation *c, Map *map, const void *key, void *value);
/* The key's entry, which starts as `size` zero bytes. */
void *map_entry(Compilation *c, Map *map, const void *key, size_t size);
/* An address that stands for the text, for use as a key. */
const void *intern(Compilation *c, const char *text);
/* `size` bytes, zero at first, that stay the same throughout the pass for a key of that text. */
void *remember(Compilation *c, size_t size, const char *key, ...) PRINTF_LIKE(3);

#endif
