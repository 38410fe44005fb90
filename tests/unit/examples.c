/* The examples that the help shows are true. New stages and functions are covered unasked. */
#include "lib/expr/function.h"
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

static void check_function(const gp_function *function)
{
    ck_assert_msg(function->result, "the example of %s has no result", function->name);
    ck_assert_msg(strstr(function->example, printed("%s(", function->name)),
                  "%s is not in its example", function->name);
    const char *value = value_of(function->example, "n\n1\n");
    ck_assert_msg(strcmp(value, function->result) == 0, "%s gives %s, not %s", function->example,
                  value, function->result);
}

START_TEST(function_examples_give_their_results)
{
    size_t checked = 0;
    for (const gp_family *const *family = gp_function_families; *family; family++) {
        for (size_t i = 0; i < (*family)->count; i++) {
            const gp_function *function = &(*family)->functions[i];
            if (function->example) { /* those that need a record have none */
                check_function(function);
                checked++;
            }
        }
    }
    ck_assert_uint_gt(checked, 0);
}
END_TEST

SUITE(examples, tests)
{
    tcase_add_loop_test(tests, a_stage_example_runs, 0, (int)count_stages());
    tcase_add_test(tests, function_examples_give_their_results);
}
