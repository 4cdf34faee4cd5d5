#include "support/compilation.h"

#include "support/ir.h"

#include <mlir-c/Diagnostics.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Chunk {
  struct Chunk *next;
  size_t used, size;
  alignas(max_align_t) char bytes[];
};

static bool run_guarded(Compilation *c, bool (*pass)(Compilation *)) {
  if (setjmp(c->on_error))
    return false;
  return pass(c);
}

bool compilation_run(MlirOperation module, bool (*pass)(Compilation *)) {
  Compilation c = {
      .context = mlirOperationGetContext(module),
      .module = module,
      .options = {.name = get_string(module, "mlgo.name"),
                  .entry = get_string(module, "mlgo.entry"),
                  .shapes = get_string(module, "mlgo.shapes"),
                  .no_guard = get_int(module, "mlgo.no_guard"),
                  .small = get_int(module, "mlgo.small")},
      .block = region_block(module, 0),
      .location = mlirOperationGetLocation(module),
  };
  const bool succeeded = run_guarded(&c, pass);
  for (struct Chunk *chunk = c.memory, *next; chunk; chunk = next) {
    next = chunk->next;
    free(chunk);
  }
  return succeeded;
}

void *allocate(Compilation *c, size_t bytes) {
  const size_t usual = (size_t)1 << 18;
  bytes = (bytes + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
  if (!c->memory || c->memory->size - c->memory->used < bytes) {
    const size_t size = bytes > usual ? bytes : usual;
    struct Chunk *chunk = calloc(1, sizeof *chunk + size);
    if (!chunk) {
      mlirEmitError(c->location, "out of memory");
      longjmp(c->on_error, 1);
    }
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
  mlirEmitError(c->location, text.items);
  longjmp(c->on_error, 1);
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
