#include "element.h"

#include <string.h>

/* Of the types that are stored alike, the first is the one that the C type stands for. */
static const Element elements[] = {
    {"i64", "int64_t", 8},   {"f32", "float", 4},     {"i32", "int32_t", 4},
    {"i16", "int16_t", 2},   {"i8", "int8_t", 1},     {"ui64", "uint64_t", 8},
    {"ui32", "uint32_t", 4}, {"ui16", "uint16_t", 2}, {"ui8", "uint8_t", 1},
    {"f64", "double", 8},    {"i1", "uint8_t", 1},    {"i48", "int64_t", 8},
    {"f16", "uint16_t", 2},  {"bf16", "uint16_t", 2}, {NULL, NULL, 0},
};

const Element *mlgo_element(const char *name) {
  for (const Element *element = elements; element->name; element++)
    if (strcmp(element->name, name) == 0)
      return element;
  return NULL;
}

const Element *mlgo_element_from_c(const char *c_name) {
  for (const Element *element = elements; element->name; element++)
    if (strcmp(element->c_name, c_name) == 0)
      return element;
  return NULL;
}

size_t mlgo_feature_size(const mlgo_feature *feature) {
  const Element *element = feature->type ? mlgo_element(feature->type) : NULL;
  if (!element || feature->rank < 0 || feature->rank > MLGO_MAX_RANK)
    return 0;
  size_t size = element->size;
  for (int i = 0; i < feature->rank; i++) {
    if (feature->shape[i] < 1 || (uint64_t)feature->shape[i] > SIZE_MAX / size)
      return 0;
    size *= (size_t)feature->shape[i];
  }
  return size;
}
