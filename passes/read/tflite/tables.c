#include "read/tflite/tables.h"

#include <string.h>

static void verify(const File *file, bool is_sound) {
  expect(file->r, is_sound, "the file is damaged or cut short: one of its parts lies outside it");
}

static int64_t load(const uint8_t *at, Element element) {
  const ElementInfo *info = &elements[element];
  const int bytes = info->bytes;
  uint64_t bits = !info->is_unsigned && at[bytes - 1] >> 7 ? UINT64_MAX : 0;
  for (int i = bytes; i--;)
    bits = bits << 8 | at[i];
  return element == I1 ? bits != 0 : (int64_t)bits;
}

static float as_float(int64_t bits) {
  const uint32_t word = (uint32_t)bits;
  float value;
  memcpy(&value, &word, sizeof value);
  return value;
}

static size_t follow(const File *file, size_t offset) {
  size_t target;
  verify(file, flat_follow(file->bytes, offset, &target));
  return target;
}

static size_t find_field(Table table, int number, size_t width) {
  size_t at = 0;
  verify(table.file, !table.at || flat_field(table.file->bytes, table.at, number, width, &at));
  return at;
}

static size_t follow_field(Table table, int number) {
  const size_t at = find_field(table, number, 4);
  return at ? follow(table.file, at) : 0;
}

Table root_table(const File *file) {
  return (Table){file, follow(file, 0)};
}

int field_count(Table table) {
  int count = 0;
  verify(table.file, !table.at || flat_field_count(table.file->bytes, table.at, &count));
  return count;
}

bool has_field(Table table, int number) {
  return find_field(table, number, 1);
}

int64_t integer_field(Table table, int number, Element element) {
  const size_t at = find_field(table, number, (size_t)elements[element].bytes);
  return at ? load(table.file->bytes.data + at, element) : 0;
}

float float_field(Table table, int number) {
  return as_float(integer_field(table, number, I32));
}

const char *string_field(Table table, int number) {
  const size_t at = follow_field(table, number);
  verify(table.file, !at || flat_string(table.file->bytes, at));
  return at ? (const char *)table.file->bytes.data + at + 4 : NULL;
}

Table table_field(Table table, int number) {
  return (Table){table.file, follow_field(table, number)};
}

Vector vector_field(Table table, int number, Element element) {
  const Bytes bytes = table.file->bytes;
  const size_t at = follow_field(table, number);
  Vector vector = {table.file, bytes.data + at + 4, 0, element};
  verify(table.file, !at || flat_vector(bytes, at, (size_t)elements[element].bytes, &vector.count));
  return vector;
}

Vector tables_field(Table table, int number) {
  return vector_field(table, number, U32);
}

Bytes bytes_field(Table table, int number, int offset) {
  const Bytes file = table.file->bytes;
  const uint64_t start = (uint64_t)integer_field(table, offset, U64);
  const uint64_t size = (uint64_t)integer_field(table, offset + 1, U64);
  if (start <= 1) { /* 1 is a writer's placeholder */
    const Vector inside = vector_field(table, number, U8);
    return (Bytes){inside.data, inside.count};
  }
  verify(table.file, start <= file.size && size <= file.size - start);
  return (Bytes){file.data + start, size};
}

static const uint8_t *element_at(Vector vector, int64_t index) {
  expect(vector.file->r, index >= 0 && (size_t)index < vector.count,
         "the file is damaged: it refers to entry %" PRId64 " of a list of %zu", index,
         vector.count);
  return vector.data + index * elements[vector.element].bytes;
}

int64_t integer_at(Vector vector, int64_t index) {
  return load(element_at(vector, index), vector.element);
}

float float_at(Vector vector, int64_t index) {
  return as_float(load(element_at(vector, index), I32));
}

Table table_at(Vector vector, int64_t index) {
  const File *file = vector.file;
  return (Table){file, follow(file, (size_t)(element_at(vector, index) - file->bytes.data))};
}

Shape shape_from(Vector sizes) {
  expect(sizes.file->r, sizes.count <= MAX_RANK, "a tensor has %zu dimensions; the limit is %d",
         sizes.count, MAX_RANK);
  Shape shape = {.rank = (int)sizes.count};
  for (int d = 0; d < shape.rank; d++)
    shape.sizes[d] = integer_at(sizes, d);
  return shape;
}
