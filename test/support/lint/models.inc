/* For scripts/lint: stands in for the file that harness.py writes beside host.c. */
#include "generated/inliner_Model1.h"
#define DESCRIBE_FUNCTIONS inliner_Model1_describe
