/* The inside of a binding. */
#ifndef MLGO_LIB_BINDING_H
#define MLGO_LIB_BINDING_H

#include "mlgo/host.h"

typedef struct {
  void *data;
  size_t size;
  bool in_model; /* if not, `data` is an allocation of its own */
} Slot;

struct mlgo_binding {
  const mlgo_host *host;
  const mlgo_model *model;
  void *instance;
  const void *decision;
  Slot slots[]; /* one for each of the host's features */
};

#endif
