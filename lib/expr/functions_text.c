/* Text, counted in code points from 0. */
#include "lib/expr/function.h"

static gp_value concat(const gp_node *node, gp_program *program)
{
    gp_value *parts = gp_arena_take(&program->scratch, node->count * sizeof *parts);
    if (!parts) {
        return gp_out_of_memory(program);
    }
    size_t length = 0;
    for (size_t i = 0; i < node->count; i++) {
        parts[i] = gp_as_text(program, gp_evaluate(node->operands[i], program));
        if (parts[i].kind == GP_INVALID) {
            return parts[i];
        }
        length += parts[i].length;
    }
    char *joined = length <= UINT32_MAX ? gp_arena_take(&program->scratch, length) : NULL;
    if (!joined) {
        return gp_out_of_memory(program);
    }
    char *at = joined;
    for (size_t i = 0; i < node->count; i++) {
        at = mempcpy(at, parts[i].text, parts[i].length);
    }
    return gp_span(GP_STRING, joined, length);
}

static gp_value length_of(const gp_call *call)
{
    gp_value text = call->arguments[0];
    int64_t characters = 0;
    for (size_t i = 0; i < text.length; i++) {
        characters += (text.text[i] & 0xC0) != 0x80;
    }
    return gp_int(characters);
}

static gp_value trim(const gp_call *call)
{
    return gp_trimmed(call->arguments[0]);
}

static gp_value contains(const gp_call *call)
{
    gp_value text = call->arguments[0];
    gp_value part = call->arguments[1];
    return gp_bool(memmem(text.text, text.length, part.text, part.length) != NULL);
}

static const gp_function functions[] = {
    {
        .name = "concat",
        .usage = "concat(x, ...)",
        .summary = "The texts, one after another.",
        .example = "concat(\"data-\", 7)",
        .result = "data-7",
        .least = 1,
        .most = GP_ANY_NUMBER_OF,
        .returns = GP_TYPE_TEXT,
        .evaluate = concat,
    },
    {
        .name = "len",
        .usage = "len(x)",
        .summary = "The number of characters.",
        .example = "len(\"Köln\")",
        .result = "4",
        .least = 1,
        .most = 1,
        .returns = GP_TYPE_NUMBER,
        .takes = {GP_TAKES_TEXT},
        .apply = length_of,
    },
    {
        .name = "trim",
        .usage = "trim(x)",
        .summary = "x without the spaces around it.",
        .example = "trim(\"  a b \")",
        .result = "a b",
        .least = 1,
        .most = 1,
        .returns = GP_TYPE_TEXT,
        .takes = {GP_TAKES_TEXT},
        .apply = trim,
    },
    {
        .name = "contains",
        .usage = "contains(x, part)",
        .summary = "Whether the part occurs in x.",
        .example = "contains(\"pipeline\", \"pel\")",
        .result = "true",
        .least = 2,
        .most = 2,
        .returns = GP_TYPE_BOOL,
        .takes = {GP_TAKES_TEXT, GP_TAKES_TEXT},
        .apply = contains,
    },
};

const gp_family gp_text_functions = {"Text", functions, GP_COUNT(functions)};
