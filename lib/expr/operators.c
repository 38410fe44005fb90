/* Arithmetic and logic. */
#include "lib/expr/evaluate.h"

static GP_NOINLINE gp_value calculate_slowly(const gp_node *node, gp_program *program, gp_value a,
                                             gp_value b)
{
    if (b.kind == GP_INVALID) {
        return b;
    }
    if (a.kind == GP_NULL || b.kind == GP_NULL) {
        return gp_null();
    }
    gp_value result = gp_calculate_unspelled((gp_operation)node->variant, a, b, node->state);
    return result.kind == GP_INVALID ? gp_answer(program, node, result) : result;
}

static gp_value calculate(const gp_node *node, gp_program *program)
{
    gp_value a = gp_number_of(node->operands[0], program);
    if (GP_UNLIKELY(a.kind == GP_INVALID)) {
        return a;
    }
    gp_value b = gp_number_of(node->operands[1], program);
    gp_value result;
    if (GP_LIKELY(gp_calculate_small((gp_operation)node->variant, a, b, &result))) {
        return result;
    }
    return calculate_slowly(node, program, a, b);
}

static gp_value calculate_and_spell(const gp_node *node, gp_program *program)
{
    gp_value result = calculate(node, program);
    return result.kind == GP_WIDE ? gp_answer(program, node, result) : result;
}

static bool check_number(gp_program *program, const gp_node *node, const gp_node *operand)
{
    bool never_a_number =
        operand->type == GP_TYPE_BOOL || operand->type == GP_TYPE_DATE ||
        (gp_is_text_literal(operand) && gp_to_number(operand->constant).kind != GP_INT &&
         gp_to_number(operand->constant).kind != GP_DECIMAL);
    if (!never_a_number) {
        return true;
    }
    const char *fix = "";
    if (operand->type != GP_TYPE_BOOL) {
        fix = operand->type == GP_TYPE_DATE ? " (see add_days and days_between)"
                                            : " (concat joins texts; `backticks` name a column)";
    }
    return gp_fail_compiling(program, node, "%s is not a number%s",
                             gp_excerpt_of(operand->source).text, fix);
}

bool gp_build_arithmetic(gp_program *program, gp_node *node)
{
    node->state = gp_arena_take(&program->code, sizeof(gp_wide));
    if (!node->state) {
        return gp_fail_memory(program->g);
    }
    node->calculate = calculate;
    node->evaluate = calculate_and_spell;
    node->type = GP_TYPE_NUMBER;
    return check_number(program, node, node->operands[0]) &&
           check_number(program, node, node->operands[1]);
}

static gp_value negate(const gp_node *node, gp_program *program)
{
    gp_value number = gp_number_of(node->operands[0], program);
    if (number.kind == GP_NULL || number.kind == GP_INVALID) {
        return number;
    }
    if (gp_calculate_small(GP_SUBTRACT, gp_int(0), number, &number)) {
        return number;
    }
    gp_spelling room;
    return gp_answer(program, node, gp_calculate(GP_SUBTRACT, gp_int(0), number, &room));
}

/* A long literal, which is not zero, changes only its sign, and so keeps all its digits. */
static bool negate_spelling(gp_program *program, gp_node *node, gp_value number)
{
    char *text = gp_arena_take(&program->code, number.length + 1);
    if (!text) {
        return gp_fail_memory(program->g);
    }
    text[0] = '-';
    memcpy(text + 1, number.text, number.length);
    size_t signs_dropped = number.text[0] == '-' ? 2 : 0;
    node->form = GP_NODE_CONSTANT;
    node->constant = gp_parse_number(text + signs_dropped, number.length + 1 - signs_dropped);
    return true;
}

bool gp_build_negation(gp_program *program, gp_node *node)
{
    const gp_node *operand = node->operands[0];
    node->evaluate = negate;
    node->type = GP_TYPE_NUMBER;
    if (operand->form == GP_NODE_CONSTANT) {
        gp_value number = operand->constant;
        if (gp_is_small(number) && number.integer != INT64_MIN) {
            node->form = GP_NODE_CONSTANT;
            node->constant = gp_decimal(-number.integer, number.length);
        } else if (number.kind == GP_NUMBER && gp_sign_of(number) != 0) {
            return negate_spelling(program, node, number);
        }
    }
    return check_number(program, node, operand);
}

static bool check_truths(gp_program *program, gp_node *node)
{
    node->type = GP_TYPE_BOOL;
    for (size_t i = 0; i < node->count; i++) {
        const gp_node *operand = node->operands[i];
        if (operand->type == GP_TYPE_NUMBER || operand->type == GP_TYPE_DATE ||
            gp_is_text_literal(operand)) {
            return gp_fail_compiling(program, node, "%s is not true or false",
                                     gp_excerpt_of(operand->source).text);
        }
    }
    return true;
}

/* `and` or `or`, over any number of operands. */
static gp_value join_truths(const gp_node *node, gp_program *program)
{
    gp_value result = gp_bool(!node->variant);
    for (size_t i = 0; i < node->count; i++) {
        gp_value truth = gp_truth_of(node->operands[i], program);
        if (truth.kind == GP_NULL) {
            result = truth;
        } else if (truth.integer == node->variant || truth.kind == GP_INVALID) {
            return truth;
        }
    }
    return result;
}

bool gp_build_junction(gp_program *program, gp_node *node)
{
    node->evaluate = join_truths;
    return check_truths(program, node);
}

static gp_value invert(const gp_node *node, gp_program *program)
{
    gp_value truth = gp_truth_of(node->operands[0], program);
    return truth.kind == GP_BOOL ? gp_bool(!truth.integer) : truth;
}

bool gp_build_not(gp_program *program, gp_node *node)
{
    node->evaluate = invert;
    return check_truths(program, node);
}

static gp_value test(const gp_node *node, gp_program *program)
{
    return gp_truth_of(node->operands[0], program);
}

bool gp_build_test(gp_program *program, gp_node *node)
{
    node->evaluate = test;
    return check_truths(program, node);
}

static gp_value coalesce(const gp_node *node, gp_program *program)
{
    gp_value first = gp_evaluate(node->operands[0], program);
    return gp_is_empty(first) ? gp_evaluate(node->operands[1], program) : first;
}

bool gp_build_coalesce(gp_program *program, gp_node *node)
{
    (void)program;
    node->evaluate = coalesce;
    node->type = gp_common_type(node->operands[0]->type, node->operands[1]->type);
    return true;
}
