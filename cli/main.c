/* The command: argv in, exit status out. */
#include "cli/help.h"
#include "cli/signals.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum {
    EXIT_BAD_DATA = 1,
    EXIT_WRONG_COMMAND = 2
};

struct command {
    int count; /* of the words that are the pipeline's */
    const char **words;
    int first_stage;
    bool explain;
    bool help;
    bool version;
};

static bool is(const char *word, const char *wanted)
{
    return strcmp(word, wanted) == 0;
}

static bool takes_next_word(const char *word)
{
    for (const gp_option *option = gp_pipeline_options(); option->name; option++) {
        if (is(word, option->name)) {
            return option->type != GP_OPTION_FLAG;
        }
    }
    return false;
}

/* Takes the command's own options out of argv, and leaves the rest for the pipeline. */
static struct command read_command(int argc, const char **argv)
{
    struct command command = {.words = argv};
    int at = 0;
    for (; at < argc && argv[at][0] == '-' && !is(argv[at], "--"); at++) {
        if (is(argv[at], "--explain")) {
            command.explain = true;
        } else if (is(argv[at], "--help") || is(argv[at], "-h")) {
            command.help = true;
        } else if (is(argv[at], "--version")) {
            command.version = true;
        } else if (takes_next_word(argv[at]) && at + 1 < argc) {
            argv[command.count++] = argv[at++];
            argv[command.count++] = argv[at];
        } else {
            argv[command.count++] = argv[at];
        }
    }
    command.first_stage = command.count;
    while (at < argc) {
        argv[command.count++] = argv[at++];
    }
    return command;
}

/* The stage that `help STAGE` or `STAGE --help` asks about, or NULL. */
static const char *stage_in_question(const struct command *command)
{
    int stage = command->first_stage;
    if (stage + 2 == command->count && is(command->words[stage], "help")) {
        return command->words[stage + 1];
    }
    bool options_ended = false;
    for (int at = stage; at < command->count; at++) {
        if (is(command->words[at], "!")) {
            stage = at + 1;
            options_ended = false;
        }
        options_ended |= is(command->words[at], "--");
        if (!options_ended && (command->help || is(command->words[at], "--help"))) {
            return command->words[stage];
        }
    }
    return NULL;
}

static int finish_printing(void)
{
    if ((fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE) {
        return EXIT_SUCCESS;
    }
    fprintf(stderr, "genpipe: stdout: cannot write: %s\n", strerror(errno));
    return EXIT_BAD_DATA;
}

static int report(gp_gen *pipeline)
{
    const gp_error *error = gp_error_of(pipeline);
    uint64_t skipped = gp_skipped(pipeline);
    if (error) {
        fprintf(stderr, "genpipe: %s\n", gp_error_message(error));
        return gp_error_code(error) == GP_EUSAGE ? EXIT_WRONG_COMMAND : EXIT_BAD_DATA;
    }
    for (size_t i = 0; gp_warning(pipeline, i); i++) {
        fprintf(stderr, "genpipe: warning: %s\n", gp_warning(pipeline, i));
    }
    if (skipped > 0) {
        fprintf(stderr, "genpipe: skipped %" PRIu64 " bad record%s\n", skipped,
                skipped == 1 ? "" : "s");
    }
    return finish_printing();
}

static int run(const struct command *command)
{
    gp_gen *pipeline = gp_pipeline_argv(command->count, command->words);
    if (command->explain) {
        const char *plan = gp_explain(pipeline);
        fputs(plan ? plan : "", stdout);
    } else {
        cancel_on_signal(pipeline);
        gp_run(pipeline);
        cancel_on_signal(NULL);
        die_if_signalled();
    }
    int status = report(pipeline);
    gp_unref(pipeline);
    return status;
}

int main(int argc, char **argv)
{
    struct command command = read_command(argc - 1, (const char **)argv + 1);
    const char *stage = stage_in_question(&command);
    bool has_stages = command.first_stage < command.count;
    if (command.version) {
        printf("genpipe %s\n", gp_version());
        return finish_printing();
    }
    if (stage && print_stage_help(stdout, stage)) {
        return finish_printing();
    }
    if (argc == 1 || command.help ||
        (has_stages && is(command.words[command.first_stage], "help"))) {
        print_help(stdout);
        return finish_printing();
    }
    return run(&command);
}
