/* The command: argv in, exit status out. */
#include "cli/command.h"
#include "cli/help.h"
#include "cli/report.h"
#include "cli/signals.h"

static int run(const struct command *command)
{
    gp_gen *pipeline = gp_pipeline_argv((int)command->words.count, command->words.items);
    if (command->explain) {
        const char *plan = gp_explain(pipeline);
        fputs(plan ? plan : "", stdout);
    } else {
        cancel_on_signal(pipeline);
        gp_run(pipeline);
        cancel_on_signal(NULL);
        die_if_signalled();
    }
    int status = report_run(pipeline, command->script);
    gp_unref(pipeline);
    return status;
}

/* Takes over the error, which may be NULL. */
static int conclude(const gp_error *error)
{
    int status = error ? report_error(error, NULL) : finish_printing();
    gp_error_unref(error);
    return status;
}

static int obey(const struct command *command)
{
    if (command->version) {
        printf("genpipe %s\n", gp_version());
        return finish_printing();
    }
    return asks_for_help(command) ? conclude(give_help(command)) : run(command);
}

int main(int argc, char **argv)
{
    gp_words arguments = {(const char *const *)argv + 1, argc > 0 ? (size_t)argc - 1 : 0};
    struct command command = {0};
    const gp_error *error = read_command(&command, arguments);
    int status = error ? conclude(error) : obey(&command);
    free_command(&command);
    return status;
}
