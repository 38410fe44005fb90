/* One generator: next, send, throw, results and keys. */
#include "tests/unit/generator_script.h"

#include <errno.h>

START_TEST(nothing_runs_before_the_first_advance)
{
    gp_gen *g = SCRIPT(_i, NOTE("started"), YIELD(1), NOTE("went on"));
    gp_current(g);
    gp_key(g);
    ck_assert_int_eq(gp_state_of(g), GP_CREATED);
    ASSERT_NOTES("");
    ASSERT_NEXT(g, "1");
    ASSERT_NOTES("started");
    gp_unref(g);
}
END_TEST

GP_GENERATOR(positive, int, g, number)
{
    GP_BEGIN(g);
    if (*number <= 0) {
        GP_FAIL(g, EDOM, "%d is too small", *number);
    }
    GP_YIELD(g, gp_int(*number));
    GP_END(g);
}

static void positive_fiber(gp_gen *g, void *argument)
{
    const int *number = argument;
    if (*number <= 0) {
        gp_fail(g, EDOM, "%d is too small", *number);
    }
    gp_yield(g, gp_int(*number));
}

static gp_gen *new_positive(body_kind kind, const int *number)
{
    return kind == STACKLESS ? gp_new(&positive_generator, number)
                             : gp_fiber(positive_fiber, number, sizeof *number);
}

START_TEST(arguments_are_copied_at_once_and_checked_at_the_start)
{
    int number = 7;
    gp_gen *good = new_positive(_i, &number);
    number = -1;
    gp_gen *bad = new_positive(_i, &number);
    ck_assert_ptr_null(gp_error_of(bad));
    ASSERT_ALL(good, "7, done");
    ASSERT_ALL(bad, "failed: -1 is too small");
}
END_TEST

START_TEST(the_item_can_be_read_again_and_is_null_at_either_end)
{
    gp_gen *g = SCRIPT(_i, YIELD_KEYED(gp_string("k"), 5));
    ck_assert(gp_current(g).kind == GP_NULL && gp_key(g).kind == GP_NULL);
    ASSERT_NEXT(g, "5");
    for (int i = 0; i < 2; i++) {
        ck_assert_str_eq(shown(gp_current(g)), "5");
        ck_assert_str_eq(shown(gp_key(g)), "k");
    }
    ASSERT_NEXT(g, "done");
    ck_assert(gp_current(g).kind == GP_NULL && gp_key(g).kind == GP_NULL);
    gp_unref(g);
}
END_TEST

START_TEST(a_body_may_yield_nothing_and_null_is_an_item)
{
    ASSERT_ALL(SCRIPT(_i, FINALLY), "done");
    ASSERT_ALL(SCRIPT(_i, YIELD_VALUE(gp_null()), YIELD(1)), "null, 1, done");
}
END_TEST

START_TEST(a_finished_generator_stays_done)
{
    gp_gen *g = SCRIPT(_i, FINALLY, NOTE("cleaned"));
    for (int i = 0; i < 3; i++) {
        ASSERT_NEXT(g, "done");
    }
    gp_unref(g);
    ASSERT_NOTES("cleaned");
}
END_TEST

START_TEST(only_null_can_be_sent_before_the_start)
{
    gp_gen *g = SCRIPT(_i, NOTE("started"), YIELD(1));
    ASSERT_SEND(g, gp_int(0), "refused");
    ck_assert_int_eq(gp_state_of(g), GP_CREATED);
    ASSERT_NOTES("");
    ASSERT_SEND(g, gp_null(), "1");
    gp_unref(g);
}
END_TEST

START_TEST(a_yield_receives_what_is_sent_and_null_otherwise)
{
    gp_gen *g = SCRIPT(_i, YIELD(1), NOTE_SENT, YIELD(2), NOTE_SENT, YIELD(3));
    ASSERT_NEXT(g, "1");
    ASSERT_SEND(g, gp_string("this"), "2");
    ASSERT_NEXT(g, "3");
    ASSERT_NOTES("got this, got null");
    gp_unref(g);
}
END_TEST

START_TEST(a_send_may_end_it_and_later_ones_are_ignored)
{
    gp_gen *g = SCRIPT(_i, YIELD(1), NOTE_SENT);
    ASSERT_NEXT(g, "1");
    ASSERT_SEND(g, gp_int(8), "done");
    ASSERT_SEND(g, gp_int(9), "done");
    ASSERT_NOTES("got 8");
    gp_unref(g);
}
END_TEST

START_TEST(a_throw_before_the_start_fails_it_without_running_it)
{
    gp_gen *g = SCRIPT(_i, NOTE("started"), TRY_YIELD(1), FINALLY, NOTE("cleaned"));
    ASSERT_THROW(g, "early", "failed: early");
    ASSERT_ALL(g, "failed: early");
    ASSERT_NOTES("");
}
END_TEST

START_TEST(an_uncaught_throw_cleans_up_and_comes_back)
{
    gp_gen *g = SCRIPT(_i, YIELD(1), NOTE("went on"), FINALLY, NOTE("cleaned"));
    ASSERT_NEXT(g, "1");
    ASSERT_THROW(g, "100%s", "failed: 100%s");
    ASSERT_NOTES("cleaned");
    ck_assert_int_eq(gp_error_code(gp_error_of(g)), SCRIPT_ERROR);
    ck_assert_int_eq(gp_state_of(g), GP_FAILED);
    gp_unref(g);
}
END_TEST

START_TEST(after_catching_a_body_may_yield_or_return)
{
    gp_gen *g = SCRIPT(_i, TRY_YIELD(1), TRY_YIELD(2), RETURN(3));
    ASSERT_NEXT(g, "1");
    ASSERT_THROW(g, "first", "2");
    ASSERT_THROW(g, "second", "returned 3");
    ASSERT_NOTES("caught first, caught second");
    ck_assert_ptr_null(gp_error_of(g));
    gp_unref(g);
}
END_TEST

START_TEST(a_throw_after_the_end_is_refused)
{
    gp_gen *g = SCRIPT(_i, RETURN(3));
    ASSERT_NEXT(g, "returned 3");
    ASSERT_THROW(g, "late", "refused");
    ASSERT_ALL(g, "returned 3");
}
END_TEST

START_TEST(a_failure_never_turns_into_a_clean_end)
{
    gp_gen *g = SCRIPT(_i, YIELD(1), FAIL("broken"));
    ck_assert_str_eq(rest_of(g), "1, failed: broken");
    ASSERT_NEXT(g, "failed: broken");
    ASSERT_SEND(g, gp_int(1), "failed: broken");
    ASSERT_CLOSE(g, "failed: broken");
    ck_assert(!gp_ended(g));
    gp_unref(g);
}
END_TEST

static void pull_once(gp_gen *g)
{
    note(gp_pull(g, gp_input(g)) ? shown(gp_current(gp_input(g))) : "nothing");
}

START_TEST(pulling_past_the_end_of_an_input_is_no_error)
{
    gp_gen *g = SCRIPT(OUTER(_i), CALL(pull_once), CALL(pull_once), CALL(pull_once), YIELD(9));
    ASSERT_ALL(gp_own(g, SCRIPT(INNER(_i), YIELD(1))), "9, done");
    ASSERT_NOTES("1, nothing, nothing");
}
END_TEST

START_TEST(pulling_from_an_input_that_fails_fails_the_puller)
{
    gp_gen *g = SCRIPT(OUTER(_i), CALL(pull_once), YIELD(9));
    ASSERT_ALL(gp_own(g, SCRIPT(INNER(_i), FAIL("upstream"))), "failed: upstream");
    ASSERT_NOTES("nothing");
}
END_TEST

START_TEST(a_pull_gets_past_pauses)
{
    gp_gen *g = SCRIPT(_i, CALL(pull_once), YIELD(9));
    ASSERT_ALL(gp_own(g, SCRIPT(STACKLESS, PAUSE, PAUSE, YIELD(1))), "9, done");
    ASSERT_NOTES("1");
}
END_TEST

START_TEST(a_second_loop_carries_on_where_the_first_broke_off)
{
    gp_gen *g = SCRIPT(_i, YIELD(1), YIELD(2), YIELD(3), FINALLY, NOTE("cleaned"));
    GP_FOR_EACH(item, g) {
        note(shown(item));
        break;
    }
    ASSERT_NOTES("1");
    GP_FOR_EACH(item, g) {
        note(shown(item));
    }
    ASSERT_NOTES("2, 3, cleaned");
    gp_unref(g);
}
END_TEST

START_TEST(a_loop_over_a_finished_generator_does_not_rewind_it)
{
    gp_gen *g = SCRIPT(_i, YIELD(1));
    for (int i = 0; i < 2; i++) {
        GP_FOR_EACH(item, g) {
            note(shown(item));
        }
    }
    ASSERT_NOTES("1");
    ck_assert_ptr_null(gp_error_of(g));
    gp_unref(g);
}
END_TEST

START_TEST(a_loop_does_not_take_an_invalid_item_for_the_end)
{
    gp_gen *g = SCRIPT(_i, YIELD_VALUE(gp_invalid()), YIELD(1));
    ck_assert_int_eq(gp_next_item(g).kind, GP_INVALID);
    ASSERT_ALL(g, "failed: script yielded an invalid value");
}
END_TEST

START_TEST(the_result_can_be_read_again_and_owns_its_text)
{
    char text[] = "kept";
    gp_gen *g = SCRIPT(_i, RETURN_VALUE(gp_string(text)));
    ASSERT_NEXT(g, "returned kept");
    text[0] = 'w';
    ASSERT_CLOSE(g, "returned kept");
    ASSERT_ALL(g, "returned kept");
}
END_TEST

START_TEST(there_is_no_result_before_the_end_or_after_a_failure)
{
    gp_value result;
    gp_gen *g = SCRIPT(_i, NOTE("started"), YIELD(1), RETURN(2), FINALLY, FAIL("late"));
    ck_assert(!gp_result(g, &result));
    ASSERT_NOTES("");
    ASSERT_NEXT(g, "1");
    ck_assert(!gp_result(g, &result));
    ASSERT_NEXT(g, "failed: late");
    ck_assert(!gp_result(g, &result));
    gp_unref(g);
}
END_TEST

START_TEST(automatic_keys_follow_the_largest_whole_key)
{
    gp_gen *g = SCRIPT(_i, YIELD(0), YIELD_KEYED(gp_int(40), 0), YIELD(0),
                       YIELD_KEYED(gp_int(7), 0), TRY_YIELD(0));
    ck_assert_str_eq(keys_of(g), "0, 40, 41, 7, 42, done");
    ck_assert_str_eq(keys_of(SCRIPT(_i, YIELD_KEYED(gp_int(-3), 0), YIELD(0))), "-3, 0, done");
}
END_TEST

START_TEST(running_out_of_automatic_keys_is_an_error)
{
    gp_gen *g = SCRIPT(_i, YIELD_KEYED(gp_int(INT64_MAX - 1), 0), YIELD(0), YIELD(0), FINALLY,
                       NOTE("cleaned"));
    ck_assert_str_eq(keys_of(g), "9223372036854775806, 9223372036854775807, "
                                 "failed: script has run out of automatic keys");
    ASSERT_NOTES("cleaned");
}
END_TEST

START_TEST(other_keys_may_repeat_and_leave_the_count_alone)
{
    gp_gen *g = SCRIPT(_i, YIELD_KEYED(gp_string("8"), 0), YIELD_KEYED(gp_string("8"), 0),
                       YIELD_KEYED(gp_double(2.5), 0), YIELD_KEYED(gp_null(), 0), YIELD(0));
    ck_assert_str_eq(keys_of(g), "8, 8, 2.5, null, 0, done");
}
END_TEST

GP_GENERATOR(switching, int, g, choice)
{
    GP_BEGIN(g);
    switch (*choice) {
    case 0:
        GP_YIELD(g, gp_int(1));
        break;
    default:
        break;
    }
    GP_FINALLY(g);
    note("cleaned");
    GP_END(g);
}

START_TEST(a_stackless_yield_inside_a_switch_fails_and_says_where)
{
    gp_gen *g = GP_NEW(switching, 0);
    ASSERT_NEXT(g, "1");
    int line = gp_level_of(g).line;
    ASSERT_ALL(g, printed("failed: switching cannot resume at %s:%d: that yield is inside a switch",
                          __FILE__, line));
    ASSERT_NOTES("cleaned");
}
END_TEST

START_TEST(null_is_a_generator_that_ran_out_of_memory)
{
    gp_value result;
    ASSERT_NEXT(NULL, "failed: out of memory");
    ASSERT_SEND(NULL, gp_int(1), "failed: out of memory");
    ASSERT_THROW(NULL, "other", "failed: out of memory");
    ASSERT_CLOSE(NULL, "failed: out of memory");
    ck_assert(gp_current(NULL).kind == GP_NULL && gp_key(NULL).kind == GP_NULL);
    ck_assert(gp_next_item(NULL).kind == GP_INVALID && gp_poll(NULL).kind == GP_INVALID);
    ck_assert(!gp_result(NULL, &result) && !gp_ended(NULL) && !gp_delegate_of(NULL));
    ck_assert(gp_state_of(NULL) == GP_FAILED && gp_pause_of(NULL) == GP_NOT_PAUSED);
    ck_assert(gp_level_of(NULL).line == 0 && gp_trace(NULL, NULL, 0) == 0);
    ck_assert(!gp_ref(NULL) && !gp_alloc(NULL, 1, 1));
    ck_assert(!gp_on_lost_error(NULL, note_lost_error, NULL));
    ck_assert(!defer_note(NULL, "released"));
    ASSERT_NOTES("released");
    ASSERT_ALL(SCRIPT(_i, FROM(NULL)), "failed: out of memory");
}
END_TEST

SUITE(generator_resuming, tests)
{
    ADD_FOR_EACH_KIND(tests, nothing_runs_before_the_first_advance);
    ADD_FOR_EACH_KIND(tests, arguments_are_copied_at_once_and_checked_at_the_start);
    ADD_FOR_EACH_KIND(tests, the_item_can_be_read_again_and_is_null_at_either_end);
    ADD_FOR_EACH_KIND(tests, a_body_may_yield_nothing_and_null_is_an_item);
    ADD_FOR_EACH_KIND(tests, a_finished_generator_stays_done);
    ADD_FOR_EACH_KIND(tests, only_null_can_be_sent_before_the_start);
    ADD_FOR_EACH_KIND(tests, a_yield_receives_what_is_sent_and_null_otherwise);
    ADD_FOR_EACH_KIND(tests, a_send_may_end_it_and_later_ones_are_ignored);
    ADD_FOR_EACH_KIND(tests, a_throw_before_the_start_fails_it_without_running_it);
    ADD_FOR_EACH_KIND(tests, an_uncaught_throw_cleans_up_and_comes_back);
    ADD_FOR_EACH_KIND(tests, after_catching_a_body_may_yield_or_return);
    ADD_FOR_EACH_KIND(tests, a_throw_after_the_end_is_refused);
    ADD_FOR_EACH_KIND(tests, a_failure_never_turns_into_a_clean_end);
    ADD_FOR_EACH_PAIR(tests, pulling_past_the_end_of_an_input_is_no_error);
    ADD_FOR_EACH_PAIR(tests, pulling_from_an_input_that_fails_fails_the_puller);
    ADD_FOR_EACH_KIND(tests, a_pull_gets_past_pauses);
    ADD_FOR_EACH_KIND(tests, a_second_loop_carries_on_where_the_first_broke_off);
    ADD_FOR_EACH_KIND(tests, a_loop_over_a_finished_generator_does_not_rewind_it);
    ADD_FOR_EACH_KIND(tests, a_loop_does_not_take_an_invalid_item_for_the_end);
    ADD_FOR_EACH_KIND(tests, the_result_can_be_read_again_and_owns_its_text);
    ADD_FOR_EACH_KIND(tests, there_is_no_result_before_the_end_or_after_a_failure);
    ADD_FOR_EACH_KIND(tests, automatic_keys_follow_the_largest_whole_key);
    ADD_FOR_EACH_KIND(tests, running_out_of_automatic_keys_is_an_error);
    ADD_FOR_EACH_KIND(tests, other_keys_may_repeat_and_leave_the_count_alone);
    tcase_add_test(tests, a_stackless_yield_inside_a_switch_fails_and_says_where);
    ADD_FOR_EACH_KIND(tests, null_is_a_generator_that_ran_out_of_memory);
}
