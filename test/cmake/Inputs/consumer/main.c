#include "generated/InlinerModels.h"
#include "xor_net.h"

#include <stdio.h>

int main(void) {
  xor_net_t net;
  xor_net_init(&net);
  net.in.bits[1] = 1;
  xor_net_run(&net);
  printf("parity %g", net.out.parity[0]);

#define MLGO_MODEL(CLASS, FLAG)                                                                    \
  for (int64_t users = 1; users <= 2; users++) {                                                   \
    CLASS##_t policy;                                                                              \
    CLASS##_init(&policy);                                                                         \
    int64_t *input = CLASS##_input(&policy, "callee_users");                                       \
    if (input)                                                                                     \
      *input = users;                                                                              \
    CLASS##_run(&policy);                                                                          \
    printf(", %s %d", FLAG, (int)policy.out.inlining_decision[0]);                                 \
  }
#include "generated/InlinerModels.def"
  puts("");
  return 0;
}
