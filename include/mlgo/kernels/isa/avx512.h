/* AVX-512 as Skylake has it; plain.h says what each piece does. */
#pragma once

#define mlgo_features "avx512f,avx512bw,avx512dq,avx512vl,popcnt"

#include "sixteen_lanes.h"

#include "avx_dot.h"
