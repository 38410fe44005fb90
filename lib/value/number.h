/* Numbers. One is GP_INT or GP_DECIMAL where 64 bits hold it exactly, GP_DOUBLE where it is
 * inexact anyway, and otherwise GP_NUMBER, which keeps its digits as text. */
#ifndef GP_NUMBER_H
#define GP_NUMBER_H

#include "lib/genpipe/value.h"
#include "lib/value/digits.h"

__extension__ typedef __int128 gp_int128;
__extension__ typedef unsigned __int128 gp_uint128;

#define GP_SMALL_DIGITS 18 /* always fit in 64 bits; also the most places of a GP_DECIMAL */
#define GP_EXACT_DIGITS 38

extern const int64_t gp_powers_of_ten[GP_SMALL_DIGITS + 1];

static inline bool gp_is_small(gp_value number)
{
    return number.kind == GP_INT || number.kind == GP_DECIMAL;
}

/* The slower parts of gp_parse_number: for any text, and for one of more than eight bytes. */
gp_value gp_parse_any_number(const char *text, size_t length);
gp_value gp_parse_long_number(const char *text, size_t length);

/* The number that the text spells, null if it is blank, else GP_INVALID. A GP_NUMBER borrows the
 * text. Plain short numbers, which most are, never leave this function. */
GP_HOT_INLINE gp_value gp_parse_number(const char *text, size_t length)
{
    if (length - 1 >= sizeof(uint64_t)) {
        return length > 0 ? gp_parse_long_number(text, length) : gp_null();
    }
    if (length < 4) {
        /* The same byte may be two of these, or all three. */
        const unsigned first = (unsigned char)text[0] - (unsigned)'0';
        const unsigned middle = (unsigned char)text[length / 2] - (unsigned)'0';
        const unsigned last = (unsigned char)text[length - 1] - (unsigned)'0';
        if (first < 10 && middle < 10 && last < 10) {
            static const uint8_t weights[][2] = {{0, 0}, {0, 0}, {10, 0}, {100, 10}};
            return gp_int(first * weights[length][0] + middle * weights[length][1] + last);
        }
    }
    const unsigned unused_bits = 8 * (unsigned)(sizeof(uint64_t) - length);
    const bool negative = text[0] == '-';
    const uint64_t sign = negative ? '-' ^ '0' : 0;
    gp_piece piece =
        gp_read_piece((gp_load_few(text, length) ^ GP_EIGHT_ZEROS ^ sign) << unused_bits);
    if (GP_UNLIKELY(!piece.valid || !gp_is_digit(text[length - 1]))) {
        return gp_parse_any_number(text, length);
    }
    return gp_decimal(negative ? -(int64_t)piece.value : piece.value, piece.places);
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

double gp_any_number_to_double(gp_value number);

/* Whether it is in the range where a double holds every whole number. */
static inline bool gp_fits_double(int64_t integer)
{
    const int64_t limit = INT64_C(1) << 53;
    return integer > -limit && integer < limit;
}

/* The nearest double, which may be infinite. */
GP_HOT_INLINE double gp_number_to_double(gp_value number)
{
    if (number.kind == GP_INT) {
        return (double)number.integer;
    }
    if (number.kind == GP_DECIMAL && gp_fits_double(number.integer)) {
        return (double)number.integer / (double)gp_powers_of_ten[number.length];
    }
    return number.kind == GP_DOUBLE ? number.real : gp_any_number_to_double(number);
}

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

/* Below, at or above zero. */
GP_HOT_INLINE int gp_sign_of(gp_value number)
{
    if (gp_is_small(number)) {
        return (number.integer > 0) - (number.integer < 0);
    }
    return gp_compare_any_numbers(number, gp_int(0));
}

/* A decimal of up to GP_EXACT_DIGITS digits: coefficient / 10^places. */
typedef struct gp_wide {
    gp_int128 coefficient;
    unsigned places;
} gp_wide;

/* A number that points to a gp_wide. Only arithmetic.h makes one, to spare a result from being
 * printed and read again. This file and that one take it as any other number, once gp_to_number is
 * past; for anything else it must first go through gp_spelled. */
#define GP_WIDE GP_POINTER

bool gp_spelling_to_wide(gp_value number, gp_wide *wide);

/* False for a double, and for a number with too many digits. */
GP_HOT_INLINE bool gp_number_to_wide(gp_value number, gp_wide *wide)
{
    if (gp_is_small(number)) {
        *wide = (gp_wide){number.integer, number.length};
        return true;
    }
    if (number.kind == GP_WIDE) {
        const gp_wide *pointed = number.pointer;
        *wide = (gp_wide){pointed->coefficient, pointed->places};
        return true;
    }
    gp_wide spelled; /* so that the caller's can stay in registers */
    if (number.kind != GP_NUMBER || !gp_spelling_to_wide(number, &spelled)) {
        return false;
    }
    *wide = (gp_wide){spelled.coefficient, spelled.places};
    return true;
}

static inline bool gp_fits_small(gp_wide wide)
{
    return wide.places <= GP_SMALL_DIGITS && wide.coefficient == (int64_t)wide.coefficient;
}

static inline gp_uint128 gp_magnitude(gp_int128 coefficient)
{
    return coefficient < 0 ? -(gp_uint128)coefficient : (gp_uint128)coefficient;
}

/* Up to GP_EXACT_DIGITS. */
static inline gp_int128 gp_wide_power_of_ten(unsigned exponent)
{
    gp_int128 power = 1;
    for (; exponent > GP_SMALL_DIGITS; exponent -= GP_SMALL_DIGITS) {
        power *= gp_powers_of_ten[GP_SMALL_DIGITS];
    }
    return power * gp_powers_of_ten[exponent];
}

/* Whether it is written with neither a point nor an exponent. */
bool gp_is_written_whole(gp_value number);

/* Whether the text is a number as other countries write it: 7,25 or 1.234,5 or 1,200.50. */
bool gp_is_local_number(gp_value text);

/* These write at most sizeof(gp_spelling) bytes and return how many count. */
size_t gp_print_decimal(char *out, int64_t coefficient, unsigned places);
size_t gp_print_wide(char *out, gp_wide wide);

/* A GP_WIDE as a GP_NUMBER whose digits are in the room. Any other value is left as it is. */
static inline gp_value gp_spelled(gp_value number, gp_spelling *room)
{
    if (number.kind != GP_WIDE) {
        return number;
    }
    return gp_span(GP_NUMBER, room->text, gp_print_wide(room->text, *(gp_wide *)number.pointer));
}

/* A GP_NUMBER with all its digits, as 1.25e+40. It may grow by sizeof(gp_spelling) bytes. */
size_t gp_print_with_exponent(char *out, gp_value number);

/* The shortest digits that read back as the same finite double. */
size_t gp_print_double(char *out, double real);

#endif
