/* Generators: functions that suspend, with their frame on the heap.
 *
 * A constructor returns a reference that the caller owns, and takes over the references to any
 * generators passed to it, even if it fails. It fails by returning NULL, which stands for a
 * generator that ran out of memory. Every function here accepts that, except as the g of those for
 * use inside a body. So one check, at the end, is enough.
 *
 * A generator belongs to one thread at a time. */
#ifndef GENPIPE_GENERATOR_H
#define GENPIPE_GENERATOR_H

#include "error.h"
#include "value.h"

GP_DECLARATIONS_BEGIN

typedef struct gp_gen gp_gen;

typedef enum gp_status {
    GP_MISUSE = -2, /* the call was refused and changed nothing */
    GP_ERROR = -1,  /* it failed, and will say so every time */
    GP_DONE = 0,
    GP_ITEM = 1
} gp_status;

/* ---- Consuming ---- */

/* Runs g to its next item. */
GP_API gp_status gp_next(gp_gen *g);

/* As gp_next, and the suspended yield receives the value, borrowed until g suspends again.
 * Only null can be sent before the start. */
GP_API gp_status gp_send(gp_gen *g, gp_value value);

/* Raises an error at the suspended yield. GP_ITEM or GP_DONE means that g caught it.
 * The message is copied. */
GP_API gp_status gp_throw(gp_gen *g, int code, const char *message);

/* Ends g now, running its clean-up and releasing all that it owns. GP_DONE unless g has failed.
 * The caller keeps its reference. */
GP_API gp_status gp_close(gp_gen *g);

/* The item and its key; null before the start and after the end. They are borrowed until anyone
 * resumes or closes the generator that made them. */
GP_API gp_value gp_current(gp_gen *g);
GP_API gp_value gp_key(gp_gen *g);

/* False unless g has returned. Text or a record in the result lives as long as g. */
GP_API bool gp_result(const gp_gen *g, gp_value *result);

/* Why g failed or, inside its body, the error that is pending. Otherwise NULL. Owned by g. */
GP_API const gp_error *gp_error_of(const gp_gen *g);

/* gp_next and gp_current in one: the item, or GP_INVALID at the end or on failure. */
GP_API gp_value gp_next_item(gp_gen *g);

/* Declares `item` and runs the loop for each one. Afterwards, check gp_error_of(g). */
#define GP_FOR_EACH(item, g) for (gp_value item; ((item) = gp_next_item(g)).kind != GP_INVALID;)

/* ---- Owning ---- */

/* Returns g with one more reference. */
GP_API gp_gen *gp_ref(gp_gen *g);

/* Drops a reference. The last one closes g and frees it. */
GP_API void gp_unref(gp_gen *g);

/* Hands both references over and returns g, which releases the input when it ends, even if it
 * never starts. The first generator that g owns is its gp_input. */
GP_API gp_gen *gp_own(gp_gen *g, gp_gen *input);

/* Has release(resource) called when g ends, even if it never starts; the latest first. If memory
 * runs out, it releases the resource at once, fails g and returns false. */
GP_API bool gp_defer(gp_gen *g, void (*release)(void *resource), void *resource);

/* Zeroed memory that is freed when g ends. If there is none, fails g and returns NULL. */
GP_API void *gp_alloc(gp_gen *g, size_t count, size_t size);

/* Has the hook called if g's clean-up fails in gp_unref, where nobody else could be told. The
 * error is borrowed for the call. False if memory ran out. */
GP_API bool gp_on_lost_error(gp_gen *g, void (*hook)(const gp_error *error, void *context),
                             void *context);

/* ---- Looking inside. None of these runs a body. ---- */

typedef enum gp_state {
    GP_CREATED,
    GP_SUSPENDED,
    GP_RUNNING,
    GP_RETURNED,
    GP_FAILED,
    GP_CLOSED
} gp_state;

GP_API gp_state gp_state_of(gp_gen *g);

/* Its name, and the line at which it is suspended or has ended; 0 before the start. */
GP_API gp_level gp_level_of(const gp_gen *g);

/* The generator that g is yielding from, borrowed, or NULL. */
GP_API gp_gen *gp_delegate_of(const gp_gen *g);

/* The chain of delegation, from g inwards. Fills at most `capacity` levels and returns how many
 * there are. */
GP_API size_t gp_trace(const gp_gen *g, gp_level *levels, size_t capacity);

/* ---- Inside a body. g is the generator that is running, so never NULL. ---- */

/* Advances the input; false at its end or if it fails, and then its error is g's.
 * A stackless body should prefer GP_EACH, which keeps live pipes prompt. */
GP_API bool gp_pull(gp_gen *g, gp_gen *input);

/* Raises an error in g, with any pending one as its cause. Returns false, for `return gp_fail()`.
 */
GP_API bool gp_fail(gp_gen *g, int code, const char *format, ...) GP_PRINTF(3, 4);

/* Clears the pending error and returns its code, or 0 if there is none. */
GP_API int gp_catch(gp_gen *g);

/* What the last yield received, or what the last yield-from returned. Read it before suspending. */
GP_API gp_value gp_sent(const gp_gen *g);

/* Sets what g returns. Text and records are copied. */
GP_API void gp_set_result(gp_gen *g, gp_value result);

/* False once g is being closed or has an error pending. */
GP_API bool gp_live(const gp_gen *g);

/* ---- Pauses: for generators that hold output back, and for sources that can block. ---- */

typedef enum gp_pause {
    GP_NOT_PAUSED,
    GP_WOULD_BLOCK, /* the next pull may wait for input: flush what is ready */
    GP_BLOCK_END    /* a worker's block of input is used up: hand on what came of it */
} gp_pause;

/* Advances g and returns its item, or GP_INVALID if it has paused, ended or failed. */
GP_API gp_value gp_poll(gp_gen *g);

/* Why the last gp_poll gave no item, if that was a pause. */
GP_API gp_pause gp_pause_of(gp_gen *g);

/* Whether g has come to a clean end. */
GP_API bool gp_ended(const gp_gen *g);

GP_DECLARATIONS_END

#endif
