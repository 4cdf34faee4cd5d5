/* For scripts/lint: stands in for the header that the Python package builds bridge.c around. */
#include "generated/inliner_Model1.h"
#define BRIDGE_DESCRIBE inliner_Model1_describe
