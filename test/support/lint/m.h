/* For scripts/lint: stands in for the header that a benchmark builds alone.c around. */
#include "generated/inliner_Model1.h"

typedef inliner_Model1_t m_t;
#define m_describe inliner_Model1_describe
#define m_init inliner_Model1_init
#define m_run inliner_Model1_run
