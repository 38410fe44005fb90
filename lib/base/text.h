/* UTF-8 text, as messages and names need it. */
#ifndef GP_TEXT_H
#define GP_TEXT_H

#include "lib/base/buffer.h"
#include "lib/genpipe/value.h"

static inline bool gp_same_text(gp_value a, gp_value b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

/* Below, at or above zero, in byte order. */
int gp_compare_text(gp_value a, gp_value b);

/* Whether the text is that lower-case ASCII word, in any letter case. */
bool gp_is_word(gp_value text, const char *word);

/* A copy with a NUL after it, which the caller frees. NULL if memory ran out. */
char *gp_copy_text(gp_value text);

/* Without its surrounding spaces and tabs. */
static inline gp_value gp_trimmed(gp_value text)
{
    while (text.length > 0 && gp_is_blank(text.text[0])) {
        text.text++;
        text.length--;
    }
    while (text.length > 0 && gp_is_blank(text.text[text.length - 1])) {
        text.length--;
    }
    return text;
}

/* The length of the longest prefix that is UTF-8. */
size_t gp_utf8_prefix(const char *text, size_t length);

/* utf8proc takes quadratic time to normalise a run of combining marks, so that has a limit. */
#define GP_MOST_MARKS 256
bool gp_has_too_many_marks(gp_value text);

/* Appends the text with control characters and stray bytes spelled out, as \n or \x1b. */
bool gp_append_visible(gp_buffer *out, const char *text, size_t length);

/* Some text, in bytes and in the cells of a terminal. */
typedef struct gp_extent {
    size_t length;
    size_t width;
} gp_extent;

/* The longest prefix that is at most so wide. The text is UTF-8. */
gp_extent gp_prefix_within(const char *text, size_t length, size_t most);

/* The start of a value, for a message: gp_excerpt_of(value).text lasts to the statement's end. */
typedef struct gp_excerpt {
    char text[96];
} gp_excerpt;

gp_excerpt gp_excerpt_of(gp_value value);

/* Finds the likeliest intended name: set `wanted`, offer each candidate, then read the hint. */
typedef struct gp_nearest {
    gp_value wanted;
    gp_value best;
    size_t distance;
} gp_nearest;

void gp_nearest_offer(gp_nearest *nearest, gp_value candidate);

/* " (did you mean NAME?)", or "" if nothing was close. */
typedef struct gp_hint {
    char text[sizeof(gp_excerpt) + 32];
} gp_hint;

gp_hint gp_nearest_hint(const gp_nearest *nearest);

#endif
