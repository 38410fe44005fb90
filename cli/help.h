/* Help, made from the descriptors of the stages and the tables of functions. */
#ifndef GP_CLI_HELP_H
#define GP_CLI_HELP_H

#include "cli/command.h"

bool asks_for_help(const struct command *command);

/* Prints what it asks for on stdout. Returns an error if there is no such topic, else NULL. */
const gp_error *give_help(const struct command *command);

#endif
