/* The examples of functions give what the help says. New functions are covered unasked. */
#include "stages/groups/measures.h"
#include "tests/unit/support.h"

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
    tcase_add_test(tests, function_examples_give_their_results);
}
