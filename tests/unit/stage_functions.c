/* Each stage's C function passes its arguments on, whether the records are CSV or JSON. */
#include "tests/unit/support.h"

#define SALES "shop,item,qty\nb,nut,2\na,bolt,5\nb,bolt,\nb,nut,9\n"

#define SALES_AS_JSON                                                                              \
    "{\"shop\":\"b\",\"item\":\"nut\",\"qty\":2}\n"                                                \
    "{\"shop\":\"a\",\"item\":\"bolt\",\"qty\":5}\n"                                               \
    "{\"shop\":\"b\",\"item\":\"bolt\",\"qty\":null}\n"                                            \
    "{\"shop\":\"b\",\"item\":\"nut\",\"qty\":9}\n"

static gp_gen *from_text(const char *text)
{
    return gp_read_memory(text, strlen(text), NULL);
}

static gp_gen *sales(int as_json)
{
    return from_text(as_json ? SALES_AS_JSON : SALES);
}

static const char *csv_from(gp_gen *records)
{
    return text_from(gp_format(records, "csv"));
}

START_TEST(record_by_record)
{
    ck_assert_str_eq(csv_from(gp_search(sales(_i), "^B", "--in item --ignore-case")),
                     "shop,item,qty\na,bolt,5\nb,bolt,\n");
    ck_assert_str_eq(csv_from(gp_map_each(gp_head(sales(_i), 1), "shop,item", "upper(_)")),
                     "shop,item,qty\nB,NUT,2\n");
    ck_assert_str_eq(csv_from(gp_rename_each(gp_head(sales(_i), 1), "upper(_)")),
                     "SHOP,ITEM,QTY\nb,nut,2\n");
    ck_assert_str_eq(csv_from(gp_unpivot(gp_head(sales(_i), 1), "item,qty", "--names what,is")),
                     "shop,what,is\nb,item,nut\nb,qty,2\n");
    ck_assert_str_eq(csv_from(gp_select(gp_fill_down(sales(_i), "qty"), "qty")),
                     "qty\n2\n5\n5\n9\n");
    ck_assert_str_eq(csv_from(gp_explode(gp_head(sales(_i), 1), "item", "--on u")),
                     "shop,item,qty\nb,n,2\nb,t,2\n");
}
END_TEST

START_TEST(flattening)
{
    ck_assert_str_eq(text_from(gp_flatten(from_text("{\"a\":{\"b\":1}}\n"))), "{\"a.b\":1}\n");
}
END_TEST

START_TEST(grouping)
{
    ck_assert_str_eq(csv_from(gp_aggregate(sales(_i), "n = count(), m = median(qty)", "--by shop")),
                     "shop,n,m\nb,3,5.5\na,1,5\n");
    ck_assert_str_eq(csv_from(gp_aggregate(sales(_i), "all = sum(qty)", NULL)), "all\n16\n");
    ck_assert_str_eq(csv_from(gp_freq(sales(_i), "shop,item")),
                     "shop,item,count\nb,nut,2\na,bolt,1\nb,bolt,1\n");
    ck_assert_str_eq(csv_from(gp_pivot(sales(_i), "item", "sum(qty)", "--by shop")),
                     "shop,nut,bolt\nb,11,\na,,5\n");
    ck_assert_str_eq(csv_from(gp_select(gp_window(sales(_i), "s = sum(qty)", "--by shop"), "s")),
                     "s\n2\n5\n2\n11\n");
    ck_assert_str_eq(csv_from(gp_uniq(sales(_i), "shop")), "shop,item,qty\nb,nut,2\na,bolt,5\n");
    ck_assert_str_eq(csv_from(gp_uniq(gp_drop(sales(_i), "qty"), NULL)),
                     "shop,item\nb,nut\na,bolt\nb,bolt\n");
}
END_TEST

START_TEST(describing)
{
    ck_assert_str_eq(csv_from(gp_list_columns(sales(_i))),
                     "position,name\n1,shop\n2,item\n3,qty\n");
    ck_assert_str_eq(csv_from(gp_drop(gp_stats(sales(_i), "qty"), "mean,stddev")),
                     "column,type,count,nulls,min,max\nqty,int,3,1,2,9\n");
    ck_assert_str_eq(csv_from(gp_select(gp_stats(sales(_i), NULL), "type")),
                     "type\ntext\ntext\nint\n");
}
END_TEST

START_TEST(ordering)
{
    ck_assert_str_eq(csv_from(gp_sort(sales(_i), "shop,qty:desc")),
                     "shop,item,qty\na,bolt,5\nb,nut,9\nb,nut,2\nb,bolt,\n");
    ck_assert_str_eq(csv_from(gp_top(sales(_i), 1, "qty", "--by shop")),
                     "shop,item,qty\nb,nut,9\na,bolt,5\n");
    ck_assert_str_eq(csv_from(gp_tail(sales(_i), 1)), "shop,item,qty\nb,nut,9\n");
    ck_assert_str_eq(csv_from(gp_sample_records(sales(_i), 4, NULL)), SALES);
    ck_assert_str_eq(csv_from(gp_sample_records(gp_range(0, 1000), 3, "--seed 1")),
                     output_of("range 0 1000 ! sample 3 --seed 1"));
}
END_TEST

START_TEST(with_files)
{
    write_file("the shops.csv", gp_string("id,city\na,Ulm\n"));
    ck_assert_str_eq(csv_from(gp_join(sales(_i), "the shops.csv", "--on shop --right-on id")),
                     "shop,item,qty,city\na,bolt,5,Ulm\n");

    ck_assert_str_eq(csv_from(gp_count(gp_tee(sales(_i), "copy.csv"))), "count\n4\n");
    ck_assert_str_eq(read_file("copy.csv").text, SALES);

    gp_gen *job = gp_split(sales(_i), "shops/{}.csv", "--by shop");
    ck_assert_int_eq(gp_run(job), GP_DONE);
    gp_unref(job);
    ck_assert_str_eq(read_file("shops/a.csv").text, "shop,item,qty\na,bolt,5\n");
    ck_assert_str_eq(read_file("shops/b.csv").text, "shop,item,qty\nb,nut,2\nb,bolt,\nb,nut,9\n");
}
END_TEST

START_TEST(a_missing_argument_is_a_wrong_command)
{
    gp_gen *jobs[] = {
        gp_aggregate(sales(0), NULL, NULL),
        gp_pivot(sales(0), NULL, "count()", NULL),
        gp_pivot(sales(0), "item", NULL, NULL),
        gp_join(sales(0), NULL, "--on shop"),
        gp_top(sales(0), 1, NULL, NULL),
        gp_top(sales(0), -1, "qty", NULL),
        gp_sort(sales(0), NULL),
        gp_split(sales(0), NULL, "--every 1"),
    };
    for (size_t i = 0; i < GP_COUNT(jobs); i++) {
        ck_assert_int_eq(gp_run(jobs[i]), GP_ERROR);
        ck_assert_int_eq(gp_error_code(gp_error_of(jobs[i])), GP_EUSAGE);
        gp_unref(jobs[i]);
    }
}
END_TEST

START_TEST(pipelines_joined_by_a_generator_share_the_budget)
{
    gp_gen *job = gp_pipeline("--memory 32M --threads 1 range 0 20000");
    job = gp_sort(gp_map(job, "pad = pad_left('', 1000)"), "n:desc");
    job = gp_sort(gp_take(job, 20000), "n");
    ck_assert_str_eq(csv_from(gp_select(gp_head(job, 2), "n")), "n\n0\n1\n");
}
END_TEST

START_TEST(plotting)
{
    ck_assert_str_eq(text_from(gp_plot(gp_head(sales(_i), 2), "bar", "item", "qty", "--width 20")),
                     "nut   2 │████▍\nbolt  5 │███████████\n");
    ck_assert_str_eq(text_from(gp_plot(sales(_i), "hist", "qty", NULL, "--width 20 --bins 2")),
                     "[0, 5)   1 │████\n[5, 10)  2 │████████\n"
                     "not shown: 1 record with an empty cell\n");
}
END_TEST

static void check_cost(gp_gen *job, size_t index, const char *stage, int64_t in, int64_t out)
{
    gp_cost cost;
    ck_assert(gp_cost_of(job, index, &cost));
    ck_assert_str_eq(cost.stage, stage);
    ck_assert_int_eq(cost.records_in, in);
    ck_assert_int_eq(cost.records_out, out);
}

START_TEST(costs_cover_pipelines_joined_by_a_generator)
{
    gp_gen *job = gp_count(gp_take(gp_filter(gp_range(0, 100), "n % 2 == 1"), 5));
    gp_watch_costs(job);
    while (gp_next(job) == GP_ITEM) {
    }
    check_cost(job, 0, "range", -1, 10);
    check_cost(job, 1, "filter", 10, 5);
    check_cost(job, 2, "count", 5, 1);
    ck_assert(!gp_cost_of(job, 3, &(gp_cost){0}));
    gp_unref(job);
}
END_TEST

SUITE(stage_functions, tests)
{
    tcase_add_loop_test(tests, plotting, 0, 2);
    tcase_add_test(tests, costs_cover_pipelines_joined_by_a_generator);
    tcase_add_test(tests, pipelines_joined_by_a_generator_share_the_budget);
    tcase_add_loop_test(tests, record_by_record, 0, 2);
    tcase_add_test(tests, flattening);
    tcase_add_loop_test(tests, grouping, 0, 2);
    tcase_add_loop_test(tests, describing, 0, 2);
    tcase_add_loop_test(tests, ordering, 0, 2);
    tcase_add_loop_test(tests, with_files, 0, 2);
    tcase_add_test(tests, a_missing_argument_is_a_wrong_command);
}
