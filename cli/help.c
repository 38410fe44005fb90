#include "cli/help.h"

#include "cli/describe.h"

#include <stdio.h>

#define NAME_ROOM 10
#define FAMILY_ROOM 15
#define TOPIC_ROOM 24

static const struct layout *const screen = &screen_layout;

static void print_tour(void)
{
    static const char *const stops[][2] = {
        {"Try it with no file. A lone ! stands between stages:",
         "range 1 4 ! map 'square = n * n'"},
        {"Look at a file, be it CSV, TSV or JSON, compressed or not:", "read orders.csv ! head 5"},
        {"Keep some records, and compute a column:",
         "read orders.csv ! filter 'price > 10' ! map 'total = qty * price'"},
        {"Sum up groups, and sort them:",
         "read orders.csv ! aggregate 'n = sum(qty)' --by product ! sort n:desc"},
        {"Convert. The extensions choose the format and the codec:",
         "read orders.csv ! write orders.jsonl.gz"},
    };
    screen->entry("genpipe", "genpipe filters, reshapes and converts files of any size.");
    for (size_t i = 0; i < GP_COUNT(stops); i++) {
        screen->paragraph(stops[i][0]);
        screen->command(stops[i][1]);
    }
    screen->list("Command");
    screen->item("genpipe help", "All the stages and options.", TOPIC_ROOM);
    screen->item("genpipe help NAME", "One stage or function, with an example.", TOPIC_ROOM);
    screen->item("genpipe help expressions", "What filter, map and aggregate take.", TOPIC_ROOM);
}

static void print_overview(void)
{
    screen->entry("genpipe", "usage: " SYNOPSIS);
    describe_chain(screen);
    screen->section("Stages");
    const gp_stage *stage;
    for (size_t i = 0; (stage = gp_builtin_stage(i)); i++) {
        screen->item(stage->name, stage->summary, NAME_ROOM);
    }
    screen->paragraph("These options come before the first stage:");
    describe_leading_options(screen);
    describe_exit_status(screen);
    screen->paragraph("More: genpipe help STAGE, help expressions, help functions, help FUNCTION.");
}

static const gp_error *print_names_of_functions(void)
{
    gp_buffer names = {0};
    bool listed = true;
    struct listed_function each;
    for (size_t i = 0; listed && (each = function_at(i)).function; i++) {
        listed = gp_buffer_printf(&names, "%s ", each.function->name);
        if (listed && function_at(i + 1).family != each.family) {
            screen->item(each.family->name, names.data, FAMILY_ROOM);
            names.length = 0;
        }
    }
    gp_buffer_free(&names);
    return listed ? NULL : gp_error_no_memory();
}

static const gp_error *print_expressions(void)
{
    screen->entry("expressions", "Expressions");
    describe_syntax(screen);
    screen->paragraph("The functions; genpipe help FUNCTION describes one:");
    screen->list("Family");
    return print_names_of_functions();
}

static const gp_error *no_such_topic(const char *topic)
{
    gp_nearest nearest = {.wanted = gp_string(topic)};
    gp_nearest_offer(&nearest, gp_string("expressions"));
    gp_nearest_offer(&nearest, gp_string("functions"));
    for (size_t i = 0; gp_builtin_stage(i); i++) {
        gp_nearest_offer(&nearest, gp_string(gp_builtin_stage(i)->name));
    }
    for (size_t i = 0; function_at(i).function; i++) {
        gp_nearest_offer(&nearest, gp_string(function_at(i).function->name));
    }
    bool close = nearest.best.kind != GP_NULL;
    return gp_error_new(GP_EUSAGE, (gp_place){0}, "no stage or function \"%s\"%s", topic,
                        close ? gp_nearest_hint(&nearest).text : " (for a list: genpipe help)");
}

/* A name may have several meanings: count is a stage and a function, and min two functions. */
static const gp_error *print_meanings(const char *name)
{
    const gp_stage *stage = stage_named(name);
    bool found = stage != NULL;
    if (stage) {
        describe_stage(screen, stage);
    }
    for (size_t i = 0; function_at(i).function; i++) {
        if (gp_is_word(gp_string(name), function_at(i).function->name)) {
            fputs(found ? "\n" : "", stdout);
            describe_function(screen, function_at(i));
            found = true;
        }
    }
    return found ? NULL : no_such_topic(name);
}

static const gp_error *print_topic(const char *topic)
{
    if (!topic || strcmp(topic, "stages") == 0 || strcmp(topic, "help") == 0) {
        print_overview();
        return NULL;
    }
    if (strcmp(topic, "functions") == 0) {
        screen->entry("functions", "Functions");
        describe_families(screen, screen->section);
        return NULL;
    }
    return strcmp(topic, "expressions") == 0 ? print_expressions() : print_meanings(topic);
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
    bool has_words = command->words.count > 1; /* the -- is always there */
    return !has_words && !command->explain && !command->help;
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
    if (is_bare(command)) {
        print_tour();
        return NULL;
    }
    return print_topic(topic_of(command));
}
