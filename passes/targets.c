#include "targets.h"

#include <string.h>

const IsaInfo isas[ISA_COUNT] = {
    [PLAIN] = {"plain", "MLGO_ISA_PLAIN", 1, false},
    [NEON] = {"neon", "MLGO_ISA_NEON", 4, false},
    [SSE2] = {"sse2", "MLGO_ISA_SSE2", 4, false},
    [AVX2] = {"avx2", "MLGO_ISA_AVX2", 8, false},
    [AVX512] = {"avx512", "MLGO_ISA_AVX512", 16, false},
    [AVX512_VNNI] = {"avx512_vnni", "MLGO_ISA_AVX512_VNNI", 16, true},
};

const Target targets[] = {{"any"},       {"x86-64"},     {"aarch64"},
                          {"cortex-m4"}, {"cortex-m55"}, {"wasm32"}};

const size_t target_count = sizeof targets / sizeof *targets;

const Target *find_target(const char *name) {
  for (size_t i = 0; i < target_count; i++)
    if (!name || strcmp(targets[i].name, name) == 0)
      return &targets[i];
  return NULL;
}
