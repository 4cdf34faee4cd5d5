/* The firmware of bochs.py: takes the processor from reset to 64-bit user mode, and answers the few
   system calls of Linux that a static program needs to read, compute and write. There are no
   handlers, so any exception stops the machine. bochs.py defines the capitalised names that are not
   defined here. */
#define ROM 0xffff0000
#define AT(label) (ROM + label - rom)

/* The words at the start of the image. */
#define ENTRY IMAGE
#define STACK IMAGE + 8
#define INPUT IMAGE + 16
#define INPUT_END IMAGE + 24
#define BREAK IMAGE + 32
#define OUTPUT_END IMAGE + 40
#define USER_STACK IMAGE + 48

rom:
/* Four pages of a gigabyte map each address to itself. They are marked as used and written already,
   since the processor cannot do that in ROM. */
        .quad AT(pages) + 0x27
        .balign 4096, 0
pages:  .quad 0xe7, 0x400000e7, 0x800000e7, 0xc00000e7
        .balign 4096, 0
segments:
        .quad 0, 0x00cf9b000000ffff, 0x00cf93000000ffff, 0x00af9b000000ffff
segments_pointer:
        .word 31
        .long AT(segments)

.macro set_msr number, low
        mov $\number, %ecx
        mov $\low, %eax
        xor %edx, %edx
        wrmsr
.endm

        .code16
real_mode:
        lgdtl %cs:segments_pointer - rom
        mov $0x33, %eax /* protection, and floats */
        mov %eax, %cr0
        ljmpl $8, $AT(protected_mode)

        .code32
protected_mode:
        mov $16, %eax
        mov %eax, %ds
        mov %eax, %es
        mov %eax, %ss
/* Bochs hands out its memory a block at a time, on first use, but loads an image in one piece. The
   two agree if the image's blocks are used first, and in order. */
        mov $IMAGE, %esi
1:      mov (%esi), %eax
        add $4096, %esi
        cmp INPUT_END, %esi
        jb 1b
        mov $0x40620, %eax /* wide page tables, SSE and XSAVE */
        mov %eax, %cr4
        mov $ROM, %eax
        mov %eax, %cr3
        set_msr 0xc0000080, 0x101 /* long mode, and the syscall instruction */
        set_msr 0xc0000082, AT(system_call)
        mov $0x80000033, %eax /* paging */
        mov %eax, %cr0
        ljmp $24, $AT(long_mode)

        .code64
long_mode:
        lidt rom + 8(%rip) /* zeros */
        mov $13, %eax /* which registers there are */
        xor %ecx, %ecx
        cpuid
        and $SAVED_REGISTERS, %eax
        xor %ecx, %ecx
        xor %edx, %edx
        xsetbv
        mov ENTRY, %rcx
        mov STACK, %rsp
        mov $2, %r11d /* the flags */
        sysretq

.macro on number, label
        cmp $\number, %eax
        je \label
.endm

system_call:
        mov %rsp, USER_STACK
        mov $IMAGE + 4096, %esp
        .irp register, rcx, rdx, rsi, rdi
        push %\register
        .endr
        on 0, read
        on 1, write
        on 10, succeed /* mprotect */
        on 12, brk
        on 158, set_thread_pointer /* arch_prctl */
        on 231, exit
        mov $-38, %rax /* ENOSYS */
return:
        .irp register, rdi, rsi, rdx, rcx
        pop %\register
        .endr
        mov USER_STACK, %rsp
        sysretq

read:
        mov %rsi, %rdi
        mov INPUT, %rsi
        mov INPUT_END, %rax
        sub %rsi, %rax
        cmp %rdx, %rax
        cmova %rdx, %rax
        mov %rax, %rcx
        rep movsb
        mov %rsi, INPUT
        jmp return

/* Appends the file's number, the size and the bytes to the output. */
write:
        mov OUTPUT_END, %rax
        lea 16(%rax,%rdx), %rcx
        cmp $MEMORY_END, %rcx
        ja no_space
        mov %edi, (%rax)
        mov %edx, 4(%rax)
        lea 8(%rax), %rdi
        mov %rdx, %rcx
        rep movsb
        mov %rdi, OUTPUT_END
        mov %rdx, %rax
        jmp return
no_space:
        mov $-28, %rax /* ENOSPC */
        jmp return

/* The heap never shrinks, so what it gains is zero. */
brk:
        mov BREAK, %rax
        cmp $OUTPUT, %rdi
        ja return
        cmp %rax, %rdi
        cmova %rdi, %rax
        mov %rax, BREAK
        jmp return

set_thread_pointer:
        mov $0xc0000100, %ecx
        mov %esi, %eax
        xor %edx, %edx
        wrmsr
succeed:
        xor %eax, %eax
        jmp return

/* Ends the output with file 0 and the status, and stops in the debugger with its size in rax. */
exit:
        mov OUTPUT_END, %rax
        movl $0, (%rax)
        mov %edi, 4(%rax)
        sub $OUTPUT - 8, %rax
        xchg %bx, %bx

        .code16
        .org 0xfff0 /* where a reset starts */
        jmp real_mode
        .org 0x10000
