/* The words of an expression. */
#ifndef GP_LEXER_H
#define GP_LEXER_H

#include "lib/base/arena.h"
#include "lib/genpipe/value.h"

typedef enum gp_token_kind {
    GP_TOKEN_END,
    GP_TOKEN_NUMBER,
    GP_TOKEN_TEXT,        /* in either quote */
    GP_TOKEN_NAME,        /* a keyword, function, column or path */
    GP_TOKEN_QUOTED_NAME, /* in backticks */
    GP_TOKEN_ARGUMENT,    /* $name */
    GP_TOKEN_STEPS,       /* the rest of a path, such as [0].name */
    GP_TOKEN_SYMBOL,
    GP_TOKEN_UNCLOSED /* a quote with no end */
} gp_token_kind;

typedef struct gp_token {
    gp_token_kind kind;
    gp_value source;
} gp_token;

/* The first token of a NUL-terminated text. */
gp_token gp_first_token(const char *text);

/* The token after this one. */
static inline gp_token gp_token_after(gp_token token)
{
    return gp_first_token(token.source.text + token.source.length);
}

/* What a quoted token says, in the arena. Its text is NULL if memory ran out. */
gp_value gp_unquote_token(gp_token token, gp_arena *arena);

#endif
