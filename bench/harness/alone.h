/* What alone.c gives its hosts. */
#include <stdint.h>

void model_start(void);
void model_run(void);
uint32_t model_digest(void);
