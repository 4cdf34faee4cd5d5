#include "xor_net.h"

#include <stdio.h>

int main(void) {
  xor_net_t net;
  xor_net_init(&net);
  for (int a = 0; a < 2; a++)
    for (int b = 0; b < 2; b++) {
      net.in.bits[0] = (float)a;
      net.in.bits[1] = (float)b;
      xor_net_run(&net);
      printf("%d xor %d = %g\n", a, b, net.out.parity[0]);
    }
  return 0;
}
