#include "lib/json/json.h"

#include "lib/json/check.h"
#include "lib/simd/short.h"

#include <utf8proc.h>

#define LONGEST_CHARACTER 4

char gp_json_escaped_byte(char letter)
{
    static const char bytes[UINT8_MAX + 1] = {
        ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
        ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t',
    };
    return bytes[(unsigned char)letter];
}

int gp_hex_digit(char c)
{
    if (gp_is_digit(c)) {
        return c - '0';
    }
    return gp_lower(c) >= 'a' && gp_lower(c) <= 'f' ? gp_lower(c) - 'a' + 10 : -1;
}

uint32_t gp_json_unit(const char *escape)
{
    uint32_t unit = 0;
    for (size_t i = 2; i < GP_JSON_UNIT_LENGTH; i++) {
        unit = unit * 16 + (uint32_t)gp_hex_digit(escape[i]);
    }
    return unit;
}

/* Moves *at past a byte or an escape within a string. Returns how many bytes that gave. */
GP_HOT_INLINE size_t take_character(const char **at, char *out)
{
    const char *start = *at;
    if (start[0] != '\\') {
        *out = *(*at)++;
        return 1;
    }
    if (start[1] != 'u') {
        *out = gp_json_escaped_byte(start[1]);
        *at += 2;
        return 1;
    }
    uint32_t code = gp_json_unit(start);
    *at += GP_JSON_UNIT_LENGTH;
    if (gp_is_high_surrogate(code)) {
        code = 0x10000 + ((code & 0x3FF) << 10 | (gp_json_unit(*at) & 0x3FF));
        *at += GP_JSON_UNIT_LENGTH;
    }
    return (size_t)utf8proc_encode_char((utf8proc_int32_t)code, (utf8proc_uint8_t *)out);
}

gp_value gp_json_unescape(gp_value token, char *room)
{
    size_t length = 0;
    for (const char *at = token.text + 1; at < token.text + token.length - 1;) {
        length += take_character(&at, room + length);
    }
    return gp_span(GP_STRING, room, length);
}

/* The next quote or backslash, which must come before `end`. */
GP_HOT_INLINE const char *skip_plain_text(const char *at, const char *end)
{
    for (; end - at >= (ptrdiff_t)sizeof(gp_sixteen); at += sizeof(gp_sixteen)) {
        gp_sixteen bytes = gp_load_sixteen(at);
        unsigned stops = gp_sixteen_mask((bytes == '"') | (bytes == '\\'));
        if (stops != 0) {
            return at + __builtin_ctz(stops);
        }
    }
    while (*at != '"' && *at != '\\') {
        at++;
    }
    return at;
}

GP_HOT_INLINE gp_value string_at(const char *start, const char *end)
{
    gp_kind kind = GP_STRING;
    const char *at = skip_plain_text(start + 1, end);
    while (GP_UNLIKELY(*at == '\\')) {
        kind = GP_JSON;
        at = skip_plain_text(at + 2, end);
    }
    return gp_span(kind, start, (size_t)(at + 1 - start));
}

GP_HOT_INLINE gp_value token_at(const char *start, const char *end)
{
    if (*start == '"') {
        return string_at(start, end);
    }
    const char *at = start;
    if (*start != '{' && *start != '[') {
        while (at < end && *at != ',') {
            at++;
        }
        return gp_span(GP_JSON, start, (size_t)(at - start));
    }
    size_t depth = 0;
    do {
        depth += *at == '{' || *at == '[';
        depth -= *at == '}' || *at == ']';
        at += *at == '"' ? string_at(at, end).length : 1;
    } while (depth > 0);
    return gp_span(GP_JSON, start, (size_t)(at - start));
}

GP_HOT_INLINE bool advance(gp_json_cursor *cursor, bool in_object)
{
    const char *at = cursor->at;
    if (at >= cursor->end) {
        return false;
    }
    if (in_object) {
        cursor->key = string_at(at, cursor->end);
        at += cursor->key.length + 1;
    }
    cursor->token = token_at(at, cursor->end);
    cursor->at = at + cursor->token.length + 1;
    return true;
}

bool gp_json_next(gp_json_cursor *cursor)
{
    return advance(cursor, *cursor->end == '}');
}

/* A number, true, false or null that is inside an array or an object. */
static gp_value bare_word_at(const char *start)
{
    const char *at = start;
    while (*at != ',' && *at != ']' && *at != '}') {
        at++;
    }
    return gp_span(GP_JSON, start, (size_t)(at - start));
}

bool gp_json_next_leaf(gp_json_cursor *cursor)
{
    while (cursor->at < cursor->end) {
        const char *start = cursor->at;
        if (strchr("{}[],:", *start)) {
            cursor->at++;
            continue;
        }
        cursor->token = *start == '"' ? string_at(start, cursor->end) : bare_word_at(start);
        cursor->at += cursor->token.length;
        if (*cursor->at != ':') {
            return true;
        }
    }
    return false;
}

gp_value gp_json_compact(gp_value text, char *room)
{
    const char *end = text.text + text.length;
    size_t length = 0;
    for (const char *at = text.text; at < end;) {
        size_t taken = *at == '"' ? string_at(at, end).length : 1;
        if (!gp_is_json_space(*at)) {
            gp_copy_short(room + length, at, taken);
            length += taken;
        }
        at += taken;
    }
    return gp_span(GP_JSON, room, length);
}

/* The length of the key's text if the name starts with that; else GP_NOT_FOUND. */
static size_t match_key(gp_value key, gp_value name)
{
    if (GP_LIKELY(!gp_json_is_escaped(key))) {
        size_t length = key.length - 2;
        bool same = length <= name.length && gp_same_short(key.text + 1, name.text, length);
        return same ? length : GP_NOT_FOUND;
    }
    size_t matched = 0;
    for (const char *at = key.text + 1; at < key.text + key.length - 1;) {
        char character[LONGEST_CHARACTER];
        size_t length = take_character(&at, character);
        if (length > name.length - matched || memcmp(character, name.text + matched, length) != 0) {
            return GP_NOT_FOUND;
        }
        matched += length;
    }
    return matched;
}

static gp_value without_first(gp_value text, size_t count)
{
    return gp_span(text.kind, text.text + count, text.length - count);
}

/* These two take one step off the front of *steps. */

static gp_value step_into_object(gp_value object, gp_value *steps)
{
    gp_value name = without_first(*steps, 1);
    gp_value found = gp_invalid();
    size_t longest = 0;
    for (gp_json_cursor cursor = gp_json_enter(object); advance(&cursor, true);) {
        size_t length = match_key(cursor.key, name);
        if (length != GP_NOT_FOUND && length >= longest &&
            (length == name.length || gp_starts_step(name.text[length]))) {
            found = cursor.token;
            longest = length;
        }
    }
    *steps = without_first(name, longest);
    return found;
}

static gp_value step_into_array(gp_value array, gp_value *steps)
{
    const bool from_end = steps->length > 1 && steps->text[1] == '-';
    const size_t first_digit = from_end ? 2 : 1;
    size_t at = first_digit;
    int64_t index = 0;
    for (; at < steps->length && gp_is_digit(steps->text[at]) && index <= UINT32_MAX; at++) {
        index = index * 10 + (steps->text[at] - '0');
    }
    if (at == first_digit || at == steps->length || steps->text[at] != ']') {
        return gp_invalid();
    }
    *steps = without_first(*steps, at + 1);
    if (from_end) {
        index = -index;
        for (gp_json_cursor cursor = gp_json_enter(array); gp_json_next(&cursor);) {
            index++;
        }
    }
    for (gp_json_cursor cursor = gp_json_enter(array); gp_json_next(&cursor); index--) {
        if (index == 0) {
            return cursor.token;
        }
    }
    return gp_invalid();
}

gp_value gp_json_follow(gp_value cell, gp_value steps)
{
    while (steps.length > 0) {
        if (steps.text[0] == '.' && gp_is_json_object(cell)) {
            cell = step_into_object(cell, &steps);
        } else if (steps.text[0] == '[' && gp_is_json_array(cell)) {
            cell = step_into_array(cell, &steps);
        } else {
            return gp_invalid();
        }
    }
    return cell;
}
