#include "cli/manual/tables.h"

#include "cli/catalog.h"

#include <stdio.h>

/* One element of an array: 'NAME:what it is'. */
static void print_row(const char *name, const char *text)
{
    printf("        '%s:", name);
    for (; *text != '\0'; text++) {
        if (*text == '\'') {
            fputs("'\\''", stdout);
        } else {
            putchar(*text);
        }
    }
    puts("'");
}

/* The rest of a case whose pattern has been printed. */
static void print_values(const gp_option *option)
{
    fputs(") rows=(", stdout);
    for (size_t i = 0; option->choice && option->choice(i); i++) {
        printf("%s%s", i > 0 ? " " : "", option->choice(i));
    }
    if (!option->choice) {
        fputs(takes_file(option) ? "@file" : "@text", stdout);
    }
    puts(") ;;");
}

/* With no stage, of the options that come before the first. */
static const gp_option *option_of(const gp_stage *stage, size_t index)
{
    return stage ? option_at(stage->options, index) : leading_option_at(index);
}

static void print_options(const gp_stage *stage)
{
    const char *name = stage ? stage->name : "genpipe";
    const gp_option *option;
    printf("    '%s options') rows=(\n", name);
    for (size_t i = 0; (option = option_of(stage, i)); i++) {
        if (!is_argument(option)) {
            print_row(option->name, option->help);
        }
    }
    if (stage) {
        print_row("--help", "Describes this stage.");
    }
    puts("    ) ;;");

    size_t position = 0;
    for (size_t i = 0; (option = option_of(stage, i)); i++) {
        if (option->type == GP_OPTION_FLAG) {
            continue;
        }
        if (!is_argument(option)) {
            printf("    '%s %s'", name, option->name);
        } else if (option->type == GP_OPTION_WORDS) {
            printf("    '%s argument '*", name);
        } else {
            printf("    '%s argument %zu'", name, ++position);
        }
        print_values(option);
    }
}

void print_completion_tables(void)
{
    puts("# shellcheck shell=bash disable=SC2016,SC2034\n"
         "\n"
         "# Sets rows to the names under a key, or to @file or @text for a free value.\n"
         "_genpipe_table() {\n"
         "    case $1 in\n"
         "    stages) rows=(");
    for (size_t i = 0; gp_builtin_stage(i); i++) {
        print_row(gp_builtin_stage(i)->name, gp_builtin_stage(i)->summary);
    }
    puts("    ) ;;\n"
         "    functions) rows=(");
    for (size_t i = 0; function_at(i).function; i++) {
        print_row(function_at(i).function->name, function_at(i).function->summary);
    }
    puts("    ) ;;");
    print_options(NULL);
    for (size_t i = 0; gp_builtin_stage(i); i++) {
        print_options(gp_builtin_stage(i));
    }
    puts("    *) rows=() ;;\n"
         "    esac\n"
         "}");
}
