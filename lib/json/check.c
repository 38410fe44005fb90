#include "lib/json/check.h"

#include <stdio.h>

#define SHOWN 24

gp_json_kernel *gp_json_kernel_for(gp_isa isa)
{
    static gp_json_kernel *const kernels[] = GP_KERNELS(gp_json_check_value);
    return kernels[isa];
}

gp_json_check gp_json_check_text(gp_isa isa, gp_value text)
{
    const char *start = text.length > 0 ? text.text : "";
    gp_json_check check = {.text = start, .end = start + text.length};
    size_t valid = gp_utf8_prefix(start, text.length);
    if (valid < text.length) {
        check.fault = GP_JSON_NOT_UTF8;
        check.fault_at = start + valid;
        return check;
    }
    const char *at = gp_json_kernel_for(isa)(&check, gp_json_skip_space(&check, start));
    at = at ? gp_json_skip_space(&check, at) : check.end;
    if (at < check.end) {
        check.fault = GP_JSON_TRAILING_TEXT;
        check.fault_at = at;
    }
    return check;
}

bool gp_is_json_number(gp_value text)
{
    if (text.length == 0 || (text.text[0] != '-' && !gp_is_digit(text.text[0]))) {
        return false;
    }
    gp_json_check check = {.text = text.text, .end = text.text + text.length};
    return gp_json_check_value_plain(&check, text.text) == check.end;
}

bool gp_is_json_cell(gp_value text)
{
    gp_json_check check = gp_json_check_text(GP_ISA_PLAIN, text);
    return check.fault == GP_JSON_SOUND && check.spaces == 0 &&
           (text.text[0] == '{' || text.text[0] == '[');
}

static const char *what_is_wrong(gp_json_fault fault, bool at_end)
{
    static const char *const phrases[] = {
        [GP_JSON_LONE_SURROGATE] = "half a surrogate pair is no character",
        [GP_JSON_NO_VALUE] = "expected a value",
        [GP_JSON_NO_KEY] = "expected a key in double quotes",
        [GP_JSON_NO_COLON] = "expected : after the key",
        [GP_JSON_OPEN_OBJECT] = "expected , or }",
        [GP_JSON_OPEN_ARRAY] = "expected , or ]",
        [GP_JSON_OPEN_STRING] = "a control character in a string must be escaped",
        [GP_JSON_BAD_ESCAPE] = "a wrong escape",
        [GP_JSON_BAD_NUMBER] = "a wrong number",
        [GP_JSON_BAD_WORD] = "expected true, false or null",
        [GP_JSON_TRAILING_TEXT] = "more text after the value",
    };
    return fault == GP_JSON_OPEN_STRING && at_end ? "a string is never closed" : phrases[fault];
}

/* The start of the text, not beyond its line, and not ending within a character. */
static gp_value start_of(gp_value text)
{
    size_t length = 1;
    bool is_line_end = gp_is_line_end(text.text[0]);
    while (!is_line_end && length < text.length && !gp_is_line_end(text.text[length]) &&
           (length < SHOWN || (length < SHOWN + 3 && gp_continues_character(text.text[length])))) {
        length++;
    }
    return gp_span(GP_STRING, text.text, length);
}

gp_json_complaint gp_json_complain(gp_json_fault fault, gp_value rest)
{
    gp_json_complaint complaint;
    char *out = complaint.text;
    const size_t size = sizeof complaint.text;
    if (fault == GP_JSON_TOO_DEEP) {
        (void)snprintf(out, size, "JSON is nested deeper than the limit of %d", GP_JSON_MAX_DEPTH);
    } else if (fault == GP_JSON_NOT_UTF8) {
        (void)snprintf(out, size, "byte 0x%02X is not UTF-8", (unsigned char)rest.text[0]);
    } else if (rest.length == 0) {
        (void)snprintf(out, size, "the JSON ends too soon: %s", what_is_wrong(fault, true));
    } else {
        (void)snprintf(out, size, "bad JSON: %s, at: %s", what_is_wrong(fault, false),
                       gp_excerpt_of(start_of(rest)).text);
    }
    return complaint;
}
