/* Numbers. */
#include "lib/expr/function.h"

#include <inttypes.h>
#include <math.h>

static gp_value absolute(const gp_call *call)
{
    gp_value number = call->arguments[0];
    if (gp_is_small(number) && number.integer != INT64_MIN) {
        return gp_decimal(imaxabs(number.integer), number.length);
    }
    gp_operation operation = gp_sign_of(number) < 0 ? GP_SUBTRACT : GP_ADD;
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

/* Whether the node's relation holds between the values of two of its operands. */
static gp_value beats(const gp_node *node, gp_program *program, gp_node *operands[2], gp_value a,
                      gp_value b)
{
    if (gp_forces_text(operands[0]) || gp_forces_text(operands[1])) {
        gp_spelling rooms[2];
        int order = gp_compare_text(gp_value_text(a, &rooms[0]), gp_value_text(b, &rooms[1]));
        return gp_bool(node->variant == GP_LESS ? order < 0 : order > 0);
    }
    gp_node comparison = {.operands = operands, .count = 2, .variant = node->variant};
    return gp_compare_cells(&comparison, program, a, b);
}

static gp_value extreme(const gp_node *node, gp_program *program)
{
    gp_value best = gp_null();
    gp_node *best_operand = NULL;
    for (size_t i = 0; i < node->count; i++) {
        gp_node *operand = node->operands[i];
        gp_value value = gp_evaluate(operand, program);
        if (value.kind == GP_INVALID) {
            return value;
        }
        if (value.kind == GP_NULL || (gp_has_text(value) && gp_trimmed(value).length == 0)) {
            continue;
        }
        gp_value wins = gp_bool(true);
        if (best_operand) {
            wins = beats(node, program, (gp_node *[]){operand, best_operand}, value, best);
        }
        if (wins.kind == GP_INVALID) {
            return wins;
        }
        if (wins.integer) {
            best = value;
            best_operand = operand;
        }
    }
    return best;
}

static bool prepare_extreme(gp_program *program, gp_node *node)
{
    (void)program;
    node->variant = (int)*(const gp_relation *)node->function->detail;
    node->type = GP_TYPE_NULL;
    for (size_t i = 0; i < node->count; i++) {
        node->type = gp_common_type(node->type, node->operands[i]->type);
    }
    return true;
}

static double real_argument(const gp_call *call, size_t index)
{
    return call->arguments[index].real;
}

static gp_value real_answer(const gp_call *call, double real)
{
    return gp_answer(call->program, call->node, gp_finite(real));
}

static gp_value square_root(const gp_call *call)
{
    double x = real_argument(call, 0);
    return x < 0 ? gp_wrong_argument(call, 0, "below zero, so it has no square root")
                 : real_answer(call, sqrt(x));
}

static gp_value power(const gp_call *call)
{
    return real_answer(call, pow(real_argument(call, 0), real_argument(call, 1)));
}

static gp_value exponential(const gp_call *call)
{
    return real_answer(call, exp(real_argument(call, 0)));
}

static gp_value logarithm(const gp_call *call, double (*in_base)(double))
{
    double x = real_argument(call, 0);
    return x <= 0 ? gp_wrong_argument(call, 0, "not above zero, so it has no logarithm")
                  : real_answer(call, in_base(x));
}

static gp_value natural_logarithm(const gp_call *call)
{
    return logarithm(call, log);
}

static gp_value decimal_logarithm(const gp_call *call)
{
    return logarithm(call, log10);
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
    {
        .name = "min",
        .usage = "min(x, y, ...)",
        .summary = "The least of those that are not null, in the order of <.",
        .example = "min(10, null, 9.50)",
        .result = "9.50",
        .least = 2,
        .most = GP_ANY_NUMBER_OF,
        .evaluate = extreme,
        .prepare = prepare_extreme,
        .detail = &(const gp_relation){GP_LESS},
    },
    {
        .name = "max",
        .usage = "max(x, y, ...)",
        .summary = "The greatest of those that are not null, in the order of <.",
        .example = "max(10, null, 9.50)",
        .result = "10",
        .least = 2,
        .most = GP_ANY_NUMBER_OF,
        .evaluate = extreme,
        .prepare = prepare_extreme,
        .detail = &(const gp_relation){GP_GREATER},
    },
    {
        .name = "sqrt",
        .usage = "sqrt(x)",
        .summary = "The square root.",
        .example = "sqrt(6.25)",
        .result = "2.5",
        .least = 1,
        .most = 1,
        .returns = GP_TYPE_NUMBER,
        .takes = {GP_TAKES_DOUBLE},
        .apply = square_root,
    },
    {
        .name = "pow",
        .usage = "pow(x, y)",
        .summary = "x to the power of y, as a double.",
        .example = "pow(2, 10)",
        .result = "1024",
        .least = 2,
        .most = 2,
        .returns = GP_TYPE_NUMBER,
        .takes = {GP_TAKES_DOUBLE, GP_TAKES_DOUBLE},
        .apply = power,
    },
    {
        .name = "exp",
        .usage = "exp(x)",
        .summary = "e to the power of x.",
        .example = "round(exp(1), 3)",
        .result = "2.718",
        .least = 1,
        .most = 1,
        .returns = GP_TYPE_NUMBER,
        .takes = {GP_TAKES_DOUBLE},
        .apply = exponential,
    },
    {
        .name = "log",
        .usage = "log(x)",
        .summary = "The natural logarithm.",
        .example = "round(log(10), 3)",
        .result = "2.303",
        .least = 1,
        .most = 1,
        .returns = GP_TYPE_NUMBER,
        .takes = {GP_TAKES_DOUBLE},
        .apply = natural_logarithm,
    },
    {
        .name = "log10",
        .usage = "log10(x)",
        .summary = "The logarithm to base 10.",
        .example = "log10(1000)",
        .result = "3",
        .least = 1,
        .most = 1,
        .returns = GP_TYPE_NUMBER,
        .takes = {GP_TAKES_DOUBLE},
        .apply = decimal_logarithm,
    },
};

const gp_family gp_number_functions = {"Numbers", functions, GP_COUNT(functions)};
