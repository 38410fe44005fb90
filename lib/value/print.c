/* Printing numbers. Nothing here depends on the locale. */
#include "lib/value/number.h"

#include "lib/value/order.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define DOUBLE_DIGITS 17
#define PLAIN_FROM (-6) /* powers of ten that are printed without an exponent */
#define PLAIN_UNTIL 21

static size_t digit_count(uint64_t n)
{
    size_t guess = (size_t)(64 - __builtin_clzll(n | 1)) * 1233 >> 12; /* times log10(2) */
    if (guess > GP_SMALL_DIGITS) {
        return guess + (n / 10 >= (uint64_t)gp_powers_of_ten[GP_SMALL_DIGITS]);
    }
    return guess + ((n | 1) >= (uint64_t)gp_powers_of_ten[guess]);
}

/* Writes the last `count` digits of n, and returns what is left of it. */
static uint64_t put_digits(char *out, uint64_t n, size_t count)
{
    for (; count >= 2; count -= 2, n /= 100) {
        unsigned pair = (unsigned)(n % 100);
        out[count - 2] = (char)('0' + pair / 10);
        out[count - 1] = (char)('0' + pair % 10);
    }
    if (count == 1) {
        out[0] = (char)('0' + n % 10);
        n /= 10;
    }
    return n;
}

static size_t print_magnitude(char *out, uint64_t n, size_t places)
{
    size_t whole = gp_max(digit_count(n), places + 1) - places;
    out[whole] = '.';
    put_digits(out, put_digits(out + whole + 1, n, places), whole);
    return places > 0 ? whole + 1 + places : whole;
}

size_t gp_print_decimal(char *out, int64_t coefficient, unsigned places)
{
    bool negative = coefficient < 0;
    out[0] = '-';
    uint64_t magnitude = negative ? -(uint64_t)coefficient : (uint64_t)coefficient;
    return negative + print_magnitude(out + negative, magnitude, places);
}

size_t gp_print_wide(char *out, gp_wide wide)
{
    const uint64_t split = (uint64_t)gp_powers_of_ten[GP_SMALL_DIGITS];
    gp_uint128 rest = (gp_uint128)(wide.coefficient < 0 ? -wide.coefficient : wide.coefficient);
    char digits[3 * GP_SMALL_DIGITS];
    for (size_t end = sizeof digits; end > 0; end -= GP_SMALL_DIGITS, rest /= split) {
        put_digits(digits + end - GP_SMALL_DIGITS, (uint64_t)(rest % split), GP_SMALL_DIGITS);
    }
    size_t point = sizeof digits - wide.places;
    size_t first = 0;
    while (first + 1 < point && digits[first] == '0') {
        first++;
    }
    char *at = out;
    if (wide.coefficient < 0) {
        *at++ = '-';
    }
    for (size_t i = first; i < sizeof digits; i++) {
        if (i == point) {
            *at++ = '.';
        }
        *at++ = digits[i];
    }
    return (size_t)(at - out);
}

static size_t print_exponent(char *out, int64_t power)
{
    out[0] = 'e';
    out[1] = power < 0 ? '-' : '+';
    return 2 + print_magnitude(out + 2, (uint64_t)imaxabs(power), 0);
}

size_t gp_print_with_exponent(char *out, gp_value number)
{
    gp_spelling room;
    gp_digits digits = gp_digits_of(number, &room);
    size_t count = gp_significant_digits(&digits);
    if (count == 0) {
        return print_magnitude(out, 0, 0);
    }
    out[0] = '-';
    size_t length = digits.negative;
    for (size_t i = 0; i < count; i++) {
        if (i == 1) {
            out[length++] = '.';
        }
        out[length++] = (char)('0' + gp_digit_at(&digits, i));
    }
    return length + print_exponent(out + length, digits.exponent + (int64_t)digits.count - 1);
}

/* digits * 10^exponent */
struct scientific {
    uint64_t digits;
    int exponent;
};

/* Scales the double and the bounds of all that round to it to 17 or 18 digits, exactly, then drops
 * digits while a number within the bounds remains. False where 128 bits would not hold that. */
static bool shortest_by_integers(double real, struct scientific *out)
{
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    const uint64_t hidden_bit = UINT64_C(1) << 52;
    uint64_t significand = (bits & (hidden_bit - 1)) | hidden_bit;
    int binary_exponent = (int)(bits >> 52) - 1023;
    int scale = DOUBLE_DIGITS - 1 - ((binary_exponent * 1233) >> 12);
    int shift = 54 - binary_exponent - scale;
    if (scale < 0 || scale > 27 || shift < 1) {
        return false;
    }
    int first_half = scale / 2;
    uint64_t fives = ((uint64_t)gp_powers_of_ten[first_half] >> first_half) *
                     ((uint64_t)gp_powers_of_ten[scale - first_half] >> (scale - first_half));
    gp_uint128 exact = (gp_uint128)(4 * significand) * fives;
    gp_uint128 gap_below = (gp_uint128)fives * (significand == hidden_bit ? 1 : 2);
    unsigned open_bounds = significand & 1;
    uint64_t lowest = (uint64_t)((exact - gap_below - !open_bounds) >> shift) + 1;
    uint64_t highest = (uint64_t)((exact + 2 * (gp_uint128)fives - open_bounds) >> shift);

    int dropped = 0;
    uint64_t digits = (uint64_t)(exact >> shift);
    while ((lowest + 9) / 10 <= highest / 10) {
        lowest = (lowest + 9) / 10;
        highest /= 10;
        digits /= 10;
        dropped++;
    }
    gp_uint128 unit = (gp_uint128)gp_powers_of_ten[dropped] << shift;
    gp_uint128 twice_rest = 2 * (exact - digits * unit);
    bool round_up = twice_rest > unit || (twice_rest == unit && (digits & 1));
    digits += digits < lowest || (round_up && digits < highest);
    *out = (struct scientific){digits, dropped - scale};
    return true;
}

static bool reads_back(struct scientific number, double real)
{
    char text[48];
    (void)snprintf(text, sizeof text, "%" PRIu64 "e%d", number.digits, number.exponent);
    return strtod(text, NULL) == real;
}

static struct scientific rounded_to(double real, int count)
{
    char text[48];
    (void)snprintf(text, sizeof text, "%.*e", count - 1, real);
    struct scientific number = {0};
    const char *at = text;
    for (; *at != 'e'; at++) {
        if (gp_is_digit(*at)) {
            number.digits = number.digits * 10 + (uint64_t)(*at - '0');
        }
    }
    number.exponent = (int)strtol(at + 1, NULL, 10) - (count - 1);
    return number;
}

/* At a power of two the nearest digits can miss where the next ones up do not. */
static struct scientific shortest_by_trial(double real)
{
    for (int count = isnormal(real) ? DOUBLE_DIGITS - 2 : 1; count < DOUBLE_DIGITS; count++) {
        struct scientific nearest = rounded_to(real, count);
        struct scientific above = {nearest.digits + 1, nearest.exponent};
        if (reads_back(nearest, real)) {
            return nearest;
        }
        if (reads_back(above, real)) {
            return above;
        }
    }
    return rounded_to(real, DOUBLE_DIGITS);
}

static size_t print_scientific(char *out, struct scientific number)
{
    while (number.digits % 10 == 0) {
        number.digits /= 10;
        number.exponent++;
    }
    size_t count = digit_count(number.digits);
    int power = number.exponent + (int)count - 1;
    if (power < PLAIN_FROM || power >= PLAIN_UNTIL) {
        size_t length = print_magnitude(out, number.digits, count - 1);
        return length + print_exponent(out + length, power);
    }
    if (number.exponent < 0) {
        return print_magnitude(out, number.digits, (size_t)-number.exponent);
    }
    put_digits(out, number.digits, count);
    memset(out + count, '0', (size_t)number.exponent);
    return count + (size_t)number.exponent;
}

size_t gp_print_double(char *out, double real)
{
    if (real == 0) {
        return print_magnitude(out, 0, 0);
    }
    bool negative = real < 0;
    out[0] = '-';
    if (!isfinite(real)) {
        memcpy(out + negative, isnan(real) ? "nan" : "inf", 4);
        return negative + 3U;
    }
    struct scientific number;
    if (!shortest_by_integers(fabs(real), &number)) {
        number = shortest_by_trial(fabs(real));
    }
    return negative + print_scientific(out + negative, number);
}
