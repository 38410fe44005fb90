#include "lib/expr/function.h"

#include "lib/expr/habits.h"

const gp_family *const gp_function_families[] = {
    &gp_logic_functions, &gp_number_functions, &gp_text_functions,  &gp_regex_functions,
    &gp_date_functions,  &gp_json_functions,   &gp_place_functions, NULL,
};

GP_HOT_INLINE gp_value as_double(gp_program *program, const gp_node *operand, gp_value number)
{
    if (number.kind == GP_NULL || number.kind == GP_INVALID) {
        return number;
    }
    return gp_answer(program, operand, gp_to_real(number));
}

GP_HOT_INLINE gp_value argument_as(gp_parameter parameter, const gp_node *operand,
                                   gp_program *program)
{
    if (parameter == GP_TAKES_NUMBER || parameter == GP_TAKES_DOUBLE) {
        gp_value number = gp_number_of(operand, program);
        return parameter == GP_TAKES_NUMBER ? number : as_double(program, operand, number);
    }
    gp_value value = gp_evaluate(operand, program);
    gp_civil civil;
    switch (parameter) {
    case GP_TAKES_TEXT:
        return gp_as_text(program, value);
    case GP_TAKES_TEXT_OR_NULL:
        return value.kind == GP_NULL ? value : gp_as_text(program, value);
    case GP_TAKES_INTEGER:
        return gp_as_integer(program, operand, value);
    case GP_TAKES_DATE:
        return gp_as_date(program, operand, value, &civil);
    default:
        return value;
    }
}

/* True, or else the result of the call: null or GP_INVALID. */
GP_HOT_INLINE gp_value gather(gp_call *call, const gp_node *node, gp_program *program)
{
    const gp_parameter *takes = node->function->takes;
    call->program = program;
    call->node = node;
    bool null = false;
    for (size_t i = 0; i < node->count; i++) {
        gp_value argument = argument_as(takes[i], node->operands[i], program);
        if (GP_UNLIKELY(argument.kind == GP_INVALID)) {
            return gp_invalid();
        }
        null |= argument.kind == GP_NULL && takes[i] != GP_TAKES_ANY;
        gp_store_value(&call->arguments[i], argument);
    }
    return null ? gp_null() : gp_bool(true);
}

static gp_value apply(const gp_node *node, gp_program *program)
{
    gp_call call;
    gp_value ready = gather(&call, node, program);
    return ready.kind == GP_BOOL ? node->function->apply(&call) : ready;
}

static gp_value apply_for_element(const gp_node *path, gp_program *program)
{
    const gp_node *node = path->operands[0];
    gp_call call;
    gp_value ready = gather(&call, node, program);
    return ready.kind == GP_BOOL ? node->function->element(&call, (size_t)path->variant) : ready;
}

bool gp_build_element(gp_node *path)
{
    const gp_function *function = path->operands[0]->function;
    const gp_value steps = path->operands[1]->constant;
    const bool is_early_element =
        steps.length == strlen("[0]") && steps.text[0] == '[' && gp_is_digit(steps.text[1]);
    if (!function || !function->element || !is_early_element) {
        return false;
    }
    path->variant = steps.text[1] - '0';
    path->evaluate = apply_for_element;
    return true;
}

gp_value gp_wrong_argument(const gp_call *call, size_t index, const char *why)
{
    gp_spelling room;
    return gp_wrong_value(call->program, call->node->operands[index],
                          gp_value_text(call->arguments[index], &room), why);
}

static const gp_function *find_in(const gp_family *family, gp_value name, gp_nearest *nearest)
{
    for (size_t i = 0; family && i < family->count; i++) {
        if (gp_is_word(name, family->functions[i].name)) {
            return &family->functions[i];
        }
        gp_nearest_offer(nearest, gp_string(family->functions[i].name));
    }
    return NULL;
}

/* Where both have the name, the number of arguments decides: min(x) aggregates, min(x, y) not. */
static const gp_function *find_function(const gp_program *program, gp_value name, size_t count,
                                        gp_nearest *nearest)
{
    const gp_function *own = find_in(program->own_functions, name, nearest);
    const gp_function *usual = NULL;
    for (const gp_family *const *family = gp_function_families; *family && !usual; family++) {
        usual = find_in(*family, name, nearest);
    }
    return own && (!usual || count <= own->most) ? own : usual;
}

static bool fail_unknown(gp_program *program, const gp_node *node, const gp_nearest *nearest)
{
    gp_excerpt name = gp_excerpt_of(nearest->wanted);
    const char *advice = gp_advice_on_function(nearest->wanted);
    if (advice) {
        return gp_fail_compiling(program, node, "no function \"%s\" (%s)", name.text, advice);
    }
    return gp_fail_compiling(program, node, "no function \"%s\"%s", name.text,
                             gp_nearest_hint(nearest).text);
}

/* A literal that is to be a date is read once. If it is none, each record will say so. */
static void read_date_literals(gp_node *node)
{
    for (size_t i = 0; i < node->count; i++) {
        gp_node *operand = node->operands[i];
        gp_civil civil;
        if (node->function->takes[i] == GP_TAKES_DATE && operand->form == GP_NODE_CONSTANT &&
            gp_has_text(operand->constant) &&
            gp_parse_date(operand->constant, &civil) >= GP_ISO_DATE) {
            operand->constant = gp_date_of(&civil);
        }
    }
}

bool gp_build_call(gp_program *program, gp_node *node, gp_value name)
{
    gp_nearest nearest = {.wanted = name};
    const gp_function *function = find_function(program, name, node->count, &nearest);
    if (!function) {
        return fail_unknown(program, node, &nearest);
    }
    if (node->count < function->least || node->count > function->most) {
        return gp_fail_compiling(program, node, "too %s arguments for %s",
                                 node->count < function->least ? "few" : "many", function->usage);
    }
    bool is_own = function == find_in(program->own_functions, name, &nearest);
    if (is_own && node->count > 0 && gp_is_text_literal(node->operands[0])) {
        return gp_fail_misquoted(program, node, node->operands[0]->constant);
    }
    if (function->apply && !gp_watch_for_misquoting(program, node)) {
        return false;
    }
    node->function = function;
    node->type = function->returns;
    node->evaluate = function->apply ? apply : function->evaluate;
    if (function->apply) {
        read_date_literals(node);
    }
    return !function->prepare || function->prepare(program, node);
}
