#include "lib/expr/habits.h"

#include "lib/base/base.h"

struct habit {
    const char *spellings[4];
    const char *advice;
};

static const struct habit functions[] = {
    {{"coalesce", "ifnull", "nvl"}, "write x ?? y"},
    {{"avg"}, "write mean"},
    {{"ln"}, "write log"},
    {{"length"}, "write len"},
    {{"year", "month", "day", "date_trunc"}, "write strftime(x, \"%Y-%m\") or the like"},
    {{"strptime"}, "write date(x, format)"},
    {{"string_agg", "group_concat"}, "write join(list(x), separator)"},
    {{"rank", "row_number"}, "sort first, then number the records with window 'n = count()'"},
    {{"count", "sum", "mean", "stddev"}, "it belongs in aggregate or window"},
    {{"first", "last"}, "it belongs in aggregate or window"},
    {{"median", "quantile", "count_distinct", "list"}, "it belongs in aggregate"},
    {{"lag", "moving_mean"}, "it belongs in window"},
};

static const struct habit operators[] = {
    {{"="}, "to compare, write =="},
    {{"$"}, "a column is written without $, and in `backticks` if its name has spaces"},
    {{"&", "|"}, "to join tests, write `and` or `or`"},
    {{"<>"}, "for \"not equal\", write !="},
    {{"is"}, "to test for null, write x == null or x != null"},
    {{"like", "ilike"}, "to match a pattern, write x =~ \"regex\""},
    {{"between"}, "for a range, write x >= low and x <= high"},
    {{"^", "**"}, "for a power, write pow(x, y)"},
    {{"?", "when"}, "to choose, write if(test, then, otherwise)"},
    {{"."}, "to join texts, write concat(x, y)"},
    {{";"}, "between assignments, write a comma"},
};

static const char *advice_on(gp_value spelling, const struct habit *habits, size_t count)
{
    for (const struct habit *habit = habits; habit < habits + count; habit++) {
        for (size_t i = 0; i < GP_COUNT(habit->spellings) && habit->spellings[i]; i++) {
            if (gp_is_word(spelling, habit->spellings[i])) {
                return habit->advice;
            }
        }
    }
    return NULL;
}

const char *gp_advice_on_function(gp_value name)
{
    return advice_on(name, functions, GP_COUNT(functions));
}

const char *gp_advice_on_operator(gp_value spelling)
{
    return advice_on(spelling, operators, GP_COUNT(operators));
}
