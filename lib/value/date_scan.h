/* The pieces of a date's text, for date.c and date_format.c alone. */
#ifndef GP_DATE_SCAN_H
#define GP_DATE_SCAN_H

#include "lib/base/text.h"
#include "lib/value/date.h"

struct cursor {
    const char *at;
    const char *end;
};

static inline bool take(struct cursor *text, char wanted)
{
    if (text->at == text->end || (*text->at != wanted && gp_lower(*text->at) != wanted)) {
        return false;
    }
    text->at++;
    return true;
}

static inline void skip_spaces(struct cursor *text)
{
    while (text->at < text->end && *text->at == ' ') {
        text->at++;
    }
}

/* Reads up to `most` digits and returns how many there were. */
GP_HOT_INLINE int take_digits(struct cursor *text, int most, int *number)
{
    const char *at = text->at;
    const int room = (int)gp_min((size_t)most, (size_t)(text->end - at));
    int count = 0;
    int value = 0;
#pragma GCC unroll 4
    for (; count < most; count++) {
        if (count == room || !gp_is_digit(at[count])) {
            break;
        }
        value = value * 10 + (at[count] - '0');
    }
    text->at += count;
    *number = value;
    return count;
}

static inline gp_value take_word(struct cursor *text)
{
    const char *start = text->at;
    while (text->at < text->end && gp_is_letter(*text->at)) {
        text->at++;
    }
    return gp_span(GP_STRING, start, (size_t)(text->at - start));
}

static inline bool take_fraction(struct cursor *text, uint32_t *nanosecond)
{
    int fraction;
    int digits = take_digits(text, 9, &fraction);
    *nanosecond = (uint32_t)fraction;
    for (int i = digits; i < 9; i++) {
        *nanosecond *= 10;
    }
    return digits > 0;
}

static const char *const month_names[] = {"January",   "February", "March",    "April",
                                          "May",       "June",     "July",     "August",
                                          "September", "October",  "November", "December"};

/* One of the names, in full or by its first three or more letters. They are numbered from 1. */
static inline bool take_name(struct cursor *text, const char *const *names, size_t count,
                             int *number)
{
    gp_value word = take_word(text);
    for (size_t i = 0; word.length >= 3 && i < count; i++) {
        size_t same = 0;
        while (same < word.length && gp_lower(word.text[same]) == gp_lower(names[i][same])) {
            same++;
        }
        if (same == word.length) {
            *number = (int)i + 1;
            return true;
        }
    }
    return false;
}

/* Takes nothing unless one of them is there. */
static inline bool take_am_or_pm(struct cursor *text, bool *afternoon)
{
    struct cursor after = *text;
    gp_value word = take_word(&after);
    *afternoon = gp_is_word(word, "pm");
    if (!*afternoon && !gp_is_word(word, "am")) {
        return false;
    }
    *text = after;
    return true;
}

static inline bool to_24_hours(gp_civil *civil, bool afternoon)
{
    bool valid = civil->hour >= 1 && civil->hour <= 12;
    civil->hour = civil->hour % 12 + (afternoon ? 12 : 0);
    return valid;
}

/* Z, UTC or GMT, then an offset. Either or both may be missing. */
static inline bool take_zone(struct cursor *text, gp_civil *civil)
{
    gp_value word = take_word(text);
    if (word.length > 0 && !gp_is_word(word, "z") && !gp_is_word(word, "utc") &&
        !gp_is_word(word, "gmt")) {
        return false;
    }
    bool west = take(text, '-');
    bool has_sign = west || take(text, '+');
    civil->has_zone = has_sign || word.length > 0;
    if (!has_sign) {
        return true;
    }
    int hours;
    int minutes;
    if (take_digits(text, 2, &hours) != 2) {
        return false;
    }
    bool colon = take(text, ':');
    int minute_digits = take_digits(text, 2, &minutes);
    civil->offset = (hours * 60 + minutes) * (west ? -60 : 60);
    return hours < 24 && minutes < 60 && (minute_digits == 2 || (minute_digits == 0 && !colon));
}

#endif
