/* Needs folded IR. Gives each convolution in f32 or int8 a tuned kernel, which also does the bias,
   rescale, residual and clamp that follow. Any other keeps the general kernel, and says why. */
#include "schedule/tune/tune.h"

#include "passes.h"

enum { LARGEST_PACKED_SPLAT = 1 << 16, WIDEST_FRAME = 1 << 24, MOST_TINY_PRODUCTS = 8 };

/* Why no tuned kernel takes the layer, or NULL. */
static const char *obstacle(Compilation *c, const Layer *layer, MlirValue weights, bool is_tiled) {
  if (!count_of(weights) || !layer->in_h || !layer->in_w)
    return "it is empty";
  if (layer->upsample_h > 1 || layer->upsample_w > 1)
    return "it is a transposed convolution with a large stride";
  if (mlgo_window_span_w(layer) > WIDEST_FRAME / layer->in_c / mlgo_window_span_h(layer, 1))
    return "its windows are too large";
  if (layer->type == F32) {
    if (is_tiled && !layer->tiling.packed && (layer->ways > 1 || layer->depthwise))
      return "its weights are not constant";
    return mlgo_is_padded(layer) && !(is_tiled && layer->depthwise) &&
                   !is_finite_constant(c, weights)
               ? "it is padded, and its weights are not finite constants"
               : NULL;
  }
  return int8_obstacle(layer, weights);
}

/* Each step of an unrolled recurrent layer has the same weights. */
static MlirValue packed_weights(Compilation *c, const Kernels *kernels, const Fusion *fusion,
                                MlirValue value, const Constant *weights) {
  const Layer *layer = &fusion->layer;
  const int64_t layout[] = {layer->type,          layer->depthwise,
                            layer->ways,          layer->tiling.abreast,
                            layer->tiling.narrow, layer->in_c,
                            layer->out_c,         layer->kernel_h,
                            layer->kernel_w,      layer->dilation_w == 1,
                            layer->weight_type,   layer->tiling.piece};
  MlirAttribute *packed = remember(c, sizeof *packed, "packed %p %p", constant_identity(value),
                                   mlirDenseI64ArrayGet(c->context, COUNT_OF(layout), layout).ptr);
  if (!packed->ptr)
    *packed = get_attribute(producer(kernels->pack(c, fusion, weights)), "value");
  return rebuild_constant(c, layer->weight_type, *packed);
}

static void tune(Compilation *c, const Machine *machine, MlirOperation conv) {
  const bool is_tiled = machine->layout == IN_PANELS;
  const Kernels *kernels = is_tiled ? &tiled_kernels : &compact_kernels;
  Fusion fusion = {.layer = get_layer(conv),
                   .last = conv,
                   .prefers_doubling = !is_tiled || !machine->has_dot[UNSIGNED_DOT]};
  Layer *layer = &fusion.layer;
  Constant weights;
  layer->tiling.packed = can_pack(layer, operand(conv, 1), &weights);
  const char *reason = obstacle(c, layer, operand(conv, 1), is_tiled);
  layer->weight_type = layer->type;
  if (!reason)
    kernels->choose_layout(c, machine, &fusion);
  if (!reason && layer->tiling.packed && weights.is_splat && weights.count > LARGEST_PACKED_SPLAT &&
      !kernels->keeps_splat(layer))
    reason = "its weights are one value, which packing would spell out";
  if (reason) {
    set_string(conv, "untuned", reason);
    return;
  }
  if (layer->type == I8)
    fusion.totals = weight_totals(c, layer, operand(conv, 1));
  match_epilogue(c, &fusion);
  layer->epilogue.has_bias |= fusion.stored && fusion.stored->scales;

  move_before(c, fusion.last);
  c->location = mlirOperationGetLocation(conv);
  MlirValue packed = operand(conv, 1);
  MlirOperation surplus = {0};
  fusion.offset = layer->type == I8 ? offset_of_weights(&weights) : 0;
  if (fusion.offset) {
    layer->epilogue.has_surplus = true;
    surplus = build_surplus(c, conv, fusion.offset);
    packed = offset_weights(c, layer, packed, fusion.offset);
    get_constant(packed, &weights);
  }
  if (layer->tiling.packed)
    packed = packed_weights(c, kernels, &fusion, packed, &weights);
  int64_t workspace_bytes = kernels->choose_workspace(c, layer, packed);
  if (is_tiled && machine->dots_pairs && !c->options.direct_convolution)
    workspace_bytes = larger(workspace_bytes, plan_byte_squares(&fusion));
  const MlirValue scales = layer->epilogue.rescale ? pack_scales(c, &fusion) : NO_VALUE;
  const MlirValue all[] = {operand(conv, 0),
                           packed,
                           layer->epilogue.has_bias ? pack_bias(c, &fusion) : NO_VALUE,
                           scales,
                           fusion.residual,
                           surplus.ptr ? result(surplus) : NO_VALUE};
  Values operands = {0};
  for (size_t i = 0; i < COUNT_OF(all); i++)
    if (all[i].ptr)
      PUSH(c, operands, all[i]);
  const MlirOperation op = build_layer(c, kernels->kernel(layer), layer, operands);
  if (workspace_bytes)
    set_int(op, "workspace_bytes", workspace_bytes);

  if (kernels->can_overwrite_input && kernels->can_overwrite_input(layer))
    set_int(op, "overwrites_input", 1);
  replace_fused(c, conv, &fusion, result(op));
  if (surplus.ptr)
    tune(c, machine, surplus);
}

bool tune_layers(Compilation *c) {
  const Operations ops = operations_under(c, c->module);
  const Machine machine = machine_for(c->options.target, c->options.small);
  Operations convs = {0};
  for (size_t i = 0; i < ops.count; i++)
    if (is_op(ops.items[i], "mlgo.conv"))
      PUSH(c, convs,
           machine.layout == IN_PANELS ? join_pixels(c, ops.items[i], machine.lanes)
                                       : ops.items[i]);
  int64_t products = 0;
  for (size_t i = 0; i < convs.count && products <= MOST_TINY_PRODUCTS; i++) {
    const Layer layer = get_layer(convs.items[i]);
    products += smaller(tap_count(&layer), 1 << 20) * count_of(result(convs.items[i]));
    if (mlirOperationGetParentOperation(convs.items[i]).ptr != c->module.ptr)
      products = INT64_MAX; /* it may be repeated */
  }
  /* The tuned kernels' text would be most of the header, and save some nanoseconds. */
  const bool is_tiny = products <= MOST_TINY_PRODUCTS;
  /* Last first, so that of two layers that meet in a sum, the later one adds the earlier. */
  for (size_t i = convs.count; i-- > 0;)
    if (is_tiny)
      set_string(convs.items[i], "untuned", "the model is tiny");
    else
      tune(c, &machine, convs.items[i]);
  erase_unused(c);
  return true;
}
