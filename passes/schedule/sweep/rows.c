/* The rows of a step: a loop's outermost dimension, a reduction's `outer` or a batch of matrices.
 */
#include "schedule/sweep/sweep.h"

#include "ir/layers.h"

static bool add_loop(Compilation *c, MlirOperation loop, Reaches *reaches) {
  int pointers = 0;
  FOR_EACH_OP (op, region_block(loop, 0)) {
    const bool writes = is_op(op, "mlgo.store"), is_table = is_op(op, "mlgo.table");
    if (!writes && !is_table && !is_op(op, "mlgo.load"))
      continue;
    const Access access = get_access(op);
    Reach reach = {.step = loop,
                   .buffer = operand(op, writes),
                   .rows = get_element(loop, "shape", 0),
                   .stride = is_table ? 0 : access.strides[0],
                   .first = access.offset,
                   .end = access.offset + (is_table ? count_of(result(op)) : 1),
                   .writes = writes,
                   .fills = writes && access_count(&access) == count_of(operand(op, 1))};
    for (int d = 1; d < access.rank; d++)
      *(access.strides[d] < 0 ? &reach.first : &reach.end) +=
          (access.shape[d] - 1) * access.strides[d];
    if (reach.stride < 0 || ++pointers > MOST_POINTER_PARAMETERS)
      return false;
    PUSH(c, *reaches, reach);
  }
  return true;
}

/* Each row has `size` elements of the operand, end to end. */
static void add_operand(Compilation *c, MlirOperation step, int index, int64_t rows, int64_t size,
                        Reaches *reaches) {
  const MlirValue buffer = operand(step, index);
  const int64_t first = get_element(step, "offsets", index);
  const bool writes = operand_info(step, index)->effect == WRITES;
  PUSH(c, *reaches,
       (Reach){step, buffer, rows, size, first, first + size, writes,
               writes && rows * size == count_of(buffer)});
}

/* Products of two tensors, as in attention. A bias is all that it may read besides. */
static bool multiplies_matrices(MlirOperation step) {
  if (!is_op(step, "mlgo.tiled_conv") || !get_int(step, "weight_batch_stride") ||
      element_of(operand(step, 1)) != F32 || get_int(step, "out_stride") != get_int(step, "out_c"))
    return false;
  for (int i = 2; i < operand_count(step); i++)
    if (operand_info(step, i)->effect == READS && !same_text(operand_info(step, i)->name, "bias"))
      return false;
  return true;
}

int64_t add_reaches(Compilation *c, MlirOperation step, Reaches *reaches) {
  if (is_op(step, "mlgo.loop"))
    return get_access(step).rank && !operand_count(step) && add_loop(c, step, reaches)
               ? get_element(step, "shape", 0)
               : 0;
  if (is_op(step, "mlgo.reduce")) {
    const int64_t rows = get_int(step, "outer"), inner = get_int(step, "inner");
    add_operand(c, step, 0, rows, get_int(step, "length") * inner, reaches);
    add_operand(c, step, 1, rows, inner, reaches);
    return rows;
  }
  if (!multiplies_matrices(step))
    return 0;
  const Layer layer = get_geometry(step);
  add_operand(c, step, 0, layer.batch, layer.in_h * layer.in_w * layer.in_c, reaches);
  add_operand(c, step, 1, layer.batch, layer.weight_batch_stride, reaches);
  if (get_int(step, "has_bias"))
    PUSH(c, *reaches,
         (Reach){step, operand(step, 2), layer.batch, .end = count_of(operand(step, 2))});
  add_operand(c, step, find_operand(step, WRITES, 0), layer.batch,
              layer.out_h * layer.out_w * layer.out_c, reaches);
  return layer.batch;
}

static void cut_dimension(MlirOperation op, int64_t parts) {
  Access access = get_access(op);
  access.shape[0] /= parts;
  const int dropped = access.shape[0] == 1;
  set_ints(op, "shape", access.rank - dropped, access.shape + dropped);
  if (!is_op(op, "mlgo.loop"))
    set_ints(op, "strides", access.rank - dropped, access.strides + dropped);
}

void cut_step(MlirOperation step, int64_t parts) {
  if (!is_op(step, "mlgo.loop")) {
    const char *rows = is_op(step, "mlgo.reduce") ? "outer" : "batch";
    set_int(step, rows, get_int(step, rows) / parts);
    return;
  }
  cut_dimension(step, parts);
  FOR_EACH_OP (op, region_block(step, 0))
    if (is_op(op, "mlgo.load") || is_op(op, "mlgo.store"))
      cut_dimension(op, parts);
}
