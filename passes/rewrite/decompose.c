/* Needs folded IR. Expresses convolutions that no tuned kernel takes through ones that it does,
   with the same bits: a transposed one by phases, and an integer one in exact float arithmetic. */
#include "ir/layers.h"
#include "passes.h"

#include <stdlib.h>

enum { MOST_PHASES = 64, MOST_CHUNKS = 32, EXACT_IN_FLOAT = 1 << 24 };

/* One axis of a transposed convolution. Outputs `upsample` apart meet the same taps. The output is
   made to start `lead` early, so that no phase needs negative padding. */
typedef struct {
  int64_t upsample, kernel, pad, lead, size;
} Axis;

typedef struct {
  int64_t first_tap, taps, pad;
} Phase;

static Axis describe_axis(int64_t upsample, int64_t kernel, int64_t pad, int64_t out) {
  const int64_t lead = larger(0, upsample - 1 - pad);
  return (Axis){upsample, kernel, pad + lead, lead, mlgo_divide_up(out + lead, upsample)};
}

static Phase describe_phase(const Axis *axis, int64_t phase) {
  const int64_t first = (axis->pad - phase) % axis->upsample;
  return (Phase){first, mlgo_divide_up(larger(0, axis->kernel - first), axis->upsample),
                 (axis->pad - phase) / axis->upsample};
}

static MlirValue build_phase(Compilation *c, MlirOperation conv, Layer layer, Phase y, Phase x) {
  if (!y.taps || !x.taps)
    return build_splat(c, layer.out_type, layer.batch * layer.out_h * layer.out_w * layer.out_c,
                       (Scalar){0});
  const int64_t tap = layer.in_c * layer.out_c, row = layer.kernel_w * tap;
  Access weights = {.offset = y.first_tap * row + x.first_tap * tap};
  add_dimension(&weights, y.taps, layer.upsample_h * row);
  add_dimension(&weights, x.taps, layer.upsample_w * tap);
  add_dimension(&weights, tap, 1);
  layer.upsample_h = layer.upsample_w = 1;
  layer.kernel_h = y.taps;
  layer.kernel_w = x.taps;
  layer.pad_top = y.pad;
  layer.pad_left = x.pad;
  return build_conv(c, layer, operand(conv, 0), build_view(c, operand(conv, 1), &weights));
}

static MlirValue build_phases(Compilation *c, MlirOperation conv, const Layer *whole) {
  const Axis y = describe_axis(whole->upsample_h, whole->kernel_h, whole->pad_top, whole->out_h);
  const Axis x = describe_axis(whole->upsample_w, whole->kernel_w, whole->pad_left, whole->out_w);
  Layer layer = *whole;
  layer.out_h = y.size;
  layer.out_w = x.size;
  Values phases = {0};
  for (int64_t i = 0; i < y.upsample; i++)
    for (int64_t j = 0; j < x.upsample; j++)
      PUSH(c, phases, build_phase(c, conv, layer, describe_phase(&y, i), describe_phase(&x, j)));

  const int64_t channels = layer.out_c, phase_size = layer.batch * y.size * x.size * channels;
  Access interleaved = {0};
  add_dimension(&interleaved, layer.batch * y.size, x.size * channels);
  add_dimension(&interleaved, y.upsample, x.upsample * phase_size);
  add_dimension(&interleaved, x.size, channels);
  add_dimension(&interleaved, x.upsample, phase_size);
  add_dimension(&interleaved, channels, 1);
  const int64_t row = x.size * x.upsample * channels;
  Access cropped = {.offset = y.lead * row + x.lead * channels};
  add_dimension(&cropped, layer.batch, y.size * y.upsample * row);
  add_dimension(&cropped, whole->out_h, row);
  add_dimension(&cropped, whole->out_w * channels, 1);
  return build_view(c, build_view(c, build_concat(c, 1, phases), &interleaved), &cropped);
}

/* No element is further from zero than this. */
static int64_t magnitude(MlirValue value, int depth) {
  const MlirOperation op = producer(value);
  Constant constant;
  Scalar mask;
  if (element_of(value) == I64)
    return EXACT_IN_FLOAT;
  if (get_constant(value, &constant)) {
    int64_t most = 1;
    for (int64_t i = 0; i < (constant.is_splat ? 1 : constant.count); i++)
      most = larger(most, llabs(constant_at(&constant, i).i));
    return most;
  }
  if (is_op(op, "mlgo.and_i32") && get_splat(operand(op, 1), &mask) && mask.i > 0)
    return mask.i;
  if (depth < 3 && is_op(op, "mlgo.sub_i32"))
    return magnitude(operand(op, 0), depth + 1) + magnitude(operand(op, 1), depth + 1);
  if (depth < 3 && is_op(op, "mlgo.view"))
    return magnitude(operand(op, 0), depth + 1);
  return -element_min(element_of(value));
}

static MlirValue to_float(Compilation *c, MlirValue integers, int32_t zero) {
  if (zero)
    integers = call_with_constant(c, "sub_i32", I32, integers, zero);
  return build_call(c, "f32_from_i32", F32, VALUES(integers));
}

/* The part of a convolution that comes from `depth` input channels, from `first` on. */
static MlirValue build_in_floats(Compilation *c, MlirOperation conv, Layer layer, int64_t first,
                                 int64_t depth) {
  MlirValue input = operand(conv, 0), weights = operand(conv, 1);
  if (depth < layer.in_c) {
    const int64_t matrix = layer.in_c * layer.out_c;
    const Access columns = row_access(count_of(input) / layer.in_c, layer.in_c, depth, first);
    const Access rows =
        row_access(count_of(weights) / matrix, matrix, depth * layer.out_c, first * layer.out_c);
    input = build_view(c, input, &columns);
    weights = build_view(c, weights, &rows);
    layer.in_c = depth;
    layer.weight_batch_stride = layer.weight_batch_stride ? depth * layer.out_c : 0;
  }
  input = to_float(c, input, layer.in_zero);
  layer.in_zero = 0;
  layer.out_type = F32;
  layer.fused = !c->options.unfused;
  return build_call(c, "truncate", I32,
                    VALUES(build_conv(c, layer, input, to_float(c, weights, 0))));
}

/* Floats add integers exactly below 2^24, so a long sum is cut into chunks that stay there. */
static MlirValue try_floats(Compilation *c, MlirOperation conv, const Layer *layer) {
  if (layer->type == F32 || layer->out_type != I32 || c->options.small ||
      !int8_obstacle(layer, operand(conv, 1)))
    return NO_VALUE;
  const int64_t depth = EXACT_IN_FLOAT / (magnitude(operand(conv, 0), 0) + llabs(layer->in_zero)) /
                        magnitude(operand(conv, 1), 0) / (layer->kernel_h * layer->kernel_w);
  if (depth < 1 || (!layer->depthwise && layer->in_c > depth * MOST_CHUNKS))
    return NO_VALUE;
  const int64_t chunk = layer->depthwise ? layer->in_c : depth;
  MlirValue sum = NO_VALUE;
  for (int64_t first = 0; first < layer->in_c; first += chunk) {
    const MlirValue part =
        build_in_floats(c, conv, *layer, first, smaller(chunk, layer->in_c - first));
    sum = sum.ptr ? build_call(c, "add_i32", I32, VALUES(sum, part)) : part;
  }
  return sum;
}

static MlirValue try_phases(Compilation *c, MlirOperation conv, const Layer *layer) {
  const int64_t phases = layer->upsample_h * layer->upsample_w;
  return phases > 1 && phases <= MOST_PHASES &&
                 count_of(result(conv)) < MAX_TENSOR_ELEMENTS / MOST_PHASES
             ? build_phases(c, conv, layer)
             : NO_VALUE;
}

static void rewrite_convs(Compilation *c,
                          MlirValue (*rewrite)(Compilation *, MlirOperation, const Layer *)) {
  const Operations ops = operations_under(c, c->module);
  bool changed = false;
  for (size_t i = 0; i < ops.count; i++) {
    const MlirOperation op = ops.items[i];
    if (!is_op(op, "mlgo.conv") || !count_of(operand(op, 0)) || !count_of(operand(op, 1)))
      continue;
    const Layer layer = get_layer(op);
    move_before(c, op);
    const MlirValue value = rewrite(c, op, &layer);
    if (value.ptr) {
      replace(op, value);
      changed = true;
    }
  }
  if (changed)
    fold_constants(c);
}

bool decompose_layers(Compilation *c) {
  rewrite_convs(c, try_phases);
  rewrite_convs(c, try_floats);
  return true;
}
