#include "lib/io/lines.h"

#include "lib/simd/short.h"

size_t gp_line_length(const char *text, size_t length, bool complete)
{
    size_t at = 0;
    for (; at + sizeof(gp_sixteen) <= length; at += sizeof(gp_sixteen)) {
        gp_sixteen bytes = gp_load_sixteen(text + at);
        if (gp_sixteen_mask((bytes == '\n') | (bytes == '\r')) != 0) {
            break;
        }
    }
    while (at < length && !gp_is_line_end(text[at])) {
        at++;
    }
    if (at + 1 < length) {
        return at + 1 + (text[at] == '\r' && text[at + 1] == '\n');
    }
    return at < length && (complete || text[at] == '\n') ? length : GP_NOT_FOUND;
}

size_t gp_first_line_length(gp_value text, bool return_ends_line)
{
    if (return_ends_line) {
        return gp_line_length(text.text, text.length, false);
    }
    const char *feed = memchr(text.text, '\n', text.length);
    return feed ? (size_t)(feed + 1 - text.text) : GP_NOT_FOUND;
}
