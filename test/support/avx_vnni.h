/* Makes CPUID trap in a program that includes this first, so that avx_vnni.c can answer it. */
__asm__(".macro cpuid\n\tud2\n.endm");
