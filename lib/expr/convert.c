/* A cell is text, and the operation decides its type: those decisions, and their errors. */
#include "lib/expr/evaluate.h"

gp_value gp_out_of_memory(gp_program *program)
{
    gp_fail_memory(program->g);
    return gp_invalid();
}

gp_value gp_problem(gp_program *program, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    program->problem.length = 0;
    bool described = gp_buffer_vprintf(&program->problem, format, arguments);
    va_end(arguments);
    return described ? gp_invalid() : gp_out_of_memory(program);
}

gp_value gp_wrong_value(gp_program *program, const gp_node *node, gp_value value, const char *why)
{
    bool is_subject = program->has_subject && gp_is_word(node->source, "_");
    gp_value name = is_subject ? program->subject_name : node->source;
    return gp_problem(program, "%s is \"%s\", %s", gp_excerpt_of(name).text,
                      gp_excerpt_of(value).text, why);
}

/* Whether the text can stand in a shell command as it is. */
static bool is_shell_word(const char *text)
{
    for (; *text != '\0'; text++) {
        if (!gp_is_letter(*text) && !gp_is_digit(*text) && !strchr("/._-+", *text)) {
            return false;
        }
    }
    return true;
}

bool gp_append_number_fix(gp_buffer *out, gp_value value, bool is_cell)
{
    if (gp_has_text(value) && gp_is_local_number(value)) {
        return gp_buffer_printf(out, " (if the comma is its decimal mark: parse --decimal-comma; "
                                     "if it groups thousands: replace(x, \",\", \"\"))");
    }
    if (value.kind != GP_TEXT || !is_cell) {
        return true;
    }
    gp_excerpt excerpt = gp_excerpt_of(value);
    bool usable = !strchr(excerpt.text, '\'') && strlen(excerpt.text) == value.length;
    const char *quote = usable && !is_shell_word(excerpt.text) ? "'" : "";
    return gp_buffer_printf(out, " (to read it as empty: parse --null %s%s%s)", quote,
                            usable ? excerpt.text : "TEXT", quote);
}

gp_value gp_not_a_number(gp_program *program, const gp_node *node, gp_value value)
{
    if (value.kind == GP_INVALID) {
        return value;
    }
    gp_wrong_value(program, node, value, "not a number");
    gp_buffer *problem = &program->problem;
    bool described;
    gp_civil civil;
    if (gp_has_text(value) && gp_parse_date(value, &civil) >= GP_ISO_DATE) {
        described = gp_buffer_printf(problem, " (a date to compare it with goes in quotes; to "
                                              "calculate: add_days, days_between)");
    } else {
        described = gp_append_number_fix(problem, value, node->count == 0);
    }
    return described ? gp_invalid() : gp_out_of_memory(program);
}

gp_value gp_kept(gp_program *program, gp_value value)
{
    if (!gp_has_text(value)) {
        return value;
    }
    value.text = gp_arena_copy(&program->scratch, value.text, value.length);
    return value.text ? value : gp_out_of_memory(program);
}

gp_value gp_drafted(gp_program *program, gp_kind kind, bool complete)
{
    const gp_buffer *draft = &program->draft;
    gp_value text = gp_span(kind, draft->length > 0 ? draft->data : "", draft->length);
    return complete && text.kind != GP_INVALID ? gp_kept(program, text) : gp_out_of_memory(program);
}

gp_value gp_unusual_answer(gp_program *program, const gp_node *node, gp_value result)
{
    if (result.kind == GP_INVALID) {
        return gp_problem(program, "%s %s", gp_excerpt_of(node->source).text, result.text);
    }
    gp_spelling room;
    return gp_kept(program, gp_spelled(result, &room));
}

gp_value gp_print_as_text(gp_program *program, gp_value value)
{
    if (value.kind == GP_NULL || value.kind == GP_INVALID) {
        return value.kind == GP_NULL ? gp_string("") : value;
    }
    gp_spelling *room = gp_arena_take(&program->scratch, sizeof *room);
    if (!room) {
        return gp_out_of_memory(program);
    }
    value = gp_value_text(value, room);
    return gp_span(GP_STRING, value.text, value.length);
}

gp_value gp_convert_to_integer(gp_program *program, const gp_node *node, gp_value value)
{
    gp_value number = gp_as_number(program, node, value);
    int64_t integer;
    if (number.kind == GP_NULL || number.kind == GP_INVALID) {
        return number;
    }
    return gp_value_int(number, &integer)
               ? gp_int(integer)
               : gp_wrong_value(program, node, value, "not a whole number of up to 18 digits");
}

gp_value gp_as_truth(gp_program *program, const gp_node *node, gp_value value)
{
    if (value.kind == GP_BOOL || value.kind == GP_NULL || value.kind == GP_INVALID) {
        return value;
    }
    gp_value word = gp_has_text(value) ? gp_trimmed(value) : gp_string("?");
    if (word.length == 0) {
        return gp_null();
    }
    if (gp_is_word(word, "true") || gp_is_word(word, "false")) {
        return gp_bool(gp_is_word(word, "true"));
    }
    return gp_wrong_value(program, node, value, "not true or false (compare it with something)");
}

gp_value gp_as_date(gp_program *program, const gp_node *node, gp_value value, gp_civil *civil)
{
    if (value.kind == GP_DATE || value.kind == GP_INVALID) {
        return value;
    }
    if (value.kind == GP_NULL || (gp_has_text(value) && gp_trimmed(value).length == 0)) {
        return gp_null();
    }
    switch (gp_has_text(value) ? gp_parse_date(value, civil) : GP_NOT_A_DATE) {
    case GP_NOT_A_DATE:
        return gp_wrong_value(program, node, value,
                              "not a date (for another spelling: date(x, FORMAT))");
    case GP_AMBIGUOUS_DATE:
        return gp_wrong_value(program, node, value,
                              "a date that can be read in more than one way (say which, as in "
                              "date(x, \"%d/%m/%Y\"))");
    default:
        return gp_date_of(civil);
    }
}
