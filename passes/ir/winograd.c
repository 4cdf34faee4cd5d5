#include "ir/winograd.h"

static const char PREFIX[] = "mlgo.winograd_by_";

MlirValue build_winograd(Compilation *c, const Layer *layer, int side, Values operands) {
  mlgo_winograd_plan plan;
  mlgo_plan_winograd(layer, side, &plan);
  const MlirOperation op = build_layer(c, format(c, "%s%d", PREFIX, side), layer, operands);
  set_int(op, "workspace_bytes", 4 * plan.end);
  return result(op);
}

int winograd_side(MlirOperation op) {
  return starts_with(name_of(op), PREFIX) ? name_of(op)[sizeof PREFIX - 1] - '0' : 0;
}
