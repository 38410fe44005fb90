/* The tools for any generator. */
#include "tests/unit/generator_script.h"

static gp_gen *one_to_three(body_kind kind)
{
    return SCRIPT(kind, YIELD(1), YIELD(2), YIELD(3), RETURN(4));
}

static gp_gen *one_then_failure(body_kind kind)
{
    return SCRIPT(kind, YIELD(1), FAIL("broken"));
}

/* Yields "a", "b" and "c" from one place, as text or as the cell of a record that it frees. */
static void letters(gp_gen *g, void *as_records)
{
    const gp_schema *schema = gp_schema_new((const char *[]){"letter"}, 1);
    gp_record *record = gp_record_new(schema);
    gp_schema_unref(schema);
    for (char letter[] = "a"; letter[0] <= 'c'; letter[0]++) {
        gp_record_set_at(record, 0, gp_string(letter));
        gp_yield(g, *(bool *)as_records ? gp_record_value(record) : gp_string(letter));
    }
    gp_set_result(g, *(bool *)as_records ? gp_record_value(record) : gp_null());
    gp_record_set_at(record, 0, gp_string("gone"));
    gp_record_free(record);
}

static gp_gen *new_letters(bool as_records)
{
    return gp_fiber(letters, &as_records, sizeof as_records);
}

static const char *letter_in(gp_value value)
{
    return text_of(value.kind == GP_RECORD ? gp_cell(value.record, "letter") : value);
}

static const char *letter_returned_by(gp_gen *g)
{
    gp_value result;
    while (gp_next(g) == GP_ITEM) {
    }
    ck_assert(gp_result(g, &result));
    const char *letter = letter_in(result);
    gp_unref(g);
    return letter;
}

START_TEST(a_record_that_is_returned_outlives_the_body_that_made_it)
{
    ck_assert_str_eq(letter_returned_by(new_letters(true)), "c");
    ck_assert_str_eq(letter_returned_by(gp_chain(gp_from_array(NULL, 0), new_letters(true))), "c");
}
END_TEST

START_TEST(an_array_yields_its_items_with_their_places_as_keys)
{
    const gp_value items[] = {gp_string("x"), gp_null(), gp_int(7)};
    ASSERT_ALL(gp_from_array(items, GP_COUNT(items)), "x, null, 7, done");
    ck_assert_str_eq(keys_of(gp_from_array(items, GP_COUNT(items))), "0, 1, 2, done");
    ASSERT_ALL(gp_from_array(NULL, 0), "done");
}
END_TEST

START_TEST(collecting_copies_text_and_records_and_appends_whatever_the_keys)
{
    gp_array array = {0};
    for (int i = 0; i < 20; i++) {
        gp_gen *g = gp_chain(new_letters(false), new_letters(true));
        ck_assert_int_eq(gp_collect(g, &array), GP_DONE);
        gp_unref(g);
    }
    ck_assert_uint_eq(array.count, 120);
    for (size_t i = 0; i < array.count; i++) {
        ck_assert_str_eq(letter_in(array.items[i]), printed("%c", "abc"[i % 3]));
    }
    gp_array_free(&array);
    ck_assert(!array.items && array.count == 0 && array.capacity == 0);
}
END_TEST

START_TEST(collecting_keeps_what_came_before_a_failure)
{
    gp_gen *const sources[] = {one_then_failure(_i),
                               SCRIPT(_i, YIELD(1), YIELD_VALUE(gp_invalid()), YIELD(2))};
    for (size_t i = 0; i < GP_COUNT(sources); i++) {
        gp_array array = {0};
        ck_assert_int_eq(gp_collect(sources[i], &array), GP_ERROR);
        ck_assert(array.count == 1 && array.items[0].integer == 1);
        gp_array_free(&array);
    }
    ASSERT_ALL(sources[0], "failed: broken");
    ASSERT_ALL(sources[1], "failed: script yielded an invalid value");
}
END_TEST

START_TEST(a_chain_yields_from_each_and_returns_the_last_result)
{
    ASSERT_ALL(gp_chain(one_to_three(OUTER(_i)), SCRIPT(INNER(_i), YIELD(5), RETURN(6))),
               "1, 2, 3, 5, returned 6");
}
END_TEST

START_TEST(a_chain_passes_on_sends_and_throws)
{
    gp_gen *g = gp_chain(SCRIPT(_i, YIELD(1), NOTE_SENT), SCRIPT(_i, TRY_YIELD(2), YIELD(3)));
    ASSERT_NEXT(g, "1");
    ASSERT_SEND(g, gp_int(7), "2");
    ASSERT_THROW(g, "this", "3");
    ASSERT_NOTES("got 7, caught this");
    gp_unref(g);
}
END_TEST

START_TEST(a_chain_never_starts_the_second_after_a_failure)
{
    ASSERT_ALL(gp_chain(one_then_failure(_i), SCRIPT(_i, NOTE("started"))), "1, failed: broken");
    ASSERT_NOTES("");
}
END_TEST

START_TEST(a_zip_pairs_keys_with_items_until_either_ends)
{
    ck_assert_str_eq(keys_of(gp_zip(new_letters(false), one_to_three(_i))), "a, b, c, done");
    ASSERT_ALL(gp_zip(new_letters(false), one_to_three(_i)), "1, 2, 3, done");
    ASSERT_ALL(gp_zip(SCRIPT(_i, YIELD(0)), one_to_three(_i)), "1, done");
    ASSERT_ALL(gp_zip(new_letters(true), SCRIPT(_i, YIELD(9))), "9, done");
}
END_TEST

START_TEST(a_zip_of_one_generator_with_itself_pairs_neighbours)
{
    gp_gen *both = new_letters(_i == 1);
    gp_gen *g = gp_zip(both, gp_ref(both));
    ck_assert_int_eq(gp_next(g), GP_ITEM);
    ck_assert_str_eq(letter_in(gp_key(g)), "a");
    ck_assert_str_eq(letter_in(gp_current(g)), "b");
    ASSERT_ALL(g, "done");
}
END_TEST

START_TEST(a_zip_fails_with_either_side)
{
    ASSERT_ALL(gp_zip(one_then_failure(_i), one_to_three(_i)), "1, failed: broken");
    ASSERT_ALL(gp_zip(one_to_three(_i), one_then_failure(_i)), "1, failed: broken");
}
END_TEST

START_TEST(take_pulls_no_more_than_it_needs_and_then_closes_its_input)
{
    gp_gen *g = gp_take(SCRIPT(_i, YIELD(1), NOTE("pulled"), FINALLY, NOTE("closed")), 1);
    ck_assert_str_eq(rest_of(g), "1, done");
    ASSERT_NOTES("closed");
    gp_unref(g);
    ASSERT_ALL(gp_take(SCRIPT(_i, NOTE("started")), 0), "done");
    ASSERT_NOTES("");
    ASSERT_ALL(gp_take(one_to_three(_i), UINT64_MAX), "1, 2, 3, done");
}
END_TEST

/* Each of these callbacks fails at the item that its context points to, if any. */
static bool accepts(gp_gen *g, gp_value item, const void *bad)
{
    return !bad || item.integer != *(const int *)bad || gp_fail(g, SCRIPT_ERROR, "bad item");
}

static bool is_small(gp_gen *g, gp_value item, void *bad)
{
    accepts(g, item, bad);
    return item.integer < 3;
}

static gp_gen *as_many_times(gp_gen *g, gp_value item, void *bad)
{
    if (!accepts(g, item, bad)) {
        return NULL;
    }
    return gp_take(SCRIPT(STACKFUL, YIELD_VALUE(item), YIELD_VALUE(item), YIELD_VALUE(item)),
                   (uint64_t)item.integer);
}

static gp_value add(gp_gen *g, gp_value so_far, gp_value item, void *bad)
{
    accepts(g, item, bad);
    return gp_int(so_far.integer + item.integer);
}

START_TEST(take_while_stops_at_the_first_item_that_fails_the_test)
{
    gp_gen *input = SCRIPT(_i, YIELD(1), YIELD(2), YIELD(3), NOTE("pulled"), YIELD(1));
    ASSERT_ALL(gp_take_while(input, is_small, NULL), "1, 2, done");
    ASSERT_NOTES("");
}
END_TEST

START_TEST(take_and_take_while_keep_the_keys)
{
    gp_gen *g = gp_take_while(gp_zip(new_letters(false), one_to_three(_i)), is_small, NULL);
    ck_assert_str_eq(keys_of(gp_take(g, 5)), "a, b, done");
}
END_TEST

START_TEST(flat_map_yields_from_what_each_item_expands_to)
{
    ASSERT_ALL(gp_flat_map(SCRIPT(_i, YIELD(2), YIELD(0), YIELD(1)), as_many_times, NULL),
               "2, 2, 1, done");
}
END_TEST

static gp_gen *note_when_done(gp_gen *g, gp_value item, void *unused)
{
    (void)g;
    (void)unused;
    return SCRIPT(STACKLESS, YIELD_VALUE(item), FINALLY, NOTE(item.text));
}

START_TEST(an_expansion_may_borrow_its_item_until_it_has_cleaned_up)
{
    gp_gen *g = gp_flat_map(new_letters(false), note_when_done, NULL);
    ASSERT_NEXT(g, "a");
    ASSERT_NEXT(g, "b");
    gp_unref(g);
    ASSERT_NOTES("a, b");
}
END_TEST

START_TEST(reduce_yields_and_returns_one_value)
{
    ASSERT_ALL(gp_reduce(one_to_three(_i), gp_int(10), add, NULL), "16, returned 16");
    char start[] = "none";
    gp_gen *g = gp_reduce(gp_from_array(NULL, 0), gp_string(start), add, NULL);
    start[0] = 'g';
    ASSERT_ALL(g, "none, returned none");
}
END_TEST

static gp_value keep_first(gp_gen *g, gp_value so_far, gp_value item, void *unused)
{
    (void)g;
    (void)unused;
    return so_far.kind == GP_NULL ? item : so_far;
}

START_TEST(a_fold_may_return_either_of_its_arguments)
{
    gp_gen *g = gp_reduce(new_letters(_i == 1), gp_null(), keep_first, NULL);
    ck_assert_str_eq(letter_returned_by(g), "a");
}
END_TEST

START_TEST(a_callback_can_fail_its_tool)
{
    int bad = 2;
    ASSERT_ALL(gp_take_while(one_to_three(_i), is_small, &bad), "1, failed: bad item");
    ASSERT_ALL(gp_flat_map(one_to_three(_i), as_many_times, &bad), "1, failed: bad item");
    ASSERT_ALL(gp_reduce(one_to_three(_i), gp_int(0), add, &bad), "failed: bad item");
    bad = 3;
    ASSERT_ALL(gp_take_while(one_to_three(_i), is_small, &bad), "1, 2, failed: bad item");
}
END_TEST

static gp_gen *through_every_tool(gp_gen *g)
{
    g = gp_zip(one_to_three(STACKLESS), gp_chain(gp_from_array(NULL, 0), g));
    g = gp_flat_map(gp_take_while(gp_take(g, 9), is_small, NULL), as_many_times, NULL);
    return gp_reduce(g, gp_int(0), add, NULL);
}

START_TEST(a_failure_passes_through_every_tool)
{
    gp_array array = {0};
    ASSERT_ALL(through_every_tool(one_then_failure(_i)), "failed: broken");
    ASSERT_ALL(through_every_tool(NULL), "failed: out of memory");
    ASSERT_ALL(gp_chain(NULL, one_to_three(_i)), "failed: out of memory");
    ASSERT_ALL(gp_zip(NULL, one_to_three(_i)), "failed: out of memory");
    ck_assert_int_eq(gp_collect(NULL, &array), GP_ERROR);
}
END_TEST

START_TEST(a_pause_passes_through_every_tool)
{
    gp_gen *g = through_every_tool(SCRIPT(STACKLESS, YIELD(1), PAUSE, YIELD(2)));
    ck_assert(gp_poll(g).kind == GP_INVALID && gp_pause_of(g) == GP_WOULD_BLOCK);
    ASSERT_ALL(g, "5, returned 5");
}
END_TEST

START_TEST(a_close_passes_through_every_tool)
{
    gp_gen *g = through_every_tool(SCRIPT(STACKLESS, PAUSE, FINALLY, NOTE("closed")));
    gp_poll(g);
    ASSERT_CLOSE(g, "done");
    ASSERT_NOTES("closed");
    gp_unref(g);
}
END_TEST

SUITE(tools, tests)
{
    tcase_add_test(tests, a_record_that_is_returned_outlives_the_body_that_made_it);
    tcase_add_test(tests, an_array_yields_its_items_with_their_places_as_keys);
    tcase_add_test(tests, collecting_copies_text_and_records_and_appends_whatever_the_keys);
    ADD_FOR_EACH_KIND(tests, collecting_keeps_what_came_before_a_failure);
    ADD_FOR_EACH_PAIR(tests, a_chain_yields_from_each_and_returns_the_last_result);
    ADD_FOR_EACH_KIND(tests, a_chain_passes_on_sends_and_throws);
    ADD_FOR_EACH_KIND(tests, a_chain_never_starts_the_second_after_a_failure);
    ADD_FOR_EACH_KIND(tests, a_zip_pairs_keys_with_items_until_either_ends);
    tcase_add_loop_test(tests, a_zip_of_one_generator_with_itself_pairs_neighbours, 0, 2);
    ADD_FOR_EACH_KIND(tests, a_zip_fails_with_either_side);
    ADD_FOR_EACH_KIND(tests, take_pulls_no_more_than_it_needs_and_then_closes_its_input);
    ADD_FOR_EACH_KIND(tests, take_while_stops_at_the_first_item_that_fails_the_test);
    ADD_FOR_EACH_KIND(tests, take_and_take_while_keep_the_keys);
    ADD_FOR_EACH_KIND(tests, flat_map_yields_from_what_each_item_expands_to);
    tcase_add_test(tests, an_expansion_may_borrow_its_item_until_it_has_cleaned_up);
    ADD_FOR_EACH_KIND(tests, reduce_yields_and_returns_one_value);
    tcase_add_loop_test(tests, a_fold_may_return_either_of_its_arguments, 0, 2);
    ADD_FOR_EACH_KIND(tests, a_callback_can_fail_its_tool);
    ADD_FOR_EACH_KIND(tests, a_failure_passes_through_every_tool);
    tcase_add_test(tests, a_pause_passes_through_every_tool);
    tcase_add_test(tests, a_close_passes_through_every_tool);
}
