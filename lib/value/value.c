/* The public conversions between kinds of value. */
#include "lib/value/date.h"
#include "lib/value/number.h"

#include <math.h>

gp_value gp_value_text(gp_value value, gp_spelling *room)
{
    char *out = room->text;
    switch (value.kind) {
    case GP_BOOL:
        return gp_string(value.integer ? "true" : "false");
    case GP_INT:
    case GP_DECIMAL:
        return gp_span(GP_NUMBER, out, gp_print_decimal(out, value.integer, value.length));
    case GP_DOUBLE:
        return gp_span(GP_NUMBER, out, gp_print_double(out, value.real));
    case GP_DATE:
        return gp_span(GP_STRING, out, gp_print_date(out, value));
    default:
        return gp_has_text(value) ? value : gp_string("");
    }
}

static GP_NOINLINE bool scale_any(gp_value number, unsigned places, int64_t *out)
{
    if (number.kind == GP_NULL || number.kind == GP_INVALID || places > GP_SMALL_DIGITS) {
        return false;
    }
    gp_spelling room;
    gp_wide wide;
    if (!gp_number_to_wide(gp_to_number(gp_value_text(number, &room)), &wide)) {
        return false;
    }
    for (; wide.places > places && wide.coefficient % 10 == 0; wide.places--) {
        wide.coefficient /= 10;
    }
    int64_t scaled;
    if (wide.places > places ||
        __builtin_mul_overflow(wide.coefficient, gp_powers_of_ten[places - wide.places], &scaled)) {
        return false;
    }
    *out = scaled;
    return true;
}

bool gp_value_scaled(gp_value value, unsigned places, int64_t *out)
{
    gp_value number = gp_to_number(value);
    if (GP_LIKELY(gp_is_small(number) && number.length == places)) {
        *out = number.integer;
        return true;
    }
    return scale_any(number, places, out);
}

bool gp_value_int(gp_value value, int64_t *out)
{
    return gp_value_scaled(value, 0, out);
}

bool gp_value_double(gp_value value, double *out)
{
    gp_value number = gp_to_number(value);
    if (number.kind == GP_NULL || number.kind == GP_INVALID) {
        return false;
    }
    double real = gp_number_to_double(number);
    if (!isfinite(real) || gp_is_too_small(number)) {
        return false;
    }
    *out = real;
    return true;
}
