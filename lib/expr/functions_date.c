/* Dates, reckoned in UTC. */
#include "lib/expr/function.h"
#include "lib/value/date_format.h"

#include <math.h>
#include <stdio.h>

#define NANOSECOND_PLACES 9

static gp_value out_of_range(const gp_call *call)
{
    return gp_problem(call->program, "%s is outside the years 0 to 9999",
                      gp_excerpt_of(call->node->source).text);
}

/* The date, moved to that second. */
static gp_value date_at(const gp_call *call, gp_value date, gp_int128 second)
{
    if (second < GP_FIRST_SECOND || second > GP_LAST_SECOND) {
        return out_of_range(call);
    }
    date.integer = (int64_t)second;
    return date;
}

/* A format that is a constant is checked once, here, and the variant then says so. */
static bool prepare_format(gp_program *program, gp_node *node, bool for_reading)
{
    const gp_node *format = node->count > 1 ? node->operands[1] : NULL;
    if (!format || format->form != GP_NODE_CONSTANT || !gp_has_text(format->constant) ||
        format->constant.length == 0) {
        return true;
    }
    node->variant = true;
    const char *why = gp_why_not_a_date_format(format->constant, for_reading);
    return !why || gp_fail_compiling(program, node, "%s", why);
}

static bool prepare_reading(gp_program *program, gp_node *node)
{
    return prepare_format(program, node, true);
}

static bool prepare_printing(gp_program *program, gp_node *node)
{
    return prepare_format(program, node, false);
}

static bool check_format(const gp_call *call, bool for_reading)
{
    const char *why =
        call->node->variant ? NULL : gp_why_not_a_date_format(call->arguments[1], for_reading);
    if (why) {
        gp_wrong_argument(call, 1, why);
    }
    return !why;
}

static gp_value read_with_format(const gp_call *call, gp_civil *civil)
{
    gp_value text = gp_as_text(call->program, call->arguments[0]);
    gp_value format = call->arguments[1];
    if (text.kind == GP_INVALID || !check_format(call, true)) {
        return gp_invalid();
    }
    if (gp_parse_date_as(text, format, civil)) {
        return gp_date_of(civil);
    }
    if (gp_trimmed(text).length == 0) {
        return gp_null();
    }
    char why[sizeof(gp_excerpt) + 32];
    (void)snprintf(why, sizeof why, "not a date spelled %s", gp_excerpt_of(format).text);
    return gp_wrong_argument(call, 0, why);
}

static gp_value to_date(const gp_call *call)
{
    const gp_node *node = call->node;
    gp_value given = call->arguments[0];
    if (given.kind == GP_DATE) {
        return given;
    }
    gp_civil civil = {0};
    bool has_format = node->count > 1 && call->arguments[1].length > 0;
    gp_value date = has_format ? read_with_format(call, &civil)
                               : gp_as_date(call->program, node->operands[0], given, &civil);
    if (date.kind != GP_DATE) {
        return date;
    }
    int offset = 0;
    if (node->count > 2 && !gp_parse_zone(call->arguments[2], &offset)) {
        return gp_wrong_argument(call, 2, "not an offset such as \"+02:00\"");
    }
    return date_at(call, date, date.integer - (civil.has_time && !civil.has_zone ? offset : 0));
}

static gp_value format_date(const gp_call *call)
{
    gp_value date = date_at(call, call->arguments[0], call->arguments[0].integer);
    if (date.kind == GP_INVALID || !check_format(call, false)) {
        return gp_invalid();
    }
    bool written = gp_append_date_as(gp_draft(call->program), date, call->arguments[1]);
    return gp_drafted(call->program, GP_STRING, written);
}

static gp_value to_epoch(const gp_call *call)
{
    gp_value date = call->arguments[0];
    uint32_t fraction = gp_date_nanoseconds(date);
    if (fraction == 0) {
        return gp_int(date.integer);
    }
    unsigned places = NANOSECOND_PLACES;
    for (; fraction % 10 == 0; fraction /= 10) {
        places--;
    }
    gp_wide seconds = {(gp_int128)date.integer * gp_powers_of_ten[places] + fraction, places};
    gp_spelling room;
    return gp_kept(call->program, gp_wide_value(seconds, &room));
}

/* How many places of the unit make a nanosecond. Negative if it is not a unit. */
static int places_of_unit(gp_value unit)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    for (size_t i = 0; i < GP_COUNT(units); i++) {
        if (gp_is_word(unit, units[i])) {
            return 3 * (int)i;
        }
    }
    return -1;
}

static gp_value from_epoch(const gp_call *call)
{
    int places = call->node->count > 1 ? places_of_unit(call->arguments[1]) : NANOSECOND_PLACES;
    if (places < 0) {
        return gp_wrong_argument(call, 1, "not one of the units s, ms, us and ns");
    }
    gp_spelling digits;
    gp_spelling room;
    gp_value number = call->arguments[0];
    if (number.kind == GP_DOUBLE) { /* it means the decimal that it prints as */
        number = gp_to_number(gp_value_text(number, &digits));
    }
    gp_wide count;
    if (fabs(gp_number_to_double(number)) > 1e21 ||
        !gp_number_to_wide(gp_round(number, places, GP_FLOOR, &room), &count)) {
        return out_of_range(call);
    }
    const int64_t billion = gp_powers_of_ten[NANOSECOND_PLACES];
    gp_int128 nanoseconds = count.coefficient * gp_powers_of_ten[(unsigned)places - count.places];
    uint32_t fraction = (uint32_t)((nanoseconds % billion + billion) % billion);
    return date_at(call, gp_value_of(GP_DATE, fraction | GP_DATE_HAS_TIME, 0),
                   (nanoseconds - fraction) / billion);
}

static gp_value add_days(const gp_call *call)
{
    gp_value date = call->arguments[0];
    gp_int128 days = call->arguments[1].integer;
    return date_at(call, date, date.integer + days * GP_SECONDS_A_DAY);
}

static gp_value days_between(const gp_call *call)
{
    return gp_int(gp_day_of(call->arguments[1]) - gp_day_of(call->arguments[0]));
}

static const gp_function functions[] = {
    {
        .name = "date",
        .usage = "date(x[, format[, offset]])",
        .summary = "x as a date. The offset, such as \"+02:00\", is for a time that names no zone.",
        .example = "date(\"01/02/2024\", \"%d/%m/%Y\")",
        .result = "2024-02-01",
        .least = 1,
        .most = 3,
        .returns = GP_TYPE_DATE,
        .takes = {GP_TAKES_ANY, GP_TAKES_TEXT, GP_TAKES_TEXT},
        .apply = to_date,
        .prepare = prepare_reading,
    },
    {
        .name = "strftime",
        .usage = "strftime(date, format)",
        .summary = "The date as text, in UTC.",
        .example = "strftime(\"2024-02-01\", \"%a %-d %B %Y\")",
        .result = "Thu 1 February 2024",
        .least = 2,
        .most = 2,
        .returns = GP_TYPE_TEXT,
        .takes = {GP_TAKES_DATE, GP_TAKES_TEXT},
        .apply = format_date,
        .prepare = prepare_printing,
    },
    {
        .name = "epoch",
        .usage = "epoch(date)",
        .summary = "The seconds since 1970 began in UTC.",
        .example = "epoch(\"1970-01-02T00:00:00.5Z\")",
        .result = "86400.5",
        .least = 1,
        .most = 1,
        .returns = GP_TYPE_NUMBER,
        .takes = {GP_TAKES_DATE},
        .apply = to_epoch,
    },
    {
        .name = "from_epoch",
        .usage = "from_epoch(n[, unit])",
        .summary = "The time n seconds after 1970 began, or n of \"ms\", \"us\" or \"ns\".",
        .example = "from_epoch(1700000000123, \"ms\")",
        .result = "2023-11-14T22:13:20.123Z",
        .least = 1,
        .most = 2,
        .returns = GP_TYPE_DATE,
        .takes = {GP_TAKES_NUMBER, GP_TAKES_TEXT},
        .apply = from_epoch,
    },
    {
        .name = "add_days",
        .usage = "add_days(date, n)",
        .summary = "The date n days later.",
        .example = "add_days(\"2024-02-28\", 2)",
        .result = "2024-03-01",
        .least = 2,
        .most = 2,
        .returns = GP_TYPE_DATE,
        .takes = {GP_TAKES_DATE, GP_TAKES_INTEGER},
        .apply = add_days,
    },
    {
        .name = "days_between",
        .usage = "days_between(from, to)",
        .summary = "How many calendar days the second date is after the first.",
        .example = "days_between(\"2024-01-01\", \"2025-01-01\")",
        .result = "366",
        .least = 2,
        .most = 2,
        .returns = GP_TYPE_NUMBER,
        .takes = {GP_TAKES_DATE, GP_TAKES_DATE},
        .apply = days_between,
    },
};

const gp_family gp_date_functions = {"Dates", functions, GP_COUNT(functions)};
