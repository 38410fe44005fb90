/* Deep chains, and looking along them. */
#include "tests/unit/generator_script.h"

#define MILLION ((size_t)1000000)

/* Each fiber takes two of the process's mappings, and TSan counts it as a thread. */
#define MANY_FIBERS ((size_t)300)

static size_t entries;
static size_t clean_ups;

struct level {
    size_t below;
    size_t items;
};

/* Yields from `below` more levels, the last of which yields the items and then fails.
 * If that is sent anything, each level returns how deep its chain was. */
GP_GENERATOR(level, struct level, g, f)
{
    entries++;
    GP_BEGIN(g);
    if (f->below > 0) {
        GP_YIELD_FROM(g, GP_NEW(level, f->below - 1, f->items));
        GP_RETURN(g, gp_int(gp_sent(g).integer + 1));
    }
    for (; f->items > 0; f->items--) {
        GP_YIELD(g, gp_int((int64_t)f->items));
        if (gp_sent(g).kind != GP_NULL) {
            GP_RETURN(g, gp_int(1));
        }
    }
    GP_FAIL(g, SCRIPT_ERROR, "bottom");
    GP_FINALLY(g);
    clean_ups++;
    GP_END(g);
}

static void level_fiber(gp_gen *g, void *argument)
{
    const struct level *f = argument;
    if (f->below > 0) {
        const struct level next = {f->below - 1, f->items};
        gp_yield_from(g, gp_fiber(level_fiber, &next, sizeof next));
    } else {
        gp_yield_from(g, GP_NEW(level, 0, f->items));
    }
    gp_set_result(g, gp_int(gp_sent(g).integer + 1));
    clean_ups++;
}

static size_t depth_for(body_kind kind)
{
    return kind == STACKLESS ? MILLION : MANY_FIBERS;
}

/* A chain of depth_for(kind) levels, suspended at the first of its items. */
static gp_gen *deep_chain(body_kind kind, size_t items)
{
    const struct level top = {depth_for(kind) - (kind == STACKLESS ? 1 : 2), items};
    gp_gen *g = kind == STACKLESS ? gp_new(&level_generator, &top)
                                  : gp_fiber(level_fiber, &top, sizeof top);
    clean_ups = 0;
    ck_assert_int_eq(gp_next(g), GP_ITEM);
    ck_assert_uint_eq(gp_trace(g, NULL, 0), depth_for(kind));
    return g;
}

/* If an item so much as walked the million links, this would take hours. */
START_TEST(an_item_enters_one_body_at_any_depth)
{
    gp_gen *g = deep_chain(_i, MILLION + 1);
    entries = 0;
    for (size_t left = MILLION; left > 0; left--) {
        EXPECT(gp_next(g) == GP_ITEM && gp_current(g).integer == (int64_t)left, "at %zu", left);
    }
    ck_assert_uint_eq(entries, MILLION);
    gp_unref(g);
    ck_assert_uint_eq(clean_ups, depth_for(_i));
}
END_TEST

START_TEST(a_deep_chain_returns_through_every_level)
{
    gp_gen *g = deep_chain(_i, 1);
    ASSERT_SEND(g, gp_bool(true), printed("returned %zu", depth_for(_i)));
    ck_assert_uint_eq(clean_ups, depth_for(_i));
    gp_unref(g);
}
END_TEST

START_TEST(a_deep_chain_fails_through_every_level)
{
    gp_gen *g = deep_chain(_i, 1);
    ASSERT_NEXT(g, "failed: bottom");
    ck_assert_uint_eq(clean_ups, depth_for(_i));
    ck_assert_uint_eq(gp_error_trace(gp_error_of(g), NULL, 0), depth_for(_i));
    gp_unref(g);
}
END_TEST

GP_GENERATOR(pass_on, int, g, unused)
{
    (void)unused;
    GP_BEGIN(g);
    GP_YIELD_FROM(g, gp_ref(gp_input(g)));
    GP_RETURN(g, gp_sent(g));
    GP_FINALLY(g);
    clean_ups++;
    GP_END(g);
}

static gp_gen *under_a_million_owners(gp_gen *g)
{
    clean_ups = 0;
    for (size_t i = 0; i < MILLION; i++) {
        g = gp_own(GP_NEW(pass_on, 0), g);
    }
    return g;
}

START_TEST(a_million_owners_run_to_the_end)
{
    ASSERT_ALL(under_a_million_owners(SCRIPT(STACKFUL, YIELD(1), RETURN(2))), "1, returned 2");
    ck_assert_uint_eq(clean_ups, MILLION);
}
END_TEST

START_TEST(a_million_owners_fail)
{
    ASSERT_ALL(under_a_million_owners(SCRIPT(STACKLESS, YIELD(1), FAIL("far"))), "1, failed: far");
    ck_assert_uint_eq(clean_ups, MILLION);
}
END_TEST

START_TEST(a_million_owners_are_closed_halfway)
{
    gp_gen *g = under_a_million_owners(SCRIPT(STACKLESS, YIELD(1), FINALLY, FAIL("far")));
    ASSERT_NEXT(g, "1");
    ASSERT_CLOSE(g, "failed: far");
    ck_assert_uint_eq(clean_ups, MILLION);
    gp_unref(g);
}
END_TEST

START_TEST(a_million_owners_are_freed_unstarted)
{
    gp_gen *first = gp_from_array(NULL, 0);
    defer_note(first, "released");
    gp_unref(under_a_million_owners(first));
    ASSERT_NOTES("released");
    ck_assert_uint_eq(clean_ups, 0);
}
END_TEST

/* ---- Names and lines ---- */

static int yield_line;
static int from_line;

/* Evaluates to the value, and records the line that it is on. */
#define AT(line, value) ((line) = __LINE__, value)

GP_GENERATOR(leaf, int, g, unused)
{
    (void)unused;
    GP_BEGIN(g);
    GP_YIELD(g, AT(yield_line, gp_int(1)));
    GP_END(g);
}

GP_GENERATOR(branch, int, g, unused)
{
    (void)unused;
    GP_BEGIN(g);
    GP_YIELD_FROM(g, AT(from_line, gp_ref(gp_input(g))));
    GP_END(g);
}

static void leaf(gp_gen *g, void *unused)
{
    (void)unused;
    gp_yield(g, AT(yield_line, gp_int(1)));
}

static void branch(gp_gen *g, void *unused)
{
    (void)unused;
    gp_yield_from(g, AT(from_line, gp_ref(gp_input(g))));
}

static gp_gen *branch_and_leaf(int index)
{
    return gp_own(OUTER(index) == STACKLESS ? GP_NEW(branch, 0) : gp_fiber(branch, NULL, 0),
                  INNER(index) == STACKLESS ? GP_NEW(leaf, 0) : gp_fiber(leaf, NULL, 0));
}

static void assert_level(gp_level level, const char *name, int line)
{
    ck_assert_str_eq(level.name, name);
    ck_assert_str_eq(level.file, __FILE__);
    ck_assert_int_eq(level.line, line);
}

START_TEST(an_error_lists_each_level_that_it_left)
{
    gp_level levels[2];
    gp_gen *g = branch_and_leaf(_i);
    ASSERT_NEXT(g, "1");
    ASSERT_THROW(g, "traced", "failed: traced");
    ck_assert_uint_eq(gp_error_trace(gp_error_of(g), levels, GP_COUNT(levels)), 2);
    assert_level(levels[0], "branch", from_line);
    assert_level(levels[1], "leaf", yield_line);
    gp_unref(g);
}
END_TEST

START_TEST(state_name_line_and_delegate_can_be_read_at_any_time)
{
    gp_level levels[2] = {0};
    gp_gen *g = branch_and_leaf(_i);
    ck_assert(gp_state_of(g) == GP_CREATED && !gp_delegate_of(g));
    assert_level(gp_level_of(g), "branch", 0);

    ASSERT_NEXT(g, "1");
    ck_assert(gp_state_of(g) == GP_SUSPENDED && gp_delegate_of(g) == gp_input(g));
    ck_assert_uint_eq(gp_trace(g, levels, 1), 2);
    ck_assert_ptr_null(levels[1].name);
    gp_trace(g, levels, GP_COUNT(levels));
    assert_level(levels[0], "branch", from_line);
    assert_level(levels[1], "leaf", yield_line);

    ASSERT_NEXT(g, "done");
    ck_assert(gp_state_of(g) == GP_RETURNED && !gp_delegate_of(g));
    assert_level(gp_level_of(g), "branch", OUTER(_i) == STACKLESS ? from_line + 1 : from_line);
    gp_unref(g);
}
END_TEST

SUITE(generator_depth, tests)
{
    ADD_FOR_EACH_KIND(tests, an_item_enters_one_body_at_any_depth);
    ADD_FOR_EACH_KIND(tests, a_deep_chain_returns_through_every_level);
    ADD_FOR_EACH_KIND(tests, a_deep_chain_fails_through_every_level);
    tcase_add_test(tests, a_million_owners_run_to_the_end);
    tcase_add_test(tests, a_million_owners_fail);
    tcase_add_test(tests, a_million_owners_are_closed_halfway);
    tcase_add_test(tests, a_million_owners_are_freed_unstarted);
    ADD_FOR_EACH_PAIR(tests, an_error_lists_each_level_that_it_left);
    ADD_FOR_EACH_PAIR(tests, state_name_line_and_delegate_can_be_read_at_any_time);
}
