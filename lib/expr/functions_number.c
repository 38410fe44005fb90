/* Numbers. */
#include "lib/expr/function.h"

static gp_value absolute(const gp_call *call)
{
    gp_value number = call->arguments[0];
    gp_operation operation = gp_compare_numbers(number, gp_int(0)) < 0 ? GP_SUBTRACT : GP_ADD;
    gp_spelling room;
    return gp_answer(call->program, call->node, gp_calculate(operation, gp_int(0), number, &room));
}

static gp_value rounded(const gp_call *call, gp_rounding rounding)
{
    int64_t places = call->node->count > 1 ? call->arguments[1].integer : 0;
    gp_spelling room;
    return gp_answer(call->program, call->node,
                     gp_round(call->arguments[0], places, rounding, &room));
}

static gp_value round_half_away(const gp_call *call)
{
    return rounded(call, GP_HALF_AWAY);
}

static gp_value round_down(const gp_call *call)
{
    return rounded(call, GP_FLOOR);
}

static gp_value round_up(const gp_call *call)
{
    return rounded(call, GP_CEILING);
}

static const gp_function functions[] = {
    {
        .name = "abs",
        .usage = "abs(x)",
        .summary = "x without its sign.",
        .example = "abs(-1.50)",
        .result = "1.50",
        .least = 1,
        .most = 1,
        .returns = GP_TYPE_NUMBER,
        .takes = {GP_TAKES_NUMBER},
        .apply = absolute,
    },
    {
        .name = "round",
        .usage = "round(x[, places])",
        .summary = "x to at most so many places, halves away from zero; -2 rounds to hundreds.",
        .example = "round(2.675, 2)",
        .result = "2.68",
        .least = 1,
        .most = 2,
        .returns = GP_TYPE_NUMBER,
        .takes = {GP_TAKES_NUMBER, GP_TAKES_INTEGER},
        .apply = round_half_away,
    },
    {
        .name = "floor",
        .usage = "floor(x)",
        .summary = "The largest whole number that is not above x.",
        .example = "floor(-1.5)",
        .result = "-2",
        .least = 1,
        .most = 1,
        .returns = GP_TYPE_NUMBER,
        .takes = {GP_TAKES_NUMBER},
        .apply = round_down,
    },
    {
        .name = "ceil",
        .usage = "ceil(x)",
        .summary = "The smallest whole number that is not below x.",
        .example = "ceil(1.2)",
        .result = "2",
        .least = 1,
        .most = 1,
        .returns = GP_TYPE_NUMBER,
        .takes = {GP_TAKES_NUMBER},
        .apply = round_up,
    },
};

const gp_family gp_number_functions = {"Numbers", functions, GP_COUNT(functions)};
