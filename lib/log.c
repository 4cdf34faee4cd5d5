/* The format is described in llvm/Analysis/Utils/TrainingLogger.h. */
#include "mlgo/log.h"
#include "binding.h"
#include "element.h"

#include <inttypes.h>

static void write_json_string(FILE *file, const char *text) {
  fputc('"', file);
  for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
    if (*c < ' ' || *c == '"' || *c == '\\')
      fprintf(file, "\\u%04x", *c);
    else
      fputc(*c, file);
  }
  fputc('"', file);
}

static void write_spec(FILE *file, const mlgo_feature *feature) {
  fputs("{\"name\":", file);
  write_json_string(file, feature->name);
  fprintf(file, ",\"type\":\"%s\",\"port\":0,\"shape\":[", mlgo_element(feature->type)->c_name);
  for (int i = 0; i < feature->rank; i++)
    fprintf(file, "%s%" PRId64, i ? "," : "", feature->shape[i]);
  fputs("]}", file);
}

void mlgo_log_header(FILE *file, const mlgo_host *host) {
  fputs("{\"features\":[", file);
  for (size_t i = 0; i < host->feature_count; i++) {
    write_spec(file, &host->features[i]);
    fputc(',', file);
  }
  write_spec(file, &host->decision);
  fputs("]}\n", file);
}

void mlgo_log_context(FILE *file, const char *name) {
  fputs("{\"context\":", file);
  write_json_string(file, name);
  fputs("}\n", file);
}

void mlgo_log_observation(FILE *file, const mlgo_binding *binding, size_t number,
                          const void *decision) {
  fprintf(file, "{\"observation\":%zu}\n", number);
  for (size_t i = 0; i < binding->host->feature_count; i++)
    fwrite(binding->slots[i].data, 1, binding->slots[i].size, file);
  fwrite(decision, 1, mlgo_feature_size(&binding->host->decision), file);
  fputc('\n', file);
}
