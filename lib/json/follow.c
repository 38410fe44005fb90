/* Following a path into JSON text. A later key may beat an earlier one, so an object is read to its
 * end; but the path goes on into a member as soon as that is met, so it is read only once. */
#include "lib/json/tokens.h"
#include "lib/simd/simd.h"

struct search {
    gp_value json; /* of at least GP_WORD bytes */
    gp_value found;
};

/* GP_WORD bytes, of which the first `overlap` lie before the place that was asked for. */
struct word {
    const char *text;
    size_t overlap;
};

GP_HOT_INLINE struct word word_at(const char *at, gp_value json)
{
    size_t overlap = GP_WORD - gp_min((size_t)(json.text + json.length - at), GP_WORD);
    return (struct word){at - overlap, overlap};
}

/* A bit for each byte that is one of the two. */
GP_HOT_INLINE uint64_t places_of(struct word word, char a, char b)
{
    uint64_t places = 0;
#pragma GCC unroll 4
    for (size_t at = 0; at < GP_WORD; at += sizeof(gp_sixteen)) {
        gp_sixteen bytes = gp_load_sixteen(word.text + at);
        places |= (uint64_t)gp_sixteen_mask((bytes == (signed char)a) | (bytes == (signed char)b))
                  << at;
    }
    return places >> word.overlap;
}

/* What one word passes on to the next. */
struct carry {
    uint64_t in_string; /* all ones, or 0 */
    uint64_t escaped;   /* 1 if its first byte is */
};

GP_HOT_INLINE uint64_t escaped_bytes(uint64_t backslashes, struct carry *carry)
{
    uint64_t escaped = carry->escaped;
    carry->escaped = 0;
    for (uint64_t left = backslashes & ~escaped; GP_UNLIKELY(left != 0);) {
        uint64_t first = left & -left;
        escaped |= first << 1;
        carry->escaped = first >> (GP_WORD - 1);
        left &= ~(first | first << 1);
    }
    return escaped;
}

/* The braces outside strings, and the opening quotes of the strings that may be a key for a name
 * with that initial: those that start with it or with an escape, and the empty one. */
GP_HOT_INLINE uint64_t marks_in(struct word word, char initial, struct carry *carry)
{
    const uint64_t backslashes = places_of(word, '\\', '\\');
    const uint64_t quotes = places_of(word, '"', '"') & ~escaped_bytes(backslashes, carry);
    const uint64_t inside = gp_prefix_xor(quotes) ^ carry->in_string;
    const uint64_t initials = places_of(word, initial, initial) | backslashes | quotes;
    const uint64_t last = UINT64_C(1) << (GP_WORD - 1); /* what follows it is not known */
    carry->in_string = inside & last ? UINT64_MAX : 0;
    return (places_of(word, '{', '}') & ~inside) | (quotes & inside & (initials >> 1 | last));
}

/* From between two tokens of an object: the next such string that is not in an inner object, or
 * the closing brace. */
GP_HOT_INLINE const char *next_candidate(const char *at, gp_value json, char initial)
{
    struct carry carry = {0};
    for (size_t depth = 0;; at += GP_WORD) {
        uint64_t marks = marks_in(word_at(at, json), initial, &carry);
        for (; marks != 0; marks &= marks - 1) {
            const char *mark = at + __builtin_ctzll(marks);
            if (*mark == '{') {
                depth++;
            } else if (depth == 0) {
                return mark;
            } else {
                depth -= *mark == '}';
            }
        }
    }
}

/* The length of the key's text if that is a whole step at the start of the name; else GP_NOT_FOUND.
 */
GP_HOT_INLINE size_t match_key(gp_value key, gp_value name)
{
    size_t length = key.length - 2;
    if (GP_UNLIKELY(gp_json_is_escaped(key))) {
        length = gp_json_match_escaped(key, name);
    } else if (length > name.length || !gp_same_short(key.text + 1, name.text, length)) {
        return GP_NOT_FOUND;
    }
    return length >= name.length || gp_starts_step(name.text[length]) ? length : GP_NOT_FOUND;
}

static gp_value without_first(gp_value text, size_t count)
{
    return gp_span(text.kind, text.text + count, text.length - count);
}

/* The token for a step such as [2], which it takes off the front of *steps. */
static gp_value element_of(gp_value array, gp_value *steps)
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

static const char *follow(struct search *search, const char *value, gp_value steps);

/* Returns the object's end. */
static const char *follow_key(struct search *search, const char *object, gp_value name)
{
    const char initial = (char)(name.length > 0 ? name.text[0] : '"');
    size_t longest = 0;
    const char *at = object + 1;
    while (*at != '}') {
        at = next_candidate(at, search->json, initial);
        if (*at == '}') {
            break;
        }
        gp_value string = gp_json_string_at(at, search->json);
        at += string.length;
        size_t length = *at == ':' ? match_key(string, name) : GP_NOT_FOUND;
        if (length != GP_NOT_FOUND && length >= longest) {
            longest = length;
            at = follow(search, at + 1, without_first(name, length));
        }
    }
    return at + 1;
}

/* Sets what the search has found. Returns the value's end, or its start if it has not been read. */
static const char *follow(struct search *search, const char *value, gp_value steps)
{
    if (steps.length == 0) {
        search->found = gp_json_token_at(value, search->json);
        return value + search->found.length;
    }
    search->found = gp_invalid();
    if (steps.text[0] == '.' && *value == '{') {
        return follow_key(search, value, without_first(steps, 1));
    }
    if (steps.text[0] != '[' || *value != '[') {
        return value;
    }
    gp_value array = gp_json_token_at(value, search->json);
    gp_value element = element_of(array, &steps);
    if (element.kind != GP_INVALID) {
        follow(search, element.text, steps);
    }
    return value + array.length;
}

gp_value gp_json_follow(gp_value cell, gp_value steps)
{
    if (steps.length == 0) {
        return cell;
    }
    if (cell.kind != GP_JSON) {
        return gp_invalid();
    }
    const char *text = cell.text;
    char padded[GP_WORD] = {0};
    if (cell.length < GP_WORD) {
        gp_copy_short(padded, cell.text, cell.length);
        text = padded;
    }
    struct search search = {.json = gp_bytes(text, gp_max(cell.length, GP_WORD))};
    follow(&search, text, steps);
    if (search.found.kind != GP_INVALID) {
        search.found.text = cell.text + (search.found.text - text);
    }
    return search.found;
}
