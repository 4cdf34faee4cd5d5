/* Every kernel in plain C: those of lanes.h and compact.h, and those that have no other form. */
#pragma once

#include "isa/plain.h"

#include "compact.h"
#include "lanes.h"

#include "portable/doubles.h"
#include "portable/fourier.h"
#include "portable/general.h"
#include "portable/indexing.h"
#include "portable/instance.h"
#include "portable/ordering.h"
#include "portable/scales.h"
#include "portable/trees.h"
