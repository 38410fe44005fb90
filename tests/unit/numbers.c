/* Parsing, comparing, calculating, rounding and printing, against libc and plain integers. */
#include "lib/value/arithmetic.h"
#include "tests/unit/support.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define ROUNDS 20000
#define NINES_38 "99999999999999999999999999999999999999"

static gp_value number(const char *text)
{
    return gp_parse_number(text, strlen(text));
}

static const char *shown(gp_value value)
{
    return value.kind == GP_INVALID ? "invalid" : text_of(value);
}

static const char *random_digits(size_t count)
{
    gp_spelling digits = {0};
    for (size_t i = 0; i < count; i++) {
        digits.text[i] = (char)('0' + random_below(10));
    }
    return printed("%s", digits.text);
}

START_TEST(what_is_a_number_and_what_is_not)
{
    static const struct {
        const char *text;
        double value;
    } numbers[] = {
        {"0", 0},  {"-0", 0},      {"010", 10},   {"+5", 5},         {" 7 ", 7},    {".5", 0.5},
        {"5.", 5}, {"-.25", -.25}, {"1e3", 1000}, {"1.5E-3", 15e-4}, {"2e+2", 200}, {"0e999", 0},
    };
    static const char *const others[] = {"n/a", "-",   "+",   ".",   "-.",  "1,200.50", "0x1F",
                                         "NaN", "inf", "1e",  "e5",  "1e+", "1.2.3",    "1 2",
                                         "--1", "1-",  "1_0", "- 1", "٣",   "1e1.5",    "5%"};
    for (size_t i = 0; i < GP_COUNT(numbers); i++) {
        double value;
        EXPECT(gp_value_double(gp_string(numbers[i].text), &value) && value == numbers[i].value,
               "%s is misread", numbers[i].text);
    }
    for (size_t i = 0; i < GP_COUNT(others); i++) {
        EXPECT(number(others[i]).kind == GP_INVALID, "%s is taken for a number", others[i]);
    }
    ck_assert_int_eq(number("").kind, GP_NULL);
    ck_assert_int_eq(number("  ").kind, GP_NULL);
}
END_TEST

START_TEST(whole_numbers_convert_only_if_they_fit)
{
    int64_t value = 0;
    ck_assert(gp_value_int(gp_string("9223372036854775807"), &value) && value == INT64_MAX);
    ck_assert(gp_value_int(gp_string("-9223372036854775808"), &value) && value == INT64_MIN);
    ck_assert(gp_value_int(gp_string("1.200e3"), &value) && value == 1200);
    ck_assert(!gp_value_int(gp_string("9223372036854775808"), &value));
    ck_assert(!gp_value_int(gp_string("1.5"), &value));
    ck_assert(!gp_value_int(gp_double(0x1p63), &value));
    ck_assert(!gp_value_int(gp_null(), &value));
    ck_assert_int_eq(value, 1200);
}
END_TEST

/* Mostly a plain number, with a few bytes changed. It has no padding, so a sanitizer sees any read
 * past its end. */
static char *almost_a_number(size_t length)
{
    static const char others[] = "....--00+e /:\x80\xBA\xFF";
    char *text = malloc(length);
    for (size_t i = 0; i < length; i++) {
        text[i] = (char)('0' + random_below(10));
    }
    for (size_t changes = random_below(3); changes > 0; changes--) {
        text[random_below(length)] = others[random_below(sizeof others - 1)];
    }
    if (random_below(4) == 0) {
        text[0] = '-';
    }
    return text;
}

START_TEST(the_quick_parsers_agree_with_the_general_one)
{
    for (int i = 0; i < 25 * ROUNDS; i++) {
        size_t length = 1 + random_below(22);
        char *text = almost_a_number(length);
        gp_value quick = gp_parse_number(text, length);
        gp_value general = gp_parse_any_number(text, length);
        EXPECT(quick.kind == general.kind && quick.length == general.length &&
                   quick.integer == general.integer,
               "%.*s", (int)length, text);
        free(text);
    }
}
END_TEST

START_TEST(decimals_become_the_double_that_strtod_gives)
{
    for (int i = 0; i < ROUNDS; i++) {
        size_t most = random_below(2) ? 10 : 30;
        const char *exponent = random_below(3) ? "" : printed("e%d", (int)random_below(640) - 340);
        const char *text =
            printed("%s%s.%s%s", random_below(2) ? "-" : "", random_digits(1 + random_below(most)),
                    random_digits(random_below(most)), exponent);
        double real = gp_number_to_double(number(text));
        EXPECT(real == strtod(text, NULL), "%s becomes %.17g", text, real);
    }
}
END_TEST

START_TEST(halfway_between_doubles_goes_to_the_even_one)
{
    for (int i = 0; i < ROUNDS; i++) {
        /* An odd number of 54 bits, halved some times, and perhaps a last digit more or less. */
        gp_wide wide = {random_bits() >> 10 | UINT64_C(1) << 53 | 1, random_below(30)};
        for (unsigned place = 0; place < wide.places; place++) {
            wide.coefficient *= 5;
        }
        wide.coefficient += (int)random_below(3) - 1;
        gp_spelling room;
        const char *text = shown(gp_wide_value(wide, &room));
        EXPECT(gp_number_to_double(number(text)) == strtod(text, NULL), "%s is misread", text);
    }
}
END_TEST

static int significant_digits(const char *text)
{
    int count = 0;
    int seen = 0;
    for (text += strspn(text, "-0."); *text != '\0' && *text != 'e'; text++) {
        seen += *text != '.';
        count = *text >= '1' ? seen : count;
    }
    return count;
}

static void expect_shortest(double real)
{
    const char *text = text_of(gp_double(real));
    EXPECT(strtod(text, NULL) == real, "%.17g prints as %s", real, text);
    int digits = significant_digits(text);
    EXPECT(digits <= 1 || strtod(printed("%.*e", digits - 2, real), NULL) != real,
           "%s is longer than it need be", text);
    const char *nearest = printed("%.*e", digits > 0 ? digits - 1 : 0, real);
    EXPECT(strtod(nearest, NULL) != real || gp_compare_numbers(number(nearest), number(text)) == 0,
           "%s is nearer than %s", nearest, text);
    bool plain = real == 0 || (fabs(real) >= 1e-6 && fabs(real) < 1e21);
    EXPECT(plain == !strchr(text, 'e'), "%s is in the wrong notation", text);
}

START_TEST(doubles_print_as_the_shortest_text_that_reads_back)
{
    static const double edges[] = {0, 0.1, 1e-6, 9.99e-7, 1e21, 9.99e20, 1e23, DBL_MAX, DBL_MIN};
    for (size_t i = 0; i < GP_COUNT(edges); i++) {
        expect_shortest(edges[i]);
        expect_shortest(-edges[i]);
    }
    for (int exponent = -1074; exponent < 1024; exponent++) {
        expect_shortest(ldexp(1, exponent));
    }
    for (int i = 0; i < ROUNDS / 2; i++) {
        uint64_t bits = random_bits();
        double real;
        memcpy(&real, &bits, sizeof real);
        expect_shortest(isfinite(real) ? real : 1);
        expect_shortest((double)random_below(1000000) / (double)(1 + random_below(1000)));
        expect_shortest((double)random_below(100000) / 100);
    }
}
END_TEST

static int64_t random_integer(void)
{
    return (int64_t)random_bits() >> random_below(64);
}

START_TEST(decimals_print_with_all_their_places)
{
    for (int i = 0; i < ROUNDS; i++) {
        int64_t coefficient = i == 0 ? INT64_MIN : random_integer();
        int places = (int)random_below(GP_SMALL_DIGITS + 1);
        uint64_t size = coefficient < 0 ? -(uint64_t)coefficient : (uint64_t)coefficient;
        const char *digits = printed("%0*" PRIu64, places + 1, size);
        int whole = (int)strlen(digits) - places;
        const char *wanted = printed("%s%.*s%s%s", coefficient < 0 ? "-" : "", whole, digits,
                                     places > 0 ? "." : "", digits + whole);
        const char *text = text_of(gp_decimal(coefficient, places));
        EXPECT(strcmp(text, wanted) == 0, "%s prints as %s", wanted, text);
    }
}
END_TEST

START_TEST(numbers_compare_exactly_at_any_length)
{
    static const char *const ascending[] = {
        "-1e400",
        "-123456789012345678901234567890123456789012",
        "-123456789012345678901234567890123456789011",
        "-9223372036854775809",
        "-9223372036854775808",
        "-1.5",
        "-1e-400",
        "0",
        "1e-400",
        "0.1",
        "0.10000000000000000000000000000000000000000001",
        "9",
        "010",
        "9007199254740992",
        "9007199254740993",
        "12345678901234567890",
        "12345678901234567891",
        NINES_38,
        "1e38",
        "1e400",
    };
    static const char *const equal[] = {"100",
                                        "100.000",
                                        "1e2",
                                        "+0100",
                                        "0.001e5",
                                        "1000e-1",
                                        "100.0000000000000000000000000000000000000000000"};
    for (size_t a = 0; a < GP_COUNT(ascending); a++) {
        for (size_t b = 0; b < GP_COUNT(ascending); b++) {
            int order = gp_compare_numbers(number(ascending[a]), number(ascending[b]));
            EXPECT((order < 0) == (a < b) && (order > 0) == (a > b), "%s against %s gives %d",
                   ascending[a], ascending[b], order);
        }
    }
    for (size_t a = 0; a < GP_COUNT(equal); a++) {
        for (size_t b = 0; b < GP_COUNT(equal); b++) {
            ck_assert_int_eq(gp_compare_numbers(number(equal[a]), number(equal[b])), 0);
        }
    }
}
END_TEST

static gp_value calculated(gp_operation operation, gp_value a, gp_value b)
{
    gp_spelling room;
    gp_value result = gp_calculate(operation, a, b, &room);
    gp_value quick;
    EXPECT(!gp_calculate_small(operation, a, b, &quick) || strcmp(shown(quick), shown(result)) == 0,
           "operation %d on %s and %s has two results", operation, shown(a), shown(b));
    return result.kind == GP_NUMBER ? number(text_of(result)) : result;
}

START_TEST(arithmetic_is_exact_up_to_38_digits)
{
    static const struct {
        const char *a;
        gp_operation operation;
        const char *b;
        const char *result;
    } rows[] = {
        {"0.1", GP_ADD, "0.2", "0.3"},
        {"4.50", GP_SUBTRACT, "4.5", "0.00"},
        {"1.5", GP_MULTIPLY, "-1.50", "-2.250"},
        {"9223372036854775807", GP_ADD, "1", "9223372036854775808"},
        {"-9223372036854775808", GP_FLOOR_DIVIDE, "-1", "9223372036854775808"},
        {"-9223372036854775808", GP_MODULO, "-1", "0"},
        {"4294967296", GP_MULTIPLY, "4294967296", "18446744073709551616"},
        {"0.0000000001", GP_MULTIPLY, "0.0000000001", "0.00000000000000000001"},
        {NINES_38, GP_SUBTRACT, "9", "99999999999999999999999999999999999990"},
        {NINES_38, GP_ADD, "1", "invalid"},
        {NINES_38, GP_MULTIPLY, "1.5", "1.5e+38"},
        {"-7", GP_FLOOR_DIVIDE, "2", "-4"},
        {"-7", GP_MODULO, "2", "1"},
        {"7", GP_MODULO, "-2", "-1"},
        {"5.5", GP_MODULO, "2", "1.5"},
        {"0.3", GP_DIVIDE, "0.1", "3"},
        {"1", GP_DIVIDE, "3", "0.3333333333333333"},
        {"1", GP_DIVIDE, "0.0", "invalid"},
        {"1", GP_FLOOR_DIVIDE, "0", "invalid"},
        {"1", GP_MODULO, "0", "invalid"},
        {"1e300", GP_MULTIPLY, "1e300", "invalid"},
        {"1.23456789012345678901e40", GP_MULTIPLY, "-1e-40", "-1.23456789012345678901"},
        {"1.000000001e-20", GP_MULTIPLY, "1.000000001e30", "10000000020.00000001"},
        {"1e-400", GP_MULTIPLY, "25e400", "25"},
        {"1e-400", GP_MULTIPLY, "0", "0"},
        {"18446744073709551616", GP_MULTIPLY, "931322574615478515625e-30", "17179869184"},
        {"1e-400", GP_MULTIPLY, "1", "invalid"},
        {"1e-400", GP_ADD, "0", "invalid"},
        {"1e-400", GP_DIVIDE, "1e-300", "invalid"},
        {"1e300", GP_DIVIDE, "1e400", "invalid"},
        {"0e-400", GP_ADD, "1", "1"},
    };
    for (size_t i = 0; i < GP_COUNT(rows); i++) {
        gp_value result = calculated(rows[i].operation, number(rows[i].a), number(rows[i].b));
        ck_assert_str_eq(shown(result), rows[i].result);
    }
}
END_TEST

static gp_int128 in_units(gp_value exact, unsigned places)
{
    gp_wide wide;
    EXPECT(gp_number_to_wide(exact, &wide) && wide.places <= places, "%s is inexact", shown(exact));
    return wide.coefficient * gp_powers_of_ten[places - wide.places];
}

START_TEST(arithmetic_agrees_with_wide_integers)
{
    const unsigned places = 9;
    for (int i = 0; i < ROUNDS; i++) {
        gp_value a = gp_decimal(random_integer(), random_below(places + 1));
        gp_value b = gp_decimal(random_integer() | 1, random_below(places + 1));
        gp_int128 left = in_units(a, places);
        gp_int128 right = in_units(b, places);
        gp_int128 quotient = in_units(calculated(GP_FLOOR_DIVIDE, a, b), 0);
        gp_int128 rest = in_units(calculated(GP_MODULO, a, b), places);
        bool floored = right > 0 ? rest >= 0 && rest < right : rest <= 0 && rest > right;
        bool agrees = in_units(calculated(GP_ADD, a, b), places) == left + right &&
                      in_units(calculated(GP_SUBTRACT, a, b), places) == left - right &&
                      in_units(calculated(GP_MULTIPLY, a, b), a.length + b.length) ==
                          (gp_int128)a.integer * b.integer &&
                      quotient * right + rest == left && floored &&
                      (gp_compare_numbers(a, b) < 0) == (left < right);
        EXPECT(agrees, "a result for %s and %s is wrong", shown(a), shown(b));
    }
}
END_TEST

START_TEST(rounding_is_decimal)
{
    static const struct {
        const char *number;
        int places;
        gp_rounding rounding;
        const char *result;
    } rows[] = {
        {"2.5", 0, GP_HALF_AWAY, "3"},       {"-2.5", 0, GP_HALF_AWAY, "-3"},
        {"1.005", 2, GP_HALF_AWAY, "1.01"},  {"1.004999", 2, GP_HALF_AWAY, "1.00"},
        {"9.995", 2, GP_HALF_AWAY, "10.00"}, {"-0.4", 0, GP_HALF_AWAY, "0"},
        {"1.5", 3, GP_HALF_AWAY, "1.5"},     {"1250", -2, GP_HALF_AWAY, "1300"},
        {"49", -2, GP_HALF_AWAY, "0"},       {NINES_38, -1, GP_HALF_AWAY, "invalid"},
        {"-1.9", 0, GP_TOWARD_ZERO, "-1"},   {"-1.1", 0, GP_FLOOR, "-2"},
        {"-1.9", 0, GP_CEILING, "-1"},       {"2.000", 0, GP_CEILING, "2"},
        {"1e-50", 0, GP_CEILING, "1"},       {"-1e-50", 0, GP_FLOOR, "-1"},
        {"1", 39, GP_HALF_AWAY, "invalid"},
    };
    gp_spelling room;
    for (size_t i = 0; i < GP_COUNT(rows); i++) {
        gp_value result = gp_round(number(rows[i].number), rows[i].places, rows[i].rounding, &room);
        ck_assert_str_eq(shown(result), rows[i].result);
    }
    ck_assert_str_eq(shown(gp_round(gp_double(1.005), 2, GP_HALF_AWAY, &room)), "1.01");
}
END_TEST

START_TEST(small_numbers_round_as_wide_ones_do)
{
    for (int i = 0; i < ROUNDS; i++) {
        gp_value small = gp_decimal(random_integer(), random_below(GP_SMALL_DIGITS + 1));
        gp_wide wide = {small.integer, small.length};
        int64_t places = (int64_t)random_below(GP_SMALL_DIGITS + 1);
        gp_rounding rounding = (gp_rounding)random_below(GP_CEILING + 1);
        gp_spelling room;
        const char *quick = shown(gp_round(small, places, rounding, &room));
        const char *general = shown(gp_round(gp_pointer(&wide), places, rounding, &room));
        EXPECT(strcmp(quick, general) == 0, "%s rounds to %s and %s", shown(small), quick, general);
    }
}
END_TEST

START_TEST(a_wide_result_acts_as_its_spelling_does)
{
    for (int i = 0; i < ROUNDS; i++) {
        gp_value a = gp_decimal(random_integer(), random_below(GP_SMALL_DIGITS + 1));
        gp_value b = gp_decimal(random_integer(), random_below(GP_SMALL_DIGITS + 1));
        gp_wide room;
        gp_value product = gp_calculate_unspelled(GP_MULTIPLY, a, b, &room);
        gp_value spelled = calculated(GP_MULTIPLY, a, b);
        gp_operation operation = (gp_operation)random_below(GP_MODULO + 1);
        bool agrees = strcmp(shown(calculated(operation, product, b)),
                             shown(calculated(operation, spelled, b))) == 0 &&
                      gp_compare_numbers(product, spelled) == 0 &&
                      gp_number_to_double(product) == strtod(shown(spelled), NULL);
        EXPECT(agrees, "%s times %s, then operation %d", shown(a), shown(b), operation);
    }
}
END_TEST

SUITE(numbers, tests)
{
    tcase_add_test(tests, what_is_a_number_and_what_is_not);
    tcase_add_test(tests, whole_numbers_convert_only_if_they_fit);
    tcase_add_test(tests, the_quick_parsers_agree_with_the_general_one);
    tcase_add_test(tests, decimals_become_the_double_that_strtod_gives);
    tcase_add_test(tests, doubles_print_as_the_shortest_text_that_reads_back);
    tcase_add_test(tests, decimals_print_with_all_their_places);
    tcase_add_test(tests, numbers_compare_exactly_at_any_length);
    tcase_add_test(tests, arithmetic_is_exact_up_to_38_digits);
    tcase_add_test(tests, arithmetic_agrees_with_wide_integers);
    tcase_add_test(tests, rounding_is_decimal);
    tcase_add_test(tests, small_numbers_round_as_wide_ones_do);
    tcase_add_test(tests, a_wide_result_acts_as_its_spelling_does);
    tcase_add_test(tests, halfway_between_doubles_goes_to_the_even_one);
}
