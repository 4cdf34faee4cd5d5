/* Reads one operator of a model, and keeps what goes wrong until it is known to matter. */
#include "read/tosa.h"

enum { NAMES_PER_NOTE = 12 };

typedef struct Problem Problem;
struct Problems {
  Problem **items;
  size_t count, capacity;
};

struct Problem {
  const char *kind, *name;
  const char *text;       /* NULL if only its causes are to blame */
  struct Problems causes; /* all earlier than itself */
  bool matters;
};

bool is_readable(Value value) {
  return !value || !value->held->problem;
}

static Problem *add_problem(Reader *r, Problem problem) {
  Problem *kept = NEW(r->c, Problem, 1);
  *kept = problem;
  PUSH(r->c, r->state->problems, kept);
  return kept;
}

static Value value_with_problem(Reader *r, Problem *problem) {
  struct Value *value = new_value(r, F32, SCALAR_SHAPE);
  value->held->problem = problem;
  return value;
}

Value unreadable(Reader *r, const char *kind, const char *name, const char *problem) {
  return value_with_problem(r,
                            add_problem(r, (Problem){.kind = kind, .name = name, .text = problem}));
}

static bool add_causes(struct Problems *causes, ValueList values) {
  const size_t before = causes->count;
  for (size_t i = 0; i < values.count; i++)
    if (!is_readable(values.items[i]))
      PUSH(values.items[i]->r->c, *causes, values.items[i]->held->problem);
  return causes->count > before;
}

void need_readable(ValueList values) {
  for (size_t i = 0; i < values.count; i++)
    if (!is_readable(values.items[i])) {
      Reader *r = values.items[i]->r;
      const char *text = values.items[i]->held->problem->text;
      if (r->state->causes)
        add_causes(r->state->causes, values);
      refuse(r, "%s", text ? text : "it uses a tensor that cannot be computed");
    }
}

/* Returns what went wrong, or NULL. Whatever was built until then is left unused. */
static const char *read_guarded(Reader *r, void (*read)(void *), void *context,
                                struct Problems *causes) {
  const Cursor place = cursor(r->c);
  const MlirOperation draft = r->state->outermost_draft;
  struct Problems *outer_causes = r->state->causes;
  r->state->causes = causes;
  const char *problem = attempt(r->c, read, context);
  r->state->causes = outer_causes;
  r->state->outermost_draft = draft;
  move_to(r->c, place);
  return problem;
}

bool try_reading(Reader *r, void (*read)(void *context), void *context) {
  struct Problems causes = {0};
  const size_t earlier = r->state->problems.count;
  if (!read_guarded(r, read, context, &causes))
    return true;
  for (size_t i = earlier; i < r->state->problems.count; i++)
    r->state->problems.items[i]->matters = false;
  return false;
}

typedef struct {
  Node *node;
  void (*read)(Node *);
} Reading;

static void call_row(void *context) {
  const Reading *reading = context;
  reading->read(reading->node);
}

void read_node(Node *node, const char *refusal, void (*read)(Node *)) {
  Reader *r = node->r;
  Compilation *c = r->c;
  Problem problem = {node->kind, node->name, refusal, .matters = !node->output_count};
  node->outputs = NEW(c, Value, node->output_count);
  if (!add_causes(&problem.causes, node->inputs) && !refusal) {
    const MlirLocation outer = c->location;
    c->location = mlirLocationNameGet(
        c->context, ref(node->name && *node->name ? node->name : node->kind), (MlirLocation){0});
    const char *text = read_guarded(r, call_row, &(Reading){node, read}, &problem.causes);
    c->location = outer;
    if (!text)
      return;
    problem.text = problem.causes.count ? NULL : text;
  }
  const Value missing = value_with_problem(r, add_problem(r, problem));
  for (size_t i = 0; i < node->output_count; i++)
    node->outputs[i] = missing;
}

/* Operators of one kind with one problem. */
typedef struct {
  const Problem *first;
  Map seen;
  LIST(const char *) names;
} Group;
typedef LIST(Group *) Groups;

static Groups group_problems(Reader *r, size_t *total) {
  Compilation *c = r->c;
  Map by_text = {0};
  Groups groups = {0};
  for (size_t i = 0; i < r->state->problems.count; i++) {
    const Problem *problem = r->state->problems.items[i];
    if (!problem->matters || !problem->text)
      continue;
    const void *key = intern(c, format(c, "%s %s", problem->kind, problem->text));
    Group *group = map_entry(c, &by_text, key, sizeof *group);
    if (!group->first) {
      group->first = problem;
      PUSH(c, groups, group);
    }
    /* The body of a loop or a function is read many times. */
    const char *name = problem->name && *problem->name ? format(c, " '%s'", problem->name) : "";
    if (!map_get(&group->seen, intern(c, name))) {
      map_put(c, &group->seen, intern(c, name), group);
      PUSH(c, group->names, name);
      ++*total;
    }
  }
  return groups;
}

static const char *describe(Compilation *c, const Group *group, size_t first) {
  Text text = {0};
  append(c, &text, "%s", group->first->kind);
  for (size_t i = first; i < group->names.count && i < first + NAMES_PER_NOTE; i++)
    append(c, &text, "%s%s", i > first && *group->names.items[i] ? "," : "", group->names.items[i]);
  append(c, &text, ": %s", group->first->text);
  return text_of(&text);
}

bool report_problems(Reader *r, NamedValues kept) {
  for (size_t i = 0; i < kept.count; i++)
    if (!is_readable(kept.items[i].value))
      kept.items[i].value->held->problem->matters = true;
  for (size_t i = r->state->problems.count; i-- > 0;) {
    const Problem *problem = r->state->problems.items[i];
    for (size_t j = 0; problem->matters && j < problem->causes.count; j++)
      problem->causes.items[j]->matters = true;
  }
  size_t total = 0;
  const Groups groups = group_problems(r, &total);
  if (total == 1 && groups.count)
    report(r->c, "%s", describe(r->c, groups.items[0], 0));
  if (total <= 1)
    return total == 0;
  const ReadRequest *request = r->state->request;
  report(r->c, "%zu operators cannot be compiled", total);
  for (size_t i = 0; i < groups.count; i++)
    for (size_t first = 0; first < groups.items[i]->names.count; first += NAMES_PER_NOTE)
      request->on_note(request->context, describe(r->c, groups.items[i], first));
  return false;
}
