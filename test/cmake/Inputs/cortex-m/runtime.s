@ All that the firmware gets: an entry that exits through qemu-user with main's result.
  .syntax unified
  .thumb
  .global _start

  .thumb_func
_start:
  bl main
  movs r7, #1
  svc #0
