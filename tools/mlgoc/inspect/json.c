/* The report for programs. docs/inspecting.md lists its fields. */
#include "facts.h"
#include "ir/interface.h"
#include "ir/quantization.h"

static const char *string(Compilation *c, const char *value) {
  return value ? format(c, "\"%s\"", escaped(c, value, "\"\\", "\\u%04x")) : "null";
}

static const char *quantization(Compilation *c, MlirOperation buffer) {
  const Quantization q = quantization_from(c, get_attribute(buffer, "quantization"));
  Text scales = {0}, zeros = {0};
  for (int64_t i = 0; i < q.count; i++) {
    append(c, &scales, "%s%.9g", i ? ", " : "", (double)q.scales[i]);
    append(c, &zeros, "%s%" PRId64, i ? ", " : "", q.zero_points[i]);
  }
  return q.count
             ? format(
                   c, "{\"scales\": [%s], \"zero_points\": [%s], \"axis\": %s, \"ties\": \"%s\"}",
                   scales.items, zeros.items, q.count > 1 ? format(c, "%" PRId64, q.axis) : "null",
                   q.ties_to_even ? "even" : "away")
             : "null";
}

static void write_tensors(Compilation *c, Text *text, const char *key, Operations buffers) {
  append(c, text, "  \"%s\": [", key);
  for (size_t i = 0; i < buffers.count; i++) {
    const MlirOperation buffer = buffers.items[i];
    append(c, text,
           "%s\n    {\"name\": %s, \"type\": \"%s\", \"shape\": [%s], \"bytes\": %" PRId64
           ", \"open_axis\": %s, \"quantization\": %s}",
           i ? "," : "", string(c, get_string(buffer, "name")), get_string(buffer, "type"),
           spell_sizes(c, buffer, ", "), bytes_of(result(buffer)),
           open_axis(buffer) < 0 ? "null" : format(c, "%d", open_axis(buffer)),
           quantization(c, buffer));
  }
  append(c, text, "\n  ],\n");
}

void write_json(Compilation *c, Text *text, const Facts *facts) {
  append(c, text, "{\n  \"function\": %s,\n", string(c, facts->entry));
  write_tensors(c, text, "inputs", facts->inputs);
  write_tensors(c, text, "outputs", facts->outputs);
  append(c, text, "  \"multiply_adds\": %" PRId64 ",\n", facts->multiply_adds);
  append(c, text, "  \"constant_bytes\": %" PRId64 ",\n", facts->constant_bytes);
  append(c, text, "  \"scratch_bytes\": %" PRId64 ",\n", facts->scratch_bytes);
  append(c, text, "  \"state_bytes\": %" PRId64 ",\n", facts->state_bytes);
  append(c, text, "  \"rewrites\": {");
  for (size_t i = 0; i < facts->rewrites.count; i++)
    append(c, text, "%s\n    \"%s\": \"%s\"", i ? "," : "", facts->rewrites.items[i].name,
           facts->rewrites.items[i].outcome);
  append(c, text, "\n  },\n  \"steps\": [");
  for (size_t i = 0; i < facts->steps.count; i++) {
    const StepFacts *step = &facts->steps.items[i];
    append(c, text,
           "%s\n    {\"step\": %zu, \"label\": %s, \"layer\": %s, \"multiply_adds\": %" PRId64
           ", \"general_because\": %s}",
           i ? "," : "", i + 1, string(c, step->label), string(c, step->layer), step->multiply_adds,
           string(c, step->general_because));
  }
  append(c, text, "\n  ]\n}\n");
}
