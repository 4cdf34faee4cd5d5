#include "generated/InlinerModels.h"
#include "xor_net.h"

int main(void) {
  static xor_net_t net;
  xor_net_init(&net);
  net.in.bits[0] = 1;
  xor_net_run(&net);

  static inliner_Model1_t policy;
  inliner_Model1_init(&policy);
  *(int64_t *)inliner_Model1_input(&policy, "callee_users") = 1;
  inliner_Model1_run(&policy);
  return (int)(40 * net.out.parity[0]) + 2 * (int)policy.out.inlining_decision[0];
}
