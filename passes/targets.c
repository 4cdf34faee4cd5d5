#include "targets.h"

const IsaInfo isas[ISA_COUNT] = {
    [PLAIN] = {"plain", "MLGO_ISA_PLAIN", 1, false},
    [NEON] = {"neon", "MLGO_ISA_NEON", 4, false},
    [SSE2] = {"sse2", "MLGO_ISA_SSE2", 4, false},
    [AVX2] = {"avx2", "MLGO_ISA_AVX2", 8, false},
    [AVX512] = {"avx512", "MLGO_ISA_AVX512", 16, false},
    [AVX512_VNNI] = {"avx512_vnni", "MLGO_ISA_AVX512_VNNI", 16, true},
};
