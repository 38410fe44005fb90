/* The usual slips on a command line, and their fixes. Those in expressions are the compiler's. */
#ifndef GP_CLI_SLIPS_H
#define GP_CLI_SLIPS_H

#include "cli/command.h"

/* Before the run: an error for a slip that is certain, or NULL. */
const gp_error *find_slip(const struct command *command);

/* After it: a line on stderr, if a slip is the likely reason for the error, which may be NULL. */
void hint_at_slip(const struct command *command, const gp_error *error);

/* A line on stderr, if the run is about to wait for someone to type its input. */
void announce_wait(const struct command *command);

#endif
