/* Tools for any generator. Those that return one take over the generators that they are given.
 * A callback's `context` is borrowed, and its `g` is there to fail with gp_fail. */
#ifndef GENPIPE_TOOLS_H
#define GENPIPE_TOOLS_H

#include "generator.h"

GP_DECLARATIONS_BEGIN

/* Items that own their text and their records. All zeros is an empty one. */
typedef struct gp_array {
    gp_value *items;
    size_t count;
    size_t capacity;
} gp_array;

/* Appends copies of all that g has left, without their keys. The caller keeps g, and frees the
 * array even after GP_ERROR; if the copies did not fit in memory, g has failed of that. */
GP_API gp_status gp_collect(gp_gen *g, gp_array *array);
GP_API void gp_array_free(gp_array *array);

/* Yields the items, which are borrowed and must not change. It ignores what it is sent. */
GP_API gp_gen *gp_from_array(const gp_value *items, size_t count);

/* Yields from the first, then from the second, and returns what that returns. */
GP_API gp_gen *gp_chain(gp_gen *first, gp_gen *second);

/* Yields each item of `items` with one of `keys` as its key, until either ends. */
GP_API gp_gen *gp_zip(gp_gen *keys, gp_gen *items);

/* Yields the first items, and pulls no further. */
GP_API gp_gen *gp_take(gp_gen *input, uint64_t count);

/* Yields items up to the first that fails the test. */
GP_API gp_gen *gp_take_while(gp_gen *input, bool (*test)(gp_gen *g, gp_value item, void *context),
                             void *context);

/* Yields from the new generator that `expand` returns for each item, which that may borrow. */
GP_API gp_gen *gp_flat_map(gp_gen *input,
                           gp_gen *(*expand)(gp_gen *g, gp_value item, void *context),
                           void *context);

/* Folds the items into `start`, then yields that one value and returns it. Text and records in
 * what `fold` returns are copied, so it may return the item itself. */
GP_API gp_gen *gp_reduce(gp_gen *input, gp_value start,
                         gp_value (*fold)(gp_gen *g, gp_value so_far, gp_value item, void *context),
                         void *context);

GP_DECLARATIONS_END

#endif
