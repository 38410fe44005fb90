#include "cli/manual/layouts.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* What is between backticks is code, in which only a table's bar needs an escape. */
static void print_text(const char *text, bool in_code)
{
    for (; *text != '\0'; text++) {
        if (strchr(in_code ? "|" : "|\\*_<$", *text)) {
            putchar('\\');
        }
        in_code ^= *text == '`';
        putchar(*text);
    }
}

static void section(const char *title)
{
    printf("\n## %s\n", title);
}

static void code(const char *text)
{
    printf("\n    %s\n", text);
}

static void entry(const char *name, const char *usage)
{
    section(name);
    code(usage);
}

static void paragraph(const char *text)
{
    putchar('\n');
    print_text(text, false);
    putchar('\n');
}

static void list(const char *terms)
{
    printf("\n| %s | Meaning |\n|---|---|\n", terms);
}

static void item(const char *term, const char *text, size_t room)
{
    (void)room;
    fputs("| `", stdout);
    print_text(term, true);
    fputs("` | ", stdout);
    print_text(text, false);
    puts(" |");
}

static void command(const char *arguments)
{
    printf("\n    genpipe %s\n", arguments);
}

const struct layout markdown_layout = {
    .section = section,
    .entry = entry,
    .paragraph = paragraph,
    .list = list,
    .item = item,
    .command = command,
    .code = code,
};
