#include "lib/value/arithmetic.h"

#include "lib/value/order.h"

#include <math.h>

gp_value gp_no_answer(const char *why)
{
    return gp_span(GP_INVALID, why, strlen(why));
}

gp_value gp_not_finite(double real)
{
    return gp_no_answer(isnan(real) ? "has no answer among the real numbers"
                                    : "is too large (the limit is about 1.8e308)");
}

/* The number as small as it can be, else pointing to itself. */
static GP_NOINLINE gp_value narrowed(gp_wide *wide)
{
    return gp_fits_small(*wide) ? gp_decimal((int64_t)wide->coefficient, wide->places)
                                : gp_pointer(wide);
}

gp_value gp_wide_value(gp_wide wide, gp_spelling *room)
{
    return gp_spelled(narrowed(&wide), room);
}

/* False, with neither changed, if one would outgrow 128 bits. */
GP_HOT_INLINE bool align(gp_wide *a, gp_wide *b)
{
    const unsigned places = (unsigned)gp_max(a->places, b->places);
    gp_int128 left;
    gp_int128 right;
    if (__builtin_mul_overflow(a->coefficient, gp_wide_power_of_ten(places - a->places), &left) ||
        __builtin_mul_overflow(b->coefficient, gp_wide_power_of_ten(places - b->places), &right)) {
        return false;
    }
    *a = (gp_wide){left, places};
    *b = (gp_wide){right, places};
    return true;
}

/* // and %, where the dividend has too many digits to be given the divisor's places: long division,
 * with each digit found by adding, since ten times the remainder might not fit either. */
static GP_COLD bool divide_long(gp_operation operation, gp_wide a, gp_wide b, gp_wide *out)
{
    const gp_uint128 divisor = gp_magnitude(b.coefficient);
    gp_uint128 remainder = gp_magnitude(a.coefficient) % divisor;
    gp_int128 quotient = (gp_int128)(gp_magnitude(a.coefficient) / divisor);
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
        fits = fits && quotient < gp_wide_power_of_ten(GP_EXACT_DIGITS - 1);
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
static GP_COLD bool add_long(gp_wide a, gp_wide b, gp_wide *out)
{
    const gp_wide coarser = a.places < b.places ? a : b;
    *out = a.places < b.places ? b : a;
    gp_int128 half;
    return !__builtin_mul_overflow(coarser.coefficient,
                                   gp_wide_power_of_ten(out->places - coarser.places) / 2, &half) &&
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

/* + - and *, unless an operand would outgrow 128 bits on the way. */
GP_HOT_INLINE bool calculate_directly(gp_operation operation, gp_wide a, gp_wide b, gp_wide *out)
{
    if (operation == GP_MULTIPLY) {
        out->places = a.places + b.places;
        return !__builtin_mul_overflow(a.coefficient, b.coefficient, &out->coefficient);
    }
    if (operation > GP_MULTIPLY || !align(&a, &b)) {
        return false;
    }
    out->places = a.places;
    return operation == GP_ADD
               ? !__builtin_add_overflow(a.coefficient, b.coefficient, &out->coefficient)
               : !__builtin_sub_overflow(a.coefficient, b.coefficient, &out->coefficient);
}

static bool divide_wide(gp_operation operation, gp_wide a, gp_wide b, gp_wide *out)
{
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
    if (operation >= GP_FLOOR_DIVIDE) {
        return divide_wide(operation, a, b, out) && gp_is_exact(*out);
    }
    if (calculate_directly(operation, a, b, out)) {
        return gp_is_exact(*out);
    }
    b.coefficient = operation == GP_SUBTRACT ? -b.coefficient : b.coefficient;
    return operation != GP_MULTIPLY && a.places != b.places && add_long(a, b, out) &&
           gp_is_exact(*out);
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
    gp_int128 magnitude = (gp_int128)gp_first_digits(&digits, count);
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
static GP_NOINLINE bool multiply_scaled(gp_value a, gp_value b, gp_wide *out)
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
                                 : (gp_wide){gp_wide_power_of_ten((unsigned)exponent), 0};
    return gp_calculate_wide(GP_MULTIPLY, (gp_wide){left.coefficient, 0},
                             (gp_wide){right.coefficient, 0}, out) &&
           gp_calculate_wide(GP_MULTIPLY, *out, scale, out);
}

GP_HOT_INLINE double calculate_double(gp_operation operation, double a, double b)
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
    int64_t left;
    int64_t right;
    if (gp_is_small(a) && gp_is_small(b) &&
        !__builtin_mul_overflow(a.integer, gp_powers_of_ten[b.length], &left) &&
        !__builtin_mul_overflow(b.integer, gp_powers_of_ten[a.length], &right) &&
        gp_fits_double(left) && gp_fits_double(right)) {
        return gp_double((double)left / (double)right);
    }
    return calculate_inexactly(GP_DIVIDE, a, b);
}

static GP_NOINLINE gp_value calculate_exactly(gp_operation operation, gp_value a, gp_value b,
                                              gp_wide *room)
{
    gp_wide left;
    gp_wide right;
    if (gp_number_to_wide(a, &left) && gp_number_to_wide(b, &right) &&
        gp_calculate_wide(operation, left, right, room)) {
        return narrowed(room);
    }
    if (operation == GP_MULTIPLY && multiply_scaled(a, b, room)) {
        return narrowed(room);
    }
    if (gp_is_written_whole(a) && gp_is_written_whole(b)) {
        return gp_no_answer("needs more than 38 digits");
    }
    return calculate_inexactly(operation, a, b);
}

gp_value gp_calculate_unspelled(gp_operation operation, gp_value a, gp_value b, gp_wide *room)
{
    gp_wide left;
    gp_wide right;
    if (operation <= GP_MULTIPLY && gp_number_to_wide(a, &left) && gp_number_to_wide(b, &right) &&
        calculate_directly(operation, left, right, room) && gp_is_exact(*room)) {
        return narrowed(room);
    }
    if (operation >= GP_DIVIDE && gp_sign_of(b) == 0) {
        return gp_no_answer("divides by zero");
    }
    if (a.kind == GP_DOUBLE || b.kind == GP_DOUBLE) {
        return calculate_inexactly(operation, a, b);
    }
    return operation == GP_DIVIDE ? divide(a, b) : calculate_exactly(operation, a, b, room);
}

gp_value gp_calculate(gp_operation operation, gp_value a, gp_value b, gp_spelling *room)
{
    gp_wide wide;
    return gp_spelled(gp_calculate_unspelled(operation, a, b, &wide), room);
}
