/* A second stack, and switching to it and back. */
#ifndef GP_STACK_H
#define GP_STACK_H

#include "lib/base/base.h"

#ifndef GP_OWN_SWITCH
#include <ucontext.h>
#endif

typedef struct gp_stack {
    void *inside; /* stack pointers: where each side is suspended; switch.S knows their order */
    void *outside;
    bool plain;    /* switching needs nothing but switch.S */
    char *mapping; /* the guard comes first */
    size_t mapped;
    unsigned (*entry)(void *argument);
    void *argument;
    unsigned message; /* what one side passes to the other, when not plain */

    /* What the tools that watch memory and threads need. */
    const void *outside_bottom;
    size_t outside_size;
    void *outside_thread;
    void *inside_thread;
    unsigned valgrind_id;
#ifndef GP_OWN_SWITCH
    ucontext_t inside_context;
    ucontext_t outside_context;
#endif
} gp_stack;

/* The first entry will call entry(argument); what that returns is the last message.
 * Returns 0 or an errno. */
int gp_stack_map(gp_stack *stack, size_t size, unsigned (*entry)(void *argument), void *argument);

/* Only before the first entry, or after the function has returned. */
void gp_stack_unmap(gp_stack *stack);

/* Each passes its message to the other, which returns it. */
unsigned gp_switch_in(void **save, void *to, bool message);
bool gp_switch_out(void **save, void *to, unsigned message);
unsigned gp_stack_enter_watched(gp_stack *stack, bool message);
bool gp_stack_leave_watched(gp_stack *stack, unsigned message);

static inline unsigned gp_stack_enter(gp_stack *stack, bool message)
{
#ifdef GP_OWN_SWITCH
    if (GP_LIKELY(stack->plain)) {
        return gp_switch_in(&stack->outside, stack->inside, message);
    }
#endif
    return gp_stack_enter_watched(stack, message);
}

static inline bool gp_stack_leave(gp_stack *stack, unsigned message)
{
#ifdef GP_OWN_SWITCH
    if (GP_LIKELY(stack->plain)) {
        return gp_switch_out(&stack->inside, stack->outside, message);
    }
#endif
    return gp_stack_leave_watched(stack, message);
}

/* Whether the caller is running on it. */
GP_HOT_INLINE bool gp_stack_is_current(const gp_stack *stack)
{
    return (uintptr_t)__builtin_frame_address(0) - (uintptr_t)stack->mapping < stack->mapped;
}

#endif
