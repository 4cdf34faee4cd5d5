/* From ONNX's trees to mlgoc.trees, whose only test is whether a feature is at most a threshold.

   NaN fails that test. To send it the other way, the test is made of the negated feature. A test
   of equality or membership becomes a binary search, whose ends share the test's two children. */
#include "read/onnx/layers/classical.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Splits are made children first, and mlgoc.trees wants them in the opposite order. */
typedef struct {
  int64_t feature, children[2];
  double threshold;
} Split;

typedef struct {
  Reader *r;
  const Forest *forest;
  int64_t features;
  bool negates; /* whether any split reads a negated feature, which follow the others */
  LIST(Split) splits;
  int64_t *split_of;     /* by test */
  int64_t *tree_of_test; /* counted from 1; 0 for what no root reaches */
  int64_t *tree_of_leaf;
  bool shares_nodes;
} Splitter;

static int64_t add_split(Splitter *s, int64_t feature, float threshold, int64_t at_most,
                         int64_t otherwise) {
  PUSH(s->r->c, s->splits, (Split){feature, {at_most, otherwise}, threshold});
  return (int64_t)s->splits.count - 1;
}

/* The largest float that is at most `value`, or below it. NaN if there is none. */
static float float_limit(double value, bool inclusive) {
  float limit = (float)value;
  if (inclusive ? limit <= value : limit < value)
    return limit;
  return limit == -INFINITY ? NAN : nextafterf(limit, -INFINITY);
}

static int64_t split_order(Splitter *s, const Test *test, int64_t yes, int64_t no) {
  bool wants_low = test->comparison <= BELOW;
  bool bound_is_low = test->comparison == AT_MOST || test->comparison == ABOVE;
  int64_t low = wants_low ? yes : no, high = wants_low ? no : yes;
  double bound = test->values[0];
  if (isnan(bound))
    return add_split(s, test->feature, INFINITY, no, test->nan_is_true ? yes : no);
  if (test->nan_is_true != wants_low)
    return add_split(s, test->feature, float_limit(bound, bound_is_low), low, high);
  s->negates = true;
  return add_split(s, s->features + test->feature, float_limit(-bound, !bound_is_low), high, low);
}

static int compare_numbers(const void *a, const void *b) {
  double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

/* `above` is for what lies past the last member, as NaN does. */
static int64_t search_members(Splitter *s, int64_t feature, const double *members, size_t count,
                              int64_t yes, int64_t no, int64_t above) {
  if (!count)
    return above;
  size_t middle = count / 2;
  int64_t below = search_members(s, feature, members, middle, yes, no, no);
  int64_t low = add_split(s, feature, float_limit(members[middle], false), below, yes);
  int64_t high =
      search_members(s, feature, members + middle + 1, count - middle - 1, yes, no, above);
  return add_split(s, feature, (float)members[middle], low, high);
}

static int64_t split_membership(Splitter *s, const Test *test, int64_t yes, int64_t no) {
  Numbers members = {0};
  for (int64_t i = 0; i < test->value_count; i++)
    if ((float)test->values[i] == test->values[i])
      PUSH(s->r->c, members, test->values[i]);
  if (members.count)
    qsort(members.items, members.count, sizeof(double), compare_numbers);
  if (test->comparison == OTHER_THAN)
    return search_members(s, test->feature, members.items, members.count, no, yes, yes);
  int64_t above = test->nan_is_true ? add_split(s, test->feature, INFINITY, no, yes) : no;
  return search_members(s, test->feature, members.items, members.count, yes, no, above);
}

enum { UNSEEN = INT32_MIN, OPEN };

static int64_t translated(const Splitter *s, int64_t node) {
  return node < 0 ? node : s->split_of[node];
}

/* Notes that `tree` reaches a node, and says whether that is a test still to be translated. */
static bool reach(Splitter *s, int64_t node, int64_t tree) {
  const Forest *forest = s->forest;
  expect(s->r, node >= -forest->leaves && node < (int64_t)forest->tests.count,
         "a tree refers to a node that it does not have");
  int64_t *owner = node < 0 ? &s->tree_of_leaf[-1 - node] : &s->tree_of_test[node];
  s->shares_nodes |= *owner && *owner != tree + 1;
  *owner = tree + 1;
  expect(s->r, translated(s, node) != OPEN, "a tree has a cycle");
  return translated(s, node) == UNSEEN;
}

/* Depth first, with a stack of its own, since a tree may be a chain of any length. */
static void split_tree(Splitter *s, int64_t tree, Integers *path) {
  int64_t root = s->forest->roots.items[tree];
  if (reach(s, root, tree))
    PUSH(s->r->c, *path, root);
  while (path->count) {
    int64_t node = path->items[path->count - 1];
    const Test *test = &s->forest->tests.items[node];
    s->split_of[node] = OPEN;
    if (reach(s, test->if_true, tree)) {
      PUSH(s->r->c, *path, test->if_true);
    } else if (reach(s, test->if_false, tree)) {
      PUSH(s->r->c, *path, test->if_false);
    } else {
      expect(s->r, test->feature >= 0 && test->feature < s->features,
             "a tree tests feature %" PRId64 ", and its input has %" PRId64, test->feature,
             s->features);
      s->split_of[node] = (test->comparison <= ABOVE ? split_order : split_membership)(
          s, test, translated(s, test->if_true), translated(s, test->if_false));
      path->count--;
    }
  }
}

static Splitter split_forest(const Forest *forest, Value x) {
  Compilation *c = x->r->c;
  Splitter s = {x->r,
                forest,
                dim(x, 1),
                .split_of = NEW(c, int64_t, forest->tests.count),
                .tree_of_test = NEW(c, int64_t, forest->tests.count),
                .tree_of_leaf = NEW(c, int64_t, forest->leaves)};
  for (size_t i = 0; i < forest->tests.count; i++)
    s.split_of[i] = UNSEEN;
  Integers path = {0};
  for (size_t tree = 0; tree < forest->roots.count; tree++)
    split_tree(&s, (int64_t)tree, &path);
  /* TOSA has no empty tensors, so trees that are only leaves get a split that no root reaches. */
  if (!s.splits.count)
    add_split(&s, 0, 0, -1, -1);
  return s;
}

/* A leaf is a row of `width` values, for the targets from its tree's column on. */
typedef struct {
  int64_t width, rows, *columns, *row_of;
  float *values;
} Leaves;

/* A boosted tree votes for one target, and a random forest's for all. */
static void find_columns(const Splitter *s, Leaves *leaves) {
  const Forest *forest = s->forest;
  int64_t *ends = NEW(s->r->c, int64_t, forest->roots.count);
  for (size_t tree = 0; tree < forest->roots.count; tree++)
    leaves->columns[tree] = INT64_MAX;
  leaves->width = s->shares_nodes ? forest->targets : 1;
  for (size_t i = 0; i < forest->votes.count; i++) {
    Vote vote = forest->votes.items[i];
    expect(s->r, vote.target >= 0 && vote.target < forest->targets,
           "a leaf votes for target %" PRId64 ", and there are %" PRId64, vote.target,
           forest->targets);
    int64_t tree = s->tree_of_leaf[vote.leaf] - 1;
    if (tree < 0)
      continue;
    leaves->columns[tree] = smaller(leaves->columns[tree], vote.target);
    ends[tree] = larger(ends[tree], vote.target + 1);
    leaves->width = larger(leaves->width, ends[tree] - leaves->columns[tree]);
  }
  for (size_t tree = 0; tree < forest->roots.count; tree++)
    leaves->columns[tree] = smaller(leaves->columns[tree], forest->targets - leaves->width);
}

/* Most leaves of a fully grown tree vote for one class alone, and so are alike. */
static void share_rows(Compilation *c, Leaves *leaves, int64_t count) {
  size_t bytes = (size_t)leaves->width * sizeof(float), buckets = 2 * (size_t)count + 1;
  int64_t *last_with_hash = NEW(c, int64_t, buckets);
  for (int64_t leaf = 0; leaf < count; leaf++) {
    const float *row = leaves->values + leaf * leaves->width;
    uint64_t hash = 0;
    for (size_t i = 0; i < bytes; i++)
      hash = hash * 131 + ((const unsigned char *)row)[i];
    int64_t *like = &last_with_hash[hash % buckets];
    if (!leaves->rows || memcmp(leaves->values + *like * leaves->width, row, bytes) != 0) {
      *like = leaves->rows++;
      memmove(leaves->values + *like * leaves->width, row, bytes);
    }
    leaves->row_of[leaf] = *like;
  }
}

/* What a target starts from, and has where a leaf does not vote for it. */
static float no_vote(Combiner combiner) {
  return combiner == SMALLEST ? INFINITY : combiner == LARGEST ? -INFINITY : 0;
}

static Leaves collect_leaves(const Splitter *s, Combiner combiner) {
  Compilation *c = s->r->c;
  const Forest *forest = s->forest;
  Leaves leaves = {.columns = NEW(c, int64_t, forest->roots.count),
                   .row_of = NEW(c, int64_t, forest->leaves)};
  find_columns(s, &leaves);
  if (no_vote(combiner)) {
    leaves.width = forest->targets;
    memset(leaves.columns, 0, forest->roots.count * sizeof *leaves.columns);
  }
  int64_t count = shape_count(c, &SHAPE(forest->leaves, leaves.width));
  leaves.values = NEW(c, float, count);
  for (int64_t i = 0; i < count; i++)
    leaves.values[i] = no_vote(combiner);
  for (size_t i = 0; i < forest->votes.count; i++) {
    Vote vote = forest->votes.items[i];
    int64_t tree = s->tree_of_leaf[vote.leaf] - 1;
    if (tree < 0)
      continue;
    float weight = (float)vote.weight;
    expect(s->r, weight == vote.weight || isnan(weight),
           "its weights are doubles, and mlgoc has no arithmetic on them; export it with floats");
    float *value = &leaves.values[vote.leaf * leaves.width + vote.target - leaves.columns[tree]];
    *value = combiner == SMALLEST  ? fminf(*value, weight)
             : combiner == LARGEST ? fmaxf(*value, weight)
                                   : *value + weight;
  }
  share_rows(c, &leaves, forest->leaves);
  return leaves;
}

static int64_t final_index(const Splitter *s, const Leaves *leaves, int64_t node) {
  return node < 0 ? -1 - leaves->row_of[-1 - node] : (int64_t)s->splits.count - 1 - node;
}

static Value sum_trees(const Splitter *s, const Leaves *leaves, Value x, int64_t columns) {
  Reader *r = s->r;
  int64_t trees = (int64_t)s->forest->roots.count, count = (int64_t)s->splits.count;
  int64_t *roots = NEW(r->c, int64_t, trees), *splits = NEW(r->c, int64_t, 3 * count);
  double *thresholds = NEW(r->c, double, count);
  for (int64_t tree = 0; tree < trees; tree++)
    roots[tree] = final_index(s, leaves, translated(s, s->forest->roots.items[tree]));
  for (int64_t i = 0; i < count; i++) {
    const Split *split = &s->splits.items[count - 1 - i];
    splits[3 * i] = split->feature;
    for (int child = 0; child < 2; child++)
      splits[3 * i + 1 + child] = final_index(s, leaves, split->children[child]);
    thresholds[i] = split->threshold;
  }
  return custom("trees",
                VALUE_LIST(s->negates ? concat(VALUE_LIST(x, unary(NEGATE, x)), 1) : x,
                           constant_integers(r, I32, SHAPE(trees), roots),
                           constant_integers(r, I32, SHAPE(trees), leaves->columns),
                           constant_integers(r, I32, SHAPE(count, 3), splits),
                           constant_numbers(r, F32, SHAPE(count), thresholds),
                           constant(r, F32, SHAPE(leaves->rows, leaves->width), leaves->values)),
                F32, SHAPE(dim(x, 0), columns));
}

Value evaluate_forest(const Forest *forest, Value x, Combiner combiner) {
  int64_t trees = (int64_t)forest->roots.count, targets = forest->targets;
  expect(x->r, trees, "it has no trees");
  expect(x->r, targets > 0 && targets <= MAX_TENSOR_ELEMENTS, "it cannot have %" PRId64 " targets",
         targets);
  Splitter s = split_forest(forest, x);
  Leaves leaves = collect_leaves(&s, combiner);
  if (!no_vote(combiner)) {
    Value sums = sum_trees(&s, &leaves, x, targets);
    return combiner == MEAN ? with_scalar(DIVIDE, sums, (double)trees) : sums;
  }
  /* Each tree gets columns of its own. */
  for (int64_t tree = 0; tree < trees; tree++)
    leaves.columns[tree] = tree * targets;
  Value votes =
      reshape(sum_trees(&s, &leaves, x, trees * targets), SHAPE(dim(x, 0), trees, targets));
  Value y = reduce(combiner, votes, 1U << 1, false);
  return where(with_scalar(EQUAL, y, no_vote(combiner)), scalar_like(y, 0), y);
}
