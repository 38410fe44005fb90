#include "tests/unit/generator_script.h"

#include <stdlib.h>

#define MOST_STEPS 12

static const char *noted = "";

static const char *listed(const char *list, const char *item)
{
    return *list ? printed("%s, %s", list, item) : printed("%s", item);
}

void note(const char *text)
{
    noted = listed(noted, text);
}

const char *notes(void)
{
    const char *all = noted;
    noted = "";
    return all;
}

void note_sent(gp_gen *g)
{
    note(printed("got %s", shown(gp_sent(g))));
}

static void note_release(void *text)
{
    note(text);
}

bool defer_note(gp_gen *g, const char *text)
{
    return gp_defer(g, note_release, (void *)text);
}

void note_lost_error(const gp_error *error, void *unused)
{
    (void)unused;
    note(printed("lost %s", gp_error_message(error)));
}

const char *shown(gp_value value)
{
    return value.kind == GP_NULL ? "null" : text_of(value);
}

const char *answer(gp_gen *g, gp_status status)
{
    gp_value result;
    switch (status) {
    case GP_ITEM:
        return shown(gp_current(g));
    case GP_ERROR:
        return printed("failed: %s", gp_error_message(gp_error_of(g)));
    case GP_MISUSE:
        return "refused";
    default:
        return gp_result(g, &result) && result.kind != GP_NULL
                   ? printed("returned %s", shown(result))
                   : "done";
    }
}

static const char *answers(gp_gen *g, bool as_keys)
{
    const char *list = "";
    gp_status status;
    while ((status = gp_next(g)) == GP_ITEM) {
        list = listed(list, shown(as_keys ? gp_key(g) : gp_current(g)));
    }
    return listed(list, answer(g, status));
}

const char *rest_of(gp_gen *g)
{
    return answers(g, false);
}

const char *all_of(gp_gen *g)
{
    const char *list = rest_of(g);
    gp_unref(g);
    return list;
}

const char *keys_of(gp_gen *g)
{
    const char *list = answers(g, true);
    gp_unref(g);
    return list;
}

/* ---- What the two kinds share ---- */

struct script {
    instruction steps[MOST_STEPS];
    size_t next;
    instruction *now;
};

/* Moves on to the next step; false at the end of the main part or of the clean-up. */
static bool step_on(struct script *s)
{
    s->now = &s->steps[s->next];
    if (s->now->action == DO_END || s->now->action == DO_FINALLY) {
        return false;
    }
    s->next++;
    return true;
}

static void skip_to_clean_up(struct script *s)
{
    while (step_on(s)) {
    }
    s->next += s->now->action == DO_FINALLY;
}

static gp_gen *take_inner(instruction *step)
{
    gp_gen *inner = step->shared ? gp_ref(*step->shared) : step->inner;
    step->inner = NULL;
    return inner;
}

/* The part of a step that does not suspend. False if the body must leave. */
static bool finish_step(gp_gen *g, const instruction *step)
{
    switch (step->action) {
    case DO_RETURN:
        gp_set_result(g, step->value);
        return false;
    case DO_FAIL:
        return gp_fail(g, SCRIPT_ERROR, "%s", step->value.text);
    case DO_NOTE:
        note(step->value.text);
        return true;
    case DO_CALL:
        step->call(g);
        return true;
    case DO_TRY_YIELD:
    case DO_TRY_FROM:
        if (gp_error_of(g)) {
            note(printed("caught %s", gp_error_message(gp_error_of(g))));
            int code = gp_error_code(gp_error_of(g));
            ck_assert_int_eq(gp_catch(g), code);
        }
        return true;
    default:
        return true;
    }
}

/* ---- The two bodies ---- */

GP_GENERATOR(script, struct script *, g, frame)
{
    struct script *s = *frame;
    GP_BEGIN(g);
    while (step_on(s)) {
        if (s->now->action == DO_YIELD) {
            GP_YIELD(g, s->now->value);
        } else if (s->now->action == DO_YIELD_KEYED) {
            GP_YIELD_KEYED(g, s->now->key, s->now->value);
        } else if (s->now->action == DO_TRY_YIELD) {
            GP_TRY_YIELD(g, s->now->value);
        } else if (s->now->action == DO_FROM) {
            GP_YIELD_FROM(g, take_inner(s->now));
        } else if (s->now->action == DO_TRY_FROM) {
            GP_TRY_YIELD_FROM(g, take_inner(s->now));
        } else if (s->now->action == DO_PAUSE) {
            GP_PAUSE(g, GP_WOULD_BLOCK);
        }
        GP_REQUIRE(g, finish_step(g, s->now));
    }
    GP_FINALLY(g);
    skip_to_clean_up(s);
    while (step_on(s)) {
        if (s->now->action == DO_YIELD) {
            GP_YIELD(g, s->now->value);
        } else if (s->now->action == DO_FROM) {
            GP_YIELD_FROM(g, take_inner(s->now));
        }
        GP_REQUIRE(g, finish_step(g, s->now));
    }
    GP_END(g);
}

/* False if the step should have suspended and was refused or interrupted. */
static bool suspend_fiber(gp_gen *g, instruction *step)
{
    switch (step->action) {
    case DO_YIELD:
    case DO_TRY_YIELD:
        return gp_yield(g, step->value);
    case DO_YIELD_KEYED:
        return gp_yield_keyed(g, step->key, step->value);
    case DO_FROM:
    case DO_TRY_FROM:
        return gp_yield_from(g, take_inner(step));
    default:
        return true;
    }
}

static void act_on_a_stack(gp_gen *g, void *script)
{
    struct script *s = script;
    while (gp_live(g) && step_on(s)) {
        suspend_fiber(g, s->now);
        if (!finish_step(g, s->now)) {
            break;
        }
    }
    skip_to_clean_up(s);
    while (step_on(s)) {
        if (!suspend_fiber(g, s->now)) {
            note("could not yield");
        }
        if (!finish_step(g, s->now)) {
            break;
        }
    }
}

static void free_script(void *script)
{
    struct script *s = script;
    for (size_t i = 0; i < MOST_STEPS; i++) {
        gp_unref(s->steps[i].inner);
    }
    free(s);
}

gp_gen *new_script(body_kind kind, const instruction *steps)
{
    struct script *s = calloc(1, sizeof *s);
    EXPECT(s, "out of memory");
    for (size_t i = 0; steps[i].action != DO_END; i++) {
        EXPECT(i + 1 < MOST_STEPS, "the script is too long");
        s->steps[i] = steps[i];
    }
    gp_gen *g = kind == STACKLESS
                    ? gp_new(&script_generator, &s)
                    : gp_fiber_new("script", __FILE__, act_on_a_stack, s, 0, GP_FIBER_STACK);
    gp_defer(g, free_script, s);
    return g;
}
