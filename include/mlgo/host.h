/* What a compiler needs to ask a model for decisions: a registry, selection by flag, and a checked
   binding of its features to the model's inputs. Link mlgoc::host. */
#ifndef MLGO_HOST_H
#define MLGO_HOST_H

#include "mlgo/model.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum mlgo_severity { MLGO_WARNING, MLGO_ERROR } mlgo_severity;

/* Where messages go. A null reporter prints them to stderr. */
typedef struct mlgo_reporter {
  void (*report)(void *context, mlgo_severity severity, const char *message);
  void *context;
} mlgo_reporter;

/* A registry is an array of entries, made from the .def of mlgo_lower_models:

     static const mlgo_entry registry[] = {
     #define MLGO_MODEL MLGO_ENTRY
     #include "Models.def"
         MLGO_END};
*/
typedef struct mlgo_entry {
  const char *flag;
  const mlgo_model *(*describe)(void);
} mlgo_entry;

/* clang-format off */
#define MLGO_ENTRY(name, flag) {flag, name##_describe},
#define MLGO_END {NULL, NULL}
/* clang-format on */

/* Sets *model to the one that `flag` names, or to NULL if `flag` is NULL or "default".
   An unknown flag is an error that lists the known ones, and leaves *model as it was. */
bool mlgo_select(const mlgo_entry *registry, const char *flag, const mlgo_model **model,
                 const mlgo_reporter *reporter);

enum { MLGO_MAX_RANK = 6 };

/* A tensor that the host writes or reads. */
typedef struct mlgo_feature {
  const char *name;
  const char *type; /* as in mlgo_tensor */
  int rank;
  int64_t shape[MLGO_MAX_RANK];
} mlgo_feature;

/* The question that a host asks. */
typedef struct mlgo_host {
  const mlgo_feature *features;
  size_t feature_count;
  mlgo_feature decision;
} mlgo_host;

/* An instance of a model, bound to a host. Each thread needs its own. */
typedef struct mlgo_binding mlgo_binding;

/* Matches features to inputs by name, and checks the type and size of each and of the decision.
   Returns NULL after reporting every mismatch. `host` must outlive the binding.
   A null `model` gives a binding that only holds features, for logging the host's own heuristic. */
mlgo_binding *mlgo_bind(const mlgo_model *model, const mlgo_host *host,
                        const mlgo_reporter *reporter);
/* The same, for a model that merges several policies, and has an input `model_selector` to choose
   one. `digest` is the MD5 of the policy's name. With a null one this is mlgo_bind. */
mlgo_binding *mlgo_bind_merged(const mlgo_model *model, const mlgo_host *host,
                               const uint8_t digest[16], const mlgo_reporter *reporter);
void mlgo_unbind(mlgo_binding *binding);

/* Where to write host->features[index]: straight into the model, if it reads that feature.
   The address is fixed, and the value, zero at first, stays until it is written again. */
void *mlgo_feature_data(const mlgo_binding *binding, size_t index);

/* Whether the model reads host->features[index]. If not, the host need not compute it. */
bool mlgo_reads_feature(const mlgo_binding *binding, size_t index);

/* Runs the model. Returns its decision, valid until the next run, or NULL if there is no model. */
const void *mlgo_decide(mlgo_binding *binding);

#ifdef __cplusplus
}
#endif

#endif
