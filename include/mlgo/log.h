/* Writes queries and decisions in the format of LLVM's training logs: a header, then contexts, each
   followed by its observations. Open the file in binary mode; write errors show in ferror(). */
#ifndef MLGO_LOG_H
#define MLGO_LOG_H

#include "mlgo/host.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Describes the features, with the decision as the last of them, where LLVM's own logs have it.
   `host` is one that mlgo_bind has accepted. */
void mlgo_log_header(FILE *file, const mlgo_host *host);

/* Starts the observations of one function or module. `name` is UTF-8. */
void mlgo_log_context(FILE *file, const char *name);

/* Records the binding's features and the decision taken. `number` counts from 0 in each context. */
void mlgo_log_observation(FILE *file, const mlgo_binding *binding, size_t number,
                          const void *decision);

#ifdef __cplusplus
}
#endif

#endif
