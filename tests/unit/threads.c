/* Pipelines that share one run's threads, and cancelling one whose threads are busy. */
#include "tests/unit/support.h"

#include <errno.h>
#include <unistd.h>

#define KEYS 200000

static const int thread_counts[] = {1, 2, 3, 8, 16};

/* Large enough to need a feeder. */
static void write_keys(void)
{
    output_of(printed("range 0 %d ! map 'm = n + 1' ! write keys.csv.gz", KEYS));
}

GP_GENERATOR(passing, bool, g, unused)
{
    (void)unused;
    GP_BEGIN(g);
    GP_EACH(g, item, gp_input(g)) {
        GP_YIELD(g, item);
    }
    GP_END(g);
}

/* What follows such a step is planned and bound only once the threads before it are at work. */
static gp_gen *through_a_step(gp_gen *input, const char *rest)
{
    return gp_pipe(gp_own(gp_new(&passing_generator, NULL), input), rest);
}

START_TEST(a_silent_pipe_does_not_starve_the_reading_of_another_input)
{
    write_keys();
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    ck_assert_int_eq(write(ends[1], "n\n7\n", 4), 4);
    gp_gen *live = gp_pipe(gp_read_fd(ends[0], "live"), printed("--threads %d", thread_counts[_i]));
    ck_assert_str_eq(text_from(through_a_step(live, "join keys.csv.gz --on n ! head 1")),
                     "n,m\n7,8\n");
}
END_TEST

START_TEST(a_stage_that_holds_records_can_join_a_run_whose_threads_have_started)
{
    write_keys();
    gp_gen *job = gp_pipeline(
        printed("--threads %d --memory 128M read keys.csv.gz ! select n", thread_counts[_i]));
    job = through_a_step(job, "sort n:desc");
    ck_assert_str_eq(text_from(through_a_step(job, "aggregate 'a = first(n), b = count()'")),
                     printed("a,b\n%d,%d\n", KEYS - 1, KEYS));
}
END_TEST

static bool cancels_halfway(gp_gen *g, const gp_record *record, void *pipeline)
{
    (void)g;
    if (same_bytes(gp_cell(record, "n"), gp_string("100000"))) {
        gp_cancel(*(gp_gen **)pipeline);
    }
    return true;
}

START_TEST(a_cancel_from_a_lane_stops_all_threads_and_leaves_no_output)
{
    write_keys();
    gp_gen *job = gp_pipeline(printed("--threads %d read keys.csv.gz", thread_counts[_i]));
    job = gp_write(gp_filter_with(job, cancels_halfway, &job, GP_PARALLEL), "out.csv.gz");
    ck_assert_int_eq(gp_run(job), GP_ERROR);
    ck_assert_int_eq(gp_error_code(gp_error_of(job)), ECANCELED);
    ck_assert_int_ne(access("out.csv.gz", F_OK), 0);
    gp_unref(job);
}
END_TEST

SUITE(threads, tests)
{
    const int count = GP_COUNT(thread_counts);
    tcase_add_loop_test(tests, a_silent_pipe_does_not_starve_the_reading_of_another_input, 0,
                        count);
    tcase_add_loop_test(tests, a_stage_that_holds_records_can_join_a_run_whose_threads_have_started,
                        0, count);
    tcase_add_loop_test(tests, a_cancel_from_a_lane_stops_all_threads_and_leaves_no_output, 0,
                        count);
}
