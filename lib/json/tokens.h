/* Where a token of valid JSON ends. Each function takes its start, and a limit that it does not go
 * past and before which sixteen bytes at a time may be read. */
#ifndef GP_JSON_TOKENS_H
#define GP_JSON_TOKENS_H

#include "lib/json/json.h"
#include "lib/simd/short.h"

/* The first of three bytes, one of which must come by the limit. */
GP_HOT_INLINE const char *gp_json_seek(const char *at, const char *limit, char a, char b, char c)
{
    for (; limit - at >= (ptrdiff_t)sizeof(gp_sixteen); at += sizeof(gp_sixteen)) {
        gp_sixteen bytes = gp_load_sixteen(at);
        unsigned found = gp_sixteen_mask((bytes == (signed char)a) | (bytes == (signed char)b) |
                                         (bytes == (signed char)c));
        if (found != 0) {
            return at + __builtin_ctz(found);
        }
    }
    while (*at != a && *at != b && *at != c) {
        at++;
    }
    return at;
}

GP_HOT_INLINE gp_value gp_json_string_at(const char *start, const char *limit)
{
    gp_kind kind = GP_STRING;
    const char *at = gp_json_seek(start + 1, limit, '"', '\\', '\\');
    while (GP_UNLIKELY(*at == '\\')) {
        kind = GP_JSON;
        at = gp_json_seek(at + 2, limit, '"', '\\', '\\');
    }
    return gp_span(kind, start, (size_t)(at + 1 - start));
}

/* An array or an object. Brackets of the other kind pair off inside it, so they need no count. */
GP_HOT_INLINE gp_value gp_json_container_at(const char *start, const char *limit, char opener,
                                            char closer)
{
    const char *at = start + 1;
    for (size_t depth = 1; depth > 0;) {
        at = gp_json_seek(at, limit, '"', opener, closer);
        if (*at == '"') {
            at += gp_json_string_at(at, limit).length;
        } else {
            depth = *at++ == opener ? depth + 1 : depth - 1;
        }
    }
    return gp_span(GP_JSON, start, (size_t)(at - start));
}

/* Any value inside a compact array or object. */
GP_HOT_INLINE gp_value gp_json_token_at(const char *start, const char *limit)
{
    switch (*start) {
    case '"':
        return gp_json_string_at(start, limit);
    case '[':
        return gp_json_container_at(start, limit, '[', ']');
    case '{':
        return gp_json_container_at(start, limit, '{', '}');
    default:
        return gp_span(GP_JSON, start, (size_t)(gp_json_seek(start, limit, ',', ']', '}') - start));
    }
}

#endif
