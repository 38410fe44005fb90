/* What putting values in order needs. */
#ifndef GP_ORDER_H
#define GP_ORDER_H

#include "lib/value/number.h"

/* A number's text, taken apart: its value is digits * 10^exponent. */
typedef struct gp_digits {
    bool negative;
    const char *digits; /* from the first that is not zero */
    const char *point;  /* among the digits, or past them */
    size_t count;
    int64_t exponent;
} gp_digits;

/* They point into the number or into the room. */
gp_digits gp_digits_of(gp_value number, gp_spelling *room);

/* Zero past the last. */
static inline int gp_digit_at(const gp_digits *number, size_t index)
{
    if (index >= number->count) {
        return 0;
    }
    const char *digit = number->digits + index;
    return digit[digit >= number->point] - '0';
}

/* So many of them, up to GP_EXACT_DIGITS, as a whole number. */
gp_uint128 gp_first_digits(const gp_digits *number, size_t count);

/* How many are left without the zeros at their end. */
static inline size_t gp_significant_digits(const gp_digits *number)
{
    size_t count = number->count;
    while (count > 0 && gp_digit_at(number, count - 1) == 0) {
        count--;
    }
    return count;
}

/* NULL if the text may be put in order as text, else the rest of a message that says why not. */
const char *gp_why_not_ordered_as_text(gp_value text);

#endif
