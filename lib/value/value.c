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

bool gp_value_int(gp_value value, int64_t *out)
{
    gp_value number = gp_to_number(value);
    if (number.kind == GP_INT) {
        *out = number.integer;
        return true;
    }
    if (number.kind == GP_NULL || number.kind == GP_INVALID) {
        return false;
    }
    gp_wide wide;
    if (!gp_number_to_wide(number, &wide)) {
        bool whole = number.kind == GP_DOUBLE && number.real == floor(number.real) &&
                     number.real >= -0x1p63 && number.real < 0x1p63;
        if (whole) {
            *out = (int64_t)number.real;
        }
        return whole;
    }
    for (; wide.places > 0 && wide.coefficient % 10 == 0; wide.places--) {
        wide.coefficient /= 10;
    }
    if (wide.places > 0 || wide.coefficient != (int64_t)wide.coefficient) {
        return false;
    }
    *out = (int64_t)wide.coefficient;
    return true;
}

bool gp_value_double(gp_value value, double *out)
{
    gp_value number = gp_to_number(value);
    if (number.kind == GP_NULL || number.kind == GP_INVALID) {
        return false;
    }
    double real = gp_number_to_double(number);
    if (isfinite(real)) {
        *out = real;
    }
    return isfinite(real);
}
