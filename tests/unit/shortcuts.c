/* Each shortcut of the evaluator and of search, against a way to say the same that takes none. */
#include "tests/unit/support.h"

#define ROWS 400

/* Columns a and b of short texts, some with quotes; and x and y of numbers or nothing. */
static void write_rows(void)
{
    static const char *const pieces[] = {"a", "a", "b", "b", "A", "é", "É", ",", "\"\"", " "};
    gp_buffer text = {0};
    append(&text, gp_string("a,b,x,y\n"));
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < 2; column++) {
            append(&text, gp_string("\""));
            for (size_t count = random_below(8); count > 0; count--) {
                append(&text, gp_string(RANDOM_ITEM(pieces)));
            }
            append(&text, gp_string("\","));
        }
        const char *x = printed("%zu.%zu", random_below(4), random_below(1000000000000000));
        const char *const ys[] = {"", "1", "2.0", "n/a", "-123456789012345678901.5"};
        append(&text, gp_string(printed("%s,%s\n", x, RANDOM_ITEM(ys))));
    }
    write_file("rows.csv", bytes_of(&text));
    gp_buffer_free(&text);
}

static void expect_alike(const char *quick, const char *general)
{
    const char *first = output_of(printed("read rows.csv ! %s ! format jsonl", quick));
    const char *second = output_of(printed("read rows.csv ! %s ! format jsonl", general));
    EXPECT(strcmp(first, second) == 0, "%s differs from %s", quick, general);
}

static void expect_same_values(const char *quick, const char *general)
{
    expect_alike(printed("map 'r = try(%s)'", quick), printed("map 'r = try(%s)'", general));
}

START_TEST(a_look_at_the_whole_row_rules_out_no_match)
{
    static const char *const patterns[] = {
        "ab",   "aba?",   "abé*",  "ab+a", "^ab",     "ab$",       "ab|é",    "aa{0}b", "a,b",
        "a\"b", "a\"\"b", "ab+?a", "éé",   "abb\\E?", "aba(?#c)*", "ab(b|a)", "ab\\b",
    };
    static const char *const flags[] = {"", "--ignore-case", "--invert"};
    write_rows();
    for (size_t p = 0; p < GP_COUNT(patterns); p++) {
        for (size_t f = 0; f < GP_COUNT(flags); f++) {
            expect_alike(printed("search '%s' %s", patterns[p], flags[f]),
                         printed("search '(?:%s)' %s", patterns[p], flags[f]));
        }
    }
}
END_TEST

START_TEST(a_plain_replacement_goes_where_pcre2_puts_it)
{
    static const char *const patterns[] = {"a",       "[aé]+", "b*",   "^a",     "a$",
                                           "(?<=a)b", "a\\Kb", "a\\K", "ab|\\b", "."};
    write_rows();
    for (size_t p = 0; p < GP_COUNT(patterns); p++) {
        expect_same_values(printed("sub(a, \"%s\", \"<>\")", patterns[p]),
                           printed("replace(sub(a, \"%s\", \"$$\"), \"$\", \"<>\")", patterns[p]));
    }
}
END_TEST

START_TEST(one_piece_is_the_element_of_the_whole_split)
{
    static const char *const separators[] = {"\"a\"", "\"ab\"", "\"é\"", "b"};
    write_rows();
    for (size_t s = 0; s < GP_COUNT(separators); s++) {
        for (int index = 0; index < 4; index++) {
            expect_same_values(printed("split(a, %s)[%d]", separators[s], index),
                               printed("json(split(a, %s))[%d]", separators[s], index));
        }
    }
}
END_TEST

/* `??` hands on a value as a cell would hold it. */
START_TEST(numbers_passed_on_or_read_once_are_the_same_numbers)
{
    static const char *const rows[][2] = {
        {"x * x + y * y", "((x ?? 0) * (x ?? 0) ?? 0) + ((y ?? null) * (y ?? null) ?? null)"},
        {"sqrt(x * x)", "sqrt(x * x ?? 0)"},
        {"num(x * x)", "x * x"},
        {"abs(-(x * x))", "x * x"},
        {"round(x * x, 25)", "round(x * x ?? 0, 25)"},
        {"from_epoch(x * x)", "from_epoch(x * x ?? 0)"},
        {"x * x / 3 > x", "(x * x ?? 0) / 3 > x"},
        {"y in (1, \"n/a\", 2)", "(y ?? null) in (1, \"n/a\", 2)"},
        {"try(y + 1) ?? y - 1", "y + 1"},
    };
    write_rows();
    for (size_t i = 0; i < GP_COUNT(rows); i++) {
        expect_same_values(rows[i][0], rows[i][1]);
    }
    expect_alike("map 'r = X + 1, x = 5, r = X + r'", "map 'r = x + 6, x = 5'");
}
END_TEST

SUITE(shortcuts, tests)
{
    tcase_add_test(tests, a_look_at_the_whole_row_rules_out_no_match);
    tcase_add_test(tests, a_plain_replacement_goes_where_pcre2_puts_it);
    tcase_add_test(tests, one_piece_is_the_element_of_the_whole_split);
    tcase_add_test(tests, numbers_passed_on_or_read_once_are_the_same_numbers);
}
