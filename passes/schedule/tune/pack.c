/* Lays constants out in the order that the tuned kernels read them. */
#include "schedule/tune/tune.h"

#include <math.h>
#include <mlgo/kernels/isa/plain.h>
#include <stdlib.h>
#include <string.h>

#include <mlgo/kernels/lanes/epilogue.h>

static MlirValue pack_depthwise(Compilation *c, const Layer *layer, const Constant *weights) {
  const int64_t group = layer->type == F32 ? 1 : 4, table = mlgo_table_size(layer);
  const int64_t count = mlgo_round_up(layer->kernel_h, group) * layer->kernel_w * table;
  char *data = allocate(c, (size_t)(count * elements[layer->type].bytes));
  for (int64_t ky = 0; ky < layer->kernel_h; ky++)
    for (int64_t kx = 0; kx < layer->kernel_w; kx++)
      for (int64_t i = 0; i < layer->out_c * layer->tiling.abreast; i++)
        store_scalar(
            layer->type, data,
            ((ky / group * layer->kernel_w + kx) * table + i) * group + ky % group,
            constant_at(weights, (ky * layer->kernel_w + kx) * layer->out_c + i % layer->out_c));
  return build_constant(c, layer->type, count, data);
}

static int64_t taps_per_run(const Layer *layer) {
  return (layer->dilation_w == 1 ? layer->kernel_w : 1) * layer->in_c;
}

/* A turn takes consecutive taps of a run: four bytes, or one float, for each way. */
static int64_t taps_per_turn(const Layer *layer) {
  return (int64_t)(layer->type == F32 ? 1 : 4) * layer->ways;
}

/* Only the padding of a run must be zeros. */
bool panels_are_splat(const Layer *layer) {
  return !layer->depthwise && taps_per_run(layer) % taps_per_turn(layer) == 0;
}

MlirValue pack_panels(Compilation *c, const Fusion *fusion, const Constant *weights) {
  const Layer *layer = &fusion->layer;
  if (layer->depthwise)
    return pack_depthwise(c, layer, weights);
  const int64_t per_word = layer->type == F32 ? 1 : 4, group = taps_per_turn(layer);
  const int64_t run = taps_per_run(layer);
  const int64_t turns_per_run = mlgo_divide_up(run, group);
  const int64_t turns = tap_count(layer) / run * turns_per_run, words = layer->out_c * layer->ways;
  const int64_t count =
      turns * mlgo_round_up(words, layer->tiling.narrow ? 16 : layer->tiling.granule) * per_word;
  const Element element = layer->weight_type;
  flat_type(c, element, count);
  if (weights->is_splat && panels_are_splat(layer))
    return build_splat(c, layer->type, count, constant_at(weights, 0));
  char *data = allocate(c, (size_t)(count * elements[element].bytes));
  for (int64_t tap = 0; tap < tap_count(layer); tap++) {
    const int64_t turn = tap / run * turns_per_run + tap % run / group, member = tap % run % group;
    for (int64_t channel = 0; channel < layer->out_c; channel++) {
      const int64_t word = channel * layer->ways, panel = mlgo_panel_start(layer, word);
      const int64_t place = panel * turns + turn * mlgo_panel_width(layer, panel) + word - panel;
      store_scalar(
          element, data, place * per_word + member,
          as_stored(fusion->stored, constant_at(weights, tap * layer->out_c + channel), channel));
    }
  }
  return build_constant(c, element, count, data);
}

const Totals *weight_totals(Compilation *c, const Layer *layer, MlirValue value) {
  const Totals **known = remember(c, sizeof *known, "totals %p %" PRId64, constant_identity(value),
                                  (int64_t)layer->out_c);
  Constant weights;
  if (*known || !get_constant(value, &weights))
    return *known;
  Totals *totals = NEW(c, Totals, layer->out_c);
  for (int64_t tap = 0; tap < tap_count(layer); tap++)
    for (int64_t channel = 0; channel < layer->out_c; channel++) {
      const int64_t weight = constant_at(&weights, tap * layer->out_c + channel).i;
      totals[channel].positive += larger(weight, 0);
      totals[channel].negative += smaller(weight, 0);
    }
  return *known = totals;
}

/* Where the model says x - in_zero, kernels multiply by x, or with the second table by x + 128.
   A float layer's second table is the scales of its weights. */
MlirValue pack_bias(Compilation *c, const Fusion *fusion) {
  const Layer *layer = &fusion->layer;
  const Element element = layer->type == F32 ? F32 : I32;
  const Totals *totals = fusion->totals;
  const float *scales = fusion->stored ? fusion->stored->scales : NULL;
  const int64_t size = mlgo_table_size(layer), tables = 1 + (layer->tiling.unsigned_bias || scales);
  int32_t *data = NEW(c, int32_t, tables *size);
  for (int64_t table = 0; table < tables; table++)
    for (int64_t i = 0; i < layer->out_c * layer->tiling.abreast; i++) {
      const int64_t channel = i % layer->out_c;
      Scalar bias = fusion->bias ? fusion->bias[channel] : (Scalar){0};
      if (table && scales)
        bias.f = scales[channel];
      if (totals)
        bias.i -=
            (128 * table + layer->in_zero) * (totals[channel].positive + totals[channel].negative -
                                              fusion->offset * tap_count(layer));
      store_scalar(element, data, table * size + i, bias);
    }
  return build_constant(c, element, tables * size, data);
}

typedef struct {
  int32_t multiplier, shift, addend;
  int64_t offset; /* to be added to the bias */
} Scale;

static int64_t rescaled(const Fusion *fusion, int64_t channel, int64_t sum) {
  const int32_t multiplier = (int32_t)fusion->multiplier[channel].i;
  const int32_t shift = (int32_t)fusion->shift[channel].i;
  return (fusion->layer.epilogue.rescale == mlgo_rescale_twice
              ? mlgo_scale_twice_i32
              : mlgo_scale_i32)((int32_t)sum, multiplier, shift) +
         (int64_t)fusion->out_zero;
}

/* The least and the greatest sum that a channel can reach. */
static void find_reach(const Fusion *fusion, int64_t channel, int64_t *low, int64_t *high) {
  const Totals *totals = &fusion->totals[channel];
  const int64_t zero = fusion->layer.in_zero, bias = fusion->bias ? fusion->bias[channel].i : 0;
  *low = bias + totals->positive * (-128 - zero) + totals->negative * (127 - zero);
  *high = bias + totals->positive * (127 - zero) + totals->negative * (-128 - zero);
}

static int64_t narrowly_rescaled(const mlgo_epilogue *how, const Scale *scale, int64_t sum) {
  const mlgo_channels c = {
      .multiplier = scale->multiplier, .shift = scale->shift, .addend = scale->addend};
  return mlgo_narrow_scale(how, &c, (int32_t)(sum + scale->offset));
}

static int64_t addend_for(int64_t zero, int64_t shift) {
  return (2 * zero + 1) * ((int64_t)1 << (shift - 1));
}

/* Pruned channels have extreme scales and biases, but their result steps up once at most. Any scale
   whose steps are far enough apart does that too, once the bias has lined the two up. */
static bool imitate_one_step(const Fusion *fusion, const mlgo_epilogue *how, int64_t channel,
                             Scale *scale) {
  enum { SHIFT = 21 };
  int64_t low, high;
  find_reach(fusion, channel, &low, &high);
  const int64_t least = rescaled(fusion, channel, low), most = rescaled(fusion, channel, high);
  if (least == most && llabs(least) < 1 << 20) {
    *scale = (Scale){0, 1, (int32_t)addend_for(least, 1), 0};
    return true;
  }
  if (most != least + 1 || llabs(least) > 255 || high - low > 1 << 28)
    return false;
  int64_t step = low, own_step = 0;
  *scale = (Scale){1 << 25, SHIFT, (int32_t)addend_for(least, SHIFT), 0};
  for (int64_t stride = 1 << 28; stride; stride /= 2) {
    step += step + stride < high && rescaled(fusion, channel, step + stride) == least ? stride : 0;
    own_step += narrowly_rescaled(how, scale, own_step + stride) == least ? stride : 0;
  }
  scale->offset = own_step - step;
  return narrowly_rescaled(how, scale, low) == least && narrowly_rescaled(how, scale, high) == most;
}

/* The constants of mlgo_narrow_scale, if it is exact for all of those sums. */
static bool narrow_scale(const Fusion *fusion, const mlgo_epilogue *how, int64_t channel,
                         Scale *scale) {
  int64_t low, high;
  find_reach(fusion, channel, &low, &high);
  const int64_t multiplier = fusion->multiplier[channel].i,
                shift = fusion->shift[channel].i - 32 + how->doubles_sums;
  if (low < INT32_MIN || high > INT32_MAX || multiplier < 0 || shift > 31)
    return false;
  if (shift < 1)
    return !multiplier && imitate_one_step(fusion, how, channel, scale);
  const int64_t addend = addend_for(fusion->out_zero, shift);
  *scale = (Scale){(int32_t)multiplier, (int32_t)shift, (int32_t)addend, 0};
  return (low > -(1 << 30) && high < 1 << 30 && low - 2 + addend >= INT32_MIN &&
          larger(high, 0) + 1 + addend <= INT32_MAX && addend - 1 >= INT32_MIN) ||
         imitate_one_step(fusion, how, channel, scale);
}

static bool try_narrow_scales(Fusion *fusion, bool doubles, Scale *scales) {
  mlgo_epilogue how = fusion->layer.epilogue;
  how.double_round = how.rescale == mlgo_rescale_twice;
  /* After a ReLU, how a negative sum was rounded cannot show. */
  how.round_negatives = how.double_round && how.low_int < fusion->out_zero;
  how.doubles_sums = doubles;
  how.rescale = mlgo_rescale_narrow;
  if (how.round_negatives && !doubles)
    return false;
  for (int64_t channel = 0; channel < fusion->layer.out_c; channel++)
    if (!narrow_scale(fusion, &how, channel, &scales[channel]))
      return false;
  fusion->layer.epilogue = how;
  return true;
}

static void choose_integer_scales(Fusion *fusion, Scale *scales) {
  const bool doubles =
      fusion->prefers_doubling && fusion->layer.epilogue.rescale == mlgo_rescale_twice;
  if (try_narrow_scales(fusion, doubles, scales) || try_narrow_scales(fusion, !doubles, scales))
    return;
  for (int64_t i = 0; i < fusion->layer.out_c; i++)
    scales[i] =
        (Scale){(int32_t)fusion->multiplier[i].i, (int32_t)fusion->shift[i].i, fusion->out_zero, 0};
}

static void choose_float_scales(Fusion *fusion, Scale *scales) {
  for (int64_t i = 0, low, high; i < fusion->layer.out_c; i++) {
    const float factor = fusion->multiplier[i].f;
    find_reach(fusion, i, &low, &high);
    fusion->layer.epilogue.limits_products |= (double)larger(-low, high) * fabsf(factor) > 0x1p19;
    scales[i] =
        (Scale){mlgo_bits(factor), 0, mlgo_sub_i32(fusion->out_zero, mlgo_bits(12582912.0f)), 0};
  }
}

MlirValue pack_scales(Compilation *c, Fusion *fusion) {
  Layer *layer = &fusion->layer;
  Scale *scales = NEW(c, Scale, layer->out_c);
  (layer->epilogue.rescale == mlgo_rescale_float ? choose_float_scales
                                                 : choose_integer_scales)(fusion, scales);
  fusion->bias = fusion->bias ? fusion->bias : NEW(c, Scalar, layer->out_c);
  for (int64_t i = 0; i < layer->out_c; i++)
    fusion->bias[i].i += scales[i].offset;
  const bool joins = c->options.small && layer->epilogue.rescale == mlgo_rescale_narrow &&
                     llabs(fusion->out_zero) < 1 << 20;
  layer->epilogue.joins_scales = joins;
  bool is_uniform = c->options.small;
  for (int64_t i = 1; i < layer->out_c; i++)
    is_uniform &= !memcmp(&scales[i], scales, 3 * sizeof(int32_t));
  layer->epilogue.shares_scales = is_uniform;
  const int64_t table = mlgo_scales_size(layer);
  int32_t *data = NEW(c, int32_t, 3 * table);
  for (int64_t i = 0; i < (is_uniform ? table : layer->out_c * layer->tiling.abreast); i++) {
    const Scale *scale = &scales[i % layer->out_c];
    data[i] = scale->multiplier;
    data[table + i] =
        scale->shift + (joins ? mlgo_shift_right_i32(scale->addend, scale->shift - 1) * 256 : 0);
    data[2 * table + i] = scale->addend;
  }
  return build_constant(c, I32, (3 - joins) * table, data);
}
