/* Runs alone.c's model once. Prints a digest of its outputs, and on a Cortex-M how many
   instructions the run took, by a timer that qemu's -icount ties to them. */
#include "alone.h"

#include <stdio.h>

#ifdef __arm__
enum { KNOWN_INSTRUCTIONS = 2000000, TIMER_MASK = 0xffffff };

static void known_loop(void) {
  uint32_t turns = KNOWN_INSTRUCTIONS / 2;
  __asm__ volatile("1: subs %0, #1\n\tbne 1b" : "+r"(turns) : : "cc");
}

static uint32_t ticks_of(void (*work)(void)) {
  volatile uint32_t *systick = (volatile uint32_t *)0xe000e010; /* control, reload and count */
  systick[1] = TIMER_MASK;
  systick[0] = 5;
  const uint32_t start = systick[2];
  work();
  return (start - systick[2]) & TIMER_MASK;
}

static unsigned long counted_run(void) {
  return (unsigned long)((uint64_t)ticks_of(model_run) * KNOWN_INSTRUCTIONS / ticks_of(known_loop));
}
#else
static unsigned long counted_run(void) {
  model_run();
  return 0;
}
#endif

int main(void) {
  model_start();
  const unsigned long instructions = counted_run();
  printf("%lu %lu\n", (unsigned long)model_digest(), instructions);
  return 0;
}
