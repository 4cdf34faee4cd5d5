/* Every kernel that is written over vector lanes. Include one file of isa/ first. */
#pragma once

#include "lanes/convolve.h"
#include "lanes/depthwise.h"
#include "lanes/math.h"
#include "lanes/pool.h"
#include "lanes/products.h"
#include "lanes/resize.h"
#include "lanes/search.h"
#include "lanes/transpose.h"
#include "lanes/tree_scan.h"
#include "lanes/winograd.h"

#if mlgo_dots_pairs
#include "lanes/byte_winograd.h"
#endif
