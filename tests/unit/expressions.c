/* What expressions give for one record, and how they fail. */
#include "tests/unit/support.h"

static const char record[] =
    "two,ten,price,word,none,blank,local,day,later,moment,slashed,unit price,flag,id\n"
    "2,010,1.10,pear,,\"\",\"7,25\",2024-01-31,01.02.2024,2024-01-31T23:30:00-02:00,01/02/2024,"
    "4,TRUE,12345678901234567890\n";

/* An expression, and what it prints or a part of its error. Null prints as nothing. */
typedef const char *const row[2];

static void expect_values(const row *rows, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *value = value_of(rows[i][0], record);
        ck_assert_msg(strcmp(value, rows[i][1]) == 0, "%s gives \"%s\", not \"%s\"", rows[i][0],
                      value, rows[i][1]);
    }
}

/* A record error has the record's place, and a wrong expression has none. */
static void expect_errors(const row *rows, size_t count, const char *start)
{
    for (size_t i = 0; i < count; i++) {
        const char *value = value_of(rows[i][0], record);
        ck_assert_msg(strstr(value, start) == value && strstr(value, rows[i][1]),
                      "%s gives \"%s\", not \"%s...%s\"", rows[i][0], value, start, rows[i][1]);
    }
}

START_TEST(operators_bind_in_their_order)
{
    static row rows[] = {
        {"1 + two * 3", "7"},
        {"(1 + two) * 3", "9"},
        {"ten - 3 - two", "5"},
        {"100 / ten / two", "5"},
        {"-7 // two", "-4"},
        {"-ten % 3", "2"},
        {"- -two", "2"},
        {"none ?? 1 + 1", "2"},
        {"two ?? 5 > 3", "false"},
        {"not two > 5", "true"},
        {"true or true and false", "true"},
        {"!false && false || false", "false"},
    };
    expect_values(rows, GP_COUNT(rows));
}
END_TEST

START_TEST(names_and_literals)
{
    static row rows[] = {
        {"`unit price` * 2", "8"},
        {"col(\"unit price\")", "4"},
        {"WORD", "pear"},
        {"ten", "010"},
        {"'say \"hi\"'", "say \"hi\""},
        {"\"a\\\"b\\tc\"", "a\"b\tc"},
        {"'\\d'", "\\d"},
        {"1.5e2 + .5", "150.5"},
        {"concat(file(), ':', line(), ':', row())", "record.csv:2:1"},
    };
    expect_values(rows, GP_COUNT(rows));
}
END_TEST

START_TEST(the_operation_decides_the_type_of_a_cell)
{
    static row rows[] = {
        {"ten + 0", "10"},
        {"price * 3", "3.30"},
        {"price / 2", "0.55"},
        {"id + 1", "12345678901234567891"},
        {"id == 12345678901234567891", "false"},
        {"ten == 10", "true"},
        {"ten == '10'", "false"},
        {"ten > two", "true"},
        {"text(ten) > two", "false"},
        {"3 > two", "true"},
        {"two <= 2 and two >= 2 and two != 3", "true"},
        {"word < 'plum'", "true"},
        {"'plum' < word", "false"},
        {"word == 'peer'", "false"},
        {"word == two", "false"},
        {"flag and true", "true"},
        {"ten in (1, 10)", "true"},
        {"word in ('fig', 'plum')", "false"},
        {"word =~ '^p.a'", "true"},
        {"word !~ '\\d'", "true"},
        {"'é' =~ '^.$'", "true"},
    };
    expect_values(rows, GP_COUNT(rows));
}
END_TEST

START_TEST(dates_compare_as_days_or_instants)
{
    static row rows[] = {
        {"later > '2024-01-31'", "true"},
        {"'2024-02-01' == later", "true"},
        {"day < later", "true"},
        {"moment == '2024-01-31'", "true"},
        {"moment == '2024-02-01T01:30:00Z'", "true"},
        {"moment > later", "true"},
        {"none < '2024-01-31'", ""},
    };
    expect_values(rows, GP_COUNT(rows));
}
END_TEST

START_TEST(null_spreads_except_as_text)
{
    static row rows[] = {
        {"none + 1", ""},
        {"-blank", ""},
        {"none > 1", ""},
        {"none < two", ""},
        {"not none > 1", ""},
        {"round(none)", ""},
        {"none == null and blank == null and two != null", "true"},
        {"none != 'ok'", "true"},
        {"none == ''", "true"},
        {"true or null", "true"},
        {"null or false", ""},
        {"null and false", "false"},
        {"true and null", ""},
        {"none ?? blank ?? word", "pear"},
        {"if(none > 1, 'yes', 'no')", "no"},
        {"concat('<', none, '>')", "<>"},
    };
    expect_values(rows, GP_COUNT(rows));
}
END_TEST

START_TEST(only_what_is_needed_is_evaluated)
{
    static row rows[] = {
        {"is_number(word) and word > 1", "false"},  {"two == 2 or word > 1", "true"},
        {"if(two == 2, 'safe', word + 1)", "safe"}, {"two ?? word + 1", "2"},
        {"try(word + 1) ?? 'none'", "none"},
    };
    expect_values(rows, GP_COUNT(rows));
}
END_TEST

START_TEST(a_bad_value_is_a_record_error_that_names_the_fix)
{
    static row rows[] = {
        {"word + 1", "word is \"pear\", not a number (to read it as empty: parse --null pear)"},
        {"1 < word", "word is \"pear\", not a number"},
        {"two < word", "word is \"pear\", not a number"},
        {"none + word", "not a number"},
        {"local * 2", "--decimal-comma"},
        {"local < word", "text(x)"},
        {"slashed < '2024-03-01'", "date(x, \"%d/%m/%Y\")"},
        {"slashed < word", "cannot be put in order as text"},
        {"word > '2024-03-01'", "not a date"},
        {"word or true", "not true or false"},
        {"1 / (two - 2)", "divides by zero"},
        {"id * id", "more than 38 digits"},
        {"round(price, price)", "not a whole number"},
    };
    expect_errors(rows, GP_COUNT(rows), "error: record.csv:2: map: ");
}
END_TEST

START_TEST(a_wrong_expression_fails_before_any_record)
{
    static row rows[] = {
        {"two +", "at the end of"},
        {"(two", ")"},
        {"two two", "at: two"},
        {"'open", "never closed"},
        {"two = 2", "=="},
        {"wrod", "word"},
        {"if(false, wrod, 1)", "no column \"wrod\""},
        {"rond(two)", "round"},
        {"abs()", "too few arguments"},
        {"abs(1, 2)", "too many arguments"},
        {"word + 's'", "concat"},
        {"1 and true", "not true or false"},
        {"word =~ '('", "parenthesis"},
        {"day < '2024-02-30'", "not a date"},
        {"$missing", "--arg"},
    };
    expect_errors(rows, GP_COUNT(rows), "error: map: ");
}
END_TEST

static const char *repeated(const char *text, size_t count)
{
    gp_buffer buffer = {0};
    for (size_t i = 0; i < count; i++) {
        append(&buffer, gp_string(text));
    }
    const char *result = text_of(bytes_of(&buffer));
    gp_buffer_free(&buffer);
    return result;
}

/* What goes before a value, what goes after it, and the limit that too many of them meet. */
static const char *const wrappers[][3] = {
    {"(", ")", "200"},    {"abs(", ")", "200"},     {"- ", "", "200"},
    {"", " + 0", "1000"}, {"none ?? ", "", "1000"},
};

START_TEST(deep_nesting_is_refused_and_never_overflows_the_stack)
{
    const char *before = wrappers[_i][0];
    const char *after = wrappers[_i][1];
    const size_t few = 100;
    const size_t many = 100000;
    const char *shallow = printed("%stwo%s", repeated(before, few), repeated(after, few));
    const char *deep = printed("%stwo%s", repeated(before, many), repeated(after, many));
    ck_assert_str_eq(value_of(shallow, record), "2");
    const char *refusal = value_of(deep, record);
    ck_assert_msg(strstr(refusal, wrappers[_i][2]), "it gives %.200s", refusal);
}
END_TEST

SUITE(expressions, tests)
{
    tcase_add_test(tests, operators_bind_in_their_order);
    tcase_add_test(tests, names_and_literals);
    tcase_add_test(tests, the_operation_decides_the_type_of_a_cell);
    tcase_add_test(tests, dates_compare_as_days_or_instants);
    tcase_add_test(tests, null_spreads_except_as_text);
    tcase_add_test(tests, only_what_is_needed_is_evaluated);
    tcase_add_test(tests, a_bad_value_is_a_record_error_that_names_the_fix);
    tcase_add_test(tests, a_wrong_expression_fails_before_any_record);
    tcase_add_loop_test(tests, deep_nesting_is_refused_and_never_overflows_the_stack, 0,
                        GP_COUNT(wrappers));
}
