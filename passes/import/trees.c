/* mlgoc.trees, which docs/operators.md describes. Its tables are checked here, and laid out anew
   as kernels/portable/trees.h reads them, so the kernel trusts only what this file wrote. */
#include "import/import.h"

#include <math.h>
#include <mlgo/kernels/portable/trees.h>
#include <stdlib.h>

enum { FEATURES, ROOTS, COLUMNS, SPLITS, THRESHOLDS, LEAVES };
enum { FEATURE, FIRST_CHILD, SECOND_CHILD, SPLIT_FIELDS };

/* The tables name a split by its index, and leaf i by -1 - i. */
typedef struct {
  Constant roots, columns, splits, thresholds, leaves;
  int64_t features, outputs, width;
} Tables;

static Constant table(Import *im, int index, Element element, int rank) {
  const Tensor tensor = input_of_rank(im, index, rank);
  Constant constant;
  require(im, tensor.element == element && get_constant(tensor.flat, &constant),
          "constant tables: i32 roots, columns and splits, and f32 thresholds and leaves");
  return constant;
}

static int64_t field(const Tables *t, int64_t split, int index) {
  return constant_at(&t->splits, split * SPLIT_FIELDS + index).i;
}

static void check_reference(Import *im, const Tables *t, int64_t node, int64_t parent) {
  require(im,
          node < 0 ? -1 - node < t->leaves.count / t->width
                   : node > parent && node < t->thresholds.count,
          "each root and child to be a leaf that it has, or a later split");
}

static Tables read_tables(Import *im) {
  const Tensor x = input_of_rank(im, FEATURES, 2);
  const Shape shape = declared_shape(im->c, mlirValueGetType(result(im->op)));
  require(im, x.element == F32 && result_element(im) == F32, "f32 features and results");
  require(im, shape.rank == 2 && shape.sizes[1] >= 0, "a result with a fixed number of columns");
  const Tables t = {table(im, ROOTS, I32, 1),  table(im, COLUMNS, I32, 1),
                    table(im, SPLITS, I32, 2), table(im, THRESHOLDS, F32, 1),
                    table(im, LEAVES, F32, 2), .features = x.shape.sizes[1],
                    .outputs = shape.sizes[1], .width = input(im, LEAVES).shape.sizes[1]};
  require(im, t.roots.count && t.columns.count == t.roots.count, "trees, and a column for each");
  require(im, t.width > 0, "leaves that have values");
  const Shape splits = input(im, SPLITS).shape;
  require(im, same_shape(&splits, &SHAPE(t.thresholds.count, SPLIT_FIELDS)),
          "a feature, two children and a threshold for each split");
  for (int64_t tree = 0; tree < t.roots.count; tree++) {
    const int64_t column = constant_at(&t.columns, tree).i;
    require(im, column >= 0 && column + t.width <= t.outputs, "columns that its result has");
    check_reference(im, &t, constant_at(&t.roots, tree).i, -1);
  }
  for (int64_t split = 0; split < t.thresholds.count; split++) {
    const int64_t feature = field(&t, split, FEATURE);
    require(im, feature >= 0 && feature < t.features, "features that its input has");
    check_reference(im, &t, field(&t, split, FIRST_CHILD), split);
    check_reference(im, &t, field(&t, split, SECOND_CHILD), split);
  }
  return t;
}

typedef struct {
  LIST(int64_t) nodes;
  int32_t *roots;
  int key_bits;
} Packed;

static int64_t pack_leaf(const Tables *t, int64_t leaf, int key_bits) {
  const int64_t held = t->width == 1 ? mlgo_bits(constant_at(&t->leaves, leaf).f) : leaf * t->width;
  return (held & UINT32_MAX) << key_bits;
}

static int64_t pack_split(Import *im, const Tables *t, int64_t split, int64_t distance,
                          int key_bits) {
  const float threshold = constant_at(&t->thresholds, split).f;
  const uint32_t key = isnan(threshold) ? 0 : mlgo_tree_key(mlgo_bits(threshold));
  require(im, llabs(distance) + 1 < INT64_C(1) << (31 - key_bits),
          "a tree's nodes times the features to be less than 2^30");
  return (distance * (INT64_C(1) << 32) + (UINT32_MAX - key)) * (INT64_C(1) << key_bits) +
         field(t, split, FEATURE) + 1;
}

/* Breadth first, so that the levels that every walk visits share cache lines. A split with several
   parents is copied for each, and its children are not. */
static Packed pack(Import *im, const Tables *t) {
  Compilation *c = im->c;
  Packed packed = {.roots = NEW(c, int32_t, t->roots.count)};
  while (t->features >> packed.key_bits)
    packed.key_bits++;
  /* One instruction extracts a byte or a half word. */
  if (packed.key_bits <= 8)
    packed.key_bits = 8;
  else if (packed.key_bits <= 16 && t->thresholds.count < INT16_MAX / 3)
    packed.key_bits = 16;

  int64_t *children_at = NEW(c, int64_t, t->thresholds.count);
  LIST(int64_t) queue = {0};
  for (int64_t tree = 0; tree < t->roots.count; tree++) {
    packed.roots[tree] = (int32_t)queue.count;
    PUSH(c, queue, constant_at(&t->roots, tree).i);
    while (packed.nodes.count < queue.count) {
      const int64_t at = (int64_t)packed.nodes.count, node = queue.items[at];
      if (node >= 0 && !children_at[node]) {
        children_at[node] = (int64_t)queue.count;
        PUSH(c, queue, field(t, node, FIRST_CHILD));
        PUSH(c, queue, field(t, node, SECOND_CHILD));
      }
      PUSH(c, packed.nodes,
           node < 0 ? pack_leaf(t, -1 - node, packed.key_bits)
                    : pack_split(im, t, node, children_at[node] - at, packed.key_bits));
    }
  }
  return packed;
}

static int64_t depth_of(const int64_t *splits, int64_t node) {
  return node < 0 ? 0 : splits[node];
}

/* Stopping when every walk has ended costs a mispredicted branch, so it is for deep trees,
   most of whose leaves are far above the deepest. */
static MlirValue build_depths(Compilation *c, const Tables *t, bool *stops_early) {
  int64_t *splits = NEW(c, int64_t, t->thresholds.count);
  for (int64_t split = t->thresholds.count; split--;)
    splits[split] = 1 + larger(depth_of(splits, field(t, split, FIRST_CHILD)),
                               depth_of(splits, field(t, split, SECOND_CHILD)));
  const int64_t groups = mlgo_divide_up(t->roots.count, mlgo_trees_at_once);
  int32_t *depths = NEW(c, int32_t, groups);
  int64_t total = 0;
  for (int64_t tree = 0; tree < t->roots.count; tree++) {
    int32_t *depth = &depths[tree / mlgo_trees_at_once];
    *depth = (int32_t)larger(*depth, depth_of(splits, constant_at(&t->roots, tree).i));
    total += *depth;
  }
  *stops_early = total > 10 * t->roots.count;
  return build_constant(c, I32, groups, depths);
}

void lower_trees(Import *im) {
  Compilation *c = im->c;
  const Tables t = read_tables(im);
  const Packed packed = pack(im, &t);
  const int64_t rows = input(im, FEATURES).shape.sizes[0];
  const Shape shape = SHAPE(rows, t.outputs);

  const MlirOperation keys = build(c, "mlgo.tree_keys", VALUES(input(im, FEATURES).flat),
                                   flat_type(c, I64, shape_count(c, &SHAPE(rows, t.features + 1))));
  set_int(keys, "key_bits", packed.key_bits);
  set_int(keys, "batch", rows);
  set_int(keys, "features", t.features);

  bool stops_early;
  const int64_t nodes = shape_count(c, &SHAPE((int64_t)packed.nodes.count));
  const MlirValue unused = build_constant(c, I32, 1, &(int32_t){0});
  const MlirOperation op = build(
      c, "mlgo.trees",
      VALUES(result(keys), build_constant(c, I64, nodes, packed.nodes.items),
             build_constant(c, I32, t.roots.count, packed.roots), build_depths(c, &t, &stops_early),
             t.width < t.outputs ? input(im, COLUMNS).flat : unused,
             t.width > 1 ? input(im, LEAVES).flat : unused),
      flat_type(c, F32, shape_count(c, &shape)));
  set_int(op, "key_bits", packed.key_bits);
  set_int(op, "stops_early", stops_early);
  set_int(op, "batch", rows);
  set_int(op, "features", t.features);
  set_int(op, "trees", t.roots.count);
  set_int(op, "width", t.width);
  set_int(op, "outputs", t.outputs);
  define_stored(im, result(op), shape);
}
