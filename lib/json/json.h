/* Finding one's way in JSON text that is known to be valid. Nothing here needs padding.
 *
 * The text of a GP_JSON value is always valid and compact: it has no white space outside its
 * strings. Numbers, escapes and repeated keys are as they were written. */
#ifndef GP_JSON_H
#define GP_JSON_H

#include "lib/base/arena.h"
#include "lib/base/text.h"

/* A token is the compact text of any one value, a string with its quotes. It is held as a GP_JSON
 * value, or as a GP_STRING if it is a string that has no escapes. */

/* Goes through an array's elements or an object's members. */
typedef struct gp_json_cursor {
    gp_value json;
    const char *at;
    const char *end; /* the closing bracket */
    gp_value key;    /* a token; null in an array */
    gp_value token;
} gp_json_cursor;

static inline bool gp_is_json_object(gp_value value)
{
    return value.kind == GP_JSON && value.text[0] == '{';
}

static inline bool gp_is_json_array(gp_value value)
{
    return value.kind == GP_JSON && value.text[0] == '[';
}

static inline gp_json_cursor gp_json_enter(gp_value json)
{
    return (gp_json_cursor){.json = json, .at = json.text + 1, .end = json.text + json.length - 1};
}

/* Moves to the first, then the next; false when none is left. */
bool gp_json_next(gp_json_cursor *cursor);

/* The same through the values at any depth that are neither arrays nor objects. It sets no key. */
bool gp_json_next_leaf(gp_json_cursor *cursor);

static inline bool gp_json_is_escaped(gp_value token)
{
    return token.kind == GP_JSON && token.text[0] == '"';
}

/* Writes the text of a string token, which is shorter than the token. */
gp_value gp_json_unescape(gp_value token, char *room);

/* The length of that text if the name starts with it; else GP_NOT_FOUND. */
size_t gp_json_match_escaped(gp_value token, gp_value name);

/* The cell for a token that is not escaped. It points into the token. */
GP_HOT_INLINE gp_value gp_json_decode(gp_value token)
{
    if (token.kind == GP_STRING) {
        return gp_span(GP_STRING, token.text + 1, token.length - 2);
    }
    switch (token.text[0]) {
    case '{':
    case '[':
        return token;
    case 't':
    case 'f':
        return gp_bool(token.text[0] == 't');
    case 'n':
        return gp_null();
    default:
        return gp_span(GP_NUMBER, token.text, token.length);
    }
}

/* The same, taking room from the arena if it needs any. GP_INVALID if memory ran out. */
GP_HOT_INLINE gp_value gp_json_decode_in(gp_arena *arena, gp_value token)
{
    if (GP_LIKELY(!gp_json_is_escaped(token))) {
        return gp_json_decode(token);
    }
    char *room = gp_arena_take(arena, token.length);
    return room ? gp_json_unescape(token, room) : gp_invalid();
}

/* The token for any valid JSON text, written to room, which must be as long. */
gp_value gp_json_compact(gp_value text, char *room);

/* The token that steps such as `.city` or `[0].name` lead to from a cell; GP_INVALID if there is
 * none. A negative index counts from the end. Of the keys that fit, the longest wins, so a key may
 * hold dots; of equal keys, the last. */
gp_value gp_json_follow(gp_value cell, gp_value steps);

static inline bool gp_starts_step(char c)
{
    return c == '.' || c == '[';
}

/* The pieces of an escape. */

#define GP_JSON_UNIT_LENGTH 6 /* \u and four digits */

/* What the letter stands for after a backslash; NUL for `u` and for one that is not allowed. */
char gp_json_escaped_byte(char letter);

/* Negative for any other byte. */
int gp_hex_digit(char c);

uint32_t gp_json_unit(const char *escape);

static inline bool gp_is_high_surrogate(uint32_t unit)
{
    return (unit & 0xFC00) == 0xD800;
}

static inline bool gp_is_low_surrogate(uint32_t unit)
{
    return (unit & 0xFC00) == 0xDC00;
}

#endif
