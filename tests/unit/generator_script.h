/* Generators that act out a list of steps, so that one test serves both kinds. */
#ifndef TESTS_GENERATOR_SCRIPT_H
#define TESTS_GENERATOR_SCRIPT_H

#include "tests/unit/support.h"

typedef enum body_kind {
    STACKLESS,
    STACKFUL
} body_kind;

/* A test gets its kinds from Check's loop index: as it is for one, through these for two. */
#define OUTER(index) ((body_kind)((index) % 2))
#define INNER(index) ((body_kind)((index) / 2))
#define ADD_FOR_EACH_KIND(tests, test) tcase_add_loop_test(tests, test, 0, 2)
#define ADD_FOR_EACH_PAIR(tests, test) tcase_add_loop_test(tests, test, 0, 4)

typedef enum step_action {
    DO_END,
    DO_FINALLY,
    DO_YIELD,
    DO_YIELD_KEYED,
    DO_TRY_YIELD,
    DO_FROM,
    DO_TRY_FROM,
    DO_PAUSE,
    DO_RETURN,
    DO_FAIL,
    DO_NOTE,
    DO_CALL
} step_action;

typedef struct instruction {
    step_action action;
    gp_value value;
    gp_value key;
    gp_gen *inner;   /* owned by the script */
    gp_gen **shared; /* read when the step is reached, which then takes a reference */
    void (*call)(gp_gen *g);
} instruction;

#define STEP(...) ((instruction){.action = __VA_ARGS__})
#define YIELD_VALUE(item) STEP(DO_YIELD, .value = (item))
#define YIELD(number) YIELD_VALUE(gp_int(number))
#define YIELD_KEYED(its_key, number) STEP(DO_YIELD_KEYED, .value = gp_int(number), .key = (its_key))
#define FROM(generator) STEP(DO_FROM, .inner = (generator))
#define FROM_SHARED(variable) STEP(DO_FROM, .shared = &(variable))
#define PAUSE STEP(DO_PAUSE)
#define RETURN_VALUE(result) STEP(DO_RETURN, .value = (result))
#define RETURN(number) RETURN_VALUE(gp_int(number))
#define FAIL(message) STEP(DO_FAIL, .value = gp_string(message))
#define NOTE(text) STEP(DO_NOTE, .value = gp_string(text))
#define CALL(function) STEP(DO_CALL, .call = (function))
#define NOTE_SENT CALL(note_sent)
#define FINALLY STEP(DO_FINALLY)

/* These catch any error, and note "caught" and its message. */
#define TRY_YIELD(number) STEP(DO_TRY_YIELD, .value = gp_int(number))
#define TRY_FROM(generator) STEP(DO_TRY_FROM, .inner = (generator))
#define TRY_FROM_SHARED(variable) STEP(DO_TRY_FROM, .shared = &(variable))

/* The code of every FAIL. */
#define SCRIPT_ERROR 1000

/* Both kinds have the name "script". */
#define SCRIPT(kind, ...) new_script(kind, (const instruction[]){__VA_ARGS__, STEP(DO_END)})
gp_gen *new_script(body_kind kind, const instruction *steps);

/* What has been noted since the last look, with commas between. */
const char *notes(void);
void note(const char *text);
void note_sent(gp_gen *g);

/* Has the text noted when g ends. */
bool defer_note(gp_gen *g, const char *text);

/* For gp_on_lost_error. */
void note_lost_error(const gp_error *error, void *unused);

/* A value's text, or "null". */
const char *shown(gp_value value);

/* The item, or else how g ended: "done", "returned 3", "failed: why" or "refused". */
const char *answer(gp_gen *g, gp_status status);

/* Every answer up to the end, with commas between. The last two release g. */
const char *rest_of(gp_gen *g);
const char *all_of(gp_gen *g);
const char *keys_of(gp_gen *g);

#define ASSERT_NEXT(g, expected) ck_assert_str_eq(answer(g, gp_next(g)), expected)
#define ASSERT_SEND(g, value, expected) ck_assert_str_eq(answer(g, gp_send(g, value)), expected)
#define ASSERT_THROW(g, message, expected)                                                         \
    ck_assert_str_eq(answer(g, gp_throw(g, SCRIPT_ERROR, message)), expected)
#define ASSERT_CLOSE(g, expected) ck_assert_str_eq(answer(g, gp_close(g)), expected)
#define ASSERT_ALL(g, expected) ck_assert_str_eq(all_of(g), expected)
#define ASSERT_NOTES(expected) ck_assert_str_eq(notes(), expected)

#endif
