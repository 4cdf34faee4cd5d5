@ All that the firmware gets: an entry that exits through qemu-user with main's result, and the
@ two functions that a C compiler may call even in freestanding code.
  .syntax unified
  .thumb
  .global _start, memcpy, memset

  .thumb_func
_start:
  bl main
  movs r7, #1
  svc #0

  .thumb_func
memcpy:
  subs r2, #1
  bmi 1f
  ldrb r3, [r1, r2]
  strb r3, [r0, r2]
  b memcpy

  .thumb_func
memset:
  subs r2, #1
  bmi 1f
  strb r1, [r0, r2]
  b memset
1:
  bx lr
