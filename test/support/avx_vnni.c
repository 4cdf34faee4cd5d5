/* Lets the AVX-VNNI path run on a processor with only AVX2: catches its one instruction, as the
   assembler encoded it, and does that by hand. With avx_vnni.h, CPUID reports it too. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <cpuid.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

/* Places in what XSAVE stores. */
enum { LOW_HALVES = 160, IN_USE = 512, HIGH_HALVES = 576, HIGH_HALVES_BIT = 4 };

static unsigned char *quad_of(unsigned char *state, size_t ymm, size_t lane) {
  return state + (lane < 4 ? LOW_HALVES : HIGH_HALVES) + 16 * ymm + 4 * (lane % 4);
}

/* The real answer, but that leaf 7 has a subleaf with AVX-VNNI, and no AVX-512. */
static void identify(greg_t *registers) {
  const unsigned leaf = registers[REG_RAX], subleaf = registers[REG_RCX];
  unsigned a, b, c, d;
  __cpuid_count(leaf, subleaf, a, b, c, d);
  if (leaf == 7) {
    a = subleaf ? 1 << 4 : 1;
    b &= ~bit_AVX512F;
  }
  registers[REG_RAX] = a, registers[REG_RBX] = b, registers[REG_RCX] = c, registers[REG_RDX] = d;
  registers[REG_RIP] += 2;
}

static void add_products(mcontext_t *context, const unsigned char *code) {
  unsigned char *state = (unsigned char *)context->fpregs;
  /* VEX.256.66.0F38.W0 50, between registers */
  if (code[0] != 0xc4 || (code[1] & 31) != 2 || (code[2] & 0x87) != 5 || code[3] != 0x50 ||
      code[4] < 0xc0)
    abort();
  if (!(state[IN_USE] & HIGH_HALVES_BIT))
    memset(state + HIGH_HALVES, 0, 256);
  state[IN_USE] |= 2 | HIGH_HALVES_BIT;
  const size_t sum = (code[4] >> 3 & 7) | (~code[1] >> 4 & 8), x = ~code[2] >> 3 & 15,
               w = (code[4] & 7) | (~code[1] >> 2 & 8);
  for (size_t lane = 0; lane < 8; lane++) {
    uint32_t total;
    memcpy(&total, quad_of(state, sum, lane), 4);
    for (int i = 0; i < 4; i++)
      total += (uint32_t)(quad_of(state, x, lane)[i] * (int8_t)quad_of(state, w, lane)[i]);
    memcpy(quad_of(state, sum, lane), &total, 4);
  }
  context->gregs[REG_RIP] += 5;
}

static void emulate(int number, siginfo_t *info, void *data) {
  (void)number;
  mcontext_t *context = &((ucontext_t *)data)->uc_mcontext;
  const unsigned char *code = info->si_addr;
  if (code[0] == 0x0f && code[1] == 0x0b) /* ud2 */
    identify(context->gregs);
  else
    add_products(context, code);
}

__attribute__((constructor)) static void catch_illegal_instructions(void) {
  const struct sigaction action = {.sa_sigaction = emulate, .sa_flags = SA_SIGINFO};
  sigaction(SIGILL, &action, NULL);
}
