/* What only a generator with a stack of its own can do, or get wrong. */
#include "tests/unit/generator_script.h"

#include <csv.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdalign.h>
#include <sys/resource.h>

static int64_t ask(gp_gen *g, const char *question)
{
    return gp_yield(g, gp_string(question)) ? gp_sent(g).integer : 0;
}

static void ask_in_arguments(gp_gen *g, void *unused)
{
    (void)unused;
    note(printed("%s %d", "twice that is", (int)(2 * ask(g, "how many?"))));
}

START_TEST(a_yield_may_stand_among_the_arguments_of_a_call)
{
    gp_gen *g = gp_fiber(ask_in_arguments, NULL, 0);
    ASSERT_NEXT(g, "how many?");
    ASSERT_SEND(g, gp_int(21), "done");
    ASSERT_NOTES("twice that is 42");
    gp_unref(g);
}
END_TEST

static void yield_field(void *text, size_t length, void *g)
{
    if (!gp_yield(g, gp_bytes(text, length))) {
        note("unwanted");
    }
}

/* libcsv's callbacks have no way to stop it. */
static void fields(gp_gen *g, void *text)
{
    struct csv_parser parser;
    ck_assert_int_eq(csv_init(&parser, 0), 0);
    csv_parse(&parser, text, strlen(text), yield_field, NULL, g);
    csv_free(&parser);
    note("freed");
}

START_TEST(a_callback_may_yield)
{
    ASSERT_ALL(gp_fiber(fields, "a,b,c\n", 0), "a, b, c, done");
    ASSERT_NOTES("freed");
}
END_TEST

START_TEST(a_callback_that_keeps_yielding_after_a_close_never_suspends)
{
    gp_gen *g = gp_fiber(fields, "a,b,c\n", 0);
    ASSERT_NEXT(g, "a");
    ASSERT_CLOSE(g, "done");
    ASSERT_NOTES("unwanted, unwanted, unwanted, freed");
    gp_unref(g);
}
END_TEST

START_TEST(a_callback_that_keeps_yielding_after_a_throw_never_suspends)
{
    gp_gen *g = gp_fiber(fields, "a,b,c\n", 0);
    ASSERT_NEXT(g, "a");
    ASSERT_THROW(g, "stop", "failed: stop");
    ASSERT_NOTES("unwanted, unwanted, unwanted, freed");
    gp_unref(g);
}
END_TEST

static gp_gen *target;

static void try_to_yield_target(gp_gen *g)
{
    (void)g;
    bool yielded = gp_yield(target, gp_int(-1)) || gp_yield_keyed(target, gp_int(0), gp_int(-1)) ||
                   gp_yield_from(target, SCRIPT(STACKLESS, YIELD(-1)));
    note(yielded ? "yielded" : "refused");
}

START_TEST(a_stackless_generator_cannot_be_yielded_as_a_fiber)
{
    target = SCRIPT(STACKLESS, CALL(try_to_yield_target), YIELD(1));
    ASSERT_ALL(target, "1, done");
    ASSERT_NOTES("refused");
}
END_TEST

START_TEST(a_fiber_that_is_not_running_cannot_be_yielded)
{
    target = SCRIPT(STACKFUL, YIELD(1), YIELD(2));
    try_to_yield_target(NULL);
    ASSERT_NEXT(target, "1");
    try_to_yield_target(NULL);
    ck_assert_str_eq(shown(gp_current(target)), "1");
    ck_assert_str_eq(rest_of(target), "2, done");
    try_to_yield_target(NULL);
    gp_unref(target);
    target = NULL;
    try_to_yield_target(NULL);
    ASSERT_NOTES("refused, refused, refused, refused");
}
END_TEST

static void relay_input(gp_gen *g, void *unused)
{
    (void)unused;
    while (gp_pull(g, gp_input(g)) && gp_yield(g, gp_current(gp_input(g)))) {
    }
}

START_TEST(a_fiber_cannot_be_yielded_by_its_input_or_its_delegate)
{
    target =
        gp_own(gp_fiber(relay_input, NULL, 0), SCRIPT(_i, CALL(try_to_yield_target), YIELD(1)));
    ASSERT_ALL(target, "1, done");
    target = SCRIPT(STACKFUL, FROM(SCRIPT(_i, CALL(try_to_yield_target), YIELD(1))));
    ASSERT_ALL(target, "1, done");
    ASSERT_NOTES("refused, refused");
}
END_TEST

START_TEST(a_fiber_passes_on_a_pause_and_can_be_closed_there)
{
    gp_gen *input = SCRIPT(STACKLESS, PAUSE, YIELD(1), PAUSE, YIELD(2), FINALLY, NOTE("input"));
    gp_gen *g = gp_own(gp_fiber(relay_input, NULL, 0), input);
    ck_assert(gp_poll(g).kind == GP_INVALID && gp_pause_of(g) == GP_WOULD_BLOCK);
    ck_assert_str_eq(shown(gp_poll(g)), "1");
    ck_assert(gp_poll(g).kind == GP_INVALID && gp_pause_of(g) == GP_WOULD_BLOCK);
    ASSERT_CLOSE(g, "done");
    ASSERT_NOTES("input");
    gp_unref(g);
}
END_TEST

static void walk(gp_gen *g, int low, int high)
{
    if (low < high) {
        int middle = (low + high) / 2;
        walk(g, low, middle);
        gp_yield(g, gp_int(middle));
        walk(g, middle + 1, high);
    }
}

static void walk_to_seven(gp_gen *g, void *unused)
{
    (void)unused;
    walk(g, 0, 7);
}

START_TEST(a_recursive_call_may_yield)
{
    ASSERT_ALL(gp_fiber(walk_to_seven, NULL, 0), "0, 1, 2, 3, 4, 5, 6, done");
}
END_TEST

/* Keeps more numbers alive across each call of `between` than there are registers to save. */
static double churn(double seed, void (*between)(gp_gen *g), gp_gen *g)
{
    double reals[10] = {seed};
    uint64_t wholes[12] = {(uint64_t)seed};
    for (int round = 0; round < 20; round++) {
        between(g);
#pragma GCC unroll 12
        for (size_t i = 1; i < GP_COUNT(wholes); i++) {
            wholes[i] = wholes[i] * 3 + wholes[i - 1] + i;
        }
#pragma GCC unroll 10
        for (size_t i = 1; i < GP_COUNT(reals); i++) {
            reals[i] = reals[i] / 2 + reals[i - 1];
        }
    }
    return reals[9] + (double)(wholes[11] % 1000003);
}

static void stay(gp_gen *g)
{
    (void)g;
}

static void switch_out(gp_gen *g)
{
    gp_yield(g, gp_null());
}

static void switch_in(gp_gen *g)
{
    ck_assert_int_eq(gp_next(g), GP_ITEM);
}

static void churn_inside(gp_gen *g, void *unused)
{
    (void)unused;
    gp_set_result(g, gp_double(churn(5, switch_out, g)));
}

START_TEST(locals_survive_on_both_sides_of_a_switch)
{
    gp_value inside;
    gp_gen *g = gp_fiber(churn_inside, NULL, 0);
    ck_assert(churn(3, switch_in, g) == churn(3, stay, NULL));
    ck_assert(gp_next(g) == GP_DONE && gp_result(g, &inside));
    ck_assert(inside.real == churn(5, stay, NULL));
    gp_unref(g);
}
END_TEST

static void yield_misalignment(gp_gen *g, void *unused)
{
    (void)unused;
    alignas(16) char local = 0;
    volatile uintptr_t address = (uintptr_t)&local;
    gp_yield(g, gp_int((int64_t)(address % 16)));
}

START_TEST(a_stack_of_any_size_is_aligned)
{
    ASSERT_ALL(gp_fiber_new("odd", __FILE__, yield_misalignment, NULL, 0, 70001), "0, done");
}
END_TEST

START_TEST(a_stack_that_cannot_be_made_is_an_error)
{
    gp_gen *g = gp_fiber_new("vast", __FILE__, yield_misalignment, NULL, 0, SIZE_MAX);
    ASSERT_ALL(g, printed("failed: cannot make a stack for vast: %s", strerror(ENOMEM)));
}
END_TEST

#define SMALL_STACK (100 * GP_KIB)

/* Stops short of whatever lies beyond the guard, so that only the guard can end it. */
static void write_past_the_stack(gp_gen *g, void *unused)
{
    (void)g;
    (void)unused;
    volatile char *top = __builtin_frame_address(0);
    *(top - SMALL_STACK - 64 * GP_KIB) = 1;
}

START_TEST(overflowing_the_stack_hits_a_guard)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(SIGSEGV, SIG_DFL);
    gp_next(gp_fiber_new("overflow", __FILE__, write_past_the_stack, NULL, 0, SMALL_STACK));
}
END_TEST

static void *sum_walks(void *sum)
{
    for (int i = 0; i < 50; i++) {
        gp_gen *g = gp_own(gp_fiber(relay_input, NULL, 0), gp_fiber(walk_to_seven, NULL, 0));
        GP_FOR_EACH(item, g) {
            *(int64_t *)sum += item.integer;
        }
        gp_unref(g);
    }
    return NULL;
}

START_TEST(separate_fibers_run_on_separate_threads)
{
    pthread_t thread;
    int64_t sums[2] = {0};
    ck_assert_int_eq(pthread_create(&thread, NULL, sum_walks, &sums[0]), 0);
    sum_walks(&sums[1]);
    pthread_join(thread, NULL);
    ck_assert(sums[0] == 1050 && sums[1] == 1050);
}
END_TEST

SUITE(fiber, tests)
{
    tcase_add_test(tests, a_yield_may_stand_among_the_arguments_of_a_call);
    tcase_add_test(tests, a_callback_may_yield);
    tcase_add_test(tests, a_callback_that_keeps_yielding_after_a_close_never_suspends);
    tcase_add_test(tests, a_callback_that_keeps_yielding_after_a_throw_never_suspends);
    tcase_add_test(tests, a_stackless_generator_cannot_be_yielded_as_a_fiber);
    tcase_add_test(tests, a_fiber_that_is_not_running_cannot_be_yielded);
    ADD_FOR_EACH_KIND(tests, a_fiber_cannot_be_yielded_by_its_input_or_its_delegate);
    tcase_add_test(tests, a_fiber_passes_on_a_pause_and_can_be_closed_there);
    tcase_add_test(tests, a_recursive_call_may_yield);
    tcase_add_test(tests, locals_survive_on_both_sides_of_a_switch);
    tcase_add_test(tests, a_stack_of_any_size_is_aligned);
    tcase_add_test(tests, a_stack_that_cannot_be_made_is_an_error);
    tcase_add_test_raise_signal(tests, overflowing_the_stack_hits_a_guard, SIGSEGV);
    tcase_add_test(tests, separate_fibers_run_on_separate_threads);
}
