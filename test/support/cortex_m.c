/* Starts a program on qemu's Cortex-M boards. Link it with newlib's --specs=rdimon.specs, which
   asks the emulator for memory and for input and output, and put the section .vectors at address 0.
 */
#include <stdint.h>
#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage): newlib's names */
void _start(void);
extern char end[];

/* newlib's own expects the stack just above the program. */
void *_sbrk(int bytes) {
  static char *top = end;
  top += bytes;
  return top - bytes;
}
/* NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage) */

static uint64_t first_stack[32];

static void reset(void) {
  /* Switches on floats and vectors. */
  /* NOLINTNEXTLINE(performance-no-int-to-ptr, clang-analyzer-core.FixedAddressDereference) */
  *(volatile uint32_t *)0xe000ed88 = 0xf << 20;
  _start();
}

static void fault(void) {
  _Exit(134);
}

__attribute__((section(".vectors"), used)) static const struct {
  void *stack;
  void (*handlers[3])(void);
} vectors = {first_stack + 32, {reset, fault, fault}};
