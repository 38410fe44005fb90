/* Comparisons. The kind of comparison is chosen at compile time from what is known of the two
 * sides; only two cells have to be looked at first. */
#include "lib/expr/function.h"
#include "lib/value/order.h"

static gp_value holds(const gp_node *node, int order)
{
    int relation = GP_LESS << ((order >= 0) + (order > 0));
    return gp_bool(node->variant & relation);
}

static bool is_equality(const gp_node *node)
{
    return node->variant == GP_EQUAL || node->variant == GP_UNEQUAL;
}

/* What a comparison gives when a side is null or has failed. */
static gp_value without_answer(gp_value a, gp_value b)
{
    return a.kind == GP_INVALID || b.kind == GP_INVALID ? gp_invalid() : gp_null();
}

static bool has_answer(gp_value side)
{
    return side.kind != GP_NULL && side.kind != GP_INVALID;
}

static gp_value compare_numbers(const gp_node *node, gp_program *program)
{
    gp_value a = gp_number_of(node->operands[0], program);
    gp_value b = a.kind == GP_INVALID ? a : gp_number_of(node->operands[1], program);
    if (GP_UNLIKELY(!has_answer(a) || !has_answer(b))) {
        return without_answer(a, b);
    }
    return holds(node, gp_compare_numbers(a, b));
}

static gp_value compare_truths(const gp_node *node, gp_program *program)
{
    gp_value a = gp_truth_of(node->operands[0], program);
    gp_value b = a.kind == GP_INVALID ? a : gp_truth_of(node->operands[1], program);
    if (!has_answer(a) || !has_answer(b)) {
        return without_answer(a, b);
    }
    return holds(node, (int)(a.integer - b.integer));
}

static gp_value compare_with_null(const gp_node *node, gp_program *program)
{
    gp_value value = gp_evaluate(node->operands[0], program);
    return value.kind == GP_INVALID ? value : holds(node, !gp_is_empty(value));
}

static gp_value date_of(const gp_node *node, gp_program *program)
{
    gp_civil civil;
    return gp_as_date(program, node, gp_evaluate(node, program), &civil);
}

static gp_value compare_instants(const gp_node *node, gp_program *program)
{
    gp_value a = date_of(node->operands[0], program);
    gp_value b = a.kind == GP_INVALID ? a : date_of(node->operands[1], program);
    if (!has_answer(a) || !has_answer(b)) {
        return without_answer(a, b);
    }
    return holds(node, gp_compare_dates(a, b));
}

static gp_value compare_with_day(const gp_node *node, gp_program *program)
{
    gp_civil civil;
    gp_value value = gp_evaluate(node->operands[0], program);
    gp_value date = gp_as_date(program, node->operands[0], value, &civil);
    if (!has_answer(date)) {
        return date;
    }
    int64_t day = value.kind == GP_DATE ? gp_day_of(date) : gp_civil_day(&civil);
    return holds(node, (int)(day - gp_day_of(node->operands[1]->constant)));
}

static gp_value equals_literal(const gp_node *node, gp_program *program)
{
    gp_value text = gp_as_text(program, gp_evaluate(node->operands[0], program));
    if (GP_UNLIKELY(text.kind == GP_INVALID)) {
        return text;
    }
    gp_value literal = node->operands[1]->constant;
    bool same =
        text.length == literal.length && gp_same_short(text.text, literal.text, literal.length);
    return gp_bool(same == (node->variant == GP_EQUAL));
}

bool gp_forces_text(const gp_node *node)
{
    return node->function && strcmp(node->function->name, "text") == 0;
}

static gp_value compare_as_text(const gp_node *node, gp_program *program, gp_value a, gp_value b)
{
    gp_value sides[] = {gp_as_text(program, a), gp_as_text(program, b)};
    if (sides[0].kind == GP_INVALID || sides[1].kind == GP_INVALID) {
        return gp_invalid();
    }
    bool checked = !is_equality(node) && !gp_forces_text(node->operands[0]) &&
                   !gp_forces_text(node->operands[1]);
    for (size_t i = 0; checked && i < GP_COUNT(sides); i++) {
        const char *why = gp_why_not_ordered_as_text(sides[i]);
        if (why) {
            return gp_wrong_value(program, node->operands[i], sides[i], why);
        }
    }
    return holds(node, gp_compare_text(sides[0], sides[1]));
}

static gp_value compare_texts(const gp_node *node, gp_program *program)
{
    gp_value a = gp_evaluate(node->operands[0], program);
    gp_value b = a.kind == GP_INVALID ? a : gp_evaluate(node->operands[1], program);
    return compare_as_text(node, program, a, b);
}

static gp_value unambiguous_date(gp_value value)
{
    gp_civil civil;
    if (value.kind == GP_DATE) {
        return value;
    }
    bool is_date = gp_has_text(value) && gp_parse_date(value, &civil) >= GP_ISO_DATE;
    return is_date ? gp_date_of(&civil) : gp_null();
}

gp_value gp_compare_cells(const gp_node *node, gp_program *program, gp_value a, gp_value b)
{
    gp_value a_number = gp_to_number(a);
    gp_value b_number = gp_to_number(b);
    if (has_answer(a_number) && has_answer(b_number)) {
        return holds(node, gp_compare_numbers(a_number, b_number));
    }
    gp_value a_date = unambiguous_date(a);
    gp_value b_date = unambiguous_date(b);
    if (has_answer(a_date) && has_answer(b_date)) {
        return holds(node, gp_compare_dates(a_date, b_date));
    }
    if (is_equality(node)) {
        return compare_as_text(node, program, a, b);
    }
    bool a_is_text = a_number.kind == GP_INVALID && !has_answer(a_date);
    bool b_is_text = b_number.kind == GP_INVALID && !has_answer(b_date);
    if ((a_number.kind == GP_NULL && !b_is_text) || (b_number.kind == GP_NULL && !a_is_text)) {
        return gp_null();
    }
    if (has_answer(a_number) || has_answer(b_number)) {
        size_t other = has_answer(a_number);
        return gp_not_a_number(program, node->operands[other], other == 0 ? a : b);
    }
    return compare_as_text(node, program, a, b);
}

static gp_value compare_cells(const gp_node *node, gp_program *program)
{
    gp_value a = gp_evaluate(node->operands[0], program);
    gp_value b = a.kind == GP_INVALID ? a : gp_evaluate(node->operands[1], program);
    return b.kind == GP_INVALID ? b : gp_compare_cells(node, program, a, b);
}

static void put_constant_right(gp_node *node)
{
    gp_node *left = node->operands[0];
    bool right_is_null = node->operands[1]->type == GP_TYPE_NULL;
    if (left->type == GP_TYPE_NULL || (gp_is_text_literal(left) && !right_is_null)) {
        node->operands[0] = node->operands[1];
        node->operands[1] = left;
        node->variant ^= is_equality(node) ? 0 : GP_LESS | GP_GREATER;
    }
}

static bool starts_like_iso_date(gp_value text)
{
    static const char pattern[] = "0000-00-00";
    bool same = text.length >= sizeof pattern - 1;
    for (size_t i = 0; same && pattern[i] != '\0'; i++) {
        same = pattern[i] == '0' ? gp_is_digit(text.text[i]) : text.text[i] == pattern[i];
    }
    return same;
}

static bool compare_with_literal(gp_program *program, gp_node *node)
{
    gp_node *literal = node->operands[1];
    gp_civil civil;
    gp_date_spelling spelling = gp_parse_date(literal->constant, &civil);
    bool left_is_date = node->operands[0]->type == GP_TYPE_DATE;
    bool forced = gp_forces_text(node->operands[0]);
    if (!forced && (spelling == GP_ISO_DATE || (left_is_date && spelling == GP_OTHER_DATE))) {
        literal->constant = gp_date_of(&civil);
        node->evaluate = civil.has_time ? compare_instants : compare_with_day;
        return true;
    }
    bool meant_as_date =
        left_is_date || starts_like_iso_date(literal->constant) || spelling != GP_NOT_A_DATE;
    if (!forced && meant_as_date && !is_equality(node)) {
        return gp_fail_compiling(program, node, "%s is not a date spelled YYYY-MM-DD",
                                 gp_excerpt_of(literal->source).text);
    }
    const gp_node *other = node->operands[0];
    bool orders_number =
        other->form == GP_NODE_CONSTANT && other->type == GP_TYPE_NUMBER && !is_equality(node);
    if (orders_number && gp_to_number(literal->constant).kind == GP_INVALID) {
        return gp_fail_misquoted(program, node, literal->constant);
    }
    node->evaluate = is_equality(node) ? equals_literal : compare_texts;
    return true;
}

static bool either_is(const gp_node *node, gp_type type)
{
    return node->operands[0]->type == type || node->operands[1]->type == type;
}

bool gp_build_comparison(gp_program *program, gp_node *node)
{
    node->type = GP_TYPE_BOOL;
    if (!gp_watch_for_misquoting(program, node)) {
        return false;
    }
    put_constant_right(node);
    if (either_is(node, GP_TYPE_NULL) && is_equality(node)) {
        node->evaluate = compare_with_null;
    } else if (either_is(node, GP_TYPE_NULL)) {
        node->form = GP_NODE_CONSTANT;
    } else if (gp_is_text_literal(node->operands[1])) {
        return compare_with_literal(program, node);
    } else if (either_is(node, GP_TYPE_NUMBER)) {
        node->evaluate = compare_numbers;
    } else if (either_is(node, GP_TYPE_DATE)) {
        node->evaluate = compare_instants;
    } else if (either_is(node, GP_TYPE_BOOL)) {
        node->evaluate = compare_truths;
    } else if (gp_forces_text(node->operands[0]) || gp_forces_text(node->operands[1]) ||
               (either_is(node, GP_TYPE_TEXT) && is_equality(node))) {
        node->evaluate = compare_texts;
    } else {
        node->evaluate = compare_cells;
    }
    return true;
}
