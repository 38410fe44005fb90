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
#define gp_yield(g, item) gp_yield_at(g, item, __LINE__)
#define gp_yield_keyed(g, key, item) gp_yield_keyed_at(g, key, item, __LINE__)
#define gp_yield_from(g, inner) gp_yield_from_at(g, inner, __LINE__)

/* The name and the file must be static strings. */
GP_API gp_gen *gp_fiber_new(const char *name, const char *file,
                            void (*body)(gp_gen *g, void *argument), const void *argument,
                            size_t size, size_t stack_size);
GP_API bool gp_yield_at(gp_gen *g, gp_value item, int line);
GP_API bool gp_yield_keyed_at(gp_gen *g, gp_value key, gp_value item, int line);
GP_API bool gp_yield_from_at(gp_gen *g, gp_gen *inner, int line);

GP_DECLARATIONS_END

#endif
