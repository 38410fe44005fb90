/* Numbers. One is GP_INT or GP_DECIMAL where 64 bits hold it exactly, GP_DOUBLE where it is
 * inexact anyway, and otherwise GP_NUMBER, which keeps its digits as text. */
#ifndef GP_NUMBER_H
#define GP_NUMBER_H

#include "lib/base/base.h"
#include "lib/genpipe/value.h"

#include <endian.h>

__extension__ typedef __int128 gp_int128;
__extension__ typedef unsigned __int128 gp_uint128;

#define GP_SMALL_DIGITS 18 /* always fit in 64 bits; also the most places of a GP_DECIMAL */
#define GP_EXACT_DIGITS 38

extern const int64_t gp_powers_of_ten[GP_SMALL_DIGITS + 1];

static inline bool gp_is_small(gp_value number)
{
    return number.kind == GP_INT || number.kind == GP_DECIMAL;
}

gp_value gp_parse_any_number(const char *text, size_t length);

/* How many digits eight bytes start with, up to seven. */
GP_HOT_INLINE size_t gp_leading_digits(const char *text)
{
    const uint64_t every_byte = UINT64_C(0x0101010101010101);
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    bytes = le64toh(bytes) ^ '0' * every_byte;
    uint64_t others = (bytes | (bytes + 0x76 * every_byte)) & 0x80 * every_byte;
    return (size_t)__builtin_ctzll(others | UINT64_C(1) << 63) / 8;
}

/* Four to eight bytes, all at once: a loop would end at a place that cannot be predicted.
 * GP_INVALID unless they are an optional minus, digits, and perhaps a point between digits. */
GP_HOT_INLINE gp_value gp_parse_short_number(const char *text, size_t length)
{
    const uint64_t every_byte = UINT64_C(0x0101010101010101);
    uint32_t first;
    uint32_t last;
    memcpy(&first, text, sizeof first);
    memcpy(&last, text + length - sizeof last, sizeof last);
    const unsigned unused_bits = 8 * (unsigned)(sizeof(uint64_t) - length);
    const bool negative = text[0] == '-';

    /* Digits become their values, with the last in the top byte and zeros before the first. */
    uint64_t digits = (uint64_t)(le32toh(last) ^ 0x30303030) << 32 |
                      (uint64_t)(le32toh(first) ^ 0x30303030) << unused_bits;
    digits &= ~((uint64_t)(negative ? 0xFF : 0) << unused_bits);

    /* The lowest byte that is no digit must be the point: those before it move up over it. */
    uint64_t others = (digits | (digits + 0x76 * every_byte)) & 0x80 * every_byte;
    uint64_t point = (others & -others) >> 7;
    bool valid = (others == point << 7) & ((digits & point * 0xFF) == point * ('.' ^ '0')) &
                 (point >> 56 == 0);
    uint64_t before = point - (point != 0);
    digits = (digits & before) << 8 | (digits & ~(before | point * 0xFF));

    digits = (digits * 10 + (digits >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
    digits = (digits * 100 + (digits >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
    int64_t magnitude = (uint32_t)(digits * 10000 + (digits >> 32));
    uint32_t places = 7 - (uint32_t)__builtin_ctzll(point | UINT64_C(1) << 56) / 8;
    return valid ? gp_decimal(negative ? -magnitude : magnitude, places) : gp_invalid();
}

/* The number that the text spells, null if it is blank, else GP_INVALID. A GP_NUMBER borrows the
 * text. Plain short numbers, which most are, never leave this function. */
GP_HOT_INLINE gp_value gp_parse_number(const char *text, size_t length)
{
    if (length >= 4 && length <= 8) {
        gp_value number = gp_parse_short_number(text, length);
        return GP_LIKELY(number.kind != GP_INVALID) ? number : gp_parse_any_number(text, length);
    }
    if (GP_UNLIKELY(length - 1 >= GP_SMALL_DIGITS)) {
        return gp_parse_any_number(text, length);
    }
    const char *end = text + length;
    bool negative = text[0] == '-';
    const char *at = text + negative;
    int64_t digits = 0;
    for (; at < end && gp_is_digit(*at); at++) {
        digits = digits * 10 + (*at - '0');
    }
    uint32_t places = 0;
    if (at < end && *at == '.') {
        for (at++; at < end && gp_is_digit(*at); at++, places++) {
            digits = digits * 10 + (*at - '0');
        }
    }
    if (GP_UNLIKELY(at < end || !gp_is_digit(end[-1]))) {
        return gp_parse_any_number(text, length);
    }
    return gp_decimal(negative ? -digits : digits, places);
}

/* Any value as a number, null or GP_INVALID. */
GP_HOT_INLINE gp_value gp_to_number(gp_value value)
{
    if (value.kind >= GP_TEXT && value.kind <= GP_NUMBER) {
        return gp_parse_number(value.text, value.length);
    }
    bool is_number = value.kind >= GP_INT && value.kind <= GP_DOUBLE;
    return is_number || value.kind == GP_NULL ? value : gp_invalid();
}

/* The nearest double, which may be infinite. */
double gp_number_to_double(gp_value number);

/* Whether it is not zero, though the nearest double is. */
bool gp_is_too_small(gp_value number);

int gp_compare_any_numbers(gp_value a, gp_value b);

/* Below, at or above zero. Exact at any length, unless one is a double. */
GP_HOT_INLINE int gp_compare_numbers(gp_value a, gp_value b)
{
    if (GP_UNLIKELY(!gp_is_small(a) || !gp_is_small(b))) {
        return gp_compare_any_numbers(a, b);
    }
    gp_int128 left = (gp_int128)a.integer * gp_powers_of_ten[b.length];
    gp_int128 right = (gp_int128)b.integer * gp_powers_of_ten[a.length];
    return (left > right) - (left < right);
}

/* A decimal of up to GP_EXACT_DIGITS digits: coefficient / 10^places. */
typedef struct gp_wide {
    gp_int128 coefficient;
    unsigned places;
} gp_wide;

/* False for a double, and for a number with too many digits. */
bool gp_number_to_wide(gp_value number, gp_wide *wide);

/* Whether it is written with neither a point nor an exponent. */
bool gp_is_written_whole(gp_value number);

/* Whether the text is a number as other countries write it: 7,25 or 1.234,5 or 1,200.50. */
bool gp_is_local_number(gp_value text);

/* These write at most sizeof(gp_spelling) bytes and return how many count. */
size_t gp_print_decimal(char *out, int64_t coefficient, unsigned places);
size_t gp_print_wide(char *out, gp_wide wide);

/* A GP_NUMBER with all its digits, as 1.25e+40. It may grow by sizeof(gp_spelling) bytes. */
size_t gp_print_with_exponent(char *out, gp_value number);

/* The shortest digits that read back as the same finite double. */
size_t gp_print_double(char *out, double real);

#endif
