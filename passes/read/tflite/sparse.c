/* Expands a sparse constant. It is a tree with a level for each axis, and then one for each axis
   that is cut into blocks. A level has all its children, or lists them as compressed rows do. */
#include "read/tflite/tflite.h"

#include <string.h>

typedef struct {
  bool is_sparse;
  int64_t size, stride; /* in the dense tensor */
  Vector segments, indices;
} Level;

typedef struct {
  Model *model;
  Level levels[2 * MAX_RANK];
  int level_count;
  Bytes values;
  size_t width, visits;
  uint8_t *dense;
} Sparse;

static void expect_sound(const Model *model, bool is_sound) {
  expect(model->r, is_sound, "the file is damaged: a sparse tensor does not fit its shape");
}

/* `field` has the type of the indices, and the next one a table of them. */
static Vector index_vector(const Model *model, Table metadata, int field) {
  const int64_t type = integer_field(metadata, field, U8);
  expect_sound(model, type >= 1 && type <= 3);
  return vector_field(table_field(metadata, field + 1), 0, type == 1 ? I32 : type == 2 ? U16 : U8);
}

static void find_levels(Sparse *s, Table sparsity, Shape shape) {
  const Vector order = vector_field(sparsity, SPARSITY_PARAMETERS_TRAVERSAL_ORDER, I32);
  const Vector blocked = vector_field(sparsity, SPARSITY_PARAMETERS_BLOCK_MAP, I32);
  const Vector metadata = tables_field(sparsity, SPARSITY_PARAMETERS_DIM_METADATA);
  expect_sound(s->model, blocked.count <= (size_t)shape.rank &&
                             order.count == (size_t)shape.rank + blocked.count);
  s->level_count = (int)order.count;
  int64_t block[MAX_RANK];
  for (int d = 0; d < shape.rank; d++)
    block[d] = 1;
  unsigned seen = 0;
  for (int l = s->level_count; l--;) { /* the blocks' levels come last */
    const Table table = table_at(metadata, l);
    const int64_t which = integer_at(order, l);
    const bool is_block = l >= shape.rank;
    expect_sound(s->model, which >= 0 && which < s->level_count && !(seen >> which & 1) &&
                               (which >= shape.rank) == is_block);
    seen |= 1U << which;
    const int64_t axis = is_block ? integer_at(blocked, which - shape.rank) : which;
    expect_sound(s->model, axis >= 0 && axis < shape.rank);
    Level *level = &s->levels[l];
    level->stride = stride_of(&shape, (int)axis) * block[axis];
    const int64_t left = shape.sizes[axis] / block[axis];
    level->size = is_block ? integer_field(table, DIMENSION_METADATA_DENSE_SIZE, I32) : left;
    expect_sound(s->model, level->size > 0 && level->size <= left && left % level->size == 0);
    block[axis] *= level->size;
    level->is_sparse = integer_field(table, DIMENSION_METADATA_FORMAT, I8);
    if (level->is_sparse) {
      level->segments = index_vector(s->model, table, DIMENSION_METADATA_ARRAY_SEGMENTS_TYPE);
      level->indices = index_vector(s->model, table, DIMENSION_METADATA_ARRAY_INDICES_TYPE);
    }
  }
}

/* `node` numbers the nodes of one level, and `at` is where this one starts in the dense tensor. */
static void expand(Sparse *s, int depth, int64_t node, int64_t at) {
  if (++s->visits % 64 == 0)
    charge(s->model, 1);
  if (depth == s->level_count) {
    expect_sound(s->model, (size_t)node < s->values.size / s->width);
    memcpy(s->dense + (size_t)at * s->width, s->values.data + (size_t)node * s->width, s->width);
    return;
  }
  const Level *level = &s->levels[depth];
  const int64_t first = level->is_sparse ? integer_at(level->segments, node) : node * level->size;
  const int64_t end =
      level->is_sparse ? integer_at(level->segments, node + 1) : first + level->size;
  for (int64_t child = first; child < end; child++) {
    const int64_t index = level->is_sparse ? integer_at(level->indices, child) : child - first;
    expect_sound(s->model, index >= 0 && index < level->size);
    expand(s, depth + 1, child, at + index * level->stride);
  }
}

const void *densify(Model *model, Table sparsity, Shape shape, Bytes values, size_t width) {
  Compilation *c = model->r->c;
  Sparse s = {.model = model, .values = values, .width = width};
  find_levels(&s, sparsity, shape);
  s.dense = allocate(c, (size_t)shape_count(c, &shape) * width);
  expand(&s, 0, 0, 0);
  return s.dense;
}
