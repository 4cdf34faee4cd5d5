/* Needs imported IR. Lays trees out for kernels/lanes/tree_scan.h, where they are small enough that
   scanning all their splits in vectors beats walking them. */
#include "ir/graph.h"
#include "passes.h"
#include "targets.h"

#include <math.h>
#include <mlgo/kernels/portable/trees.h>
#include <mlgo/kernels/tree_scan.h>
#include <stdlib.h>

enum { KEYS, NODES, ROOTS, DEPTHS, COLUMNS };
enum { MOST_LEAVES = 128, NEVER = 255 };

/* In tenths of a cycle, with vectors of 32 bytes. */
enum { STEP_COST = 25, SPLIT_COST = 25, SIXTEEN_COST = 8, RANKING_COST = 70, TREE_COST = 20 };

/* A node of the walking kernel, taken apart. A leaf has no feature, and `word` is its value. */
typedef struct {
  int64_t feature, first_child;
  uint32_t word;
} Node;

/* Sorts by feature, and then from the largest threshold down. */
typedef int64_t Test;

typedef struct {
  int64_t root, column, number, splits;
} Tree;

typedef struct {
  Constant nodes;
  int key_bits;
  Tree *trees;
  int64_t count, blocks;
  uint8_t *sizes;
  LIST(Test) tests;     /* sorted, and distinct */
  int64_t *ranking_of;  /* by test */
  LIST(int64_t) starts; /* of each ranking, in `tests` */
  int64_t ranked;
} Forest;

static Node node_at(const Forest *f, int64_t at) {
  const int64_t bits = constant_at(&f->nodes, at).i;
  return (Node){(bits & ((INT64_C(1) << f->key_bits) - 1)) - 1, at + (bits >> (32 + f->key_bits)),
                (uint32_t)(bits >> f->key_bits)};
}

static Test test_of(Node node) {
  return node.feature << 32 | node.word;
}

/* No feature is at most NaN. */
static bool always_fails(Node node) {
  return node.word == UINT32_MAX;
}

static bool collect_tests(Compilation *c, Forest *f, Tree *tree, int64_t at) {
  const Node node = node_at(f, at);
  if (node.feature < 0)
    return true;
  if (!always_fails(node))
    PUSH(c, f->tests, test_of(node));
  return ++tree->splits < MOST_LEAVES && collect_tests(c, f, tree, node.first_child) &&
         collect_tests(c, f, tree, node.first_child + 1);
}

static int compare_tests(const void *a, const void *b) {
  return (*(const Test *)a > *(const Test *)b) - (*(const Test *)a < *(const Test *)b);
}

static int compare_trees(const void *first, const void *second) {
  const Tree *a = first, *b = second;
  return a->column != b->column ? compare_tests(&a->column, &b->column)
                                : compare_tests(&a->number, &b->number);
}

/* A feature with too many thresholds for a byte is ranked several times. */
static void divide_tests(Compilation *c, Forest *f) {
  Test *tests = f->tests.items;
  qsort(tests, f->tests.count, sizeof *tests, compare_tests);
  f->ranking_of = NEW(c, int64_t, f->tests.count);
  int64_t kept = 0, start = 0;
  for (size_t i = 0; i < f->tests.count; i++) {
    if (kept && tests[i] == tests[kept - 1])
      continue;
    if (!kept || tests[i] >> 32 != tests[start] >> 32 || kept - start == mlgo_most_ranked)
      PUSH(c, f->starts, start = kept);
    f->ranking_of[kept] = (int64_t)f->starts.count - 1;
    tests[kept++] = tests[i];
    f->ranked = larger(f->ranked, kept - start);
  }
  f->tests.count = (size_t)kept;
}

static bool is_cheaper(const Forest *f, MlirOperation op) {
  const int64_t rankings = (int64_t)f->starts.count;
  int64_t saved = -rankings * RANKING_COST - f->count * TREE_COST;
  Constant depths;
  get_constant(operand(op, DEPTHS), &depths);
  for (int64_t tree = 0; tree < f->count; tree++)
    saved += constant_at(&depths, tree / mlgo_trees_at_once).i * STEP_COST;
  for (int64_t block = 0; block < f->blocks; block++)
    saved -= f->sizes[block] * (SPLIT_COST + mlgo_divide_up(rankings, 16) * SIXTEEN_COST);
  return rankings <= mlgo_most_rankings && saved > 0;
}

static bool match_forest(Compilation *c, MlirOperation op, Forest *f) {
  Constant roots, columns;
  *f = (Forest){.key_bits = (int)get_int(op, "key_bits"), .count = get_int(op, "trees")};
  if (get_int(op, "width") != 1 || !get_constant(operand(op, NODES), &f->nodes) ||
      !get_constant(operand(op, ROOTS), &roots) || !get_constant(operand(op, COLUMNS), &columns))
    return false;
  f->trees = NEW(c, Tree, f->count);
  for (int64_t i = 0; i < f->count; i++) {
    const int64_t column = get_int(op, "outputs") > 1 ? constant_at(&columns, i).i : 0;
    f->trees[i] = (Tree){constant_at(&roots, i).i, column, i, 0};
    if (!collect_tests(c, f, &f->trees[i], f->trees[i].root))
      return false;
  }
  if (!f->tests.count)
    return false;
  qsort(f->trees, (size_t)f->count, sizeof *f->trees, compare_trees);
  f->blocks = mlgo_divide_up(f->count, mlgo_trees_abreast);
  f->sizes = NEW(c, uint8_t, f->blocks);
  for (int64_t i = 0; i < f->count; i++) {
    uint8_t *size = &f->sizes[i / mlgo_trees_abreast];
    *size = (uint8_t)larger(*size, f->trees[i].splits);
  }
  divide_tests(c, f);
  return is_cheaper(f, op);
}

/* Where one tree goes, and how far it has got. */
typedef struct {
  int8_t *split;
  uint32_t *leaves;
  int64_t leaf;
} Writer;

static void set_field(int8_t *split, int64_t field, int64_t value) {
  split[field * mlgo_trees_abreast] = (int8_t)value;
}

enum { SPLIT_BYTES = mlgo_split_fields * mlgo_trees_abreast };

static void write_tree(const Forest *f, Writer *w, int64_t at) {
  const Node node = node_at(f, at);
  if (node.feature < 0) {
    w->leaves[w->leaf++] = node.word;
    return;
  }
  int8_t *split = w->split;
  const int64_t first_leaf = w->leaf;
  const Test *test =
      bsearch(&(Test){test_of(node)}, f->tests.items, f->tests.count, sizeof *test, compare_tests);
  const int64_t ranking = test ? f->ranking_of[test - f->tests.items] : 0;
  set_field(split, mlgo_split_ranking, ranking);
  set_field(split, mlgo_split_limit,
            (test ? test - f->tests.items - f->starts.items[ranking] : NEVER) - 128);
  set_field(split, mlgo_split_leaf, first_leaf);
  w->split += SPLIT_BYTES;
  write_tree(f, w, node.first_child);
  set_field(split, mlgo_split_skip, w->leaf - first_leaf);
  write_tree(f, w, node.first_child + 1);
}

/* What pads a block starts at a leaf that no tree has. */
static void push_blocks(Compilation *c, const Forest *f, Values *operands) {
  int64_t split_bytes = 0, leaf_count = 0;
  for (int64_t i = 0; i < f->count; i++) {
    const int64_t size = f->sizes[i / mlgo_trees_abreast];
    split_bytes += i % mlgo_trees_abreast ? 0 : size * SPLIT_BYTES;
    leaf_count += size + 1;
  }
  int8_t *splits = NEW(c, int8_t, split_bytes), *block = splits;
  uint32_t *leaves = NEW(c, uint32_t, leaf_count), *own = leaves;
  for (int64_t i = 0; i < f->count; i++) {
    const int64_t size = f->sizes[i / mlgo_trees_abreast], place = i % mlgo_trees_abreast;
    for (int64_t split = 0; split < size; split++)
      set_field(block + split * SPLIT_BYTES + place, mlgo_split_leaf, -1);
    write_tree(f, &(Writer){block + place, own, 0}, f->trees[i].root);
    own += size + 1;
    block += place == mlgo_trees_abreast - 1 ? size * SPLIT_BYTES : 0;
  }
  PUSH(c, *operands, build_constant(c, I8, f->blocks, f->sizes));
  PUSH(c, *operands, build_constant(c, I8, split_bytes, splits));
  PUSH(c, *operands, build_constant(c, F32, leaf_count, leaves));
}

/* A test's word is the complement of its threshold's key. */
static float negated_threshold(Test test) {
  const int64_t key = (int64_t)(uint32_t)~test - INT64_C(0x80000000);
  return copysignf(mlgo_from_bits((int32_t)llabs(key)), key < 0 ? 1 : -1);
}

static void push_rankings(Compilation *c, const Forest *f, Values *operands) {
  const int64_t rankings = (int64_t)f->starts.count, pitch = mlgo_keys_of_ranking(f->ranked);
  int32_t *sources = NEW(c, int32_t, rankings);
  const int64_t count = rankings * pitch;
  float *keys = NEW(c, float, count);
  for (int64_t i = 0; i < count; i++)
    keys[i] = NAN;
  for (int64_t i = 0; i < (int64_t)f->tests.count; i++) {
    const int64_t ranking = f->ranking_of[i], place = i - f->starts.items[ranking];
    float *own = keys + ranking * pitch;
    sources[ranking] = (int32_t)(f->tests.items[i] >> 32);
    own[mlgo_top_keys(f->ranked) + place] = negated_threshold(f->tests.items[i]);
    if (place % 16 == 15)
      own[place / 16] = negated_threshold(f->tests.items[i]);
  }
  PUSH(c, *operands, build_constant(c, I32, rankings, sources));
  PUSH(c, *operands, build_constant(c, F32, count, keys));
}

static MlirValue build_scan(Compilation *c, MlirOperation op, const Forest *f) {
  Values operands = {0};
  PUSH(c, operands, operand(producer(operand(op, KEYS)), 0));
  push_rankings(c, f, &operands);
  push_blocks(c, f, &operands);
  int32_t *columns = NEW(c, int32_t, f->count);
  for (int64_t i = 0; i < f->count; i++)
    columns[i] = (int32_t)f->trees[i].column;
  PUSH(c, operands, build_constant(c, I32, get_int(op, "outputs") > 1 ? f->count : 1, columns));
  const MlirOperation scan = build(c, "mlgo.scan_trees", operands, mlirValueGetType(result(op)));
  for (const char *const *name = NAMES("batch", "features", "trees", "outputs", NULL); *name;
       name++)
    set_int(scan, *name, get_int(op, *name));
  set_int(scan, "rankings", (int64_t)f->starts.count);
  set_int(scan, "ranked", f->ranked);
  return result(scan);
}

bool scan_trees(Compilation *c) {
  if (machine_for(c->options.target, c->options.small).layout != IN_PANELS)
    return true;
  const Operations ops = operations_under(c, c->module);
  for (size_t i = 0; i < ops.count; i++) {
    Forest forest;
    if (!is_op(ops.items[i], "mlgo.trees") || !match_forest(c, ops.items[i], &forest))
      continue;
    move_before(c, ops.items[i]);
    replace(ops.items[i], build_scan(c, ops.items[i], &forest));
  }
  erase_unused(c);
  return true;
}
