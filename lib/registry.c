/* Selection of a model by its flag. */
#include "message.h"

#include <string.h>

bool mlgo_select(const mlgo_entry *registry, const char *flag, const mlgo_model **model,
                 const mlgo_reporter *reporter) {
  if (!flag || strcmp(flag, "default") == 0) {
    *model = NULL;
    return true;
  }
  for (const mlgo_entry *entry = registry; entry->flag; entry++) {
    if (strcmp(entry->flag, flag) == 0) {
      *model = entry->describe();
      return true;
    }
  }

  Message message = {0};
  mlgo_message_add(&message, "unknown model '%s'; choose from: default", flag);
  for (const mlgo_entry *entry = registry; entry->flag; entry++)
    mlgo_message_add(&message, ", %s", entry->flag);
  mlgo_message_send(&message, MLGO_ERROR, reporter);
  return false;
}
