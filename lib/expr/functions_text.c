/* Text, counted in code points from 0. */
#include "lib/expr/function.h"
#include "lib/json/encode.h"
#include "lib/json/json.h"
#include "lib/value/characters.h"

#include <utf8proc.h>

#define MOST_PADDED_WIDTH 1000000

static int64_t count_characters(gp_value text)
{
    return (int64_t)gp_count_characters(text);
}

GP_HOT_INLINE char *put_text(char *out, gp_value text)
{
    gp_copy_short(out, text.text, text.length);
    return out + text.length;
}

/* Room for a result, or NULL if that has failed the generator. */
static char *room_for(gp_program *program, size_t length)
{
    char *room = length <= UINT32_MAX ? gp_arena_take(&program->scratch, length) : NULL;
    if (!room) {
        gp_out_of_memory(program);
    }
    return room;
}

/* Takes a piece and the separator after it off the front of *text, which is null after the last. */
GP_HOT_INLINE gp_value take_piece(gp_value *text, gp_value separator)
{
    gp_value all = *text;
    const char *found = gp_find_text(all, separator);
    if (!found) {
        *text = gp_null();
        return all;
    }
    size_t length = (size_t)(found - all.text);
    *text = gp_span(GP_STRING, found + separator.length, all.length - length - separator.length);
    return gp_span(GP_STRING, all.text, length);
}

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
    char *joined = room_for(program, length);
    if (!joined) {
        return gp_invalid();
    }
    char *at = joined;
    for (size_t i = 0; i < node->count; i++) {
        at = put_text(at, parts[i]);
    }
    return gp_span(GP_STRING, joined, length);
}

static gp_value length_of(const gp_call *call)
{
    gp_value whole = call->arguments[0];
    if (whole.kind == GP_JSON) {
        int64_t parts = 0;
        for (gp_json_cursor part = gp_json_enter(whole); gp_json_next(&part);) {
            parts++;
        }
        return gp_int(parts);
    }
    gp_value text = gp_as_text(call->program, whole);
    return text.kind == GP_INVALID ? text : gp_int(count_characters(text));
}

static gp_value trim(const gp_call *call)
{
    return gp_trimmed(call->arguments[0]);
}

static gp_value has_element(gp_program *program, gp_value array, gp_value wanted)
{
    for (gp_json_cursor element = gp_json_enter(array); gp_json_next(&element);) {
        gp_value value = gp_json_decode_in(&program->scratch, element.token);
        if (value.kind == GP_INVALID) {
            return gp_out_of_memory(program);
        }
        gp_spelling room;
        if (gp_same_text(gp_value_text(value, &room), wanted)) {
            return gp_bool(true);
        }
    }
    return gp_bool(false);
}

static gp_value contains(const gp_call *call)
{
    gp_value whole = call->arguments[0];
    gp_value part = call->arguments[1];
    if (gp_is_json_array(whole)) {
        return has_element(call->program, whole, part);
    }
    gp_value text = gp_as_text(call->program, whole);
    if (text.kind == GP_INVALID) {
        return text;
    }
    return gp_bool(gp_find_text(text, part) != NULL);
}

static gp_value starts_with(const gp_call *call)
{
    gp_value text = call->arguments[0];
    gp_value part = call->arguments[1];
    return gp_bool(part.length <= text.length && gp_same_short(text.text, part.text, part.length));
}

static gp_value ends_with(const gp_call *call)
{
    gp_value text = call->arguments[0];
    gp_value part = call->arguments[1];
    return gp_bool(part.length <= text.length &&
                   gp_same_short(text.text + text.length - part.length, part.text, part.length));
}

static gp_value in_case(const gp_call *call, bool upper)
{
    gp_value changed = gp_in_case(&call->program->scratch, call->arguments[0], upper);
    return changed.kind != GP_INVALID ? changed : gp_out_of_memory(call->program);
}

static gp_value lower_case(const gp_call *call)
{
    return in_case(call, false);
}

static gp_value upper_case(const gp_call *call)
{
    return in_case(call, true);
}

static gp_value substring(const gp_call *call)
{
    gp_value text = call->arguments[0];
    int64_t start = call->arguments[1].integer;
    start += start < 0 ? count_characters(text) : 0;
    size_t skipped = start > 0 ? gp_length_of_characters(text, (size_t)start) : 0;
    text = gp_span(GP_STRING, text.text + skipped, text.length - skipped);
    if (call->node->count < 3) {
        return text;
    }
    int64_t length = call->arguments[2].integer;
    if (length < 0) {
        return gp_wrong_argument(call, 2, "a length below zero");
    }
    return gp_span(GP_STRING, text.text, gp_length_of_characters(text, (size_t)length));
}

static gp_value split(const gp_call *call)
{
    gp_value text = call->arguments[0];
    gp_value separator = call->arguments[1];
    if (separator.length == 0) {
        return gp_wrong_argument(call, 1, "an empty separator");
    }
    if (text.length == 0) {
        return gp_span(GP_JSON, "[]", 2);
    }
    gp_buffer *out = gp_draft(call->program);
    bool written = gp_buffer_put(out, '[');
    while (written && text.kind != GP_NULL) {
        written = gp_append_json_string(out, take_piece(&text, separator)) &&
                  gp_buffer_put(out, text.kind == GP_NULL ? ']' : ',');
    }
    return gp_drafted(call->program, GP_JSON, written);
}

static gp_value piece_of_split(const gp_call *call, size_t index)
{
    gp_value text = call->arguments[0];
    gp_value separator = call->arguments[1];
    if (separator.length == 0) {
        return split(call);
    }
    for (; index > 0 && text.kind != GP_NULL; index--) {
        take_piece(&text, separator);
    }
    return text.kind == GP_NULL || call->arguments[0].length == 0 ? gp_null()
                                                                  : take_piece(&text, separator);
}

static gp_value replace(const gp_call *call)
{
    gp_value text = call->arguments[0];
    gp_value part = call->arguments[1];
    gp_value with = call->arguments[2];
    if (part.length == 0) {
        return text;
    }
    gp_buffer *out = gp_draft(call->program);
    bool written = true;
    while (written && text.kind != GP_NULL) {
        gp_value piece = take_piece(&text, part);
        if (piece.length == call->arguments[0].length) {
            return piece;
        }
        written = gp_buffer_append(out, piece.text, piece.length) &&
                  (text.kind == GP_NULL || gp_buffer_append(out, with.text, with.length));
    }
    return gp_drafted(call->program, GP_STRING, written);
}

static gp_value pad(const gp_call *call, bool on_left)
{
    gp_value text = call->arguments[0];
    int64_t width = call->arguments[1].integer;
    gp_value filler = call->node->count > 2 ? call->arguments[2] : gp_string(" ");
    if (width > MOST_PADDED_WIDTH) {
        return gp_wrong_argument(call, 1, "a width of more than a million");
    }
    if (filler.length != 1 && count_characters(filler) != 1) {
        return gp_wrong_argument(call, 2, "not one character");
    }
    const int64_t count = count_characters(text);
    if (count >= width) {
        return text;
    }
    const size_t padding = (size_t)(width - count) * filler.length;
    char *padded = room_for(call->program, text.length + padding);
    if (!padded) {
        return gp_invalid();
    }
    char *fill = on_left ? padded : padded + text.length;
    if (filler.length == 1) {
        memset(fill, filler.text[0], padding);
    } else {
        for (size_t at = 0; at < padding; at += filler.length) {
            put_text(fill + at, filler);
        }
    }
    put_text(on_left ? padded + padding : padded, text);
    return gp_span(GP_STRING, padded, text.length + padding);
}

static gp_value pad_left(const gp_call *call)
{
    return pad(call, true);
}

static gp_value pad_right(const gp_call *call)
{
    return pad(call, false);
}

static gp_value composed(const gp_call *call)
{
    const utf8proc_option_t options = UTF8PROC_STABLE | UTF8PROC_COMPOSE;
    gp_value text = call->arguments[0];
    if (gp_is_plainly_composed(text)) {
        return text;
    }
    if (gp_has_too_many_marks(text)) {
        return gp_wrong_argument(call, 0, "past the limit of 256 combining marks in a row");
    }
    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)text.text;
    utf8proc_ssize_t count = utf8proc_decompose(bytes, text.length, NULL, 0, options);
    if (count < 0) {
        return gp_wrong_argument(call, 0, "not UTF-8");
    }
    /* The code points become UTF-8 in place, with a NUL after it. */
    utf8proc_int32_t *codes =
        gp_arena_take(&call->program->scratch, ((size_t)count + 1) * sizeof *codes);
    if (!codes) {
        return gp_out_of_memory(call->program);
    }
    utf8proc_decompose(bytes, text.length, codes, count, options);
    return gp_span(GP_STRING, (const char *)codes,
                   (size_t)utf8proc_reencode(codes, count, options));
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
        .summary = "The number of characters; of an array's elements; of an object's members.",
        .example = "len(\"Köln\")",
        .result = "4",
        .least = 1,
        .most = 1,
        .returns = GP_TYPE_NUMBER,
        .takes = {GP_TAKES_ANY},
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
        .takes = {GP_TAKES_TEXT_OR_NULL},
        .apply = trim,
    },
    {
        .name = "contains",
        .usage = "contains(x, part)",
        .summary = "Whether the part occurs in x; in an array, as a whole element.",
        .example = "contains(\"pipeline\", \"pel\")",
        .result = "true",
        .least = 2,
        .most = 2,
        .returns = GP_TYPE_BOOL,
        .takes = {GP_TAKES_ANY, GP_TAKES_TEXT},
        .apply = contains,
    },
    {
        .name = "starts_with",
        .usage = "starts_with(x, part)",
        .summary = "Whether x starts with the part.",
        .example = "starts_with(\"pipeline\", \"pipe\")",
        .result = "true",
        .least = 2,
        .most = 2,
        .returns = GP_TYPE_BOOL,
        .takes = {GP_TAKES_TEXT, GP_TAKES_TEXT},
        .apply = starts_with,
    },
    {
        .name = "ends_with",
        .usage = "ends_with(x, part)",
        .summary = "Whether x ends with the part.",
        .example = "ends_with(\"pipeline\", \"pipe\")",
        .result = "false",
        .least = 2,
        .most = 2,
        .returns = GP_TYPE_BOOL,
        .takes = {GP_TAKES_TEXT, GP_TAKES_TEXT},
        .apply = ends_with,
    },
    {
        .name = "lower",
        .usage = "lower(x)",
        .summary = "x in lower case.",
        .example = "lower(\"KÖLN\")",
        .result = "köln",
        .least = 1,
        .most = 1,
        .returns = GP_TYPE_TEXT,
        .takes = {GP_TAKES_TEXT_OR_NULL},
        .apply = lower_case,
    },
    {
        .name = "upper",
        .usage = "upper(x)",
        .summary = "x in upper case.",
        .example = "upper(\"Straße\")",
        .result = "STRASSE",
        .least = 1,
        .most = 1,
        .returns = GP_TYPE_TEXT,
        .takes = {GP_TAKES_TEXT_OR_NULL},
        .apply = upper_case,
    },
    {
        .name = "substr",
        .usage = "substr(x, start[, length])",
        .summary = "A part of x. A start below zero counts from the end.",
        .example = "substr(\"Düsseldorf\", 1, 3)",
        .result = "üss",
        .least = 2,
        .most = 3,
        .returns = GP_TYPE_TEXT,
        .takes = {GP_TAKES_TEXT_OR_NULL, GP_TAKES_INTEGER, GP_TAKES_INTEGER},
        .apply = substring,
    },
    {
        .name = "split",
        .usage = "split(x, separator)",
        .summary = "The pieces of x, as an array.",
        .example = "split(\"a;b;\", \";\")",
        .result = "[\"a\",\"b\",\"\"]",
        .least = 2,
        .most = 2,
        .takes = {GP_TAKES_TEXT_OR_NULL, GP_TAKES_TEXT},
        .apply = split,
        .element = piece_of_split,
    },
    {
        .name = "replace",
        .usage = "replace(x, part, with)",
        .summary = "x with every occurrence of the part replaced.",
        .example = "replace(\"1,200,000\", \",\", \"\")",
        .result = "1200000",
        .least = 3,
        .most = 3,
        .returns = GP_TYPE_TEXT,
        .takes = {GP_TAKES_TEXT_OR_NULL, GP_TAKES_TEXT, GP_TAKES_TEXT},
        .apply = replace,
    },
    {
        .name = "pad_left",
        .usage = "pad_left(x, width[, character])",
        .summary = "x, after enough spaces or such characters to fill the width.",
        .example = "pad_left(42, 5, \"0\")",
        .result = "00042",
        .least = 2,
        .most = 3,
        .returns = GP_TYPE_TEXT,
        .takes = {GP_TAKES_TEXT_OR_NULL, GP_TAKES_INTEGER, GP_TAKES_TEXT},
        .apply = pad_left,
    },
    {
        .name = "pad_right",
        .usage = "pad_right(x, width[, character])",
        .summary = "x, before enough spaces or such characters to fill the width.",
        .example = "pad_right(\"né\", 4, \".\")",
        .result = "né..",
        .least = 2,
        .most = 3,
        .returns = GP_TYPE_TEXT,
        .takes = {GP_TAKES_TEXT_OR_NULL, GP_TAKES_INTEGER, GP_TAKES_TEXT},
        .apply = pad_right,
    },
    {
        .name = "nfc",
        .usage = "nfc(x)",
        .summary = "x in Unicode normal form C, with accents joined to their letters.",
        .example = "len(nfc(\"e\u0301\"))",
        .result = "1",
        .least = 1,
        .most = 1,
        .returns = GP_TYPE_TEXT,
        .takes = {GP_TAKES_TEXT_OR_NULL},
        .apply = composed,
    },
};

const gp_family gp_text_functions = {"Text", functions, GP_COUNT(functions)};
