/* Between decimal digits and doubles, with no text in between. */
#ifndef GP_REAL_H
#define GP_REAL_H

#include "lib/value/number.h"

/* The double nearest to digits * 10^exponent. False where that takes more care: all but halfway
 * between two doubles, or outside their normal range. */
bool gp_nearest_double(gp_uint128 digits, int64_t exponent, double *real);

/* digits * 10^exponent */
typedef struct gp_scientific {
    uint64_t digits;
    int exponent;
} gp_scientific;

#define GP_DOUBLE_DIGITS 17

/* The fewest digits that read back as the double, which is finite and above zero; then zeros, to
 * make GP_DOUBLE_DIGITS in all. */
gp_scientific gp_shortest_digits(double real);

#endif
