/* Reading and comparing numbers. Nothing here depends on the locale. */
#include "lib/value/number.h"

#include "lib/base/text.h"
#include "lib/value/order.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define LARGEST_EXPONENT INT64_C(1000000000000000)
#define DIGITS_THAT_DECIDE_A_DOUBLE 800

const int64_t gp_powers_of_ten[] = {
    1,
    10,
    100,
    1000,
    10000,
    100000,
    1000000,
    10000000,
    100000000,
    1000000000,
    10000000000,
    100000000000,
    1000000000000,
    10000000000000,
    100000000000000,
    1000000000000000,
    10000000000000000,
    100000000000000000,
    1000000000000000000,
};

static const char *skip_sign(const char *at, const char *end, bool *negative)
{
    *negative = at < end && *at == '-';
    return at + (at < end && (*at == '-' || *at == '+'));
}

static bool read_exponent(const char *at, const char *end, int64_t *exponent)
{
    *exponent = 0;
    if (at == end) {
        return true;
    }
    bool negative;
    const char *first = skip_sign(at + 1, end, &negative);
    if (gp_lower(*at) != 'e' || first == end || gp_after_digits(first, end) != end) {
        return false;
    }
    for (at = first; at < end && *exponent < LARGEST_EXPONENT; at++) {
        *exponent = *exponent * 10 + (*at - '0');
    }
    *exponent = negative ? -*exponent : *exponent;
    return true;
}

static bool take_apart(gp_value text, gp_digits *number)
{
    const char *end = text.text + text.length;
    const char *first = skip_sign(text.text, end, &number->negative);
    const char *point = gp_after_digits(first, end);
    bool has_point = point < end && *point == '.';
    const char *last = has_point ? gp_after_digits(point + 1, end) : point;
    bool valid = read_exponent(last, end, &number->exponent) && last - first > has_point;
    while (first < last && (*first == '0' || *first == '.')) {
        first++;
    }
    bool point_among_digits = has_point && point >= first;
    number->digits = first;
    number->point = point_among_digits ? point : last;
    number->count = (size_t)(last - first) - point_among_digits;
    number->exponent -= has_point ? last - point - 1 : 0;
    return valid;
}

static bool spelling_to_wide(const gp_digits *number, gp_wide *wide)
{
    int64_t zeros = number->count > 0 && number->exponent > 0 ? number->exponent : 0;
    if ((int64_t)number->count + zeros > GP_EXACT_DIGITS || number->exponent < -GP_EXACT_DIGITS) {
        return false;
    }
    gp_int128 coefficient = 0;
    for (size_t i = 0; i < number->count + (size_t)zeros; i++) {
        coefficient = coefficient * 10 + gp_digit_at(number, i);
    }
    wide->coefficient = number->negative ? -coefficient : coefficient;
    wide->places = number->exponent < 0 ? (unsigned)-number->exponent : 0;
    return true;
}

gp_value gp_parse_any_number(const char *text, size_t length)
{
    gp_value trimmed = gp_trimmed(gp_span(GP_NUMBER, text, length));
    if (trimmed.length == 0) {
        return gp_null();
    }
    gp_digits number;
    if (!take_apart(trimmed, &number)) {
        return gp_invalid();
    }
    gp_wide wide;
    bool small = spelling_to_wide(&number, &wide) && wide.places <= GP_SMALL_DIGITS &&
                 wide.coefficient == (int64_t)wide.coefficient;
    return small ? gp_decimal((int64_t)wide.coefficient, wide.places) : trimmed;
}

bool gp_number_to_wide(gp_value number, gp_wide *wide)
{
    if (gp_is_small(number)) {
        *wide = (gp_wide){number.integer, number.length};
        return true;
    }
    gp_digits spelling;
    return number.kind == GP_NUMBER && take_apart(number, &spelling) &&
           spelling_to_wide(&spelling, wide);
}

bool gp_is_written_whole(gp_value number)
{
    if (number.kind != GP_NUMBER) {
        return number.kind == GP_INT;
    }
    const char *end = number.text + number.length;
    return gp_after_digits(number.text + 1, end) == end;
}

/* strtod is given no point, which is the only part that the locale changes. */
static double spelling_to_double(const gp_digits *number)
{
    char text[DIGITS_THAT_DECIDE_A_DOUBLE + 32] = "0";
    size_t kept = gp_min(number->count, DIGITS_THAT_DECIDE_A_DOUBLE);
    for (size_t i = 0; i < kept; i++) {
        text[1 + i] = (char)('0' + gp_digit_at(number, i));
    }
    size_t next_nonzero = kept;
    while (next_nonzero < number->count && gp_digit_at(number, next_nonzero) == 0) {
        next_nonzero++;
    }
    int64_t exponent = number->exponent + (int64_t)(number->count - kept) - 1;
    (void)snprintf(text + 1 + kept, sizeof text - 1 - kept, "%de%" PRId64,
                   next_nonzero < number->count, exponent);
    double magnitude = strtod(text, NULL);
    return number->negative ? -magnitude : magnitude;
}

static double decimal_to_double(int64_t coefficient, unsigned places)
{
    const uint64_t exact_limit = UINT64_C(1) << 53;
    uint64_t magnitude = coefficient < 0 ? -(uint64_t)coefficient : (uint64_t)coefficient;
    uint64_t divisor = (uint64_t)gp_powers_of_ten[places];
    if (magnitude <= exact_limit || places == 0) {
        return (double)coefficient / (double)divisor;
    }
    /* A 63- or 64-bit quotient whose last bit tells of any remainder rounds once, correctly. */
    int shift = 63 + __builtin_clzll(magnitude) - __builtin_clzll(divisor);
    gp_uint128 dividend = (gp_uint128)magnitude << shift;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    quotient |= (gp_uint128)quotient * divisor != dividend;
    double real = ldexp((double)quotient, -shift);
    return coefficient < 0 ? -real : real;
}

double gp_number_to_double(gp_value number)
{
    if (number.kind == GP_DOUBLE) {
        return number.real;
    }
    if (gp_is_small(number)) {
        return decimal_to_double(number.integer, number.length);
    }
    gp_digits spelling;
    take_apart(number, &spelling);
    return spelling_to_double(&spelling);
}

bool gp_is_too_small(gp_value number)
{
    return number.kind == GP_NUMBER && gp_number_to_double(number) == 0 &&
           gp_compare_numbers(number, gp_int(0)) != 0;
}

gp_digits gp_digits_of(gp_value number, gp_spelling *room)
{
    gp_digits digits;
    take_apart(gp_value_text(number, room), &digits);
    return digits;
}

static int sign_of(const gp_digits *number)
{
    if (number->count == 0) {
        return 0;
    }
    return number->negative ? -1 : 1;
}

static int compare_magnitudes(const gp_digits *a, const gp_digits *b)
{
    int64_t a_size = (int64_t)a->count + a->exponent;
    int64_t b_size = (int64_t)b->count + b->exponent;
    int order = (a_size > b_size) - (a_size < b_size);
    for (size_t i = 0; order == 0 && i < gp_max(a->count, b->count); i++) {
        order = gp_digit_at(a, i) - gp_digit_at(b, i);
    }
    return order;
}

int gp_compare_any_numbers(gp_value a, gp_value b)
{
    if (a.kind == GP_DOUBLE || b.kind == GP_DOUBLE) {
        double left = gp_number_to_double(a);
        double right = gp_number_to_double(b);
        /* A zero may be a number that is too small for a double: its digits tell. */
        if (left != 0 || right != 0) {
            return (left > right) - (left < right);
        }
    }
    gp_spelling left_room;
    gp_spelling right_room;
    gp_digits left = gp_digits_of(a, &left_room);
    gp_digits right = gp_digits_of(b, &right_room);
    if (sign_of(&left) != sign_of(&right)) {
        return sign_of(&left) - sign_of(&right);
    }
    return sign_of(&left) * compare_magnitudes(&left, &right);
}

bool gp_is_local_number(gp_value text)
{
    text = gp_trimmed(text);
    const char *end = text.text + text.length;
    bool negative;
    const char *at = skip_sign(text.text, end, &negative);
    bool has_comma = false;
    for (;;) {
        const char *mark = gp_after_digits(at, end);
        if (mark == at || mark == end) {
            return mark > at && has_comma;
        }
        if (*mark != ',' && *mark != '.' && *mark != ' ' && *mark != '\'') {
            return false;
        }
        has_comma |= *mark == ',';
        at = mark + 1;
    }
}
