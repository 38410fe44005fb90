/* Reading and comparing numbers. Nothing here depends on the locale. */
#include "lib/value/number.h"

#include "lib/base/text.h"
#include "lib/value/order.h"
#include "lib/value/real.h"

#include <inttypes.h>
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

static const char *after_many_digits(const char *at, const char *end)
{
    for (; end - at >= 8; at += 8) {
        uint64_t others = gp_other_than_digits(gp_load_eight(at) ^ GP_EIGHT_ZEROS);
        if (others != 0) {
            return at + __builtin_ctzll(others) / 8;
        }
    }
    return gp_after_digits(at, end);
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
    const char *point = after_many_digits(first, end);
    bool has_point = point < end && *point == '.';
    const char *last = has_point ? after_many_digits(point + 1, end) : point;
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

GP_HOT_INLINE gp_uint128 append_digits(gp_uint128 n, const char *at, size_t count)
{
    while (count > 0) {
        const size_t some = gp_min(count, 8);
        uint64_t digits = (gp_load_few(at, some) ^ GP_EIGHT_ZEROS) << 8 * (8 - some);
        n = n * (uint64_t)gp_powers_of_ten[some] + gp_join_digits(digits);
        at += some;
        count -= some;
    }
    return n;
}

gp_uint128 gp_first_digits(const gp_digits *number, size_t count)
{
    const size_t whole = gp_min(count, (size_t)(number->point - number->digits));
    gp_uint128 n = append_digits(0, number->digits, whole);
    return count > whole ? append_digits(n, number->point + 1, count - whole) : n;
}

static bool digits_to_wide(const gp_digits *number, gp_wide *wide)
{
    int64_t zeros = number->count > 0 && number->exponent > 0 ? number->exponent : 0;
    if ((int64_t)number->count + zeros > GP_EXACT_DIGITS || number->exponent < -GP_EXACT_DIGITS) {
        return false;
    }
    gp_int128 coefficient =
        (gp_int128)gp_first_digits(number, number->count) * gp_wide_power_of_ten((unsigned)zeros);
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
    bool small = number.count <= GP_SMALL_DIGITS + 1 && number.exponent >= -GP_SMALL_DIGITS &&
                 digits_to_wide(&number, &wide) && gp_fits_small(wide);
    return small ? gp_decimal((int64_t)wide.coefficient, wide.places) : trimmed;
}

/* So many digits that end there, from none to eight. The bytes before them must be readable. */
GP_HOT_INLINE uint64_t digits_before(const char *end, size_t count)
{
    const uint64_t wanted = ~(UINT64_MAX >> 4 * count >> 4 * count);
    return (gp_load_eight(end - 8) ^ GP_EIGHT_ZEROS) & wanted;
}

/* In three pieces: the first eight bytes, the last eight of the others, and any between them. */
gp_value gp_parse_long_number(const char *text, size_t length)
{
    const bool negative = text[0] == '-';
    const size_t others = length - negative - 8;
    if (others > GP_SMALL_DIGITS + 1 - 8) {
        return gp_parse_any_number(text, length);
    }
    const size_t in_last = gp_min(others, 8);
    const uint64_t middle = digits_before(text + length - in_last, others - in_last);
    const uint64_t last_digits = digits_before(text + length, in_last);
    const gp_piece first = gp_read_piece(gp_load_eight(text + negative) ^ GP_EIGHT_ZEROS);
    gp_piece last = {.value = gp_join_digits(last_digits),
                     .valid = gp_other_than_digits(last_digits) == 0};
    if (!last.valid && !first.has_point) {
        last = gp_read_piece(last_digits);
    }
    const uint64_t magnitude =
        first.value * (uint64_t)gp_powers_of_ten[others - last.has_point] +
        gp_join_digits(middle) * (uint64_t)gp_powers_of_ten[8 - last.has_point] + last.value;
    if (!first.valid || !last.valid || gp_other_than_digits(middle) != 0 || magnitude > INT64_MAX) {
        return gp_parse_any_number(text, length);
    }
    return gp_decimal(negative ? -(int64_t)magnitude : (int64_t)magnitude,
                      first.has_point ? first.places + (uint32_t)others : last.places);
}

bool gp_spelling_to_wide(gp_value number, gp_wide *wide)
{
    gp_digits digits;
    return take_apart(number, &digits) && digits_to_wide(&digits, wide);
}

bool gp_is_written_whole(gp_value number)
{
    if (number.kind == GP_WIDE) {
        return ((const gp_wide *)number.pointer)->places == 0;
    }
    if (number.kind != GP_NUMBER) {
        return number.kind == GP_INT;
    }
    const char *end = number.text + number.length;
    return gp_after_digits(number.text + 1, end) == end;
}

/* strtod is given no point, which is the only part that the locale changes. */
static GP_COLD double magnitude_by_strtod(const gp_digits *number)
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
    return strtod(text, NULL);
}

static GP_NOINLINE double spelling_to_double(gp_value number)
{
    gp_spelling room;
    gp_digits digits = gp_digits_of(number, &room);
    double real;
    if (digits.count > GP_EXACT_DIGITS ||
        !gp_nearest_double(gp_first_digits(&digits, digits.count), digits.exponent, &real)) {
        real = magnitude_by_strtod(&digits);
    }
    return digits.negative ? -real : real;
}

double gp_any_number_to_double(gp_value number)
{
    gp_wide wide;
    double real;
    if (number.kind != GP_NUMBER && gp_number_to_wide(number, &wide) &&
        gp_nearest_double(gp_magnitude(wide.coefficient), -(int64_t)wide.places, &real)) {
        return wide.coefficient < 0 ? -real : real;
    }
    return spelling_to_double(number);
}

bool gp_is_too_small(gp_value number)
{
    return number.kind == GP_NUMBER && gp_number_to_double(number) == 0 && gp_sign_of(number) != 0;
}

gp_digits gp_digits_of(gp_value number, gp_spelling *room)
{
    gp_digits digits;
    take_apart(gp_value_text(gp_spelled(number, room), room), &digits);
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
