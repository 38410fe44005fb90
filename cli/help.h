/* Help, made from the descriptors of the stages. */
#ifndef GP_CLI_HELP_H
#define GP_CLI_HELP_H

#include "lib/genpipe.h"

#include <stdio.h>

void print_help(FILE *out);

/* False if there is no stage of that name. */
bool print_stage_help(FILE *out, const char *name);

#endif
