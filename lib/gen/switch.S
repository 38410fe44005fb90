/* Switching stacks: push the registers that a call preserves, swap stack pointers, pop them.
 * See stack.h and stack.c for the C declarations. The floating-point control state is shared.
 * No note marks this file as fit for shadow stacks, so the loader leaves those off. */

.macro FUNCTION name
    .text
    .globl \name
    .hidden \name
    .type \name, %function
    .p2align 4
\name:
.endm

#if defined(__x86_64__)

.macro SWAP_STACKS
    push %rbp
    push %rbx
    push %r12
    push %r13
    push %r14
    push %r15
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    pop %r15
    pop %r14
    pop %r13
    pop %r12
    pop %rbx
    pop %rbp
    mov %edx, %eax
.endm

/* The processor predicts returns from a stack of calls. This call's entry stays there for the
 * switch back, so the way in is a jump. */
FUNCTION gp_switch_in
    SWAP_STACKS
    pop %rcx
    jmp *%rcx

/* This call's entry is in the way of all the older ones. One wrong guess is spent to be rid of it. */
FUNCTION gp_switch_out
    SWAP_STACKS
    lea 1f(%rip), %rcx
    push %rcx
    ret
1:  ret

/* gp_switch_out for gp_yield, which jumps here with the address of the two stack pointers and so
 * leaves no entry. It is exported even where ucontext does the switching, for programs to link. */
    .globl gp_yield_jump
    .type gp_yield_jump, %function
    .p2align 4
gp_yield_jump:
    mov 8(%rdi), %rsi
    xor %edx, %edx /* GP_STEP_YIELD */
    SWAP_STACKS
    ret

FUNCTION gp_switch_prepare
    lea -56(%rdi), %rax
    lea start(%rip), %rcx
    mov %rsi, 24(%rax) /* r12 */
    mov %rdx, 32(%rax) /* rbx */
    mov %rcx, 48(%rax)
    ret

start:
    .cfi_startproc
    .cfi_undefined rip /* a backtrace ends here */
    mov %rbx, %rdi
    call *%r12
    ud2
    .cfi_endproc

#elif defined(__aarch64__)

.macro EACH_PAIR instruction
    \instruction x19, x20, [sp, 0]
    \instruction x21, x22, [sp, 16]
    \instruction x23, x24, [sp, 32]
    \instruction x25, x26, [sp, 48]
    \instruction x27, x28, [sp, 64]
    \instruction x29, x30, [sp, 80]
    \instruction d8, d9, [sp, 96]
    \instruction d10, d11, [sp, 112]
    \instruction d12, d13, [sp, 128]
    \instruction d14, d15, [sp, 144]
.endm

FUNCTION gp_switch_in
FUNCTION gp_switch_out
    sub sp, sp, 160
    EACH_PAIR stp
    mov x3, sp
    str x3, [x0]
    mov sp, x1
    EACH_PAIR ldp
    add sp, sp, 160
    mov w0, w2
    ret

FUNCTION gp_switch_prepare
    sub x0, x0, 160
    adr x3, start
    stp x1, x2, [x0, 0]
    stp xzr, x3, [x0, 80]
    ret

start:
    .cfi_startproc
    .cfi_undefined x30 /* a backtrace ends here */
    mov x0, x20
    blr x19
    brk 0
    .cfi_endproc

#endif

    .section .note.GNU-stack, "", %progbits
