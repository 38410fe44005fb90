/* Prints one of the files that are made from the descriptors: make-manual NAME. Not installed. */
#include "cli/describe.h"
#include "cli/manual/layouts.h"
#include "cli/manual/tables.h"

#include <stdio.h>
#include <stdlib.h>

#define NOTICE "Made by `make reference` from the descriptors and tables in the source: edit those."

static void describe_stages(const struct layout *layout)
{
    layout->paragraph(
        "A stage's options are `--name VALUE` or `--name=VALUE`, anywhere among its "
        "arguments; `--` ends them. COLS is a list, between commas, of names, "
        "positions (`2`), ranges (`2-5`, `id..price`) and globs (`m*`). A stage whose "
        "memory spills goes on in `$TMPDIR` past its share of `--memory`; one whose "
        "memory is per key or N records fails there.");
    layout->paragraph("The examples run in the source's folder `examples/data`. Its `orders.csv` "
                      "has the columns id, day, customer, product, qty and price.");
    for (size_t i = 0; gp_builtin_stage(i); i++) {
        describe_stage(layout, gp_builtin_stage(i));
    }
}

static void print_stage_reference(void)
{
    puts("<!-- " NOTICE " -->\n# Stages and options");
    markdown_layout.code(SYNOPSIS);
    markdown_layout.paragraph("These options come before the first stage. [command.md](command.md) "
                              "says more of them.");
    describe_leading_options(&markdown_layout);
    describe_stages(&markdown_layout);
}

static void print_function_reference(void)
{
    puts("<!-- " NOTICE " -->\n# Functions");
    markdown_layout.paragraph("[expressions.md](expressions.md) has the rules that they share.");
    describe_families(&markdown_layout, markdown_layout.section);
}

static void describe_environment(const struct layout *layout)
{
    layout->list("Variable");
    layout->item("TMPDIR", "The folder for what does not fit in memory.", 0);
    layout->item("NO_COLOR", "Unless it is empty, nothing is coloured. Nor is it if TERM is dumb.",
                 0);
}

static void print_man_page(void)
{
    const struct layout *roff = &roff_layout;
    puts(".\\\" " NOTICE "\n"
         ".TH GENPIPE 1 \"\" genpipe \"User Commands\"\n"
         ".nr HY 0\n"
         ".nh\n"
         ".ad l\n"
         ".SH NAME\n"
         "genpipe \\- filter, reshape and convert files of any size");
    roff->section("SYNOPSIS");
    roff->code(SYNOPSIS);
    roff->code("genpipe [OPTION...] -f FILE");
    roff->code("genpipe help [STAGE | FUNCTION | expressions | functions]");
    roff->section("DESCRIPTION");
    describe_chain(roff);
    roff->section("OPTIONS");
    roff->paragraph("These come before the first stage.");
    describe_leading_options(roff);
    roff->section("STAGES");
    describe_stages(roff);
    roff->section("EXPRESSIONS");
    describe_syntax(roff);
    roff->section("FUNCTIONS");
    describe_families(roff, roff_subsection);
    roff->section("ENVIRONMENT");
    describe_environment(roff);
    roff->section("EXIT STATUS");
    describe_exit_status(roff);
}

static void print_tables(void)
{
    puts("# " NOTICE);
    print_completion_tables();
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*print)(void);
    } files[] = {
        {"stages.md", print_stage_reference},
        {"functions.md", print_function_reference},
        {"genpipe.1", print_man_page},
        {"tables.sh", print_tables},
    };
    for (size_t i = 0; argc == 2 && i < GP_COUNT(files); i++) {
        if (strcmp(argv[1], files[i].name) == 0) {
            files[i].print();
            return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
        }
    }
    fputs("usage: make-manual stages.md|functions.md|genpipe.1|tables.sh\n", stderr);
    return EXIT_FAILURE;
}
