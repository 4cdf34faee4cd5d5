/* The kernels for weights that lie in rows. Include one file of isa/ first. */
#pragma once

#include "compact/convolve.h"
#include "compact/depthwise.h"
