/* Creating, owning, closing and freeing generators. Nothing here recurses, so a chain of
 * delegates or of inputs may be as deep as memory allows. */
#include "lib/gen/gen.h"

#include <stdlib.h>

gp_gen *gp_new(const gp_generator *generator, const void *frame)
{
    gp_gen *g = malloc(sizeof *g + generator->frame_size);
    if (!g) {
        return NULL;
    }
    *g = (gp_gen){.leaf = g, .generator = generator, .references = 1, .phase = GP_PHASE_NEW};
    if (frame) {
        memcpy(g->frame, frame, generator->frame_size);
    } else {
        memset(g->frame, 0, generator->frame_size);
    }
    return g;
}

gp_gen *gp_failure(const gp_error *error)
{
    static const gp_generator failure = {.name = "failure", .file = __FILE__};
    gp_gen *g = gp_new(&failure, NULL);
    if (!g) {
        gp_error_unref(error);
        return NULL;
    }
    g->error = error;
    g->phase = GP_PHASE_FAILED;
    return g;
}

gp_gen *gp_ref(gp_gen *g)
{
    if (g) {
        g->references++;
    }
    return g;
}

bool gp_attach(gp_gen *g, gp_attachment attachment)
{
    gp_attachment *copy = g ? malloc(sizeof *copy) : NULL;
    if (copy) {
        *copy = attachment;
        copy->next = g->attachments;
        g->attachments = copy;
        return true;
    }
    if (attachment.kind == GP_OWNED) {
        gp_unref(attachment.resource);
    } else if (attachment.kind != GP_HOOK) {
        attachment.release(attachment.resource);
    }
    return g && gp_raise(g, gp_error_no_memory());
}

gp_gen *gp_own(gp_gen *g, gp_gen *input)
{
    if (!g || !input) {
        gp_unref(g);
        gp_unref(input);
        return NULL;
    }
    if (g->head.input) {
        gp_attach(g, (gp_attachment){.kind = GP_OWNED, .resource = input});
    } else {
        g->head.input = input;
    }
    return g;
}

bool gp_defer(gp_gen *g, void (*release)(void *resource), void *resource)
{
    return gp_attach(g,
                     (gp_attachment){.kind = GP_AT_END, .release = release, .resource = resource});
}

void *gp_alloc(gp_gen *g, size_t count, size_t size)
{
    void *memory = calloc(gp_max(count, 1), gp_max(size, 1));
    if (!memory && g) {
        gp_raise(g, gp_error_no_memory());
    }
    return memory && gp_defer(g, free, memory) ? memory : NULL;
}

bool gp_on_lost_error(gp_gen *g, void (*hook)(const gp_error *error, void *context), void *context)
{
    return gp_attach(g, (gp_attachment){.kind = GP_HOOK, .hook = hook, .resource = context});
}

/* Generators that wait to be closed or freed form a stack, linked through `outer`. */
static void push(gp_gen *g, gp_gen **unowned)
{
    g->outer = *unowned;
    *unowned = g;
}

static void drop(gp_gen *g, gp_gen **unowned)
{
    if (g && g->references > 1) {
        g->references--;
    } else if (g) {
        push(g, unowned);
    }
}

static void release_attachments(gp_gen *g, bool all, gp_gen **unowned)
{
    gp_attachment **link = &g->attachments;
    while (*link) {
        gp_attachment *attachment = *link;
        if (!all && (attachment->kind == GP_AT_FREE || attachment->kind == GP_HOOK)) {
            link = &attachment->next;
            continue;
        }
        *link = attachment->next;
        if (attachment->kind == GP_OWNED) {
            drop(attachment->resource, unowned);
        } else if (attachment->kind != GP_HOOK) {
            attachment->release(attachment->resource);
        }
        free(attachment);
    }
    drop(g->head.input, unowned);
    drop(g->delegate, unowned);
    g->head.input = NULL;
    g->delegate = NULL;
}

static void set_final_phase(gp_gen *g)
{
    gp_trace_error(g);
    g->head.item = gp_null();
    if (g->error) {
        g->phase = GP_PHASE_FAILED;
    } else {
        g->phase = g->closing ? GP_PHASE_CLOSED : GP_PHASE_RETURNED;
    }
}

/* Whether g, which is delegating, holds every reference to its delegate. */
static bool owns_delegate_alone(const gp_gen *g)
{
    uint32_t held = g->head.input == g->delegate ? 2 : 1;
    for (const gp_attachment *each = g->attachments; each; each = each->next) {
        held += each->kind == GP_OWNED && each->resource == g->delegate;
    }
    return g->delegate->references == held;
}

/* One step of closing g: pushes a delegate that must be closed first, or else runs g's clean-up
 * and pushes what it owned. Between the two, g counts as running. */
static void close_further(gp_gen *g, gp_gen **unowned)
{
    if (!g->closing) {
        gp_forget_leaf(g);
        g->closing = true;
        g->was_failing = g->error != NULL;
    }
    if (gp_is_delegating(g) && !gp_is_finished(g->delegate) && owns_delegate_alone(g)) {
        g->phase = GP_PHASE_RUNNING;
        push(g->delegate, unowned);
        return;
    }
    g->sent = gp_null();
    gp_step step = gp_resume(g, true);
    if (step != GP_STEP_END && step != GP_STEP_UNWIND) {
        gp_fail(g, GP_EMISUSE, "%s yielded while it was being closed", g->generator->name);
    }
    release_attachments(g, false, unowned);
    set_final_phase(g);
}

static bool tell_hook(const gp_gen *g, const gp_error *error)
{
    for (const gp_attachment *each = g->attachments; each; each = each->next) {
        if (each->kind == GP_HOOK) {
            each->hook(error, each->resource);
            return true;
        }
    }
    return false;
}

static void free_one(gp_gen *g, gp_gen **unowned)
{
    release_attachments(g, true, unowned);
    gp_free_value(g->result);
    gp_error_unref(g->error);
    free(g);
}

/* A clean-up that failed goes to the delegator, else to g's own hook, else to the owner. */
static void report_clean_up(const gp_gen *g, gp_gen *delegator, gp_gen *owner)
{
    if (delegator) {
        gp_raise(delegator, gp_error_ref(g->error));
    } else if (!g->was_failing && !tell_hook(g, g->error) && owner) {
        gp_raise(owner, gp_error_ref(g->error));
        if (gp_is_finished(owner)) {
            set_final_phase(owner);
        }
    }
}

/* Empties the stack. A generator stays on it while all that it owned is closed, since those may
 * borrow from its frame. A delegate lies just above its delegator, which still holds it. */
static void free_unowned(gp_gen *unowned, gp_gen *owner)
{
    while (unowned) {
        gp_gen *g = unowned;
        gp_gen *below = g->outer ? g->outer : owner;
        gp_gen *delegator = below && below->delegate == g ? below : NULL;
        if (gp_is_finished(g)) {
            unowned = g->outer;
            if (!delegator && --g->references == 0) {
                free_one(g, &unowned);
            }
            continue;
        }
        close_further(g, &unowned);
        if (gp_is_finished(g) && g->error) {
            report_clean_up(g, delegator, owner);
        }
    }
}

/* g runs until its inputs are closed, so that their clean-up cannot resume its chain. */
void gp_finish(gp_gen *g)
{
    if (gp_is_finished(g)) {
        return;
    }
    gp_gen *unowned = NULL;
    release_attachments(g, false, &unowned);
    gp_trace_error(g);
    free_unowned(unowned, g);
    set_final_phase(g);
}

static void close_and_release(gp_gen *g)
{
    while (!gp_is_finished(g)) {
        gp_gen *unowned = NULL;
        close_further(g, &unowned);
        free_unowned(unowned, g);
    }
}

gp_status gp_close(gp_gen *g)
{
    if (!g) {
        return GP_ERROR;
    }
    if (gp_find_leaf(g)->phase == GP_PHASE_RUNNING) {
        return GP_MISUSE;
    }
    gp_ref(g);
    close_and_release(g);
    gp_status status = g->error ? GP_ERROR : GP_DONE;
    gp_unref(g);
    return status;
}

void gp_unref(gp_gen *g)
{
    if (!g) {
        return;
    }
    if (g->references == 1 && !gp_is_finished(g)) {
        close_and_release(g);
        if (g->error) {
            tell_hook(g, g->error);
        }
    }
    gp_gen *unowned = NULL;
    drop(g, &unowned);
    free_unowned(unowned, NULL);
}
