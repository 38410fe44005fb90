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

/* A last reference goes to a stack of generators to be freed, linked through `outer`. */
static void drop(gp_gen *g, gp_gen **unowned)
{
    if (g && g->references > 1) {
        g->references--;
    } else if (g) {
        g->outer = *unowned;
        *unowned = g;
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

/* Runs the clean-up of a generator whose delegate, if any, is closed or someone else's. */
static void close_one(gp_gen *g, gp_gen **unowned)
{
    gp_forget_leaf(g);
    g->closing = true;
    g->sent = gp_null();
    gp_step step = gp_resume(g, true);
    if (step != GP_STEP_END && step != GP_STEP_UNWIND) {
        gp_fail(g, GP_EMISUSE, "%s yielded while it was being closed", g->generator->name);
    }
    set_final_phase(g);
    release_attachments(g, false, unowned);
}

/* Closes, innermost first, the part of the chain that nobody else holds. */
static void close_chain(gp_gen *root, gp_gen **unowned)
{
    gp_gen *g = root;
    gp_forget_leaf(g);
    while (gp_is_delegating(g) && g->delegate->references == 1 && !gp_is_finished(g->delegate)) {
        g->delegate->outer = g;
        g = g->delegate;
        gp_forget_leaf(g);
    }
    while (g != root) {
        gp_gen *outer = g->outer;
        close_one(g, unowned);
        if (g->error) {
            gp_raise(outer, gp_error_ref(g->error));
        }
        g = outer;
    }
    close_one(root, unowned);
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
    gp_set_result(g, gp_null());
    gp_error_unref(g->error);
    free(g);
}

/* Empties the stack. A generator stays on it while all that it owned is closed, since those may
 * borrow from its frame. A failed clean-up with no hook of its own fails the owner. */
static void free_unowned(gp_gen *unowned, gp_gen *owner)
{
    while (unowned) {
        gp_gen *g = unowned;
        if (gp_is_finished(g)) {
            unowned = g->outer;
            if (--g->references == 0) {
                free_one(g, &unowned);
            }
            continue;
        }
        const gp_error *earlier = g->error;
        close_chain(g, &unowned);
        if (g->error && !earlier && !tell_hook(g, g->error) && owner) {
            gp_raise(owner, gp_error_ref(g->error));
            set_final_phase(owner);
        }
    }
}

void gp_finish(gp_gen *g)
{
    if (gp_is_finished(g)) {
        return;
    }
    gp_gen *unowned = NULL;
    release_attachments(g, false, &unowned);
    set_final_phase(g);
    free_unowned(unowned, g);
}

static void close_and_release(gp_gen *g)
{
    gp_gen *unowned = NULL;
    close_chain(g, &unowned);
    free_unowned(unowned, g);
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
    if (!gp_is_finished(g)) {
        close_and_release(g);
    }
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
