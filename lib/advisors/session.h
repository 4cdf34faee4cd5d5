/* One advisor at work on one module, on one thread: it binds the chosen model to LLVM's features,
   checks its advice, and keeps the log. After an error it goes on giving harmless advice, since
   LLVM finishes the module before it stops. */
#ifndef MLGO_LIB_ADVISORS_SESSION_H
#define MLGO_LIB_ADVISORS_SESSION_H

#include "advisor.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Session Session;

/* A TensorSpec. The name must outlive the session. */
typedef struct {
  const char *name;
  const char *c_type;
  const int64_t *shape;
  size_t rank;
} FeatureSpec;

/* Returns NULL, after an error, if the features are not valid or memory runs out. For the inliner,
   `inlining_default` is the heuristic's decision; for eviction, the first is the mask. */
Session *session_open(AdvisorKind kind, const FeatureSpec *specs, size_t count,
                      const uint8_t *selector_digest, mlgo_reporter reporter);
void session_close(Session *session);

void *session_feature_data(const Session *session, size_t index);

bool session_reads_feature(const Session *session, size_t index);

/* Names the function or module that the next queries are about. */
void session_enter(Session *session, const char *context);

/* Answers the query that is in the features now, with advice that is safe for LLVM to follow. */
void *session_advise(Session *session);

/* The last advice on priority, with all of its bits. */
uint32_t session_priority(const Session *session);

#ifdef __cplusplus
}
#endif

#endif
