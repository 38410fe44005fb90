#include "lib/json/json.h"

#include "lib/json/check.h"
#include "lib/json/tokens.h"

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

bool gp_json_next(gp_json_cursor *cursor)
{
    const char *at = cursor->at;
    if (at >= cursor->end) {
        return false;
    }
    if (*cursor->end == '}') {
        cursor->key = gp_json_string_at(at, cursor->json);
        at += cursor->key.length + 1;
    }
    cursor->token = gp_json_token_at(at, cursor->json);
    cursor->at = at + cursor->token.length + 1;
    return true;
}

bool gp_json_next_leaf(gp_json_cursor *cursor)
{
    while (cursor->at < cursor->end) {
        const char *start = cursor->at;
        if (strchr("{}[],:", *start)) {
            cursor->at++;
            continue;
        }
        cursor->token = gp_json_token_at(start, cursor->json);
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
        size_t taken = *at == '"' ? gp_json_string_at(at, text).length : 1;
        if (!gp_is_json_space(*at)) {
            gp_copy_short(room + length, at, taken);
            length += taken;
        }
        at += taken;
    }
    return gp_span(GP_JSON, room, length);
}

size_t gp_json_match_escaped(gp_value token, gp_value name)
{
    size_t matched = 0;
    for (const char *at = token.text + 1; at < token.text + token.length - 1;) {
        char character[LONGEST_CHARACTER];
        size_t length = take_character(&at, character);
        if (length > name.length - matched || memcmp(character, name.text + matched, length) != 0) {
            return GP_NOT_FOUND;
        }
        matched += length;
    }
    return matched;
}
