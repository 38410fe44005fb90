/* Closing, clean-up and ownership. */
#include "tests/unit/generator_script.h"

/* A generator that has started, and notes its name when it cleans up. */
static gp_gen *started(body_kind kind, const char *name)
{
    gp_gen *g = SCRIPT(kind, YIELD(1), YIELD(2), FINALLY, NOTE(name));
    ASSERT_NEXT(g, "1");
    return g;
}

static gp_gen *failing_to_clean_up(body_kind kind)
{
    gp_gen *g = SCRIPT(kind, YIELD(1), YIELD(2), FINALLY, NOTE("cleaning"), FAIL("stuck"));
    ASSERT_NEXT(g, "1");
    return g;
}

START_TEST(closing_before_the_start_runs_nothing_but_releases_everything)
{
    gp_gen *g = SCRIPT(_i, NOTE("started"), FINALLY, NOTE("cleaned"));
    g = gp_own(gp_own(g, started(_i, "input")), started(_i, "input"));
    defer_note(g, "earlier");
    defer_note(g, "later");
    ASSERT_CLOSE(g, "done");
    ASSERT_NOTES("later, earlier, input, input");
    ASSERT_ALL(g, "done");
    ASSERT_NOTES("");
}
END_TEST

START_TEST(a_close_cannot_be_caught_and_may_be_repeated)
{
    gp_gen *g = SCRIPT(_i, TRY_YIELD(1), NOTE("went on"), FINALLY, NOTE("cleaned"));
    ASSERT_NEXT(g, "1");
    ASSERT_CLOSE(g, "done");
    ASSERT_CLOSE(g, "done");
    ASSERT_NOTES("cleaned");
    ck_assert_int_eq(gp_state_of(g), GP_CLOSED);
    ck_assert_int_eq(gp_current(g).kind, GP_NULL);
    ASSERT_ALL(g, "done");
}
END_TEST

START_TEST(dropping_the_last_reference_cleans_up_at_once)
{
    gp_gen *g = started(_i, "cleaned");
    gp_unref(gp_ref(g));
    ASSERT_NOTES("");
    gp_unref(g);
    ASSERT_NOTES("cleaned");
}
END_TEST

START_TEST(clean_up_cannot_suspend_during_a_close)
{
    const instruction suspensions[] = {YIELD(2), FROM(SCRIPT(_i, NOTE("inner started")))};
    for (size_t i = 0; i < GP_COUNT(suspensions); i++) {
        gp_gen *g = SCRIPT(_i, YIELD(1), FINALLY, suspensions[i], NOTE("went on"));
        ASSERT_NEXT(g, "1");
        const char *end =
            _i == STACKFUL ? "done" : "failed: script yielded while it was being closed";
        ASSERT_CLOSE(g, end);
        ASSERT_NOTES(_i == STACKFUL ? "could not yield, went on" : "");
        ASSERT_ALL(g, end);
    }
}
END_TEST

START_TEST(clean_up_may_yield_before_a_return_goes_on)
{
    ASSERT_ALL(SCRIPT(_i, RETURN(3), FINALLY, YIELD(1), FROM(SCRIPT(_i, YIELD(2)))),
               "1, 2, returned 3");
}
END_TEST

START_TEST(stackless_clean_up_may_yield_before_a_failure_goes_on)
{
    gp_gen *g = SCRIPT(STACKLESS, FAIL("broken"), FINALLY, YIELD(1), FROM(SCRIPT(_i, YIELD(2))));
    ASSERT_NEXT(g, "1");
    ck_assert_ptr_null(gp_error_of(g));
    ASSERT_ALL(g, "2, failed: broken");
}
END_TEST

START_TEST(a_close_does_not_restart_clean_up_that_has_yielded)
{
    gp_gen *g = SCRIPT(STACKLESS, FINALLY, NOTE("cleaning"), YIELD(1), NOTE("went on"));
    ASSERT_NEXT(g, "1");
    ASSERT_CLOSE(g, "done");
    ASSERT_NOTES("cleaning");
    gp_unref(g);
}
END_TEST

START_TEST(failed_clean_up_fails_the_close_and_runs_once)
{
    gp_gen *g = failing_to_clean_up(_i);
    gp_on_lost_error(g, note_lost_error, NULL);
    ASSERT_CLOSE(g, "failed: stuck");
    gp_unref(g);
    ASSERT_NOTES("cleaning");
}
END_TEST

START_TEST(failed_clean_up_calls_the_hook_when_nobody_can_be_told)
{
    gp_gen *g = failing_to_clean_up(_i);
    gp_on_lost_error(g, note_lost_error, NULL);
    gp_unref(g);
    ASSERT_NOTES("cleaning, lost stuck");
}
END_TEST

START_TEST(failed_clean_up_keeps_the_earlier_error_as_its_cause)
{
    gp_gen *g = failing_to_clean_up(_i);
    ASSERT_THROW(g, "first", "failed: stuck");
    ck_assert_str_eq(gp_error_message(gp_error_cause(gp_error_of(g))), "first");
    gp_unref(g);
}
END_TEST

START_TEST(failed_clean_up_of_an_input_fails_its_owner)
{
    gp_gen *returning = gp_own(SCRIPT(OUTER(_i), RETURN(1)), failing_to_clean_up(INNER(_i)));
    ASSERT_ALL(returning, "failed: stuck");
    gp_gen *closed = gp_own(SCRIPT(OUTER(_i), RETURN(1)), failing_to_clean_up(INNER(_i)));
    ASSERT_CLOSE(closed, "failed: stuck");
    ASSERT_ALL(closed, "failed: stuck");
    ASSERT_NOTES("cleaning, cleaning");
}
END_TEST

START_TEST(failed_clean_up_of_a_delegate_fails_the_close)
{
    gp_gen *g = SCRIPT(OUTER(_i), FROM(failing_to_clean_up(INNER(_i))), FINALLY, NOTE("outer"));
    ASSERT_NEXT(g, "2");
    ASSERT_CLOSE(g, "failed: stuck");
    ASSERT_NOTES("cleaning, outer");
    gp_unref(g);
}
END_TEST

static void fail_on_release(void *g)
{
    gp_fail(g, SCRIPT_ERROR, "cannot flush");
}

START_TEST(a_release_that_fails_during_a_close_stays_a_failure)
{
    gp_gen *g = started(_i, "cleaned");
    gp_defer(g, fail_on_release, g);
    ASSERT_CLOSE(g, "failed: cannot flush");
    ASSERT_ALL(g, "failed: cannot flush");
    ASSERT_NOTES("cleaned");
}
END_TEST

START_TEST(a_return_during_a_close_is_accepted_and_discarded)
{
    gp_value result;
    gp_gen *g = SCRIPT(_i, YIELD(1), FINALLY, RETURN_VALUE(gp_string("unseen")));
    ASSERT_NEXT(g, "1");
    ASSERT_CLOSE(g, "done");
    ck_assert(!gp_result(g, &result));
    gp_unref(g);
}
END_TEST

START_TEST(a_chain_closes_from_the_inside_out)
{
    gp_gen *middle = SCRIPT(INNER(_i), FROM(started(OUTER(_i), "inner")), FINALLY, NOTE("middle"));
    gp_gen *outer = SCRIPT(OUTER(_i), FROM(middle), FINALLY, NOTE("outer"));
    ASSERT_NEXT(outer, "2");
    ASSERT_CLOSE(outer, "done");
    ASSERT_NOTES("inner, middle, outer");
    gp_unref(outer);
}
END_TEST

START_TEST(a_delegate_that_is_also_an_input_still_closes_first)
{
    gp_gen *inner = started(INNER(_i), "inner");
    gp_gen *middle = gp_own(SCRIPT(INNER(_i), FROM_SHARED(inner), FINALLY, NOTE("middle")), inner);
    gp_gen *outer = SCRIPT(OUTER(_i), FROM_SHARED(middle), FINALLY, NOTE("outer"));
    outer = gp_own(gp_own(outer, gp_from_array(NULL, 0)), middle);
    ASSERT_NEXT(outer, "2");
    gp_unref(outer);
    ASSERT_NOTES("inner, middle, outer");
}
END_TEST

GP_GENERATOR(borrower, const char *, g, text)
{
    GP_BEGIN(g);
    GP_YIELD(g, gp_int(1));
    GP_FINALLY(g);
    note(*text);
    GP_END(g);
}

struct lender {
    char text[16];
};

GP_GENERATOR(lender, struct lender, g, f)
{
    GP_BEGIN(g);
    gp_own(g, GP_NEW(borrower, f->text));
    GP_EACH(g, item, gp_input(g)) {
        GP_YIELD(g, item);
    }
    GP_END(g);
}

START_TEST(the_input_of_a_delegate_closes_while_what_it_borrows_is_there)
{
    gp_gen *g = SCRIPT(_i, FROM(GP_NEW(lender, "input")), FINALLY, NOTE("outer"));
    ASSERT_NEXT(g, "1");
    gp_unref(g);
    ASSERT_NOTES("input, outer");
}
END_TEST

START_TEST(closing_an_outer_leaves_an_inner_that_is_held_elsewhere)
{
    gp_gen *inner = SCRIPT(INNER(_i), YIELD(1), YIELD(2), FINALLY, NOTE("inner"));
    gp_gen *outer = SCRIPT(OUTER(_i), FROM_SHARED(inner), FINALLY, NOTE("outer"));
    ASSERT_NEXT(outer, "1");
    ASSERT_CLOSE(outer, "done");
    ASSERT_NOTES("outer");
    ASSERT_ALL(inner, "2, done");
    ASSERT_ALL(outer, "done");
    ASSERT_NOTES("inner");
}
END_TEST

START_TEST(a_constructor_that_fails_releases_its_inputs)
{
    ck_assert_ptr_null(gp_own(NULL, started(_i, "input")));
    ck_assert_ptr_null(gp_own(started(_i, "owner"), NULL));
    ASSERT_NOTES("input, owner");
}
END_TEST

/* ---- Bodies that reach for their own chain ---- */

static gp_gen *target;

static void try_to_resume_target(gp_gen *g)
{
    (void)g;
    bool refused = gp_next(target) == GP_MISUSE && gp_send(target, gp_int(1)) == GP_MISUSE &&
                   gp_throw(target, SCRIPT_ERROR, "no") == GP_MISUSE &&
                   gp_close(target) == GP_MISUSE && gp_state_of(target) == GP_RUNNING;
    note(refused ? "refused" : "resumed");
}

static void drop_target(gp_gen *g)
{
    (void)g;
    gp_unref(target);
}

START_TEST(a_body_cannot_resume_itself_and_survives_trying)
{
    target = SCRIPT(_i, CALL(try_to_resume_target), YIELD(1), CALL(try_to_resume_target), YIELD(2));
    ASSERT_ALL(target, "1, 2, done");
    ASSERT_NOTES("refused, refused");
}
END_TEST

START_TEST(an_inner_cannot_resume_any_level_above_it)
{
    gp_gen *inner =
        SCRIPT(INNER(_i), CALL(try_to_resume_target), YIELD(1), CALL(try_to_resume_target),
               YIELD(2), FINALLY, CALL(try_to_resume_target));
    gp_gen *middle = SCRIPT(OUTER(_i), FROM(inner));
    gp_gen *outer = SCRIPT(OUTER(_i), FROM(middle));
    target = middle;
    ASSERT_NEXT(outer, "1");
    target = outer;
    ASSERT_NEXT(outer, "2");
    ASSERT_CLOSE(outer, "done");
    ASSERT_NOTES("refused, refused, refused");
    gp_unref(outer);
}
END_TEST

START_TEST(the_clean_up_of_an_input_cannot_resume_the_chain_that_is_releasing_it)
{
    for (int closes = 0; closes < 2; closes++) {
        gp_gen *input = SCRIPT(INNER(_i), YIELD(0), FINALLY, CALL(try_to_resume_target));
        ASSERT_NEXT(input, "0");
        target = SCRIPT(OUTER(_i), FROM(gp_own(SCRIPT(INNER(_i), YIELD(1)), input)));
        ASSERT_NEXT(target, "1");
        ck_assert_int_eq(closes ? gp_close(target) : gp_next(target), GP_DONE);
        ASSERT_NOTES("refused");
        gp_unref(target);
    }
}
END_TEST

START_TEST(a_body_that_drops_its_last_reference_is_freed_when_it_suspends)
{
    target = SCRIPT(_i, YIELD(1), CALL(drop_target), NOTE("went on"), YIELD(2), FINALLY,
                    NOTE("cleaned"));
    ASSERT_NEXT(target, "1");
    ck_assert_int_eq(gp_next(target), GP_DONE);
    ASSERT_NOTES("went on, cleaned");
}
END_TEST

START_TEST(an_inner_may_drop_the_last_reference_to_its_outer)
{
    gp_gen *inner = SCRIPT(INNER(_i), CALL(drop_target), YIELD(1), FINALLY, NOTE("inner"));
    target = SCRIPT(OUTER(_i), FROM(inner), FINALLY, NOTE("outer"));
    ck_assert_int_eq(gp_next_item(target).kind, GP_INVALID);
    ASSERT_NOTES("inner, outer");
}
END_TEST

START_TEST(clean_up_may_drop_the_last_reference_during_a_close)
{
    target = SCRIPT(_i, YIELD(1), FINALLY, CALL(drop_target), NOTE("cleaned"));
    ASSERT_NEXT(target, "1");
    ck_assert_int_eq(gp_close(target), GP_DONE);
    ASSERT_NOTES("cleaned");
}
END_TEST

SUITE(generator_closing, tests)
{
    ADD_FOR_EACH_KIND(tests, closing_before_the_start_runs_nothing_but_releases_everything);
    ADD_FOR_EACH_KIND(tests, a_close_cannot_be_caught_and_may_be_repeated);
    ADD_FOR_EACH_KIND(tests, dropping_the_last_reference_cleans_up_at_once);
    ADD_FOR_EACH_KIND(tests, clean_up_cannot_suspend_during_a_close);
    ADD_FOR_EACH_KIND(tests, clean_up_may_yield_before_a_return_goes_on);
    ADD_FOR_EACH_KIND(tests, stackless_clean_up_may_yield_before_a_failure_goes_on);
    tcase_add_test(tests, a_close_does_not_restart_clean_up_that_has_yielded);
    ADD_FOR_EACH_KIND(tests, failed_clean_up_fails_the_close_and_runs_once);
    ADD_FOR_EACH_KIND(tests, failed_clean_up_calls_the_hook_when_nobody_can_be_told);
    ADD_FOR_EACH_KIND(tests, failed_clean_up_keeps_the_earlier_error_as_its_cause);
    ADD_FOR_EACH_PAIR(tests, failed_clean_up_of_an_input_fails_its_owner);
    ADD_FOR_EACH_PAIR(tests, failed_clean_up_of_a_delegate_fails_the_close);
    ADD_FOR_EACH_KIND(tests, a_release_that_fails_during_a_close_stays_a_failure);
    ADD_FOR_EACH_KIND(tests, a_return_during_a_close_is_accepted_and_discarded);
    ADD_FOR_EACH_PAIR(tests, a_chain_closes_from_the_inside_out);
    ADD_FOR_EACH_PAIR(tests, a_delegate_that_is_also_an_input_still_closes_first);
    ADD_FOR_EACH_KIND(tests, the_input_of_a_delegate_closes_while_what_it_borrows_is_there);
    ADD_FOR_EACH_PAIR(tests, closing_an_outer_leaves_an_inner_that_is_held_elsewhere);
    ADD_FOR_EACH_KIND(tests, a_constructor_that_fails_releases_its_inputs);
    ADD_FOR_EACH_KIND(tests, a_body_cannot_resume_itself_and_survives_trying);
    ADD_FOR_EACH_PAIR(tests, an_inner_cannot_resume_any_level_above_it);
    ADD_FOR_EACH_PAIR(tests, the_clean_up_of_an_input_cannot_resume_the_chain_that_is_releasing_it);
    ADD_FOR_EACH_KIND(tests, a_body_that_drops_its_last_reference_is_freed_when_it_suspends);
    ADD_FOR_EACH_PAIR(tests, an_inner_may_drop_the_last_reference_to_its_outer);
    ADD_FOR_EACH_KIND(tests, clean_up_may_drop_the_last_reference_during_a_close);
}
