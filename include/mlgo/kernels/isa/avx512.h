/* AVX-512 as Skylake has it; plain.h says what each piece does. It has no `mlgo_dot`, since int8
   layers would gain little over AVX2. */
#pragma once

#define mlgo_features "avx512f,avx512bw,avx512dq,avx512vl,popcnt"

#include "sixteen_lanes.h"

#include "whole_quads.h"
