/* JSON arrays and objects. A text is read as JSON wherever one of them is needed. */
#include "lib/expr/function.h"
#include "lib/json/check.h"
#include "lib/json/json.h"

#include <stdio.h>

static bool choose_kernel(gp_program *program, gp_node *node)
{
    (void)program;
    node->variant = (int)gp_choose_isa();
    return true;
}

static gp_value decode(gp_program *program, gp_value token)
{
    gp_value value = gp_json_decode_in(&program->scratch, token);
    return value.kind == GP_INVALID ? gp_out_of_memory(program) : value;
}

static gp_value parse_json(const gp_call *call)
{
    gp_value text = call->arguments[0];
    if (text.kind != GP_TEXT && text.kind != GP_STRING) {
        return text;
    }
    if (gp_trimmed(text).length == 0) {
        return gp_null();
    }
    gp_json_check check = gp_json_check_text((gp_isa)call->node->variant, text);
    if (check.fault != GP_JSON_SOUND) {
        gp_value rest = gp_bytes(check.fault_at, (size_t)(check.end - check.fault_at));
        char why[sizeof(gp_json_complaint) + 16];
        (void)snprintf(why, sizeof why, "not JSON: %s", gp_json_complain(check.fault, rest).text);
        return gp_wrong_argument(call, 0, why);
    }
    char *room = gp_arena_take(&call->program->scratch, text.length);
    return room ? decode(call->program, gp_json_compact(text, room))
                : gp_out_of_memory(call->program);
}

static gp_value keys(const gp_call *call)
{
    gp_value object = parse_json(call);
    if (object.kind == GP_NULL || object.kind == GP_INVALID) {
        return object;
    }
    if (!gp_is_json_object(object)) {
        return gp_wrong_argument(call, 0, "not an object");
    }
    gp_buffer *out = gp_draft(call->program);
    bool written = gp_buffer_put(out, '[');
    for (gp_json_cursor member = gp_json_enter(object); written && gp_json_next(&member);) {
        written = (out->length == 1 || gp_buffer_put(out, ',')) &&
                  gp_buffer_append(out, member.key.text, member.key.length);
    }
    return gp_drafted(call->program, GP_JSON, written && gp_buffer_put(out, ']'));
}

static gp_value join(const gp_call *call)
{
    gp_value array = parse_json(call);
    if (array.kind == GP_NULL || array.kind == GP_INVALID) {
        return array;
    }
    if (!gp_is_json_array(array)) {
        return gp_wrong_argument(call, 0, "not an array");
    }
    gp_buffer *out = gp_draft(call->program);
    gp_value separator = gp_string("");
    bool written = true;
    for (gp_json_cursor element = gp_json_enter(array); written && gp_json_next(&element);) {
        gp_value text = gp_as_text(call->program, decode(call->program, element.token));
        if (text.kind == GP_INVALID) {
            return text;
        }
        written = gp_buffer_append(out, separator.text, separator.length) &&
                  gp_buffer_append(out, text.text, text.length);
        separator = call->arguments[1];
    }
    return gp_drafted(call->program, GP_STRING, written);
}

static const gp_function functions[] = {
    {
        .name = "json",
        .usage = "json(text)",
        .summary = "The value that the text spells in JSON.",
        .example = "json(\"[1, 2.50]\")",
        .result = "[1,2.50]",
        .least = 1,
        .most = 1,
        .apply = parse_json,
        .prepare = choose_kernel,
    },
    {
        .name = "keys",
        .usage = "keys(object)",
        .summary = "The keys of the object, as an array.",
        .example = "keys('{\"a\": 1, \"b\": 2}')",
        .result = "[\"a\",\"b\"]",
        .least = 1,
        .most = 1,
        .apply = keys,
        .prepare = choose_kernel,
    },
    {
        .name = "join",
        .usage = "join(array, separator)",
        .summary = "The texts of the elements, with the separator between them.",
        .example = "join(split(\"a b\", \" \"), \"+\")",
        .result = "a+b",
        .least = 2,
        .most = 2,
        .returns = GP_TYPE_TEXT,
        .takes = {GP_TAKES_ANY, GP_TAKES_TEXT},
        .apply = join,
        .prepare = choose_kernel,
    },
};

const gp_family gp_json_functions = {"JSON", functions, GP_COUNT(functions)};
