/* Pipelines composed in C: from functions, from text, and around the user's own generators. */
#include "tests/unit/support.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define PARTS "item,qty,price\nnut,2,0.10\nbolt,5,1.25\nwasher,1,0.05\n"

static gp_gen *parts(void)
{
    return gp_read_memory(PARTS, strlen(PARTS), "parts.csv");
}

static void write_many(const char *path, int count)
{
    gp_gen *job = gp_write(gp_map(gp_range(0, count), "half = n // 2"), path);
    ck_assert_int_eq(gp_run(job), GP_DONE);
    gp_unref(job);
}

START_TEST(functions_text_and_argv_mix)
{
    const char *argv[] = {"rename", "item=part", "!", "skip", "1"};
    gp_gen *job = gp_filter(gp_parse(gp_decompress(parts()), "csv --delimiter ,"), "qty > 0");
    job = gp_pipe(gp_map(job, "total = qty * price"),
                  "drop qty  # a comment\n ! select 'item, total'");
    job = gp_head(gp_pipe_argv(job, 5, argv), 1);
    ck_assert_str_eq(text_from(gp_format(job, "csv --delimiter ';'")), "part;total\nbolt;6.25\n");
    ck_assert_str_eq(text_from(gp_count(
                         gp_skip(gp_drop(gp_rename(gp_select(parts(), "1-2"), "qty=n"), "n"), 1))),
                     "count\n2\n");
}
END_TEST

START_TEST(building_runs_nothing_and_one_check_covers_the_chain)
{
    gp_gen *job = gp_write(gp_filter(gp_read("missing.csv"), "a >"), "out.csv");
    ck_assert_int_eq(gp_state_of(job), GP_CREATED);
    ck_assert_int_eq(gp_run(job), GP_ERROR);
    ck_assert_int_eq(gp_error_code(gp_error_of(job)), GP_EUSAGE);
    ck_assert_int_ne(access("out.csv", F_OK), 0);
    gp_unref(job);
    ck_assert_str_eq(text_from(gp_count(gp_filter(NULL, "true"))), "error: out of memory");
    ck_assert_str_eq(text_from(gp_count(gp_pipe(parts(), "filter 'open"))),
                     "error: a quote is never closed, at: 'open");
}
END_TEST

START_TEST(a_value_is_never_taken_for_an_option)
{
    write_file("--odd name", gp_string(PARTS));
    ck_assert_str_eq(text_from(gp_count(gp_read("--odd name"))), "count\n3\n");
}
END_TEST

START_TEST(every_source_gives_the_same_records)
{
    write_file("parts.gz", gzipped(gp_string(PARTS)));
    int descriptor = open("parts.gz", O_RDONLY);
    FILE *file = fopen("parts.gz", "rb");
    const gp_value chunks[] = {gp_bytes(PARTS, 20), gp_string(""), gp_string(&PARTS[20])};
    ck_assert_str_eq(text_from(gp_read("parts.gz")), PARTS);
    ck_assert_str_eq(text_from(gp_read_fd(descriptor, "descriptor")), PARTS);
    ck_assert_str_eq(text_from(gp_read_file(file, "file")), PARTS);
    ck_assert_str_eq(text_from(gp_parse(gp_from_array(chunks, 3), NULL)), PARTS);
    ck_assert_str_eq(
        text_from(gp_count(gp_read_paths((const char *[]){"parts.gz", "parts.gz"}, 2))),
        "count\n6\n");
    ck_assert_int_eq(close(descriptor), 0);
    ck_assert_int_eq(fclose(file), 0);
}
END_TEST

START_TEST(every_sink_gets_the_same_bytes)
{
    int descriptor = open("descriptor.csv", O_WRONLY | O_CREAT, 0600);
    FILE *file = fopen("file.csv", "wb");
    gp_gen *jobs[] = {gp_write(parts(), "path.csv"), gp_write_fd(parts(), descriptor),
                      gp_write_file(parts(), file)};
    const char *paths[] = {"path.csv", "descriptor.csv", "file.csv"};
    for (size_t i = 0; i < GP_COUNT(jobs); i++) {
        ck_assert_int_eq(gp_run(jobs[i]), GP_DONE);
        ck_assert_str_eq(text_of(read_file(paths[i])), PARTS);
        gp_unref(jobs[i]);
    }
    ck_assert_int_eq(close(descriptor), 0);
    ck_assert_int_eq(fclose(file), 0);
}
END_TEST

START_TEST(cells_come_by_name_or_position_as_text_integer_or_double)
{
    gp_gen *job = parts();
    int64_t pieces = 0;
    int64_t cents = 0;
    double price = 0;
    GP_FOR_EACH_RECORD(record, job) {
        int64_t number;
        ck_assert(gp_value_int(gp_cell(record, "QTY"), &number));
        pieces += number;
        ck_assert(gp_value_scaled(gp_cell_at(record, 2), 2, &number));
        cents += number;
        ck_assert(gp_value_double(gp_cell(record, "price"), &price));
        ck_assert(!gp_value_int(gp_cell(record, "price"), &number));
        ck_assert_int_eq(gp_cell(record, "weight").kind, GP_INVALID);
        ck_assert_int_eq(gp_cell_at(record, 3).kind, GP_INVALID);
    }
    ck_assert_ptr_null(gp_error_of(job));
    ck_assert_int_eq(pieces, 8);
    ck_assert_int_eq(cents, 140);
    ck_assert_double_eq(price, 0.05);
    ck_assert_str_eq(text_of(gp_schema_name(gp_schema_of(job), 1)), "qty");
    gp_unref(job);
}
END_TEST

START_TEST(a_copy_outlives_its_pipeline_and_can_be_changed)
{
    gp_gen *job = parts();
    gp_record *copy = gp_record_copy(gp_next_record(job));
    gp_unref(job);
    ck_assert_str_eq(gp_record_file(copy), "parts.csv");
    ck_assert_uint_eq(gp_record_line(copy), 2);
    ck_assert(gp_record_set(copy, "item", gp_string("wing, nut")));
    ck_assert(gp_record_set(copy, "alias", gp_cell(copy, "item")));
    ck_assert(gp_record_set_at(copy, 1, gp_decimal(250, 2)));
    ck_assert(!gp_record_set(copy, "item", gp_string("\xFF")));
    ck_assert(!gp_record_set(copy, "item", gp_pointer(copy)));
    gp_value item = gp_record_value(copy);
    ck_assert_str_eq(text_from(gp_from_array(&item, 1)),
                     "item,qty,price,alias\n\"wing, nut\",2.50,0.10,\"wing, nut\"\n");
    gp_record_free(copy);
}
END_TEST

GP_GENERATOR(every_other, bool, g, skipping)
{
    GP_BEGIN(g);
    GP_EACH(g, item, gp_input(g)) {
        *skipping = !*skipping;
        if (*skipping) {
            GP_YIELD(g, item);
        }
    }
    GP_END(g);
}

static void every_other_fiber(gp_gen *g, void *unused)
{
    (void)unused;
    while (gp_pull(g, gp_input(g)) && gp_yield(g, gp_current(gp_input(g))) &&
           gp_pull(g, gp_input(g))) {
    }
}

static gp_gen *every_other(gp_gen *input, bool stackful)
{
    return gp_own(stackful ? gp_fiber(every_other_fiber, NULL, 0)
                           : gp_new(&every_other_generator, NULL),
                  input);
}

START_TEST(a_generator_is_a_step_and_errors_keep_their_place)
{
    ck_assert_str_eq(text_from(gp_select(every_other(parts(), _i), "item")), "item\nnut\nwasher\n");
    const char *failure = text_from(gp_map(every_other(gp_skip(parts(), 1), _i), "x = item + 1"));
    ck_assert_ptr_nonnull(strstr(failure, "parts.csv:3: map: item is \"bolt\""));
    ck_assert_ptr_nonnull(
        strstr(text_from(gp_count(every_other(gp_read("missing.csv"), _i))), "missing.csv"));
}
END_TEST

START_TEST(a_live_pipe_stays_prompt_through_a_step)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    ck_assert_int_eq(write(ends[1], "a,b\n1,2\n", 8), 8);
    gp_gen *text = gp_format(every_other(gp_read_fd(ends[0], "live"), _i), "csv --no-header");
    ck_assert_str_eq(text_of(gp_next_item(text)), "1,2\n");
    gp_unref(text);
}
END_TEST

struct calls {
    pthread_t caller;
    int count;
};

static bool is_odd_in_order(gp_gen *g, const gp_record *record, void *context)
{
    struct calls *calls = context;
    int64_t n = -1;
    gp_value_int(gp_cell(record, "n"), &n);
    if (n != calls->count++ || !pthread_equal(calls->caller, pthread_self())) {
        return gp_fail(g, EINVAL, "called out of turn");
    }
    return n % 2 == 1;
}

START_TEST(a_serial_callback_runs_here_in_order_and_on_demand)
{
    write_many("many.csv", 200000);
    struct calls calls = {pthread_self(), 0};
    gp_gen *job = gp_filter_with(gp_pipeline("--threads 4 read many.csv"), is_odd_in_order, &calls,
                                 GP_SERIAL);
    ck_assert_str_eq(text_from(gp_count(gp_head(job, 70000))), "count\n70000\n");
    ck_assert_int_eq(calls.count, 140000);
}
END_TEST

static gp_value label(gp_gen *g, const gp_record *record, void *context)
{
    (void)context;
    int64_t n = 0;
    gp_value_int(gp_cell(record, "n"), &n);
    if (n % 50000 == 49999) {
        gp_reject(g, record, "%d is unlucky", (int)n);
        return gp_invalid();
    }
    return gp_textf(g, "no. %d", (int)n);
}

START_TEST(a_parallel_callback_gives_what_an_expression_does)
{
    write_many("many.csv", 200000);
    gp_gen *skipping = gp_pipeline("--threads 4 --on-error skip read many.csv");
    const char *expected =
        output_of("read many.csv ! filter 'n % 50000 != 49999' ! map 'half = concat(\"no. \", n)'");
    ck_assert(
        strcmp(text_from(gp_map_with(skipping, "half", label, NULL, GP_PARALLEL)), expected) == 0);
    gp_gen *failing =
        gp_map_with(gp_pipeline("--threads 4 read many.csv"), "label", label, NULL, GP_PARALLEL);
    ck_assert_str_eq(text_from(failing), "error: many.csv:50001: map: 49999 is unlucky");
}
END_TEST

static bool rejects_bolts(gp_gen *g, const gp_record *record, void *context)
{
    (void)context;
    return gp_cell(record, "item").text[0] != 'b' || gp_reject(g, record, "no bolts");
}

START_TEST(a_record_that_a_test_rejects_is_dropped)
{
    gp_gen *job =
        gp_filter_with(gp_pipe(parts(), "--on-error skip"), rejects_bolts, NULL, GP_SERIAL);
    ck_assert_str_eq(text_from(gp_select(job, "item")), "item\nnut\nwasher\n");
    ck_assert_ptr_nonnull(strstr(text_from(gp_read(NULL)), "cannot open"));
}
END_TEST

static void *count_evens(void *count)
{
    gp_gen *job = gp_pipeline("--threads 2 read many.csv ! filter 'n == 2 * half' ! count");
    GP_FOR_EACH_RECORD(record, job) {
        gp_value_int(gp_cell_at(record, 0), count);
    }
    gp_unref(job);
    return NULL;
}

START_TEST(separate_pipelines_run_on_separate_threads)
{
    write_many("many.csv", 200000);
    pthread_t threads[4];
    int64_t counts[GP_COUNT(threads)] = {0};
    for (size_t i = 0; i < GP_COUNT(threads); i++) {
        ck_assert_int_eq(pthread_create(&threads[i], NULL, count_evens, &counts[i]), 0);
    }
    for (size_t i = 0; i < GP_COUNT(threads); i++) {
        pthread_join(threads[i], NULL);
        ck_assert_int_eq(counts[i], 100000);
    }
}
END_TEST

static void *cancel(void *pipeline)
{
    usleep(20000);
    gp_cancel(pipeline);
    return NULL;
}

START_TEST(cancelling_wakes_a_blocked_read)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    ck_assert_int_eq(write(ends[1], "a,b\n1,2\n", 8), 8);
    gp_gen *job = gp_write(gp_pipe(gp_read_fd(ends[0], "live"), _i ? "--threads 2" : "--threads 1"),
                           "out.csv");
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, cancel, job), 0);
    ck_assert_int_eq(gp_run(job), GP_ERROR);
    pthread_join(thread, NULL);
    ck_assert_int_eq(gp_error_code(gp_error_of(job)), ECANCELED);
    ck_assert_int_ne(access("out.csv", F_OK), 0);
    gp_unref(job);
}
END_TEST

START_TEST(an_item_of_the_wrong_kind_is_an_error)
{
    const gp_value numbers[] = {gp_int(1)};
    ck_assert_ptr_nonnull(
        strstr(text_from(gp_count(gp_from_array(numbers, 1))), "other than a record"));
    gp_gen *text = gp_format(parts(), "csv");
    ck_assert_ptr_null(gp_next_record(text));
    ck_assert_int_eq(gp_error_code(gp_error_of(text)), GP_EMISUSE);
    gp_unref(text);
}
END_TEST

SUITE(compose, tests)
{
    tcase_add_test(tests, functions_text_and_argv_mix);
    tcase_add_test(tests, building_runs_nothing_and_one_check_covers_the_chain);
    tcase_add_test(tests, a_value_is_never_taken_for_an_option);
    tcase_add_test(tests, every_source_gives_the_same_records);
    tcase_add_test(tests, every_sink_gets_the_same_bytes);
    tcase_add_test(tests, cells_come_by_name_or_position_as_text_integer_or_double);
    tcase_add_test(tests, a_copy_outlives_its_pipeline_and_can_be_changed);
    tcase_add_loop_test(tests, a_generator_is_a_step_and_errors_keep_their_place, 0, 2);
    tcase_add_loop_test(tests, a_live_pipe_stays_prompt_through_a_step, 0, 2);
    tcase_add_test(tests, a_serial_callback_runs_here_in_order_and_on_demand);
    tcase_add_test(tests, a_parallel_callback_gives_what_an_expression_does);
    tcase_add_test(tests, a_record_that_a_test_rejects_is_dropped);
    tcase_add_test(tests, separate_pipelines_run_on_separate_threads);
    tcase_add_loop_test(tests, cancelling_wakes_a_blocked_read, 0, 2);
    tcase_add_test(tests, an_item_of_the_wrong_kind_is_an_error);
}
