/* The examples that the help shows are true. New stages and functions are covered unasked. */
#include "stages/groups/measures.h"
#include "tests/unit/support.h"

#include <glob.h>

static size_t count_stages(void)
{
    size_t count = 0;
    while (gp_builtin_stage(count)) {
        count++;
    }
    return count;
}

static size_t count_files(void)
{
    glob_t found;
    ck_assert_int_eq(glob("*", 0, NULL, &found), 0);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

START_TEST(a_stage_example_runs)
{
    const gp_stage *stage = gp_builtin_stage(_i);
    ck_assert_msg(stage->summary && stage->example, "%s has no help", stage->name);
    ck_assert_msg(strstr(stage->example, stage->name), "%s is not in its example", stage->name);
    write_sample_orders();
    size_t samples = count_files();
    const char *output = output_of(stage->example);
    ck_assert_msg(*output != '\0' || count_files() > samples, "%s made nothing", stage->example);
}
END_TEST

static void check_family(const gp_family *family, const char *stage)
{
    write_file("numbers.csv", gp_string("n\n1\n2\n3\n4\n"));
    ck_assert_uint_gt(family->count, 0);
    for (const gp_function *each = family->functions; each < family->functions + family->count;
         each++) {
        ck_assert_msg(each->example && each->result, "%s has no example", each->name);
        ck_assert_msg(strstr(each->example, printed("%s(", each->name)), "%s is not in its example",
                      each->name);
        const char *words[] = {stage, printed("x = %s", each->example)};
        gp_gen *input = each->example_reads ? gp_read("numbers.csv") : gp_pipeline("range 0 1");
        gp_gen *chain = gp_pipe_argv(input, GP_COUNT(words), words);
        const char *value = text_from(gp_pipe(chain, "tail 1 ! select x ! format lines"));
        ck_assert_msg(strcmp(value, printed("%s\n", each->result)) == 0, "%s gives %s, not %s",
                      each->example, value, each->result);
    }
}

START_TEST(function_examples_give_their_results)
{
    for (const gp_family *const *family = gp_function_families; *family; family++) {
        check_family(*family, "map");
    }
    check_family(&gp_aggregate_functions, "aggregate");
    check_family(&gp_window_functions, "window");
}
END_TEST

SUITE(examples, tests)
{
    tcase_add_loop_test(tests, a_stage_example_runs, 0, (int)count_stages());
    tcase_add_test(tests, function_examples_give_their_results);
}
