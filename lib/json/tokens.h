/* Where a token of valid JSON ends. Each function takes its start, and the text that it lies in. */
#ifndef GP_JSON_TOKENS_H
#define GP_JSON_TOKENS_H

#include "lib/json/json.h"
#include "lib/simd/short.h"

GP_HOT_INLINE unsigned gp_places_of_three(const char *text, char a, char b, char c)
{
    gp_sixteen bytes = gp_load_sixteen(text);
    return gp_sixteen_mask((bytes == (signed char)a) | (bytes == (signed char)b) |
                           (bytes == (signed char)c));
}

/* The first of three bytes, one of which must come. Near the end it loads the last sixteen, since a
 * loop over single bytes ends at a place that cannot be predicted. */
GP_HOT_INLINE const char *gp_json_seek(const char *at, gp_value json, char a, char b, char c)
{
    if (json.length < sizeof(gp_sixteen)) {
        while (*at != a && *at != b && *at != c) {
            at++;
        }
        return at;
    }
    const char *last = json.text + json.length - sizeof(gp_sixteen);
    for (; at < last; at += sizeof(gp_sixteen)) {
        unsigned found = gp_places_of_three(at, a, b, c);
        if (found != 0) {
            return at + __builtin_ctz(found);
        }
    }
    return at + __builtin_ctz(gp_places_of_three(last, a, b, c) >> (at - last));
}

GP_HOT_INLINE gp_value gp_json_string_at(const char *start, gp_value json)
{
    gp_kind kind = GP_STRING;
    const char *at = gp_json_seek(start + 1, json, '"', '\\', '\\');
    while (GP_UNLIKELY(*at == '\\')) {
        kind = GP_JSON;
        at = gp_json_seek(at + 2, json, '"', '\\', '\\');
    }
    return gp_span(kind, start, (size_t)(at + 1 - start));
}

/* An array or an object. Brackets of the other kind pair off inside it, so they need no count. */
GP_HOT_INLINE gp_value gp_json_container_at(const char *start, gp_value json, char opener,
                                            char closer)
{
    const char *at = start + 1;
    for (size_t depth = 1; depth > 0;) {
        at = gp_json_seek(at, json, '"', opener, closer);
        if (*at == '"') {
            at += gp_json_string_at(at, json).length;
        } else {
            depth = *at++ == opener ? depth + 1 : depth - 1;
        }
    }
    return gp_span(GP_JSON, start, (size_t)(at - start));
}

/* Any value inside a compact array or object. */
GP_HOT_INLINE gp_value gp_json_token_at(const char *start, gp_value json)
{
    switch (*start) {
    case '"':
        return gp_json_string_at(start, json);
    case '[':
        return gp_json_container_at(start, json, '[', ']');
    case '{':
        return gp_json_container_at(start, json, '{', '}');
    default:
        return gp_span(GP_JSON, start, (size_t)(gp_json_seek(start, json, ',', ']', '}') - start));
    }
}

#endif
