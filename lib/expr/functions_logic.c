/* Logic and types. */
#include "lib/expr/function.h"

static gp_value choose(const gp_node *node, gp_program *program)
{
    size_t at = 0;
    for (; at + 1 < node->count; at += 2) {
        gp_value truth = gp_truth_of(node->operands[at], program);
        if (truth.kind == GP_INVALID) {
            return truth;
        }
        if (truth.kind == GP_BOOL && truth.integer) {
            return gp_evaluate(node->operands[at + 1], program);
        }
    }
    return at < node->count ? gp_evaluate(node->operands[at], program) : gp_null();
}

static bool type_of_branches(gp_program *program, gp_node *node)
{
    (void)program;
    node->type = node->operands[node->count - 1]->type;
    for (size_t at = 1; at < node->count; at += 2) {
        node->type = gp_common_type(node->type, node->operands[at]->type);
    }
    return true;
}

static gp_value attempt(const gp_node *node, gp_program *program)
{
    gp_value value = gp_evaluate(node->operands[0], program);
    return value.kind == GP_INVALID && gp_live(program->g) ? gp_null() : value;
}

static gp_value is_null(const gp_call *call)
{
    return gp_bool(gp_is_empty(call->arguments[0]));
}

static gp_value is_number(const gp_call *call)
{
    gp_kind kind = gp_to_number(call->arguments[0]).kind;
    return gp_bool(kind != GP_NULL && kind != GP_INVALID);
}

/* A long number is still spelled as it was read, perhaps as +007: adding zero respells it. */
static gp_value to_number(const gp_call *call)
{
    gp_spelling room;
    gp_value number = call->arguments[0];
    if (number.kind != GP_NUMBER) {
        return gp_answer(call->program, call->node, number);
    }
    return gp_answer(call->program, call->node, gp_calculate(GP_ADD, number, gp_int(0), &room));
}

static gp_value to_whole(const gp_call *call)
{
    gp_spelling room;
    return gp_answer(call->program, call->node,
                     gp_round(call->arguments[0], 0, GP_TOWARD_ZERO, &room));
}

static gp_value to_text(const gp_call *call)
{
    gp_value value = call->arguments[0];
    return value.kind == GP_NULL ? value : gp_as_text(call->program, value);
}

static bool name_column(gp_program *program, gp_node *node)
{
    const gp_node *name = node->operands[0];
    if (name->form != GP_NODE_CONSTANT || !gp_has_text(name->constant)) {
        return gp_fail_compiling(program, node, "col needs a name in quotes, or a $name");
    }
    node->count = 0;
    return gp_refer(program, node, name->constant);
}

static const gp_function functions[] = {
    {
        .name = "if",
        .usage = "if(test, then[, test, then]...[, otherwise])",
        .summary = "The value after the first test that is true, else the last one or null.",
        .example = "if(2 > 3, \"big\", \"small\")",
        .result = "small",
        .least = 2,
        .most = GP_ANY_NUMBER_OF,
        .evaluate = choose,
        .prepare = type_of_branches,
    },
    {
        .name = "try",
        .usage = "try(x)",
        .summary = "x, or null where x would be a record error.",
        .example = "try(1 / 0) ?? 0",
        .result = "0",
        .least = 1,
        .most = 1,
        .evaluate = attempt,
        .prepare = type_of_branches,
    },
    {
        .name = "is_null",
        .usage = "is_null(x)",
        .summary = "Whether x is null or empty.",
        .example = "is_null(\"\")",
        .result = "true",
        .least = 1,
        .most = 1,
        .returns = GP_TYPE_BOOL,
        .apply = is_null,
    },
    {
        .name = "is_number",
        .usage = "is_number(x)",
        .summary = "Whether x can be read as a number.",
        .example = "is_number(\"n/a\")",
        .result = "false",
        .least = 1,
        .most = 1,
        .returns = GP_TYPE_BOOL,
        .apply = is_number,
    },
    {
        .name = "num",
        .usage = "num(x)",
        .summary = "x as a number.",
        .example = "num(\"007.50\")",
        .result = "7.50",
        .least = 1,
        .most = 1,
        .returns = GP_TYPE_NUMBER,
        .takes = {GP_TAKES_NUMBER},
        .apply = to_number,
    },
    {
        .name = "int",
        .usage = "int(x)",
        .summary = "The whole part of x.",
        .example = "int(-7.9)",
        .result = "-7",
        .least = 1,
        .most = 1,
        .returns = GP_TYPE_NUMBER,
        .takes = {GP_TAKES_NUMBER},
        .apply = to_whole,
    },
    {
        .name = "text",
        .usage = "text(x)",
        .summary = "x as text, which is then compared as text whatever it looks like.",
        .example = "text(10) < text(9)",
        .result = "true",
        .least = 1,
        .most = 1,
        .returns = GP_TYPE_TEXT,
        .apply = to_text,
    },
    {
        .name = "col",
        .usage = "col(name)",
        .summary = "The cell of the column with that name, which may hold any character.",
        .example = "col(\"n\")",
        .result = "4",
        .example_reads = true,
        .least = 1,
        .most = 1,
        .prepare = name_column,
    },
};

const gp_family gp_logic_functions = {"Logic and types", functions, GP_COUNT(functions)};
