#include "cli/manual/layouts.h"

#include "cli/phrase.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

/* Some systems set these as typographic marks, which a shell would not take. */
static const char *escape_for(utf8proc_int32_t code)
{
    switch (code) {
    case '\\':
        return "\\e";
    case '-':
        return "\\-";
    case '\'':
        return "\\(aq";
    case '`':
        return "\\(ga";
    case '^':
        return "\\(ha";
    case '~':
        return "\\(ti";
    default:
        return NULL;
    }
}

/* In prose, backticks stand around code. */
static void print_text(const char *text, bool is_prose)
{
    bool in_code = false;
    while (*text != '\0') {
        utf8proc_int32_t code;
        utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
        if (is_prose && code == '`') {
            in_code = !in_code;
            fputs(in_code ? "\\fB" : "\\fR", stdout);
        } else if (escape_for(code)) {
            fputs(escape_for(code), stdout);
        } else if (code >= 0x80) {
            printf("\\[u%04X]", (unsigned)code);
        } else {
            putchar(*text);
        }
        text += size > 0 ? size : 1;
    }
}

/* `before` must keep the text from the start of a line, where a dot would be a request. */
static void print_between(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    print_text(text, false);
    puts(after);
}

static void print_prose(const char *text)
{
    fputs("\\&", stdout);
    print_text(text, true);
    putchar('\n');
}

static void section(const char *title)
{
    print_between(".SH ", title, "");
}

void roff_subsection(const char *title)
{
    print_between(".SS ", title, "");
}

static void entry(const char *name, const char *usage)
{
    (void)name;
    roff_subsection(usage);
}

static void paragraph(const char *text)
{
    puts(".PP");
    print_prose(text);
}

static void list(const char *terms)
{
    (void)terms;
}

static void item(const char *term, const char *text, size_t room)
{
    (void)room;
    print_between(".TP\n\\fB", term, "\\fR");
    print_prose(text);
}

/* A stage a line, since examples are not filled. */
static void command(const char *arguments)
{
    fputs(".RS 4\n.EX\ngenpipe ", stdout);
    for (const char *end; (end = strstr(arguments, " ! ")); arguments = end + 1) {
        char stage[LONGEST_PHRASE];
        (void)snprintf(stage, sizeof stage, "%.*s", (int)(end - arguments), arguments);
        print_between("", stage, " \\e");
        fputs("    ", stdout);
    }
    print_between("", arguments, "\n.EE\n.RE");
}

static void code(const char *text)
{
    print_between(".EX\n\\&", text, "\n.EE");
}

const struct layout roff_layout = {
    .section = section,
    .entry = entry,
    .paragraph = paragraph,
    .list = list,
    .item = item,
    .command = command,
    .code = code,
};
