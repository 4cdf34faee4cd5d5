#include "ir/layers.h"

_Static_assert(I1 + 0 == mlgo_type_i1 && I64 + 0 == mlgo_type_i64 && F32 + 0 == mlgo_type_f32,
               "a storage element is its own tag in the kernels");

const char *combiner_name(int combiner) {
  return NAMES("sum", "product", "maximum", "minimum", "maximum_number",
               "minimum_number")[combiner];
}

Layer empty_layer(void) {
  return (Layer){.batch = 1,
                 .in_h = 1,
                 .in_w = 1,
                 .out_h = 1,
                 .out_w = 1,
                 .kernel_h = 1,
                 .kernel_w = 1,
                 .stride_h = 1,
                 .stride_w = 1,
                 .dilation_h = 1,
                 .dilation_w = 1,
                 .upsample_h = 1,
                 .upsample_w = 1,
                 .ways = 1,
                 .tiling = {.abreast = 1, .granule = 16}};
}

Layer get_geometry(MlirOperation op) {
  Layer layer = {0};
#define GET(group, field) layer.group field = (__typeof__(layer.group field))get_int(op, #field);
  LAYER_SIZES(GET)
  LAYER_OPTIONS(GET)
  return layer;
}

Layer get_layer(MlirOperation op) {
  Layer layer = get_geometry(op);
  layer.type = element_of(operand(op, 0));
  layer.weight_type = element_of(operand(op, 1));
  layer.out_type = element_of(result(op));
  return layer;
}

static void set_unless_zero(MlirOperation op, const char *name, int64_t value) {
  if (value)
    set_int(op, name, value);
}

MlirOperation build_layer(Compilation *c, const char *kernel, const Layer *layer, Values operands) {
  const int64_t count = layer->batch * layer->out_h * layer->out_w * layer->out_c;
  const MlirOperation op = build(c, kernel, operands, flat_type(c, layer->out_type, count));
#define SET_SIZE(group, field) set_int(op, #field, layer->field);
#define SET_OPTION(group, field) set_unless_zero(op, #field, layer->group field);
  LAYER_SIZES(SET_SIZE)
  LAYER_OPTIONS(SET_OPTION)
  set_int(op, "out_stride", layer->out_c);
  set_type(c, op, "type", layer->type);
  set_type(c, op, "out_type", layer->out_type);
  if (layer->weight_type)
    set_type(c, op, "weight_type", layer->weight_type);
  if (same_text(kernel, "mlgo.pool"))
    set_string(op, "combiner", combiner_name(layer->combiner));
  if (layer->epilogue.rescale)
    set_string(op, "rescale",
               NAMES("", "rescale_once", "rescale_twice", "rescale_narrow",
                     "rescale_float")[layer->epilogue.rescale]);
  if (layer->type == F32 && layer->epilogue.has_low)
    set_float(op, "low", layer->epilogue.low);
  if (layer->type == F32 && layer->epilogue.has_high)
    set_float(op, "high", layer->epilogue.high);
  return op;
}

bool is_pointwise(const Layer *layer) {
  return layer->kernel_h == 1 && layer->kernel_w == 1 && layer->stride_h == 1 &&
         layer->stride_w == 1 && layer->upsample_h == 1 && layer->upsample_w == 1 &&
         layer->in_h == layer->out_h && layer->in_w == layer->out_w && !layer->pad_top &&
         !layer->pad_left;
}

int64_t tap_count(const Layer *layer) {
  return layer->kernel_h * layer->kernel_w * (layer->depthwise ? 1 : layer->in_c);
}

MlirValue build_conv(Compilation *c, Layer layer, MlirValue input, MlirValue weights) {
  layer.type = element_of(input);
  layer.weight_type = element_of(weights);
  if (is_pointwise(&layer) && !layer.depthwise && !layer.weight_batch_stride) {
    layer.in_h = layer.out_h = layer.batch * layer.in_h * layer.in_w;
    layer.batch = layer.in_w = layer.out_w = 1;
  }
  return result(build_layer(c, "mlgo.conv", &layer, VALUES(input, weights)));
}

bool is_finite_constant(Compilation *c, MlirValue weights) {
  Constant constant;
  if (!get_constant(weights, &constant))
    return false;
  enum {
    UNKNOWN,
    FINITE,
    NOT_FINITE
  } *known = remember(c, sizeof *known, "finite %p", constant_identity(weights));
  if (*known == UNKNOWN && constant.element == F32) {
    const uint32_t *words = constant.data;
    uint32_t carries = 0;
    for (int64_t i = 0; i < (constant.is_splat ? 1 : constant.count); i++)
      carries |= (words[i] & 0x7f800000) + 0x800000;
    *known = carries >> 31 ? NOT_FINITE : FINITE;
  }
  return *known != NOT_FINITE;
}

int64_t pixel_count(const Layer *layer) {
  return layer->batch * layer->out_h * layer->out_w;
}

int64_t multiply_adds(MlirOperation op) {
  if (!is_kernel(op) || !same_text(schema_of(op)->arguments, "layer") ||
      get_attribute(op, "combiner").ptr)
    return 0;
  const Layer layer = get_geometry(op);
  const int64_t parts = larger(1, get_int(mlirOperationGetParentOperation(op), "parts"));
  return parts * pixel_count(&layer) * layer.out_c * tap_count(&layer) /
         larger(1, layer.upsample_h * layer.upsample_w);
}

bool can_split_sums(const Layer *layer) {
  return !layer->depthwise && layer->dilation_w == 1 && layer->upsample_h * layer->upsample_w == 1;
}

/* Any processor gains by many sums that do not wait on each other, and by a count of them that has
   a large power of two in it. A lone pixel may lack the first, and odd channels the second. From
   65 to 80 sums are one panel, and so one tile, which splitting would make into three. */
static bool wants_more_sums(const Layer *layer, int64_t sums) {
  return pixel_count(layer) == 1 ? sums <= 64 || (sums > 80 && sums <= 96) : sums < 64 && sums % 16;
}

int ways_of_float_sum(const Layer *layer) {
  int ways = 1;
  while (ways < 4 && can_split_sums(layer) && wants_more_sums(layer, layer->out_c * ways)) {
    /* Splitting is not worth the additions that join a short sum. */
    const int64_t terms = layer->kernel_h * (layer->kernel_w * layer->in_c / (2 * (int64_t)ways));
    if (terms < (pixel_count(layer) == 1 || layer->out_c * ways <= 8 ? 4 : 16))
      break;
    ways *= 2;
  }
  return ways;
}

bool can_pack(const Layer *layer, MlirValue weights, Constant *constant) {
  return get_constant(weights, constant) && !layer->weight_batch_stride &&
         constant->count <= MAX_TENSOR_ELEMENTS / 4;
}

int64_t offset_of_weights(const Constant *weights) {
  int64_t least = 0, most = 0;
  for (int64_t i = 0; weights->element != I8 && i < (weights->is_splat ? 1 : weights->count); i++) {
    least = smaller(least, constant_at(weights, i).i);
    most = larger(most, constant_at(weights, i).i);
  }
  if (least < -255 || most > least + 255)
    return NO_OFFSET;
  return most > INT8_MAX ? most - INT8_MAX : smaller(0, least - INT8_MIN);
}

const char *int8_obstacle(const Layer *layer, MlirValue weights) {
  Constant constant;
  if (layer->type != I8 || layer->out_type != I32 || layer->in_zero != (int8_t)layer->in_zero)
    return "its input is neither float nor int8";
  if (!can_pack(layer, weights, &constant))
    return "its weights are not constant";
  if (offset_of_weights(&constant) == NO_OFFSET)
    return "its weights, less their zero point, do not fit in a byte";
  if (layer->depthwise &&
      mlgo_divide_up(layer->kernel_h, 4) * layer->kernel_w > mlgo_most_depthwise_quads)
    return "its windows are too large";
  return NULL;
}
