/* How far a pipeline pulls its user's generators and stages: no further than it must, and no less.
 */
#include "tests/unit/support.h"

#include <errno.h>

static int pulls;

GP_GENERATOR(endless_lines, char, g, unused)
{
    (void)unused;
    GP_BEGIN(g);
    for (;;) {
        pulls++;
        GP_YIELD(g, gp_string("a,b\n"));
    }
    GP_END(g);
}

START_TEST(bytes_are_pulled_only_as_they_are_needed)
{
    gp_gen *first = gp_head(gp_new(&endless_lines_generator, NULL), 1);
    ck_assert_int_eq(gp_next(first), GP_ITEM);
    ck_assert_int_eq(gp_next(first), GP_DONE);
    ck_assert_int_eq(pulls, 2);
    gp_unref(first);
}
END_TEST

START_TEST(one_huge_chunk_needs_no_huge_budget)
{
    gp_buffer text = {0};
    while (text.length < 20 * GP_MIB) {
        append(&text, gp_string("0123456789abcdef,0123456789abcd\n"));
    }
    gp_value chunk = bytes_of(&text);
    gp_gen *counted = gp_pipe(gp_from_array(&chunk, 1), "--memory 16M parse ! count");
    const gp_record *record = gp_next_record(counted);
    ck_assert_msg(record, "%s", gp_error_message(gp_error_of(counted)));
    ck_assert_int_eq(gp_cell_at(record, 0).integer, 20 * GP_MIB / 32 - 1);
    gp_unref(counted);
    gp_buffer_free(&text);
}
END_TEST

struct canceller {
    gp_record *record;
    gp_gen **pipeline;
};

GP_GENERATOR(canceller, struct canceller, g, f)
{
    GP_BEGIN(g);
    for (;;) {
        if (++pulls == 10) {
            gp_cancel(*f->pipeline);
        }
        GP_YIELD(g, gp_record_value(f->record));
    }
    GP_END(g);
}

START_TEST(cancelling_stops_an_endless_source_of_records)
{
    const gp_schema *schema = gp_schema_new((const char *[]){"a"}, 1);
    gp_record *record = gp_record_new(schema);
    gp_gen *pipeline = NULL;
    pipeline = gp_count(GP_NEW(canceller, .record = record, .pipeline = &pipeline));
    ck_assert_int_eq(gp_next(pipeline), GP_ERROR);
    ck_assert_int_eq(gp_error_code(gp_error_of(pipeline)), ECANCELED);
    ck_assert_int_eq(pulls, 10);
    gp_unref(pipeline);
    gp_record_free(record);
    gp_schema_unref(schema);
}
END_TEST

GP_GENERATOR(watch, char, g, unused)
{
    (void)unused;
    GP_BEGIN(g);
    while (gp_pull(g, gp_input(g))) {
        pulls++;
        GP_YIELD(g, gp_current(gp_input(g)));
    }
    GP_END(g);
}

static gp_gen *watched(gp_stage *stage, unsigned traits)
{
    *stage = (gp_stage){
        .size = sizeof *stage, .name = "watch", .traits = traits, .generator = &watch_generator};
    write_file("in.csv", gp_string("n\n1\n2\n3\n4\n5\n"));
    return gp_register(gp_pipeline("--threads 2 read in.csv ! watch"), stage);
}

START_TEST(a_parallel_stage_that_swallows_pauses_is_refused)
{
    gp_stage stage;
    gp_gen *counted = gp_count(watched(&stage, GP_STAGE_PARALLEL));
    ck_assert_int_eq(gp_next(counted), GP_ERROR);
    ck_assert_ptr_nonnull(strstr(gp_error_message(gp_error_of(counted)), "GP_EACH"));
    gp_unref(counted);
}
END_TEST

START_TEST(a_stage_is_drained_past_a_generator_that_stops_early)
{
    gp_stage stage;
    gp_gen *counted = gp_count(gp_take(watched(&stage, GP_STAGE_DRAINED | GP_STAGE_PARALLEL), 2));
    ck_assert_int_eq(gp_cell_at(gp_next_record(counted), 0).integer, 2);
    ck_assert_int_eq(gp_next(counted), GP_DONE);
    ck_assert_int_eq(pulls, 5);
    gp_unref(counted);
}
END_TEST

SUITE(demand, tests)
{
    tcase_add_test(tests, bytes_are_pulled_only_as_they_are_needed);
    tcase_add_test(tests, one_huge_chunk_needs_no_huge_budget);
    tcase_add_test(tests, cancelling_stops_an_endless_source_of_records);
    tcase_add_test(tests, a_parallel_stage_that_swallows_pauses_is_refused);
    tcase_add_test(tests, a_stage_is_drained_past_a_generator_that_stops_early);
}
