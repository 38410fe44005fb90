/* Filling a struct from words, as a table of gp_option says. */
#ifndef GP_OPTIONS_H
#define GP_OPTIONS_H

#include "lib/base/arena.h"
#include "lib/base/buffer.h"
#include "lib/base/error.h"
#include "lib/genpipe/stage.h"

typedef struct gp_option_parser {
    const gp_option *table;
    void *target;
    gp_arena *arena;   /* for lists of words */
    const char *stage; /* for messages */
} gp_option_parser;

/* These borrow the words for as long as the target lives, and return an error or NULL. */
const gp_error *gp_parse_options(const gp_option_parser *parser, gp_words words);

/* Takes only the options that come first, and leaves *words as the rest. */
const gp_error *gp_parse_leading_options(const gp_option_parser *parser, gp_words *words);

/* The row, in a table or its groups, that --name or --name=VALUE stands for, or NULL. */
const gp_option *gp_find_option(const gp_option *table, const char *word);

/* Whether the word, which stands for that option or for none, has its value in the next word. */
bool gp_option_takes_next_word(const gp_option *option, const char *word);

/* Splits text as a shell would, without its expansions: quotes, backslashes and # comments. */
const gp_error *gp_split_words(const char *text, gp_arena *arena, gp_words *words);

/* Appends the word, quoted if a shell would need that. */
bool gp_append_word(gp_buffer *out, const char *word);

/* Adds a word to a list that only this function has grown. The word is borrowed. */
bool gp_add_word(gp_words *words, const char *word, gp_arena *arena);

#endif
