#include "lib/value/arithmetic.h"

#include "lib/value/order.h"

#include <math.h>

gp_value gp_no_answer(const char *why)
{
    return gp_span(GP_INVALID, why, strlen(why));
}

gp_value gp_finite(double real)
{
    if (isnan(real)) {
        return gp_no_answer("has no answer among the real numbers");
    }
    return isinf(real) ? gp_no_answer("is too large (the limit is about 1.8e308)")
                       : gp_double(real);
}

gp_value gp_to_real(gp_value number)
{
    double real = gp_number_to_double(number);
    if (real == 0 && gp_is_too_small(number)) {
        return gp_no_answer("is too small for a number");
    }
    return gp_finite(real);
}

static gp_int128 power_of_ten(unsigned exponent)
{
    gp_int128 power = 1;
    for (; exponent > GP_SMALL_DIGITS; exponent -= GP_SMALL_DIGITS) {
        power *= gp_powers_of_ten[GP_SMALL_DIGITS];
    }
    return power * gp_powers_of_ten[exponent];
}

static bool is_exact(gp_wide wide)
{
    gp_int128 limit = power_of_ten(GP_EXACT_DIGITS);
    return wide.places <= GP_EXACT_DIGITS && wide.coefficient < limit && wide.coefficient > -limit;
}

gp_value gp_wide_value(gp_wide wide, gp_spelling *room)
{
    if (wide.places <= GP_SMALL_DIGITS && wide.coefficient == (int64_t)wide.coefficient) {
        return gp_decimal((int64_t)wide.coefficient, wide.places);
    }
    return gp_span(GP_NUMBER, room->text, gp_print_wide(room->text, wide));
}

/* False, with neither changed, if one would outgrow 128 bits. */
static bool align(gp_wide *a, gp_wide *b)
{
    gp_wide *coarser = a->places < b->places ? a : b;
    gp_wide aligned = {.places = (unsigned)gp_max(a->places, b->places)};
    gp_int128 factor = power_of_ten(aligned.places - coarser->places);
    if (__builtin_mul_overflow(coarser->coefficient, factor, &aligned.coefficient)) {
        return false;
    }
    *coarser = aligned;
    return true;
}

static gp_uint128 magnitude_of(gp_int128 coefficient)
{
    return (gp_uint128)(coefficient < 0 ? -coefficient : coefficient);
}

/* // and %, where the dividend has too many digits to be given the divisor's places: long division,
 * with each digit found by adding, since ten times the remainder might not fit either. */
static bool divide_long(gp_operation operation, gp_wide a, gp_wide b, gp_wide *out)
{
    const gp_uint128 divisor = magnitude_of(b.coefficient);
    gp_uint128 remainder = magnitude_of(a.coefficient) % divisor;
    gp_int128 quotient = (gp_int128)(magnitude_of(a.coefficient) / divisor);
    bool fits = true;
    for (unsigned place = a.places; place < b.places; place++) {
        gp_uint128 tenfold = 0;
        int digit = 0;
        for (int i = 0; i < 10; i++) {
            tenfold += remainder;
            if (tenfold >= divisor) {
                tenfold -= divisor;
                digit++;
            }
        }
        remainder = tenfold;
        fits = fits && quotient < power_of_ten(GP_EXACT_DIGITS - 1);
        quotient = fits ? quotient * 10 + digit : 0;
    }
    if ((a.coefficient < 0) != (b.coefficient < 0)) {
        quotient = -quotient - (remainder != 0);
        remainder = remainder != 0 ? divisor - remainder : 0;
    }
    gp_int128 modulus = b.coefficient < 0 ? -(gp_int128)remainder : (gp_int128)remainder;
    *out = operation == GP_MODULO ? (gp_wide){modulus, b.places} : (gp_wide){quotient, 0};
    return fits || operation == GP_MODULO;
}

/* The coarser one is given its places in two halves, since it may be too long by itself and yet
 * be brought back within bounds by the other. */
static bool add_long(gp_wide a, gp_wide b, gp_wide *out)
{
    const gp_wide coarser = a.places < b.places ? a : b;
    *out = a.places < b.places ? b : a;
    gp_int128 half;
    return !__builtin_mul_overflow(coarser.coefficient,
                                   power_of_ten(out->places - coarser.places) / 2, &half) &&
           !__builtin_add_overflow(out->coefficient, half, &out->coefficient) &&
           !__builtin_add_overflow(out->coefficient, half, &out->coefficient);
}

/* // and %, where the divisor has too many digits to be given the dividend's places. */
static bool divide_by_larger(gp_operation operation, gp_wide a, gp_wide b, gp_wide *out)
{
    bool is_below_zero = a.coefficient != 0 && (a.coefficient < 0) != (b.coefficient < 0);
    if (operation == GP_MODULO && is_below_zero) {
        return add_long(a, b, out);
    }
    *out = operation == GP_MODULO ? a : (gp_wide){is_below_zero ? -1 : 0, 0};
    return true;
}

static bool calculate_128(gp_operation operation, gp_wide a, gp_wide b, gp_wide *out)
{
    if (operation == GP_MULTIPLY) {
        out->places = a.places + b.places;
        return !__builtin_mul_overflow(a.coefficient, b.coefficient, &out->coefficient);
    }
    if (operation == GP_ADD || operation == GP_SUBTRACT) {
        b.coefficient = operation == GP_ADD ? b.coefficient : -b.coefficient;
        if (!align(&a, &b)) {
            return add_long(a, b, out);
        }
        out->places = a.places;
        return !__builtin_add_overflow(a.coefficient, b.coefficient, &out->coefficient);
    }
    if (!align(&a, &b)) {
        return a.places < b.places ? divide_long(operation, a, b, out)
                                   : divide_by_larger(operation, a, b, out);
    }
    gp_int128 quotient = a.coefficient / b.coefficient;
    gp_int128 remainder = a.coefficient % b.coefficient;
    if (remainder != 0 && (remainder < 0) != (b.coefficient < 0)) {
        quotient--;
        remainder += b.coefficient;
    }
    *out = operation == GP_MODULO ? (gp_wide){remainder, a.places} : (gp_wide){quotient, 0};
    return true;
}

bool gp_calculate_wide(gp_operation operation, gp_wide a, gp_wide b, gp_wide *out)
{
    return calculate_128(operation, a, b, out) && is_exact(*out);
}

/* coefficient * 10^exponent, where the exponent may be far beyond what a gp_wide has room for. */
struct scaled {
    gp_int128 coefficient;
    int64_t exponent;
};

/* Without its trailing zeros. False if too many digits are left. */
static bool to_scaled(gp_value number, struct scaled *out)
{
    gp_spelling room;
    gp_digits digits = gp_digits_of(number, &room);
    size_t count = gp_significant_digits(&digits);
    if (count > GP_EXACT_DIGITS) {
        return false;
    }
    gp_int128 magnitude = 0;
    for (size_t i = 0; i < count; i++) {
        magnitude = magnitude * 10 + gp_digit_at(&digits, i);
    }
    out->coefficient = digits.negative ? -magnitude : magnitude;
    out->exponent = digits.exponent + (int64_t)(digits.count - count);
    return true;
}

/* A two of one factor and a five of the other would be a trailing zero of the product. */
static void cancel_tens(struct scaled *twos, struct scaled *fives)
{
    while (twos->coefficient % 2 == 0 && fives->coefficient % 5 == 0) {
        twos->coefficient /= 2;
        fives->coefficient /= 5;
        twos->exponent++;
    }
}

/* For a product that fits only once its zeros are left out, such as 1e40 * 1.5e-30. */
static bool multiply_scaled(gp_value a, gp_value b, gp_wide *out)
{
    struct scaled left;
    struct scaled right;
    if (!to_scaled(a, &left) || !to_scaled(b, &right)) {
        return false;
    }
    if (left.coefficient == 0 || right.coefficient == 0) {
        *out = (gp_wide){0};
        return true;
    }
    cancel_tens(&left, &right);
    cancel_tens(&right, &left);
    int64_t exponent = left.exponent + right.exponent;
    if (exponent < -GP_EXACT_DIGITS || exponent >= GP_EXACT_DIGITS) {
        return false;
    }
    gp_wide scale = exponent < 0 ? (gp_wide){1, (unsigned)-exponent}
                                 : (gp_wide){power_of_ten((unsigned)exponent), 0};
    return gp_calculate_wide(GP_MULTIPLY, (gp_wide){left.coefficient, 0},
                             (gp_wide){right.coefficient, 0}, out) &&
           gp_calculate_wide(GP_MULTIPLY, *out, scale, out);
}

static double calculate_double(gp_operation operation, double a, double b)
{
    switch (operation) {
    case GP_ADD:
        return a + b;
    case GP_SUBTRACT:
        return a - b;
    case GP_MULTIPLY:
        return a * b;
    case GP_DIVIDE:
        return a / b;
    default:
        break;
    }
    double remainder = fmod(a, b);
    if (remainder != 0 && (remainder < 0) != (b < 0)) {
        remainder += b;
    }
    return operation == GP_MODULO ? remainder : round((a - remainder) / b);
}

static gp_value calculate_inexactly(gp_operation operation, gp_value a, gp_value b)
{
    gp_value left = gp_to_real(a);
    gp_value right = gp_to_real(b);
    if (left.kind == GP_INVALID || right.kind == GP_INVALID) {
        return left.kind == GP_INVALID ? left : right;
    }
    return gp_finite(calculate_double(operation, left.real, right.real));
}

/* Scaling both to whole numbers first makes 0.3 / 0.1 the 3 that it is on paper. */
static gp_value divide(gp_value a, gp_value b)
{
    const gp_int128 exact_limit = (gp_int128)1 << 53;
    if (gp_is_small(a) && gp_is_small(b)) {
        gp_int128 left = (gp_int128)a.integer * gp_powers_of_ten[b.length];
        gp_int128 right = (gp_int128)b.integer * gp_powers_of_ten[a.length];
        if (left > -exact_limit && left < exact_limit && right > -exact_limit &&
            right < exact_limit) {
            return gp_double((double)(int64_t)left / (double)(int64_t)right);
        }
    }
    return calculate_inexactly(GP_DIVIDE, a, b);
}

gp_value gp_calculate(gp_operation operation, gp_value a, gp_value b, gp_spelling *room)
{
    if (operation >= GP_DIVIDE && gp_compare_numbers(b, gp_int(0)) == 0) {
        return gp_no_answer("divides by zero");
    }
    if (operation == GP_DIVIDE) {
        return divide(a, b);
    }
    gp_wide left;
    gp_wide right;
    gp_wide result;
    if (gp_number_to_wide(a, &left) && gp_number_to_wide(b, &right) &&
        gp_calculate_wide(operation, left, right, &result)) {
        return gp_wide_value(result, room);
    }
    bool has_double = a.kind == GP_DOUBLE || b.kind == GP_DOUBLE;
    if (operation == GP_MULTIPLY && !has_double && multiply_scaled(a, b, &result)) {
        return gp_wide_value(result, room);
    }
    if (gp_is_written_whole(a) && gp_is_written_whole(b)) {
        return gp_no_answer("needs more than 38 digits");
    }
    return calculate_inexactly(operation, a, b);
}

/* What to add to a quotient that was cut toward zero. */
static int correction(gp_int128 remainder, gp_int128 divisor, gp_rounding rounding)
{
    int away = (remainder > 0) - (remainder < 0);
    switch (rounding) {
    case GP_HALF_AWAY:
        return away * remainder >= divisor / 2 ? away : 0;
    case GP_FLOOR:
        return away < 0 ? away : 0;
    case GP_CEILING:
        return away > 0 ? away : 0;
    default:
        return 0;
    }
}

static gp_value round_wide(gp_wide wide, int places, gp_rounding rounding, gp_spelling *room)
{
    if (places >= (int)wide.places) {
        return gp_wide_value(wide, room);
    }
    unsigned dropped = (unsigned)((int)wide.places - places);
    if (dropped > GP_EXACT_DIGITS) {
        wide.coefficient = (wide.coefficient > 0) - (wide.coefficient < 0);
        dropped = GP_EXACT_DIGITS;
    }
    gp_int128 divisor = power_of_ten(dropped);
    gp_int128 quotient = wide.coefficient / divisor;
    quotient += correction(wide.coefficient - quotient * divisor, divisor, rounding);
    if (places >= 0) {
        return gp_wide_value((gp_wide){quotient, (unsigned)places}, room);
    }
    gp_wide result = {quotient * power_of_ten((unsigned)-places), 0};
    return is_exact(result) ? gp_wide_value(result, room)
                            : gp_no_answer("needs more than 38 digits");
}

/* A double is rounded as it prints, so 2.675 goes to 2.68 whatever its binary tail. */
gp_value gp_round(gp_value number, int64_t places, gp_rounding rounding, gp_spelling *room)
{
    if (places < -GP_EXACT_DIGITS || places > GP_EXACT_DIGITS) {
        return gp_no_answer("rounds to more than 38 places");
    }
    gp_wide wide;
    if (gp_number_to_wide(number, &wide)) {
        return round_wide(wide, (int)places, rounding, room);
    }
    if (gp_is_written_whole(number)) {
        return places >= 0 ? number : gp_no_answer("needs more than 38 digits");
    }
    gp_value real = gp_to_real(number);
    if (real.kind == GP_INVALID || fabs(real.real) >= 1e38) {
        return real;
    }
    gp_spelling printed;
    if (!gp_number_to_wide(gp_to_number(gp_value_text(real, &printed)), &wide)) {
        wide = (gp_wide){(gp_int128)(real.real * 1e38), GP_EXACT_DIGITS};
        wide.coefficient += wide.coefficient != 0 ? 0 : (real.real > 0) - (real.real < 0);
    }
    return round_wide(wide, (int)places, rounding, room);
}
