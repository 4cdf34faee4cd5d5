/* The attributes of the tree ensembles. */
#include "read/onnx/layers/classical.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static Numbers numbers_in(Value tensor) {
  if (!tensor)
    return (Numbers){0};
  return (Numbers){(double *)numbers_of(tensor, "an attribute"), (size_t)size_of(tensor), 0};
}

/* A list of floats, which may also be given as a tensor. */
static Numbers read_numbers(OnnxNode *n, const char *name) {
  Numbers listed = floats_attribute(n, name);
  Numbers held = numbers_in(tensor_attribute(n, format(n->r->c, "%s_as_tensor", name)));
  expect(n->r, !listed.count || !held.count, "it has `%s` both as a list and as a tensor", name);
  return listed.count ? listed : held;
}

static const double *of_length(Reader *r, Numbers list, const char *name, int64_t count) {
  expect(r, (int64_t)list.count == count, "`%s` has %zu values, and should have %" PRId64, name,
         list.count, count);
  return list.items;
}

/* The fields of each test that both layouts have in common. */
static void start_tests(OnnxNode *n, Forest *forest, int64_t count, const double *values) {
  const char *nans_name = "nodes_missing_value_tracks_true";
  const int64_t *features = ints_of_length(n, "nodes_featureids", count);
  const int64_t *if_true = ints_of_length(n, "nodes_truenodeids", count);
  const int64_t *if_false = ints_of_length(n, "nodes_falsenodeids", count);
  const int64_t *nans =
      ints_attribute(n, nans_name).count ? ints_of_length(n, nans_name, count) : NULL;
  skip_attribute(n, "nodes_hitrates");
  for (int64_t i = 0; i < count; i++)
    PUSH(n->r->c, forest->tests,
         (Test){AT_MOST, features[i], if_true[i], if_false[i], nans && nans[i], values + i, 1});
}

/* The older operators name a node by its tree and a number within it. */
typedef struct {
  int64_t tree, id;
  int64_t reference; /* as a Forest has it */
  bool has_parent;
} NamedNode;
typedef LIST(NamedNode) NamedNodes;

static int compare_names(const void *first, const void *second) {
  const NamedNode *a = first, *b = second;
  return a->tree != b->tree ? (a->tree < b->tree ? -1 : 1) : (a->id > b->id) - (a->id < b->id);
}

static NamedNode *find_node(Reader *r, NamedNodes nodes, int64_t tree, int64_t id) {
  NamedNode *found = bsearch(&(NamedNode){.tree = tree, .id = id}, nodes.items, nodes.count,
                             sizeof *found, compare_names);
  expect(r, found, "tree %" PRId64 " has no node %" PRId64, tree, id);
  return found;
}

static Comparison comparison_named(Reader *r, const char *mode) {
  static const char *const names[] = {"BRANCH_LEQ", "BRANCH_LT", "BRANCH_GTE",
                                      "BRANCH_GT",  "BRANCH_EQ", "BRANCH_NEQ"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    if (!strcmp(mode, names[i]))
      return (Comparison)i;
  refuse(r, "ONNX has no node mode called '%s'", mode);
}

static int64_t adopt(NamedNode *child) {
  child->has_parent = true;
  return child->reference;
}

/* A leaf keeps its place among the tests, where nothing refers to it. */
static NamedNodes read_named_nodes(OnnxNode *n, Forest *forest) {
  Reader *r = n->r;
  Strings modes = strings_attribute(n, "nodes_modes");
  int64_t count = (int64_t)modes.count;
  expect(r, count, "it has no trees");
  const int64_t *trees = ints_of_length(n, "nodes_treeids", count);
  const int64_t *ids = ints_of_length(n, "nodes_nodeids", count);
  skip_attribute(n, "nodes_hitrates_as_tensor");
  start_tests(n, forest, count,
              of_length(r, read_numbers(n, "nodes_values"), "nodes_values", count));
  NamedNodes nodes = {0};
  for (int64_t i = 0; i < count; i++)
    PUSH(r->c, nodes,
         (NamedNode){trees[i], ids[i], strcmp(modes.items[i], "LEAF") ? i : -++forest->leaves,
                     false});
  qsort(nodes.items, nodes.count, sizeof *nodes.items, compare_names);

  for (NamedNode *node = nodes.items; node < nodes.items + count; node++) {
    expect(r, node == nodes.items || compare_names(node - 1, node),
           "tree %" PRId64 " has two nodes numbered %" PRId64, node->tree, node->id);
    if (node->reference < 0)
      continue;
    Test *test = &forest->tests.items[node->reference];
    test->comparison = comparison_named(r, modes.items[node->reference]);
    test->if_true = adopt(find_node(r, nodes, node->tree, test->if_true));
    test->if_false = adopt(find_node(r, nodes, node->tree, test->if_false));
  }
  /* A tree's root is the first of its nodes that is no other's child. */
  for (int64_t i = 0; i < count;) {
    int64_t tree = trees[i];
    const NamedNode *root = NULL;
    for (; i < count && trees[i] == tree; i++)
      if (!root && !find_node(r, nodes, tree, ids[i])->has_parent)
        root = find_node(r, nodes, tree, ids[i]);
    expect(r, root, "tree %" PRId64 " has a cycle, or its nodes are not listed together", tree);
    PUSH(r->c, forest->roots, root->reference);
  }
  return nodes;
}

/* `prefix` is how the names of the votes' attributes start. */
static Forest read_named_forest(OnnxNode *n, const char *prefix, int64_t targets) {
  Compilation *c = n->r->c;
  Forest forest = {.targets = targets};
  NamedNodes nodes = read_named_nodes(n, &forest);
  Numbers weights = read_numbers(n, format(c, "%s_weights", prefix));
  int64_t count = (int64_t)weights.count;
  const int64_t *trees = ints_of_length(n, format(c, "%s_treeids", prefix), count);
  const int64_t *ids = ints_of_length(n, format(c, "%s_nodeids", prefix), count);
  const int64_t *chosen = ints_of_length(n, format(c, "%s_ids", prefix), count);
  for (int64_t i = 0; i < count; i++) {
    int64_t reference = find_node(n->r, nodes, trees[i], ids[i])->reference;
    /* Old exporters also list weights for inner nodes, where no walk ends. */
    if (reference < 0)
      PUSH(c, forest.votes, (Vote){-1 - reference, chosen[i], weights.items[i]});
  }
  return forest;
}

static Value plus_bases(Value scores, Numbers bases) {
  if (!bases.count)
    return scores;
  of_length(scores->r, bases, "base_values", dim(scores, 1));
  for (size_t i = 0; i < bases.count; i++)
    expect(scores->r, (float)bases.items[i] == bases.items[i], "`base_values` must be floats");
  return add(scores, constant_numbers(scores->r, F32, SHAPE(dim(scores, 1)), bases.items));
}

static void read_regressor(OnnxNode *n) {
  static const Combiner combiners[] = {SUM, MEAN, SMALLEST, LARGEST};
  Forest forest = read_named_forest(n, "target", int_attribute(n, "n_targets", 1));
  int aggregate =
      choice_attribute(n, "aggregate_function", CHOICES("SUM", "AVERAGE", "MIN", "MAX"));
  Value scores = evaluate_forest(&forest, feature_rows(n), combiners[aggregate]);
  onnx_output(n, 0,
              transformed(plus_bases(scores, read_numbers(n, "base_values")), read_transform(n)));
}

/* Of two classes, exporters give votes for only one. Whichever they name, those are the second's:
   its probability if none is negative, and otherwise a margin. */
static void read_classifier(OnnxNode *n) {
  Labels labels = read_labels(n, "classlabels_int64s");
  Forest forest = read_named_forest(n, "class", labels.count);
  Numbers bases = read_numbers(n, "base_values");
  Transform transform = read_transform(n);
  int64_t named = forest.votes.count ? forest.votes.items[0].target : 0;
  bool has_one_score = labels.count == 2, is_probability = true;
  for (size_t i = 0; i < forest.votes.count; i++) {
    has_one_score &= forest.votes.items[i].target == named;
    is_probability &= forest.votes.items[i].weight >= 0;
  }
  bool has_one_column = has_one_score && named == 0 && bases.count < 2;
  if (has_one_column)
    forest.targets = 1;
  if (labels.count == 2 && !has_one_column && bases.count == 1) {
    double first = bases.items[0];
    bases = (Numbers){NEW(n->r->c, double, 2), 2, 2};
    bases.items[0] = first;
  }

  Value scores = plus_bases(evaluate_forest(&forest, feature_rows(n), SUM), bases);
  write_classes(n, labels,
                has_one_score ? class_above(slice(scores, 1, named, 1, 1), is_probability ? 0.5 : 0)
                              : index_of(LARGEST, scores, 1),
                has_one_column ? two_class_scores(scores, is_probability, transform)
                               : transformed(scores, transform));
}

static int64_t reference_to(Reader *r, int64_t index, bool is_leaf) {
  expect(r, index >= 0, "a tree refers to a node that it does not have");
  return is_leaf ? -1 - index : index;
}

/* Each set of members ends in a NaN. */
static void take_members(Reader *r, Test *test, Numbers *rest) {
  size_t count = 0;
  expect(r, rest->count, "`membership_values` has too few sets");
  while (count < rest->count && !isnan(rest->items[count]))
    count++;
  test->values = rest->items;
  test->value_count = (int64_t)count;
  count += count < rest->count;
  *rest = (Numbers){rest->items + count, rest->count - count, 0};
}

static int64_t read_enumerator(OnnxNode *n, const char *name, int64_t otherwise, int64_t last) {
  int64_t value = int_attribute(n, name, otherwise);
  expect(n->r, value >= 0 && value <= last, "`%s` cannot be %" PRId64, name, value);
  return value;
}

static void read_ensemble(OnnxNode *n) {
  Reader *r = n->r;
  Numbers splits = numbers_in(tensor_attribute(n, "nodes_splits"));
  Numbers weights = numbers_in(tensor_attribute(n, "leaf_weights"));
  Numbers members = numbers_in(tensor_attribute(n, "membership_values"));
  int64_t count = (int64_t)splits.count;
  const double *modes =
      of_length(r, numbers_in(tensor_attribute(n, "nodes_modes")), "nodes_modes", count);
  const int64_t *true_is_leaf = ints_of_length(n, "nodes_trueleafs", count);
  const int64_t *false_is_leaf = ints_of_length(n, "nodes_falseleafs", count);
  Forest forest = {.roots = ints_attribute(n, "tree_roots"),
                   .leaves = (int64_t)weights.count,
                   .targets = int_attribute(n, "n_targets", 1)};
  start_tests(n, &forest, count, splits.items);
  for (int64_t i = 0; i < count; i++) {
    Test *test = &forest.tests.items[i];
    expect(r, modes[i] >= 0 && modes[i] <= MEMBER_OF, "ONNX has no node mode %g", modes[i]);
    test->comparison = (Comparison)modes[i];
    test->if_true = reference_to(r, test->if_true, true_is_leaf[i]);
    test->if_false = reference_to(r, test->if_false, false_is_leaf[i]);
    if (test->comparison == MEMBER_OF)
      take_members(r, test, &members);
  }
  for (size_t tree = 0; tree < forest.roots.count; tree++)
    reference_to(r, forest.roots.items[tree], false);
  const int64_t *targets = ints_of_length(n, "leaf_targetids", forest.leaves);
  for (int64_t leaf = 0; leaf < (int64_t)weights.count; leaf++)
    PUSH(r->c, forest.votes, (Vote){leaf, targets[leaf], weights.items[leaf]});

  static const Combiner combiners[] = {MEAN, SUM, SMALLEST, LARGEST};
  Value scores = evaluate_forest(&forest, feature_rows(n),
                                 combiners[read_enumerator(n, "aggregate_function", 1, 3)]);
  onnx_output(n, 0,
              transformed(scores, (Transform)read_enumerator(n, "post_transform", 0, TO_PROBIT)));
}

const OnnxOperator onnx_trees[] = {
    {"ai.onnx.ml.TreeEnsemble", 5, read_ensemble, 0, IN_F32},
    {"ai.onnx.ml.TreeEnsembleClassifier", 1, read_classifier, 0, 0},
    {"ai.onnx.ml.TreeEnsembleRegressor", 1, read_regressor, 0, 0},
    {0},
};
