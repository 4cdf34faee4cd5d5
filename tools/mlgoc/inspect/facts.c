#include "facts.h"
#include "../fingerprint.h"
#include "../guard.h"
#include "inspect.h"
#include "ir/layers.h"
#include "options.h"

typedef struct {
  ReportFormat format;
  MlirStringCallback write;
  void *user_data;
} Job;

static int64_t total_multiply_adds(Compilation *c) {
  const Operations ops = operations_under(c, c->module);
  int64_t total = 0;
  for (size_t i = 0; i < ops.count; i++)
    total += multiply_adds(ops.items[i]);
  return total;
}

static bool run_stages(Compilation *c, Facts *facts) {
  for (const Stage *stage = pipeline_stages; !same_text(stage->name, "mlgo-emit"); stage++) {
    const uint64_t before = stage->is_rewrite ? fingerprint(c, c->module) : 0;
    guard_enter_stage(stage->name);
    if (!pipeline_run_stage(c->module, stage))
      return false;
    guard_enter_stage("inspect");
    if (same_text(stage->name, "mlgo-import"))
      facts->multiply_adds = total_multiply_adds(c);
    if (stage->is_rewrite)
      PUSH(c, facts->rewrites,
           (RewriteFacts){stage->name, is_disabled(c, stage)                 ? "disabled"
                                       : fingerprint(c, c->module) != before ? "fired"
                                                                             : "idle"});
  }
  return true;
}

static void add_uses(Compilation *c, Uses *uses, Map *written, MlirOperation op) {
  for (int i = 0; i < operand_count(op); i++) {
    const MlirOperation buffer = producer(operand(op, i));
    const Effect effect = operand_info(op, i)->effect;
    if (!is_op(buffer, "mlgo.buffer") || effect == WORKS_IN)
      continue;
    if (effect == READS) {
      PUSH(c, uses->reads, buffer);
    } else if (!map_get(written, buffer.ptr)) {
      map_put(c, written, buffer.ptr, buffer.ptr);
      PUSH(c, uses->writes, buffer);
    }
  }
}

static Uses uses_of(Compilation *c, MlirOperation step) {
  Uses uses = {0};
  Map written = {0};
  add_uses(c, &uses, &written, step);
  if (region_count(step))
    FOR_EACH_OP (op, region_block(step, 0))
      add_uses(c, &uses, &written, op);
  return uses;
}

static StepFacts step_facts(Compilation *c, MlirOperation op) {
  const char *reason = get_string(op, "untuned");
  if (!reason && is_op(op, "mlgo.conv"))
    reason = "mlgo-tune-layers is disabled";
  return (StepFacts){
      op, step_label(c, op), source_layer(c, op), reason, multiply_adds(op), uses_of(c, op), 0};
}

/* Equal constants are stored once. */
static int64_t new_constant_bytes(Compilation *c, Map *stored, MlirOperation user) {
  int64_t bytes = 0;
  for (int i = 0; i < operand_count(user); i++) {
    const MlirOperation op = producer(operand(user, i));
    if (!is_op(op, "mlgo.data") || map_get(stored, get_attribute(op, "value").ptr))
      continue;
    map_put(c, stored, get_attribute(op, "value").ptr, op.ptr);
    bytes += bytes_of(result(op));
  }
  return bytes;
}

static void read_plan(Compilation *c, Facts *facts) {
  const Operations ops = operations_under(c, c->module);
  Map stored = {0};
  for (size_t i = 0; i < ops.count; i++) {
    const MlirOperation op = ops.items[i];
    if (is_buffer_in(op, "in"))
      PUSH(c, facts->inputs, op);
    else if (is_buffer_in(op, "out"))
      PUSH(c, facts->outputs, op);
    else if (is_buffer_in(op, "state"))
      facts->state_bytes += bytes_of(result(op));
    else if (is_step(op))
      PUSH(c, facts->steps, step_facts(c, op));
    const int64_t bytes = new_constant_bytes(c, &stored, op);
    facts->constant_bytes += bytes;
    if (facts->steps.count &&
        (is_step(op) || is_op(mlirOperationGetParentOperation(op), "mlgo.loop")))
      facts->steps.items[facts->steps.count - 1].constant_bytes += bytes;
  }
  facts->entry = get_string(c->module, "mlgo.entry");
  facts->scratch_bytes = get_int(c->module, "mlgo.scratch_bytes");
}

static bool inspect(Compilation *c, const void *data) {
  const Job *job = data;
  static void (*const writers[])(Compilation *, Text *,
                                 const Facts *) = {[REPORT_TEXT] = write_text,
                                                   [REPORT_JSON] = write_json,
                                                   [REPORT_DOT] = write_dot,
                                                   [REPORT_HTML] = write_html};
  Facts facts = {0};
  if (!run_stages(c, &facts))
    return false;
  read_plan(c, &facts);
  Text text = {0};
  writers[job->format](c, &text, &facts);
  job->write(ref(text.items), job->user_data);
  return true;
}

bool inspect_model(MlirOperation module, ReportFormat format, MlirStringCallback write,
                   void *user_data) {
  return compilation_run_with(module, inspect, &(Job){format, write, user_data});
}
