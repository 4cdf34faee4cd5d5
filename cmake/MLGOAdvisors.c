/* The registries of one plugin. mlgo_add_advisors generates the files that this includes. */
#include "mlgo/host.h"

#include "models/for_size.h"
#include "models/inliner.h"
#include "models/priority.h"
#include "models/regalloc.h"

static const mlgo_entry inliner[] = {
#define MLGO_MODEL MLGO_ENTRY
#include "models/inliner.def"
    MLGO_END};

static const mlgo_entry regalloc[] = {
#define MLGO_MODEL MLGO_ENTRY
#include "models/regalloc.def"
    MLGO_END};

static const mlgo_entry priority[] = {
#define MLGO_MODEL MLGO_ENTRY
#include "models/priority.def"
    MLGO_END};

/* In the order of AdvisorKind. Declared in lib/advisors/advisor.h, which is not installed.
   NOLINTNEXTLINE(misc-use-internal-linkage) */
const mlgo_entry *const advisor_registries[] = {inliner, regalloc, priority};

/* NOLINTNEXTLINE(misc-use-internal-linkage) */
const bool *const advisor_entry_is_for_size[] = {inliner_for_size, regalloc_for_size,
                                                 priority_for_size};
