#include "targets.h"

#include <string.h>

// clang-format off
const IsaInfo isas[ISA_COUNT] = {
    [PLAIN] = {"plain", 1, PLAIN, .layouts = IN_PANELS | IN_ROWS, .lanes = 1,
               .accumulators = 8, .fused_accumulators = 8, .tile_width = 4},

    [DSP] = {"dsp", 7, PLAIN, .only_for_bytes = true, .layouts = IN_ROWS, .lanes = 1,
             .is_promised = "defined(__ARM_FEATURE_SIMD32) && defined(__thumb2__) && defined(__ARMEL__)"},
    [HELIUM] = {"helium", 8, DSP, .only_for_bytes = true, .layouts = IN_ROWS, .lanes = 4,
                .is_promised = "defined(__ARM_FEATURE_MVE) && mlgo_knows_helium"},

    [SIMD128] = {"simd128", 9, PLAIN, .layouts = IN_PANELS | IN_ROWS, .lanes = 4,
                 .accumulators = 8, .fused_accumulators = 8, .tile_width = 2, .dots_pairs = true,
                 .is_promised = "defined(__wasm__) && __clang_major__ >= 14"},

    [NEON] = {"neon", 2, PLAIN, .layouts = IN_PANELS | IN_ROWS, .lanes = 4,
              .accumulators = 16, .fused_accumulators = 20, .tile_width = 4,
              .multiplies_by_lane = true, .loads_halves = true,
              .is_promised = "defined(__aarch64__) && defined(__ARM_NEON) && !defined(__AARCH64EB__)"},
    [NEON_DOT] = {"neon_dot", 10, NEON, .only_for_bytes = true, .layouts = IN_PANELS | IN_ROWS, .lanes = 4,
                  .accumulators = 24, .tile_width = 2, .multiplies_by_lane = true,
                  .is_promised = "defined(__ARM_FEATURE_DOTPROD)",
                  .can_ask = "mlgo_has_hwcaps", .is_there = "cpu.hwcap & 1 << 20"},
    [NEON_I8MM] = {"neon_i8mm", 11, NEON_DOT, .only_for_bytes = true, .layouts = IN_PANELS, .lanes = 4,
                   .accumulators = 24, .tile_width = 4, .multiplies_by_lane = true, .dot = MATRIX_DOT,
                   .is_promised = "defined(__ARM_FEATURE_MATMUL_INT8)",
                   .can_ask = "mlgo_has_hwcaps", .is_there = "cpu.hwcap & 1 << 20 && cpu.hwcap2 & 1 << 13"},

    [SSE2] = {"sse2", 3, PLAIN, .layouts = IN_PANELS | IN_ROWS, .lanes = 4,
              .accumulators = 8, .fused_accumulators = 8, .tile_width = 2,
              .dot = UNSIGNED_DOT, .dots_pairs = true,
              .is_promised = "defined(__x86_64__) && defined(__SSE2__)"},
    [AVX2] = {"avx2", 4, SSE2, .adds_fma = true, .loads_halves = true,
              .layouts = IN_PANELS | IN_ROWS, .lanes = 8,
              .accumulators = 10, .fused_accumulators = 12, .tile_width = 2,
              .dot = UNSIGNED_DOT, .dots_pairs = true,
              .is_promised = "defined(__AVX2__) && defined(__FMA__) && mlgo_has_wide_vectors",
              .can_ask = "mlgo_has_wide_vectors", .is_there = "cpu.saves_ymm && cpu.ebx & 1 << 5"},
    [AVX_VNNI] = {"avx_vnni", 12, AVX2, .only_for_bytes = true, .layouts = IN_PANELS, .lanes = 8,
                  .accumulators = 12, .tile_width = 2, .dot = UNSIGNED_DOT,
                  .is_promised = "defined(__AVXVNNI__)",
                  .can_ask = "mlgo_has_wide_vectors && mlgo_knows_avx_vnni",
                  .is_there = "cpu.saves_ymm && cpu.ebx & 1 << 5 && cpu.next_eax & 1 << 4"},
    [AVX512] = {"avx512", 5, AVX2, .not_for_bytes = true, .loads_halves = true,
                .layouts = IN_PANELS, .lanes = 16,
                .accumulators = 24, .fused_accumulators = 24, .tile_width = 4,
                .is_promised = "defined(__AVX512BW__) && defined(__AVX512DQ__) && defined(__AVX512VL__)",
                .can_ask = "mlgo_has_wide_vectors", .is_there = "cpu.has_avx512"},
    [AVX512_VNNI] = {"avx512_vnni", 6, AVX512, .only_for_bytes = true, .layouts = IN_PANELS, .lanes = 16,
                     .accumulators = 24, .tile_width = 4, .dot = UNSIGNED_DOT,
                     .is_promised = "defined(__AVX512VNNI__)",
                     .can_ask = "mlgo_has_wide_vectors", .is_there = "cpu.has_avx512 && cpu.ecx & 1 << 11"},
};
// clang-format on

enum {
  X86_64 = ONLY(SSE2) | ONLY(AVX2) | ONLY(AVX_VNNI) | ONLY(AVX512) | ONLY(AVX512_VNNI),
  AARCH64 = ONLY(NEON) | ONLY(NEON_DOT) | ONLY(NEON_I8MM),
  CORTEX_M = ONLY(DSP) | ONLY(HELIUM)
};

const Target targets[] = {
    {"any", X86_64 | AARCH64 | CORTEX_M, IN_PANELS},
    {"x86-64", X86_64, IN_PANELS},
    {"aarch64", AARCH64, IN_PANELS},
    {"cortex-m4", ONLY(DSP), IN_ROWS},
    {"cortex-m55", CORTEX_M, IN_ROWS},
    {"wasm32", ONLY(SIMD128), IN_PANELS},
    {"scalar", 0, IN_ROWS},
};

const size_t target_count = sizeof targets / sizeof *targets;

IsaSet with_fallbacks(Isa isa) {
  return ONLY(isa) | (isa == PLAIN ? 0 : with_fallbacks(isas[isa].fallback));
}

Isa best_within(IsaSet among, Isa isa) {
  return isa == PLAIN || among & ONLY(isa) ? isa : best_within(among, isas[isa].fallback);
}

const Target *find_target(const char *name) {
  for (size_t i = 0; i < target_count; i++)
    if (!name || strcmp(targets[i].name, name) == 0)
      return &targets[i];
  return NULL;
}

Machine machine_for(const char *target, bool small) {
  const Target *family = find_target(target);
  Machine machine = {.layout = small ? IN_ROWS : family->layout};
  for (Isa isa = 0; isa < ISA_COUNT; isa++)
    if ((family->isas | ONLY(PLAIN)) & ONLY(isa) && isas[isa].layouts & machine.layout) {
      machine.isas |= ONLY(isa);
      machine.lanes = isas[isa].lanes > machine.lanes ? isas[isa].lanes : machine.lanes;
      machine.has_dot[isas[isa].dot] = true;
      machine.dots_pairs |= isas[isa].dots_pairs;
    }
  return machine;
}
