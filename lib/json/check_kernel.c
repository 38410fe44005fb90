/* The grammar of JSON, compiled for each instruction set. Each function takes the place where its
 * rule starts and returns where it ends, or NULL after noting a fault. */
#include "lib/json/check.h"
#include "lib/json/json.h"
#include "lib/simd/simd.h"
#include "lib/value/number.h"

static GP_COLD const char *fail(gp_json_check *check, gp_json_fault fault, const char *at)
{
    check->fault = fault;
    check->fault_at = at;
    return NULL;
}

/* No rule takes a NUL, so it can stand for the end. */
GP_HOT_INLINE char peek(const gp_json_check *check, const char *at)
{
    return (char)(GP_LIKELY(at < check->end) ? *at : '\0');
}

/* Moves *at past any white space, and tells whether that byte stands there. */
GP_HOT_INLINE bool reaches(gp_json_check *check, const char **at, char byte)
{
    if (GP_LIKELY(peek(check, *at) == byte)) {
        return true;
    }
    *at = gp_json_skip_space(check, *at);
    return peek(check, *at) == byte;
}

GP_HOT_INLINE uint64_t stops_in(gp_word word)
{
    return gp_equal_mask(word, '"') | gp_equal_mask(word, '\\') | gp_control_mask(word);
}

/* Lists the stops from there on, as many as there is room for. The end counts as one. */
static GP_NOINLINE void list_stops(const gp_json_check *check, const char *at)
{
    uint32_t *const first = check->stops->offsets;
    uint32_t *out = first;
    for (; out < first + GP_JSON_STOPS_LISTED; at += GP_WORD) {
        const uint32_t offset = (uint32_t)(at - check->text);
        const uint64_t stops = stops_in(gp_load_word(at));
        const size_t left = (size_t)(check->end - at);
        if (left < GP_WORD) {
            out = gp_put_positions(out, offset, (stops & gp_low_bits(left)) | UINT64_C(1) << left);
            break;
        }
        out = gp_put_positions(out, offset, stops);
    }
    out[0] = out[1] = 0;
    check->stops->count = (size_t)(out - first);
}

GP_HOT_INLINE const char *take_listed_stop(gp_json_check *check, const char *at)
{
    const gp_json_stops *stops = check->stops;
    size_t next = check->next_stop;
    while (GP_UNLIKELY(check->text + stops->offsets[next] < at)) {
        if (++next >= stops->count) {
            list_stops(check, at);
            next = 0;
        }
    }
    check->next_stop = next + 1;
    return check->text + stops->offsets[next];
}

static GP_NOINLINE const char *search_for_stop(const gp_json_check *check, const char *at)
{
    for (; GP_LIKELY(check->end - at >= GP_WORD); at += GP_WORD) {
        uint64_t stops = stops_in(gp_load_word(at));
        if (GP_LIKELY(stops != 0)) {
            return at + __builtin_ctzll(stops);
        }
    }
    while ((unsigned char)peek(check, at) >= ' ' && *at != '"' && *at != '\\') {
        at++;
    }
    return at;
}

/* The next quote, backslash or control character, or the end. */
GP_HOT_INLINE const char *skip_plain_text(gp_json_check *check, const char *at)
{
    return GP_LIKELY(check->stops) ? take_listed_stop(check, at) : search_for_stop(check, at);
}

/* unit = "\u" 4 hex digits */
static const char *check_unit(gp_json_check *check, const char *at)
{
    for (size_t i = 2; i < GP_JSON_UNIT_LENGTH; i++) {
        if (gp_hex_digit(peek(check, at + i)) < 0) {
            return fail(check, GP_JSON_BAD_ESCAPE, at + i == check->end ? check->end : at);
        }
    }
    return at + GP_JSON_UNIT_LENGTH;
}

static const char *check_escape(gp_json_check *check, const char *at)
{
    check->escapes++;
    char letter = peek(check, at + 1);
    if (gp_json_escaped_byte(letter) != '\0') {
        return at + 2;
    }
    if (letter != 'u') {
        return fail(check, GP_JSON_BAD_ESCAPE, at + 1 == check->end ? check->end : at);
    }
    const char *next = check_unit(check, at);
    if (!next) {
        return NULL;
    }
    uint32_t unit = gp_json_unit(at);
    if (gp_is_high_surrogate(unit) && peek(check, next) == '\\' && peek(check, next + 1) == 'u') {
        const char *after_pair = check_unit(check, next);
        if (!after_pair || gp_is_low_surrogate(gp_json_unit(next))) {
            return after_pair;
        }
    }
    if (gp_is_high_surrogate(unit) || gp_is_low_surrogate(unit)) {
        fail(check, GP_JSON_LONE_SURROGATE, at);
    }
    return next;
}

static GP_NOINLINE const char *check_rest_of_string(gp_json_check *check, const char *at)
{
    while (peek(check, at) == '\\') {
        at = check_escape(check, at);
        if (!at) {
            return NULL;
        }
        at = skip_plain_text(check, at);
    }
    return peek(check, at) == '"' ? at + 1 : fail(check, GP_JSON_OPEN_STRING, at);
}

GP_HOT_INLINE const char *check_string(gp_json_check *check, const char *at)
{
    check->next_stop++; /* the opening quote */
    at = skip_plain_text(check, at + 1);
    return GP_LIKELY(peek(check, at) == '"') ? at + 1 : check_rest_of_string(check, at);
}

GP_HOT_INLINE const char *check_digits(const gp_json_check *check, const char *at)
{
    const char *start = at;
    if (GP_LIKELY(check->end - at >= (ptrdiff_t)sizeof(uint64_t))) {
        at += gp_leading_digits(at);
    }
    while (GP_UNLIKELY(gp_is_digit(peek(check, at)))) {
        at++;
    }
    return at > start ? at : NULL;
}

/* number = ["-"] ("0" | digits) ["." digits] [("e" | "E") ["+" | "-"] digits]
 * `part` is where its digits start. */
GP_HOT_INLINE const char *check_number(gp_json_check *check, const char *start, const char *part)
{
    const char *at = check_digits(check, part);
    if (GP_UNLIKELY(at && *part == '0' && at > part + 1)) {
        return fail(check, GP_JSON_BAD_NUMBER, start);
    }
    if (at && peek(check, at) == '.') {
        part = at + 1;
        at = check_digits(check, part);
    }
    if (at && GP_UNLIKELY(gp_lower(peek(check, at)) == 'e')) {
        char sign = peek(check, at + 1);
        part = at + 1 + (sign == '+' || sign == '-');
        at = check_digits(check, part);
    }
    return at ? at : fail(check, GP_JSON_BAD_NUMBER, part == check->end ? part : start);
}

GP_HOT_INLINE const char *check_word(gp_json_check *check, const char *at, const char *word)
{
    size_t left = (size_t)(check->end - at);
    if (GP_LIKELY(left >= strlen(word))) {
        bool same = memcmp(at, word, strlen(word)) == 0;
        return same ? at + strlen(word) : fail(check, GP_JSON_BAD_WORD, at);
    }
    return fail(check, GP_JSON_BAD_WORD, memcmp(at, word, left) == 0 ? check->end : at);
}

static const char *check_array(gp_json_check *check, const char *at, size_t depth);
static const char *check_inner_object(gp_json_check *check, const char *at, size_t depth);

/* `depth` is how many arrays and objects lie around it. */
GP_HOT_INLINE const char *check_value(gp_json_check *check, const char *at, size_t depth)
{
    char first = peek(check, at);
    if (first == '"') {
        return check_string(check, at);
    }
    if (gp_is_digit(first)) {
        return check_number(check, at, at);
    }
    if (first == '{' || first == '[') {
        if (GP_UNLIKELY(depth == GP_JSON_MAX_DEPTH)) {
            return fail(check, GP_JSON_TOO_DEEP, at);
        }
        return first == '{' ? check_inner_object(check, at, depth + 1)
                            : check_array(check, at, depth + 1);
    }
    switch (first) {
    case '-':
        return check_number(check, at, at + 1);
    case 't':
        return check_word(check, at, "true");
    case 'f':
        return check_word(check, at, "false");
    case 'n':
        return check_word(check, at, "null");
    default:
        return fail(check, GP_JSON_NO_VALUE, at);
    }
}

/* array = "[" [value {"," value}] "]" */
static const char *check_array(gp_json_check *check, const char *at, size_t depth)
{
    at = gp_json_skip_space(check, at + 1);
    if (peek(check, at) == ']') {
        return at + 1;
    }
    while ((at = check_value(check, at, depth)) != NULL) {
        if (!reaches(check, &at, ',')) {
            return peek(check, at) == ']' ? at + 1 : fail(check, GP_JSON_OPEN_ARRAY, at);
        }
        at = gp_json_skip_space(check, at + 1);
    }
    return NULL;
}

/* Checks the value of a member whose key is known, and lists the member. */
GP_HOT_INLINE const char *list_value(gp_json_check *check, const char *at, size_t depth,
                                     gp_json_member member)
{
    size_t spaces = check->spaces;
    size_t escapes = check->escapes;
    const char *end = check_value(check, at, depth);
    if (!end) {
        return NULL;
    }
    if (!gp_buffer_reserve(check->members, sizeof member)) {
        return fail(check, GP_JSON_NO_MEMORY, at);
    }
    member.value = (uint32_t)(at - check->text);
    member.value_length = (uint32_t)(end - at);
    member.is_encoded = *at == '"' ? check->escapes > escapes : check->spaces > spaces;
    *(gp_json_member *)(void *)gp_buffer_end(check->members) = member;
    check->members->length += sizeof member;
    return end;
}

/* member = string ":" value */
GP_HOT_INLINE const char *check_member(gp_json_check *check, const char *key, size_t depth,
                                       bool listed)
{
    if (GP_UNLIKELY(!reaches(check, &key, '"'))) {
        return fail(check, GP_JSON_NO_KEY, key);
    }
    size_t escapes = check->escapes;
    const char *at = check_string(check, key);
    if (!at) {
        return NULL;
    }
    gp_json_member member = {
        .key = (uint32_t)(key + 1 - check->text),
        .key_length = (uint32_t)(at - key - 2),
        .key_is_escaped = check->escapes > escapes,
    };
    if (GP_UNLIKELY(!reaches(check, &at, ':'))) {
        return fail(check, GP_JSON_NO_COLON, at);
    }
    at = gp_json_skip_space(check, at + 1);
    return listed ? list_value(check, at, depth, member) : check_value(check, at, depth);
}

/* object = "{" [member {"," member}] "}" */
GP_HOT_INLINE const char *check_object(gp_json_check *check, const char *at, size_t depth,
                                       bool listed)
{
    at = gp_json_skip_space(check, at + 1);
    if (peek(check, at) == '}') {
        return at + 1;
    }
    for (size_t count = 1; (at = check_member(check, at, depth, listed)) != NULL; count++) {
        if (!reaches(check, &at, ',')) {
            return peek(check, at) == '}' ? at + 1 : fail(check, GP_JSON_OPEN_OBJECT, at);
        }
        if (GP_UNLIKELY(listed && count == check->most_members)) {
            return fail(check, GP_JSON_TOO_WIDE, at);
        }
        at++;
    }
    return NULL;
}

static const char *check_inner_object(gp_json_check *check, const char *at, size_t depth)
{
    return check_object(check, at, depth, false);
}

const char *GP_KERNEL(gp_json_check_value)(gp_json_check *check, const char *at)
{
    check->fault = GP_JSON_SOUND;
    if (!check->members) {
        return check_value(check, at, 0);
    }
    return peek(check, at) == '{' ? check_object(check, at, 1, true)
                                  : list_value(check, at, 0, (gp_json_member){0});
}
