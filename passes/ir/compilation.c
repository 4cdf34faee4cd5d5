#include "ir/compilation.h"

#include "ir/helpers.h"
#include "options.h"

#include <mlir-c/Diagnostics.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Chunk {
  struct Chunk *next;
  size_t used, size;
  alignas(max_align_t) char bytes[];
};

struct Attempt {
  jmp_buf on_error;
  const char *volatile problem;
};

const char *attempt(Compilation *c, void (*action)(void *data), void *data) {
  struct Attempt own = {.problem = NULL}, *const outer = c->attempt;
  c->attempt = &own;
  if (!setjmp(own.on_error))
    action(data);
  c->attempt = outer;
  return own.problem;
}

static _Noreturn void give_up(Compilation *c, const char *problem) {
  c->attempt->problem = problem;
  longjmp(c->attempt->on_error, 1);
}

typedef struct {
  Compilation *c;
  bool (*pass)(Compilation *, const void *);
  const void *data;
  bool succeeded;
} Run;

static void run_pass(void *data) {
  Run *run = data;
  read_options(run->c);
  run->succeeded = run->pass(run->c, run->data);
}

static bool run_without_data(Compilation *c, const void *pass) {
  return (*(bool (*const *)(Compilation *))pass)(c);
}

bool compilation_run(MlirOperation module, bool (*pass)(Compilation *)) {
  return compilation_run_with(module, run_without_data, (const void *)&pass);
}

bool compilation_run_with(MlirOperation module, bool (*pass)(Compilation *, const void *data),
                          const void *data) {
  Compilation c = {
      .context = mlirOperationGetContext(module),
      .module = module,
      .block = region_block(module, 0),
      .location = mlirOperationGetLocation(module),
  };
  Run run = {&c, pass, data, false};
  const char *problem = attempt(&c, run_pass, &run);
  if (problem)
    mlirEmitError(c.location, problem);
  compilation_free(&c);
  return run.succeeded;
}

void compilation_free(Compilation *c) {
  for (struct Chunk *chunk = c->memory, *next; chunk; chunk = next) {
    next = chunk->next;
    free(chunk);
  }
}

void *allocate(Compilation *c, size_t bytes) {
  const size_t usual = (size_t)1 << 18;
  bytes = (bytes + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
  if (!c->memory || c->memory->size - c->memory->used < bytes) {
    const size_t size = bytes > usual ? bytes : usual;
    struct Chunk *chunk = calloc(1, sizeof *chunk + size);
    if (!chunk)
      give_up(c, "out of memory");
    chunk->next = c->memory;
    chunk->size = size;
    c->memory = chunk;
  }
  c->memory->used += bytes;
  return c->memory->bytes + c->memory->used - bytes;
}

void *make_room(Compilation *c, void *items, size_t size, size_t wanted, size_t *capacity) {
  if (wanted <= *capacity)
    return items;
  const size_t grown = wanted > 2 * *capacity ? wanted + 3 : 2 * *capacity;
  void *larger = allocate(c, size * grown);
  if (items)
    memcpy(larger, items, size * *capacity);
  *capacity = grown;
  return larger;
}

static char *extend(Compilation *c, Text *text, size_t count) {
  text->items = make_room(c, text->items, 1, text->count + count + 1, &text->capacity);
  text->count += count;
  text->items[text->count] = '\0';
  return text->items + text->count - count;
}

void append_bytes(Compilation *c, Text *text, const char *bytes, size_t count) {
  if (count)
    memcpy(extend(c, text, count), bytes, count);
}

__attribute__((format(printf, 3, 0))) static void append_list(Compilation *c, Text *text,
                                                              const char *pattern, va_list list) {
  va_list again;
  va_copy(again, list);
  const size_t count = (size_t)vsnprintf(NULL, 0, pattern, again);
  va_end(again);
  vsnprintf(extend(c, text, count), count + 1, pattern, list);
}

#define APPEND_ARGUMENTS(c, text, pattern)                                                         \
  va_list list;                                                                                    \
  va_start(list, pattern);                                                                         \
  append_list(c, text, pattern, list);                                                             \
  va_end(list)

void append(Compilation *c, Text *text, const char *pattern, ...) {
  APPEND_ARGUMENTS(c, text, pattern);
}

const char *text_of(const Text *text) {
  return text->items ? text->items : "";
}

const char *format(Compilation *c, const char *pattern, ...) {
  Text text = {0};
  APPEND_ARGUMENTS(c, &text, pattern);
  return text.items;
}

void report(Compilation *c, const char *message, ...) {
  Text text = {0};
  APPEND_ARGUMENTS(c, &text, message);
  mlirEmitError(c->location, text.items);
}

void fail(Compilation *c, const char *message, ...) {
  Text text = {0};
  APPEND_ARGUMENTS(c, &text, message);
  give_up(c, text.items);
}

struct MapEntry {
  const void *key;
  void *value;
};

static struct MapEntry *find_entry(const Map *map, const void *key) {
  size_t i = (size_t)((uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15) >> 32);
  while (map->entries[i & (map->capacity - 1)].key &&
         map->entries[i & (map->capacity - 1)].key != key)
    i++;
  return &map->entries[i & (map->capacity - 1)];
}

void *map_get(const Map *map, const void *key) {
  return map->count ? find_entry(map, key)->value : NULL;
}

void map_put(Compilation *c, Map *map, const void *key, void *value) {
  if (2 * map->count >= map->capacity) {
    const Map old = *map;
    map->capacity = old.capacity ? 4 * old.capacity : 16;
    map->entries = NEW(c, struct MapEntry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++)
      if (old.entries[i].key)
        *find_entry(map, old.entries[i].key) = old.entries[i];
  }
  struct MapEntry *entry = find_entry(map, key);
  map->count += !entry->key;
  *entry = (struct MapEntry){key, value};
}

void *map_entry(Compilation *c, Map *map, const void *key, size_t size) {
  void *value = map_get(map, key);
  if (!value) {
    value = allocate(c, size);
    map_put(c, map, key, value);
  }
  return value;
}

const void *intern(Compilation *c, const char *text) {
  return mlirIdentifierGet(c->context, ref(text)).ptr;
}

void *remember(Compilation *c, size_t size, const char *key, ...) {
  Text text = {0};
  APPEND_ARGUMENTS(c, &text, key);
  return map_entry(c, &c->remembered, intern(c, text.items), size);
}
