/* The one loop that runs every generator. */
#include "lib/gen/gen.h"

#include <errno.h>

void gp_forget_leaf(gp_gen *root)
{
    if (root->leaf != root) {
        root->leaf->remembered_by = NULL;
        root->leaf = root;
    }
}

static void remember_leaf(gp_gen *root, gp_gen *leaf)
{
    gp_forget_leaf(root);
    if (leaf->remembered_by) {
        gp_forget_leaf(leaf->remembered_by);
    }
    if (leaf != root) {
        root->leaf = leaf;
        leaf->remembered_by = root;
    }
}

static gp_gen *walk_to_leaf(gp_gen *g)
{
    g = g->leaf;
    while (gp_is_delegating(g)) {
        g = g->delegate->leaf;
    }
    return g;
}

/* Leaves the links of a running chain alone: its driver will need them. */
gp_gen *gp_find_leaf(gp_gen *root)
{
    gp_gen *leaf = walk_to_leaf(root);
    if (leaf != root->leaf && leaf->phase != GP_PHASE_RUNNING) {
        for (gp_gen *g = root; gp_is_delegating(g); g = g->delegate->leaf) {
            g->delegate->outer = g;
        }
        remember_leaf(root, leaf);
    }
    return leaf;
}

void gp_trace_error(gp_gen *g)
{
    if (g->error && !g->traced) {
        g->error = gp_error_passing(g->error, gp_level_of(g));
        g->traced = true;
    }
}

static gp_step run_clean_up(gp_gen *g)
{
    int line = g->head.point;
    gp_trace_error(g);
    g->unwinding = true;
    g->head.point = GP_UNWINDING;
    gp_step step = g->generator->body(g, g->frame);
    if (g->head.point == GP_UNWINDING) {
        g->head.point = line;
    }
    return step;
}

gp_step gp_resume(gp_gen *g, bool interrupted)
{
    bool catches = g->phase == GP_PHASE_TRY_YIELDED || g->phase == GP_PHASE_TRY_DELEGATING;
    bool started = g->phase != GP_PHASE_NEW;
    g->phase = GP_PHASE_RUNNING;
    if (interrupted && !started) {
        return GP_STEP_END;
    }
    if (interrupted && !g->stackful && (g->closing || !catches)) {
        return g->unwinding ? GP_STEP_END : run_clean_up(g);
    }
    return g->generator->body(g, g->frame);
}

/* Gives a delegator the outcome of its delegate, which has finished, and resumes it. */
static gp_step resume_delegator(gp_gen *g)
{
    gp_gen *inner = g->delegate;
    if (inner->phase == GP_PHASE_RETURNED) {
        g->sent = inner->result;
        return gp_resume(g, false);
    }
    if (inner->phase == GP_PHASE_FAILED) {
        gp_raise(g, gp_error_ref(inner->error));
    } else {
        gp_fail(g, GP_EMISUSE, "%s was closed while %s was yielding from it",
                inner->generator->name, g->generator->name);
    }
    return gp_resume(g, true);
}

static bool suspend_with_item(gp_gen *g, gp_step step)
{
    if (step == GP_STEP_YIELD_KEYED) {
        if (g->key.kind == GP_INT && g->key.integer >= 0 &&
            (uint64_t)g->key.integer >= g->next_key) {
            g->next_key = (uint64_t)g->key.integer + 1;
        }
        g->phase = GP_PHASE_YIELDED_KEYED;
        return true;
    }
    if (g->next_key > GP_LAST_KEY) {
        return gp_fail(g, EOVERFLOW, "%s has run out of automatic keys", g->generator->name);
    }
    g->next_key++;
    g->phase = step == GP_STEP_TRY_YIELD ? GP_PHASE_TRY_YIELDED : GP_PHASE_YIELDED;
    return true;
}

/* Returns the new leaf, or NULL after raising an error in g. */
static gp_gen *descend(gp_gen *root, gp_gen *g, gp_step step)
{
    gp_gen *inner = g->delegate;
    gp_gen *leaf = inner ? gp_find_leaf(inner) : NULL;
    if (!leaf) {
        gp_raise(g, gp_error_no_memory());
    } else if (leaf->phase == GP_PHASE_RUNNING) {
        gp_fail(g, GP_EMISUSE, "%s cannot yield from %s, which is running", g->generator->name,
                inner->generator->name);
        g->delegate = NULL;
        gp_unref(inner);
        leaf = NULL;
    }
    g->phase = step == GP_STEP_DELEGATE ? GP_PHASE_DELEGATING : GP_PHASE_TRY_DELEGATING;
    if (!leaf) {
        return NULL;
    }
    if (g->remembered_by) {
        gp_forget_leaf(g->remembered_by);
    }
    g->head.item = gp_null();
    inner->outer = g;
    remember_leaf(root, leaf);
    return leaf;
}

/* An error that is pending while the clean-up runs waits for its end. */
static bool must_unwind(const gp_gen *g)
{
    return g->error && !g->unwinding;
}

static int final_status(const gp_gen *g)
{
    return g->phase == GP_PHASE_FAILED ? GP_ERROR : GP_DONE;
}

/* Acts on the leaf's step, and on all that follow from it, until the root has an answer. */
static int settle(gp_gen *root, gp_gen *leaf, gp_step step)
{
    for (;;) {
        leaf->sent = gp_null();
        if (must_unwind(leaf) && step != GP_STEP_END) {
            step = GP_STEP_UNWIND;
        }
        switch (step) {
        case GP_STEP_YIELD:
        case GP_STEP_YIELD_KEYED:
        case GP_STEP_TRY_YIELD:
            if (suspend_with_item(leaf, step)) {
                return GP_ITEM;
            }
            step = gp_resume(leaf, true);
            break;
        case GP_STEP_PAUSE:
            leaf->phase = GP_PHASE_PAUSED;
            return GP_PAUSED;
        case GP_STEP_DELEGATE:
        case GP_STEP_TRY_DELEGATE: {
            gp_gen *inner = descend(root, leaf, step);
            if (!inner) {
                step = gp_resume(leaf, true);
                break;
            }
            leaf = inner;
            step = gp_is_finished(leaf) ? GP_STEP_END : gp_resume(leaf, must_unwind(leaf));
            break;
        }
        case GP_STEP_UNWIND:
            step = gp_resume(leaf, true);
            break;
        case GP_STEP_END:
            gp_finish(leaf);
            if (leaf == root) {
                remember_leaf(root, root);
                return final_status(root);
            }
            gp_find_leaf(root);
            leaf = leaf->outer;
            remember_leaf(root, leaf);
            step = resume_delegator(leaf);
            break;
        }
    }
}

int gp_settle_and_release(gp_gen *root, gp_gen *leaf, gp_step step)
{
    int status = settle(root, leaf, step);
    if (root->references == 1 && status > GP_DONE) {
        status = GP_DONE;
    }
    gp_unref(root);
    return status;
}

int gp_advance_slowly(gp_gen *root, gp_value sent, const gp_error *thrown)
{
    if (!root) {
        gp_error_unref(thrown);
        return GP_ERROR;
    }
    gp_gen *leaf = gp_find_leaf(root);
    bool refused = leaf->phase == GP_PHASE_RUNNING || (thrown && gp_is_finished(root)) ||
                   (sent.kind != GP_NULL && root->phase == GP_PHASE_NEW);
    if (refused || gp_is_finished(root)) {
        gp_error_unref(thrown);
        return refused ? GP_MISUSE : final_status(root);
    }
    gp_ref(root);
    if (gp_is_finished(leaf) && !thrown) {
        return gp_settle_and_release(root, leaf, GP_STEP_END);
    }
    if (gp_is_finished(leaf)) {
        leaf = leaf->outer;
        remember_leaf(root, leaf);
    }
    leaf->sent = sent;
    if (thrown) {
        gp_raise(leaf, thrown);
    }
    return gp_settle_and_release(root, leaf, gp_resume(leaf, thrown || must_unwind(leaf)));
}

static GP_NOINLINE gp_status wait_out_pauses(gp_gen *g, int status)
{
    while (status == GP_PAUSED) {
        status = gp_advance_slowly(g, gp_null(), NULL);
    }
    return (gp_status)status;
}

gp_status gp_next(gp_gen *g)
{
    int status = gp_advance(g);
    return GP_LIKELY(status == GP_ITEM) ? GP_ITEM : wait_out_pauses(g, status);
}

gp_value(gp_poll)(gp_gen *g)
{
    return gp_poll_inline(g);
}

void gp_refuse_item(gp_gen *g, const char *what)
{
    gp_fail(g, GP_EMISUSE, "%s yielded %s", g->generator->name, what);
    gp_close(g);
}

static GP_COLD gp_value next_item_slowly(gp_gen *g, int status)
{
    if (wait_out_pauses(g, status) != GP_ITEM) {
        return gp_invalid();
    }
    gp_value item = g->leaf->head.item;
    if (item.kind == GP_INVALID) {
        gp_refuse_item(g, "an invalid value");
    }
    return item;
}

gp_value gp_next_item(gp_gen *g)
{
    int status = gp_advance(g);
    if (GP_LIKELY(status == GP_ITEM && g->leaf->head.item.kind != GP_INVALID)) {
        return g->leaf->head.item;
    }
    return next_item_slowly(g, status);
}

gp_status gp_send(gp_gen *g, gp_value value)
{
    return wait_out_pauses(g, gp_advance_slowly(g, value, NULL));
}

gp_status gp_throw(gp_gen *g, int code, const char *message)
{
    const gp_error *error = gp_error_new(code, (gp_place){0}, "%s", message);
    return wait_out_pauses(g, gp_advance_slowly(g, gp_null(), error));
}
