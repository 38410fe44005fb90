/* Stackful generators. The body has a stack of its own, so its locals survive, and a callback or a
 * recursive call may yield. They are the same type as stackless ones, and the two mix freely.
 * A fiber that has started stays on one thread; errno does not survive a yield. */
#ifndef GENPIPE_FIBER_H
#define GENPIPE_FIBER_H

#include "generator.h"

GP_DECLARATIONS_BEGIN

/* Only the pages that are touched take memory. */
#define GP_FIBER_STACK ((size_t)1 << 20)

/* A new generator that will call body(g, copy), where the copy is of `size` bytes at `argument`
 * and lasts until it ends. With a size of 0 the pointer itself is passed. */
#define gp_fiber(body, argument, size)                                                             \
    gp_fiber_new(#body, __FILE__, body, argument, size, GP_FIBER_STACK)

/* These return false if g has been closed or has an error pending: clean up and return, or take the
 * error with gp_catch. Until then they keep returning false without suspending, as they do for any
 * g but the fiber that is running. gp_yield_from takes over the reference. */
#define gp_yield(g, item) gp_yield_quickly(g, item, __LINE__)
#define gp_yield_keyed(g, key, item) gp_yield_keyed_at(g, key, item, __LINE__)
#define gp_yield_from(g, inner) gp_yield_from_at(g, inner, __LINE__)

/* The name and the file must be static strings. */
GP_API gp_gen *gp_fiber_new(const char *name, const char *file,
                            void (*body)(gp_gen *g, void *argument), const void *argument,
                            size_t size, size_t stack_size);
GP_API bool gp_yield_at(gp_gen *g, gp_value item, int line);
GP_API bool gp_yield_keyed_at(gp_gen *g, gp_value key, gp_value item, int line);
GP_API bool gp_yield_from_at(gp_gen *g, gp_gen *inner, int line);

/* ---- gp_yield's workings ---- */

#define GP_SCRATCH_REGISTERS                                                                       \
    "rax", "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4",  \
        "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14",       \
        "xmm15", "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)", "st(6)", "st(7)"

/* Readies a yield and returns what gp_yield_jump needs; or NULL, having done nothing. */
GP_API void *gp_yield_ready(gp_gen *g, gp_value item, int line);

/* The processor predicts each return from the last call. A call that suspends breaks that pairing,
 * and the wrong guess costs more than all the rest of a yield. So on x86-64 a yield is a jump. */
static inline bool gp_yield_quickly(gp_gen *g, gp_value item, int line)
{
#if defined(__x86_64__) && defined(__GNUC__) && defined(__ELF__) && defined(__SSE2__)
    void *pointers = gp_yield_ready(g, item, line);
    if (pointers) {
        __asm__ __volatile__("lea -128(%%rsp), %%rsp\n" /* past the red zone */
                             "lea 1f(%%rip), %%rcx\n"
                             "push %%rcx\n"
                             "jmp *gp_yield_jump@GOTPCREL(%%rip)\n"
                             "1: lea 128(%%rsp), %%rsp\n"
                             : "+D"(pointers)
                             :
                             : GP_SCRATCH_REGISTERS, "cc", "memory");
        return gp_live(g);
    }
#endif
    return gp_yield_at(g, item, line);
}

GP_DECLARATIONS_END

#endif
