/* Yield-from, with one outer for an inner and with several. */
#include "tests/unit/generator_script.h"

START_TEST(inner_keys_pass_through_and_leave_the_outer_count_alone)
{
    gp_gen *inner = SCRIPT(INNER(_i), YIELD(0), YIELD_KEYED(gp_int(50), 0), YIELD(0));
    ck_assert_str_eq(keys_of(SCRIPT(OUTER(_i), YIELD(0), FROM(inner), YIELD(0))),
                     "0, 0, 50, 51, 1, done");
}
END_TEST

START_TEST(an_array_gives_its_items_and_a_null_result)
{
    const gp_value items[] = {gp_int(1), gp_null(), gp_string("x")};
    ASSERT_ALL(SCRIPT(_i, FROM(gp_from_array(items, GP_COUNT(items))), NOTE_SENT, YIELD(4)),
               "1, null, x, 4, done");
    ASSERT_NOTES("got null");
}
END_TEST

START_TEST(a_half_used_array_is_not_rewound)
{
    const gp_value items[] = {gp_int(1), gp_int(2), gp_int(3)};
    gp_gen *array = gp_from_array(items, GP_COUNT(items));
    ASSERT_NEXT(array, "1");
    ASSERT_ALL(SCRIPT(_i, FROM(array)), "2, 3, done");
}
END_TEST

START_TEST(an_array_ignores_a_send_and_a_throw_abandons_it)
{
    const gp_value items[] = {gp_int(1), gp_int(2), gp_int(3)};
    gp_gen *g = SCRIPT(_i, TRY_FROM(gp_from_array(items, GP_COUNT(items))), YIELD(9));
    ASSERT_NEXT(g, "1");
    ASSERT_SEND(g, gp_int(7), "2");
    ASSERT_THROW(g, "enough", "9");
    ASSERT_NOTES("caught enough");
    ASSERT_ALL(g, "done");
}
END_TEST

START_TEST(items_pass_through_and_the_outer_gets_the_result)
{
    gp_gen *full = SCRIPT(INNER(_i), YIELD(1), YIELD(2), RETURN_VALUE(gp_string("full")));
    gp_gen *empty = SCRIPT(INNER(_i), RETURN_VALUE(gp_string("empty")));
    ASSERT_ALL(
        SCRIPT(OUTER(_i), FROM(full), NOTE_SENT, FROM(empty), NOTE_SENT, YIELD(3), NOTE_SENT),
        "1, 2, 3, done");
    ASSERT_NOTES("got full, got empty, got null");
}
END_TEST

START_TEST(a_half_used_inner_does_not_repeat_its_item)
{
    gp_gen *inner = SCRIPT(INNER(_i), FROM(SCRIPT(OUTER(_i), YIELD(1), YIELD(2))), YIELD(3));
    ASSERT_NEXT(inner, "1");
    ASSERT_ALL(SCRIPT(OUTER(_i), FROM(inner), YIELD(4)), "2, 3, 4, done");
}
END_TEST

START_TEST(an_inner_that_has_returned_gives_just_its_result)
{
    gp_gen *inner = SCRIPT(INNER(_i), YIELD(1), RETURN(2));
    ck_assert_str_eq(rest_of(inner), "1, returned 2");
    ASSERT_ALL(SCRIPT(OUTER(_i), FROM(inner), NOTE_SENT), "done");
    ASSERT_NOTES("got 2");
}
END_TEST

START_TEST(an_inner_that_has_failed_raises_its_error_again)
{
    gp_gen *inner = SCRIPT(INNER(_i), FAIL("old"));
    ASSERT_NEXT(inner, "failed: old");
    ASSERT_ALL(SCRIPT(OUTER(_i), TRY_FROM_SHARED(inner), YIELD(1), FROM(inner), YIELD(2)),
               "1, failed: old");
    ASSERT_NOTES("caught old");
}
END_TEST

#define CIRCULAR "script cannot yield from script, which is running"

START_TEST(yielding_from_itself_is_an_error_that_it_can_catch)
{
    gp_gen *g = SCRIPT(_i, TRY_FROM_SHARED(g), YIELD(1), FROM_SHARED(g));
    ASSERT_ALL(g, "1, failed: " CIRCULAR);
    ASSERT_NOTES("caught " CIRCULAR);
}
END_TEST

START_TEST(yielding_from_its_outer_is_an_error_that_it_can_catch)
{
    gp_gen *outer;
    gp_gen *inner = SCRIPT(INNER(_i), TRY_FROM_SHARED(outer), YIELD(1), FROM_SHARED(outer));
    outer = SCRIPT(OUTER(_i), FROM(inner));
    ASSERT_ALL(outer, "1, failed: " CIRCULAR);
    ASSERT_NOTES("caught " CIRCULAR);
}
END_TEST

START_TEST(a_send_reaches_the_innermost)
{
    gp_gen *inner = SCRIPT(INNER(_i), YIELD(1), NOTE_SENT, YIELD(2), NOTE_SENT, RETURN(3));
    gp_gen *outer = SCRIPT(OUTER(_i), FROM(SCRIPT(OUTER(_i), FROM(inner), NOTE_SENT)), NOTE_SENT);
    ASSERT_NEXT(outer, "1");
    ASSERT_SEND(outer, gp_string("a"), "2");
    ASSERT_SEND(outer, gp_string("b"), "done");
    ASSERT_NOTES("got a, got b, got 3, got null");
    gp_unref(outer);
}
END_TEST

START_TEST(an_error_travels_outwards_until_a_level_catches_it)
{
    gp_gen *inner = SCRIPT(INNER(_i), TRY_YIELD(1), YIELD(2), FINALLY, NOTE("inner"));
    gp_gen *middle = SCRIPT(INNER(_i), FROM(inner), NOTE("went on"), FINALLY, NOTE("middle"));
    gp_gen *outer = SCRIPT(OUTER(_i), TRY_FROM(middle), YIELD(3));
    ASSERT_NEXT(outer, "1");
    ASSERT_THROW(outer, "first", "2");
    ASSERT_THROW(outer, "second", "3");
    ASSERT_NOTES("caught first, inner, middle, caught second");
    ASSERT_ALL(outer, "done");
}
END_TEST

START_TEST(a_pause_passes_through_to_whoever_polls)
{
    gp_gen *g = SCRIPT(_i, FROM(SCRIPT(STACKLESS, PAUSE, YIELD(1))));
    ck_assert_int_eq(gp_poll(g).kind, GP_INVALID);
    ck_assert(gp_pause_of(g) == GP_WOULD_BLOCK && !gp_ended(g));
    ck_assert_int_eq(gp_current(g).kind, GP_NULL);
    ck_assert_str_eq(shown(gp_poll(g)), "1");
    ck_assert_int_eq(gp_poll(g).kind, GP_INVALID);
    ck_assert(gp_pause_of(g) == GP_NOT_PAUSED && gp_ended(g));
    gp_unref(g);
}
END_TEST

/* ---- Sharing ---- */

START_TEST(an_outer_follows_an_inner_that_is_driven_directly)
{
    gp_gen *inner = SCRIPT(INNER(_i), YIELD(1), YIELD(2), YIELD(3), RETURN(4));
    gp_gen *outer = SCRIPT(OUTER(_i), FROM_SHARED(inner), NOTE_SENT, YIELD(5));
    ASSERT_NEXT(outer, "1");
    ASSERT_NEXT(inner, "2");
    ck_assert_str_eq(shown(gp_current(outer)), "2");
    ASSERT_NEXT(outer, "3");
    ASSERT_ALL(inner, "returned 4");
    ASSERT_ALL(outer, "5, done");
    ASSERT_NOTES("got 4");
}
END_TEST

START_TEST(an_inner_that_is_closed_early_fails_its_outer)
{
    gp_gen *inner = SCRIPT(INNER(_i), YIELD(1), YIELD(2));
    gp_gen *outer = SCRIPT(OUTER(_i), FROM(inner), YIELD(3));
    ASSERT_NEXT(outer, "1");
    ASSERT_CLOSE(inner, "done");
    ASSERT_ALL(outer, "failed: script was closed while script was yielding from it");
}
END_TEST

START_TEST(a_throw_lands_in_the_outer_once_the_inner_has_finished)
{
    gp_gen *inner = SCRIPT(INNER(_i), YIELD(1));
    gp_gen *outer = SCRIPT(OUTER(_i), TRY_FROM(inner), YIELD(2));
    ASSERT_NEXT(outer, "1");
    ASSERT_NEXT(inner, "done");
    ASSERT_THROW(outer, "late", "2");
    ASSERT_NOTES("caught late");
    gp_unref(outer);
}
END_TEST

START_TEST(outers_that_alternate_share_out_the_items_and_all_get_the_result)
{
    gp_gen *deepest = SCRIPT(OUTER(_i), YIELD(2), YIELD(3), YIELD(4));
    gp_gen *inner = SCRIPT(INNER(_i), YIELD(1), FROM(deepest), YIELD(5), RETURN(6));
    gp_gen *a = SCRIPT(OUTER(_i), FROM_SHARED(inner), NOTE_SENT, YIELD(10));
    gp_gen *b = SCRIPT(OUTER(_i), FROM(inner), NOTE_SENT, YIELD(20));
    ASSERT_NEXT(a, "1");
    ASSERT_NEXT(b, "2");
    ASSERT_NEXT(a, "3");
    ASSERT_NEXT(b, "4");
    ASSERT_NEXT(a, "5");
    ASSERT_ALL(b, "20, done");
    ASSERT_ALL(a, "10, done");
    ASSERT_NOTES("got 6, got 6");
}
END_TEST

START_TEST(every_outer_gets_the_error_of_a_shared_inner)
{
    gp_gen *inner = SCRIPT(INNER(_i), YIELD(1), YIELD(2), FAIL("shared"));
    gp_gen *a = SCRIPT(OUTER(_i), FROM_SHARED(inner));
    gp_gen *b = SCRIPT(OUTER(_i), FROM(inner));
    ASSERT_NEXT(a, "1");
    ASSERT_NEXT(b, "2");
    ASSERT_ALL(a, "failed: shared");
    ASSERT_NEXT(b, "failed: shared");
    ck_assert_uint_eq(gp_error_trace(gp_error_of(b), NULL, 0), 2);
    gp_unref(b);
}
END_TEST

/* ---- Random sharing, against a model that walks the whole chain every time ---- */

#define NODES 8
#define MOVES 4
#define ROUNDS 300

/* Each move yields a number or, if it is negative, yields from the earlier node ~move. */
typedef struct model_node {
    int moves[MOVES];
    int next;
} model_node;

/* The node's next item, or -1 at its end. */
static int model_next(model_node *nodes, int index)
{
    for (model_node *node = &nodes[index]; node->next < MOVES; node->next++) {
        int move = node->moves[node->next];
        int item = move < 0 ? model_next(nodes, ~move) : move;
        if (item >= 0) {
            node->next += move >= 0;
            return item;
        }
    }
    return -1;
}

static gp_gen *random_node(model_node *nodes, gp_gen **earlier, int index)
{
    instruction steps[MOVES + 1] = {0};
    nodes[index].next = 0;
    for (int i = 0; i < MOVES; i++) {
        bool delegates = index > 0 && random_below(2) == 0;
        int move = delegates ? ~(int)random_below(index) : index * MOVES + i;
        nodes[index].moves[i] = move;
        steps[i] = delegates ? FROM(gp_ref(earlier[~move])) : YIELD(move);
    }
    return new_script(random_below(4) == 0 ? STACKFUL : STACKLESS, steps);
}

static void drive_at_random(model_node *nodes, gp_gen **held)
{
    for (int turn = 0; turn < NODES * MOVES * 2; turn++) {
        int index = (int)random_below(NODES);
        size_t choice = random_below(16);
        if (choice == 0) {
            gp_unref(held[index]);
            held[index] = NULL;
        } else if (choice < 6) {
            gp_current(held[index]);
        } else if (held[index]) {
            int expected = model_next(nodes, index);
            gp_status status = gp_next(held[index]);
            int item = status == GP_ITEM ? (int)gp_current(held[index]).integer : -1;
            EXPECT(status >= GP_DONE && item == expected, "node %d gave %s, not %d", index,
                   answer(held[index], status), expected);
        }
    }
}

START_TEST(any_way_of_sharing_gives_the_items_that_a_plain_walk_would)
{
    for (int round = 0; round < ROUNDS; round++) {
        model_node nodes[NODES];
        gp_gen *held[NODES];
        for (int i = 0; i < NODES; i++) {
            held[i] = random_node(nodes, held, i);
        }
        drive_at_random(nodes, held);
        for (int i = 0; i < NODES; i++) {
            gp_unref(held[i]);
        }
    }
}
END_TEST

SUITE(generator_yield_from, tests)
{
    ADD_FOR_EACH_PAIR(tests, inner_keys_pass_through_and_leave_the_outer_count_alone);
    ADD_FOR_EACH_KIND(tests, an_array_gives_its_items_and_a_null_result);
    ADD_FOR_EACH_KIND(tests, a_half_used_array_is_not_rewound);
    ADD_FOR_EACH_KIND(tests, an_array_ignores_a_send_and_a_throw_abandons_it);
    ADD_FOR_EACH_PAIR(tests, items_pass_through_and_the_outer_gets_the_result);
    ADD_FOR_EACH_PAIR(tests, a_half_used_inner_does_not_repeat_its_item);
    ADD_FOR_EACH_PAIR(tests, an_inner_that_has_returned_gives_just_its_result);
    ADD_FOR_EACH_PAIR(tests, an_inner_that_has_failed_raises_its_error_again);
    ADD_FOR_EACH_KIND(tests, yielding_from_itself_is_an_error_that_it_can_catch);
    ADD_FOR_EACH_PAIR(tests, yielding_from_its_outer_is_an_error_that_it_can_catch);
    ADD_FOR_EACH_PAIR(tests, a_send_reaches_the_innermost);
    ADD_FOR_EACH_PAIR(tests, an_error_travels_outwards_until_a_level_catches_it);
    ADD_FOR_EACH_KIND(tests, a_pause_passes_through_to_whoever_polls);
    ADD_FOR_EACH_PAIR(tests, an_outer_follows_an_inner_that_is_driven_directly);
    ADD_FOR_EACH_PAIR(tests, an_inner_that_is_closed_early_fails_its_outer);
    ADD_FOR_EACH_PAIR(tests, a_throw_lands_in_the_outer_once_the_inner_has_finished);
    ADD_FOR_EACH_PAIR(tests, outers_that_alternate_share_out_the_items_and_all_get_the_result);
    ADD_FOR_EACH_PAIR(tests, every_outer_gets_the_error_of_a_shared_inner);
    tcase_add_test(tests, any_way_of_sharing_gives_the_items_that_a_plain_walk_would);
}
