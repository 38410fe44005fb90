/* Printing numbers. Nothing here depends on the locale. */
#include "lib/value/number.h"

#include "lib/value/order.h"
#include "lib/value/real.h"

#include <inttypes.h>
#include <math.h>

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

/* One to eight digits. It writes eight bytes. */
GP_HOT_INLINE void put_few(char *out, uint64_t n, size_t count)
{
    gp_store_eight(out, (gp_split_digits((uint32_t)n) ^ GP_EIGHT_ZEROS) >> 8 * (8 - count));
}

/* Writes n in so many digits, from 1 to 24, and may spoil seven bytes after them. */
GP_HOT_INLINE void put_digits(char *out, uint64_t n, size_t count)
{
    if (count <= 8) {
        put_few(out, n, count);
        return;
    }
    const uint64_t upper = n / GP_TEN_TO_THE_EIGHT;
    if (count <= 16) {
        put_few(out, upper, count - 8);
    } else {
        put_few(out, upper / GP_TEN_TO_THE_EIGHT, count - 16);
        put_few(out + count - 16, upper % GP_TEN_TO_THE_EIGHT, 8);
    }
    put_few(out + count - 8, n % GP_TEN_TO_THE_EIGHT, 8);
}

static size_t print_magnitude(char *out, uint64_t n, size_t places)
{
    const size_t count = gp_max(digit_count(n), places + 1);
    if (places == 0) {
        put_digits(out, n, count);
        return count;
    }
    const size_t whole = count - places;
    if (count <= 8) {
        const uint64_t text = gp_split_digits((uint32_t)n) ^ GP_EIGHT_ZEROS;
        gp_store_eight(out, text >> 8 * (8 - count));
        gp_store_eight(out + whole, text >> 8 * (8 - places) << 8 | '.');
        return count + 1;
    }
    const uint64_t unit = (uint64_t)gp_powers_of_ten[places];
    put_digits(out, n / unit, whole);
    out[whole] = '.';
    put_digits(out + whole + 1, n % unit, places);
    return count + 1;
}

size_t gp_print_decimal(char *out, int64_t coefficient, unsigned places)
{
    bool negative = coefficient < 0;
    out[0] = '-';
    uint64_t magnitude = negative ? -(uint64_t)coefficient : (uint64_t)coefficient;
    return negative + print_magnitude(out + negative, magnitude, places);
}

static size_t put_wide_digits(char *out, gp_uint128 n, size_t at_least)
{
    const size_t half = GP_EXACT_DIGITS / 2;
    const uint64_t unit = (uint64_t)gp_wide_power_of_ten(half);
    const uint64_t upper = (uint64_t)(n / unit);
    const uint64_t lower = (uint64_t)(n - (gp_uint128)upper * unit);
    const size_t count =
        gp_max(upper > 0 ? half + digit_count(upper) : digit_count(lower), at_least);
    if (count <= half) {
        put_digits(out, lower, count);
    } else {
        put_digits(out, upper, count - half);
        put_digits(out + count - half, lower, half);
    }
    return count;
}

size_t gp_print_wide(char *out, gp_wide wide)
{
    const bool negative = wide.coefficient < 0;
    out[0] = '-';
    size_t length =
        negative + put_wide_digits(out + negative, gp_magnitude(wide.coefficient), wide.places + 1);
    if (wide.places == 0) {
        return length;
    }
    char *point = out + length - wide.places;
    memmove(point + 1, point, wide.places);
    *point = '.';
    return length + 1;
}

static size_t print_exponent(char *out, int64_t power)
{
    out[0] = 'e';
    out[1] = power < 0 ? '-' : '+';
    return 2 + gp_print_decimal(out + 2, imaxabs(power), 0);
}

size_t gp_print_with_exponent(char *out, gp_value number)
{
    gp_spelling room;
    gp_digits digits = gp_digits_of(number, &room);
    size_t count = gp_significant_digits(&digits);
    if (count == 0) {
        return gp_print_decimal(out, 0, 0);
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

/* The digits of a double, made up with zeros to all 17. */
struct figures {
    char first;
    gp_uint128 others; /* as text, with the second in the lowest byte */
    size_t count;      /* without the zeros at the end */
};

/* How many of eight digits are left without the zeros at their end. */
static size_t without_zeros(uint64_t digits)
{
    return (size_t)(70 - __builtin_clzll(digits << 1 | 1)) / 8;
}

GP_HOT_INLINE struct figures figures_of(uint64_t n)
{
    const uint32_t upper = (uint32_t)(n / GP_TEN_TO_THE_EIGHT);
    const uint64_t middle = gp_split_digits(upper % GP_TEN_TO_THE_EIGHT);
    const uint64_t last = gp_split_digits((uint32_t)(n % GP_TEN_TO_THE_EIGHT));
    return (struct figures){
        .first = (char)('0' + upper / GP_TEN_TO_THE_EIGHT),
        .others = (gp_uint128)(last ^ GP_EIGHT_ZEROS) << 64 | (middle ^ GP_EIGHT_ZEROS),
        .count = 1 + gp_max(without_zeros(middle), (8 + without_zeros(last)) * (last != 0)),
    };
}

GP_HOT_INLINE void put_sixteen(char *out, gp_uint128 text)
{
    gp_store_eight(out, (uint64_t)text);
    gp_store_eight(out + 8, (uint64_t)(text >> 64));
}

/* With a point after so many, if any are left for after it. */
GP_HOT_INLINE size_t put_figures(char *out, struct figures figures, size_t whole)
{
    out[0] = figures.first;
    put_sixteen(out + 1, figures.others);
    if (whole >= GP_DOUBLE_DIGITS) {
        gp_store_eight(out + GP_DOUBLE_DIGITS, GP_EIGHT_ZEROS);
        return whole;
    }
    out[whole] = '.';
    put_sixteen(out + whole + 1, figures.others >> 8 * (whole - 1));
    return gp_max(figures.count, whole) + (figures.count > whole);
}

static size_t print_scientific(char *out, gp_scientific number)
{
    const int power = number.exponent + GP_DOUBLE_DIGITS - 1;
    const struct figures figures = figures_of(number.digits);
    if (power < PLAIN_FROM || power >= PLAIN_UNTIL) {
        size_t length = put_figures(out, figures, 1);
        return length + print_exponent(out + length, power);
    }
    if (power >= 0) {
        return put_figures(out, figures, (size_t)power + 1);
    }
    const size_t before = (size_t)(1 - power);
    gp_store_eight(out, gp_load_eight("0.000000"));
    put_figures(out + before, figures, GP_DOUBLE_DIGITS);
    return before + figures.count;
}

size_t gp_print_double(char *out, double real)
{
    if (real == 0) {
        return gp_print_decimal(out, 0, 0);
    }
    bool negative = real < 0;
    out[0] = '-';
    if (!isfinite(real)) {
        memcpy(out + negative, isnan(real) ? "nan" : "inf", 4);
        return negative + 3U;
    }
    return negative + print_scientific(out + negative, gp_shortest_digits(fabs(real)));
}
