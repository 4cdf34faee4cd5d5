/* The element types that a host can exchange with a model. */
#ifndef MLGO_LIB_ELEMENT_H
#define MLGO_LIB_ELEMENT_H

#include "mlgo/host.h"

typedef struct {
  const char *name;   /* as MLIR spells it */
  const char *c_name; /* how it is stored, as LLVM's logs spell it */
  size_t size;
} Element;

/* Both return NULL for an unknown name. */
const Element *mlgo_element(const char *name);
const Element *mlgo_element_from_c(const char *c_name);

/* The size of a feature in bytes, or 0 if its type or shape is not valid. */
size_t mlgo_feature_size(const mlgo_feature *feature);

#endif
