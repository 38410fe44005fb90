#include "cli/command.h"

#include "cli/script.h"
#include "lib/genpipe/pipeline.h"
#include "lib/pipeline/run.h"

const gp_option command_options[] = {
    {
        .name = "-f",
        .value = "FILE",
        .help = "Reads the pipeline from FILE, with quotes and # comments as in a shell.",
        .offset = offsetof(struct command, script),
    },
    {
        .name = "--explain",
        .help = "Prints the whole chain and what runs in parallel; reads nothing.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(struct command, explain),
    },
    {
        .name = "--profile",
        .help = "Afterwards, prints each stage's records, time and spill, and the peak memory.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(struct command, profile),
    },
    {
        .name = "--progress",
        .help = "Shows progress at once, even if stderr is not a terminal.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(struct command, progress),
    },
    {
        .name = "--quiet",
        .help = "Shows no progress bar; by default a terminal gets one after a second.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(struct command, quiet),
    },
    {
        .name = "--help",
        .help = "Lists the stages and options; after a stage, describes that stage.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(struct command, help),
    },
    {
        .name = "--version",
        .help = "Prints the version.",
        .type = GP_OPTION_FLAG,
        .offset = offsetof(struct command, version),
    },
    {0},
};

static bool add_words(gp_words *list, gp_words more, gp_arena *arena)
{
    bool added = true;
    for (size_t i = 0; added && i < more.count; i++) {
        added = gp_add_word(list, more.items[i], arena);
    }
    return added;
}

/* Both tables are offered at once, so that a misspelled option gets the nearest of either. */
static const gp_error *parse_options(struct command *command)
{
    struct both {
        struct command command;
        gp_settings settings; /* only checked: the pipeline reads its own */
    } both = {.command = *command};
    const gp_option table[] = {
        {.name = "command", .type = GP_OPTION_GROUP, .group = command_options},
        {
            .name = "pipeline",
            .type = GP_OPTION_GROUP,
            .group = gp_pipeline_options(),
            .offset = offsetof(struct both, settings),
        },
        {0},
    };
    gp_option_parser parser = {.table = table, .target = &both, .arena = &both.command.arena};
    gp_words rest = command->stages;
    const gp_error *error = gp_parse_leading_options(&parser, &rest);
    *command = both.command;
    command->stages = rest;
    return error;
}

/* Takes the options off the front of the stages, and adds the pipeline's to the list. */
static const gp_error *take_options(struct command *command, gp_words *list)
{
    const gp_words all = command->stages;
    const gp_error *error = parse_options(command);
    for (size_t at = 0; !error && at < all.count && all.count - at > command->stages.count;) {
        const char *word = all.items[at];
        const gp_option *of_pipeline = gp_find_option(gp_pipeline_options(), word);
        const gp_option *option = of_pipeline ? of_pipeline : gp_find_option(command_options, word);
        gp_words use = {all.items + at, gp_option_takes_next_word(option, word) ? 2U : 1U};
        if (of_pipeline && !add_words(list, use, &command->arena)) {
            error = gp_error_no_memory();
        }
        at += use.count;
    }
    return error;
}

/* The file's options go first, so that those of the command line win. */
static const gp_error *take_script(struct command *command)
{
    const char *path = command->script;
    if (command->stages.count > 0) {
        return gp_error_new(GP_EUSAGE, (gp_place){0},
                            "with -f the stages are all in the file, so \"%s\" is one word too "
                            "many (to pass a value: --arg NAME=VALUE)",
                            command->stages.items[0]);
    }
    const gp_error *error = read_script(path, &command->arena, &command->stages);
    if (error) {
        return error;
    }
    error = take_options(command, &command->words);
    if (!error && command->script != path) {
        error = gp_error_new(GP_EUSAGE, (gp_place){0}, "-f cannot be used inside such a file");
    }
    if (!error && command->stages.count == 0) {
        error = gp_error_new(GP_EUSAGE, (gp_place){0}, "it holds no stage");
    }
    return error ? gp_error_in_file(error, path) : NULL;
}

const gp_error *read_command(struct command *command, gp_words arguments)
{
    static const char *const help[] = {"--help"};
    if (arguments.count == 1 && strcmp(arguments.items[0], "-h") == 0) {
        arguments = (gp_words){help, 1};
    }
    gp_words options = {0};
    command->stages = arguments;
    const gp_error *error = take_options(command, &options);
    if (!error && command->script) {
        error = take_script(command);
    }
    if (error) {
        return error;
    }
    bool joined = add_words(&command->words, options, &command->arena) &&
                  gp_add_word(&command->words, "--", &command->arena) &&
                  add_words(&command->words, command->stages, &command->arena);
    return joined ? NULL : gp_error_no_memory();
}

void free_command(struct command *command)
{
    gp_arena_free(&command->arena);
}

gp_words next_stage(gp_words *stages)
{
    gp_words stage = {stages->items, 0};
    while (stage.count < stages->count && strcmp(stage.items[stage.count], "!") != 0) {
        stage.count++;
    }
    size_t taken = gp_min(stage.count + 1, stages->count);
    stages->items += taken;
    stages->count -= taken;
    return stage;
}
