/* Running out of memory is an error like any other. The program is linked with --wrap, so that
 * these stand in for the allocator wherever the library calls it. */
#include "tests/unit/support.h"

#include <errno.h>
#include <stdlib.h>

/* Counts down to the allocation that fails. Below zero, none does. */
static atomic_long until_failure = -1;
static bool keeps_failing;
static atomic_bool has_failed;

static bool fails(void)
{
    if (until_failure < 0 && !(keeps_failing && has_failed)) {
        return false;
    }
    if (until_failure >= 0 && atomic_fetch_sub(&until_failure, 1) > 0) {
        return false;
    }
    has_failed = true;
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *old, size_t size);

void *__wrap_malloc(size_t size)
{
    return fails() ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return fails() ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size)
{
    return fails() ? NULL : __real_realloc(old, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static gp_gen *main_job(void)
{
    return gp_pipeline("--threads 2 read orders.csv.gz ! filter 'country =~ \"DE\" and price > 1' "
                       "! map 'total = qty * price' ! rename id=n ! select n,city,total ! skip 1");
}

static void pass_on(gp_gen *g, void *unused)
{
    (void)unused;
    gp_yield_from(g, gp_ref(gp_input(g)));
}

static gp_value shout(gp_gen *g, const gp_record *record, void *context)
{
    (void)context;
    gp_value city = gp_cell(record, "city");
    return gp_textf(g, "%.*s!", (int)city.length, city.text);
}

static gp_gen *mixed_job(void)
{
    gp_gen *job = gp_chain(gp_pipeline("--threads 1 read orders.csv"), gp_read("orders.csv.gz"));
    job = gp_take(gp_own(gp_fiber(pass_on, NULL, 0), job), 100);
    return gp_map_with(job, "city", shout, NULL, GP_SERIAL);
}

static gp_gen *(*const jobs[])(void) = {main_job, mixed_job};

/* Returns the output, which the caller frees, or NULL if the job failed as it may. */
static char *run(gp_gen *(*make)(void), long failing)
{
    char *data;
    size_t size;
    has_failed = false;
    until_failure = failing;
    gp_gen *job = gp_write_memory(make(), &data, &size);
    gp_status status = gp_run(job);
    until_failure = -1;
    bool was_failing = keeps_failing;
    keeps_failing = false;
    EXPECT(status == GP_DONE || (has_failed && gp_error_code(gp_error_of(job)) == ENOMEM),
           "allocation %ld: %s", failing, gp_error_message(gp_error_of(job)));
    gp_unref(job);
    keeps_failing = was_failing;
    return data;
}

START_TEST(each_allocation_may_fail)
{
    write_sample_orders();
    char *expected = run(jobs[_i / 2], -1);
    keeps_failing = _i % 2 == 1;
    long failing = 0;
    do {
        char *output = run(jobs[_i / 2], failing++);
        EXPECT(!output || strcmp(output, expected) == 0, "allocation %ld changed the output",
               failing);
        free(output);
    } while (has_failed);
    keeps_failing = false;
    ck_assert_int_gt(failing, 50);
    free(expected);
}
END_TEST

SUITE(no_memory, tests)
{
    tcase_add_loop_test(tests, each_allocation_may_fail, 0, 2 * GP_COUNT(jobs));
}
