/* The line is a format, and the data is a date, in that format or in a usual spelling. */
#include "lib/value/date_format.h"
#include "tests/fuzz/support.h"

#include <time.h>

#define SHARED_CODES "YymdejbBaAHIpMSzuVGFT%"
#define MOST_PRINTED 16384

static struct tm parts_of(const gp_civil *civil)
{
    return (struct tm){
        .tm_year = civil->year - 1900,
        .tm_mon = civil->month - 1,
        .tm_mday = civil->day,
        .tm_hour = civil->hour,
        .tm_min = civil->minute,
        .tm_sec = civil->second,
    };
}

static bool means_the_same_to_libc(const char *format)
{
    for (const char *at = strchr(format, '%'); at; at = strchr(at + 1, '%')) {
        bool unpadded = at[1] == '-';
        at += unpadded ? 2 : 1;
        if (*at == '\0' || !strchr(SHARED_CODES, *at) || (unpadded && strchr("zFT", *at))) {
            return false;
        }
    }
    return true;
}

/* libc does not pad a year to four digits. */
static void expect_what_strftime_prints(gp_value date, const char *format)
{
    gp_buffer *ours = new_buffer();
    expect(gp_append_date_as(ours, date, gp_string(format)), "memory");
    time_t seconds = date.integer;
    struct tm parts;
    gmtime_r(&seconds, &parts);
    if (means_the_same_to_libc(format) && parts.tm_year + 1900 > 1000) {
        char theirs[MOST_PRINTED];
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
        size_t length = strftime(theirs, sizeof theirs, format, &parts);
        expect_same(gp_bytes(theirs, length), bytes_of(ours), "what strftime prints");
    }
}

static void expect_round_trip(gp_value date)
{
    gp_spelling room;
    gp_civil civil;
    expect(gp_parse_date(gp_value_text(date, &room), &civil) == GP_ISO_DATE, "ISO 8601 is printed");
    gp_value again = gp_date_of(&civil);
    expect(again.integer == date.integer && again.length == date.length, "the same date again");
}

static void expect_real_date(const gp_civil *civil, const char *format)
{
    gp_value date = gp_date_of(civil);
    struct tm parts = parts_of(civil);
    expect(timegm(&parts) - civil->offset == date.integer, "the instant that timegm gives");
    expect(parts.tm_mon == civil->month - 1 || civil->second == 60, "a day that its month has");
    if (!gp_is_in_calendar(date)) {
        return;
    }
    expect_round_trip(date);
    if (!gp_why_not_a_date_format(gp_string(format), false)) {
        expect_what_strftime_prints(date, format);
    }
}

void fuzz(const fuzz_input *input)
{
    gp_value format = gp_string(input->line);
    gp_civil civil;
    gp_date_spelling spelling = gp_parse_date(input->data, &civil);
    if (spelling == GP_ISO_DATE || spelling == GP_OTHER_DATE) {
        expect_real_date(&civil, input->line);
    }
    if (!gp_why_not_a_date_format(format, true) && gp_parse_date_as(input->data, format, &civil)) {
        expect_real_date(&civil, input->line);
    }
    int offset;
    if (gp_parse_zone(input->data, &offset)) {
        expect(offset > -GP_SECONDS_A_DAY && offset < GP_SECONDS_A_DAY, "a zone within a day");
    }
}
