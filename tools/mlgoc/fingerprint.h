/* Tells whether two modules of one context compute the same, operation for operation. */
#ifndef MLGOC_FINGERPRINT_H
#define MLGOC_FINGERPRINT_H

#include "ir/compilation.h"

uint64_t fingerprint(Compilation *c, MlirOperation module);

#endif
