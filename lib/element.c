#include "element.h"

#include <string.h>

static const Element elements[] = {
#define MLGO_ELEMENT(tag, name, c_type, storage, bits, bytes, ...) {name, c_type, bytes},
#include <mlgo/elements.def>
    {NULL, NULL, 0},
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
