#ifdef ISA_HEADER
#include ISA_HEADER
#else
#include "mlgo/kernels/isa/avx512_vnni.h"
#endif

#include "mlgo/kernels/lanes.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
  EXP,
  LOG,
  TANH,
  SIGMOID,
  ERF,
  SQRT,
  FLOOR,
  POW,
  FUSED_EXP,
  FUSED_TANH,
  FUSED_SIGMOID,
  FUSED_ERF,
  FUNCTIONS
};
enum { SAMPLES = 1 << 16, MIDDLE = SAMPLES / 2 };

static const struct {
  const char *name;
  double most_ulps;
} functions[FUNCTIONS] = {{"exp", 1.5},      {"log", 1},           {"tanh", 9},
                          {"sigmoid", 4},    {"erf", 4},           {"sqrt", 0.5},
                          {"floor", 0},      {"pow", 3},           {"fused exp", 1.5},
                          {"fused tanh", 9}, {"fused sigmoid", 6}, {"fused erf", 4}};

mlgo_path_routine void compute(int function, const float *in, float *out) {
  for (int i = 0; i < SAMPLES; i += mlgo_lanes) {
    const mlgo_vf x = mlgo_load_f32(in, i, mlgo_lanes);
    const mlgo_vf y = function == EXP             ? mlgo_exp_f32(x)
                      : function == LOG           ? mlgo_log_f32(x)
                      : function == TANH          ? mlgo_tanh_f32(x)
                      : function == SIGMOID       ? mlgo_sigmoid_f32(x)
                      : function == ERF           ? mlgo_erf_f32(x)
                      : function == FUSED_EXP     ? mlgo_fused_exp_f32(x)
                      : function == FUSED_TANH    ? mlgo_fused_tanh_f32(x)
                      : function == FUSED_SIGMOID ? mlgo_fused_sigmoid_f32(x)
                      : function == FUSED_ERF     ? mlgo_fused_erf_f32(x)
                      : function == SQRT          ? mlgo_sqrt(x)
                      : function == FLOOR         ? mlgo_floor_f32(x)
                                                  : mlgo_pow_f32(x, mlgo_splat_f32(-2.75f));
    mlgo_store_f32(out, i, mlgo_lanes, mlgo_canonical_f32(y));
  }
}

static double exact(int function, double x) {
  const double all[FUNCTIONS] = {exp(x), log(x),  tanh(x),           1 / (1 + exp(-x)),
                                 erf(x), sqrt(x), floor(x),          pow(x, -2.75),
                                 exp(x), tanh(x), 1 / (1 + exp(-x)), erf(x)};
  return all[function];
}

static double ulps(int function, float got, double wanted) {
  if (isnan(wanted) || isinf((float)wanted))
    return got == (float)wanted || (isnan(got) && isnan(wanted)) ? 0 : INFINITY;
  if ((function == SIGMOID || function == FUSED_SIGMOID) && got == 0 && wanted < 0x1p-126)
    return 0;
  return fabs(got - wanted) / ldexp(1, fabs(wanted) < 0x1p-126 ? -149 : ilogb(wanted) - 23);
}

int main(void) {
  static float in[SAMPLES], out[SAMPLES];
  /* Half of the samples cover every exponent, and half the range that models use. */
  for (uint32_t i = 0; i < SAMPLES; i += 2) {
    const uint32_t bits = i << 16 | (i & 2 ? i * 40503u & 0x1ffff : 0);
    memcpy(&in[i], &bits, sizeof bits);
    in[i + 1] = (float)((int32_t)i - MIDDLE) / 3001;
  }
  for (int function = 0; function < FUNCTIONS; function++) {
    uint32_t hash = 0, bits;
    compute(function, in, out);
    for (int i = 0; i < SAMPLES; i++) {
      const double error = ulps(function, out[i], exact(function, in[i]));
      if (!(error <= functions[function].most_ulps))
        return fprintf(stderr, "%s(%a) = %a, off by %g ulp\n", functions[function].name, in[i],
                       out[i], error);
      memcpy(&bits, &out[i], sizeof bits);
      hash = hash * 31 + bits;
    }
    printf("%s %08x\n", functions[function].name, (unsigned)hash);
  }
  return 0;
}
