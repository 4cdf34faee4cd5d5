/* Needs steps over buffers. Says how each loop goes, in its attribute `by`. */
#include "ir/steps.h"
#include "passes.h"

enum { SHORTEST_VECTOR = 4, SHORTEST_COPY = 16 };

/* With a row list, the outermost dimension is not contiguous. */
static int64_t inner_size(MlirOperation loop) {
  const Access nest = get_access(loop);
  return nest.rank > operand_count(loop) ? nest.shape[nest.rank - 1] : 1;
}

/* A loop that only moves elements, perhaps making NaNs canonical or passing bytes through a table,
   goes a vector's worth of bytes at a time, and not one element to a lane. NULL for any other. */
static const char *way_to_move(MlirOperation loop) {
  const MlirOperation load = mlirBlockGetFirstOperation(region_block(loop, 0));
  MlirOperation store = mlirOperationGetNextInBlock(load);
  const bool is_canonical = is_op(store, "mlgo.canonical_f32");
  if (is_canonical)
    store = mlirOperationGetNextInBlock(store);
  const bool has_table =
      is_op(store, "mlgo.table") && is_op(mlirOperationGetNextInBlock(store), "mlgo.table_i8");
  if (has_table)
    store = mlirOperationGetNextInBlock(mlirOperationGetNextInBlock(store));
  if (!is_op(load, "mlgo.load") || !is_op(store, "mlgo.store") ||
      mlirOperationGetNextInBlock(store).ptr || inner_stride(store) != 1)
    return NULL;
  const Access access = get_access(load);
  const Element element = element_of(result(load));
  const int transposed = transposed_dimension(&access);
  if (transposed >= operand_count(loop) && element != I64 && !has_table) {
    set_int(loop, "transposed", transposed);
    return "transpose";
  }
  if (inner_stride(load) != 1 || is_canonical || element == I1 || inner_size(loop) < SHORTEST_COPY)
    return NULL;
  return has_table ? "table" : "copy";
}

static bool fills_lanes(MlirOperation loop) {
  FOR_EACH_OP (op, region_block(loop, 0)) {
    const bool is_store = is_op(op, "mlgo.store");
    if (element_of(is_store ? operand(op, 1) : result(op)) == I64 ||
        (function_of(op) && function_of(op)->width != IN_LANES) ||
        (is_store && inner_stride(op) != 1) ||
        (is_op(op, "mlgo.load") && inner_stride(op) != 1 && inner_stride(op) != 0))
      return false;
  }
  return inner_size(loop) >= SHORTEST_VECTOR;
}

static void choose_way(MlirOperation loop) {
  const char *way = way_to_move(loop);
  way = way ? way : fills_lanes(loop) ? "vectors" : "scalars";
  set_string(loop, "by", way);
  bool has_paths = !same_text(way, "scalars") || fuses_products(loop);
  FOR_EACH_OP (op, region_block(loop, 0))
    has_paths |= function_of(op) && function_of(op)->width == SCALAR_IN_PATHS;
  if (has_paths)
    set_int(loop, "has_paths", 1);
}

bool vectorize_steps(Compilation *c) {
  const Operations ops = operations_under(c, c->module);
  for (size_t i = 0; i < ops.count; i++)
    if (is_op(ops.items[i], "mlgo.loop"))
      choose_way(ops.items[i]);
  return true;
}
