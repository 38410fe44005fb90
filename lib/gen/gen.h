/* The inside of a generator, for the driver and the few modules that extend it. */
#ifndef GP_GEN_H
#define GP_GEN_H

#include "lib/base/arena.h"
#include "lib/base/buffer.h"
#include "lib/base/error.h"
#include "lib/genpipe/stackless.h"

#include <stdalign.h>

/* Phases before GP_PHASE_NEW can be resumed by calling the body and nothing else. */
typedef enum gp_phase {
    GP_PHASE_YIELDED,
    GP_PHASE_YIELDED_KEYED,
    GP_PHASE_TRY_YIELDED,
    GP_PHASE_PAUSED,
    GP_PHASE_NEW,
    GP_PHASE_DELEGATING,
    GP_PHASE_TRY_DELEGATING,
    GP_PHASE_RUNNING,
    GP_PHASE_RETURNED,
    GP_PHASE_FAILED,
    GP_PHASE_CLOSED
} gp_phase;

typedef enum gp_attachment_kind {
    GP_AT_END,  /* release(resource) when the generator ends */
    GP_AT_FREE, /* release(resource) when it is freed */
    GP_OWNED,   /* resource is a further input */
    GP_HOOK     /* hook(error, resource) for an error that would be lost */
} gp_attachment_kind;

typedef struct gp_attachment {
    struct gp_attachment *next;
    gp_attachment_kind kind;
    union {
        void (*release)(void *resource);
        void (*hook)(const gp_error *error, void *context);
    };
    void *resource;
} gp_attachment;

/* The stage that a generator works for, as far as its errors and its memory need to know. */
typedef struct gp_context {
    const char *stage_name;
    gp_budget *budget;
    bool keeps_sources; /* of records, for --rejects */
    struct gp_sightings *sightings;
    struct gp_ledger *ledger; /* NULL unless the run is being profiled */
} gp_context;

/* A chain of delegation runs from a root, which is being driven, to a leaf, whose body runs.
 * The root remembers its leaf, so that depth costs nothing. Several roots may share a leaf, but
 * only one at a time remembers it, and the `outer` links lead back to that one. */
struct gp_gen {
    gp_gen_head head;
    gp_gen *leaf; /* the remembered leaf, else this generator */
    const gp_generator *generator;
    uint64_t next_key;
    const gp_error *error;
    uint32_t references;
    uint8_t phase;
    bool unwinding : 1; /* its clean-up has begun */
    bool closing : 1;
    bool was_failing : 1; /* an error was pending when the close began */
    bool traced : 1;      /* its level is in the error's trace */
    bool stackful : 1;    /* it must be resumed to unwind */
    gp_gen *delegate;     /* owned; kept after it ends, since `sent` borrows its result */
    gp_gen *outer;
    gp_gen *remembered_by;
    gp_value key;
    gp_value sent;
    gp_value result; /* a copy */
    gp_attachment *attachments;
    gp_context *context; /* borrowed, or NULL outside a pipeline */
    alignas(max_align_t) char frame[];
};

static inline bool gp_is_delegating(const gp_gen *g)
{
    return g->phase == GP_PHASE_DELEGATING || g->phase == GP_PHASE_TRY_DELEGATING;
}

static inline bool gp_is_finished(const gp_gen *g)
{
    return g->phase >= GP_PHASE_RETURNED;
}

/* As gp_fail, taking over an error that exists. */
bool gp_raise(gp_gen *g, const gp_error *error);

/* Fails g for want of memory, naming --memory if it was the budget that refused. */
bool gp_fail_memory(gp_gen *g);
const gp_error *gp_memory_error(const gp_context *context);

static inline gp_budget *gp_budget_of(const gp_gen *g)
{
    return g->context ? g->context->budget : NULL;
}

/* Has the child work for the same stage as g, and returns it. It must not outlive that stage. */
static inline gp_gen *gp_child(const gp_gen *g, gp_gen *child)
{
    if (child) {
        child->context = g->context;
    }
    return child;
}

/* The same, for a child that pulls from g's input. */
static inline gp_gen *gp_child_of_input(gp_gen *g, gp_gen *child)
{
    return gp_child(g, gp_own(child, gp_ref(gp_input(g))));
}

/* Charges an empty buffer or arena to g's budget, and has it freed when g ends. */
bool gp_keep_buffer(gp_gen *g, gp_buffer *buffer);
bool gp_keep_arena(gp_gen *g, gp_arena *arena);

/* Raises in g whatever stopped the input: its error, or the reason it could not be resumed. */
bool gp_raise_from(gp_gen *g, gp_gen *input);

/* For a consumer that cannot use what g has yielded: closes g, and fails it for that reason. */
void gp_refuse_item(gp_gen *g, const char *what);

/* Inside g's body: takes over a generator, which may hold the old input, as g's input from now on.
 * False if it is NULL, which has failed g. */
bool gp_pull_from(gp_gen *g, gp_gen *input);

/* Takes the pending error away from g. The caller owns it. */
const gp_error *gp_take_error(gp_gen *g);

/* A copy owns its text or its record. False if memory ran out. */
bool gp_copy_value(gp_value value, gp_value *copy);
void gp_free_value(gp_value copy);

/* As gp_defer, for any kind of attachment. */
bool gp_attach(gp_gen *g, gp_attachment attachment);

/* A generator that fails with this error, which it takes over. */
gp_gen *gp_failure(const gp_error *error);

/* Yields the item, which it borrows, and then from the rest, which it takes over. */
gp_gen *gp_prepend(gp_value first, gp_gen *rest);

/* ---- Shared by the files of this folder ---- */

/* As gp_next, but it also returns GP_PAUSED. */
enum {
    GP_PAUSED = GP_ITEM + 1
};

#define GP_LAST_KEY ((uint64_t)INT64_MAX)

/* Any resumption: with a value, with an error (which it takes over), or with a chain to find. */
int gp_advance_slowly(gp_gen *root, gp_value sent, const gp_error *thrown);

/* Acts on the leaf's step until the root has an answer, then drops a reference to the root. */
int gp_settle_and_release(gp_gen *root, gp_gen *leaf, gp_step step);

/* The path of nearly every item: one call, at any depth. The body may drop the last of the other
 * references to the root. */
GP_HOT_INLINE int gp_advance(gp_gen *root)
{
    if (GP_UNLIKELY(!root || root->leaf->phase >= GP_PHASE_NEW)) {
        return gp_advance_slowly(root, gp_null(), NULL);
    }
    gp_gen *leaf = root->leaf;
    leaf->phase = GP_PHASE_RUNNING;
    root->references++;
    gp_step step = leaf->generator->body(leaf, leaf->frame);
    if (GP_UNLIKELY(step != GP_STEP_YIELD || leaf->error || leaf->next_key > GP_LAST_KEY ||
                    root->references == 1)) {
        return gp_settle_and_release(root, leaf, step);
    }
    root->references--;
    leaf->next_key++;
    leaf->phase = GP_PHASE_YIELDED;
    return GP_ITEM;
}

/* Inside the library each pull has its own call of a body, which the processor can predict. */
GP_HOT_INLINE gp_value gp_poll_inline(gp_gen *g)
{
    return GP_LIKELY(gp_advance(g) == GP_ITEM) ? g->leaf->head.item : gp_invalid();
}
#define gp_poll(g) gp_poll_inline(g)

gp_gen *gp_find_leaf(gp_gen *root);
void gp_forget_leaf(gp_gen *root);

/* Calls the body once, or not at all if an error or a close has nothing left to run. */
gp_step gp_resume(gp_gen *g, bool interrupted);
void gp_trace_error(gp_gen *g);

/* Settles g's final phase and releases all that it owns. */
void gp_finish(gp_gen *g);

#endif
