#include "lib/pipeline/settings.h"

#include "lib/base/text.h"
#include "lib/genpipe/pipeline.h"
#include "lib/pipeline/options.h"
#include "lib/pipeline/pool.h"

static const char *error_policy(size_t index)
{
    static const char *const policies[] = {"fail", "skip", NULL};
    return policies[index];
}

static const gp_option options[] = {
    {
        .name = "--threads",
        .value = "N",
        .help = "How many threads may work; by default, one for each usable CPU.",
        .type = GP_OPTION_INTEGER,
        .offset = offsetof(gp_settings, threads),
        .least = 1,
        .most = GP_MAX_THREADS,
    },
    {
        .name = "--memory",
        .value = "SIZE",
        .help = "The budget of the whole pipeline; 256M by default.",
        .type = GP_OPTION_SIZE,
        .offset = offsetof(gp_settings, memory),
        .least = 16 * GP_MIB,
        .most = INT64_MAX,
    },
    {
        .name = "--on-error",
        .value = "fail|skip",
        .help = "What a bad record does; by default it fails the run.",
        .offset = offsetof(gp_settings, on_error),
        .choice = error_policy,
    },
    {
        .name = "--rejects",
        .value = "FILE",
        .help = "Skips bad records, and writes each to FILE as JSON Lines.",
        .offset = offsetof(gp_settings, rejects),
    },
    {
        .name = "--arg",
        .value = "NAME=VALUE",
        .help = "Sets $NAME in expressions. It is data, never code.",
        .type = GP_OPTION_WORDS,
        .offset = offsetof(gp_settings, arguments),
    },
    {0},
};

const gp_option *gp_pipeline_options(void)
{
    return options;
}

const gp_error *gp_take_settings(gp_settings *settings, gp_words *words, gp_arena *arena)
{
    gp_option_parser parser = {.table = options, .target = settings, .arena = arena};
    return gp_parse_leading_options(&parser, words);
}

static const gp_error *check_arguments(gp_words arguments)
{
    for (size_t i = 0; i < arguments.count; i++) {
        const char *argument = arguments.items[i];
        if (argument[0] == '=' || !strchr(argument, '=')) {
            return gp_error_new(GP_EUSAGE, (gp_place){0}, "--arg must be NAME=VALUE, not \"%s\"",
                                argument);
        }
        if (gp_utf8_prefix(argument, strlen(argument)) < strlen(argument)) {
            return gp_error_new(GP_EUSAGE, (gp_place){0}, "--arg %s is not UTF-8", argument);
        }
    }
    return NULL;
}

bool gp_skips_bad_records(const gp_settings *settings)
{
    return settings->on_error ? strcmp(settings->on_error, "skip") == 0 : settings->rejects != NULL;
}

const gp_error *gp_check_settings(const gp_settings *settings)
{
    if (settings->rejects && !gp_skips_bad_records(settings)) {
        return gp_error_new(GP_EUSAGE, (gp_place){0},
                            "--rejects skips bad records, so it cannot go with --on-error fail");
    }
    return check_arguments(settings->arguments);
}
