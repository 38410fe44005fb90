/* Arithmetic on the numbers of number.h: exact up to 38 digits. Past that, whole numbers are
 * an error and others become doubles. */
#ifndef GP_ARITHMETIC_H
#define GP_ARITHMETIC_H

#include "lib/value/number.h"

#include <math.h>

typedef enum gp_operation {
    GP_ADD,
    GP_SUBTRACT,
    GP_MULTIPLY,
    GP_DIVIDE,
    GP_FLOOR_DIVIDE,
    GP_MODULO
} gp_operation;

typedef enum gp_rounding {
    GP_HALF_AWAY,
    GP_TOWARD_ZERO,
    GP_FLOOR,
    GP_CEILING
} gp_rounding;

/* Where there is no answer, the result is GP_INVALID and its text, a static C string, says why.
 * A result that is a GP_NUMBER has its digits in `room`, which may also hold an operand's. */
gp_value gp_calculate(gp_operation operation, gp_value a, gp_value b, gp_spelling *room);

/* The same, but a long result is a GP_WIDE in `room`, which must hold no operand. */
gp_value gp_calculate_unspelled(gp_operation operation, gp_value a, gp_value b, gp_wide *room);

/* To so many places, or to tens, hundreds... if they are negative. It never adds zeros. */
gp_value gp_round(gp_value number, int64_t places, gp_rounding rounding, gp_spelling *room);

gp_value gp_no_answer(const char *why);
gp_value gp_not_finite(double real);

/* The double, or GP_INVALID as above if it is infinite or not a number. */
static inline gp_value gp_finite(double real)
{
    return GP_LIKELY(isfinite(real)) ? gp_double(real) : gp_not_finite(real);
}

/* The number as a double, or GP_INVALID as above if it is too large or too small for one. */
GP_HOT_INLINE gp_value gp_to_real(gp_value number)
{
    double real = gp_number_to_double(number);
    if (number.kind == GP_NUMBER && real == 0 && gp_is_too_small(number)) {
        return gp_no_answer("is too small for a number");
    }
    return gp_finite(real);
}

static inline bool gp_is_exact(gp_wide wide)
{
    const uint64_t root_of_limit = UINT64_C(10000000000000000000);
    return wide.places <= GP_EXACT_DIGITS &&
           gp_magnitude(wide.coefficient) < (gp_uint128)root_of_limit * root_of_limit;
}

/* False if the result needs more than 38 digits. Not for GP_DIVIDE. */
bool gp_calculate_wide(gp_operation operation, gp_wide a, gp_wide b, gp_wide *out);
gp_value gp_wide_value(gp_wide wide, gp_spelling *room);

/* The common cases of gp_calculate, for callers in a hurry. False if it is not one of them. */
GP_HOT_INLINE bool gp_calculate_small(gp_operation operation, gp_value a, gp_value b, gp_value *out)
{
    if (!gp_is_small(a) || !gp_is_small(b) || operation == GP_DIVIDE) {
        return false;
    }
    int64_t result;
    uint32_t places =
        operation == GP_MULTIPLY ? a.length + b.length : (uint32_t)gp_max(a.length, b.length);
    if (operation == GP_MULTIPLY) {
        if (places > GP_SMALL_DIGITS || __builtin_mul_overflow(a.integer, b.integer, &result)) {
            return false;
        }
        *out = gp_decimal(result, places);
        return true;
    }
    int64_t left;
    int64_t right;
    if (__builtin_mul_overflow(a.integer, gp_powers_of_ten[places - a.length], &left) ||
        __builtin_mul_overflow(b.integer, gp_powers_of_ten[places - b.length], &right)) {
        return false;
    }
    if (operation >= GP_FLOOR_DIVIDE && right > 0) {
        const bool was_rounded_up = left % right < 0;
        *out = operation == GP_MODULO ? gp_decimal(left % right + was_rounded_up * right, places)
                                      : gp_int(left / right - was_rounded_up);
        return true;
    }
    bool done = (operation == GP_ADD && !__builtin_add_overflow(left, right, &result)) ||
                (operation == GP_SUBTRACT && !__builtin_sub_overflow(left, right, &result));
    if (done) {
        *out = gp_decimal(result, places);
    }
    return done;
}

#endif
