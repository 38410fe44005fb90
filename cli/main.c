/* The command: argv in, exit status out. */
#include "cli/command.h"
#include "cli/help.h"
#include "cli/hints.h"
#include "cli/profile.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/signals.h"
#include "cli/slips.h"

static int run(const struct command *command)
{
    gp_gen *pipeline = gp_pipeline_argv((int)command->words.count, command->words.items);
    if (command->explain) {
        const char *plan = gp_explain(pipeline);
        fputs(plan ? plan : "", stdout);
    } else {
        announce_wait(command);
        if (command->profile) {
            start_profile(pipeline);
        }
        if (!command->quiet) {
            start_progress(pipeline, command->progress);
        }
        cancel_on_signal(pipeline);
        gp_run(pipeline);
        stop_progress();
        cancel_on_signal(NULL);
        print_profile(pipeline);
        die_if_signalled();
    }
    int status = report_run(pipeline, command->script);
    hint_at_slip(command, gp_error_of(pipeline));
    gp_unref(pipeline);
    return status;
}

/* Takes over the error, which may be NULL. */
static int conclude(const gp_error *error, const char *script)
{
    int status = error ? report_error(error, script) : finish_printing();
    gp_error_unref(error);
    return status;
}

static int obey(const struct command *command)
{
    if (command->version) {
        printf("genpipe %s\n", gp_version());
        return finish_printing();
    }
    if (asks_for_help(command)) {
        return conclude(give_help(command), command->script);
    }
    const gp_error *slip = find_slip(command);
    return slip ? conclude(slip, command->script) : run(command);
}

int main(int argc, char **argv)
{
    gp_words arguments = {(const char *const *)argv + 1, argc > 0 ? (size_t)argc - 1 : 0};
    struct command command = {0};
    const gp_error *error = read_command(&command, arguments);
    int status = error ? conclude(error, NULL) : obey(&command);
    free_command(&command);
    return status;
}
