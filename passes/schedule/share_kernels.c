/* Needs steps over buffers. When optimising for size, lets the compact layers of one kind share a
   routine: names in `varying` the sizes that they do not agree on, which it will be told at run
   time. All else is still a constant there. */
#include "ir/layers.h"
#include "ir/steps.h"
#include "passes.h"

/* What shapes a kernel's code, such as the window that a depthwise one unrolls, is not here. */
static const char *const sizes[] = {
    "batch", "in_h", "in_w", "in_c", "out_h", "out_w", "out_c", "out_stride", "stride_h",
    "stride_w", "pad_top", "pad_left", "in_zero", "band", "low_int", "high_int", "own_factor",
    "residual_factor", "sum_addend", "sum_shift", "sum_low", "sum_high", "weight_batch_stride",
    /* Only for convolutions. */
    "kernel_h", "kernel_w", "dilation_h", "dilation_w", "ways"};

enum { CONVOLUTION_SIZES = 5 };

static size_t size_count(MlirOperation op) {
  return COUNT_OF(sizes) - (get_int(op, "depthwise") ? CONVOLUTION_SIZES : 0);
}

static bool may_vary(MlirOperation op, const char *name) {
  for (size_t i = 0; i < size_count(op); i++)
    if (same_text(name, sizes[i]))
      return true;
  return false;
}

static const void *kind_of(Compilation *c, MlirOperation op) {
  Text key = {0};
  const Layer layer = get_geometry(op);
  append(c, &key, "%s %d", name_of(op), is_pointwise(&layer));
  for (intptr_t i = 0; i < mlirOperationGetNumAttributes(op); i++) {
    const MlirNamedAttribute named = mlirOperationGetAttribute(op, i);
    const char *name = mlirIdentifierStr(named.name).data;
    if (attribute_info(op, name)->group && !may_vary(op, name))
      append(c, &key, " %s=%p", name, named.attribute.ptr);
  }
  return intern(c, key.items);
}

static void share(Compilation *c, Operations steps) {
  const char *varying[COUNT_OF(sizes)];
  size_t count = 0;
  for (size_t i = 0; i < size_count(steps.items[0]); i++) {
    bool varies = false;
    for (size_t j = 1; j < steps.count; j++)
      varies |= get_int(steps.items[j], sizes[i]) != get_int(steps.items[0], sizes[i]);
    if (varies)
      varying[count++] = sizes[i];
  }
  for (size_t j = 0; count && j < steps.count; j++)
    set_strings(c, steps.items[j], "varying", count, varying);
}

bool share_kernels(Compilation *c) {
  const Operations ops = operations_under(c, c->module);
  Map by_kind = {0};
  LIST(Operations *) kinds = {0};
  for (size_t i = 0; i < ops.count && c->options.small; i++) {
    if (!starts_with(name_of(ops.items[i]), "mlgo.compact_"))
      continue;
    Operations *steps = map_entry(c, &by_kind, kind_of(c, ops.items[i]), sizeof *steps);
    if (!steps->count)
      PUSH(c, kinds, steps);
    PUSH(c, *steps, ops.items[i]);
  }
  for (size_t i = 0; i < kinds.count; i++)
    share(c, *kinds.items[i]);
  return true;
}
