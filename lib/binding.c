/* Binds a host's features to a model's inputs, by name. A host writes through the addresses that it
   gets here, so a tensor of another type or size is refused before any is handed out. */
#include "binding.h"
#include "element.h"
#include "message.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const mlgo_feature selector = {"model_selector", "ui64", 1, {2}};

static const mlgo_tensor *find_tensor(const mlgo_tensor *tensors, int count, const char *name) {
  for (int i = 0; i < count; i++)
    if (strcmp(tensors[i].name, name) == 0)
      return &tensors[i];
  return NULL;
}

static const mlgo_tensor *find_input(const mlgo_model *model, const char *name) {
  return find_tensor(model->inputs, model->input_count, name);
}

static const mlgo_feature *find_feature(const mlgo_host *host, const char *name) {
  for (size_t i = 0; i < host->feature_count; i++)
    if (strcmp(host->features[i].name, name) == 0)
      return &host->features[i];
  return NULL;
}

/* Converters often drop the names of results, so a lone result needs none. */
static const mlgo_tensor *find_decision(const mlgo_model *model, const mlgo_host *host) {
  const char *name = model->output_count == 1 ? model->outputs->name : host->decision.name;
  return find_tensor(model->outputs, model->output_count, name);
}

/* Inputs that TF-Agents leaves in every exported policy, and that no compiler sets. */
static bool is_training_leftover(const char *name) {
  return strcmp(name, "step_type") == 0 || strcmp(name, "reward") == 0 ||
         strcmp(name, "discount") == 0;
}

static bool check_feature(const mlgo_feature *feature, const mlgo_reporter *reporter) {
  if (!feature->name)
    return mlgo_fail(reporter, "the host has a tensor without a name");
  return mlgo_feature_size(feature) != 0 ||
         mlgo_fail(reporter, "the host's '%s' has an unknown type or an invalid shape",
                   feature->name);
}

static bool check_host(const mlgo_host *host, const mlgo_reporter *reporter) {
  for (size_t i = 0; i < host->feature_count; i++) {
    const mlgo_feature *feature = &host->features[i];
    if (!check_feature(feature, reporter))
      return false;
    if (find_feature(host, feature->name) != feature)
      return mlgo_fail(reporter, "the host has two features named '%s'", feature->name);
  }
  return check_feature(&host->decision, reporter);
}

static void add_type(Message *message, const char *type, int rank, const int64_t *shape,
                     size_t size) {
  mlgo_message_add(message, "tensor<");
  for (int i = 0; i < rank; i++)
    mlgo_message_add(message, "%" PRId64 "x", shape[i]);
  mlgo_message_add(message, "%s> (%zu bytes)", type, size);
}

/* Shapes may differ: tensor<i64> and tensor<1xi64> are the same bytes. */
static bool check_match(const char *role, const mlgo_tensor *tensor, const mlgo_feature *feature,
                        const mlgo_reporter *reporter) {
  size_t size = mlgo_feature_size(feature);
  if (strcmp(tensor->type, feature->type) == 0 && tensor->size == size)
    return true;
  Message message = {0};
  mlgo_message_add(&message, "the model's %s '%s' is ", role, tensor->name);
  add_type(&message, tensor->type, tensor->rank, tensor->shape, tensor->size);
  mlgo_message_add(&message, ", but the host's '%s' is ", feature->name);
  add_type(&message, feature->type, feature->rank, feature->shape, size);
  mlgo_message_send(&message, MLGO_ERROR, reporter);
  return false;
}

static void add_names(Message *message, const mlgo_tensor *tensors, int count) {
  for (int i = 0; i < count; i++)
    mlgo_message_add(message, "%s%s", i ? ", " : "", tensors[i].name);
  if (count == 0)
    mlgo_message_add(message, "none");
}

static void report_nothing_shared(const mlgo_model *model, const mlgo_host *host,
                                  const mlgo_reporter *reporter) {
  Message message = {0};
  mlgo_message_add(&message, "the model shares no input with its host; the model reads ");
  add_names(&message, model->inputs, model->input_count);
  mlgo_message_add(&message, "; the host provides %s", host->feature_count ? "" : "none");
  for (size_t i = 0; i < host->feature_count; i++)
    mlgo_message_add(&message, "%s%s", i ? ", " : "", host->features[i].name);
  mlgo_message_send(&message, MLGO_ERROR, reporter);
}

static bool check_inputs(const mlgo_model *model, const mlgo_host *host,
                         const mlgo_reporter *reporter) {
  bool ok = true, shared = false;
  for (int i = 0; i < model->input_count; i++) {
    const mlgo_tensor *input = &model->inputs[i];
    const mlgo_feature *feature = find_feature(host, input->name);
    if (!feature)
      continue;
    shared = true;
    if (find_input(model, input->name) != input)
      ok = mlgo_fail(reporter, "the model has two inputs named '%s'", input->name);
    else if (!check_match("input", input, feature, reporter))
      ok = false;
  }
  if (!shared)
    report_nothing_shared(model, host, reporter);
  return ok && shared;
}

static bool check_decision(const mlgo_model *model, const mlgo_host *host,
                           const mlgo_reporter *reporter) {
  const mlgo_tensor *result = find_decision(model, host);
  if (result)
    return check_match("result", result, &host->decision, reporter);
  Message message = {0};
  mlgo_message_add(&message, "the model has no result named '%s'; it has ", host->decision.name);
  add_names(&message, model->outputs, model->output_count);
  mlgo_message_send(&message, MLGO_ERROR, reporter);
  return false;
}

static const mlgo_tensor *find_selector(const mlgo_model *model) {
  const mlgo_tensor *input = find_input(model, selector.name);
  return input && strcmp(input->type, selector.type) == 0 ? input : NULL;
}

/* Left at zero, a selector would choose some policy without a word. */
static bool check_selector(const mlgo_model *model, const mlgo_host *host, const uint8_t *digest,
                           const mlgo_reporter *reporter) {
  const mlgo_tensor *input = find_input(model, selector.name);
  if (digest)
    return input ? check_match("input", input, &selector, reporter)
                 : mlgo_fail(reporter, "a policy was selected, but the model has no input '%s'",
                             selector.name);
  return !find_selector(model) || find_feature(host, selector.name) ||
         mlgo_fail(reporter,
                   "the model merges several policies, and none was selected for its input '%s'",
                   selector.name);
}

/* A host writes some features once, and others never. */
static bool check_inputs_last(const mlgo_model *model, const mlgo_reporter *reporter) {
  const mlgo_details *details = mlgo_details_of(model);
  return !details || !details->overwrites_inputs ||
         mlgo_fail(reporter, "the model overwrites its inputs; compile it without --reuse-input");
}

/* As LLVM has it: the digest's second half and then its first, each read as little-endian. */
static void write_selector(mlgo_binding *binding, const uint8_t *digest) {
  uint64_t words[2] = {0, 0};
  for (int i = 0; i < 16; i++)
    words[1 - i / 8] |= (uint64_t)digest[i] << 8 * (i % 8);
  memcpy((char *)binding->instance + find_selector(binding->model)->offset, words, sizeof words);
}

static void warn_of_unset_inputs(const mlgo_model *model, const mlgo_host *host,
                                 const mlgo_reporter *reporter) {
  Message message = {0};
  int count = 0;
  for (int i = 0; i < model->input_count; i++) {
    const char *name = model->inputs[i].name;
    if (!find_feature(host, name) && !is_training_leftover(name) &&
        &model->inputs[i] != find_selector(model))
      mlgo_message_add(&message, "%s%s",
                       count++ ? ", " : "inputs that the host does not provide stay zero: ", name);
  }
  if (count)
    mlgo_message_send(&message, MLGO_WARNING, reporter);
}

static bool allocate(mlgo_binding *binding) {
  const mlgo_model *model = binding->model;
  const mlgo_host *host = binding->host;
  if (model) {
    binding->instance = malloc(model->size);
    if (!binding->instance)
      return false;
    model->init(binding->instance);
    binding->decision = (char *)binding->instance + find_decision(model, host)->offset;
  }
  for (size_t i = 0; i < host->feature_count; i++) {
    const mlgo_tensor *input = model ? find_input(model, host->features[i].name) : NULL;
    Slot *slot = &binding->slots[i];
    slot->size = mlgo_feature_size(&host->features[i]);
    slot->in_model = input != NULL;
    slot->data = input ? (char *)binding->instance + input->offset : calloc(1, slot->size);
    if (!slot->data)
      return false;
  }
  return true;
}

mlgo_binding *mlgo_bind(const mlgo_model *model, const mlgo_host *host,
                        const mlgo_reporter *reporter) {
  return mlgo_bind_merged(model, host, NULL, reporter);
}

mlgo_binding *mlgo_bind_merged(const mlgo_model *model, const mlgo_host *host,
                               const uint8_t digest[16], const mlgo_reporter *reporter) {
  if (!check_host(host, reporter))
    return NULL;
  if (model) {
    bool inputs_match = check_inputs(model, host, reporter);
    inputs_match &= check_selector(model, host, digest, reporter);
    inputs_match &= check_inputs_last(model, reporter);
    if (!check_decision(model, host, reporter) || !inputs_match)
      return NULL;
    warn_of_unset_inputs(model, host, reporter);
  }

  mlgo_binding *binding = calloc(1, sizeof *binding + host->feature_count * sizeof(Slot));
  if (binding) {
    binding->host = host;
    binding->model = model;
    if (allocate(binding)) {
      if (model && digest)
        write_selector(binding, digest);
      return binding;
    }
  }
  mlgo_unbind(binding);
  mlgo_fail(reporter, "out of memory");
  return NULL;
}

void mlgo_unbind(mlgo_binding *binding) {
  if (!binding)
    return;
  for (size_t i = 0; i < binding->host->feature_count; i++)
    if (!binding->slots[i].in_model)
      free(binding->slots[i].data);
  free(binding->instance);
  free(binding);
}

void *mlgo_feature_data(const mlgo_binding *binding, size_t index) {
  return binding->slots[index].data;
}

bool mlgo_reads_feature(const mlgo_binding *binding, size_t index) {
  return binding->slots[index].in_model;
}

const void *mlgo_decide(mlgo_binding *binding) {
  if (binding->model)
    binding->model->run(binding->instance);
  return binding->decision;
}
