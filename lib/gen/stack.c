#include "lib/gen/stack.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#ifdef HAVE_VALGRIND_VALGRIND_H
#include <valgrind/valgrind.h>
#endif

/* A whole page on any system, and too wide for most frames to step over. */
#define GUARD (64 * GP_KIB)

/* Weak, so that a program built with a sanitizer works with a library built without. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define WEAK __attribute__((weak, visibility("default")))
WEAK void __sanitizer_start_switch_fiber(void **fake_stack, const void *bottom, size_t size);
WEAK void __sanitizer_finish_switch_fiber(void *fake_stack, const void **bottom, size_t *size);
WEAK void __asan_unpoison_memory_region(const volatile void *start, size_t size);
WEAK void *__tsan_get_current_fiber(void);
WEAK void *__tsan_create_fiber(unsigned flags);
WEAK void __tsan_destroy_fiber(void *fiber);
WEAK void __tsan_switch_to_fiber(void *fiber, unsigned flags);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* TSan pairs each call with its return, so these must not be calls. */
GP_HOT_INLINE void before_switch(void **fake_stack, const void *bottom, size_t size, void *thread)
{
    if (__sanitizer_start_switch_fiber) {
        __sanitizer_start_switch_fiber(fake_stack, bottom, size);
    }
    if (__tsan_switch_to_fiber) {
        __tsan_switch_to_fiber(thread, 0);
    }
}

GP_HOT_INLINE void after_switch(void *fake_stack, const void **bottom, size_t *size)
{
    if (__sanitizer_finish_switch_fiber) {
        __sanitizer_finish_switch_fiber(fake_stack, bottom, size);
    }
}

unsigned gp_stack_enter_watched(gp_stack *stack, bool message)
{
    void *fake_stack = NULL;
    stack->message = message;
    stack->outside_thread = __tsan_get_current_fiber ? __tsan_get_current_fiber() : NULL;
    before_switch(&fake_stack, stack->mapping + GUARD, stack->mapped - GUARD, stack->inside_thread);
#ifdef GP_OWN_SWITCH
    gp_switch_in(&stack->outside, stack->inside, message);
#else
    swapcontext(&stack->outside_context, &stack->inside_context);
#endif
    after_switch(fake_stack, NULL, NULL);
    return stack->message;
}

/* With nowhere to save its fake stack, ASan knows that this side is done. */
GP_HOT_INLINE void leave(gp_stack *stack, unsigned message, void **fake_stack)
{
    stack->message = message;
    before_switch(fake_stack, stack->outside_bottom, stack->outside_size, stack->outside_thread);
#ifdef GP_OWN_SWITCH
    gp_switch_out(&stack->inside, stack->outside, message);
#else
    swapcontext(&stack->inside_context, &stack->outside_context);
#endif
}

bool gp_stack_leave_watched(gp_stack *stack, unsigned message)
{
    void *fake_stack = NULL;
    leave(stack, message, &fake_stack);
    after_switch(fake_stack, &stack->outside_bottom, &stack->outside_size);
    return stack->message;
}

static void run(gp_stack *stack)
{
    after_switch(NULL, &stack->outside_bottom, &stack->outside_size);
    leave(stack, stack->entry(stack->argument), NULL);
}

#ifdef GP_OWN_SWITCH

/* Makes the top of a stack look suspended, just before run(stack), and returns its pointer. */
void *gp_switch_prepare(void *top, void (*function)(gp_stack *), gp_stack *argument);

static int prepare(gp_stack *stack)
{
    stack->inside = gp_switch_prepare(stack->mapping + stack->mapped, run, stack);
    stack->plain = !__sanitizer_start_switch_fiber && !__tsan_switch_to_fiber;
    return 0;
}

#else

/* makecontext passes only ints. */
static void run_from_halves(unsigned first, unsigned second)
{
    const unsigned halves[] = {first, second};
    gp_stack *stack;
    memcpy(&stack, halves, sizeof(gp_stack *));
    run(stack);
}

static int prepare(gp_stack *stack)
{
    if (getcontext(&stack->inside_context) != 0) {
        return errno;
    }
    unsigned halves[2] = {0};
    memcpy(halves, &stack, sizeof(gp_stack *));
    stack->inside_context.uc_stack.ss_sp = stack->mapping + GUARD;
    stack->inside_context.uc_stack.ss_size = stack->mapped - GUARD;
    makecontext(&stack->inside_context, (void (*)(void))run_from_halves, 2, halves[0], halves[1]);
    return 0;
}

#endif

int gp_stack_map(gp_stack *stack, size_t size, unsigned (*entry)(void *argument), void *argument)
{
    if (size > SIZE_MAX / 2) {
        return ENOMEM;
    }
    size_t mapped = GUARD + (size / GUARD + 1) * GUARD;
    char *mapping = mmap(NULL, mapped, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED) {
        return errno;
    }
    *stack = (gp_stack){.mapping = mapping, .mapped = mapped, .entry = entry, .argument = argument};
    stack->inside_thread = __tsan_create_fiber ? __tsan_create_fiber(0) : NULL;
#ifdef HAVE_VALGRIND_VALGRIND_H
    stack->valgrind_id = VALGRIND_STACK_REGISTER(mapping + GUARD, mapping + mapped);
#endif
    return mprotect(mapping, GUARD, PROT_NONE) == 0 ? prepare(stack) : errno;
}

void gp_stack_unmap(gp_stack *stack)
{
    if (!stack->mapping) {
        return;
    }
#ifdef HAVE_VALGRIND_VALGRIND_H
    VALGRIND_STACK_DEREGISTER(stack->valgrind_id);
#endif
    if (__tsan_destroy_fiber) {
        __tsan_destroy_fiber(stack->inside_thread);
    }
    if (__asan_unpoison_memory_region) {
        __asan_unpoison_memory_region(stack->mapping, stack->mapped);
    }
    munmap(stack->mapping, stack->mapped);
    stack->mapping = NULL;
    stack->mapped = 0;
}
