/* Needs imported IR, in which inputs may have an `open_axis`. Leaves a loop that takes a few rows
   at a time through the model, for as many as the buffer in the space "rows" says. So time follows
   the rows that are used, and scratch is that of one chunk. What needs no row comes before the
   loop, and what needs the last row or the last state comes after it. */
#include "ir/interface.h"
#include "ir/layers.h"
#include "passes.h"
#include "rows/rows.h"

/* A lone row costs as much as a chunk, so a chunk is no larger than layers need to run at their
   peak: each weight must serve a few pixels, or more if the weights do not stay in the cache. */
enum { FEW_PIXELS = 4, MANY_PIXELS = 12, CACHED_WEIGHTS = 1 << 18 };
enum { FEWEST_CHUNKS = 4, CHUNK_BYTES = 1 << 10 };

/* What the loop knows in each round. */
typedef struct {
  MlirBlock body;
  MlirValue sources, targets; /* for each row of the chunk; past the last, a target is -1 */
  MlirValue used;
} Chunk;

static int64_t choose_chunk(Rows *r) {
  const Operations ops = operations_under(r->c, r->c->module);
  double products = 0, weights = 0;
  int64_t row_bytes = 1;
  for (size_t i = 0; i < ops.count; i++) {
    const MlirOperation op = ops.items[i];
    if (!mlirOperationGetNumResults(op) || !fact_of(r, result(op).ptr)->inner)
      continue;
    row_bytes =
        larger(row_bytes, is_op(op, "mlgo.trees") ? CHUNK_BYTES : bytes_of(result(op)) / r->rows);
    if (!is_op(op, "mlgo.conv") || get_int(op, "weight_batch_stride") ||
        fact_of(r, operand(op, 1).ptr)->inner)
      continue;
    const int64_t pixels = count_of(result(op)) / get_int(op, "out_c") / r->rows;
    weights += (double)count_of(operand(op, 1));
    products += (double)count_of(operand(op, 1)) * (double)pixels;
  }
  const double pixels = weights > CACHED_WEIGHTS ? MANY_PIXELS : FEW_PIXELS;
  const int64_t wanted =
      products ? (int64_t)(pixels * weights / products) : CHUNK_BYTES / row_bytes;
  return larger(1, smaller(smaller(wanted, MANY_PIXELS), r->c->options.max_rows / FEWEST_CHUNKS));
}

static MlirValue read_buffer(Compilation *c, MlirValue buffer) {
  return result(
      build(c, "mlgo.read", VALUES(buffer), flat_type(c, element_of(buffer), count_of(buffer))));
}

static void write_buffer(Compilation *c, MlirValue buffer, MlirValue value) {
  build(c, "mlgo.write", VALUES(value, buffer), NO_TYPE);
}

static MlirValue spread(Rows *r, MlirValue scalar) {
  const Access access = row_access(r->chunk, 0, 1, 0);
  return build_view(r->c, scalar, &access);
}

/* At the cursor. Its body is left open at the end. */
static Chunk build_loop(Rows *r) {
  Compilation *c = r->c;
  const MlirValue wanted =
      result(build(c, "mlgo.input", VALUES(build_buffer(c, "rows", I32, 1)), flat_type(c, I32, 1)));
  const MlirValue next = build_buffer(c, "scratch", I32, 1);
  const MlirValue again = build_buffer(c, "scratch", I1, 1);
  write_buffer(c, next, build_splat(c, I32, 1, (Scalar){0}));
  move_to_end(c, region_block(build_with_regions(c, "mlgo.repeat", VALUES(again), NO_TYPE, 1), 0));
  write_buffer(c, again, build_call(c, "greater_i32", I1, VALUES(wanted, read_buffer(c, next))));
  Chunk chunk = {.body =
                     region_block(build_with_regions(c, "mlgo.if", VALUES(again), NO_TYPE, 1), 0)};
  move_to_end(c, chunk.body);

  const MlirValue start = read_buffer(c, next);
  int32_t *steps = NEW(c, int32_t, r->chunk);
  for (int32_t i = 0; i < r->chunk; i++)
    steps[i] = i;
  const MlirValue row = build_call(
      c, "add_i32", I32, VALUES(spread(r, start), build_constant(c, I32, r->chunk, steps)));
  const MlirValue is_used = build_call(c, "greater_i32", I1, VALUES(spread(r, wanted), row));
  chunk.sources = build_call(c, "select_i32", I32, VALUES(is_used, row, spread(r, start)));
  chunk.targets = build_call(c, "select_i32", I32, VALUES(is_used, row, int_like(c, row, I32, -1)));
  chunk.used = call_with_constant(c, "min_i32", I32,
                                  build_call(c, "sub_i32", I32, VALUES(wanted, start)), r->chunk);
  write_buffer(c, next, call_with_constant(c, "add_i32", I32, start, r->chunk));
  return chunk;
}

/* A gather, or with `updates` a scatter, of the same rows in each block of `length` of them. */
static MlirValue index_rows(Compilation *c, MlirValue values, MlirValue indices, MlirValue updates,
                            int64_t length, int64_t width) {
  const int64_t outer = count_of(values) / (length * width), count = count_of(indices);
  const Access each = row_access(outer, 0, count, 0);
  const Values operands = VALUES(values, build_view(c, indices, &each), updates);
  const MlirOperation op = updates.ptr
                               ? build(c, "mlgo.scatter", operands, mlirValueGetType(values))
                               : build(c, "mlgo.gather", (Values){operands.items, 2, 0},
                                       flat_type(c, element_of(values), outer * count * width));
  set_type(c, op, "type", element_of(values));
  set_type(c, op, "index_type", I32);
  set_int(op, "batch", outer);
  set_int(op, "length", length);
  set_int(op, "count", count);
  set_int(op, "width", width);
  if (!updates.ptr)
    set_int(op, "out_stride", width);
  return result(op);
}

static Shape shape_of(Compilation *c, MlirOperation buffer) {
  Shape shape = {0};
  for (int d = 0; d < mlirDenseArrayGetNumElements(get_attribute(buffer, "shape")); d++)
    append_size(c, &shape, get_element(buffer, "shape", d));
  return shape;
}

static void open_port(Rows *r, MlirOperation buffer, int64_t inner) {
  Compilation *c = r->c;
  Shape shape = shape_of(c, buffer);
  int axis = 0;
  while (axis < shape.rank && (shape.sizes[axis] != r->rows || stride_of(&shape, axis) != inner))
    axis++;
  if (axis == shape.rank)
    fail(c, "--max-rows needs the rows of output '%s' to be one of its axes, but its shape is %s",
         get_string(buffer, "name"), print_shape(c, &shape));
  shape.sizes[axis] = c->options.max_rows;
  set_ints(buffer, "shape", shape.rank, shape.sizes);
  set_int(buffer, "open_axis", axis);
  set_count(c, result(buffer), shape_count(c, &shape));
}

/* Each round notes its last row, and the last round's stays. */
static void keep_last_row(Rows *r, MlirOperation op, const Chunk *chunk, MlirOperation loop,
                          const RowView *view) {
  Compilation *c = r->c;
  const int64_t width = count_of(result(op)), inner = fact_of(r, operand(op, 0).ptr)->inner;
  const MlirValue cell = build_buffer(c, "scratch", element_of(result(op)), width);
  move_before(c, loop);
  write_buffer(c, cell, build_splat(c, element_of(cell), width, (Scalar){0}));
  move_to_end(c, chunk->body);
  const Access access =
      join_around_rows(&(Access){.offset = view->offset}, r->chunk, inner, &view->before);
  const MlirValue last = call_with_constant(c, "sub_i32", I32, chunk->used, 1);
  write_buffer(
      c, cell,
      index_rows(c, build_view(c, operand(op, 0), &access), last, NO_VALUE, r->chunk, width));
  move_to_end(c, region_block(c->module, 0));
  mlirValueReplaceAllUsesOfWith(result(op), read_buffer(c, cell));
}

/* Replaces what reads an input, takes the last row or writes an output. False for the rest. */
static bool connect(Rows *r, MlirOperation op, const Chunk *chunk, MlirOperation loop) {
  Compilation *c = r->c;
  const int64_t inner = operand_count(op) ? fact_of(r, operand(op, 0).ptr)->inner : 0;
  const RowView *view = map_get(&r->views, op.ptr);
  move_to_end(c, chunk->body);
  if (inner && is_op(op, "mlgo.input")) {
    const MlirValue buffer = operand(op, 0);
    const MlirValue all = result(
        build(c, "mlgo.input", VALUES(buffer), flat_type(c, element_of(buffer), count_of(buffer))));
    const MlirValue rows = index_rows(c, all, chunk->sources, NO_VALUE, c->options.max_rows, inner);
    mlirValueReplaceAllUsesOfWith(result(op), rows);
    fact_of(r, rows.ptr)->inner = inner;
  } else if (view && view->is_last_row) {
    keep_last_row(r, op, chunk, loop, view);
  } else if (inner && is_op(op, "mlgo.write") && is_buffer_in(producer(operand(op, 1)), "out")) {
    write_buffer(c, operand(op, 1),
                 index_rows(c, read_buffer(c, operand(op, 1)), chunk->targets, operand(op, 0),
                            c->options.max_rows, inner));
  } else {
    return false;
  }
  return true;
}

static void find_open_inputs(Rows *r) {
  FOR_EACH_OP (op, r->c->block)
    if (is_buffer_in(op, "in") && open_axis(op) >= 0) {
      const Shape shape = shape_of(r->c, op);
      r->rows = shape.sizes[open_axis(op)];
      if (!count_of(result(op)))
        fail(r->c, "--max-rows cannot open input '%s', which is empty", get_string(op, "name"));
      fact_of(r, result(op).ptr)->inner = stride_of(&shape, open_axis(op));
    }
  if (!r->rows)
    fail(r->c,
         "--max-rows finds no input whose leading dimension is dynamic. Export the model with "
         "one, or mark another with N, as in --shape audio=1xNx40");
}

bool open_rows(Compilation *c) {
  if (!c->options.max_rows)
    return true;
  const MlirBlock module = c->block;
  Rows r = {.c = c};
  find_open_inputs(&r);
  fold_constants(c);
  analyze_rows(&r);
  r.chunk = choose_chunk(&r);
  match_views(&r);

  const Operations statements = operations_in(c, module);
  for (size_t i = 0; i < statements.count; i++) {
    const MlirOperation op = statements.items[i];
    const int64_t inner = is_op(op, "mlgo.buffer") ? fact_of(&r, result(op).ptr)->inner : 0;
    c->location = mlirOperationGetLocation(op);
    if (inner && is_buffer_in(op, "scratch"))
      set_count(c, result(op), count_of(result(op)) / r.rows * r.chunk);
    else if (inner)
      open_port(&r, op, inner);
  }
  move_to_end(c, module);
  c->location = mlirLocationUnknownGet(c->context);
  const Chunk chunk = build_loop(&r);
  const MlirOperation loop =
      mlirOperationGetParentOperation(mlirBlockGetParentOperation(chunk.body));
  Operations replaced = {0};
  for (size_t i = 0; i < statements.count; i++) {
    const MlirOperation op = statements.items[i];
    const Phase phase = fact_of(&r, op.ptr)->phase;
    c->location = mlirOperationGetLocation(op);
    if (phase == BEFORE_ROWS)
      continue;
    if (connect(&r, op, &chunk, loop))
      PUSH(c, replaced, op);
    else if (phase == AFTER_ROWS)
      append_to(module, op);
    else
      shrink_statement(&r, op, chunk.body, chunk.used);
  }
  erase_all(replaced);
  erase_unused(c);
  return true;
}
