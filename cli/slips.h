/* Slips that are plain before a command runs. Those in expressions are the compiler's. */
#ifndef GP_CLI_SLIPS_H
#define GP_CLI_SLIPS_H

#include "cli/command.h"

/* An error that says how to mend the first, or NULL. */
const gp_error *find_slip(const struct command *command);

#endif
