/* Arithmetic on the numbers of number.h: exact up to 38 digits. Past that, whole numbers are
 * an error and others become doubles. */
#ifndef GP_ARITHMETIC_H
#define GP_ARITHMETIC_H

#include "lib/value/number.h"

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

/* To so many places, or to tens, hundreds... if they are negative. It never adds zeros. */
gp_value gp_round(gp_value number, int64_t places, gp_rounding rounding, gp_spelling *room);

/* The double, or GP_INVALID as above if it is infinite or not a number. */
gp_value gp_finite(double real);

/* The number as a double, or GP_INVALID as above if it is too large or too small for one. */
gp_value gp_to_real(gp_value number);

gp_value gp_no_answer(const char *why);

/* False if the result needs more than 38 digits. Not for GP_DIVIDE. */
bool gp_calculate_wide(gp_operation operation, gp_wide a, gp_wide b, gp_wide *out);
gp_value gp_wide_value(gp_wide wide, gp_spelling *room);

/* The common cases of gp_calculate, for callers in a hurry. False if it is not one of them. */
GP_HOT_INLINE bool gp_calculate_small(gp_operation operation, gp_value a, gp_value b, gp_value *out)
{
    if (!gp_is_small(a) || !gp_is_small(b)) {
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
    if (operation == GP_MODULO && left >= 0 && right > 0) {
        *out = gp_decimal(left % right, places);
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
