/* Stackful generators: a body, as the driver sees it, that merely switches stacks. */
#include "lib/genpipe/fiber.h"

#include "lib/gen/gen.h"
#include "lib/gen/stack.h"

struct fiber {
    gp_stack stack;
    bool pulling; /* so whatever runs on its stack is another generator's body */
    gp_generator generator;
    void (*body)(gp_gen *g, void *argument);
    void *argument;
    size_t stack_size;
};

static struct fiber *fiber_of(gp_gen *g)
{
    return (struct fiber *)(void *)g->frame;
}

/* gp_live, without the call or a branch: every switch asks. */
static bool is_live(const gp_gen *g)
{
    return !g->error & !g->closing;
}

static unsigned run_body(void *g)
{
    struct fiber *f = fiber_of(g);
    f->body(g, f->argument);
    return GP_STEP_END;
}

static gp_step resume(gp_gen *g, void *frame)
{
    struct fiber *f = frame;
    return (gp_step)gp_stack_enter(&f->stack, is_live(g));
}

static void unmap(void *stack)
{
    gp_stack_unmap(stack);
}

static gp_step start(gp_gen *g, void *frame)
{
    struct fiber *f = frame;
    if (!gp_defer(g, unmap, &f->stack)) {
        return GP_STEP_END;
    }
    int code = gp_stack_map(&f->stack, f->stack_size, run_body, g);
    if (code != 0) {
        gp_fail(g, code, "cannot make a stack for %s: %s", f->generator.name, strerror(code));
        return GP_STEP_END;
    }
    f->generator.body = resume;
    return resume(g, f);
}

gp_gen *gp_fiber_new(const char *name, const char *file, void (*body)(gp_gen *g, void *argument),
                     const void *argument, size_t size, size_t stack_size)
{
    const gp_generator generator = {name, file, sizeof(struct fiber), start};
    gp_gen *g = gp_new(&generator, NULL);
    if (!g) {
        return NULL;
    }
    struct fiber *f = fiber_of(g);
    *f = (struct fiber){.generator = generator, .body = body, .stack_size = stack_size};
    g->generator = &f->generator;
    g->stackful = true;
    f->argument = size > 0 ? gp_alloc(g, 1, size) : (void *)argument;
    if (size > 0 && f->argument) {
        memcpy(f->argument, argument, size);
    }
    return g;
}

GP_HOT_INLINE bool may_suspend(gp_gen *g)
{
    return GP_LIKELY(g && g->stackful && is_live(g) && !fiber_of(g)->pulling &&
                     gp_stack_is_current(&fiber_of(g)->stack));
}

GP_HOT_INLINE bool suspend(gp_gen *g, int line, gp_step step)
{
    return gp_stack_leave(&fiber_of(g)->stack, gp_step_at(g, line, step));
}

bool gp_yield_at(gp_gen *g, gp_value item, int line)
{
    if (GP_UNLIKELY(!may_suspend(g))) {
        return false;
    }
    return suspend(g, line, gp_step_yield(g, item, GP_STEP_YIELD));
}

void *gp_yield_ready(gp_gen *g, gp_value item, int line)
{
    if (GP_UNLIKELY(!may_suspend(g) || !fiber_of(g)->stack.plain)) {
        return NULL;
    }
    gp_step_at(g, line, gp_step_yield(g, item, GP_STEP_YIELD));
    return &fiber_of(g)->stack.inside;
}

bool gp_yield_keyed_at(gp_gen *g, gp_value key, gp_value item, int line)
{
    return may_suspend(g) && suspend(g, line, gp_step_yield_keyed(g, key, item));
}

bool gp_yield_from_at(gp_gen *g, gp_gen *inner, int line)
{
    if (!may_suspend(g)) {
        gp_unref(inner);
        return false;
    }
    return suspend(g, line, gp_step_delegate(g, inner, GP_STEP_DELEGATE));
}

/* A fiber can pass a pause on from inside a call. Any other body has to wait it out. */
bool gp_pull(gp_gen *g, gp_gen *input)
{
    const bool relays = may_suspend(g);
    for (;;) {
        if (relays) {
            fiber_of(g)->pulling = true;
        }
        int status = gp_advance(input);
        if (relays) {
            fiber_of(g)->pulling = false;
        }
        if (status != GP_PAUSED) {
            return status < GP_DONE ? gp_raise_from(g, input) : status == GP_ITEM;
        }
        if (relays && !suspend(g, g->head.point, gp_step_relay(g, input))) {
            return false;
        }
    }
}
