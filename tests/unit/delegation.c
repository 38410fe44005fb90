/* Who yields from whom while the main job runs. */
#include "lib/io/blocks.h"
#include "lib/pipeline/run.h"
#include "tests/unit/support.h"

#define MOST_LEVELS 16
#define MAIN_JOB                                                                                   \
    "filter 'country == \"DE\" and price > 100' ! map 'total = qty * price' ! select "             \
    "id,city,total"

/* The names in g's chain of delegation, such as "outer > inner". */
static const char *chain_of(gp_gen *g)
{
    gp_level levels[MOST_LEVELS];
    size_t depth = gp_trace(g, levels, MOST_LEVELS);
    ck_assert(depth > 0 && depth <= MOST_LEVELS);
    const char *chain = levels[0].name;
    for (size_t i = 1; i < depth; i++) {
        g = gp_delegate_of(g);
        ck_assert_str_eq(gp_level_of(g).name, levels[i].name);
        chain = printed("%s > %s", chain, levels[i].name);
    }
    ck_assert_ptr_null(gp_delegate_of(g));
    return chain;
}

/* The first generator with that name that the pipeline's last stage pulls from, however far up. */
static gp_gen *upstream(gp_gen *pipeline, const char *name)
{
    gp_gen *g = gp_delegate_of(pipeline);
    while (g && strcmp(gp_level_of(g).name, name) != 0) {
        g = gp_input(g);
    }
    ck_assert_msg(g, "there is no %s in the pipeline", name);
    return g;
}

/* The chunks of the input that the parser has reached. */
static gp_gen *chunks_of(gp_gen *pipeline)
{
    return gp_instance_of(upstream(pipeline, "parse"))->blocks->reached->chunks;
}

/* Long enough for the first record to come while most of the file is unread. */
static gp_gen *started(const char *text)
{
    gp_buffer orders = {0};
    append(&orders, gp_string("id,city,country,qty,price\n1,Ulm,DE,2,150.25\n2,Kiel,DE,3,101\n"));
    while (orders.length < 4 * GP_BLOCK_SIZE) {
        append(&orders, gp_string("3,Lyon,FR,1,9.99\n"));
    }
    write_file("orders.csv.gz", gzipped(bytes_of(&orders)));
    gp_buffer_free(&orders);
    gp_gen *pipeline = gp_pipeline(text);
    ck_assert_str_eq(chain_of(pipeline), "pipeline");
    ck_assert_int_eq(gp_next(pipeline), GP_ITEM);
    return pipeline;
}

static const char *total_of(gp_gen *g)
{
    return text_of(gp_cell(gp_current(g).record, "total"));
}

START_TEST(on_one_thread_the_parser_and_the_decompressor_delegate)
{
    gp_gen *pipeline = started("--threads 1 read orders.csv.gz ! " MAIN_JOB);
    ck_assert_str_eq(total_of(pipeline), "300.50");
    ck_assert_str_eq(chain_of(pipeline), "pipeline > select");
    ck_assert_str_eq(chain_of(upstream(pipeline, "parse")),
                     "parse > section > block_records > csv_records > fitting_rows");
    ck_assert_str_eq(chain_of(chunks_of(pipeline)), "decompressed > decode");
    gp_unref(pipeline);
}
END_TEST

START_TEST(a_record_goes_from_the_scanner_to_the_caller_through_no_body)
{
    gp_gen *pipeline = started("--threads 1 read orders.csv.gz ! skip 1");
    ck_assert_str_eq(
        chain_of(pipeline),
        "pipeline > skip > parse > section > block_records > csv_records > fitting_rows");
    const gp_record *record = gp_current(pipeline).record;
    ck_assert_str_eq(text_of(gp_cell(record, "city")), "Kiel");
    for (gp_gen *g = pipeline; g; g = gp_delegate_of(g)) {
        ck_assert_ptr_eq(gp_current(g).record, record);
    }
    gp_unref(pipeline);
}
END_TEST

START_TEST(on_two_threads_the_section_delegates_to_a_lane)
{
    gp_gen *pipeline = started("--threads 2 read orders.csv.gz ! " MAIN_JOB " ! skip 1");
    ck_assert_str_eq(total_of(pipeline), "303");
    ck_assert_str_eq(chain_of(pipeline), "pipeline > skip > unpacking");
    ck_assert_str_eq(chain_of(upstream(pipeline, "section")), "section > lane_output");
    ck_assert_int_eq(gp_next(pipeline), GP_DONE);
    ck_assert_str_eq(chain_of(pipeline), "pipeline");
    gp_unref(pipeline);
}
END_TEST

SUITE(delegation, tests)
{
    tcase_add_test(tests, on_one_thread_the_parser_and_the_decompressor_delegate);
    tcase_add_test(tests, a_record_goes_from_the_scanner_to_the_caller_through_no_body);
    tcase_add_test(tests, on_two_threads_the_section_delegates_to_a_lane);
}
