/* Text to words, and back. */
#include "lib/pipeline/options.h"

#include "lib/base/text.h"

#define SPACES " \t\r\n"

/* The capacity is not stored: it is the next power of two. */
bool gp_add_word(gp_words *words, const char *word, gp_arena *arena)
{
    const char **items = (const char **)words->items;
    if ((words->count & (words->count - 1)) == 0) {
        items = gp_arena_zeros(arena, gp_max(2 * words->count, 1), sizeof *items);
        if (!items) {
            return false;
        }
        for (size_t i = 0; i < words->count; i++) {
            items[i] = words->items[i];
        }
    }
    items[words->count++] = word;
    words->items = items;
    return true;
}

/* Of a backslash and the line end after it, or 0 if those are not there. */
static size_t continuation_length(const char *at)
{
    if (strncmp(at, "\\\r\n", 3) == 0) {
        return 3;
    }
    return strncmp(at, "\\\n", 2) == 0 ? 2 : 0;
}

static const char *skip_between_words(const char *at)
{
    for (;;) {
        at += strspn(at, SPACES);
        if (*at == '#') {
            at += strcspn(at, "\n");
        } else if (continuation_length(at) > 0) {
            at += continuation_length(at);
        } else {
            return at;
        }
    }
}

/* Copies one word to *out and returns what follows it, or NULL if a quote is left open. */
static const char *take_word(const char *at, char **out)
{
    char quote = '\0';
    for (; *at != '\0' && (quote || !strchr(SPACES, *at)); at++) {
        if (quote != '\'' && continuation_length(at) > 0) {
            at += continuation_length(at) - 1;
            continue;
        }
        bool escapes =
            *at == '\\' && at[1] != '\0' && quote != '\'' && (!quote || strchr("\"\\$`", at[1]));
        at += escapes;
        if (!escapes && (quote ? *at == quote : *at == '"' || *at == '\'')) {
            quote = (char)(quote ? '\0' : *at);
        } else {
            *(*out)++ = *at;
        }
    }
    *(*out)++ = '\0';
    return quote ? NULL : at;
}

static const gp_error *never_closed(const char *text, const char *word)
{
    gp_place place = {.line = 1};
    for (const char *at = text; at < word; at++) {
        place.line += *at == '\n';
    }
    gp_value first_line = gp_span(GP_STRING, word, strcspn(word, "\r\n"));
    return gp_error_new(GP_EUSAGE, place, "a quote is never closed, at: %s",
                        gp_excerpt_of(first_line).text);
}

const gp_error *gp_split_words(const char *text, gp_arena *arena, gp_words *words)
{
    char *out = gp_arena_take(arena, strlen(text) + 1);
    for (const char *at = skip_between_words(text); *at != '\0'; at = skip_between_words(at)) {
        const char *start = at;
        if (!out || !gp_add_word(words, out, arena)) {
            return gp_error_no_memory();
        }
        at = take_word(at, &out);
        if (!at) {
            return never_closed(text, start);
        }
    }
    return NULL;
}

bool gp_append_word(gp_buffer *out, const char *word)
{
    bool plain = *word != '\0';
    for (const char *at = word; *at != '\0'; at++) {
        plain &= gp_is_letter(*at) || gp_is_digit(*at) || strchr("_-+=.,:/@%", *at);
    }
    if (plain) {
        return gp_buffer_append(out, word, strlen(word));
    }
    bool appended = gp_buffer_put(out, '\'');
    while (appended && *word != '\0') {
        size_t length = strcspn(word, "'");
        appended =
            length > 0 ? gp_append_visible(out, word, length) : gp_buffer_printf(out, "'\\''");
        word += gp_max(length, 1);
    }
    return appended && gp_buffer_put(out, '\'');
}
