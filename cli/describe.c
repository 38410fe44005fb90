#include "cli/describe.h"

#include "cli/phrase.h"
#include "lib/pipeline/plan.h"

#define OPTION_ROOM 20
#define SYNTAX_ROOM 20
#define USAGE_ROOM 26

#define EXAMPLE_INPUT "the last record of numbers.csv, whose one column n holds 1, 2, 3 and 4"

void describe_chain(const struct layout *layout)
{
    layout->paragraph("Streams records through a chain of stages, with a lone ! between them. "
                      "Reading, decompressing, parsing, formatting, compressing and writing are "
                      "put in where they are left out, so with no file a pipeline reads stdin and "
                      "writes stdout. For example:");
    layout->command("read orders.csv ! filter 'product == \"tea\" and price > 7' "
                    "! map 'total = qty * price' ! select id,day,total ! write out.csv.gz");
}

static void describe_option(const struct layout *layout, const gp_option *option)
{
    struct phrase term = {0};
    add_text(&term, option->name);
    if (option->value) {
        add_text(&term, " ");
        add_text(&term, option->value);
    }
    layout->item(term.text, option->help, OPTION_ROOM);
}

void describe_leading_options(const struct layout *layout)
{
    layout->list("Option");
    for (size_t i = 0; leading_option_at(i); i++) {
        describe_option(layout, leading_option_at(i));
    }
}

void describe_exit_status(const struct layout *layout)
{
    layout->paragraph("The exit status is 0 if the output is complete and correct, 1 for bad data "
                      "or a failure of I/O, and 2 for a wrong command.");
}

static void add_argument(struct phrase *usage, const gp_option *argument)
{
    add_text(usage, argument->required ? " " : " [");
    add_text(usage, argument->choice ? "" : argument->name);
    for (size_t i = 0; argument->choice && argument->choice(i); i++) {
        add_text(usage, i > 0 ? "|" : "");
        add_text(usage, argument->choice(i));
    }
    if (!argument->required) {
        add_text(usage, argument->type == GP_OPTION_WORDS ? "...]" : "]");
    }
}

static struct phrase usage_of(const gp_stage *stage)
{
    struct phrase usage = {0};
    bool has_options = false;
    add_text(&usage, stage->name);
    const gp_option *option;
    for (size_t i = 0; (option = option_at(stage->options, i)); i++) {
        if (is_argument(option)) {
            add_argument(&usage, option);
        } else if (option->required) {
            add_text(&usage, " ");
            add_text(&usage, option->name);
            add_text(&usage, " ");
            add_text(&usage, option->value);
        } else {
            has_options = true;
        }
    }
    add_text(&usage, has_options ? " [OPTION...]" : "");
    return usage;
}

void describe_stage(const struct layout *layout, const gp_stage *stage)
{
    struct phrase summary = {0};
    add_text(&summary, stage->summary);
    add_text(&summary, " Memory: ");
    add_text(&summary, gp_memory_class_name(stage->memory));
    add_text(&summary, ".");

    layout->entry(stage->name, usage_of(stage).text);
    layout->paragraph(summary.text);
    if (option_at(stage->options, 0)) {
        layout->list("Argument");
    }
    for (size_t i = 0; option_at(stage->options, i); i++) {
        describe_option(layout, option_at(stage->options, i));
    }
    layout->paragraph("Example:");
    layout->command(stage->example);
}

void describe_syntax(const struct layout *layout)
{
    static const char *const forms[][2] = {
        {"price, `unit price`", "The cell of that column."},
        {"user.city, tags[0]", "A value inside JSON."},
        {"$name", "The value of --arg name=VALUE."},
        {"12, 0.5, 1e6", "Numbers. + - * // and % are exact: 1.10 + 2.20 is 3.30."},
        {"\"text\", 'text'", "Text, and never a column. An unknown escape, such as \\d, stays."},
        {"true, false, null", "An empty cell is null: x == null tests it, and x ?? y replaces it."},
    };
    static const char *const operators[][2] = {
        {"or, ||", "Either."},
        {"and, &&", "Both."},
        {"not, !", "The opposite."},
        {"== != < <= > >=", "Comparisons; also =~ and !~, which match a regex, and "
                            "in (x, y, ...)."},
        {"??", "The left side, unless that is null."},
        {"+ -", "Sum and difference. Texts are joined with concat."},
        {"* / // %", "Product, quotient, quotient rounded down, and remainder."},
    };
    layout->paragraph(
        "A cell is text, and the operation decides its type: price > 100 reads a "
        "number, day >= \"2024-01-31\" a date, and city == \"Ulm\" text. A cell that "
        "cannot be read so is an error that names its line. In a shell, put the whole "
        "expression in single quotes.");
    layout->list("Value");
    for (size_t i = 0; i < GP_COUNT(forms); i++) {
        layout->item(forms[i][0], forms[i][1], SYNTAX_ROOM);
    }
    layout->paragraph("The operators, loosest first:");
    layout->list("Operator");
    for (size_t i = 0; i < GP_COUNT(operators); i++) {
        layout->item(operators[i][0], operators[i][1], SYNTAX_ROOM);
    }
    layout->paragraph("Example:");
    layout->command("read orders.csv ! filter 'product =~ \"^k\" or qty in (1, 2)' "
                    "! map 'total = round(qty * price, 1)'");
}

static struct phrase summary_of(struct listed_function listed)
{
    struct phrase summary = {0};
    add_text(&summary, listed.function->summary);
    if (listed.in_aggregate) {
        add_text(&summary, listed.in_window ? " For aggregate, pivot and window."
                                            : " For aggregate and pivot.");
    } else if (listed.in_window) {
        add_text(&summary, " For window.");
    }
    return summary;
}

static struct phrase example_of(const gp_function *function)
{
    struct phrase example = {0};
    add_text(&example, function->example);
    add_text(&example, " gives ");
    add_text(&example, function->result);
    return example;
}

void describe_function(const struct layout *layout, struct listed_function listed)
{
    const gp_function *function = listed.function;
    layout->entry(function->name, function->usage);
    layout->paragraph(summary_of(listed).text);
    layout->paragraph(function->example_reads ? "Example, at " EXAMPLE_INPUT ":" : "Example:");
    layout->code(example_of(function).text);
}

void describe_families(const struct layout *layout, void (*heading)(const char *title))
{
    layout->paragraph("An example that needs input is at " EXAMPLE_INPUT ".");
    const gp_family *family = NULL;
    struct listed_function listed;
    for (size_t i = 0; (listed = function_at(i)).function; i++) {
        const gp_function *function = listed.function;
        if (listed.family != family) {
            family = listed.family;
            heading(family->name);
            layout->list("Function");
        }
        struct phrase text = summary_of(listed);
        add_text(&text, " `");
        add_text(&text, function->example);
        add_text(&text, "` gives `");
        add_text(&text, function->result);
        add_text(&text, "`.");
        layout->item(function->usage, text.text, USAGE_ROOM);
    }
}
