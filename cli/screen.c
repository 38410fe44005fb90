/* The layout of help. */
#include "cli/page.h"

#include "cli/terminal.h"
#include "lib/base/base.h"

#include <string.h>

#define WIDEST 100
#define INDENT 2
#define DEEP_INDENT 6
#define GAP 2
#define NARROWEST_TEXT 30

static size_t line_width(void)
{
    return gp_min(terminal_width(stdout), WIDEST);
}

static void print_spaces(size_t count)
{
    printf("%*s", (int)count, "");
}

/* The cursor is at that column, where later lines start too. */
static void print_wrapped(const char *text, size_t indent)
{
    size_t width = line_width();
    size_t column = indent;
    while (*text != '\0') {
        size_t length = strcspn(text, " ");
        size_t word_width = display_width(text, length);
        if (column > indent && column + 1 + word_width > width) {
            putchar('\n');
            print_spaces(indent);
            column = indent;
        } else if (column > indent) {
            putchar(' ');
            column++;
        }
        printf("%.*s", (int)length, text);
        column += word_width;
        text += length + strspn(text + length, " ");
    }
}

static void print_line(enum style style, const char *text, size_t indent)
{
    print_spaces(indent);
    fputs(style_code(stdout, style), stdout);
    print_wrapped(text, indent);
    puts(style_code(stdout, STYLE_PLAIN));
}

static void section(const char *title)
{
    putchar('\n');
    print_line(STYLE_BOLD, title, 0);
}

static void entry(const char *name, const char *usage)
{
    (void)name;
    print_line(STYLE_BOLD, usage, 0);
}

static void paragraph(const char *text)
{
    putchar('\n');
    print_wrapped(text, 0);
    putchar('\n');
}

static void list(const char *terms)
{
    (void)terms;
    putchar('\n');
}

/* The text stands beside its term if there is room, else below it. */
static void item(const char *term, const char *text, size_t room)
{
    size_t column = INDENT + room + GAP;
    size_t term_width = display_width(term, strlen(term));
    bool narrow = column + NARROWEST_TEXT > line_width();
    if (narrow || term_width > room) {
        print_line(STYLE_NAME, term, INDENT);
        column = narrow ? DEEP_INDENT : column;
        print_spaces(column);
    } else {
        print_spaces(INDENT);
        print_styled(stdout, STYLE_NAME, term);
        print_spaces(room - term_width + GAP);
    }
    print_wrapped(text, column);
    putchar('\n');
}

/* The length of the text before the first `end` that is outside quotes, or of all of it. */
static size_t length_before(const char *text, const char *end)
{
    char quote = '\0';
    size_t length = 0;
    for (; text[length] != '\0'; length++) {
        if (quote) {
            quote = (char)(text[length] == quote ? '\0' : quote);
        } else if (text[length] == '\'' || text[length] == '"') {
            quote = text[length];
        } else if (strncmp(text + length, end, strlen(end)) == 0) {
            break;
        }
    }
    return length;
}

/* Of what is best on one line: a whole stage, an option with the word after it, or a word. */
static size_t length_kept_together(const char *text)
{
    if (strncmp(text, "! ", 2) == 0) {
        return length_before(text, " ! ");
    }
    size_t length = length_before(text, " ");
    bool has_value = strncmp(text, "--", 2) == 0 && text[length] != '\0';
    return has_value ? length + 1 + length_before(text + length + 1, " ") : length;
}

/* Lines break only where a shell allows it. */
static void command(const char *arguments)
{
    static const char program[] = "genpipe";
    static const char continued[] = " \\";
    size_t width = line_width();
    size_t column = INDENT + strlen(program);
    printf("%*s%s%s", INDENT, "", style_code(stdout, STYLE_NAME), program);
    for (const char *at = arguments; *at != '\0'; at += strspn(at, " ")) {
        size_t length = length_before(at, " ");
        size_t together = length_kept_together(at);
        size_t after = at[together] != '\0' ? strlen(continued) : 0;
        if (column + 1 + display_width(at, together) + after > width) {
            printf("%s\n%*s", continued, DEEP_INDENT - 1, "");
            column = DEEP_INDENT - 1;
        }
        printf(" %.*s", (int)length, at);
        column += 1 + display_width(at, length);
        at += length;
    }
    puts(style_code(stdout, STYLE_PLAIN));
}

/* Not wrapped, since its spaces may matter. */
static void code(const char *text)
{
    print_spaces(INDENT);
    print_styled(stdout, STYLE_NAME, text);
    putchar('\n');
}

const struct layout screen_layout = {
    .section = section,
    .entry = entry,
    .paragraph = paragraph,
    .list = list,
    .item = item,
    .command = command,
    .code = code,
};
