#include "ir/winograd.h"

MlirValue build_winograd(Compilation *c, const Layer *layer, int side, Values operands) {
  mlgo_winograd_plan plan;
  mlgo_plan_winograd(layer, side, &plan);
  const MlirOperation op = build_layer(c, format(c, "mlgo.winograd_by_%d", side), layer, operands);
  set_int(op, "workspace_bytes", 4 * plan.end);
  return result(op);
}

int winograd_side(MlirOperation op) {
  return is_op(op, "mlgo.winograd_by_4") ? 4 : is_op(op, "mlgo.winograd_by_2") ? 2 : 0;
}
