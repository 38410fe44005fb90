/* Regular expressions. */
#include "lib/expr/function.h"
#include "lib/expr/regex.h"
#include "lib/json/encode.h"

/* The call's regex and the group that it asks for, or NULL with the problem noted. */
static gp_regex *regex_and_group(const gp_call *call, size_t *group)
{
    gp_regex *regex = gp_pattern_of(call->node, call->program, call->arguments[1]);
    if (!regex) {
        return NULL;
    }
    size_t groups = gp_regex_groups(regex);
    *group = call->node->count > 2 ? (size_t)call->arguments[2].integer : gp_min(groups, 1);
    if (*group > groups) {
        gp_wrong_argument(call, 2, "not a group of the regex");
        return NULL;
    }
    return regex;
}

static gp_value extract(const gp_call *call)
{
    gp_value text = call->arguments[0];
    size_t group;
    gp_regex *regex = regex_and_group(call, &group);
    if (!regex) {
        return gp_invalid();
    }
    int found = gp_regex_find(regex, text, 0);
    if (found < 0) {
        return gp_pattern_failed(call->node, call->program);
    }
    return found ? gp_regex_group(regex, text, group) : gp_null();
}

/* Where to look next: after the match, or one character on if that was empty. */
static size_t after_match(gp_value text, gp_value match)
{
    size_t next = (size_t)(match.text - text.text) + gp_max(match.length, 1);
    while (next < text.length && gp_continues_character(text.text[next])) {
        next++;
    }
    return next;
}

static gp_value extract_all(const gp_call *call)
{
    gp_value text = call->arguments[0];
    size_t group;
    gp_regex *regex = regex_and_group(call, &group);
    if (!regex) {
        return gp_invalid();
    }
    gp_buffer *out = gp_draft(call->program);
    bool written = gp_buffer_put(out, '[');
    for (size_t from = 0; written && from <= text.length;) {
        int found = gp_regex_find(regex, text, from);
        if (found < 0) {
            return gp_pattern_failed(call->node, call->program);
        }
        if (found == 0) {
            break;
        }
        written = (from == 0 || gp_buffer_put(out, ',')) &&
                  gp_append_json(out, gp_regex_group(regex, text, group));
        from = after_match(text, gp_regex_group(regex, text, 0));
    }
    return gp_drafted(call->program, GP_JSON, written && gp_buffer_put(out, ']'));
}

static gp_value substitute(const gp_call *call)
{
    gp_regex *regex = gp_pattern_of(call->node, call->program, call->arguments[1]);
    if (!regex) {
        return gp_invalid();
    }
    if (!gp_regex_replace(regex, call->arguments[0], call->arguments[2], gp_draft(call->program))) {
        return gp_pattern_failed(call->node, call->program);
    }
    return gp_drafted(call->program, GP_STRING, true);
}

/* Elsewhere \1 is a group. Here it would be written out as it stands, which \\1 still asks for. */
static bool prepare_substitution(gp_program *program, gp_node *node)
{
    const gp_node *with = node->operands[2];
    const char *source = with->source.text;
    for (size_t i = 0; gp_is_text_literal(with) && i < with->source.length; i++) {
        if (source[i] != '\\') {
            continue;
        }
        char escaped = source[++i];
        if (gp_is_digit(escaped)) {
            return gp_fail_compiling(
                program, node, "for a group, write $%c (for a backslash, write two)", escaped);
        }
    }
    return gp_prepare_pattern(program, node);
}

static const gp_function functions[] = {
    {
        .name = "extract",
        .usage = "extract(x, regex[, group])",
        .summary =
            "That group of the first match: by default group 1, or the match if it has no groups.",
        .example = "extract(\"order 66b\", \"(\\d+)[a-z]\")",
        .result = "66",
        .least = 2,
        .most = 3,
        .returns = GP_TYPE_TEXT,
        .takes = {GP_TAKES_TEXT_OR_NULL, GP_TAKES_TEXT, GP_TAKES_INTEGER},
        .apply = extract,
        .prepare = gp_prepare_pattern,
    },
    {
        .name = "extract_all",
        .usage = "extract_all(x, regex[, group])",
        .summary = "What extract gives, for every match, as an array.",
        .example = "extract_all(\"3 of 12\", \"\\d+\")",
        .result = "[\"3\",\"12\"]",
        .least = 2,
        .most = 3,
        .takes = {GP_TAKES_TEXT_OR_NULL, GP_TAKES_TEXT, GP_TAKES_INTEGER},
        .apply = extract_all,
        .prepare = gp_prepare_pattern,
    },
    {
        .name = "sub",
        .usage = "sub(x, regex, with)",
        .summary =
            "x with every match replaced. $1 or ${name} is a group, $0 the match and $$ a dollar.",
        .example = "sub(\"Doe, Jo\", \"(\\w+), (\\w+)\", \"$2 $1\")",
        .result = "Jo Doe",
        .least = 3,
        .most = 3,
        .returns = GP_TYPE_TEXT,
        .takes = {GP_TAKES_TEXT_OR_NULL, GP_TAKES_TEXT, GP_TAKES_TEXT},
        .apply = substitute,
        .prepare = prepare_substitution,
    },
};

const gp_family gp_regex_functions = {"Regex", functions, GP_COUNT(functions)};
