/* LLVM's three advisors, and what the command line has chosen for each. */
#ifndef MLGO_LIB_ADVISORS_ADVISOR_H
#define MLGO_LIB_ADVISORS_ADVISOR_H

#include "mlgo/host.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { ADVISOR_INLINER, ADVISOR_EVICTION, ADVISOR_PRIORITY, ADVISOR_COUNT } AdvisorKind;

typedef struct {
  const char *model_option, *log_option;
  mlgo_feature decision;

  /* Set while the command line is parsed, and constant after that. */
  const char *flag;
  const mlgo_model *model;
  bool is_for_size; /* the model decides only in functions that are optimised for size */
  const char *log_pattern;

  FILE *log; /* shared by the threads of a ThinLTO link: see log_file.c */
} Advisor;

extern Advisor advisors[ADVISOR_COUNT];
extern bool advisors_print_stats;

/* Defined by cmake/MLGOAdvisors.c, for the models that the plugin is built with. */
extern const mlgo_entry *const advisor_registries[ADVISOR_COUNT];
extern const bool *const advisor_entry_is_for_size[ADVISOR_COUNT];

bool advisor_set_model(AdvisorKind kind, const char *flag, const mlgo_reporter *reporter);
bool advisor_set_log(AdvisorKind kind, const char *pattern, const mlgo_reporter *reporter);

bool advisor_has_input(AdvisorKind kind, const char *name);

/* If not, LLVM is left alone. */
bool advisor_is_on(AdvisorKind kind);

#ifdef __cplusplus
}
#endif

#endif
