/* Needs steps over buffers. Says how each loop goes, in its attribute `by`, and leaves on the
   module `mlgo.paths`, the instruction sets that the header has a path for, and `mlgo.layer_kinds`.
 */
#include "ir/layers.h"
#include "ir/steps.h"
#include "ir/winograd.h"
#include "passes.h"
#include "targets.h"

enum { SHORTEST_VECTOR = 4, SHORTEST_COPY = 16, MOST_TINY_ELEMENTS = 8 };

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

static bool has_fused_function(MlirOperation loop) {
  FOR_EACH_OP (op, region_block(loop, 0))
    if (function_of(op) && fuses(function_of(op)))
      return true;
  return false;
}

static void choose_way(MlirOperation loop) {
  const char *way = way_to_move(loop);
  way = way ? way : fills_lanes(loop) ? "vectors" : "scalars";
  set_string(loop, "by", way);
  bool has_paths = !same_text(way, "scalars") || has_fused_function(loop);
  FOR_EACH_OP (op, region_block(loop, 0))
    has_paths |= function_of(op) && function_of(op)->width == SCALAR_IN_PATHS;
  if (has_paths)
    set_int(loop, "has_paths", 1);
}

static bool is_tuned_layer(MlirOperation op) {
  return is_kernel(op) && get_int(op, "band");
}

static int kinds_of_epilogue(MlirOperation op) {
  const char *rescale = get_string(op, "rescale");
  const Element output = element_of(step_output(op));
  return (get_int(op, "has_residual") != 0) << RESIDUAL_LAYERS |
         (get_int(op, "has_surplus") != 0) << SURPLUS_LAYERS |
         same_text(rescale, "rescale_float") << FLOAT_RESCALES |
         (same_text(rescale, "rescale_once") || same_text(rescale, "rescale_twice"))
             << WIDE_RESCALES |
         (output != I8 && output != F32) << WIDE_OUTPUTS;
}

static int kinds_of_layer(MlirOperation op) {
  const Layer layer = get_geometry(op);
  const int type = 1 << (element_of(operand(op, 0)) == F32 ? FLOAT_LAYERS : BYTE_LAYERS);
  if (is_op(op, "mlgo.depthwise_f32") || is_op(op, "mlgo.depthwise_i8"))
    return type;
  return type | 1 << (get_int(op, "has_rows") ? LISTED_LAYERS : UNLISTED_LAYERS) |
         1 << (layer.tiling.sparse ? SPARSE_LAYERS : UNSPARSE_LAYERS) |
         1 << (mlgo_is_padded(&layer) && !winograd_side(op) ? PADDED_LAYERS : UNPADDED_LAYERS);
}

static bool is_tiny(MlirOperation step) {
  return count_of(step_output(step)) <= MOST_TINY_ELEMENTS &&
         (!is_kernel(step) || count_of(operand(step, 0)) <= MOST_TINY_ELEMENTS);
}

/* What the steps could gain from. */
typedef struct {
  bool vectors, byte_products, fma;
} Needs;

static bool serves(const IsaInfo *isa, Needs needs) {
  if (isa->only_for_bytes)
    return needs.vectors && needs.byte_products;
  return needs.vectors || (isa->adds_fma && needs.fma);
}

bool vectorize_steps(Compilation *c) {
  const Operations ops = operations_under(c, c->module);
  Needs needs = {0};
  int kinds = 0;
  for (size_t i = 0; i < ops.count; i++) {
    const MlirOperation op = ops.items[i];
    if (is_op(op, "mlgo.loop"))
      choose_way(op);
    if (!is_step(op) || !has_paths(op))
      continue;
    if (is_tuned_layer(op))
      kinds |= kinds_of_layer(op) | kinds_of_epilogue(op);
    needs.vectors |= !is_tiny(op);
    needs.byte_products |= multiplies_bytes(op);
    needs.fma |= is_op(op, "mlgo.loop") ? has_fused_function(op) : get_int(op, "fused") != 0;
  }
  const Machine machine = machine_for(c->options.target, c->options.small);
  const char *paths[ISA_COUNT];
  size_t count = 0;
  for (Isa isa = 0; isa < ISA_COUNT; isa++)
    if (isa == PLAIN || (machine.isas & ONLY(isa) && serves(&isas[isa], needs)))
      paths[count++] = isas[isa].name;
  set_strings(c, c->module, "mlgo.paths", count, paths);
  set_int(c->module, "mlgo.layer_kinds", kinds);
  return true;
}
