/* Rounding, which is decimal whatever the kind of number. */
#include "lib/value/arithmetic.h"
#include "lib/value/real.h"

/* What to add to a quotient that was cut toward zero. */
GP_HOT_INLINE int correction(gp_int128 remainder, gp_int128 divisor, gp_rounding rounding)
{
    switch (rounding) {
    case GP_HALF_AWAY:
        return (remainder >= divisor / 2) - (remainder <= -divisor / 2);
    case GP_FLOOR:
        return -(remainder < 0);
    case GP_CEILING:
        return remainder > 0;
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
    gp_int128 divisor = gp_wide_power_of_ten(dropped);
    gp_int128 quotient = wide.coefficient / divisor;
    quotient += correction(wide.coefficient - quotient * divisor, divisor, rounding);
    if (places >= 0) {
        return gp_wide_value((gp_wide){quotient, (unsigned)places}, room);
    }
    gp_wide result = {quotient * gp_wide_power_of_ten((unsigned)-places), 0};
    return gp_is_exact(result) ? gp_wide_value(result, room)
                               : gp_no_answer("needs more than 38 digits");
}

/* A double below 1e38 as it prints, so that 2.675 rounds to 2.68 whatever its binary tail. */
static gp_wide as_printed(double real)
{
    if (real == 0) {
        return (gp_wide){0};
    }
    gp_scientific shortest = gp_shortest_digits(fabs(real));
    for (; shortest.digits % 10000 == 0; shortest.digits /= 10000) {
        shortest.exponent += 4;
    }
    for (; shortest.digits % 10 == 0; shortest.digits /= 10) {
        shortest.exponent++;
    }
    gp_wide wide = {shortest.digits, (unsigned)-shortest.exponent};
    if (shortest.exponent > 0) {
        wide = (gp_wide){shortest.digits * gp_wide_power_of_ten((unsigned)shortest.exponent), 0};
    } else if (wide.places > GP_EXACT_DIGITS) {
        wide = (gp_wide){(gp_int128)fmax(fabs(real) * 1e38, 1), GP_EXACT_DIGITS};
    }
    wide.coefficient = real < 0 ? -wide.coefficient : wide.coefficient;
    return wide;
}

static GP_NOINLINE gp_value round_any(gp_value number, int64_t places, gp_rounding rounding,
                                      gp_spelling *room)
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
    return round_wide(as_printed(real.real), (int)places, rounding, room);
}

gp_value gp_round(gp_value number, int64_t places, gp_rounding rounding, gp_spelling *room)
{
    if (!gp_is_small(number) || places < 0 || places >= number.length) {
        return round_any(number, places, rounding, room);
    }
    const int64_t divisor = gp_powers_of_ten[number.length - places];
    return gp_decimal(number.integer / divisor +
                          correction(number.integer % divisor, divisor, rounding),
                      (uint32_t)places);
}
