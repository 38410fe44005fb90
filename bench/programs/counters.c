#include "counters.h"

/* races/generators.py allows for the size of this frame. */
struct counter {
    int64_t next;
    int64_t stop;
};

GP_GENERATOR(counter, struct counter, g, f)
{
    GP_BEGIN(g);
    while (f->next < f->stop) {
        GP_YIELD(g, gp_int(f->next++));
    }
    GP_END(g);
}

gp_gen *stackless_counter(int64_t stop)
{
    return GP_NEW(counter, .stop = stop);
}

static void count_on_a_stack(gp_gen *g, void *argument)
{
    const int64_t *stop = argument;
    int64_t next = 0;
    while (next < *stop && gp_yield(g, gp_int(next))) {
        next++;
    }
}

gp_gen *stackful_counter(int64_t stop)
{
    return gp_fiber(count_on_a_stack, &stop, sizeof stop);
}

struct nest {
    int64_t stop;
    int64_t levels;
};

GP_GENERATOR(nest, struct nest, g, f)
{
    GP_BEGIN(g);
    GP_YIELD_FROM(g, nested_counter(f->stop, f->levels - 1));
    GP_END(g);
}

gp_gen *nested_counter(int64_t stop, int64_t levels)
{
    return levels > 0 ? GP_NEW(nest, .stop = stop, .levels = levels) : stackless_counter(stop);
}
