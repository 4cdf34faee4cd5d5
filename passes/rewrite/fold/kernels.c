/* Runs a kernel in the compiler, with the very code that a header would hold. */
#include "ir/layers.h"
#include "rewrite/fold/fold.h"

#include <mlgo/kernels/portable.h>

#include <string.h>

static int type_in(MlirOperation op, const char *field) {
  return (int)element_named(get_string(op, field) + strlen("type_"));
}

static int combiner_in(MlirOperation op) {
  const char *name = get_string(op, "combiner");
  int combiner = mlgo_sum;
  while (name && !same_text(combiner_name(combiner), name))
    combiner++;
  return combiner;
}

#define FIELD(name) .name = get_int(op, #name)

static void run_reduction(MlirOperation op, void (*kernel)(const mlgo_reduction *),
                          const void *input, void *output) {
  kernel(&(mlgo_reduction){input, output, type_in(op, "type"), combiner_in(op), FIELD(outer),
                           FIELD(length), FIELD(inner), FIELD(count)});
}

static void run_indexing(MlirOperation op, const void *const *operands, void *output) {
  const bool scatters = is_op(op, "mlgo.scatter");
  (scatters ? mlgo_scatter : mlgo_gather)(
      &(mlgo_indexing){operands[0], operands[1], scatters ? operands[2] : NULL, .output = output,
                       .type = type_in(op, "type"), .index_type = type_in(op, "index_type"),
                       FIELD(combines), .combiner = combiner_in(op), FIELD(batch), FIELD(length),
                       FIELD(count), FIELD(width), FIELD(out_stride)});
}

static void run_layer(MlirOperation op, const void *const *operands, void *output) {
  const bool pools = is_op(op, "mlgo.pool");
  Layer layer = pools ? get_geometry(op) : get_layer(op);
  layer.input = operands[0];
  layer.weights = pools ? NULL : operands[1];
  layer.output = output;
  layer.type = type_in(op, "type");
  layer.out_type = type_in(op, "out_type");
  layer.combiner = combiner_in(op);
  (pools ? mlgo_pool : mlgo_conv)(&layer);
}

static void run_resize(MlirOperation op, const void *input, void *output) {
  mlgo_resize(&(mlgo_resizing){
      input, output, type_in(op, "type"), FIELD(bilinear), FIELD(batch), FIELD(in_h), FIELD(in_w),
      FIELD(channels), FIELD(out_h), FIELD(out_w), FIELD(unit_h), FIELD(advance_h), FIELD(offset_h),
      FIELD(unit_w), FIELD(advance_w), FIELD(offset_w),
      .inverse_area = (float)mlirFloatAttrGetValueDouble(get_attribute(op, "inverse_area"))});
}

bool run_kernel(MlirOperation op, const void *const *operands, void *output) {
  static const struct {
    const char *name;
    void (*kernel)(const mlgo_reduction *);
  } reductions[] = {{"mlgo.reduce", mlgo_reduce},   {"mlgo.reduce_i64", mlgo_reduce_i64},
                    {"mlgo.argmax", mlgo_argmax},   {"mlgo.argmax_i64", mlgo_argmax_i64},
                    {"mlgo.running", mlgo_running}, {"mlgo.top_k", mlgo_top_k}};
  for (size_t i = 0; i < COUNT_OF(reductions); i++)
    if (is_op(op, reductions[i].name)) {
      run_reduction(op, reductions[i].kernel, operands[0], output);
      return true;
    }
  if (is_op(op, "mlgo.gather") || is_op(op, "mlgo.scatter"))
    run_indexing(op, operands, output);
  else if (is_op(op, "mlgo.conv") || is_op(op, "mlgo.pool"))
    run_layer(op, operands, output);
  else if (is_op(op, "mlgo.resize"))
    run_resize(op, operands[0], output);
  else
    return false;
  return true;
}
