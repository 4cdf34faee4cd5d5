#include "session.h"
#include "../element.h"
#include "../message.h"
#include "log_file.h"
#include "mlgo/log.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct Session {
  AdvisorKind kind;
  Advisor *advisor;
  mlgo_reporter llvm;     /* LLVM's diagnostics */
  mlgo_reporter reporter; /* the same, with the user's flag in front */
  bool failed;

  mlgo_host host;
  mlgo_binding *binding;
  bool is_real; /* the decision is a float */
  struct {
    int64_t integer;
    float real;
  } advice;

  char *context;
  size_t observations; /* in this context */
  /* A context's log is gathered in memory, so that those of several threads do not interleave. */
  FILE *block;
  char *block_bytes;
  size_t block_size;

  uint64_t queries, nanoseconds;
  mlgo_feature features[];
};

static const char *flag_of(const Advisor *advisor) {
  return advisor->flag ? advisor->flag : "default";
}

static void report(void *context, mlgo_severity severity, const char *text) {
  Session *session = context;
  session->failed |= severity == MLGO_ERROR;
  Message message = {0};
  mlgo_message_add(&message, "-%s=%s: %s", session->advisor->model_option,
                   flag_of(session->advisor), text);
  mlgo_message_send(&message, severity, &session->llvm);
}

/* The wall clock also counts time spent preempted, so it can only overstate. */
static uint64_t read_clock(void) {
  struct timespec now = {0};
  if (advisors_print_stats)
    clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static mlgo_feature feature_from(const FeatureSpec *spec) {
  const Element *element = mlgo_element_from_c(spec->c_type);
  mlgo_feature feature = {spec->name, element ? element->name : NULL, (int)spec->rank, {0}};
  for (size_t i = 0; i < spec->rank && i < MLGO_MAX_RANK; i++)
    feature.shape[i] = spec->shape[i];
  return feature;
}

static void start_log(Session *session) {
  if (!session->advisor->model && session->kind != ADVISOR_INLINER) {
    mlgo_fail(&session->reporter, "-%s needs a model: LLVM does not reveal its own choice",
              session->advisor->log_option);
  } else if (log_file_open(session->advisor, &session->host, &session->reporter)) {
    session->block = open_memstream(&session->block_bytes, &session->block_size);
    if (!session->block)
      mlgo_fail(&session->reporter, "out of memory");
  }
}

static void write_block(Session *session) {
  if (!session->block || session->failed)
    return;
  if (fflush(session->block) != 0 || ferror(session->block))
    mlgo_fail(&session->reporter, "out of memory");
  else
    log_file_append(session->advisor, session->block_bytes, session->block_size,
                    &session->reporter);
  fseek(session->block, 0, SEEK_SET);
}

Session *session_open(AdvisorKind kind, const FeatureSpec *specs, size_t count,
                      const uint8_t *selector_digest, mlgo_reporter reporter) {
  const uint64_t start = read_clock();
  Session *session = calloc(1, sizeof *session + count * sizeof(mlgo_feature));
  if (!session)
    return NULL;
  session->kind = kind;
  session->advisor = &advisors[kind];
  session->llvm = reporter;
  session->reporter = (mlgo_reporter){report, session};
  for (size_t i = 0; i < count; i++)
    session->features[i] = feature_from(&specs[i]);
  session->host = (mlgo_host){session->features, count, session->advisor->decision};
  /* A float cannot hold every priority, so a model may answer with an integer. */
  const mlgo_model *model = session->advisor->model;
  if (model && model->output_count == 1 && strcmp(model->outputs->type, "i64") == 0)
    session->host.decision.type = "i64";
  session->is_real = strcmp(session->host.decision.type, "f32") == 0;

  session->binding = mlgo_bind_merged(model, &session->host, selector_digest, &session->reporter);
  if (!session->binding) /* LLVM still needs somewhere to put its features. */
    session->binding = mlgo_bind(NULL, &session->host, &session->reporter);
  if (!session->binding) {
    free(session);
    return NULL;
  }
  if (session->advisor->log_pattern && !session->failed)
    start_log(session);
  session->nanoseconds = read_clock() - start;
  return session;
}

void session_close(Session *session) {
  write_block(session);
  if (advisors_print_stats)
    fprintf(stderr, "-%s=%s: %" PRIu64 " queries in %" PRIu64 " ns\n",
            session->advisor->model_option, flag_of(session->advisor), session->queries,
            session->nanoseconds);
  if (session->block)
    fclose(session->block);
  free(session->block_bytes);
  free(session->context);
  mlgo_unbind(session->binding);
  free(session);
}

void *session_feature_data(const Session *session, size_t index) {
  return mlgo_feature_data(session->binding, index);
}

bool session_reads_feature(const Session *session, size_t index) {
  return mlgo_reads_feature(session->binding, index);
}

void session_enter(Session *session, const char *context) {
  free(session->context);
  session->context = strdup(context);
  session->observations = 0;
  write_block(session);
  if (session->block)
    mlgo_log_context(session->block, context);
}

static int64_t inlining_advice(const Session *session, const int64_t *decision) {
  for (size_t i = 0; !decision; i++)
    if (strcmp(session->features[i].name, "inlining_default") == 0)
      decision = session_feature_data(session, i);
  return *decision != 0;
}

/* LLVM would index an array with this unchecked, and evict from a register that it may not. */
static int64_t eviction_advice(Session *session, const int64_t *decision) {
  const int64_t *mask = session_feature_data(session, 0);
  int64_t slots = (int64_t)(mlgo_feature_size(&session->features[0]) / sizeof *mask);
  if (decision) {
    bool exists = *decision >= 0 && *decision < slots;
    if (exists && mask[*decision])
      return *decision;
    if (!session->failed)
      mlgo_fail(&session->reporter,
                "in function '%s', the model chose slot %" PRId64
                ", which %s; it must choose one where the input 'mask' is 1",
                session->context ? session->context : "", *decision,
                exists ? "is masked" : "does not exist");
  }
  /* The last slot, if allowed, evicts nothing, which is the quickest way to the end. */
  int64_t slot = slots - 1;
  while (slot > 0 && !mask[slot])
    slot--;
  return slot;
}

/* LLVM converts this to unsigned, which is undefined for NaN and out of range. */
static float priority_advice(const float *decision) {
  const float largest = 0x1.fffffep31F;
  if (!decision || !(*decision > 0))
    return 0;
  return *decision < largest ? *decision : largest;
}

static int64_t exact_priority_advice(const int64_t *decision) {
  if (!decision || *decision < 0)
    return 0;
  return *decision < UINT32_MAX ? *decision : UINT32_MAX;
}

uint32_t session_priority(const Session *session) {
  return session->is_real ? (uint32_t)session->advice.real : (uint32_t)session->advice.integer;
}

void *session_advise(Session *session) {
  const uint64_t start = read_clock();
  const void *decision = session->failed ? NULL : mlgo_decide(session->binding);
  if (session->kind == ADVISOR_INLINER)
    session->advice.integer = inlining_advice(session, decision);
  else if (session->kind == ADVISOR_EVICTION)
    session->advice.integer = eviction_advice(session, decision);
  else if (session->is_real)
    session->advice.real = priority_advice(decision);
  else
    session->advice.integer = exact_priority_advice(decision);

  if (session->block && !session->failed)
    mlgo_log_observation(session->block, session->binding, session->observations++,
                         session->is_real ? (void *)&session->advice.real
                                          : &session->advice.integer);
  session->queries++;
  session->nanoseconds += read_clock() - start;
  return session->kind == ADVISOR_PRIORITY ? (void *)&session->advice.real
                                           : &session->advice.integer;
}
