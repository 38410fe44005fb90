#include "lib/value/date_format.h"

#include "lib/value/date_scan.h"
#include "lib/value/number.h"

#define READABLE_CODES "YymdejbBaAHIpMSfzZ%"
#define PRINTABLE_CODES READABLE_CODES "suGV"
#define FIRST_SHORT_YEAR 69 /* is 1969, and 68 is 2068 */

static const char *const weekday_names[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                            "Friday", "Saturday", "Sunday"};

/* Goes through a format, one code or plain byte at a time. */
struct steps {
    struct cursor format;
    const char *expansion; /* what is left of %F or %T */
    char letter;
    bool is_code;
    bool unpadded; /* as in %-d */
};

static struct steps steps_of(gp_value format)
{
    return (struct steps){.format = {format.text, format.text + format.length}, .expansion = ""};
}

GP_HOT_INLINE bool next_step(struct steps *steps)
{
    struct cursor *format = &steps->format;
    if (*steps->expansion == '\0') {
        if (format->at == format->end) {
            return false;
        }
        steps->letter = *format->at++;
        steps->is_code = steps->letter == '%';
        if (!steps->is_code) {
            return true;
        }
        steps->unpadded = take(format, '-');
        steps->letter = (char)(format->at < format->end ? *format->at++ : '?');
        if (steps->letter != 'F' && steps->letter != 'T') {
            return true;
        }
        steps->expansion = steps->letter == 'F' ? "Y-m-d" : "H:M:S";
    }
    steps->letter = *steps->expansion++;
    steps->is_code = gp_is_letter(steps->letter);
    return true;
}

const char *gp_why_not_a_date_format(gp_value format, bool for_reading)
{
    bool has[UINT8_MAX + 1] = {false};
    const char *codes = for_reading ? READABLE_CODES : PRINTABLE_CODES;
    for (struct steps steps = steps_of(format); next_step(&steps);) {
        if (!steps.is_code) {
            continue;
        }
        if (steps.letter == '\0' || !strchr(codes, steps.letter)) {
            return "a format with an unknown code (the usual ones: %Y %m %d %H %M %S %b %z)";
        }
        if (for_reading && steps.letter != '%' && has[(uint8_t)steps.letter]) {
            return "a format that has a code twice (%m is the month and %M the minute)";
        }
        has[(uint8_t)steps.letter] = true;
    }
    if (!for_reading) {
        return NULL;
    }
    if (!has['Y'] && !has['y']) {
        return "a format with no year (%Y or %y)";
    }
    if (has['M'] && !has['H'] && !has['I']) {
        return "a format with minutes but no hour (%m is the month and %M the minute)";
    }
    return has['I'] != has['p'] ? "a format with only one of %I and %p" : NULL;
}

/* ---- Reading ---- */

struct reading {
    gp_civil *civil;
    int day_of_year;
    int weekday; /* from 1 for Monday; 0 if the text has none */
    bool has_half_of_day;
    bool afternoon;
};

static bool take_time_code(struct cursor *text, char code, struct reading *reading)
{
    gp_civil *civil = reading->civil;
    civil->has_time = true;
    switch (code) {
    case 'H':
    case 'I':
        return take_digits(text, 2, &civil->hour) > 0;
    case 'M':
        return take_digits(text, 2, &civil->minute) > 0;
    case 'S':
        return take_digits(text, 2, &civil->second) > 0;
    case 'f':
        return take_fraction(text, &civil->nanosecond);
    case 'p':
        reading->has_half_of_day = true;
        return take_am_or_pm(text, &reading->afternoon);
    default:
        return take_zone(text, civil) && civil->has_zone;
    }
}

static bool take_code(struct cursor *text, char code, struct reading *reading)
{
    gp_civil *civil = reading->civil;
    switch (code) {
    case 'Y':
        return take_digits(text, 4, &civil->year) == 4;
    case 'y':
        if (take_digits(text, 2, &civil->year) != 2) {
            return false;
        }
        civil->year += civil->year < FIRST_SHORT_YEAR ? 2000 : 1900;
        return true;
    case 'm':
        return take_digits(text, 2, &civil->month) > 0;
    case 'b':
    case 'B':
        return take_name(text, month_names, GP_COUNT(month_names), &civil->month);
    case 'd':
    case 'e':
        skip_spaces(text);
        return take_digits(text, 2, &civil->day) > 0;
    case 'j':
        return take_digits(text, 3, &reading->day_of_year) > 0 && reading->day_of_year > 0;
    case 'a':
    case 'A':
        return take_name(text, weekday_names, GP_COUNT(weekday_names), &reading->weekday);
    case '%':
        return take(text, '%');
    default:
        return take_time_code(text, code, reading);
    }
}

/* A space stands for any number of them. */
static bool take_plain(struct cursor *text, char byte)
{
    if (byte != ' ') {
        return take(text, gp_lower(byte));
    }
    skip_spaces(text);
    return true;
}

static gp_civil civil_of_day(int64_t day)
{
    return gp_civil_of(gp_value_of(GP_DATE, 0, day * GP_SECONDS_A_DAY));
}

static int64_t new_year_of(const gp_civil *civil)
{
    return gp_civil_day(&(gp_civil){.year = civil->year, .month = 1, .day = 1});
}

/* From 1 for Monday. 1970 began on a Thursday. */
static int weekday_of(const gp_civil *civil)
{
    return (int)((gp_civil_day(civil) % 7 + 7 + 3) % 7) + 1;
}

static bool set_day_of_year(gp_civil *civil, int day_of_year)
{
    gp_civil day = civil_of_day(new_year_of(civil) + day_of_year - 1);
    civil->month = day.month;
    civil->day = day.day;
    return day.year == civil->year;
}

bool gp_parse_date_as(gp_value text, gp_value format, gp_civil *civil)
{
    text = gp_trimmed(text);
    struct cursor cursor = {text.text, text.text + text.length};
    *civil = (gp_civil){.month = 1, .day = 1};
    struct reading reading = {.civil = civil};
    for (struct steps steps = steps_of(format); next_step(&steps);) {
        if (!(steps.is_code ? take_code(&cursor, steps.letter, &reading)
                            : take_plain(&cursor, steps.letter))) {
            return false;
        }
    }
    if ((reading.has_half_of_day && !to_24_hours(civil, reading.afternoon)) ||
        (reading.day_of_year > 0 && !set_day_of_year(civil, reading.day_of_year))) {
        return false;
    }
    return cursor.at == cursor.end && gp_civil_is_valid(civil) &&
           (reading.weekday == 0 || reading.weekday == weekday_of(civil));
}

bool gp_parse_zone(gp_value text, int *offset)
{
    struct cursor cursor = {text.text, text.text + text.length};
    gp_civil civil = {0};
    bool parsed = take_zone(&cursor, &civil) && civil.has_zone && cursor.at == cursor.end;
    *offset = civil.offset;
    return parsed;
}

/* ---- Printing ---- */

struct field {
    int64_t number;
    size_t width;
};

static int64_t day_of_year(const gp_civil *civil)
{
    return gp_civil_day(civil) - new_year_of(civil) + 1;
}

/* An ISO week belongs to the year of its Thursday. */
static struct field week_field(char code, const gp_civil *civil)
{
    gp_civil thursday = civil_of_day(gp_civil_day(civil) + 4 - weekday_of(civil));
    return code == 'G' ? (struct field){thursday.year, 4}
                       : (struct field){(day_of_year(&thursday) + 6) / 7, 2};
}

static struct field field_of(char code, const gp_civil *civil)
{
    switch (code) {
    case 'Y':
        return (struct field){civil->year, 4};
    case 'y':
        return (struct field){civil->year % 100, 2};
    case 'm':
        return (struct field){civil->month, 2};
    case 'd':
    case 'e':
        return (struct field){civil->day, 2};
    case 'j':
        return (struct field){day_of_year(civil), 3};
    case 'u':
        return (struct field){weekday_of(civil), 1};
    case 'H':
        return (struct field){civil->hour, 2};
    case 'I':
        return (struct field){(civil->hour + 11) % 12 + 1, 2};
    case 'M':
        return (struct field){civil->minute, 2};
    case 'S':
        return (struct field){civil->second, 2};
    case 'f':
        return (struct field){civil->nanosecond / 1000, 6};
    case 's':
        return (struct field){gp_date_of(civil).integer, 1};
    default:
        return week_field(code, civil);
    }
}

/* Null for a code that stands for a number. */
static gp_value word_of(char code, const gp_civil *civil)
{
    switch (code) {
    case 'b':
        return gp_span(GP_STRING, month_names[civil->month - 1], 3);
    case 'B':
        return gp_string(month_names[civil->month - 1]);
    case 'a':
        return gp_span(GP_STRING, weekday_names[weekday_of(civil) - 1], 3);
    case 'A':
        return gp_string(weekday_names[weekday_of(civil) - 1]);
    case 'p':
        return gp_string(civil->hour < 12 ? "AM" : "PM");
    case 'z':
        return gp_string("+0000");
    case 'Z':
        return gp_string("UTC");
    case '%':
        return gp_string("%");
    default:
        return gp_null();
    }
}

static bool append_code(gp_buffer *out, const struct steps *step, const gp_civil *civil)
{
    gp_value word = word_of(step->letter, civil);
    if (word.kind != GP_NULL) {
        return gp_buffer_append(out, word.text, word.length);
    }
    struct field field = field_of(step->letter, civil);
    gp_spelling digits;
    size_t count = gp_print_decimal(digits.text, field.number, 0);
    bool padded = !step->unpadded && field.number >= 0 && count < field.width;
    return gp_buffer_append(out, step->letter == 'e' ? " " : "00000",
                            padded ? field.width - count : 0) &&
           gp_buffer_append(out, digits.text, count);
}

bool gp_append_date_as(gp_buffer *out, gp_value date, gp_value format)
{
    gp_civil civil = gp_civil_of(date);
    bool written = true;
    for (struct steps steps = steps_of(format); written && next_step(&steps);) {
        written =
            steps.is_code ? append_code(out, &steps, &civil) : gp_buffer_put(out, steps.letter);
    }
    return written;
}
