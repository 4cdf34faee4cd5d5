/* usage: peak f32|int8 avx2|avx512
   Prints the most multiply-adds that one core does in a nanosecond, with all operands in registers.
 */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { STEPS = 20000, PASSES = 1000, CHAINS = 12 };

/* Independent chains, enough to hide the latency on every port. \i is the accumulator's number. */
#define LOOP(name, step)                                                                           \
  static void name(void) {                                                                         \
    int steps = STEPS;                                                                             \
    __asm__ volatile("vzeroall\n.p2align 6\n1:\n.irp i,0,1,2,3,4,5,6,7,8,9,10,11\n" step           \
                     "\n.endr\ndec %0\njnz 1b\nvzeroupper"                                         \
                     : "+r"(steps)                                                                 \
                     :                                                                             \
                     : "cc", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",       \
                       "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");      \
  }

LOOP(f32_avx512, "vfmadd231ps %%zmm14, %%zmm15, %%zmm\\i")
LOOP(f32_avx2, "vfmadd231ps %%ymm14, %%ymm15, %%ymm\\i")
LOOP(int8_avx512, "vpdpbusd %%zmm14, %%zmm15, %%zmm\\i")
/* vpmaddubsw would do twice as many, but it saturates. */
LOOP(int8_avx2, "vpmaddwd %%ymm14, %%ymm15, %%ymm13\nvpaddd %%ymm13, %%ymm\\i, %%ymm\\i")

static const struct {
  const char *type, *isa;
  void (*run)(void);
  int lanes;
} loops[] = {{"f32", "avx512", f32_avx512, 16},
             {"f32", "avx2", f32_avx2, 8},
             {"int8", "avx512", int8_avx512, 64},
             {"int8", "avx2", int8_avx2, 16}};

static double best_ns(void (*run)(void)) {
  double best = INFINITY;
  for (int pass = 0; pass < PASSES; pass++) {
    struct timespec from, to;
    clock_gettime(CLOCK_MONOTONIC, &from);
    run();
    clock_gettime(CLOCK_MONOTONIC, &to);
    best =
        fmin(best, 1e9 * (double)(to.tv_sec - from.tv_sec) + (double)(to.tv_nsec - from.tv_nsec));
  }
  return best;
}

int main(int argc, char **argv) {
  for (size_t i = 0; argc == 3 && i < sizeof loops / sizeof *loops; i++)
    if (!strcmp(argv[1], loops[i].type) && !strcmp(argv[2], loops[i].isa))
      return printf("%f\n", (double)STEPS * CHAINS * loops[i].lanes / best_ns(loops[i].run)) < 0;
  return 2;
}
