#include "lib/expr/lexer.h"

static bool starts_name(char c)
{
    return gp_is_letter(c) || c == '_' || (unsigned char)c >= 0x80;
}

static bool continues_name(char c)
{
    return starts_name(c) || gp_is_digit(c);
}

static const char *after_digits(const char *at)
{
    return at + strspn(at, "0123456789");
}

static const char *after_word(const char *at)
{
    while (continues_name(*at)) {
        at++;
    }
    return at;
}

/* word ( "." word | "[" "-"? digits "]" )* */
static const char *after_steps(const char *at)
{
    for (;;) {
        const char *index = *at == '[' ? at + 1 + (at[1] == '-') : at;
        if (*at == '.' && continues_name(at[1])) {
            at = after_word(at + 1);
        } else if (*at == '[' && gp_is_digit(*index) && *after_digits(index) == ']') {
            at = after_digits(index) + 1;
        } else {
            return at;
        }
    }
}

/* Takes letters along, so that 0x1F and 2x are one wrong number rather than two tokens. */
static const char *after_number(const char *at)
{
    while (continues_name(*at) || *at == '.') {
        bool signed_exponent = gp_lower(*at) == 'e' && (at[1] == '+' || at[1] == '-');
        at += signed_exponent ? 2 : 1;
    }
    return at;
}

/* NULL if the quote is never closed. In backticks a backslash is plain, and `` is one backtick. */
static const char *after_quoted(const char *at)
{
    char quote = *at++;
    for (; *at != '\0'; at++) {
        bool escaped = quote == '`' ? at[0] == '`' && at[1] == '`' : at[0] == '\\' && at[1] != '\0';
        if (escaped) {
            at++;
        } else if (*at == quote) {
            return at + 1;
        }
    }
    return NULL;
}

static const char *after_symbol(const char *at)
{
    static const char pairs[][3] = {"==", "!=", "<=", ">=", "=~", "!~",
                                    "&&", "||", "??", "//", "<>", "**"};
    for (size_t i = 0; i < GP_COUNT(pairs); i++) {
        if (strncmp(at, pairs[i], 2) == 0) {
            return at + 2;
        }
    }
    return at + 1;
}

static gp_token token(gp_token_kind kind, const char *start, const char *end)
{
    return (gp_token){kind, gp_span(GP_STRING, start, (size_t)(end - start))};
}

gp_token gp_first_token(const char *text)
{
    const char *at = text + strspn(text, " \t\r\n");
    if (*at == '\0') {
        return token(GP_TOKEN_END, at, at);
    }
    if (gp_is_digit(*at) || (*at == '.' && gp_is_digit(at[1]))) {
        return token(GP_TOKEN_NUMBER, at, after_number(at));
    }
    if (starts_name(*at)) {
        return token(GP_TOKEN_NAME, at, after_steps(after_word(at)));
    }
    if (after_steps(at) > at) {
        return token(GP_TOKEN_STEPS, at, after_steps(at));
    }
    if (*at == '$' && continues_name(at[1])) {
        return token(GP_TOKEN_ARGUMENT, at, after_word(at + 1));
    }
    if (*at != '"' && *at != '\'' && *at != '`') {
        return token(GP_TOKEN_SYMBOL, at, after_symbol(at));
    }
    const char *end = after_quoted(at);
    if (!end) {
        return token(GP_TOKEN_UNCLOSED, at, at + strlen(at));
    }
    return token(*at == '`' ? GP_TOKEN_QUOTED_NAME : GP_TOKEN_TEXT, at, end);
}

/* What a backslash and this character stand for, or 0 if they stay as they are. */
static char unescaped(char c)
{
    static const char written[] = "ntr\\\"'";
    static const char meant[] = "\n\t\r\\\"'";
    const char *found = strchr(written, c);
    return (char)(found ? meant[found - written] : '\0');
}

gp_value gp_unquote_token(gp_token token, gp_arena *arena)
{
    char *text = gp_arena_take(arena, token.source.length);
    const char *end = token.source.text + token.source.length - 1;
    size_t length = 0;
    for (const char *at = token.source.text + 1; text && at < end; at++) {
        if (token.kind == GP_TOKEN_TEXT && *at == '\\' && unescaped(at[1])) {
            text[length++] = unescaped(*++at);
        } else {
            text[length++] = *at;
            at += token.kind == GP_TOKEN_QUOTED_NAME && *at == '`';
        }
    }
    return gp_span(GP_STRING, text, length);
}
