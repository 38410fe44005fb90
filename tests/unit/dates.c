/* Spellings of dates, and the calendar against libc's. */
#include "lib/value/date.h"
#include "tests/unit/support.h"

#include <time.h>

#define FIRST_SECOND INT64_C(-62167219200) /* of the year 0 */
#define SECONDS_IN_10000_YEARS INT64_C(315569520000)
#define ROUNDS 20000

static const char *as_iso(const char *text)
{
    gp_civil civil;
    switch (gp_parse_date(gp_string(text), &civil)) {
    case GP_NOT_A_DATE:
        return "no date";
    case GP_AMBIGUOUS_DATE:
        return "ambiguous";
    default:
        return text_of(gp_date_of(&civil));
    }
}

START_TEST(a_date_is_read_only_if_it_has_one_reading)
{
    static const char *const rows[][2] = {
        {"2023-03-09", "2023-03-09"},
        {" 2023/03/09 ", "2023-03-09"},
        {"09.03.2023", "2023-03-09"},
        {"9 Mar 2023", "2023-03-09"},
        {"March 9, 2023", "2023-03-09"},
        {"2000-02-29", "2000-02-29"},
        {"2023-03-09 14:05", "2023-03-09T14:05:00Z"},
        {"2023-03-09T14:05:06Z", "2023-03-09T14:05:06Z"},
        {"2023-03-09 14:05:06 UTC", "2023-03-09T14:05:06Z"},
        {"9 Mar 2023 14:05:06 GMT", "2023-03-09T14:05:06Z"},
        {"2023-03-09T00:30:00+01:00", "2023-03-08T23:30:00Z"},
        {"2023-12-31T22:00:00-05", "2024-01-01T03:00:00Z"},
        {"2023-03-09 12:15 am", "2023-03-09T00:15:00Z"},
        {"2023-03-09T14:05:06.125", "2023-03-09T14:05:06.125Z"},
        {"09/03/2023", "ambiguous"},
        {"9.3.23", "ambiguous"},
        {"1900-02-29", "no date"},
        {"2023-04-31", "no date"},
        {"2023-13-01", "no date"},
        {"2023-00-10", "no date"},
        {"2023-03-", "no date"},
        {"2023-03/09", "no date"},
        {"2023-03-09T25:00", "no date"},
        {"2023-03-09T10:60", "no date"},
        {"2023-03-09 10:00 CET", "no date"},
        {"2023-03-09x", "no date"},
        {"9 Marzipan 2023", "no date"},
        {"20230309", "no date"},
        {"", "no date"},
    };
    for (size_t i = 0; i < GP_COUNT(rows); i++) {
        const char *date = as_iso(rows[i][0]);
        EXPECT(strcmp(date, rows[i][1]) == 0, "%s is read as %s", rows[i][0], date);
    }
}
END_TEST

/* A space before it sends a date the general way. */
START_TEST(the_usual_spellings_are_read_as_any_other)
{
    static const char bytes[] = "0011223456789-:/ TtZ\xB0";
    static const int lengths[] = {10, 19, 20};
    for (int i = 0; i < ROUNDS; i++) {
        char text[] = "2024-02-20T10:50:50Z";
        for (size_t changes = random_below(4); changes > 0; changes--) {
            text[random_below(sizeof text - 1)] = bytes[random_below(sizeof bytes - 1)];
        }
        int length = RANDOM_ITEM(lengths);
        const char *quick = as_iso(printed("%.*s", length, text));
        const char *general = as_iso(printed(" %.*s", length, text));
        EXPECT(strcmp(quick, general) == 0, "%.*s is %s and %s", length, text, quick, general);
    }
}
END_TEST

START_TEST(the_calendar_agrees_with_gmtime)
{
    for (int i = 0; i < ROUNDS; i++) {
        time_t seconds = FIRST_SECOND + (int64_t)(random_bits() % SECONDS_IN_10000_YEARS);
        struct tm parts;
        gmtime_r(&seconds, &parts);
        const char *text =
            printed("%04d-%02d-%02dT%02d:%02d:%02dZ", parts.tm_year + 1900, parts.tm_mon + 1,
                    parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec);
        gp_civil civil;
        EXPECT(gp_parse_date(gp_string(text), &civil) == GP_ISO_DATE, "%s is refused", text);
        gp_value date = gp_date_of(&civil);
        EXPECT(date.integer == seconds, "%s is misread", text);
        EXPECT(strcmp(text_of(date), text) == 0, "%s prints as %s", text, text_of(date));
    }
}
END_TEST

SUITE(dates, tests)
{
    tcase_add_test(tests, a_date_is_read_only_if_it_has_one_reading);
    tcase_add_test(tests, the_usual_spellings_are_read_as_any_other);
    tcase_add_test(tests, the_calendar_agrees_with_gmtime);
}
