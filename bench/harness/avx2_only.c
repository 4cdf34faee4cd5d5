/* Preloaded into a program, this makes the processor look to it like one that stops at AVX2. The
   runtimes have no such switch, but they all ask CPUID, and Linux lets a process trap its own. */
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { EXTENDED_FEATURES = 7 };
static const unsigned char cpuid_opcode[] = {0x0F, 0xA2};

static long allow_cpuid(int allowed) {
  return syscall(SYS_arch_prctl, ARCH_SET_CPUID, allowed);
}

static void answer_cpuid(int number, siginfo_t *info, void *context) {
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  const void *instruction;
  memcpy((void *)&instruction, &registers[REG_RIP], sizeof instruction);
  if (info->si_code != SI_KERNEL || memcmp(instruction, cpuid_opcode, sizeof cpuid_opcode) != 0) {
    (void)signal(number, SIG_DFL); /* a real fault, which will now happen again */
    return;
  }

  unsigned leaf = (unsigned)registers[REG_RAX], subleaf = (unsigned)registers[REG_RCX], a, b, c, d;
  allow_cpuid(1);
  __cpuid_count(leaf, subleaf, a, b, c, d);
  allow_cpuid(0);
  if (leaf == EXTENDED_FEATURES) {
    a = c = d = 0; /* all that these announce came after AVX2: VNNI, GFNI, AMX, AVX10 */
    b &= subleaf == 0 ? bit_BMI | bit_AVX2 | bit_BMI2 : 0;
  }
  registers[REG_RAX] = a;
  registers[REG_RBX] = b;
  registers[REG_RCX] = c;
  registers[REG_RDX] = d;
  registers[REG_RIP] += sizeof cpuid_opcode;
}

/* Linked with -z initfirst, so that this comes before the constructors of other libraries. */
__attribute__((constructor)) static void trap_cpuid(void) {
  struct sigaction action = {.sa_sigaction = answer_cpuid, .sa_flags = SA_SIGINFO};
  if (sigaction(SIGSEGV, &action, NULL) || allow_cpuid(0)) {
    perror("cannot trap CPUID");
    _exit(1);
  }
}
