/* AVX2; plain.h says what each piece does. */
#pragma once

#include "eight_lanes.h"

#include "avx_dot.h"

#include "row_dots.h"
