#include "lib/value/date.h"

#include "lib/value/date_scan.h"
#include "lib/value/digits.h"

#define DAYS_IN_4_YEARS 1461
#define DAYS_IN_400_YEARS 146097
#define DAYS_FROM_MARCH_OF_YEAR_0 719468 /* to 1970-01-01 */

static bool take_month(struct cursor *text, int *month)
{
    bool found = take_name(text, month_names, GP_COUNT(month_names), month);
    take(text, '.');
    return found;
}

/* The year after a day and a month, which two digits leave in doubt. */
static gp_date_spelling take_last_year(struct cursor *text, gp_civil *civil, gp_date_spelling whole)
{
    int digits = take_digits(text, 4, &civil->year);
    if (digits == 2) {
        return GP_AMBIGUOUS_DATE;
    }
    return digits == 4 ? whole : GP_NOT_A_DATE;
}

static gp_date_spelling take_month_first(struct cursor *text, gp_civil *civil)
{
    const bool has_space = memchr(text->at, ' ', (size_t)(text->end - text->at)) != NULL;
    if (!has_space || !take_month(text, &civil->month) || !take(text, ' ') ||
        take_digits(text, 2, &civil->day) == 0) {
        return GP_NOT_A_DATE;
    }
    take(text, ',');
    return take(text, ' ') ? take_last_year(text, civil, GP_OTHER_DATE) : GP_NOT_A_DATE;
}

static gp_date_spelling take_calendar_day(struct cursor *text, gp_civil *civil)
{
    int first;
    int first_digits = take_digits(text, 4, &first);
    if (first_digits == 0) {
        return take_month_first(text, civil);
    }
    if (text->at == text->end || first_digits == 3) {
        return GP_NOT_A_DATE;
    }
    char mark = *text->at++;
    bool numeric_mark = mark == '-' || mark == '/' || mark == '.';
    int month_digits = take_digits(text, 2, &civil->month);
    bool named = month_digits == 0 && (numeric_mark || mark == ' ');
    if (!(named ? take_month(text, &civil->month) : numeric_mark) || !take(text, mark)) {
        return GP_NOT_A_DATE;
    }
    if (first_digits < 4) {
        civil->day = first;
        return take_last_year(text, civil,
                              named || mark == '.' ? GP_OTHER_DATE : GP_AMBIGUOUS_DATE);
    }
    civil->year = first;
    int day_digits = take_digits(text, 2, &civil->day);
    return mark == '-' && month_digits == 2 && day_digits == 2 ? GP_ISO_DATE : GP_OTHER_DATE;
}

static bool take_half_of_day(struct cursor *text, gp_civil *civil)
{
    bool afternoon;
    skip_spaces(text);
    return !take_am_or_pm(text, &afternoon) || to_24_hours(civil, afternoon);
}

static bool take_time(struct cursor *text, gp_civil *civil)
{
    if (text->at == text->end) {
        return true;
    }
    take(text, ',');
    if (!take(text, 't') && !take(text, ' ')) {
        return false;
    }
    skip_spaces(text);
    civil->has_time = true;
    if (take_digits(text, 2, &civil->hour) == 0 || !take(text, ':') ||
        take_digits(text, 2, &civil->minute) != 2) {
        return false;
    }
    if (take(text, ':')) {
        if (take_digits(text, 2, &civil->second) != 2) {
            return false;
        }
        if ((take(text, '.') || take(text, ',')) && !take_fraction(text, &civil->nanosecond)) {
            return false;
        }
    }
    if (!take_half_of_day(text, civil)) {
        return false;
    }
    skip_spaces(text);
    return take_zone(text, civil) && text->at == text->end;
}

/* Whether eight bytes have digits where the pattern has zeros, and its marks elsewhere. If so, each
 * byte of *pairs holds the number of two digits that starts there. */
GP_HOT_INLINE bool read_pairs(const char *text, const char *pattern, uint64_t *pairs)
{
    const uint64_t expected = gp_load_eight(pattern);
    const uint64_t marks = (gp_other_than_digits(expected ^ GP_EIGHT_ZEROS) >> 7) * 0xFF;
    const uint64_t digits = gp_load_eight(text) ^ expected;
    *pairs = digits * 10 + (digits >> 8);
    return (gp_other_than_digits(digits) | (digits & marks)) == 0;
}

static int pair_at(uint64_t pairs, unsigned index)
{
    return (uint8_t)(pairs >> 8 * index);
}

/* The spellings that most dates have: 2024-01-31, then perhaps a time in whole seconds, and Z. */
static bool read_usual_date(gp_value text, gp_civil *civil)
{
    const size_t day_length = strlen("0000-00-00");
    const size_t full_length = strlen("0000-00-00T00:00:00");
    const bool has_zone = text.length == full_length + 1 && text.text[full_length] == 'Z';
    const bool has_time = text.length == full_length + has_zone;
    uint64_t year;
    uint64_t day;
    uint64_t time = 0;
    if ((text.length != day_length && !has_time) || !read_pairs(text.text, "0000-00-", &year) ||
        !read_pairs(text.text + 2, "00-00-00", &day)) {
        return false;
    }
    if (has_time && ((text.text[day_length] != 'T' && text.text[day_length] != ' ') ||
                     !read_pairs(text.text + day_length + 1, "00:00:00", &time))) {
        return false;
    }
    *civil = (gp_civil){
        .year = 100 * pair_at(year, 0) + pair_at(year, 2),
        .month = pair_at(day, 3),
        .day = pair_at(day, 6),
        .hour = pair_at(time, 0),
        .minute = pair_at(time, 3),
        .second = pair_at(time, 6),
        .has_time = has_time,
        .has_zone = has_zone,
    };
    return true;
}

static GP_NOINLINE gp_date_spelling parse_any_date(gp_value text, gp_civil *civil)
{
    text = gp_trimmed(text);
    struct cursor cursor = {text.text, text.text + text.length};
    *civil = (gp_civil){0};
    gp_date_spelling spelling = take_calendar_day(&cursor, civil);
    if (spelling == GP_NOT_A_DATE || !take_time(&cursor, civil)) {
        return GP_NOT_A_DATE;
    }
    if (gp_civil_is_valid(civil)) {
        return spelling;
    }
    gp_civil swapped = *civil;
    swapped.day = civil->month;
    swapped.month = civil->day;
    return spelling == GP_AMBIGUOUS_DATE && gp_civil_is_valid(&swapped) ? spelling : GP_NOT_A_DATE;
}

gp_date_spelling gp_parse_date(gp_value text, gp_civil *civil)
{
    if (read_usual_date(text, civil)) {
        return gp_civil_is_valid(civil) ? GP_ISO_DATE : GP_NOT_A_DATE;
    }
    return parse_any_date(text, civil);
}

static bool is_leap_day(const gp_civil *civil)
{
    const int year = civil->year;
    return civil->month == 2 && civil->day == 29 && year % 4 == 0 &&
           (year % 100 != 0 || year % 400 == 0);
}

bool gp_civil_is_valid(const gp_civil *civil)
{
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return civil->year >= 0 && civil->year <= 9999 && civil->month >= 1 && civil->month <= 12 &&
           civil->day >= 1 && (civil->day <= days[civil->month - 1] || is_leap_day(civil)) &&
           civil->hour < 24 && civil->minute < 60 && civil->second <= 60;
}

/* Years are counted from March, which puts the leap day last, and from the year -400. */
static unsigned days_before_year(unsigned year)
{
    return year * 365 + year / 4 - year / 100 + year / 400;
}

static unsigned days_before_month(unsigned months_since_march)
{
    return (153 * months_since_march + 2) / 5;
}

int64_t gp_civil_day(const gp_civil *civil)
{
    const unsigned is_early = civil->month < 3;
    unsigned day = days_before_year((unsigned)civil->year + 400 - is_early) +
                   days_before_month((unsigned)civil->month + 12 * is_early - 3);
    return (int64_t)day + civil->day - 1 - DAYS_IN_400_YEARS - DAYS_FROM_MARCH_OF_YEAR_0;
}

gp_value gp_date_of(const gp_civil *civil)
{
    int time = (civil->hour * 60 + civil->minute) * 60 + civil->second - civil->offset;
    uint32_t detail = civil->nanosecond | (civil->has_time ? GP_DATE_HAS_TIME : 0);
    return gp_value_of(GP_DATE, detail, gp_civil_day(civil) * GP_SECONDS_A_DAY + time);
}

gp_civil gp_civil_of(gp_value date)
{
    int64_t origin = (int64_t)(DAYS_IN_400_YEARS + DAYS_FROM_MARCH_OF_YEAR_0) * GP_SECONDS_A_DAY;
    const uint64_t second = (uint64_t)(date.integer + origin);
    const unsigned time = (unsigned)(second % GP_SECONDS_A_DAY);

    /* In quarters of a day, all centuries are as long, and so are all the years of one. */
    const unsigned quarters = 4 * (unsigned)(second / GP_SECONDS_A_DAY) + 3;
    const unsigned quarters_in_century = quarters % DAYS_IN_400_YEARS | 3;
    const unsigned year =
        quarters / DAYS_IN_400_YEARS * 100 + quarters_in_century / DAYS_IN_4_YEARS;
    const unsigned day_of_year = quarters_in_century % DAYS_IN_4_YEARS / 4;
    const unsigned months_since_march = (5 * day_of_year + 2) / 153;
    const int is_early = months_since_march >= 10;
    return (gp_civil){
        .year = (int)year - 400 + is_early,
        .month = (int)months_since_march + 3 - 12 * is_early,
        .day = (int)(day_of_year - days_before_month(months_since_march) + 1),
        .hour = (int)(time / 3600),
        .minute = (int)(time / 60 % 60),
        .second = (int)(time % 60),
        .nanosecond = gp_date_nanoseconds(date),
        .has_time = (date.length & GP_DATE_HAS_TIME) != 0,
    };
}

int gp_compare_dates(gp_value a, gp_value b)
{
    if (a.integer != b.integer) {
        return a.integer < b.integer ? -1 : 1;
    }
    return (int)gp_date_nanoseconds(a) - (int)gp_date_nanoseconds(b);
}

/* Writes the number in so many digits, then the mark. */
GP_HOT_INLINE char *put_field(char *out, int number, int digits, char mark)
{
    unsigned rest = (unsigned)number;
#pragma GCC unroll 4
    for (int i = digits - 1; i >= 0; i--, rest /= 10) {
        out[i] = (char)('0' + rest % 10);
    }
    out[digits] = mark;
    return out + digits + 1;
}

size_t gp_print_date(char *out, gp_value date)
{
    gp_civil civil = gp_civil_of(date);
    char *at = put_field(out, civil.year, 4, '-');
    at = put_field(at, civil.month, 2, '-');
    at = put_field(at, civil.day, 2, 'T');
    if (!civil.has_time) {
        return (size_t)(at - out) - 1;
    }
    at = put_field(at, civil.hour, 2, ':');
    at = put_field(at, civil.minute, 2, ':');
    at = put_field(at, civil.second, 2, civil.nanosecond > 0 ? '.' : 'Z');
    if (civil.nanosecond > 0) {
        int fraction = (int)civil.nanosecond;
        int digits = 9;
        for (; fraction % 1000 == 0; fraction /= 1000) {
            digits -= 3;
        }
        at = put_field(at, fraction, digits, 'Z');
    }
    return (size_t)(at - out);
}
