/* What a terminal allows. */
#ifndef GP_CLI_TERMINAL_H
#define GP_CLI_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

enum style {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_FAINT,
    STYLE_NAME,
    STYLE_WARNING,
    STYLE_ERROR
};

/* Whether the stream is a terminal that takes escape codes. */
bool is_capable_terminal(FILE *stream);

/* What switches the stream to that style: "" unless it is a terminal, TERM is not dumb and NO_COLOR
 * is unset or empty. */
const char *style_code(FILE *stream, enum style style);

void print_styled(FILE *stream, enum style style, const char *text);

/* In columns; 80 if the stream is not a terminal, or that does not say. */
size_t terminal_width(FILE *stream);

/* The columns that UTF-8 text with no control character takes. */
size_t display_width(const char *text, size_t length);

#endif
