/* Random scripts, driven at random, against a model that is recursive and has no short cuts. */
#include "tests/unit/generator_script.h"

#define PROGRAMS 3000
#define GENERATORS 6
#define MOST_BODY_STEPS 6
#define MOST_CLEAN_UP_STEPS 3
#define CALLS 24

typedef struct model {
    body_kind kind;
    instruction steps[MOST_BODY_STEPS + MOST_CLEAN_UP_STEPS + 2];
    struct model *inners[MOST_BODY_STEPS]; /* of the steps that yield from one */
    size_t clean_up;                       /* the first step after DO_FINALLY */
    bool is_private;                       /* only the step that yields from it holds it */
    gp_gen *real;

    gp_state state;
    size_t at;
    bool closing;
    struct model *delegate;
    gp_value item;
    gp_value sent;
    gp_value result;
    const char *error;
} model;

/* ---- The model. It takes notes as the scripts do. ---- */

static bool has_ended(const model *m)
{
    return m->state != GP_CREATED && m->state != GP_SUSPENDED;
}

static bool catches(const instruction *step)
{
    return step->action == DO_TRY_YIELD || step->action == DO_TRY_FROM;
}

static void end(model *m)
{
    m->state = m->error ? GP_FAILED : m->closing ? GP_CLOSED : GP_RETURNED;
}

static void leave_part(model *m)
{
    if (m->at < m->clean_up) {
        m->at = m->clean_up;
    } else {
        end(m);
    }
}

/* The yield or yield-from is over, perhaps with an error or a close. */
static void wake(model *m)
{
    bool is_fiber = m->kind == STACKFUL;
    if (m->error && catches(&m->steps[m->at]) && (is_fiber || !m->closing)) {
        note(printed("caught %s", m->error));
        m->error = NULL;
    }
    m->at++;
}

/* The same, where a throw, a close or an inner's failure has ended it. */
static void interrupt(model *m)
{
    bool in_clean_up = m->at >= m->clean_up;
    wake(m);
    if (in_clean_up && m->kind == STACKFUL) {
        note("could not yield");
    } else if (m->error || m->closing) {
        m->at--;
        leave_part(m);
    }
}

static void take_ending_of_delegate(model *m)
{
    const model *inner = m->delegate;
    m->delegate = NULL;
    if (inner->state == GP_RETURNED) {
        m->sent = inner->result;
        wake(m);
        return;
    }
    m->error = inner->error ? inner->error : "script was closed while script was yielding from it";
    m->sent = gp_null();
    interrupt(m);
}

static bool leads_to(const model *from, const model *to)
{
    return from && (from == to || leads_to(from->delegate, to));
}

static void resume(model *m, gp_value sent, const char *thrown);

/* True if m is suspended at the delegate's item. */
static bool resume_delegate(model *m, gp_value sent, const char *thrown)
{
    if (!has_ended(m->delegate)) {
        resume(m->delegate, sent, thrown);
    }
    if (has_ended(m->delegate)) {
        take_ending_of_delegate(m);
        return false;
    }
    m->item = m->delegate->item;
    return true;
}

/* These three return whether m has suspended. */
static bool yield_from(model *m, model *inner)
{
    if (leads_to(inner, m)) {
        m->error = "script cannot yield from script, which is running";
        m->sent = gp_null();
        interrupt(m);
        return false;
    }
    m->delegate = inner;
    return resume_delegate(m, gp_null(), NULL);
}

static bool yield(model *m, gp_value item)
{
    if (m->kind == STACKFUL && (m->closing || m->error)) {
        interrupt(m);
        return false;
    }
    if (m->closing) {
        m->error = "script yielded while it was being closed";
        end(m);
        return false;
    }
    m->item = item;
    return true;
}

static bool take_step(model *m)
{
    const instruction *step = &m->steps[m->at];
    switch (step->action) {
    case DO_YIELD:
    case DO_TRY_YIELD:
        return yield(m, step->value);
    case DO_FROM:
    case DO_TRY_FROM:
        return yield_from(m, m->inners[m->at]);
    case DO_NOTE:
    case DO_CALL:
        note(step->call ? printed("got %s", shown(m->sent)) : step->value.text);
        m->at++;
        return false;
    case DO_RETURN:
        m->result = step->value;
        break;
    case DO_FAIL:
        m->error = step->value.text;
        break;
    default:
        break;
    }
    leave_part(m);
    return false;
}

static void run(model *m)
{
    while (!has_ended(m) && !take_step(m)) {
    }
}

static void resume(model *m, gp_value sent, const char *thrown)
{
    if (m->state == GP_CREATED) {
        m->error = thrown;
        m->state = thrown ? GP_FAILED : GP_SUSPENDED;
    } else if (m->delegate && !(thrown && has_ended(m->delegate))) {
        if (resume_delegate(m, sent, thrown)) {
            return;
        }
    } else if (thrown) {
        m->delegate = NULL;
        m->error = thrown;
        m->sent = gp_null();
        interrupt(m);
    } else {
        m->sent = sent;
        wake(m);
    }
    run(m);
}

static void close_model(model *m)
{
    if (has_ended(m)) {
        return;
    }
    m->closing = true;
    if (m->state == GP_CREATED) {
        end(m);
        return;
    }
    if (m->delegate && m->delegate->is_private) {
        close_model(m->delegate);
        m->error = m->delegate->error;
    }
    m->delegate = NULL;
    interrupt(m);
    run(m);
}

static const char *answer_of_model(const model *m)
{
    if (m->state == GP_SUSPENDED) {
        return shown(m->item);
    }
    if (m->state == GP_FAILED) {
        return printed("failed: %s", m->error);
    }
    bool has_result = m->state == GP_RETURNED && m->result.kind != GP_NULL;
    return has_result ? printed("returned %s", shown(m->result)) : "done";
}

/* ---- Random programs ---- */

static instruction random_step(step_action action)
{
    size_t number = random_below(1000);
    bool has_text = action == DO_NOTE || action == DO_FAIL;
    return STEP(action, .call = action == DO_CALL ? note_sent : NULL,
                .value = has_text ? gp_string(printed("text %zu", number)) : gp_int(number));
}

/* Any that is not private may be shared, even m itself. An earlier one may become private. */
static void choose_inner(model *all, model *m, size_t step, bool *is_shared)
{
    size_t index;
    do {
        index = random_below(GENERATORS);
    } while (all[index].is_private);
    model *inner = &all[index];
    m->inners[step] = inner;
    if (inner->real && !is_shared[index] && random_below(2)) {
        inner->is_private = true;
        m->steps[step].inner = inner->real;
    } else {
        is_shared[index] = true;
        m->steps[step].shared = &inner->real;
    }
}

static void make_script(model *all, model *m, bool *is_shared)
{
    static const step_action in_body[] = {DO_YIELD, DO_YIELD, DO_YIELD,  DO_TRY_YIELD, DO_TRY_YIELD,
                                          DO_FROM,  DO_FROM,  DO_FROM,   DO_TRY_FROM,  DO_TRY_FROM,
                                          DO_CALL,  DO_CALL,  DO_RETURN, DO_FAIL};
    static const step_action in_clean_up[] = {DO_NOTE, DO_NOTE, DO_NOTE, DO_YIELD, DO_FAIL};
    size_t count = 0;
    for (size_t wanted = 1 + random_below(MOST_BODY_STEPS); count < wanted; count++) {
        m->steps[count] = random_step(RANDOM_ITEM(in_body));
        if (m->steps[count].action == DO_FROM || m->steps[count].action == DO_TRY_FROM) {
            choose_inner(all, m, count, is_shared);
        }
    }
    m->steps[count++] = FINALLY;
    m->clean_up = count;
    for (size_t left = random_below(MOST_CLEAN_UP_STEPS + 1); left > 0; left--) {
        m->steps[count++] = random_step(RANDOM_ITEM(in_clean_up));
    }
    m->kind = random_below(2) ? STACKLESS : STACKFUL;
    m->real = new_script(m->kind, m->steps);
}

typedef enum call {
    NEXT,
    SEND,
    THROW,
    CLOSE
} call;

static const char *call_real(gp_gen *g, call what, gp_value value)
{
    switch (what) {
    case NEXT:
        return answer(g, gp_next(g));
    case SEND:
        return answer(g, gp_send(g, value));
    case THROW:
        return answer(g, gp_throw(g, SCRIPT_ERROR, value.text));
    default:
        return answer(g, gp_close(g));
    }
}

static const char *call_model(model *m, call what, gp_value value)
{
    if ((what == SEND && m->state == GP_CREATED) || (what == THROW && has_ended(m))) {
        return "refused";
    }
    if (what == CLOSE) {
        close_model(m);
    } else if (!has_ended(m)) {
        resume(m, what == SEND ? value : gp_null(), what == THROW ? value.text : NULL);
    }
    return answer_of_model(m);
}

static void expect_same_call(model *all, model *m, call what, int program)
{
    gp_value value = gp_string(printed("given %zu", random_below(1000)));
    const char *real = call_real(m->real, what, value);
    real = printed("%s [%s]", real, notes());
    const char *modelled = call_model(m, what, value);
    modelled = printed("%s [%s]", modelled, notes());
    EXPECT(strcmp(real, modelled) == 0, "program %d, call %d on generator %td: %s, not %s", program,
           what, m - all, real, modelled);
    for (const model *each = all; each < all + GENERATORS; each++) {
        EXPECT(each->is_private || gp_state_of(each->real) == each->state,
               "program %d: generator %td is in the wrong state", program, each - all);
    }
}

START_TEST(random_programs_do_what_the_model_does)
{
    static const call calls[] = {NEXT, NEXT, NEXT, NEXT, NEXT, SEND, SEND, SEND, THROW, CLOSE};
    for (int program = 0; program < PROGRAMS; program++) {
        model all[GENERATORS] = {0};
        bool is_shared[GENERATORS] = {false};
        for (size_t i = 0; i < GENERATORS; i++) {
            make_script(all, &all[i], is_shared);
        }
        for (int i = 0; i < CALLS; i++) {
            model *m = &RANDOM_ITEM(all);
            if (!m->is_private) {
                expect_same_call(all, m, RANDOM_ITEM(calls), program);
            }
        }
        for (model *m = all; m < all + GENERATORS; m++) {
            if (!m->is_private) {
                expect_same_call(all, m, CLOSE, program);
            }
        }
        for (model *m = all; m < all + GENERATORS; m++) {
            gp_unref(m->is_private ? NULL : m->real);
        }
    }
}
END_TEST

SUITE(generator_model, tests)
{
    tcase_add_test(tests, random_programs_do_what_the_model_does);
}
