/* Guesses at what the user meant. They go to stderr, and change no status. */
#ifndef GP_CLI_HINTS_H
#define GP_CLI_HINTS_H

#include "cli/command.h"

/* After the run: a line, if a slip is the likely reason for the error, which may be NULL. */
void hint_at_slip(const struct command *command, const gp_error *error);

/* Before it: a line, if the run is about to wait for someone to type its input. */
void announce_wait(const struct command *command);

#endif
