#include "lib/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

#define LONGEST_NAME_COMPARED 64

int gp_compare_text(gp_value a, gp_value b)
{
    int order = memcmp(a.text, b.text, gp_min(a.length, b.length));
    return order != 0 ? order : (a.length > b.length) - (a.length < b.length);
}

bool gp_is_word(gp_value text, const char *word)
{
    size_t i = 0;
    while (i < text.length && word[i] != '\0' && gp_lower(text.text[i]) == word[i]) {
        i++;
    }
    return i == text.length && word[i] == '\0';
}

char *gp_copy_text(gp_value text)
{
    char *copy = calloc((size_t)text.length + 1, 1);
    return copy && text.length > 0 ? memcpy(copy, text.text, text.length) : copy;
}

/* The size of the first character, or 0 if it is not UTF-8. */
static size_t decode(const char *text, size_t length, utf8proc_int32_t *code)
{
    utf8proc_ssize_t size =
        utf8proc_iterate((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)length, code);
    return size > 0 ? (size_t)size : 0;
}

size_t gp_utf8_prefix(const char *text, size_t length)
{
    size_t at = 0;
    while (at < length) {
        utf8proc_int32_t code;
        size_t size = (unsigned char)text[at] < 0x80 ? 1 : decode(text + at, length - at, &code);
        if (size == 0) {
            break;
        }
        at += size;
    }
    return at;
}

bool gp_has_too_many_marks(gp_value text)
{
    size_t marks = 0;
    utf8proc_int32_t code;
    for (size_t at = 0, size = 1; at < text.length && size > 0 && marks <= GP_MOST_MARKS;
         at += size) {
        size = decode(text.text + at, text.length - at, &code);
        utf8proc_category_t category = utf8proc_category(code);
        marks =
            category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC ? marks + 1 : 0;
    }
    return marks > GP_MOST_MARKS;
}

/* Controls, and the marks that reorder the text around them. */
static bool is_invisible(utf8proc_int32_t code)
{
    bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return reorders || utf8proc_category(code) == UTF8PROC_CATEGORY_CC;
}

static bool append_escape(gp_buffer *out, utf8proc_int32_t code)
{
    switch (code) {
    case '\n':
        return gp_buffer_printf(out, "\\n");
    case '\r':
        return gp_buffer_printf(out, "\\r");
    case '\t':
        return gp_buffer_printf(out, "\\t");
    default:
        return gp_buffer_printf(out, code < 0x80 ? "\\x%02x" : "\\u%04x", (unsigned)code);
    }
}

/* How many bytes at the start are ASCII that shows, each as one cell of a terminal. */
static size_t printable_prefix(const char *text, size_t length)
{
    size_t count = 0;
    while (count < length && text[count] >= ' ' && text[count] <= '~') {
        count++;
    }
    return count;
}

bool gp_append_visible(gp_buffer *out, const char *text, size_t length)
{
    const size_t printable = printable_prefix(text, length);
    bool appended = gp_buffer_append(out, text, printable);
    for (size_t at = printable; appended && at < length;) {
        utf8proc_int32_t code;
        size_t size = decode(text + at, length - at, &code);
        if (size == 0) {
            appended = gp_buffer_printf(out, "\\x%02x", (unsigned char)text[at]);
        } else if (is_invisible(code)) {
            appended = append_escape(out, code);
        } else {
            appended = gp_buffer_append(out, text + at, size);
        }
        at += gp_max(size, 1);
    }
    return appended;
}

gp_extent gp_prefix_within(const char *text, size_t length, size_t most)
{
    const size_t printable = printable_prefix(text, gp_min(length, most));
    gp_extent prefix = {printable, printable};
    while (prefix.length < length) {
        utf8proc_int32_t code;
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text + prefix.length,
                                                 (utf8proc_ssize_t)(length - prefix.length), &code);
        size_t width = (size_t)utf8proc_charwidth(code);
        if (width > most - prefix.width) {
            break;
        }
        prefix.length += (size_t)size;
        prefix.width += width;
    }
    return prefix;
}

gp_excerpt gp_excerpt_of(gp_value value)
{
    static const char nul[] = "\\x00";
    static const char more[] = "...";
    gp_excerpt excerpt;
    const size_t soft_limit = sizeof excerpt.text - sizeof more - 2 * sizeof nul;
    gp_spelling room;
    gp_value text = gp_value_text(value, &room);
    size_t length = 0;
    size_t at = 0;
    for (; at < text.length; at++) {
        if (length >= soft_limit + (gp_continues_character(text.text[at]) ? 3 : 0)) {
            break;
        }
        if (text.text[at] == '\0') {
            memcpy(excerpt.text + length, nul, sizeof nul);
            length += sizeof nul - 1;
        } else {
            excerpt.text[length++] = text.text[at];
        }
    }
    (void)snprintf(excerpt.text + length, sizeof more, "%s", at < text.length ? more : "");
    return excerpt;
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring ASCII case. */
static size_t edit_distance(gp_value a, gp_value b)
{
    unsigned char cost[LONGEST_NAME_COMPARED + 1][LONGEST_NAME_COMPARED + 1];
    for (size_t i = 0; i <= a.length; i++) {
        for (size_t j = 0; j <= b.length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (unsigned char)(i + j);
                continue;
            }
            size_t changed = gp_lower(a.text[i - 1]) != gp_lower(b.text[j - 1]);
            size_t best = gp_min(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = gp_min(best, cost[i - 1][j - 1] + changed);
            if (i > 1 && j > 1 && a.text[i - 1] == b.text[j - 2] &&
                a.text[i - 2] == b.text[j - 1]) {
                best = gp_min(best, cost[i - 2][j - 2] + 1U);
            }
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[a.length][b.length];
}

void gp_nearest_offer(gp_nearest *nearest, gp_value candidate)
{
    size_t longer = gp_max(nearest->wanted.length, candidate.length);
    if (longer > LONGEST_NAME_COMPARED) {
        return;
    }
    size_t distance = edit_distance(nearest->wanted, candidate);
    bool close = distance <= (longer + 1) / 2 && distance < longer;
    if (close && (nearest->best.kind == GP_NULL || distance < nearest->distance)) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

gp_hint gp_nearest_hint(const gp_nearest *nearest)
{
    gp_hint hint = {""};
    if (nearest->best.kind != GP_NULL) {
        (void)snprintf(hint.text, sizeof hint.text, " (did you mean %s?)",
                       gp_excerpt_of(nearest->best).text);
    }
    return hint;
}
