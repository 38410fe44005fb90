#include "cli/help.h"

#include "lib/genpipe.h"

#include <stdio.h>

#define NAME_COLUMN 24

static bool is_argument(const gp_option *option)
{
    return option->type != GP_OPTION_GROUP && option->name[0] != '-';
}

static void print_options(FILE *out, const gp_option *options)
{
    for (const gp_option *option = options; option && option->name; option++) {
        if (option->type == GP_OPTION_GROUP) {
            print_options(out, option->group);
            continue;
        }
        int width = fprintf(out, "  %s %s", option->name, option->value ? option->value : "");
        fprintf(out, "%*s %s\n", width < NAME_COLUMN ? NAME_COLUMN - width : 0, "", option->help);
    }
}

static void print_argument(FILE *out, const gp_option *argument)
{
    fputs(argument->required ? " " : " [", out);
    if (!argument->choice) {
        fputs(argument->name, out);
    }
    for (size_t i = 0; argument->choice && argument->choice(i); i++) {
        fprintf(out, "%s%s", i > 0 ? "|" : "", argument->choice(i));
    }
    bool repeats = argument->type == GP_OPTION_WORDS && !argument->required;
    fprintf(out, "%s%s", repeats ? "..." : "", argument->required ? "" : "]");
}

static void print_usage(FILE *out, const gp_stage *stage)
{
    bool has_options = false;
    fputs(stage->name, out);
    for (const gp_option *option = stage->options; option && option->name; option++) {
        has_options |= !is_argument(option);
        if (is_argument(option)) {
            print_argument(out, option);
        }
    }
    fputs(has_options ? " [OPTION...]\n" : "\n", out);
}

static void print_help(FILE *out)
{
    fputs("usage: genpipe [OPTION...] STAGE [ARG...] [! STAGE [ARG...]]...\n"
          "\n"
          "Streams records through a chain of stages. Reading, decompressing, parsing,\n"
          "formatting and writing are put in where they are left out:\n"
          "\n"
          "  genpipe read orders.csv.gz ! filter 'country == \"DE\" and price > 100' \\\n"
          "      ! map 'total = qty * price' ! select id,city,total ! write out.csv\n"
          "\n"
          "Stages:\n",
          out);
    const gp_stage *stage;
    for (size_t i = 0; (stage = gp_builtin_stage(i)); i++) {
        fprintf(out, "  %-11s %s\n", stage->name, stage->summary);
    }
    fputs("\nOptions:\n", out);
    print_options(out, gp_pipeline_options());
    print_options(out, command_options);
    fputs("\nExit status: 0 success, 1 bad data or a failure of I/O, 2 a wrong command.\n", out);
}

static bool print_stage_help(FILE *out, const char *name)
{
    const gp_stage *stage;
    for (size_t i = 0; (stage = gp_builtin_stage(i)) && strcmp(stage->name, name) != 0; i++) {
    }
    if (!stage) {
        return false;
    }
    print_usage(out, stage);
    fprintf(out, "\n%s\n\n", stage->summary);
    print_options(out, stage->options);
    fprintf(out, "%sExample:\n  genpipe %s\n", stage->options ? "\n" : "", stage->example);
    return true;
}

/* The name of the first stage that has --help among its options, or NULL. */
static const char *stage_with_help(gp_words stages)
{
    while (stages.count > 0) {
        gp_words stage = next_stage(&stages);
        for (size_t i = 1; i < stage.count && strcmp(stage.items[i], "--") != 0; i++) {
            if (strcmp(stage.items[i], "--help") == 0) {
                return stage.items[0];
            }
        }
    }
    return NULL;
}

static bool starts_with_help(gp_words stages)
{
    return stages.count > 0 && strcmp(stages.items[0], "help") == 0;
}

static bool is_bare(const struct command *command)
{
    return command->words.count == 1 && !command->explain && !command->help;
}

bool asks_for_help(const struct command *command)
{
    return is_bare(command) || command->help || starts_with_help(command->stages) ||
           stage_with_help(command->stages);
}

/* NULL for the overview. */
static const char *topic_of(const struct command *command)
{
    gp_words stages = command->stages;
    if (starts_with_help(stages)) {
        return stages.count > 1 && stages.items[1][0] != '-' ? stages.items[1] : NULL;
    }
    return command->help && stages.count > 0 ? stages.items[0] : stage_with_help(stages);
}

const gp_error *give_help(const struct command *command)
{
    const char *topic = topic_of(command);
    if (!topic || !print_stage_help(stdout, topic)) {
        print_help(stdout);
    }
    return NULL;
}
