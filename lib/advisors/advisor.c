#include "advisor.h"
#include "../message.h"

#include <stdlib.h>
#include <string.h>

Advisor advisors[ADVISOR_COUNT] = {
    [ADVISOR_INLINER] = {.model_option = "mlgo-model",
                         .log_option = "mlgo-log",
                         .decision = {"inlining_decision", "i64", 1, {1}}},
    [ADVISOR_EVICTION] = {.model_option = "regalloc-mlgo-model",
                          .log_option = "regalloc-mlgo-log",
                          .decision = {"index_to_evict", "i64", 1, {1}}},
    [ADVISOR_PRIORITY] = {.model_option = "regalloc-priority-mlgo-model",
                          .log_option = "regalloc-priority-mlgo-log",
                          .decision = {"priority", "f32", 1, {1}}},
};

bool advisors_print_stats;

static bool replace(const char **setting, const char *value, const mlgo_reporter *reporter) {
  free((char *)*setting);
  *setting = strdup(value);
  return *setting || mlgo_fail(reporter, "out of memory");
}

bool advisor_set_model(AdvisorKind kind, const char *flag, const mlgo_reporter *reporter) {
  const mlgo_entry *registry = advisor_registries[kind];
  size_t index = 0;
  while (registry[index].flag && strcmp(registry[index].flag, flag) != 0)
    index++;
  advisors[kind].is_for_size = advisor_entry_is_for_size[kind][index];
  return mlgo_select(registry, flag, &advisors[kind].model, reporter) &&
         replace(&advisors[kind].flag, flag, reporter);
}

bool advisor_set_log(AdvisorKind kind, const char *pattern, const mlgo_reporter *reporter) {
  for (const Advisor *other = advisors; other < advisors + ADVISOR_COUNT; other++)
    if (other != &advisors[kind] && other->log_pattern && strcmp(other->log_pattern, pattern) == 0)
      return mlgo_fail(reporter, "-%s writes to '%s' too; each advisor needs its own log",
                       other->log_option, pattern);
  return replace(&advisors[kind].log_pattern, pattern, reporter);
}

bool advisor_has_input(AdvisorKind kind, const char *name) {
  const mlgo_model *model = advisors[kind].model;
  for (int i = 0; model && i < model->input_count; i++)
    if (strcmp(model->inputs[i].name, name) == 0)
      return true;
  return false;
}

bool advisor_is_on(AdvisorKind kind) {
  return advisors[kind].model || advisors[kind].log_pattern;
}
